//! The indexer, as calls see it: they queue files, and a background [job](super::job) reads them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Index;
use super::job::IndexJob;
use super::queue::DirQueue;
use crate::exec::{Pools, Semaphore};
use crate::lock::lock;
use crate::policy::Policy;
use crate::sys::Kind;
use crate::tree::{Tree, ValidatedDir};

pub(crate) struct Indexer {
    pub(super) policy: Arc<Policy>,
    pub(super) tree: Arc<Tree>,
    pub(crate) index: Index,
    pub(super) pools: Pools,
    pub(super) large_buffers: Semaphore,
    pub(super) state: Mutex<State>,
    pub(super) has_failed_write_back: AtomicBool,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) queue: DirQueue,
    /// The job is in the pool, queued or running.
    pub(super) has_job: bool,
    pub(super) is_in_dir: bool,
}

impl Indexer {
    pub(crate) fn new(
        policy: Arc<Policy>,
        tree: Arc<Tree>,
        pools: Pools,
        large_buffers: Semaphore,
    ) -> Self {
        Self {
            index: Index::new(tree.budget.clone()),
            policy,
            tree,
            pools,
            large_buffers,
            state: Mutex::default(),
            has_failed_write_back: AtomicBool::new(false),
        }
    }

    /// Asks for a file to be indexed.
    #[inline]
    pub(crate) fn enqueue(self: &Arc<Self>, dir: &ValidatedDir, index: usize) {
        let node = &dir.node;
        if node.listing.kind(index) != Kind::File || self.tree.budget.is_full() {
            return;
        }
        dir.mark_for_indexing(index);
        // A load is cheaper than a swap, and all but a directory's first file find it queued.
        if node.is_queued.load(Relaxed) || node.is_queued.swap(true, Relaxed) {
            return;
        }
        let mut state = lock(&self.state);
        state.queue.push(node.path.clone());
        if !state.has_job && self.pools.compute.start() {
            state.has_job = true;
            IndexJob::new(self.clone()).spawn();
        }
    }

    /// Whether files are waiting to be indexed, other than for their stamps to become stable.
    pub(crate) fn is_busy(&self) -> bool {
        let state = lock(&self.state);
        state.has_job && (state.is_in_dir || state.queue.has_ready())
    }

    /// Whether a file went unindexed because its file system cannot write back mapped pages.
    pub(crate) fn has_failed_write_back(&self) -> bool {
        self.has_failed_write_back.load(Relaxed)
    }

    /// Frees the summaries of files that have changed or gone.
    pub(crate) fn drop_retired(&self) {
        self.index.remove(&self.tree.take_retired_ids());
    }

    /// Empties the queue, the tree and the index.
    pub(crate) fn clear(&self) {
        lock(&self.state).queue = DirQueue::default();
        self.tree.clear();
        self.drop_retired();
    }
}
