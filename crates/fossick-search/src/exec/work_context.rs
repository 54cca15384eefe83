//! What the engine lends to the work on one file.

use std::sync::Arc;

use super::memory::{MemoryBudget, Reservation};
use super::{ComputePool, Stop};
use crate::error::Error;

/// The deadline, memory budget and threads that the engine lends to the work on one file. A clone
/// is the same context, for use on another thread.
#[derive(Clone)]
pub struct WorkContext {
    memory: Arc<Reservation>,
    compute: Arc<ComputePool>,
    stop: Arc<Stop>,
}

impl WorkContext {
    pub(crate) fn new(
        budget: &Arc<MemoryBudget>,
        compute: &Arc<ComputePool>,
        stop: Arc<Stop>,
    ) -> Self {
        Self { memory: Arc::new(Reservation::new(budget)), compute: compute.clone(), stop }
    }

    /// Whether the caller has stopped waiting. Ask often, and give up if it has.
    pub fn should_stop(&self) -> bool {
        self.stop.check_deadline().is_err()
    }

    /// Waits until the engine has room for the work to hold `bytes` in all. Call it before
    /// allocating. Each call replaces the one before. The memory is given back when the last clone
    /// of this context is dropped.
    ///
    /// Fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) if the caller stops
    /// waiting first.
    pub fn reserve(&self, bytes: usize) -> Result<(), Error> {
        self.memory.resize(bytes, &self.stop)
    }

    /// How many threads the engine has for long computations.
    pub fn threads(&self) -> usize {
        self.compute.width()
    }

    /// Queues `job` on the engine's threads for long computations, to help with the work.
    ///
    /// The job may start late or never, since other calls may hold the threads. So let it claim
    /// pieces that the work would otherwise do itself, and wait only for a piece that it has
    /// claimed.
    pub fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        if self.compute.start() {
            self.compute.spawn(job);
        }
    }
}

impl std::fmt::Debug for WorkContext {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WorkContext").finish_non_exhaustive()
    }
}
