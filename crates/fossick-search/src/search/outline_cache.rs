//! Keeps the outlines of source files between searches.
//!
//! An outline is found by a hash of the text that was searched, so it is never that of another
//! version of the file. Hashing costs about a hundredth of outlining.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use fossick_outline::Outline;
use twox_hash::XxHash3_128;

use super::lru::Lru;
use crate::limits::OUTLINE_CACHE_BYTES;
use crate::lock::lock;
use crate::result::{SourceText, definition_bytes};

#[derive(Default)]
pub(crate) struct OutlineCache {
    /// Secret, so that no file can be made to pass for another.
    seeds: RandomState,
    /// Each with the line that it is complete through.
    outlines: Mutex<Lru<(Arc<Outline>, u64)>>,
}

impl OutlineCache {
    /// `cache_bytes` is the engine's setting, which can only lower this cache's own cap.
    pub(crate) fn set_limit(&self, cache_bytes: usize) {
        lock(&self.outlines).set_limit(cache_bytes.min(OUTLINE_CACHE_BYTES));
    }

    pub(crate) fn clear(&self) {
        lock(&self.outlines).clear();
    }

    /// An outline of `source` that has at least the definitions that start by `line`.
    pub(crate) fn through_line(&self, source: &SourceText, mut line: u64) -> Arc<Outline> {
        let SourceText { language, text } = source;
        let key = XxHash3_128::oneshot_with_seed(self.seeds.hash_one(language), text);
        let kept = lock(&self.outlines).get(key);
        match kept {
            Some((outline, through)) if through >= line => return outline,
            // A file that is asked for twice is likely to be asked for again.
            Some(_) => line = u64::MAX,
            None => {}
        }
        let outline = Arc::new(Outline::through_line(*language, text, line));
        let bytes = outline.definitions().iter().map(definition_bytes).sum();
        lock(&self.outlines).insert(key, (outline.clone(), line), bytes);
        outline
    }
}
