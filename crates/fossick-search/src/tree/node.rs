//! What the tree holds of one directory, and when a call may believe it.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::memo::{Memo, SubtreeSum, SumTable};
use super::requests::Requests;
use super::{FileId, FileRecord, IndexShare};
use crate::changes::{Checkpoint, Generation, Watch};
use crate::lock::lock;
use crate::pattern::glob::Rules;
use crate::sys::{Kind, Listing, Stamp};

/// What the tree holds of one entry of a listing.
#[derive(Debug, Default)]
pub(super) struct TreeEntry {
    pub(super) record: Option<FileRecord>,
    /// The generation of the directory's watch at which the record was last found to be right. It
    /// stays 0 for a file that can change with no event here: one with several hard links, or one
    /// that is mounted.
    pub(super) checked_at: AtomicU64,
}

impl TreeEntry {
    pub(super) fn new(record: Option<FileRecord>, checked_at: Generation) -> Self {
        Self { record, checked_at: checked_at.into() }
    }
}

impl Clone for TreeEntry {
    fn clone(&self) -> Self {
        Self::new(self.record, self.checked_at.load(Relaxed))
    }
}

/// A directory's names and stamp, as they were read together.
#[derive(Clone, Debug)]
pub(crate) struct DirRecord {
    pub(crate) listing: Arc<Listing>,
    pub(crate) stamp: Stamp,
    /// Whether the stamp was already old enough to be trusted when the listing was made. If not, an
    /// equal stamp does not prove that the listing still holds.
    pub(super) is_stable: bool,
    /// Whether the directory is on a file system where every change to a file moves its stamp.
    pub(crate) is_exact: bool,
}

/// What the tree holds of one directory. A node is replaced as a whole when the directory changes,
/// so calls read it with no lock.
#[derive(Debug)]
pub(crate) struct DirNode {
    pub(crate) path: Arc<Path>,
    pub(crate) dir: DirRecord,
    /// What is known of each name of the listing, in the listing's order.
    pub(super) entries: Arc<[TreeEntry]>,
    pub(crate) requests: Requests,
    pub(super) watch: Option<Arc<Watch>>,
    /// The generation of the directory's own watch at which the listing was last found to be right.
    pub(super) listed_at: AtomicU64,
    /// The generation of the parent's watch at which `path` was last found to lead to this
    /// directory.
    pub(super) located_at: AtomicU64,
    /// Whether a walk that obeys the ignore rules has reached the directory, which gives it the
    /// priority [`Project`](super::Priority::Project).
    pub(super) is_in_project: AtomicBool,
    pub(super) memo: Mutex<Memo>,
}

impl DirNode {
    pub(super) fn new(path: Arc<Path>, dir: DirRecord, entries: Arc<[TreeEntry]>) -> Self {
        Self {
            path,
            dir,
            requests: Requests::new(entries.len()),
            entries,
            watch: None,
            listed_at: 0.into(),
            located_at: 0.into(),
            is_in_project: false.into(),
            memo: Mutex::default(),
        }
    }

    /// The current state of the directory's watch, for telling later whether there were events.
    /// `None` if the directory has no watch.
    pub(crate) fn checkpoint(&self) -> Option<Checkpoint> {
        self.watch.as_ref()?.checkpoint()
    }

    /// The record of the file at `index` in the listing, which may be out of date.
    #[inline]
    pub(crate) fn record(&self, index: usize) -> Option<&FileRecord> {
        self.entries[index].record.as_ref()
    }

    pub(super) fn file_ids(&self) -> impl Iterator<Item = FileId> {
        self.entries.iter().filter_map(|entry| entry.record.as_ref()?.id())
    }

    pub(super) fn subdirs(&self) -> impl Iterator<Item = &OsStr> {
        let listing = &self.dir.listing;
        let indices = (0..listing.len()).filter(|&index| listing.kind(index) == Kind::Dir);
        indices.map(|index| listing.name(index))
    }

    pub(super) fn has_subdir(&self, name: &OsStr) -> bool {
        let listing = &self.dir.listing;
        listing.find(name).is_some_and(|index| listing.kind(index) == Kind::Dir)
    }

    /// Makes the node for a newer listing of this directory, and keeps what is known of the names
    /// that are still there.
    pub(super) fn with_listing(&self, dir: DirRecord) -> Self {
        let (old, new) = (&self.dir.listing, &dir.listing);
        let (mut entries, mut requests) = (self.entries.clone(), self.requests.clone());
        if old != new {
            let find =
                |index| old.find(new.name(index)).filter(|&at| old.kind(at) == new.kind(index));
            let old_indices: Vec<_> = (0..new.len()).map(find).collect();
            let entry = |old: &Option<usize>| old.map(|old| self.entries[old].clone());
            entries = old_indices.iter().map(|old| entry(old).unwrap_or_default()).collect();
            requests = self.requests.moved(&old_indices);
        }
        Self {
            requests,
            memo: lock(&self.memo).carried_over(|index| new.find(old.name(index))).into(),
            is_in_project: self.is_in_project.load(Relaxed).into(),
            ..Self::new(self.path.clone(), dir, entries)
        }
    }

    /// Copies the node, with other `entries` for the same listing.
    pub(super) fn with_entries(&self, entries: Arc<[TreeEntry]>) -> Self {
        Self {
            requests: self.requests.clone(),
            memo: lock(&self.memo).carried_over(Some).into(),
            watch: self.watch.clone(),
            listed_at: self.listed_at.load(Relaxed).into(),
            located_at: self.located_at.load(Relaxed).into(),
            is_in_project: self.is_in_project.load(Relaxed).into(),
            ..Self::new(self.path.clone(), self.dir.clone(), entries)
        }
    }

