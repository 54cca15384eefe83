//! How many workers run at once.
//!
//! One for each core is best while files are in memory. On a cold disk or a slow mount, workers
//! mostly wait, and many more get more done. So each time slice is classed as waiting or computing,
//! by how much of it the thread spent on a core. Waiting slices add workers, and computing slices
//! take them away.
//!
//! A busy machine also keeps a thread off its core, but for whole scheduler turns. Most slices then
//! still compute, so that adds no workers.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::TIME_SLICE;
use crate::limits::WAITING_WORKERS;
use crate::sys::{DirOpener, descriptor_limit, thread_cpu_time};

/// How many time slices may be spent waiting before a worker is added, so that a few stray ones
/// start no thread.
const TOLERATED: usize = 4;
/// How many waiting time slices are undone by one that computes.
const NARROWING_STEP: usize = 2;
/// Added workers may use the process's limit on file descriptors divided by this.
const DESCRIPTOR_SHARE: usize = 4;

/// How many workers may run at once, which grows while they mostly wait for storage.
pub(super) struct Width {
    /// The number of workers while none waits: one for each core, unless the host chose it.
    base: usize,
    /// The host chose the number of workers, so none is added.
    is_fixed: bool,
    /// The count of waiting time slices that computing ones have not undone.
    score: AtomicUsize,
}

/// The start of a worker's time slice, by the wall clock and by the thread's CPU time.
pub(super) struct Slice {
    pub(super) start: Instant,
    cpu_time: Option<Duration>,
}

impl Width {
    pub(super) fn new(base: usize, is_fixed: bool) -> Self {
        Self { base, is_fixed, score: AtomicUsize::new(0) }
    }

    pub(super) fn base(&self) -> usize {
        self.base
    }

    pub(super) fn current(&self) -> usize {
        self.base + self.score.load(Relaxed).saturating_sub(TOLERATED)
    }

    /// Whether workers have been added, because they mostly wait.
    pub(super) fn is_widened(&self) -> bool {
        self.current() > self.base
    }

    pub(super) fn reset(&self) {
        self.score.store(0, Relaxed);
    }

    pub(super) fn first_slice(&self) -> Slice {
        let cpu_time = if self.is_fixed { None } else { thread_cpu_time() };
        Slice { start: Instant::now(), cpu_time }
    }

    /// Adjusts the width for the time slice that has `ended`, and starts the next slice.
    pub(super) fn next_slice(&self, ended: &Slice) -> Slice {
        let next = self.first_slice();
        if let (Some(before), Some(after)) = (ended.cpu_time, next.cpu_time) {
            self.record(after.saturating_sub(before));
        }
        next
    }

    /// Adjusts the width for one time slice, of which the thread spent `computed` on a core.
    fn record(&self, computed: Duration) {
        // No slice takes no time, so this clock is too coarse to tell. gVisor's ticks every 10 ms,
        // and there more workers than cores make a scan several times slower.
        if computed.is_zero() {
            return;
        }
        let score = self.score.load(Relaxed);
        // Two workers may overwrite each other's change. The next slices make up for it.
        if computed < TIME_SLICE / 2 {
            if score < TOLERATED || self.current() < max_width() {
                self.score.store(score + 1, Relaxed);
            }
        } else if score > 0 {
            self.score.store(score.saturating_sub(NARROWING_STEP), Relaxed);
        }
    }
}

/// The most workers that may run at once, within the process's limit on file descriptors.
fn max_width() -> usize {
    let for_each_worker = DirOpener::max_descriptors() + 1;
    WAITING_WORKERS.min(descriptor_limit() / DESCRIPTOR_SHARE / for_each_worker)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WAITING: Duration = Duration::from_micros(50);
    const COMPUTING: Duration = TIME_SLICE;

    fn after(width: &Width, slices: &[Duration], times: usize) -> usize {
        for &computed in slices.iter().cycle().take(times * slices.len()) {
            width.record(computed);
        }
        width.current()
    }

    #[test]
    fn waiting_widens_up_to_the_cap_and_computing_narrows_again() {
        let width = Width::new(2, false);
        assert_eq!(after(&width, &[WAITING], 1000), max_width().max(2));
        assert_eq!(after(&width, &[COMPUTING], WAITING_WORKERS), 2);
    }

    #[test]
    fn a_coarse_clock_adds_no_worker() {
        assert_eq!(after(&Width::new(2, false), &[Duration::ZERO], 1000), 2);
    }

    #[test]
    fn losing_the_core_for_one_slice_in_three_adds_no_worker() {
        assert_eq!(after(&Width::new(2, false), &[COMPUTING, COMPUTING, WAITING], 1000), 2);
    }
}
