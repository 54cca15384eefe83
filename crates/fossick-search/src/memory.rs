//! The memory that an engine's reads share.
//!
//! A read says what it needs before it allocates, and waits until that fits. It keeps its share
//! until it really ends, which can be long after its caller has given up.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Instant;

use crate::cancel::Stop;
use crate::limits::SMALL_READ_BYTES;
use crate::lock::lock;
use crate::run::TICK;
use crate::{Error, ErrorKind};

#[derive(Debug)]
pub(crate) struct MemoryBudget {
    limit: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    /// Oldest first.
    shares: BTreeMap<u64, Share>,
    next_id: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Share {
    bytes: usize,
    is_waiting: bool,
}

/// What work on one file may ask of the engine. Any of the work's threads may use it.
#[derive(Debug)]
pub struct WorkContext {
    budget: Arc<MemoryBudget>,
    id: u64,
    stop: Arc<Stop>,
}

impl MemoryBudget {
    pub(crate) fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, state: Mutex::default(), changed: Condvar::new() })
    }
}

impl State {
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

impl WorkContext {
    pub(crate) fn new(budget: &Arc<MemoryBudget>, stop: Arc<Stop>) -> Self {
        let mut state = lock(&budget.state);
        state.next_id += 1;
        Self { budget: budget.clone(), id: state.next_id, stop }
    }

    /// Whether the caller has stopped waiting. Ask often, and give up if it has.
    pub fn should_stop(&self) -> bool {
        self.stop.is_set() || self.stop.due(Instant::now()).is_some()
    }

    /// Waits until the engine has room for the work to hold `bytes` in all. Call it before
    /// allocating. Each call replaces the one before, and the share ends with the work.
    ///
    /// It fails with [`ErrorKind::Cancelled`] if the caller stops waiting first.
    pub fn reserve(&self, bytes: usize) -> Result<(), Error> {
        let MemoryBudget { limit, state, changed } = &*self.budget;
        let mut state = lock(state);
        loop {
            let held = state.shares.get(&self.id).copied().unwrap_or_default();
            let is_granted = bytes <= held.bytes || state.may_grow(self.id, bytes, *limit);
            let is_waiting = !is_granted && !self.should_stop();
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

impl Drop for WorkContext {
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

    fn context(budget: &Arc<MemoryBudget>, timeout: Duration) -> WorkContext {
        WorkContext::new(budget, Arc::new(Stop::new(timeout, None)))
    }

    fn wait_until_waiting(context: &WorkContext) {
        while !lock(&context.budget.state).shares.get(&context.id).is_some_and(|it| it.is_waiting) {
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_stopped_read_keeps_its_share_until_it_ends() {
        let budget = MemoryBudget::new(LIMIT);
        let [stopped, next] = [(); 2].map(|()| context(&budget, Duration::ZERO));
        stopped.reserve(LIMIT).unwrap();
        assert!(stopped.should_stop());
        assert_eq!(next.reserve(1).unwrap_err().kind(), ErrorKind::Cancelled);
        drop(stopped);
        next.reserve(2 * LIMIT).unwrap();
    }

    #[test]
    fn only_a_small_read_passes_one_that_waits() {
        let budget = MemoryBudget::new(LIMIT);
        let [running, waiting] = [(); 2].map(|()| context(&budget, Duration::MAX));
        running.reserve(LIMIT / 2).unwrap();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| waiting.reserve(LIMIT));
            wait_until_waiting(&waiting);
            let late = context(&budget, Duration::ZERO);
            assert!(late.reserve(SMALL_READ_BYTES + 1).is_err());
            late.reserve(SMALL_READ_BYTES).unwrap();
            drop((late, running));
            waiter.join().unwrap().unwrap();
        });
    }

    #[test]
    fn reads_that_all_need_more_go_on_one_at_a_time() {
        let budget = MemoryBudget::new(LIMIT);
        let [older, younger] = [(); 2].map(|()| context(&budget, Duration::MAX));
        older.reserve(LIMIT / 2).unwrap();
        younger.reserve(LIMIT / 2).unwrap();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| younger.reserve(LIMIT));
            older.reserve(LIMIT).unwrap();
            assert!(!waiter.is_finished());
            drop(older);
            waiter.join().unwrap().unwrap();
        });
    }
}
