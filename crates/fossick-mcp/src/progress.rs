//! Progress notifications for one call.

use std::sync::Arc;
use std::time::Duration;

use fossick::{CallOptions, Progress};
use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::{Mutex, watch};
use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::version::Version;

/// The least time between notifications. Nobody reads a counter faster.
const THROTTLE: Duration = Duration::from_millis(100);

/// The most time between them, so that a host can tell a search that finds nothing from a server that hangs.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// How much a call has found or read so far.
#[derive(Clone, Copy)]
enum Count {
    Nothing,
    Entries(usize),
    Bytes(usize),
}

/// A task that sends the notifications. Dropping this ends it.
pub(crate) struct Reporter {
    stop_on_drop: DropGuard,
    /// Locked while a notification is being sent.
    sending: Arc<Mutex<()>>,
}

impl Reporter {
    /// If the request has a progress token, starts reporting what a call with `options` finds.
    pub(crate) fn start_if_requested(
        context: &RequestContext<RoleServer>,
        options: &mut CallOptions,
    ) -> Option<Self> {
        let (token, peer) = (context.meta.get_progress_token()?, context.peer.clone());
        let has_messages = Version::of(context).has_progress_messages();
        let (count, mut changes) = watch::channel(Count::Nothing);
        let record =
            move |progress: Progress<'_>| count.send_modify(|count| count.update(progress));
        options.progress = Some(Arc::new(record));

        let (stopped, sending) = (CancellationToken::new(), Arc::new(Mutex::new(())));
        let reporter =
            Self { stop_on_drop: stopped.clone().drop_guard(), sending: sending.clone() };
        tokio::spawn(async move {
            for step in 0_u32.. {
                // Most calls end within the first pause, and need no notification.
                let pause = async {
                    sleep(THROTTLE).await;
                    if step > 0 {
                        let _ = timeout(HEARTBEAT - THROTTLE, changes.changed()).await;
                    }
                };
                stopped.run_until_cancelled(pause).await;
                let _sending = sending.lock().await;
                if stopped.is_cancelled() {
                    return;
                }
                let count = *changes.borrow_and_update();
                // `progress` has to rise even when nothing is found, so it counts notifications.
                let mut progress = ProgressNotificationParam::new(token.clone(), step.into());
                if has_messages {
                    progress.message = Some(count.message());
                }
                // It fails only when the request is cancelled or the client is gone, which ends
                // the call.
                let _ = peer.notify_progress(progress).await;
            }
        });
        Some(reporter)
    }

    /// Once this returns nothing more is sent, so no notification follows the response.
    pub(crate) async fn stop(self) {
        drop(self.stop_on_drop);
        drop(self.sending.lock().await);
    }
}

impl Count {
    fn message(self) -> String {
        match self {
            Self::Nothing => "Working".to_owned(),
            Self::Entries(entries) => format!("Found {entries} so far"),
            Self::Bytes(bytes) => format!("Read {bytes} bytes so far"),
        }
    }

    fn update(&mut self, progress: Progress<'_>) {
        match (progress, *self) {
            (Progress::Found(entries), _) => *self = Self::Entries(entries),
            (Progress::Text(text), Self::Bytes(bytes)) => *self = Self::Bytes(bytes + text.len()),
            (Progress::Text(text), _) => *self = Self::Bytes(text.len()),
            _ => {}
        }
    }
}
