//! A map that draws on the cache's budget, and drops the entries that were used longest ago.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use lru::LruCache;

use super::{CacheBudget, Evictable, evict_down_to};
use crate::lock::lock;

/// What each entry is taken to cost, besides what its key and its value point to.
const ENTRY_BYTES: usize = 256;

/// Keeps values of one kind between calls. Any entry may be evicted at any time.
pub(crate) struct KeyedCache<K, V> {
    budget: Arc<CacheBudget>,
    /// The most that this one cache may hold, even if the budget has more room.
    max_bytes: usize,
    entries: Arc<Mutex<KeyedEntries<K, V>>>,
}

struct KeyedEntries<K, V> {
    /// Each value, with the bytes that are counted for its entry.
    lru: LruCache<K, (V, usize)>,
    bytes: usize,
}

impl<K: Hash + Eq + Send + 'static, V: Clone + Send + 'static> KeyedCache<K, V> {
    /// An empty cache that holds up to `max_bytes` of `budget`. With 0, it is always off.
    pub(crate) fn new(budget: &Arc<CacheBudget>, max_bytes: usize) -> Self {
        let entries = Arc::new(Mutex::new(KeyedEntries { lru: LruCache::unbounded(), bytes: 0 }));
        lock(&budget.keyed).push(entries.clone());
        Self { budget: budget.clone(), max_bytes, entries }
    }

    /// Whether anything can be kept. If not, a caller can spare the work of making a key.
    pub(crate) fn is_on(&self) -> bool {
        self.max_bytes > 0 && self.budget.limit() > 0
    }

    pub(crate) fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        lock(&self.entries).lru.get(key).map(|(value, _)| value.clone())
    }

    /// Keeps `value` under `key`, and evicts other entries to make room. `heap_bytes` is the memory
    /// that the two point to. Returns false if the entry is too large to keep.
    pub(crate) fn insert(&self, key: K, value: V, heap_bytes: usize) -> bool {
        let bytes = ENTRY_BYTES + heap_bytes;
        if bytes > self.max_bytes {
            return false;
        }
        let all_caches = lock(&self.budget.keyed);
        let Some(room_for_others) = self.budget.keyed_limit().checked_sub(bytes) else {
            return false;
        };
        lock(&self.entries).remove(&key);
        while self.entries.bytes() + bytes > self.max_bytes {
            self.entries.evict_oldest();
        }
        evict_down_to(&all_caches, room_for_others);
        let mut entries = lock(&self.entries);
        entries.lru.put(key, (value, bytes));
        entries.bytes += bytes;
        true
    }

    pub(crate) fn clear(&self) {
        self.entries.clear();
    }
}

impl<K: Hash + Eq, V> KeyedEntries<K, V> {
    fn remove(&mut self, key: &K) {
        if let Some((_, bytes)) = self.lru.pop(key) {
            self.bytes -= bytes;
        }
    }
}

impl<K: Hash + Eq + Send, V: Send> Evictable for Mutex<KeyedEntries<K, V>> {
    fn bytes(&self) -> usize {
        lock(self).bytes
    }

    fn evict_oldest(&self) {
        let mut entries = lock(self);
        if let Some((_, (_, bytes))) = entries.lru.pop_lru() {
            entries.bytes -= bytes;
        }
    }

    fn clear(&self) {
        *lock(self) = KeyedEntries { lru: LruCache::unbounded(), bytes: 0 };
    }
}
