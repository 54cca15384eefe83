//! Passing over a whole subtree, when the watches show that it has not changed and the index rules
//! out all of its files.
//!
//! A report must count what a cold search would have counted there. So when a walk of a subtree
//! selects nothing, the tree keeps its counts as a [`SubtreeSum`], with the ids of its files. A later
//! search that would make the same decisions, and rules out the same ids, just adds the counts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::candidates::IndexVerdict;
use super::dir::{Dir, DirFilter, Inherited};
use super::entry::ListedEntry;
use super::repository::tracked_fingerprint;
use super::{Candidates, Selected, Selection, Walker, Workspace};
use crate::changes::Generation;
use crate::limits::DEPTH;
use crate::result::Counts;
use crate::sys::Kind;
use crate::tree::{FileId, SubtreeSum, SumTable};

/// Makes and uses one search's sums: the kept counts of subtrees in which no file had to be read.
pub(super) struct Summing {
    workspace: Arc<Workspace>,
    /// A hash of what the call's decisions depend on in every directory.
    key: u64,
    /// How far the watcher's events had come before the walk began. A later event in a subtree
    /// voids its sum.
    generation: Generation,
    /// The search has globs or file types.
    is_filtered: bool,
}

/// The counts that earlier searches of the same kind left for one directory's subdirectories.
pub(super) struct DirSums {
    key: u64,
    kept: Option<Arc<SumTable>>,
}

/// What the walk of a subtree has relied on so far, which a later search must check before it
/// reuses the subtree's counts.
#[derive(Default)]
pub(super) struct Tally {
    /// The ids of the files that the index ruled out.
    ids: Vec<Range<FileId>>,
    /// The walk has asked which files git tracks.
    pub(super) uses_tracked: bool,
    /// The walk has relied on something that could change with no inotify event, so its counts
    /// cannot be kept.
    pub(super) forbids_sum: bool,
    /// The counts to keep for the direct subdirectories of the subtree.
    pub(super) new_sums: Vec<SubtreeSum>,
}

impl Tally {
    /// Adds a file that the index ruled out. `is_watched` says that a change to it would give an event.
    #[inline]
    pub(super) fn add_file(&mut self, verdict: IndexVerdict, is_watched: bool) {
        self.forbids_sum |= !is_watched;
        let IndexVerdict::NoMatch(id) = verdict else { return };
        match self.ids.last_mut() {
            Some(last) if last.end == id => last.end += 1,
            _ => self.ids.push(id..id + 1),
        }
    }

    pub(super) fn add_sum(&mut self, sum: &SubtreeSum) {
        self.ids.extend_from_slice(&sum.ids);
        self.uses_tracked |= sum.tracked.is_some();
    }

    pub(super) fn append(&mut self, mut inner: Self) {
        self.ids.append(&mut inner.ids);
        self.uses_tracked |= inner.uses_tracked;
        self.forbids_sum |= inner.forbids_sum;
    }

    /// Sorts the ranges of file ids, and joins those that are neighbours.
    fn join_ids(&mut self) {
        self.ids.sort_unstable_by_key(|ids| ids.start);
        self.ids.dedup_by(|next, last| {
            let is_neighbour = next.start == last.end;
            if is_neighbour {
                last.end = next.end;
            }
            is_neighbour
        });
    }
}

impl Summing {
    /// Prepares to keep and reuse the counts of subtrees. `None` if the walk is no search, nothing
    /// is watched, or the depth is limited, since kept counts do not say at what depth they were
    /// made.
    pub(super) fn of(walker: &Walker) -> Option<Self> {
        if walker.scope.max_depth.is_some() {
            return None;
        }
        let (candidates, watcher) =
            (walker.candidates.as_ref()?, walker.workspace.tree.watcher.as_ref()?);
        let mut hasher = DefaultHasher::new();
        (walker.scope.key(), &candidates.flags, walker.deny.fingerprint()).hash(&mut hasher);
        walker.emulated.as_ref().map(|rules| rules.fingerprints()).hash(&mut hasher);
        Some(Self {
            workspace: walker.workspace.clone(),
            key: hasher.finish(),
            generation: watcher.generation(),
            is_filtered: walker.scope.is_filtered(),
        })
    }

