//! Makes background work rest while calls are running.

use std::io;
use std::time::{Duration, Instant};

use super::Indexer;

/// How long an indexing job sleeps after each `BURST` of work, while calls are running.
pub(super) const REST: Duration = Duration::from_millis(10);
const BURST: Duration = Duration::from_micros(300);
/// How long a new job works without resting, while the tree is small. That is enough to index a
/// small project, whose next calls gain more from the index than they lose to building it.
const HEAD_START: Duration = Duration::from_millis(100);
const SMALL_TREE_DIRS: usize = 200;

pub(super) struct Pacer {
    /// When the job started. `None` once its [`HEAD_START`] is over.
    started: Option<Instant>,
    last_rest: Instant,
}

impl Pacer {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        Self { started: Some(now), last_rest: now }
    }

    /// Sleeps if calls are running and the job has worked for a while. Fails once the cache has
    /// been turned off.
    pub(super) fn pause(&mut self, indexer: &Indexer) -> io::Result<()> {
        let pools = &indexer.pools;
        self.started.take_if(|started| {
            started.elapsed() > HEAD_START || indexer.tree.dir_count() > SMALL_TREE_DIRS
        });
        // A job that waits for this thread gets it sooner if the step is finished without a rest.
        if !indexer.has_waiters()
            && self.last_rest.elapsed() > BURST
            && pools.workers.was_busy(REST)
            && !pools.compute.has_waiting_jobs()
        {
            if self.started.is_some() {
                // A worker that was woken on this core could otherwise wait for milliseconds.
                std::thread::yield_now();
            } else {
                std::thread::sleep(REST);
            }
            self.last_rest = Instant::now();
        }
        indexer.check_is_on()
    }

    /// Ends the job's [`HEAD_START`] early, before work that makes no call faster.
    pub(super) fn end_head_start(&mut self) {
        self.started = None;
    }
}
