//! Makes a flood of calls wait, since each running call holds a thread and descriptors.

use std::time::Duration;

use fossick::{CancelToken, Error, ErrorKind};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

/// More than a model asks for in one turn.
pub(crate) const MAX_CONCURRENT_CALLS: usize = 32;

/// The calls of one tool, first come, first served.
pub(crate) struct Queue(Semaphore);

impl Default for Queue {
    fn default() -> Self {
        Self(Semaphore::new(MAX_CONCURRENT_CALLS))
    }
}

impl Queue {
    /// Waits for a call's turn, which lasts until the permit is dropped. Fails at the deadline that
    /// `token` carries.
    pub(crate) async fn wait(&self, token: &CancelToken) -> Result<SemaphorePermit<'_>, Error> {
        let time_left = token.time_left().unwrap_or(Duration::MAX);
        if let Ok(Ok(permit)) = timeout(time_left, self.0.acquire()).await {
            return Ok(permit);
        }
        let message = format!(
            "the call did not start: it waited until its deadline behind {MAX_CONCURRENT_CALLS} \
             others. Try again, with fewer calls at once"
        );
        Err(Error::new(ErrorKind::Timeout, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_waits_for_its_turn_only_until_its_deadline() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(async {
            let (queue, late) = (Queue::default(), CancelToken::new().with_timeout(Duration::ZERO));
            let mut running = Vec::new();
            for _ in 0..MAX_CONCURRENT_CALLS {
                running.push(queue.wait(&late).await.unwrap());
            }
            assert_eq!(queue.wait(&late).await.unwrap_err().kind(), ErrorKind::Timeout);
            let patient = CancelToken::new();
            let (turn, ()) = tokio::join!(queue.wait(&patient), async { running.clear() });
            assert!(turn.is_ok());
        });
    }
}
