//! Keeps the outlines of the source files that searches keep coming back to.
//!
//! An outline is found by a hash of the text that was searched, so it is never that of another
//! version of the file. Hashing costs about a hundredth of outlining.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use fossick_outline::{Language, Outline};
use twox_hash::XxHash3_128;

use super::lru::Lru;
use crate::limits::OUTLINE_CACHE_BYTES;
use crate::lock::lock;
use crate::result::definition_bytes;

/// A whole outline costs about as much as this many partial ones, so it is made only for a text
/// that is asked about this often.
const ASKS_FOR_WHOLE: u32 = 3;

#[derive(Clone)]
enum Kept {
    /// How often the text was asked about.
    Asks(u32),
    Whole(Arc<Outline>),
}

#[derive(Default)]
pub(crate) struct OutlineCache {
    /// Secret, so that no file can be made to pass for another.
    seeds: RandomState,
    outlines: Mutex<Lru<Kept>>,
}

impl OutlineCache {
    /// `cache_bytes` is the engine's setting, which can only lower this cache's own cap.
    pub(crate) fn set_limit(&self, cache_bytes: usize) {
        lock(&self.outlines).set_limit(cache_bytes.min(OUTLINE_CACHE_BYTES));
    }

    pub(crate) fn clear(&self) {
        lock(&self.outlines).clear();
    }

    /// An outline of `text` that has at least the definitions that hold `lines`. Unless one is kept,
    /// `scan` makes it, for some lines or for all. `None` if `scan` gives up.
    pub(super) fn around(
        &self,
        language: Language,
        text: &[u8],
        lines: Vec<u64>,
        scan: impl Fn(Option<Vec<u64>>) -> Option<Outline>,
    ) -> Option<Arc<Outline>> {
        let key = XxHash3_128::oneshot_with_seed(self.seeds.hash_one(language), text);
        let kept = lock(&self.outlines).get(key);
        let asks = match kept {
            Some(Kept::Whole(outline)) => return Some(outline),
            Some(Kept::Asks(earlier)) => earlier.saturating_add(1),
            None => 1,
        };
        lock(&self.outlines).insert(key, Kept::Asks(asks), 0);
        if asks == ASKS_FOR_WHOLE {
            let outline = Arc::new(scan(None)?);
            // One that was cut short would lack labels that the earlier searches gave.
            if outline.definitions().len() < Outline::MAX_DEFINITIONS {
                let bytes = outline.definitions().iter().map(definition_bytes).sum();
                lock(&self.outlines).insert(key, Kept::Whole(outline.clone()), bytes);
                return Some(outline);
            }
        }
        scan(Some(lines)).map(Arc::new)
    }
}
