//! The indexer, as calls see it: they queue files, and background [jobs](super::job) read them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Index;
use super::job::IndexJob;
use super::persist::Persistence;
use super::queue::{DirQueue, QueuedDir};
use crate::exec::{Pools, Semaphore};
use crate::lock::lock;
use crate::policy::Policy;
use crate::sys::{Kind, to_nanos};
use crate::tree::{Content, DirNode, FileRecord, Priority, Tree};

/// The least time between two checks of all watched files, each of which costs a stat of every file.
const RECHECK_INTERVAL: Duration = Duration::from_secs(60);

/// Keeps the index up to date: calls queue files here, and background jobs read them.
pub(crate) struct Indexer {
    pub(super) policy: Arc<Policy>,
    pub(super) tree: Arc<Tree>,
    pub(crate) index: Index,
    pub(crate) persistence: Persistence,
    pub(super) pools: Pools,
    pub(super) large_buffers: Semaphore,
    pub(super) state: Mutex<IndexerState>,
    /// The lock that a job holds while it merges segments or saves the stored index.
    pub(super) upkeep_lock: Mutex<()>,
    /// The lock that a job holds from adding a segment to the index until the tree has the records
    /// of that segment's files, so that nobody sees one without the other.
    pub(super) publish_lock: Mutex<()>,
    /// How many callers wait for the indexing to finish. While any does, the indexing uses every
    /// compute thread, and does not rest.
    waiters: AtomicUsize,
    pub(super) has_failed_write_back: AtomicBool,
    /// Whether a file has gone unindexed because the cache was full, since the last build began.
    pub(super) has_lacked_room: AtomicBool,
}

#[derive(Default)]
pub(super) struct IndexerState {
    pub(super) queue: DirQueue,
    /// How many indexing jobs are in the compute pool, queued or running.
    pub(super) jobs: usize,
    /// How many of those jobs have work, and are not only waiting for a delay to end.
    pub(super) busy_jobs: usize,
    /// Whether segments may need to be merged or dropped.
    pub(super) needs_upkeep: bool,
    /// Whether a job is merging segments now. The other jobs then go on reading files.
    pub(super) is_in_upkeep: bool,
    /// Watched directories whose files are to be checked with a stat, since one may have changed
    /// with no event.
    pub(super) to_recheck: Vec<Arc<Path>>,
    needs_recheck: bool,
    last_recheck: Option<Instant>,
}

/// A guard that counts one caller as waiting for the indexing, until it is dropped.
pub(crate) struct Waiter<'a>(&'a Indexer);

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        self.0.waiters.fetch_sub(1, Relaxed);
    }
}

impl Indexer {
    pub(crate) fn new(
        policy: Arc<Policy>,
        tree: Arc<Tree>,
        pools: Pools,
        large_buffers: Semaphore,
        index_dir: Option<PathBuf>,
    ) -> Self {
        Self {
            index: Index::new(tree.budget.clone()),
            persistence: Persistence::new(index_dir),
            policy,
            tree,
            pools,
            large_buffers,
            state: Mutex::default(),
            upkeep_lock: Mutex::default(),
            publish_lock: Mutex::default(),
            waiters: AtomicUsize::new(0),
            has_failed_write_back: AtomicBool::new(false),
            has_lacked_room: AtomicBool::new(false),
        }
    }

    /// Whether a file should be indexed again, though it has not changed since `record` was made.
    #[inline]
    pub(crate) fn should_read_again(
        &self,
        record: &FileRecord,
        priority: Priority,
        snapshot: &super::Snapshot,
    ) -> bool {
        match record.content {
            Content::Text { id, is_ignored, .. } => {
                !snapshot.covers(id) || (is_ignored && priority == Priority::Project)
            }
            Content::Binary | Content::Unindexable => false,
            Content::Postponed(until) => {
                self.has_waiters() || until <= to_nanos(self.policy.hooks.now())
            }
        }
    }

    /// Queues the file at `index` in the listing of `node` for indexing, if the cache has room.
    #[inline]
    pub(crate) fn enqueue(self: &Arc<Self>, node: &DirNode, index: usize, priority: Priority) {
        if self.tree.is_read_only || node.dir.listing.kind(index) != Kind::File {
            return;
        }
        // An old version's postings are dropped even from a full index, which makes room.
        let has_postings = node.record(index).is_some_and(|record| record.id().is_some());
        if !has_postings && !self.tree.budget.admits(priority) {
            return self.note_lack_of_room(priority);
        }
        if node.requests.add(index, priority) {
            let mut state = lock(&self.state);
            state.queue.push(QueuedDir { priority, path: node.path.clone() });
            self.start_jobs(&mut state);
        }
    }

