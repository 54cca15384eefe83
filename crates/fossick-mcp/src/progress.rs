//! Progress notifications for one call.

use std::sync::Arc;
use std::time::Duration;

use fossick::{CallOptions, Progress};
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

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

pub(crate) struct Reporter {
    peer: Peer<RoleServer>,
    token: ProgressToken,
    count: watch::Sender<Count>,
}

impl Reporter {
    pub(crate) fn if_requested(context: &RequestContext<RoleServer>) -> Option<Self> {
        let token = context.meta.get_progress_token()?;
        Some(Self { peer: context.peer.clone(), token, count: watch::Sender::new(Count::Nothing) })
    }

    /// `options`, with a progress callback that updates this reporter.
    pub(crate) fn attach_to(&self, options: CallOptions) -> CallOptions {
        let count = self.count.clone();
        let record =
            move |progress: Progress<'_>| count.send_modify(|count| count.update(progress));
        CallOptions { progress: Some(Arc::new(record)), ..options }
    }

    /// Reports while `call` runs. Nothing is sent after it, so nothing follows the response.
    pub(crate) async fn report_during<T>(&self, call: impl Future<Output = T>) -> T {
        let mut changes = self.count.subscribe();
        self.notify(0, Count::Nothing).await;
        let mut call = std::pin::pin!(call);
        let mut step = 0;
        loop {
            let pause = async {
                sleep(THROTTLE).await;
                let _ = timeout(HEARTBEAT - THROTTLE, changes.changed()).await;
            };
            tokio::select! {
                biased;
                result = &mut call => return result,
                () = pause => step += 1,
            }
            // This is outside the `select!`, so that a notification is never sent half way and
            // then overtaken by the response.
            let count = *changes.borrow_and_update();
            self.notify(step, count).await;
        }
    }

    /// `progress` has to rise even when nothing is found, so it counts notifications.
    async fn notify(&self, step: u32, count: Count) {
        let message = match count {
            Count::Nothing => "Working".to_owned(),
            Count::Entries(entries) => format!("Found {entries} so far"),
            Count::Bytes(bytes) => format!("Read {bytes} bytes so far"),
        };
        let progress = ProgressNotificationParam::new(self.token.clone(), step.into());
        // It fails only when the request is cancelled or the client is gone, which ends the call.
        let _ = self.peer.notify_progress(progress.with_message(message)).await;
    }
}

impl Count {
    fn update(&mut self, progress: Progress<'_>) {
        match (progress, *self) {
            (Progress::Found(entries), _) => *self = Self::Entries(entries),
            (Progress::Text(text), Self::Bytes(bytes)) => *self = Self::Bytes(bytes + text.len()),
            (Progress::Text(text), _) => *self = Self::Bytes(text.len()),
            _ => {}
        }
    }
}
