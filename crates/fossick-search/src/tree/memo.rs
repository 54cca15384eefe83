//! What walks have worked out about a directory, kept so that later ones need not.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::FileId;
use crate::changes::{Checkpoint, Generation};
use crate::pattern::glob::Rules;
use crate::result::Counts;
use crate::sys::Stamp;

/// How many [`SumTable`]s a directory keeps: enough for the few sets of globs and types that an
/// agent goes back to.
const TABLES_PER_DIR: usize = 4;

/// What earlier walks have worked out about one directory.
#[derive(Debug, Default)]
pub(super) struct Memo {
    /// Hashes of the last ignore rules that were applied here, the latest first, and whether they
    /// ignore any entry. There are two, since the engine's own walks and an emulation's take turns.
    pub(super) ignores_any: [Option<(u64, bool)>; 2],
    /// The parsed rules of the directory's ignore files, each with the stamp of its file. With
    /// these, a watched walk needs no system call for the directory.
    pub(super) rules: Vec<(Stamp, Arc<Rules>)>,
    /// What earlier searches counted in the subdirectories, the oldest table first.
    pub(super) sum_tables: Vec<Arc<SumTable>>,
    /// The bytes that the budget counts for the directory's node, with this memo. 0 if the tree
    /// does not hold the node.
    pub(super) counted_bytes: usize,
}

/// What one kind of search counted in each subdirectory of a directory. The counts are kept side by
/// side in the parent, so that a walk can pass over a subdirectory without finding its node.
#[derive(Clone, Debug)]
pub(crate) struct SumTable {
    /// A hash of all that the walk's decisions there depend on, other than the tree itself.
    pub(crate) key: u64,
    /// Whether the search had globs or file types.
    pub(crate) is_filtered: bool,
    /// The subdirectories' counts, in the order of the listing.
    pub(crate) sums: Vec<SubtreeSum>,
}

/// What a search counted in a directory and all below it, when it found no file there to open. A
/// later search can reuse the counts in place of a walk.
#[derive(Clone, Debug)]
pub(crate) struct SubtreeSum {
    /// The directory's place in its parent's listing.
    pub(crate) entry: usize,
    pub(crate) watch: Checkpoint,
    /// The generation of the watches when the counts were made. They hold if the subtree has had no
    /// event since.
    pub(crate) generation: Generation,
    /// The fingerprint of the paths that git tracks, if a decision depended on them.
    pub(crate) tracked: Option<u64>,
    /// The ids of the files that the index ruled out. A search that rules all of them out has the
    /// same counts.
    pub(crate) ids: SmallVec<[Range<FileId>; 2]>,
    pub(crate) counts: Counts,
}

impl SumTable {
    pub(super) fn get(&self, entry: usize) -> Option<&SubtreeSum> {
        Some(&self.sums[self.sums.binary_search_by_key(&entry, |sum| sum.entry).ok()?])
    }

    /// Adds the sums of `older` for the subdirectories that this table has none for.
    pub(super) fn add_missing(&mut self, older: &Self) {
        let missing = older.sums.iter().filter(|sum| self.get(sum.entry).is_none());
        let mut missing = missing.cloned().collect();
        self.sums.append(&mut missing);
        self.sums.sort_by_key(|sum| sum.entry);
    }

    pub(super) fn bytes(&self) -> usize {
        let bytes = |sum: &SubtreeSum| size_of_val(&*sum.ids) + sum.counts.heap_bytes();
        size_of::<Self>() + size_of_val(&*self.sums) + self.sums.iter().map(bytes).sum::<usize>()
    }
}

impl Memo {
    /// The part of this memo that still holds for a newer node of the same directory. `new_entry`
    /// maps a place in the old listing to its place in the new one.
    pub(super) fn carried_over(&self, new_entry: impl Fn(usize) -> Option<usize>) -> Self {
        let mut sum_tables = self.sum_tables.clone();
        for table in &mut sum_tables {
            if table.sums.iter().any(|sum| new_entry(sum.entry) != Some(sum.entry)) {
                let moved = |sum: &SubtreeSum| {
                    Some(SubtreeSum { entry: new_entry(sum.entry)?, ..sum.clone() })
                };
                *table = Arc::new(SumTable {
                    sums: table.sums.iter().filter_map(moved).collect(),
                    ..**table
                });
            }
        }
        Self { sum_tables, ..Self::default() }
    }

    /// The place in `sum_tables` of the table that a new one with this key should replace. `None`
    /// if there is room for another.
    pub(super) fn table_to_replace(&self, key: u64) -> Option<usize> {
        let same = self.sum_tables.iter().position(|table| table.key == key);
        if same.is_some() || self.sum_tables.len() < TABLES_PER_DIR {
            return same;
        }
        // Globs vary from call to call, and must not push out the table that most calls use.
        Some(self.sum_tables.iter().position(|table| table.is_filtered).unwrap_or(0))
    }
}