    /// Starts the background work that the tree's latest changes call for. `has_doubts` is the
    /// result of [`Tree::refresh`]: a watched file may have changed with no event.
    pub(crate) fn refresh(self: &Arc<Self>, has_doubts: bool) {
        if self.tree.is_read_only {
            return;
        }
        let has_retired = self.take_retired();
        if has_retired {
            self.persistence.note_change();
        }
        if self.tree.budget.is_full() {
            self.forget_ignored();
        }
        let mut state = lock(&self.state);
        let is_damaged = self.index.snapshot().segments.iter().any(|it| it.is_damaged());
        state.needs_upkeep |= has_retired || is_damaged;
        // A name that has gone again could have been a hard link, written through with no event.
        state.needs_recheck |= has_doubts;
        if state.needs_recheck
            && state.last_recheck.is_none_or(|it| it.elapsed() > RECHECK_INTERVAL)
        {
            (state.needs_recheck, state.last_recheck) = (false, Some(Instant::now()));
            state.to_recheck = self.tree.watched_paths();
        }
        if state.needs_upkeep || !state.to_recheck.is_empty() {
            self.start_jobs(&mut state);
        }
    }

    /// Makes the indexing run at full speed until the returned guard is dropped.
    pub(crate) fn add_waiter(self: &Arc<Self>) -> Waiter<'_> {
        self.waiters.fetch_add(1, Relaxed);
        let mut state = lock(&self.state);
        state.queue.end_delays();
        if state.queue.has_ready() {
            self.start_jobs(&mut state);
        }
        Waiter(self)
    }

    pub(super) fn has_waiters(&self) -> bool {
        self.waiters.load(Relaxed) > 0
    }

    /// Whether the indexer has work to do. Waiting for just-changed files to settle does not count.
    pub(crate) fn is_busy(&self) -> bool {
        let state = lock(&self.state);
        let has_work =
            state.queue.has_ready() || state.needs_upkeep || !state.to_recheck.is_empty();
        state.jobs > 0 && (state.busy_jobs > 0 || has_work || self.persistence.wants_full_save())
    }

    /// When the files that have only just changed will be tried again.
    pub(crate) fn last_retry(&self) -> Option<Instant> {
        lock(&self.state).queue.last_due()
    }

    /// Whether a file went unindexed because its file system cannot write back mapped pages.
    pub(crate) fn has_failed_write_back(&self) -> bool {
        self.has_failed_write_back.load(Relaxed)
    }

    pub(crate) fn note_lack_of_room(&self, priority: Priority) {
        // A load is cheaper than a store, and this may be called for every file.
        if priority == Priority::Project && !self.has_lacked_room() {
            self.has_lacked_room.store(true, Relaxed);
        }
    }

    pub(crate) fn has_lacked_room(&self) -> bool {
        self.has_lacked_room.load(Relaxed)
    }

    /// Empties the queue, and all of the tree and the index that is not stored.
    pub(crate) fn clear(&self) {
        let _publishing = lock(&self.publish_lock);
        let mut state = lock(&self.state);
        (state.queue, state.to_recheck) = (DirQueue::default(), Vec::new());
        drop(state);
        self.tree.clear();
        self.tree.take_retired_ids();
        self.index.reset(self.persistence.stored_segments());
        self.has_lacked_room.store(false, Relaxed);
    }

    /// Marks as stale in the index the files that the tree has dropped. Returns whether there were
    /// any.
    pub(super) fn take_retired(&self) -> bool {
        let ids = self.tree.take_retired_ids();
        let has_retired = !ids.is_empty();
        self.index.retire(ids);
        has_retired
    }

    /// Fails if the cache has been turned off or the engine dropped, so that background work ends.
    pub(super) fn check_is_on(&self) -> io::Result<()> {
        if self.tree.budget.is_on() { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    }

    pub(super) fn start_jobs(self: &Arc<Self>, state: &mut IndexerState) {
        let wanted = if self.has_waiters() { self.pools.compute.width() } else { 1 };
        while state.jobs < wanted && self.pools.compute.start() {
            state.jobs += 1;
            state.busy_jobs += 1;
            IndexJob::new(self.clone()).spawn();
        }
    }
}
