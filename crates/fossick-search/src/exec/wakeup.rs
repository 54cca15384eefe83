//! When a worker wakes the caller.

use std::time::{Duration, Instant};

use super::Work;
use super::queue::OrderedQueue;
use super::task::HAND_IN_BYTES;

/// The shortest and the longest time between two wake-ups of the caller for new items.
const MIN_GAP: Duration = Duration::from_micros(100);
const MAX_GAP: Duration = Duration::from_millis(4);
/// Within its bounds, the time between wake-ups is the call's age divided by this.
const GAPS_PER_AGE: u32 = 16;

/// Spaces out the caller's wake-ups, because each takes a core from a worker.
pub(super) struct WakeupTimer {
    call_began: Instant,
    /// The earliest time at which items may wake the caller again.
    next: Instant,
}

impl WakeupTimer {
    pub(super) fn start() -> Self {
        let now = Instant::now();
        Self { call_began: now, next: now }
    }

    /// Whether to wake the caller now: because no batch runs, because results pile up, or because an
    /// item is ready and the last wake-up is long enough ago.
    pub(super) fn is_due<W: Work>(&mut self, queue: &OrderedQueue<W>) -> bool {
        if queue.running.is_empty() || queue.results.unseen_bytes() >= HAND_IN_BYTES {
            return true;
        }
        if !queue.has_item_in_order() {
            return false;
        }
        let now = Instant::now();
        if now < self.next {
            return false;
        }
        self.next = now + ((now - self.call_began) / GAPS_PER_AGE).clamp(MIN_GAP, MAX_GAP);
        true
    }
}
