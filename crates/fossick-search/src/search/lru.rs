//! A map with a limit in bytes, which drops the entries that were used longest ago.

use std::collections::{BTreeMap, HashMap};

/// Its keys are hashes of content. It keeps nothing until it is given a limit.
pub(super) struct Lru<V> {
    entries: HashMap<u128, Entry<V>>,
    by_last_use: BTreeMap<u64, u128>,
    time: u64,
    bytes: usize,
    limit: usize,
}

struct Entry<V> {
    value: V,
    bytes: usize,
    last_use: u64,
}

/// What each entry is taken to cost besides its value.
const ENTRY_BYTES: usize = 256;

impl<V> Default for Lru<V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), by_last_use: BTreeMap::new(), time: 0, bytes: 0, limit: 0 }
    }
}

impl<V: Clone> Lru<V> {
    pub(super) fn is_on(&self) -> bool {
        self.limit > 0
    }

    pub(super) fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        self.evict();
    }

    pub(super) fn clear(&mut self) {
        *self = Self { limit: self.limit, ..Self::default() };
    }

    pub(super) fn get(&mut self, key: u128) -> Option<V> {
        let Entry { value, bytes, .. } = self.remove(key)?;
        self.insert(key, value.clone(), bytes - ENTRY_BYTES);
        Some(value)
    }

    pub(super) fn insert(&mut self, key: u128, value: V, value_bytes: usize) {
        self.remove(key);
        let bytes = ENTRY_BYTES + value_bytes;
        if bytes <= self.limit {
            self.time += 1;
            self.bytes += bytes;
            self.entries.insert(key, Entry { value, bytes, last_use: self.time });
            self.by_last_use.insert(self.time, key);
            self.evict();
        }
    }

    fn remove(&mut self, key: u128) -> Option<Entry<V>> {
        let entry = self.entries.remove(&key)?;
        self.by_last_use.remove(&entry.last_use);
        self.bytes -= entry.bytes;
        Some(entry)
    }

    fn evict(&mut self) {
        while self.bytes > self.limit
            && let Some((_, &oldest)) = self.by_last_use.first_key_value()
        {
            self.remove(oldest);
        }
    }
}
