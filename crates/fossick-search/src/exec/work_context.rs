//! What work on one file may ask of the engine.

use std::sync::Arc;
use std::time::Instant;

use super::memory::{MemoryBudget, Reservation};
use super::{ComputePool, Stop};
use crate::error::Error;
use crate::limits::EXTRA_MEMORY_WAIT;

/// What work on one file may ask of the engine. A clone is the same context, for use on another
/// thread.
#[derive(Clone)]
pub struct WorkContext {
    memory: Arc<Reservation>,
    compute: Arc<ComputePool>,
    stop: Arc<Stop>,
    is_extra: bool,
}

impl WorkContext {
    pub(crate) fn new(
        budget: &Arc<MemoryBudget>,
        compute: &Arc<ComputePool>,
        stop: Arc<Stop>,
    ) -> Self {
        let memory = Arc::new(Reservation::new(budget));
        Self { memory, compute: compute.clone(), stop, is_extra: false }
    }

    /// The context for an extra: work that the answer can do without, such as a label. An extra is
    /// told to stop halfway to the deadline, and waits only briefly for memory, so that the answer
    /// itself is still on time.
    pub fn for_extra(&self) -> Self {
        Self { is_extra: true, ..self.clone() }
    }

    /// Whether the caller has stopped waiting. Ask often, and give up if it has.
    pub fn should_stop(&self) -> bool {
        self.stop.check_deadline().is_err() || (self.is_extra && self.stop.is_past_halfway())
    }

    /// Waits until the engine has room for the work to hold `bytes` in all. Call it before
    /// allocating. Each call replaces the one before. The memory is given back when the last clone
    /// of this context is dropped.
    ///
    /// It fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) if the caller stops
    /// waiting first.
    pub fn reserve(&self, bytes: usize) -> Result<(), Error> {
        let start = Instant::now();
        let has_waited_enough = || self.is_extra && start.elapsed() > EXTRA_MEMORY_WAIT;
        self.memory.resize(bytes, || self.should_stop() || has_waited_enough())
    }

    /// How many threads the engine has for long computations.
    pub fn threads(&self) -> usize {
        self.compute.width()
    }

    /// Queues `job` on those threads, to help with the work.
    ///
    /// It may start late or never, since other calls may hold the threads. So let it claim pieces
    /// that the work would otherwise do itself, and wait only for a piece that it has claimed.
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
