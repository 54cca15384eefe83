//! Narrows the selected files to those that the index cannot rule out.

use std::ops::Range;
use std::sync::Arc;

use super::dir::Dir;
use super::file::FileOrigin;
use super::{FileOpener, SelectedFile, Workspace};
use crate::index::{Indexer, Outcome, Query, Snapshot};
use crate::result::{Counts, SkipReason};

/// One search's use of the index.
pub(crate) struct Candidates {
    query: Query,
    snapshot: Arc<Snapshot>,
    indexer: Arc<Indexer>,
}

impl Candidates {
    pub(crate) fn new(workspace: &Workspace, query: Query) -> Self {
        let indexer = workspace.indexer.clone();
        Self { query, snapshot: indexer.index.snapshot(), indexer }
    }

    /// If the index proves that `file` has no match, counts it as a search would, and says so.
    pub(crate) fn rule_out(
        &self,
        file: &SelectedFile,
        opener: &mut FileOpener<'_>,
        counts: &mut Counts,
    ) -> bool {
        if let FileOrigin::Listed { dir, index } = &file.origin
            && file.document.is_none()
            && let Some(outcome) = self.outcome(dir, *index as usize, opener)
        {
            count(outcome, dir, *index as usize, counts);
            return true;
        }
        false
    }

    /// Starts loading the summaries of several entries, so that their cache misses overlap.
    #[inline]
    pub(super) fn prefetch(&self, dir: &Dir, entries: Range<usize>) {
        let Some(validated) = &dir.validated else { return };
        for record in entries.filter_map(|index| validated.record(index)) {
            if let Some(summary) = self.snapshot.get(record.id) {
                self.query.prefetch(summary);
            }
        }
    }

    /// What a search of a file's bytes would come to, if the index proves that it has no match. A
    /// file that is new or has changed is queued for indexing.
    #[inline]
    pub(super) fn outcome(
        &self,
        dir: &Arc<Dir>,
        index: usize,
        opener: &mut FileOpener<'_>,
    ) -> Option<Outcome> {
        let validated = dir.validated.as_ref()?;
        if let Some(record) = validated.record(index) {
            let summary = self.snapshot.get(record.id);
            let outcome = summary.and_then(|summary| self.query.outcome(summary));
            // A file that may match is searched whether it has changed or not, so it needs no stat.
            if summary.is_some() && outcome.is_none() {
                return None;
            }
            if validated.record_if_unchanged(index, || opener.stat(dir, index).ok()).is_some() {
                return outcome;
            }
        }
        self.indexer.enqueue(validated, index);
        None
    }
}

/// Counts a file that was ruled out, as a search would have.
#[inline]
pub(super) fn count(outcome: Outcome, dir: &Dir, index: usize, counts: &mut Counts) {
    match outcome {
        Outcome::Binary => counts.skip(SkipReason::Binary, || dir.shown(index)),
        Outcome::NoMatch { not_utf8 } => {
            counts.searched += 1;
            counts.not_utf8 += u32::from(not_utf8);
        }
    }
}

impl Workspace {
    /// Queues `file` for indexing, unless the tree has an up-to-date record of it.
    pub(crate) fn index_if_changed(&self, file: &SelectedFile, opener: &mut FileOpener<'_>) {
        if let Some((dir, index)) = file.in_tree()
            && dir.record_if_unchanged(index, || opener.stamp(file).ok()).is_none()
        {
            self.indexer.enqueue(dir, index);
        }
    }
}
