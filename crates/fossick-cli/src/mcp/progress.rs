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

/// The most, so that a host can tell a search that finds nothing from a server that hangs.
const HEARTBEAT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
enum Tally {
    Nothing,
    Entries(usize),
    Bytes(usize),
}

pub(super) struct Reporter {
    peer: Peer<RoleServer>,
    token: ProgressToken,
    tally: watch::Sender<Tally>,
}

impl Reporter {
    pub(super) fn if_asked(context: &RequestContext<RoleServer>) -> Option<Self> {
        let token = context.meta.get_progress_token()?;
        Some(Self { peer: context.peer.clone(), token, tally: watch::Sender::new(Tally::Nothing) })
    }

    /// `options`, with a callback that tells this reporter.
    pub(super) fn listen_in(&self, options: CallOptions) -> CallOptions {
        let tally = self.tally.clone();
        let record = move |news: Progress<'_>| tally.send_modify(|tally| *tally = tally.with(news));
        CallOptions { progress: Some(Arc::new(record)), ..options }
    }

    /// Reports while `call` runs. Nothing is sent after it, so nothing follows the response.
    pub(super) async fn during<T>(&self, call: impl Future<Output = T>) -> T {
        let mut news = self.tally.subscribe();
        self.notify(0, Tally::Nothing).await;
        let mut call = std::pin::pin!(call);
        let mut step = 0;
        loop {
            let pause = async {
                sleep(THROTTLE).await;
                let _ = timeout(HEARTBEAT - THROTTLE, news.changed()).await;
            };
            tokio::select! {
                biased;
                result = &mut call => return result,
                () = pause => step += 1,
            }
            // Outside the race with the call: once begun, it must be queued before the response.
            let tally = *news.borrow_and_update();
            self.notify(step, tally).await;
        }
    }

    /// `progress` has to rise even when nothing is found, so it counts notifications.
    async fn notify(&self, step: u32, tally: Tally) {
        let message = match tally {
            Tally::Nothing => "Working".to_owned(),
            Tally::Entries(entries) => format!("Found {entries} so far"),
            Tally::Bytes(bytes) => format!("Read {bytes} bytes so far"),
        };
        let progress = ProgressNotificationParam::new(self.token.clone(), step.into());
        // It fails only when the request is cancelled or the client is gone, which ends the call.
        let _ = self.peer.notify_progress(progress.with_message(message)).await;
    }
}

impl Tally {
    fn with(self, news: Progress<'_>) -> Self {
        match (news, self) {
            (Progress::Found(entries), _) => Self::Entries(entries),
            (Progress::Text(text), Self::Bytes(bytes)) => Self::Bytes(bytes + text.len()),
            (Progress::Text(text), _) => Self::Bytes(text.len()),
            _ => self,
        }
    }
}
