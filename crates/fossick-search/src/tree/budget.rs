//! The memory that the tree and the index share.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Debug, Default)]
pub(crate) struct CacheBudget {
    used: AtomicUsize,
    limit: AtomicUsize,
}

/// Which files the cache prefers.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Priority {
    /// A walk that obeys the ignore rules reaches it.
    #[default]
    Project,
    /// Only other walks have reached it. It gets no watch, is never stored, and is dropped first.
    Ignored,
}

impl CacheBudget {
    pub(crate) fn used(&self) -> usize {
        self.used.load(Relaxed)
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

    /// The part of the limit that is kept for work under way, and for what is there to grow in.
    pub(crate) fn margin(&self) -> usize {
        1 + self.limit() / 32
    }

    /// Whether nothing new should be added.
    pub(crate) fn is_full(&self) -> bool {
        !self.admits(Priority::Project)
    }

    /// Whether something new may be added. What is ignored is added only to a cache that is half empty.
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
        let resize = |used: usize| {
            let total = (used - old).saturating_add(new);
            if new <= old || total <= self.limit() { Some(total) } else { None }
        };
        self.used.fetch_update(Relaxed, Relaxed, resize).is_ok()
    }

    pub(crate) fn release(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}