    /// The memory that a new node takes. Ignore rules that are kept in it later are counted when
    /// they are added.
    pub(super) fn bytes(&self) -> usize {
        let sums: usize = lock(&self.memo).sum_tables.iter().map(|table| table.bytes()).sum();
        // Doubled for the map's key and its spare room, and for the watch.
        2 * (size_of::<Self>() + self.path.as_os_str().len())
            + self.dir.listing.bytes()
            + size_of_val(&*self.entries)
            + sums
    }
}

/// A directory whose listing this call has found to be right. Its files may still have changed.
#[derive(Debug)]
pub(crate) struct ValidatedDir {
    pub(crate) node: Arc<DirNode>,
    /// The state of the directory's watch before anything was checked, so that a later event voids
    /// the check. `None` if there is no watch.
    pub(crate) checkpoint: Option<Checkpoint>,
}

impl ValidatedDir {
    /// The record of a file, if the watch shows that the file has not changed.
    #[inline]
    pub(crate) fn record_if_watched(&self, index: usize) -> Option<&FileRecord> {
        let (checkpoint, entry) = (self.checkpoint.as_ref()?, &self.node.entries[index]);
        let record = entry.record.as_ref()?;
        let checked_at = entry.checked_at.load(Relaxed);
        if checked_at < checkpoint.generation {
            if !checkpoint.is_entry_unchanged(self.node.dir.listing.name(index), checked_at) {
                return None;
            }
            entry.checked_at.store(checkpoint.generation, Relaxed);
        }
        Some(record)
    }

    /// Notes that a stat has shown a file's record to be right, so that the watch can vouch for it
    /// from now on.
    #[inline]
    pub(crate) fn note_checked(&self, index: usize, may_be_mounted: impl FnOnce() -> bool) {
        let Some(checkpoint) = &self.checkpoint else { return };
        let TreeEntry { record, checked_at, .. } = &self.node.entries[index];
        let has_other_names = record.is_none_or(|record| record.stamp.has_other_names);
        if checked_at.load(Relaxed) != 0 || !(has_other_names || may_be_mounted()) {
            checked_at.store(checkpoint.generation, Relaxed);
        }
    }

    /// Whether the ignore rules with this hash ignore any entry. `find_out` is called only if the
    /// rules differ from those of the last two times.
    pub(crate) fn has_ignored(&self, rules_hash: u64, find_out: impl FnOnce() -> bool) -> bool {
        let known = lock(&self.node.memo).ignores_any;
        if let Some((_, has_ignored)) =
            known.into_iter().flatten().find(|(hash, _)| *hash == rules_hash)
        {
            return has_ignored;
        }
        let has_ignored = find_out();
        lock(&self.node.memo).ignores_any = [Some((rules_hash, has_ignored)), known[0]];
        has_ignored
    }

    /// The rules of the ignore file that `record` describes, if they have been kept.
    pub(crate) fn rules(&self, record: &FileRecord) -> Option<Arc<Rules>> {
        let memo = lock(&self.node.memo);
        let (_, rules) = memo.rules.iter().find(|(stamp, _)| *stamp == record.stamp)?;
        Some(rules.clone())
    }

    /// The kept rules of the ignore file at `index` in the listing, if the watch shows that the
    /// file has not changed.
    pub(crate) fn rules_if_watched(&self, index: usize) -> Option<Arc<Rules>> {
        self.rules(self.record_if_watched(index)?)
    }

    /// Keeps the parsed `rules` of an ignore file, if the budget allows. They must have been read
    /// after `record` was found to be right.
    pub(crate) fn keep_rules(&self, record: &FileRecord, rules: &Arc<Rules>, budget: &IndexShare) {
        let mut memo = lock(&self.node.memo);
        let is_new = memo.rules.iter().all(|(stamp, _)| *stamp != record.stamp);
        if is_new && memo.counted_bytes > 0 && budget.try_resize(0, rules.bytes()) {
            memo.counted_bytes += rules.bytes();
            memo.rules.push((record.stamp, rules.clone()));
        }
    }

    pub(crate) fn sum_table(&self, key: u64) -> Option<Arc<SumTable>> {
        lock(&self.node.memo).sum_tables.iter().find(|table| table.key == key).cloned()
    }

    /// What an earlier search counted in the subdirectory at `index`, if the watches show that it
    /// has neither changed nor moved since.
    #[inline]
    pub(crate) fn sum<'a>(&self, table: &'a SumTable, index: usize) -> Option<&'a SubtreeSum> {
        let (own, sum) = (self.checkpoint.as_ref()?, table.get(index)?);
        let is_unchanged = own.is_subtree_unchanged(sum.generation)
            || (sum.watch.is_subtree_unchanged(sum.generation)
                && own.is_entry_unchanged(self.node.dir.listing.name(index), sum.generation));
        if is_unchanged { Some(sum) } else { None }
    }

    /// Keeps the subdirectories' counts in `table` for later searches with the same key, if the
    /// budget allows.
    pub(crate) fn keep_sums(&self, mut table: SumTable, budget: &IndexShare) {
        let mut memo = lock(&self.node.memo);
        let (replaced, mut old_bytes) = (memo.table_to_replace(table.key), 0);
        if let Some(old) = replaced.map(|index| &memo.sum_tables[index]) {
            old_bytes = old.bytes();
            if old.key == table.key {
                table.add_missing(old);
            }
        }
        table.sums.shrink_to_fit();
        if memo.counted_bytes == 0 || !budget.try_resize(old_bytes, table.bytes()) {
            return;
        }
        memo.counted_bytes = memo.counted_bytes - old_bytes + table.bytes();
        if let Some(index) = replaced {
            memo.sum_tables.remove(index);
        }
        memo.sum_tables.push(Arc::new(table));
    }
}
