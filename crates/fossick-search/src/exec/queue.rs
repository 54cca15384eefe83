//! One call's batches, and the rule for which starts next.
//!
//! The earliest batch starts first, so that the start of the answer is ready soonest. Later ones
//! run ahead only while their results, which must wait, stay within a limit.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::batch::{Batch, Key};
use super::{STUCK_AFTER, Work};
use crate::limits::LOOK_AHEAD_BYTES;
use crate::lock::lock;

/// With this much in the result channel, the caller is not keeping up, and nothing more starts.
const UNREAD_BYTES: usize = LOOK_AHEAD_BYTES / 4;

/// A batch that has been given to a worker. Other threads can still take its unstarted tasks and
/// its results, so a task that never returns costs only itself.
pub(super) struct RunningBatch<W: Work> {
    pub(super) key: Key,
    pub(super) batch: Mutex<Batch<W>>,
    pub(super) is_compute: bool,
    /// Unset while it is on its way to a worker.
    pub(super) started_at: OnceLock<Instant>,
}

impl<W: Work> RunningBatch<W> {
    pub(super) fn is_stuck(&self) -> bool {
        self.started_at.get().is_some_and(|start| start.elapsed() > STUCK_AFTER)
    }
}

pub(super) struct OrderedQueue<W: Work> {
    waiting: BTreeMap<Key, Batch<W>>,
    pub(super) running: Vec<Arc<RunningBatch<W>>>,
    /// Memory that waits: in paused tasks, and in results that the caller has not been given.
    pub(super) held_bytes: usize,
    /// The part of that which is still in the result channel.
    pub(super) unread_bytes: usize,
}

impl<W: Work> OrderedQueue<W> {
    pub(super) fn new() -> Self {
        Self { waiting: BTreeMap::new(), running: Vec::new(), held_bytes: 0, unread_bytes: 0 }
    }

    pub(super) fn add(&mut self, batch: Batch<W>) {
        self.held_bytes += batch.schedule.held_bytes;
        let displaced = self.waiting.insert(batch.key.clone(), batch);
        assert!(displaced.is_none(), "two batches have one key");
    }

    /// Every result with a key up to this one has been sent. `None` if the call is complete.
    pub(super) fn first_unfinished(&self) -> Option<&Key> {
        let running = self.running.iter().map(|running| &running.key);
        running.chain(self.waiting.keys().next()).min()
    }

    /// Starts the earliest batch that may run now.
    pub(super) fn start_next(&mut self) -> Option<Arc<RunningBatch<W>>> {
        let (earliest, _) = self.waiting.first_key_value()?;
        if self.running.iter().all(|running| running.key > *earliest) {
            if self.unread_bytes >= UNREAD_BYTES {
                return None;
            }
            let (key, batch) = self.waiting.pop_first()?;
            return Some(self.start(key, batch));
        }
        if !self.can_run_ahead() {
            return None;
        }
        let (key, batch) =
            self.waiting.extract_if(.., |_, batch| !batch.schedule.must_be_first).next()?;
        Some(self.start(key, batch))
    }

    /// Starts the waiting batch at `key` out of turn, if there is room to run ahead.
    pub(super) fn start_ahead(&mut self, key: &Key) -> Option<Arc<RunningBatch<W>>> {
        if !self.can_run_ahead() {
            return None;
        }
        let (key, batch) = self.waiting.remove_entry(key)?;
        Some(self.start(key, batch))
    }

    /// Starts the later half of the unstarted tasks of a batch that a worker is busy with.
    pub(super) fn steal(&mut self) -> Option<Arc<RunningBatch<W>>> {
        if !self.can_run_ahead() {
            return None;
        }
        let mut busy = self.running.iter().filter(|running| running.started_at.get().is_some());
        let stolen = busy.find_map(|running| {
            let mut batch = lock(&running.batch);
            let half = batch.len() / 2;
            batch.split_off(half)
        })?;
        Some(self.start(stolen.key.clone(), stolen))
    }

    pub(super) fn finish(&mut self, finished: &Arc<RunningBatch<W>>) {
        self.running.retain(|running| !Arc::ptr_eq(running, finished));
    }

    fn start(&mut self, key: Key, batch: Batch<W>) -> Arc<RunningBatch<W>> {
        self.held_bytes -= batch.schedule.held_bytes;
        let running = Arc::new(RunningBatch {
            key,
            is_compute: batch.schedule.is_compute,
            batch: Mutex::new(batch),
            started_at: OnceLock::new(),
        });
        self.running.push(running.clone());
        running
    }

    fn can_run_ahead(&self) -> bool {
        self.held_bytes < LOOK_AHEAD_BYTES
    }
}
