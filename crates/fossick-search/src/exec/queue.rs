//! One call's batches, and the rule for which starts next.
//!
//! The earliest batch starts first, so that the start of the answer is ready soonest. Later ones
//! run ahead only while their results, which must wait, stay within a limit.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::batch::{Batch, Key};
use super::{STUCK_AFTER, Schedule, Work};
use crate::limits::LOOK_AHEAD_BYTES;
use crate::lock::lock;

/// With this much in the result channel, the caller is not keeping up, and nothing more starts.
const UNREAD_BYTES: usize = LOOK_AHEAD_BYTES / 4;

/// A batch in the queue. Even while a worker runs it, other threads can take its unstarted tasks and
/// its results, so a task that never returns costs only itself.
pub(super) struct SharedBatch<W: Work> {
    pub(super) key: Key,
    pub(super) batch: Mutex<Batch<W>>,
    pub(super) schedule: Schedule,
    /// It had been sent to the compute pool, and had not begun, when the caller last looked.
    pub(super) was_waiting_at_last_tick: AtomicBool,
    /// When a worker began it.
    pub(super) started_at: OnceLock<Instant>,
}

impl<W: Work> SharedBatch<W> {
    fn new(batch: Batch<W>) -> Arc<Self> {
        let (key, schedule) = (batch.key.clone(), batch.schedule);
        Arc::new(Self {
            key,
            schedule,
            batch: Mutex::new(batch),
            was_waiting_at_last_tick: false.into(),
            started_at: OnceLock::new(),
        })
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.started_at.get().is_some_and(|start| start.elapsed() > STUCK_AFTER)
    }
}

pub(super) struct OrderedQueue<W: Work> {
    /// Already in their shared form, so that the map moves only pointers.
    waiting: BTreeMap<Key, Arc<SharedBatch<W>>>,
    pub(super) running: Vec<Arc<SharedBatch<W>>>,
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
        let displaced = self.waiting.insert(batch.key.clone(), SharedBatch::new(batch));
        assert!(displaced.is_none(), "two batches have one key");
    }

    /// Every result with a key up to this one has been sent. `None` if the call is complete.
    pub(super) fn first_unfinished(&self) -> Option<&Key> {
        let running = self.running.iter().map(|running| &running.key);
        running.chain(self.waiting.keys().next()).min()
    }

    /// Starts the earliest batch that may run now.
    pub(super) fn start_next(&mut self) -> Option<Arc<SharedBatch<W>>> {
        let (earliest, _) = self.waiting.first_key_value()?;
        if self.running.iter().all(|running| running.key > *earliest) {
            if self.unread_bytes >= UNREAD_BYTES {
                return None;
            }
            let (_, batch) = self.waiting.pop_first()?;
            return Some(self.start(batch));
        }
        if !self.can_run_ahead() {
            return None;
        }
        let (_, batch) =
            self.waiting.extract_if(.., |_, batch| !batch.schedule.waits_for_earlier).next()?;
        Some(self.start(batch))
    }

    /// Starts a new batch at once, whatever its turn.
    pub(super) fn start_now(&mut self, batch: Batch<W>) -> Arc<SharedBatch<W>> {
        self.held_bytes += batch.schedule.held_bytes;
        self.start(SharedBatch::new(batch))
    }

    /// If no batch can start, takes the later half of the unstarted tasks of one that is running.
    pub(super) fn start_next_or_steal(&mut self) -> Option<Arc<SharedBatch<W>>> {
        if let Some(next) = self.start_next() {
            return Some(next);
        }
        if !self.can_run_ahead() {
            return None;
        }
        let stolen = self.running.iter().find_map(|running| {
            let mut batch = lock(&running.batch);
            // A worker that has not begun keeps at least one task.
            let has_begun = running.started_at.get().is_some();
            let kept = if has_begun { batch.len() / 2 } else { batch.len().div_ceil(2) };
            batch.split_off(kept)
        })?;
        Some(self.start_now(stolen))
    }

    pub(super) fn finish(&mut self, finished: &Arc<SharedBatch<W>>) {
        self.running.retain(|running| !Arc::ptr_eq(running, finished));
    }

    fn start(&mut self, batch: Arc<SharedBatch<W>>) -> Arc<SharedBatch<W>> {
        self.held_bytes -= batch.schedule.held_bytes;
        self.running.push(batch.clone());
        batch
    }

    pub(super) fn can_run_ahead(&self) -> bool {
        self.held_bytes < LOOK_AHEAD_BYTES
    }
}
