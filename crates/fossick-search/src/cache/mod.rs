//! The memory limit of the cache, which is all that an engine keeps between calls.
//!
//! The cache has two parts. The tree and the index cannot be evicted, and so get only a
//! [share](index_share) of the limit. The [keyed caches](KeyedCache) of documents, outlines, git
//! indexes and ignore files may use all that is free, and are evicted when the index needs its share.

mod keyed;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::lock::lock;
pub(crate) use keyed::KeyedCache;

/// The limit divided by this is left to the keyed caches, however large the index grows. By default
/// that holds the git index of half a million files, which every warm call may need.
const KEYED_SHARE: usize = 8;

/// The part of the cache's `limit` that the tree and the index may use.
pub(crate) fn index_share(limit: usize) -> usize {
    limit - limit / KEYED_SHARE
}

/// Counts the memory of an engine's whole cache, and keeps it within one limit.
#[derive(Default)]
pub(crate) struct CacheBudget {
    limit: AtomicUsize,
    /// The memory of the tree and the index.
    index_bytes: AtomicUsize,
    /// Every keyed cache. Whatever adds to the cache holds this lock until it has made room, so that
    /// nobody sees a count above the limit.
    keyed: Mutex<Vec<Arc<dyn Evictable>>>,
}

/// A keyed cache of any type, as the budget sees it.
trait Evictable: Send + Sync {
    fn bytes(&self) -> usize;

    /// Drops the entry that was used longest ago.
    fn evict_oldest(&self);

    fn clear(&self);
}

impl CacheBudget {
    pub(crate) fn limit(&self) -> usize {
        self.limit.load(Relaxed)
    }

    /// Sets the limit, and evicts from the keyed caches what no longer fits.
    pub(crate) fn set_limit(&self, bytes: usize) {
        let keyed = lock(&self.keyed);
        self.limit.store(bytes, Relaxed);
        evict_down_to(&keyed, self.keyed_limit());
    }

    /// The memory of the whole cache.
    pub(crate) fn used(&self) -> usize {
        let keyed = lock(&self.keyed);
        self.index_bytes() + total_bytes(&keyed)
    }

    pub(crate) fn clear_keyed(&self) {
        for cache in lock(&self.keyed).iter() {
            cache.clear();
        }
    }

    /// The memory of the tree and the index.
    pub(crate) fn index_bytes(&self) -> usize {
        self.index_bytes.load(Relaxed)
    }

    /// Counts `new` bytes of the tree or the index in place of `old` ones, and evicts keyed entries to
    /// make room. Returns false, and changes nothing, if those two would grow past `index_limit`.
    pub(crate) fn try_resize_index(&self, old: usize, new: usize, index_limit: usize) -> bool {
        let keyed = lock(&self.keyed);
        let total = (self.index_bytes() - old).saturating_add(new);
        if new > old && total > index_limit {
            return false;
        }
        self.index_bytes.store(total, Relaxed);
        evict_down_to(&keyed, self.keyed_limit());
        true
    }

    /// The most that the keyed caches may hold together now.
    fn keyed_limit(&self) -> usize {
        self.limit().saturating_sub(self.index_bytes())
    }
}

fn total_bytes(caches: &[Arc<dyn Evictable>]) -> usize {
    caches.iter().map(|cache| cache.bytes()).sum()
}

/// Evicts entries until `caches` hold at most `bytes`. The largest cache gives way first, so that a
/// search of many documents does not push out the few ignore files that every call needs.
fn evict_down_to(caches: &[Arc<dyn Evictable>], bytes: usize) {
    while total_bytes(caches) > bytes
        && let Some(largest) = caches.iter().max_by_key(|cache| cache.bytes())
    {
        largest.evict_oldest();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: usize = 80_000;

    fn budget() -> Arc<CacheBudget> {
        let budget = Arc::new(CacheBudget::default());
        budget.set_limit(LIMIT);
        budget
    }

    #[test]
    fn the_index_gets_its_share_and_leaves_the_rest_to_the_keyed_caches() {
        let (budget, share) = (budget(), index_share(LIMIT));
        let cache = KeyedCache::new(&budget, usize::MAX);
        for key in 0..100 {
            assert!(cache.insert(key, (), 1000));
        }
        assert!((share..=LIMIT).contains(&budget.used()));

        assert!(budget.try_resize_index(0, share, share));
        assert!(!budget.try_resize_index(0, 1, share));
        assert!(budget.used() <= LIMIT && cache.get(&99).is_some());
        assert!(cache.insert(100, (), 5000) && budget.used() <= LIMIT);
    }

    #[test]
    fn the_largest_cache_loses_its_oldest_entry() {
        let budget = budget();
        let [small, large] = [(); 2].map(|()| KeyedCache::new(&budget, usize::MAX));
        small.insert("oldest of all", (), 1000);
        large.insert("used", (), 30_000);
        large.insert("unused", (), 30_000);
        large.get("used");
        large.insert("new", (), 30_000);
        assert!(small.get("oldest of all").is_some());
        assert_eq!(["used", "unused", "new"].map(|key| large.get(key)), [Some(()), None, Some(())]);
    }

    #[test]
    fn a_cache_stays_under_its_own_limit_and_refuses_what_cannot_fit() {
        let budget = budget();
        let cache = KeyedCache::new(&budget, 10_000);
        for key in [1, 2, 3, 3, 3] {
            assert!(cache.insert(key, (), 4000));
        }
        assert!(!cache.insert(4, (), 10_000));
        assert_eq!([1, 2, 3, 4].map(|key| cache.get(&key)), [None, Some(()), Some(()), None]);
    }
}