    /// Looks up the kept counts of the subdirectories of `dir`. `None` if `dir` has no watch, or no
    /// subdirectory.
    pub(super) fn sums_in(&self, dir: &Dir, rules: &Inherited) -> Option<DirSums> {
        let (validated, location) = (dir.validated.as_ref()?, &dir.location);
        validated.checkpoint.as_ref()?;
        (0..dir.listing.len()).find(|&index| dir.listing.kind(index) == Kind::Dir)?;
        // All that a subdirectory inherits follows from these. For the depth, see `new_sum`.
        // The ancestors matter only to a link that is followed, and no sum covers one.
        let Inherited {
            depth: _,
            ancestors: _,
            positions,
            ignores,
            is_ignored,
            exclude,
            hiding,
            priority,
        } = rules;
        let mut hasher = DefaultHasher::new();
        (self.key, positions, ignores.fingerprint(), is_ignored, priority).hash(&mut hasher);
        (exclude.fingerprint(), hiding, location.shown.as_os_str()).hash(&mut hasher);
        location.alias.as_deref().map(|alias| alias.as_os_str()).hash(&mut hasher);
        let key = hasher.finish();
        Some(DirSums { key, kept: validated.sum_table(key) })
    }

    /// The kept counts of the subdirectory `entry`, if this search would come to just those there.
    #[inline]
    pub(super) fn usable_sum<'a>(
        &self,
        entry: &ListedEntry<'a>,
        candidates: &Candidates,
    ) -> Option<&'a SubtreeSum> {
        let filter = entry.parent;
        let table = filter.sums.as_ref()?.kept.as_ref()?;
        let sum = filter.dir.validated.as_ref()?.sum(table, entry.index)?;
        let is_usable = candidates.rules_out_all(&sum.ids)
            && sum.tracked.is_none_or(|it| it == self.tracked_in(filter));
        if is_usable { Some(sum) } else { None }
    }

    /// The counts to keep for the subdirectory `entry`, listed as `dir`. `None` unless `selection`,
    /// which is that of its whole subtree, has only counts.
    pub(super) fn new_sum(
        &self,
        entry: &ListedEntry<'_>,
        dir: &Dir,
        selection: &Selection,
        tally: &mut Tally,
    ) -> Option<SubtreeSum> {
        // How deep a directory is depends on the walk's root. This keeps well within the limit.
        tally.forbids_sum |= dir.location.real.as_os_str().len() > DEPTH;
        let counts = match &selection.0[..] {
            _ if tally.forbids_sum => return None,
            [] => Counts::default(),
            [Selected::Counts(counts)] => counts.clone(),
            _ => return None,
        };
        tally.join_ids();
        Some(SubtreeSum {
            entry: entry.index,
            watch: dir.validated.as_ref()?.checkpoint.clone()?,
            generation: self.generation,
            tracked: tally.uses_tracked.then(|| self.tracked_in(entry.parent)),
            ids: tally.ids.iter().cloned().collect(),
            counts,
        })
    }

    pub(super) fn keep_sums(&self, filter: &DirFilter, sums: Vec<SubtreeSum>) {
        if let (Some(dir), Some(DirSums { key, .. })) = (&filter.dir.validated, &filter.sums)
            && !sums.is_empty()
        {
            let table = SumTable { key: *key, is_filtered: self.is_filtered, sums };
            dir.keep_sums(table, &self.workspace.tree.budget);
        }
    }

    fn tracked_in(&self, filter: &DirFilter) -> u64 {
        tracked_fingerprint(&filter.rules.ignores, &self.workspace)
    }
}
