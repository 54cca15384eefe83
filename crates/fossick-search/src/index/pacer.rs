//! Makes background work rest while calls are running.

use std::io;
use std::time::{Duration, Instant};

use super::Indexer;

/// While calls are running, a job rests this long after each `BURST` of work.
pub(super) const REST: Duration = Duration::from_millis(10);
const BURST: Duration = Duration::from_micros(300);
/// A job does not rest in its first moments, while the tree is small. That is enough for a small
/// project, whose next calls gain more from its index than they lose to building it.
const HEAD_START: Duration = Duration::from_millis(100);
const SMALL_TREE_DIRS: usize = 200;

pub(super) struct Pacer {
    /// `None` once the head start is over.
    started: Option<Instant>,
    last_rest: Instant,
}

impl Pacer {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        Self { started: Some(now), last_rest: now }
    }

    /// Fails once the cache has been turned off.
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

    /// For work that no call is waiting to gain from.
    pub(super) fn end_head_start(&mut self) {
        self.started = None;
    }
}
