//! What has changed in one watched directory, and when.
//!
//! Time is counted in generations: each event gets the next number. A check is noted with the
//! generation that was current before it began. It holds until there is a later event for the same
//! thing. So when in doubt, it is always right to say that everything has changed.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use crate::lock::lock;

/// The number of a change, counted across all watched directories, so that a later change has a
/// higher one. 0 is before any watch began.
pub(crate) type Generation = u64;

/// How many changed names are recorded for one directory. Past that, the whole directory counts as
/// changed, which bounds the memory.
const MAX_NAMES: usize = 64;

/// When one watched directory, its entries and its subtree last changed.
#[derive(Debug)]
pub(super) struct DirChanges {
    pub(super) path: Arc<Path>,
    has_ended: AtomicBool,
    /// The generation of the latest change in this directory, without its subdirectories.
    latest: AtomicU64,
    /// The generation of the latest change in this directory, or in any watched directory below it.
    latest_in_subtree: AtomicU64,
    details: Mutex<Details>,
}

#[derive(Debug, Default)]
struct Details {
    /// The generation of the latest change that may have affected every entry of the directory.
    everything: Generation,
    /// The generation of the latest change that added a name to the directory, or removed one.
    listing: Generation,
    by_name: HashMap<OsString, Generation>,
}

/// A watched directory at one moment. Take a checkpoint before a stat or a listing, and store its
/// generation with the result, to ask later whether that result still holds.
#[derive(Clone, Debug)]
pub(crate) struct Checkpoint {
    changes: Arc<DirChanges>,
    pub(crate) generation: Generation,
}

impl DirChanges {
    /// Makes the record for the directory at `path`. Call [`invalidate`](Self::invalidate) before
    /// use, or the directory would pass for unchanged.
    pub(super) fn new(path: Arc<Path>) -> Self {
        Self {
            path,
            has_ended: AtomicBool::new(false),
            latest: AtomicU64::new(0),
            latest_in_subtree: AtomicU64::new(0),
            details: Mutex::default(),
        }
    }

    /// Takes a checkpoint of the directory as it is now. `None` if its watch has ended.
    pub(super) fn checkpoint(self: &Arc<Self>) -> Option<Checkpoint> {
        let generation = self.latest.load(SeqCst);
        if self.has_ended.load(SeqCst) {
            return None;
        }
        Some(Checkpoint { changes: self.clone(), generation })
    }

    pub(super) fn note_entry(&self, name: &OsStr, alters_listing: bool, now: Generation) {
        let mut details = lock(&self.details);
        if alters_listing {
            details.listing = now;
        }
        if let Some(latest) = details.by_name.get_mut(name) {
            *latest = now;
        } else if details.by_name.len() < MAX_NAMES {
            details.by_name.insert(name.to_owned(), now);
        } else {
            *details = Details::all_changed(now);
        }
        self.latest.store(now, SeqCst);
    }

    pub(super) fn note_in_subtree(&self, now: Generation) {
        self.latest_in_subtree.store(now, SeqCst);
    }

    pub(super) fn invalidate(&self, now: Generation) {
        *lock(&self.details) = Details::all_changed(now);
        self.latest.store(now, SeqCst);
        self.note_in_subtree(now);
    }

    pub(super) fn end(&self, now: Generation) {
        self.has_ended.store(true, SeqCst);
        self.invalidate(now);
    }
}

impl Details {
    fn all_changed(now: Generation) -> Self {
        Self { everything: now, listing: now, by_name: HashMap::new() }
    }
}

impl Checkpoint {
    /// Whether the directory's entry `name` has had no event since the generation `checked`.
    #[inline]
    pub(crate) fn is_entry_unchanged(&self, name: &OsStr, checked: Generation) -> bool {
        if checked >= self.generation {
            return true;
        }
        let details = lock(&self.changes.details);
        checked >= details.everything && details.by_name.get(name).is_none_or(|&it| checked >= it)
    }

    /// Whether no name has been added to the directory, or removed, since the generation `checked`.
    pub(crate) fn is_listing_unchanged(&self, checked: Generation) -> bool {
        checked >= self.generation || checked >= lock(&self.changes.details).listing
    }

    /// Whether this directory and those below it have had no event since the generation `checked`,
    /// and no watch there has begun or ended.
    pub(crate) fn is_subtree_unchanged(&self, checked: Generation) -> bool {
        checked >= self.changes.latest_in_subtree.load(SeqCst)
    }
}
