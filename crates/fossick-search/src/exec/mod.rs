//! Runs a call's tasks on the engine's threads, and gives back their results in one order.
//!
//! Nothing here knows what a task does. A task returns results and further tasks, in the order in
//! which they belong in the answer ([`task`]). Tasks wait in batches in the call's [`queue`]. The
//! earliest batches are sent to the workers over a channel ([`dispatch`], [`pool`]), and run there
//! ([`call`]). The caller's thread takes their results in order ([`receiver`]).
//!
//! # The way of a result
//!
//! A result passes four places, so that the call's lock is taken once for a batch and not for each
//! result.
//!
//! 1. The running task's [`TaskContext`], which needs no lock.
//! 2. The task's [`batch`], when the task ends or asks whether to pause. The caller can take
//!    results from there, so a later task that never returns does not lose them.
//! 3. The call's [`results`], when the batch ends or pauses. They wait there for all earlier tasks.
//! 4. The caller's own list, which [`ResultReceiver::receive`] fills with all that are in order.

mod batch;
mod call;
mod compute;
mod dispatch;
mod memory;
mod pool;
mod queue;
mod receiver;
mod rescue;
mod results;
mod semaphore;
mod stop;
mod task;
#[cfg(test)]
mod tests;
mod width;
mod work_context;

use std::sync::Arc;
use std::time::Duration;

use crate::limits::COMPUTE_THREADS;
use crate::sys::TestHooks;
pub(crate) use compute::ComputePool;
pub(crate) use memory::MemoryBudget;
pub(crate) use pool::WorkerPool;
pub(crate) use receiver::ResultReceiver;
pub(crate) use semaphore::{Permit, Semaphore};
pub use stop::CancelToken;
pub(crate) use stop::Stop;
pub(crate) use task::{Results, Schedule, TaskContext, Work};
use width::Width;
pub use work_context::WorkContext;

/// How often a waiting thread checks its cancel token, and looks for stuck workers.
pub(crate) const TICK: Duration = Duration::from_millis(10);
/// How long a worker serves one call before it gives other calls a turn.
const TIME_SLICE: Duration = Duration::from_millis(1);
/// How long a worker may go without ending a time slice before it counts as stuck.
const STUCK_AFTER: Duration = Duration::from_millis(60);
/// The stack size of each engine thread: room for the recursive parsers of documents. Only the part
/// that is used takes memory.
const STACK_BYTES: usize = 8 << 20;

/// An engine's threads.
#[derive(Clone)]
pub(crate) struct Pools {
    /// The threads for work that may block on the file system.
    pub(crate) workers: Arc<WorkerPool>,
    /// The threads for long computations, which are apart so that those hold up no search.
    pub(crate) compute: Arc<ComputePool>,
}

impl Pools {
    /// Makes the pools, whose threads start with their first jobs. `width` workers run at once.
    /// Unless `is_fixed`, more are added while they mostly wait for storage.
    pub(crate) fn new(width: usize, is_fixed: bool, hooks: &TestHooks) -> Self {
        let compute_width = width.clamp(*COMPUTE_THREADS.start(), *COMPUTE_THREADS.end());
        Self {
            workers: Arc::new(WorkerPool::new(Width::new(width, is_fixed), hooks.clone())),
            compute: Arc::new(ComputePool::new(compute_width, hooks.clone())),
        }
    }

    /// Runs `job` on the compute pool, or on a worker if that pool's threads cannot start.
    pub(crate) fn spawn_compute(&self, job: impl FnOnce() + Send + 'static) {
        if self.compute.start() {
            self.compute.spawn(job);
        } else {
            self.workers.spawn(job);
        }
    }

    /// Replaces stuck threads; a waiting caller calls this on each tick. If no worker can start,
    /// runs one job on the calling thread and returns `true`.
    pub(crate) fn keep_running(&self) -> bool {
        self.compute.replace_if_stuck();
        self.workers.spawn_if_needed();
        self.workers.run_here_if_threadless()
    }

    /// Tells the threads to end, and does not wait for them.
    pub(crate) fn close(&self) {
        self.workers.close();
        self.compute.close();
    }
}
