//! Taking turns at what costs too much for every worker to do at once.
//!
//! To wait for a turn, instead of skipping the work, keeps the answer the same under any load.

use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};

use crate::cancel::{Halt, Stop};
use crate::run::TICK;

pub(crate) struct Permits(Sender<()>, Receiver<()>);

pub(crate) struct Permit(Receiver<()>);

impl Permits {
    pub(crate) fn new(count: usize) -> Self {
        let (taken, returned) = crossbeam_channel::bounded(count);
        Self(taken, returned)
    }

    pub(crate) fn take(&self, stop: &Stop) -> Result<Permit, Halt> {
        while self.0.send_timeout((), TICK).is_err() {
            stop.due(Instant::now());
            stop.check()?;
        }
        Ok(Permit(self.1.clone()))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let _ = self.0.try_recv();
    }
}
