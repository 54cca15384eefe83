//! What a stretch of the pipeline found, on its way to the caller.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::report::MatchingDirectories;
use super::{DocumentGaps, Report, SkipReason, Skipped};

/// A run of an answer's items, such as matches. Each comes with the counts of what was searched and
/// skipped since the item before, so that the report is exact wherever a page ends.
pub(crate) struct Findings<I> {
    items: VecDeque<(Counts, I)>,
    /// The counts of what was searched and skipped after the last item.
    pub(crate) counts: Counts,
    /// The memory that the items held when they were added.
    item_bytes: usize,
}

/// How many files were searched and skipped between two items of an answer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) searched: u64,
    pub(crate) not_utf8: u32,
    pub(crate) partial_documents: u32,
    /// The skipped files, by reason. They are boxed, because the type is large and most counts have
    /// none.
    skipped: Option<Box<Skipped>>,
    directories: Option<Box<MatchingDirectories>>,
    document_gaps: Option<Box<DocumentGaps>>,
}

impl<I> Default for Findings<I> {
    fn default() -> Self {
        Self { items: VecDeque::new(), counts: Counts::default(), item_bytes: 0 }
    }
}

impl<I> Findings<I> {
    /// Adds `item`, which holds `heap_bytes` of memory besides itself.
    #[inline]
    pub(crate) fn push(&mut self, item: I, heap_bytes: usize) {
        self.item_bytes += size_of::<(Counts, I)>() + heap_bytes + self.counts.heap_bytes();
        self.items.push_back((std::mem::take(&mut self.counts), item));
    }

    #[inline]
    pub(crate) fn last_mut(&mut self) -> Option<&mut I> {
        self.items.back_mut().map(|(_, item)| item)
    }

    /// Counts memory that the last item has gained since it was added.
    #[inline]
    pub(crate) fn add_bytes(&mut self, bytes: usize) {
        self.item_bytes += bytes;
    }

    /// Takes out the first item, and adds to `report` the counts before it. With no item left, it
    /// adds the last counts.
    #[inline]
    pub(crate) fn pop(&mut self, report: &mut Report) -> Option<I> {
        let Some((counts, item)) = self.items.pop_front() else {
            std::mem::take(self).counts.add_to(report);
            return None;
        };
        counts.add_to(report);
        Some(item)
    }

    #[inline]
    pub(crate) fn append(&mut self, mut later: Self) {
        let Some((first_counts, _)) = later.items.front_mut() else {
            self.counts.append(later.counts);
            return;
        };
        self.counts.append(std::mem::take(first_counts));
        *first_counts = std::mem::replace(&mut self.counts, later.counts);
        self.item_bytes += later.item_bytes;
        if self.items.is_empty() {
            self.items = later.items;
        } else {
            self.items.append(&mut later.items);
        }
    }

    pub(crate) fn has_items(&self) -> bool {
        !self.items.is_empty()
    }

    pub(crate) fn is_empty(&self) -> bool {
        let Counts { searched, not_utf8, partial_documents, skipped, directories, document_gaps } =
            &self.counts;
        let has_counts =
            (*searched, *not_utf8, *partial_documents) != (0, 0, 0) || document_gaps.is_some();
        !self.has_items() && !has_counts && skipped.is_none() && directories.is_none()
    }

    /// An estimate of the memory that the findings hold.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.item_bytes + self.counts.heap_bytes()
    }
}

impl Counts {
    /// Counts a file as skipped for `reason`. `path` is called only if the report needs an example.
    pub(crate) fn skip(&mut self, reason: SkipReason, path: impl FnOnce() -> PathBuf) {
        self.skipped().add(reason, path);
    }

    pub(crate) fn skipped(&mut self) -> &mut Skipped {
        self.skipped.get_or_insert_default()
    }

    /// The tally of the directories that a glob's pattern matches, for adding to.
    pub(crate) fn directories(&mut self) -> &mut MatchingDirectories {
        self.directories.get_or_insert_default()
    }

    pub(crate) fn document_gaps(&mut self) -> &mut DocumentGaps {
        self.document_gaps.get_or_insert_default()
    }

    #[inline]
    pub(crate) fn append(&mut self, later: Self) {
        self.searched += later.searched;
        self.not_utf8 += later.not_utf8;
        self.partial_documents += later.partial_documents;
        match (&mut self.skipped, later.skipped) {
            (_, None) => {}
            (Some(skipped), Some(later)) => skipped.append(*later),
            (None, later) => self.skipped = later,
        }
        if let Some(later) = later.directories {
            self.directories().append(*later);
        }
        if let Some(later) = later.document_gaps {
            self.document_gaps().append(*later);
        }
    }

    #[inline]
    fn add_to(self, report: &mut Report) {
        report.searched += self.searched;
        report.not_utf8 += u64::from(self.not_utf8);
        report.partial_documents += u64::from(self.partial_documents);
        if let Some(skipped) = self.skipped {
            report.skipped.append(*skipped);
        }
        if let Some(directories) = self.directories {
            report.directories.append(*directories);
        }
        if let Some(gaps) = self.document_gaps {
            report.document_gaps.append(*gaps);
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let skipped = if self.skipped.is_some() { size_of::<Skipped>() } else { 0 };
        skipped + self.directories.as_ref().map_or(0, |directories| directories.bytes())
    }
}
