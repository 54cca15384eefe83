//! A few of the paths that a walk met, and how many there were in all.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A count of paths, with at most `MAX` of the paths themselves.
///
/// The paths nearest the root are kept, and ignored ones only if there is room. That choice does
/// not depend on the order in which they are added, so the samples of two subtrees can be joined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PathSample<const MAX: usize> {
    count: u64,
    kept: BTreeSet<Entry>,
}

/// One path of a sample. The paths that sort first are kept, so the order of the fields is the
/// order of preference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    is_ignored: bool,
    depth: usize,
    path: PathBuf,
}

impl<const MAX: usize> PathSample<MAX> {
    /// How many paths were counted, including those that were not kept.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The paths that were kept, nearest the root first, each with whether it is ignored.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Path, bool)> {
        self.kept.iter().map(|entry| (entry.path.as_path(), entry.is_ignored))
    }

    pub(crate) fn add(&mut self, path: PathBuf, is_ignored: bool) {
        self.count += 1;
        self.keep(Entry { is_ignored, depth: path.components().count(), path });
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.count += other.count;
        for entry in other.kept {
            self.keep(entry);
        }
    }

    /// An estimate of the memory that the kept paths take.
    pub(crate) fn bytes(&self) -> usize {
        self.kept.iter().map(|entry| size_of::<Entry>() + entry.path.capacity()).sum()
    }

    fn keep(&mut self, entry: Entry) {
        if self.kept.len() == MAX && self.kept.last().is_some_and(|last| entry > *last) {
            return;
        }
        self.kept.insert(entry);
        if self.kept.len() > MAX {
            self.kept.pop_last();
        }
    }
}
