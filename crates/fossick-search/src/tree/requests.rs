//! Which of a directory's files calls have asked to have indexed.
//!
//! All nodes with one listing share this, so a call that holds an older node is still heard.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::Priority;

/// The states of an entry. A later one overrides an earlier one.
const NOT_REQUESTED: u8 = 0;
const REQUESTED_AS_IGNORED: u8 = 1;
const REQUESTED: u8 = 2;
const BEING_INDEXED: u8 = 3;

/// A state for each entry of a listing.
#[derive(Clone, Debug)]
pub(crate) struct Requests(Arc<[AtomicU8]>);

fn requested(priority: Priority) -> u8 {
    match priority {
        Priority::Project => REQUESTED,
        Priority::Ignored => REQUESTED_AS_IGNORED,
    }
}

impl Requests {
    pub(super) fn new(len: usize) -> Self {
        Self((0..len).map(|_| NOT_REQUESTED.into()).collect())
    }

    /// The same for a newer listing. `old_indices` has each entry's place in the older one.
    pub(super) fn moved(&self, old_indices: &[Option<usize>]) -> Self {
        let state =
            |old: &Option<usize>| old.map_or(NOT_REQUESTED, |old| self.0[old].load(Relaxed));
        // The end of a read that is under way may be noted in the older ones alone.
        let kept = |state| if state == BEING_INDEXED { NOT_REQUESTED } else { state };
        Self(old_indices.iter().map(|old| kept(state(old)).into()).collect())
    }

    /// Asks for a file to be indexed. Says whether that is news.
    #[inline]
    pub(crate) fn add(&self, index: usize, priority: Priority) -> bool {
        let state = requested(priority);
        // A load is cheaper than a swap.
        self.0[index].load(Relaxed) < state && self.0[index].fetch_max(state, Relaxed) < state
    }

    pub(crate) fn has(&self, index: usize, priority: Priority) -> bool {
        self.0[index].load(Relaxed) == requested(priority)
    }

    /// Says whether the file was still requested. If so, it cannot be asked for again until the tree
    /// is [updated](super::Tree::update_files) for it.
    pub(crate) fn take(&self, index: usize, priority: Priority) -> bool {
        self.0[index].compare_exchange(requested(priority), BEING_INDEXED, Relaxed, Relaxed).is_ok()
    }

    pub(super) fn finish(&self, index: usize) {
        let _ = self.0[index].compare_exchange(BEING_INDEXED, NOT_REQUESTED, Relaxed, Relaxed);
    }
}
