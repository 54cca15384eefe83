//! Limits how many threads do something costly at once.
//!
//! The others wait. If they skipped the work instead, the answer would depend on the load.

use crossbeam_channel::{Receiver, Sender};

use super::{Stop, TICK};
use crate::error::Error;

/// A fixed number of permits, kept as the slots of a channel. A clone is the same semaphore.
#[derive(Clone)]
pub(crate) struct Semaphore {
    sender: Sender<()>,
    receiver: Receiver<()>,
}

/// One of a semaphore's permits. Dropping it gives it back.
pub(crate) struct Permit(Receiver<()>);

impl Semaphore {
    pub(crate) fn new(permits: usize) -> Self {
        let (sender, receiver) = crossbeam_channel::bounded(permits);
        Self { sender, receiver }
    }

    /// Waits for a free permit. Fails if the call ends first.
    pub(crate) fn acquire(&self, stop: &Stop) -> Result<Permit, Error> {
        while self.sender.send_timeout((), TICK).is_err() {
            stop.check_deadline()?;
        }
        Ok(Permit(self.receiver.clone()))
    }

    pub(crate) fn try_acquire(&self) -> Option<Permit> {
        self.sender.try_send(()).ok()?;
        Some(Permit(self.receiver.clone()))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let _ = self.0.try_recv();
    }
}
