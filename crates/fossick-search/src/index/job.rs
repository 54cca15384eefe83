//! A background job that reads queued files, and adds them to the tree and the index.
//!
//! It runs on the compute pool. It rests while calls are running, gives way to the pool's other
//! jobs, and ends when nothing is left to do.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::Indexer;
use super::batch::FileBatch;
use super::pacer::{Pacer, REST};
use super::queue::{DirQueue, QueuedDir};
use super::reader::{FileToRead, GramReader};
use crate::lock::lock;
use crate::sys::may_be_mounted;
use crate::tree::{Content, FileRecord};

pub(super) struct IndexJob {
    indexer: Arc<Indexer>,
    pacer: Pacer,
    batch: FileBatch,
    buffer: Vec<u8>,
    /// Whether this job is counted in the indexer's `busy_jobs`.
    is_busy: bool,
}

enum IndexStep {
    Index { dir: QueuedDir, is_retry: bool },
    Publish,
    Upkeep,
    Recheck(Arc<Path>),
    Save,
    Wait,
}

impl IndexJob {
    pub(super) fn new(indexer: Arc<Indexer>) -> Self {
        Self {
            indexer,
            pacer: Pacer::new(),
            batch: FileBatch::default(),
            buffer: Vec::new(),
            is_busy: true,
        }
    }

    pub(super) fn spawn(self) {
        self.indexer.pools.compute.clone().spawn(move || self.run());
    }

    fn run(mut self) {
        while let Some(step) = self.next_step() {
            let is_upkeep = matches!(step, IndexStep::Upkeep);
            // After a failure or a panic, some files stay unindexed, and are simply searched.
            if catch_unwind(AssertUnwindSafe(|| self.take_step(step))).is_err() {
                self.batch.discard(&self.indexer);
            }
            if is_upkeep {
                lock(&self.indexer.state).is_in_upkeep = false;
            }
            if self.indexer.pools.compute.has_waiting_jobs() {
                return self.spawn();
            }
        }
    }

    /// Chooses the job's next piece of work. `None` if there is none, which ends the job.
    fn next_step(&mut self) -> Option<IndexStep> {
        let indexer = &self.indexer;
        let mut state = lock(&indexer.state);
        if !indexer.tree.budget.is_on() {
            (state.queue, state.to_recheck) = (DirQueue::default(), Vec::new());
        }
        // Of several jobs, only the last stays on when nobody waits, or there is nothing to read.
        let is_spare = state.jobs > 1 && !(indexer.has_waiters() && state.queue.has_ready());
        let next_save = indexer.persistence.next_save();
        let step = if is_spare {
            if self.batch.is_empty() { None } else { Some(IndexStep::Publish) }
        } else if state.needs_upkeep && !state.is_in_upkeep {
            (state.needs_upkeep, state.is_in_upkeep) = (false, true);
            Some(IndexStep::Upkeep)
        } else if let Some(dir) = state.queue.pop_due() {
            Some(IndexStep::Index { dir, is_retry: true })
        } else if let Some(dir) = state.queue.pop() {
            Some(IndexStep::Index { dir, is_retry: false })
        } else if !self.batch.is_empty() {
            Some(IndexStep::Publish)
        } else if let Some(path) = state.to_recheck.pop() {
            Some(IndexStep::Recheck(path))
        } else if next_save.is_some_and(|due| due <= Instant::now()) {
            Some(IndexStep::Save)
        } else if next_save.is_some() || state.queue.last_due().is_some() {
            Some(IndexStep::Wait)
        } else {
            None
        };
        let is_busy = !matches!(step, None | Some(IndexStep::Wait));
        state.busy_jobs = state.busy_jobs + usize::from(is_busy) - usize::from(self.is_busy);
        state.jobs -= usize::from(step.is_none());
        self.is_busy = is_busy;
        step
    }

    fn take_step(&mut self, step: IndexStep) {
        let indexer = self.indexer.clone();
        match step {
            IndexStep::Index { dir, is_retry } => self.index_dir(dir, is_retry),
            IndexStep::Publish => self.publish(),
            IndexStep::Upkeep => indexer.merge_as_needed(&mut || self.pacer.pause(&indexer)),
            IndexStep::Recheck(path) => {
                self.pacer.end_head_start();
                if self.pacer.pause(&indexer).is_ok() {
                    indexer.tree.recheck(&indexer.policy, &path);
                }
            }
            IndexStep::Save => indexer.save(&mut || self.pacer.pause(&indexer)),
            IndexStep::Wait => {
                // This frees the builder's buffers.
                self.batch = FileBatch::default();
                std::thread::sleep(REST);
            }
        }
    }

