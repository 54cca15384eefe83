//! The memory that an engine's reads share.
//!
//! A read says what it needs before it allocates, and waits until that fits. It keeps its share
//! until it really ends, which can be long after its caller has given up.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::{Stop, TICK};
use crate::error::{Error, ErrorKind};
use crate::limits::SMALL_READ_BYTES;
use crate::lock::lock;

/// The memory that all of an engine's reads may hold together.
#[derive(Debug)]
pub(crate) struct MemoryBudget {
    limit: usize,
    state: Mutex<MemoryState>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct MemoryState {
    /// Each read's share, by the id of its reservation, so that the oldest read is first.
    shares: BTreeMap<u64, Share>,
    next_id: u64,
}

/// The bytes that one read holds, and whether it is waiting for more.
#[derive(Clone, Copy, Debug, Default)]
struct Share {
    bytes: usize,
    is_waiting: bool,
}

/// One read's share of the budget. Dropping it gives the share back.
#[derive(Debug)]
pub(super) struct Reservation {
    budget: Arc<MemoryBudget>,
    id: u64,
}

impl MemoryBudget {
    pub(crate) fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, state: Mutex::default(), changed: Condvar::new() })
    }
}

impl MemoryState {
    /// Whether the read `id` may hold `bytes` now.
    fn may_grow(&self, id: u64, bytes: usize, limit: usize) -> bool {
        let others = || self.shares.iter().filter(|(other, _)| **other != id);
        let fits =
            others().map(|(_, share)| share.bytes).sum::<usize>().saturating_add(bytes) <= limit;
        let is_next = !self.shares.range(..id).any(|(_, share)| share.is_waiting);
        // If every read that holds memory waits for more, none will ever free any. Then the oldest
        // goes on, which also serves a read that needs more than the whole budget.
        let is_deadlocked = others().all(|(_, share)| share.is_waiting || share.bytes == 0);
        if is_next { fits || is_deadlocked } else { fits && bytes <= SMALL_READ_BYTES }
    }
}

impl Reservation {
    pub(super) fn new(budget: &Arc<MemoryBudget>) -> Self {
        let mut state = lock(&budget.state);
        state.next_id += 1;
        Self { budget: budget.clone(), id: state.next_id }
    }

    /// Waits until the share can be `bytes`, or fails when the call ends.
    pub(super) fn resize(&self, bytes: usize, stop: &Stop) -> Result<(), Error> {
        let MemoryBudget { limit, state, changed } = &*self.budget;
        let mut state = lock(state);
        loop {
            let held = state.shares.get(&self.id).copied().unwrap_or_default();
            let is_granted = bytes <= held.bytes || state.may_grow(self.id, bytes, *limit);
            let is_waiting = !is_granted && stop.check_deadline().is_ok();
            let bytes = if is_granted { bytes } else { held.bytes };
            state.shares.insert(self.id, Share { bytes, is_waiting });
            if bytes < held.bytes || is_waiting != held.is_waiting {
                changed.notify_all();
            }
            if is_granted {
                return Ok(());
            } else if !is_waiting {
                return Err(Error::new(
                    ErrorKind::Cancelled,
                    "the call ended while it waited for memory",
                ));
            }
            state = changed.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if lock(&self.budget.state).shares.remove(&self.id).is_some() {
            self.budget.changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const LIMIT: usize = 10 * SMALL_READ_BYTES;

    fn stopped() -> Stop {
        Stop::new(crate::CancelToken::new().with_timeout(Duration::ZERO))
    }

    fn wait_until_waiting(read: &Reservation) {
        while !lock(&read.budget.state).shares.get(&read.id).is_some_and(|it| it.is_waiting) {
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_stopped_read_keeps_its_share_until_it_ends() {
        let budget = MemoryBudget::new(LIMIT);
        let [first, next] = [(); 2].map(|()| Reservation::new(&budget));
        first.resize(LIMIT, &stopped()).unwrap();
        assert_eq!(next.resize(1, &stopped()).unwrap_err().kind(), ErrorKind::Cancelled);
        drop(first);
        next.resize(2 * LIMIT, &stopped()).unwrap();
    }

    #[test]
    fn only_a_small_read_passes_one_that_waits() {
        let budget = MemoryBudget::new(LIMIT);
        let [running, waiting, late] = [(); 3].map(|()| Reservation::new(&budget));
        running.resize(LIMIT / 2, &Stop::never()).unwrap();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| waiting.resize(LIMIT, &Stop::never()));
            wait_until_waiting(&waiting);
            assert!(late.resize(SMALL_READ_BYTES + 1, &stopped()).is_err());
            late.resize(SMALL_READ_BYTES, &stopped()).unwrap();
            drop((late, running));
            waiter.join().unwrap().unwrap();
        });
    }

    #[test]
    fn reads_that_all_need_more_go_on_one_at_a_time() {
        let budget = MemoryBudget::new(LIMIT);
        let [older, younger] = [(); 2].map(|()| Reservation::new(&budget));
        older.resize(LIMIT / 2, &Stop::never()).unwrap();
        younger.resize(LIMIT / 2, &Stop::never()).unwrap();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| younger.resize(LIMIT, &Stop::never()));
            older.resize(LIMIT, &Stop::never()).unwrap();
            assert!(!waiter.is_finished());
            drop(older);
            waiter.join().unwrap().unwrap();
        });
    }
}
