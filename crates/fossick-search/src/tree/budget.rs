//! The memory that the tree and the index share.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Debug, Default)]
pub(crate) struct CacheBudget {
    used: AtomicUsize,
    limit: AtomicUsize,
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

    /// Whether nothing new should be added. The last 64th is for what is already there to grow in.
    pub(crate) fn is_full(&self) -> bool {
        !self.has_room(1 + self.limit() / 64)
    }

    pub(crate) fn has_room(&self, bytes: usize) -> bool {
        self.used().saturating_add(bytes) <= self.limit()
    }

    /// Counts `bytes` as used if they fit, and says whether they did.
    pub(crate) fn try_reserve(&self, bytes: usize) -> bool {
        let grow = |used: usize| used.checked_add(bytes).filter(|&total| total <= self.limit());
        self.used.fetch_update(Relaxed, Relaxed, grow).is_ok()
    }

    pub(crate) fn release(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}
