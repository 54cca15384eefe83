//! The share of the cache's memory that the tree and the index may use.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::cache::CacheBudget;

/// The part of the cache's budget that the tree and the index draw on.
pub(crate) struct IndexShare {
    cache: Arc<CacheBudget>,
    /// The most that the two may hold. 0 turns them off, while the rest of the cache may stay on.
    limit: AtomicUsize,
}

/// Which files the tree and the index prefer when memory is short.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Priority {
    /// A file or directory that a walk which obeys the ignore rules reaches.
    #[default]
    Project,
    /// A file or directory that only other walks have reached. It gets no watch, is never stored, and
    /// is dropped first.
    Ignored,
}

impl IndexShare {
    pub(super) fn new(cache: Arc<CacheBudget>) -> Self {
        Self { cache, limit: AtomicUsize::new(0) }
    }

    pub(crate) fn used(&self) -> usize {
        self.cache.index_bytes()
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit.load(Relaxed)
    }

    pub(crate) fn set_limit(&self, bytes: usize) {
        self.limit.store(bytes, Relaxed);
    }

    pub(crate) fn is_on(&self) -> bool {
        self.limit() > 0
    }

    /// The part of the limit that is kept free for segments being built, and for cached directories to
    /// grow in.
    pub(crate) fn margin(&self) -> usize {
        1 + self.limit() / 32
    }

    /// Whether the tree and the index have no room for another file.
    pub(crate) fn is_full(&self) -> bool {
        !self.admits(Priority::Project)
    }

    /// Whether a file or directory of this priority may be added. An ignored one is added only while
    /// half of the share is free.
    pub(crate) fn admits(&self, priority: Priority) -> bool {
        let kept_free = match priority {
            Priority::Project => self.margin(),
            Priority::Ignored => 1 + self.limit() / 2,
        };
        self.has_room(kept_free)
    }

    fn has_room(&self, bytes: usize) -> bool {
        self.used().saturating_add(bytes) <= self.limit()
    }

    /// Counts `new` bytes in the place of `old` ones if they fit, and says whether they did.
    pub(crate) fn try_resize(&self, old: usize, new: usize) -> bool {
        self.cache.try_resize_index(old, new, self.limit())
    }

    pub(crate) fn release(&self, bytes: usize) {
        self.try_resize(bytes, 0);
    }
}
