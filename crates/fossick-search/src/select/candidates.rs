//! Narrows the selected files to those that the index cannot rule out.

use std::sync::Arc;

use super::{FileOpener, Selected, SelectedFile, Selection, Workspace};
use crate::index::{Indexer, Outcome, Query, Snapshot, Summary};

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

    /// Starts loading the summaries of all the files, so that their cache misses overlap.
    pub(crate) fn prefetch(&self, selection: &Selection) {
        for selected in &selection.0 {
            if let Selected::File(file) = selected
                && let Some(summary) = self.summary(file)
            {
                self.query.prefetch(summary);
            }
        }
    }

    /// What a search of `file` would come to, if the index proves that it has no match. A file that
    /// is new or has changed is queued for indexing.
    #[inline]
    pub(crate) fn rule_out(
        &self,
        file: &SelectedFile,
        opener: &mut FileOpener<'_>,
    ) -> Option<Outcome> {
        // The index knows a document's bytes, and not its text.
        if file.document.is_some() {
            return None;
        }
        let (dir, index) = file.in_tree()?;
        if let Some(record) = dir.record(index) {
            let summary = self.snapshot.get(record.id);
            let outcome = summary.and_then(|summary| self.query.outcome(summary));
            // A file that may match is searched whether it has changed or not, so it needs no stat.
            if summary.is_some() && outcome.is_none() {
                return None;
            }
            if dir.record_if_unchanged(index, || opener.stamp(file).ok()).is_some() {
                return outcome;
            }
        }
        self.indexer.enqueue(dir, index);
        None
    }

    #[inline]
    fn summary(&self, file: &SelectedFile) -> Option<&Summary> {
        let (dir, index) = file.in_tree()?;
        self.snapshot.get(dir.record(index)?.id)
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
