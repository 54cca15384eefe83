//! Keeps the outlines of the source files that searches keep coming back to.
//!
//! An outline is found by a hash of the text that was searched, so it is never that of another
//! version of the file. Hashing costs about a hundredth of outlining.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use fossick_outline::{Language, Outline};
use twox_hash::XxHash3_128;

use crate::cache::{CacheBudget, KeyedCache};
use crate::limits::OUTLINE_CACHE_BYTES;
use crate::result::definition_bytes;

/// Which search of a text makes its whole outline, and keeps it. Earlier ones outline only the parts
/// around their lines, since a whole outline costs about as much as this many of those.
const ASKS_FOR_WHOLE: u32 = 3;

#[derive(Clone)]
enum Kept {
    /// How many searches have asked for definitions in the text, which has no kept outline.
    Asks(u32),
    Whole(Arc<Outline>),
}

pub(crate) struct OutlineCache {
    /// The random seeds of the hashes, so that no file can be made to pass for another.
    seeds: RandomState,
    /// What is kept of each text, by the text's hash.
    outlines: KeyedCache<u128, Kept>,
}

impl OutlineCache {
    pub(crate) fn new(budget: &Arc<CacheBudget>, is_on: bool) -> Self {
        let outlines = KeyedCache::new(budget, if is_on { OUTLINE_CACHE_BYTES } else { 0 });
        Self { seeds: RandomState::new(), outlines }
    }

    /// An outline of `text` that has at least the definitions that hold `lines`. Unless one is kept,
    /// `scan` makes it, for some lines or for all. `None` if `scan` gives up.
    pub(super) fn around(
        &self,
        language: Language,
        text: &[u8],
        lines: &[u64],
        scan: impl Fn(Option<Vec<u64>>) -> Option<Outline>,
    ) -> Option<Arc<Outline>> {
        let key = XxHash3_128::oneshot_with_seed(self.seeds.hash_one(language), text);
        let asks = match self.outlines.get(&key) {
            Some(Kept::Whole(outline)) => return Some(outline),
            Some(Kept::Asks(earlier)) => earlier.saturating_add(1),
            None => 1,
        };
        self.outlines.insert(key, Kept::Asks(asks), 0);
        if asks == ASKS_FOR_WHOLE {
            let outline = Arc::new(scan(None)?);
            // One that was cut short would lack labels that the earlier searches gave.
            if outline.definitions().len() < Outline::MAX_DEFINITIONS {
                let bytes = outline.definitions().iter().map(definition_bytes).sum();
                self.outlines.insert(key, Kept::Whole(outline.clone()), bytes);
                return Some(outline);
            }
        }
        scan(Some(lines.to_vec())).map(Arc::new)
    }
}
