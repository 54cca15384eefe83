//! One call's batches and their results, and the rule for which batch starts next.
//!
//! The earliest batch starts first, so that the start of the answer is ready soonest. Later ones
//! run ahead only while their results, which must wait, stay within a limit.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::batch::{OrderKey, TaskBatch};
use super::results::OrderedResults;
use super::task::HAND_IN_BYTES;
use super::{Results, STUCK_AFTER, Schedule, Work};
use crate::limits::LOOK_AHEAD_BYTES;
use crate::lock::lock;

/// How many bytes of results may arrive without the caller looking, before no more batches start.
const MAX_UNSEEN_BYTES: usize = LOOK_AHEAD_BYTES / 4;

/// A batch in a call's queue. Even while a worker runs it, other threads can take its unstarted
/// tasks and its results, so a task that never returns costs only itself.
pub(super) struct SharedBatch<W: Work> {
    pub(super) key: OrderKey,
    pub(super) batch: Mutex<TaskBatch<W>>,
    pub(super) schedule: Schedule,
    /// The batch was waiting for a thread of the compute pool when the caller last checked.
    pub(super) was_waiting_at_last_tick: AtomicBool,
    /// When a thread began to run the batch.
    pub(super) started_at: OnceLock<Instant>,
}

impl<W: Work> SharedBatch<W> {
    fn new(batch: TaskBatch<W>) -> Arc<Self> {
        let (key, schedule) = (batch.key.clone(), batch.schedule);
        Arc::new(Self {
            key,
            schedule,
            batch: Mutex::new(batch),
            was_waiting_at_last_tick: false.into(),
            started_at: OnceLock::new(),
        })
    }

    pub(super) fn has_begun(&self) -> bool {
        self.started_at.get().is_some()
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.started_at.get().is_some_and(|start| start.elapsed() > STUCK_AFTER)
    }
}

/// A call's batches that wait or run, and the results of those that have run.
pub(super) struct OrderedQueue<W: Work> {
    /// The batches that have not started. Each is behind a pointer, so that the map moves little.
    waiting: BTreeMap<OrderKey, Arc<SharedBatch<W>>>,
    /// The memory that the waiting batches hold.
    waiting_bytes: usize,
    /// The batches that have been given to a thread or a pool, and have not finished.
    pub(super) running: Vec<Arc<SharedBatch<W>>>,
    pub(super) results: OrderedResults<W::Results>,
}

impl<W: Work> OrderedQueue<W> {
    pub(super) fn new() -> Self {
        let results = OrderedResults::default();
        Self { waiting: BTreeMap::new(), waiting_bytes: 0, running: Vec::new(), results }
    }

    /// Queues `batch`. If it has no steps, its results are handed in instead.
    pub(super) fn add(&mut self, batch: TaskBatch<W>) {
        if batch.len() == 0 {
            self.results.add(batch.key, batch.results);
            return;
        }
        self.waiting_bytes += batch.schedule.held_bytes;
        let displaced = self.waiting.insert(batch.key.clone(), SharedBatch::new(batch));
        assert!(displaced.is_none(), "two batches have one key");
    }

    /// The key of the earliest batch that waits or runs, or `None` if the call is complete. Every
    /// result up to that key has been handed in.
    pub(super) fn first_unfinished(&self) -> Option<&OrderKey> {
        let running = self.running.iter().map(|running| &running.key);
        running.chain(self.waiting.keys().next()).min()
    }

    /// Whether to wake the caller: because no batch runs, because results pile up, or because an
    /// item is next in order and the time `rests_until` has come.
    pub(super) fn needs_caller(&self, rests_until: Instant) -> bool {
        if self.running.is_empty() || self.results.unseen_bytes() >= HAND_IN_BYTES {
            return true;
        }
        match self.results.first_item() {
            Some(first_item) => {
                Some(first_item) <= self.first_unfinished() && Instant::now() >= rests_until
            }
            None => false,
        }
    }

    /// Takes out the results that no unfinished batch comes before.
    pub(super) fn take_results_in_order(&mut self) -> Vec<W::Results> {
        let last = self.first_unfinished().cloned();
        self.results.take_up_to(last.as_ref())
    }

    /// Takes out every result so far, across the gaps that unfinished batches leave.
    pub(super) fn take_all_results(&mut self) -> Vec<W::Results> {
        for running in self.running.clone() {
            self.take_back(&running);
        }
        self.results.take_up_to(None)
    }

    /// Takes a running batch's results so far. Returns its unstarted tasks, as a new batch.
    pub(super) fn hand_in(&mut self, running: &SharedBatch<W>) -> Option<TaskBatch<W>> {
        let mut batch = lock(&running.batch);
        if !batch.results.is_empty() {
            self.results.add(running.key.clone(), std::mem::take(&mut batch.results));
        }
        batch.split_off(0)
    }

    /// Takes a running batch's results so far, and queues its unstarted tasks again.
    pub(super) fn take_back(&mut self, running: &SharedBatch<W>) {
        if let Some(rest) = self.hand_in(running) {
            self.add(rest);
        }
    }

    /// Starts the earliest batch that may run now.
    pub(super) fn start_next(&mut self) -> Option<Arc<SharedBatch<W>>> {
        let (earliest, _) = self.waiting.first_key_value()?;
        if self.running.iter().all(|running| running.key > *earliest) {
            if self.results.unseen_bytes() >= MAX_UNSEEN_BYTES {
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

    /// Marks a new batch as running, even if earlier ones wait.
    pub(super) fn start_now(&mut self, batch: TaskBatch<W>) -> Arc<SharedBatch<W>> {
        self.waiting_bytes += batch.schedule.held_bytes;
        self.start(SharedBatch::new(batch))
    }

    /// Starts the earliest batch that may run now. If there is none, makes one from the later half
    /// of a running batch's unstarted tasks.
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
            let kept = if running.has_begun() { batch.len() / 2 } else { batch.len().div_ceil(2) };
            batch.split_off(kept)
        })?;
        Some(self.start_now(stolen))
    }

    /// Takes a batch off the list of those that run.
    pub(super) fn finish(&mut self, finished: &Arc<SharedBatch<W>>) {
        self.running.retain(|running| !Arc::ptr_eq(running, finished));
    }

    fn start(&mut self, batch: Arc<SharedBatch<W>>) -> Arc<SharedBatch<W>> {
        self.waiting_bytes -= batch.schedule.held_bytes;
        self.running.push(batch.clone());
        batch
    }

    /// Whether there is memory for a batch to start while an earlier one is unfinished.
    pub(super) fn can_run_ahead(&self) -> bool {
        self.waiting_bytes + self.results.bytes() < LOOK_AHEAD_BYTES
    }
}