    /// Indexes the requested files of one directory. A file that has only just changed is tried
    /// once more after a delay; with `is_retry`, it is left until a call asks for it again.
    fn index_dir(&mut self, queued: QueuedDir, is_retry: bool) {
        let indexer = self.indexer.clone();
        let Some(node) = indexer.tree.node(&queued.path) else { return };
        node.requests.note_dequeued(queued.priority);
        let _span = tracing::debug_span!("index").entered();
        if queued.priority != self.batch.priority() {
            self.publish();
        }
        if !indexer.tree.budget.admits(queued.priority) {
            indexer.make_room(queued.priority, &mut || self.pacer.pause(&indexer));
        }
        self.batch.begin_dir(&indexer, &node, queued.priority);
        let dir = indexer.policy.open_dir(&node.path, false).ok();
        let dir =
            dir.filter(|dir| dir.stamp().is_ok_and(|it| it.inode() == node.dir.stamp.inode()));
        let mut has_read = false;
        for index in
            (0..node.dir.listing.len()).filter(|&it| node.requests.has(it, queued.priority))
        {
            if self.pacer.pause(&indexer).is_err() {
                return;
            }
            if has_read && indexer.pools.compute.has_waiting_jobs() {
                return lock(&indexer.state).queue.push(queued);
            }
            let name = node.dir.listing.name(index);
            let stamp = dir.as_ref().and_then(|dir| indexer.policy.stat(dir, name).ok());
            let stable_stamp = stamp.filter(|stamp| stamp.is_stable(&indexer.policy.hooks));
            if stamp != stable_stamp && !is_retry {
                lock(&indexer.state).queue.push_delayed(queued.clone());
                continue;
            }
            if !node.requests.take(index, queued.priority) {
                continue;
            }
            self.batch.begin_file(name);
            if let (Some(dir), Some(stamp)) = (&dir, stable_stamp) {
                let file = FileToRead { dir, node: &node, name, stamp, priority: queued.priority };
                // The node may be older than the request.
                let newest = indexer
                    .tree
                    .node(&node.path)
                    .filter(|it| Arc::ptr_eq(&it.dir.listing, &node.dir.listing));
                self.index_file(&file, newest.as_ref().unwrap_or(&node).record(index));
                has_read = true;
            }
            if self.batch.is_full(&indexer) {
                self.publish();
                self.batch.begin_dir(&indexer, &node, queued.priority);
            }
        }
    }

    fn index_file(&mut self, file: &FileToRead<'_>, old: Option<&FileRecord>) {
        let indexer = &*self.indexer;
        let FileToRead { dir, node, name, stamp, priority } = *file;
        let raises_events =
            node.checkpoint().is_some() && !stamp.has_other_names && !may_be_mounted(dir, name);
        // A call may ask for a file just as its record arrives.
        if let Some(old) = old
            && old.stamp == stamp
            && !indexer.should_read_again(old, priority, &indexer.index.snapshot())
        {
            return self.batch.set_record(*old, raises_events);
        }
        if indexer.persistence.omits_file(&node.path, name) {
            let record = FileRecord { stamp, content: Content::Unindexable, is_exact: false };
            return self.batch.set_record(record, raises_events);
        }
        // Its old postings may be in the way of the new ones.
        if let Some(old) = old
            && old.stamp != stamp
        {
            indexer.index.retire(old.id());
            if !indexer.tree.budget.admits(priority) {
                indexer.make_room(priority, &mut || self.pacer.pause(indexer));
            }
        }
        if !indexer.tree.budget.admits(priority) {
            return indexer.note_lack_of_room(priority);
        }
        let mut reader = GramReader {
            indexer,
            builder: self.batch.builder(),
            buffer: &mut self.buffer,
            pause: &mut || self.pacer.pause(indexer),
        };
        if let Some(record) = reader.read(file) {
            self.batch.set_new_record(record, raises_events);
        }
    }

    fn publish(&mut self) {
        let indexer = &self.indexer;
        self.batch.publish(indexer, &mut || self.pacer.pause(indexer));
    }
}
