//! Which of a directory's files calls have asked to have indexed.
//!
//! All nodes with one listing share this, so a call that holds an older node is still heard.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};

use super::Priority;

/// The first of the states that a file goes through on its way into the index. A higher state
/// overrides a lower one.
const NOT_REQUESTED: u8 = 0;
const REQUESTED_AS_IGNORED: u8 = 1;
const REQUESTED: u8 = 2;
const BEING_INDEXED: u8 = 3;

/// Which files of one directory calls have asked to have indexed.
#[derive(Clone, Debug)]
pub(crate) struct Requests {
    /// The state of each entry of the listing, such as [`REQUESTED`].
    states: Arc<[AtomicU8]>,
    /// For each priority, whether the directory is in the indexer's queue.
    is_queued: Arc<[AtomicBool; 2]>,
}

fn requested(priority: Priority) -> u8 {
    match priority {
        Priority::Project => REQUESTED,
        Priority::Ignored => REQUESTED_AS_IGNORED,
    }
}

impl Requests {
    pub(super) fn new(len: usize) -> Self {
        Self { states: (0..len).map(|_| NOT_REQUESTED.into()).collect(), is_queued: Arc::default() }
    }

    /// Carries the requests over to a newer listing. `old_indices` has each new entry's place in
    /// the older listing.
    pub(super) fn moved(&self, old_indices: &[Option<usize>]) -> Self {
        let state =
            |old: &Option<usize>| old.map_or(NOT_REQUESTED, |old| self.states[old].load(SeqCst));
        // The end of a read that is under way may be noted in the older ones alone.
        let kept = |state| if state == BEING_INDEXED { NOT_REQUESTED } else { state };
        Self {
            states: old_indices.iter().map(|old| kept(state(old)).into()).collect(),
            is_queued: Arc::default(),
        }
    }

    /// Asks for a file to be indexed. Says whether the directory must now be put in the queue.
    #[inline]
    pub(crate) fn add(&self, index: usize, priority: Priority) -> bool {
        let (state, is_queued) = (requested(priority), &self.is_queued[priority as usize]);
        // A load is cheaper than a swap, and all but a directory's first file find it queued.
        if self.states[index].load(SeqCst) >= state {
            return false;
        }
        self.states[index].fetch_max(state, SeqCst);
        !is_queued.load(SeqCst) && !is_queued.swap(true, SeqCst)
    }

    /// Notes that the directory has left the indexer's queue. Call it before looking at the
    /// requests, so that a later one queues the directory again.
    pub(crate) fn note_dequeued(&self, priority: Priority) {
        self.is_queued[priority as usize].store(false, SeqCst);
    }

    pub(crate) fn has(&self, index: usize, priority: Priority) -> bool {
        self.states[index].load(SeqCst) == requested(priority)
    }

    /// Claims a file for indexing, and says whether it was still requested. If so, it cannot be
    /// asked for again until the tree is [updated](super::Tree::update_files) for it.
    pub(crate) fn take(&self, index: usize, priority: Priority) -> bool {
        self.states[index]
            .compare_exchange(requested(priority), BEING_INDEXED, SeqCst, SeqCst)
            .is_ok()
    }

    pub(super) fn finish(&self, index: usize) {
        let _ = self.states[index].compare_exchange(BEING_INDEXED, NOT_REQUESTED, SeqCst, SeqCst);
    }
}
