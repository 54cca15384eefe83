//! What the cache holds of one directory, and when a call may believe it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::filter::Filter;
use super::watcher::{Generation, Watch};
use crate::globs::Rules;
use crate::sys::{Listing, Stamp};

/// What was learnt by reading a file.
#[derive(Clone, Debug)]
pub(crate) struct Known {
    /// The file had this stamp, and had had it for a while, before it was read.
    pub(crate) stamp: Stamp,
    pub(crate) content: Content,
    /// A change through another name, or to a file that is mounted here, raises no event here.
    pub(super) raises_events: bool,
    /// Set for an ignore file.
    pub(super) rules: Option<Arc<Rules>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Text {
        filter: Filter,
        not_utf8: bool,
        is_huge: bool,
    },
    Binary,
    /// Nothing can be said, and there is no use in trying again until the file changes.
    Opaque,
}

#[derive(Debug, Default)]
pub(super) struct Slot {
    pub(super) known: Option<Known>,
    /// The generation of the directory's watch under which the stamp was last seen to hold.
    pub(super) checked: AtomicU64,
    /// A call would have liked to know this file.
    pub(super) is_wanted: AtomicBool,
}

/// Replaced whole when anything in it changes, so that calls read it with no lock.
#[derive(Debug)]
pub(super) struct Record {
    pub(super) path: Arc<std::path::Path>,
    pub(super) stamp: Stamp,
    /// The stamp was old enough, when the listing was made, that a later change must move it.
    pub(super) is_settled: bool,
    pub(super) listing: Arc<Listing>,
    /// One for each entry of the listing.
    pub(super) slots: Arc<[Slot]>,
    pub(super) watch: Option<Arc<Watch>>,
    /// The generations of its own watch and its parent's under which the listing was last right.
    pub(super) checked: Mutex<Option<(Generation, Generation)>>,
    /// A fingerprint of ignore rules, with whether they ignore any entry in its lowest bit.
    pub(super) ignored: AtomicU64,
    pub(super) is_queued: AtomicBool,
    pub(super) bytes: usize,
}

/// A record whose listing is right for this call.
#[derive(Debug)]
pub(crate) struct Seen {
    pub(super) record: Arc<Record>,
    /// Read before anything was checked, so that a later event makes the check void.
    pub(super) generation: Option<Generation>,
}

impl Known {
    pub(crate) fn rules(&self) -> Option<&Arc<Rules>> {
        self.rules.as_ref()
    }

    pub(super) fn bytes(&self) -> usize {
        /// What the allocator and the reference count add to each filter.
        const OVERHEAD: usize = 32;
        let filter = if let Content::Text { filter, .. } = &self.content {
            filter.bytes() + OVERHEAD
        } else {
            0
        };
        filter + self.rules.as_ref().map_or(0, |rules| rules.bytes())
    }
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        let (checked, is_wanted) = (self.checked.load(Relaxed), self.is_wanted.load(Relaxed));
        Self { known: self.known.clone(), checked: checked.into(), is_wanted: is_wanted.into() }
    }
}

impl Record {
    pub(super) fn new(
        path: Arc<std::path::Path>,
        (stamp, is_settled): (Stamp, bool),
        listing: Arc<Listing>,
        slots: Arc<[Slot]>,
        watch: Option<Arc<Watch>>,
    ) -> Self {
        let known: usize = slots.iter().flat_map(|slot| &slot.known).map(Known::bytes).sum();
        let bytes = Self::bare_bytes(&path, &listing) + known;
        let (checked, ignored, is_queued) = Default::default();
        Self { path, stamp, is_settled, listing, slots, watch, checked, ignored, is_queued, bytes }
    }

    /// The memory of a record that knows no file.
    pub(super) fn bare_bytes(path: &std::path::Path, listing: &Listing) -> usize {
        2 * (size_of::<Self>() + path.as_os_str().len())
            + listing.bytes()
            + listing.len() * size_of::<Slot>()
    }

    /// The slots of the names that are still in `listing`.
    pub(super) fn slots_for(&self, listing: &Listing) -> Arc<[Slot]> {
        if *self.listing == *listing {
            return self.slots.clone();
        }
        let slot =
            |index| self.listing.find(listing.name(index)).map(|old| self.slots[old].clone());
        (0..listing.len()).map(|index| slot(index).unwrap_or_default()).collect()
    }
}

impl Seen {
    pub(crate) fn listing(&self) -> Arc<Listing> {
        self.record.listing.clone()
    }

    pub(crate) fn generation(&self) -> Option<Generation> {
        self.generation
    }

    /// Whether the `rules` ignore any entry, by `find_out` unless they are the same as last time.
    pub(crate) fn has_ignored(&self, rules: u64, find_out: impl FnOnce() -> bool) -> bool {
        let mut memo = self.record.ignored.load(Relaxed);
        if memo | 1 != rules | 1 {
            memo = rules & !1 | u64::from(find_out());
            self.record.ignored.store(memo, Relaxed);
        }
        memo & 1 == 1
    }

    /// What was true of an entry once. It may be out of date.
    #[inline]
    pub(crate) fn known(&self, index: usize) -> Option<&Known> {
        self.record.slots[index].known.as_ref()
    }

    /// What is known of an entry, if the watch shows that it has not changed.
    #[inline]
    pub(crate) fn unchanged(&self, index: usize) -> Option<&Known> {
        let slot = &self.record.slots[index];
        let is_vouched_for = self.generation?.get() == slot.checked.load(Relaxed);
        slot.known.as_ref().filter(|known| is_vouched_for && known.raises_events)
    }

    /// What is known of an entry, if `stamp`, taken during this call, shows that it has not changed.
    #[inline]
    pub(crate) fn confirm(&self, index: usize, stamp: Stamp) -> Option<&Known> {
        let slot = &self.record.slots[index];
        let known = slot.known.as_ref().filter(|known| known.stamp == stamp)?;
        self.generation.inspect(|generation| slot.checked.store(generation.get(), Relaxed));
        Some(known)
    }
}
