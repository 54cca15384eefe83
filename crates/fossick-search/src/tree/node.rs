//! What the tree holds of one directory, and when a call may believe it.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::changes::{Generation, Watch};
use crate::lock::lock;
use crate::pattern::glob::Rules;
use crate::sys::{Kind, Listing, Stamp};

/// Stands for one version of one file. A file that changes gets a new id, and none is used twice,
/// so what the index knows of an id never goes out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId(pub(crate) usize);

/// A file as it was when the indexer read it.
#[derive(Clone, Debug)]
pub(crate) struct FileRecord {
    pub(crate) id: FileId,
    /// It was stable before the read, and the same after it.
    pub(crate) stamp: Stamp,
    /// Whether every change to it raises an event in its directory. That is not so for a file with
    /// several hard links, or for one that is mounted here.
    pub(crate) raises_events: bool,
    /// Set for an ignore file.
    pub(crate) rules: Option<Arc<Rules>>,
}

/// What the tree holds of one entry of a listing.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub(super) record: Option<FileRecord>,
    /// The generation of the directory's watch under which the record was last found to be right.
    pub(super) valid_at: AtomicU64,
    /// A call has asked for this file to be indexed.
    pub(super) needs_indexing: AtomicBool,
}

impl Clone for Entry {
    fn clone(&self) -> Self {
        Self {
            record: self.record.clone(),
            valid_at: self.valid_at.load(Relaxed).into(),
            needs_indexing: self.needs_indexing.load(Relaxed).into(),
        }
    }
}

/// One directory. It is replaced as a whole when it changes, so calls read it with no lock.
#[derive(Debug)]
pub(crate) struct DirNode {
    pub(crate) path: Arc<Path>,
    pub(crate) stamp: Stamp,
    /// Whether the stamp was stable when the listing was made. If not, it proves nothing.
    pub(super) is_stable: bool,
    pub(crate) listing: Arc<Listing>,
    /// One for each name of the listing.
    pub(super) entries: Arc<[Entry]>,
    pub(super) watch: Option<Arc<Watch>>,
    /// The generations of its own watch and of its parent's under which the listing was last right.
    pub(super) valid_at: Mutex<Option<(Generation, Generation)>>,
    /// A hash of the ignore rules that were last applied here, and whether they ignore any entry.
    pub(super) ignore_memo: Mutex<Option<(u64, bool)>>,
    /// It is in the indexer's queue.
    pub(crate) is_queued: AtomicBool,
}

impl DirNode {
    /// The generation of its watch, if it has one.
    pub(crate) fn generation(&self) -> Option<Generation> {
        self.watch.as_ref()?.generation()
    }

    pub(crate) fn needs_indexing(&self, index: usize) -> bool {
        self.entries[index].needs_indexing.load(Relaxed)
    }

    pub(super) fn file_ids(&self) -> impl Iterator<Item = FileId> {
        self.records().map(|record| record.id)
    }

    pub(super) fn subdirs(&self) -> impl Iterator<Item = &std::ffi::OsStr> {
        let indices = (0..self.listing.len()).filter(|&at| self.listing.kind(at) == Kind::Dir);
        indices.map(|index| self.listing.name(index))
    }

    /// Its entries, for a newer listing of the same directory.
    pub(super) fn entries_for(&self, listing: &Listing) -> Arc<[Entry]> {
        if *self.listing == *listing {
            return self.entries.clone();
        }
        let entry = |index| match self.listing.find(listing.name(index)) {
            Some(old_index) => self.entries[old_index].clone(),
            None => Entry::default(),
        };
        (0..listing.len()).map(entry).collect()
    }

    /// A copy with other entries for the same listing.
    pub(super) fn with_entries(&self, entries: Arc<[Entry]>) -> Self {
        Self {
            path: self.path.clone(),
            stamp: self.stamp,
            is_stable: self.is_stable,
            listing: self.listing.clone(),
            entries,
            watch: self.watch.clone(),
            valid_at: Mutex::new(*lock(&self.valid_at)),
            ignore_memo: Mutex::new(*lock(&self.ignore_memo)),
            is_queued: AtomicBool::new(false),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let rules = self.records().filter_map(|record| record.rules.as_ref());
        Self::bytes_without_rules(&self.path, &self.listing)
            + rules.map(|rules| rules.bytes()).sum::<usize>()
    }

    pub(super) fn bytes_without_rules(path: &Path, listing: &Listing) -> usize {
        // Doubled for the map's key and its spare room.
        2 * (size_of::<Self>() + path.as_os_str().len())
            + listing.bytes()
            + listing.len() * size_of::<Entry>()
    }

    fn records(&self) -> impl Iterator<Item = &FileRecord> {
        self.entries.iter().filter_map(|entry| entry.record.as_ref())
    }
}

/// A directory whose listing this call has found to be right. Its files may still have changed.
#[derive(Debug)]
pub(crate) struct ValidatedDir {
    pub(crate) node: Arc<DirNode>,
    /// Read before anything was checked, so that a later event voids the check.
    pub(crate) generation: Option<Generation>,
}

impl ValidatedDir {
    /// The record of a file. It may be out of date.
    #[inline]
    pub(crate) fn record(&self, index: usize) -> Option<&FileRecord> {
        self.node.entries[index].record.as_ref()
    }

    /// The record of a file, if the watch shows that the file has not changed.
    #[inline]
    pub(crate) fn record_if_watched(&self, index: usize) -> Option<&FileRecord> {
        let generation = self.generation?;
        let entry = &self.node.entries[index];
        let record = entry.record.as_ref()?;
        if record.raises_events && entry.valid_at.load(Relaxed) == generation.get() {
            return Some(record);
        }
        None
    }

    /// The record of a file, if the watch or a call of `stat` shows that the file has not changed.
    #[inline]
    pub(crate) fn record_if_unchanged(
        &self,
        index: usize,
        stat: impl FnOnce() -> Option<Stamp>,
    ) -> Option<&FileRecord> {
        if let Some(record) = self.record_if_watched(index) {
            return Some(record);
        }
        let record = self.record(index)?;
        if stat()? != record.stamp {
            return None;
        }
        if let Some(generation) = self.generation {
            self.node.entries[index].valid_at.store(generation.get(), Relaxed);
        }
        Some(record)
    }

    #[inline]
    pub(crate) fn mark_for_indexing(&self, index: usize) {
        self.node.entries[index].needs_indexing.store(true, Relaxed);
    }

    /// Whether the ignore rules with this hash ignore any entry. `find_out` is called only if the
    /// rules differ from last time.
    pub(crate) fn has_ignored(&self, rules_hash: u64, find_out: impl FnOnce() -> bool) -> bool {
        if let Some((hash, has_ignored)) = *lock(&self.node.ignore_memo)
            && hash == rules_hash
        {
            return has_ignored;
        }
        let has_ignored = find_out();
        *lock(&self.node.ignore_memo) = Some((rules_hash, has_ignored));
        has_ignored
    }
}
