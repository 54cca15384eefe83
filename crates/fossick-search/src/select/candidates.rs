//! Narrows the selected files to those that the index cannot rule out.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use fossick_text::{Encoding, LFS_POINTER_BYTES};

use super::dir::Dir;
use super::file::FileOrigin;
use super::{FileOpener, SelectedFile, Workspace};
use crate::index::{Indexer, Query, Snapshot};
use crate::pattern::Regex;
use crate::request::{BinaryFiles, FileChoice, Grep};
use crate::result::{Counts, OnNul, SkipReason, is_media};
use crate::tree::{Content, FileId};

/// What the index says about one search: which files cannot match, and so need not be read.
pub(crate) struct Candidates {
    /// A bit for each file id, set if the index proves that the file has no match.
    ruled_out: FixedBitSet,
    /// The options of the search, besides its pattern, that decide whether a file can be ruled out.
    pub(super) flags: SearchFlags,
    snapshot: Arc<Snapshot>,
    indexer: Arc<Indexer>,
}

#[derive(Hash)]
pub(super) struct SearchFlags {
    spans_lines: bool,
    /// A file that is not UTF-8 is never ruled out.
    reads_non_utf8: bool,
    skips_binary: bool,
}

/// What a search of a file would have found, as the index knows without reading it.
#[derive(Clone, Copy, Debug)]
pub(super) enum IndexVerdict {
    NoMatch(FileId),
    Binary,
}

impl Candidates {
    /// Looks `regex` up in the index. `None` if the index is off, or has read the files in another
    /// encoding.
    pub(crate) fn new(
        workspace: &Workspace,
        regex: &Regex,
        request: &Grep,
        encoding: Encoding,
    ) -> Option<Self> {
        if !workspace.tree.budget.is_on() || encoding != Encoding::UTF_8 {
            return None;
        }
        let (indexer, snapshot) = (workspace.indexer.clone(), workspace.indexer.index.snapshot());
        let mut ruled_out = FixedBitSet::new();
        let mut needs_match = !request.invert && request.files == FileChoice::Matching;
        let mut flags = SearchFlags {
            spans_lines: regex.spans_lines,
            reads_non_utf8: regex.has_non_ascii,
            skips_binary: request.binary == BinaryFiles::Skip,
        };
        if let Some(rules) = request.text_rules() {
            // The index has no BOMs, and knows a file in another encoding only by its decoded text.
            if rules.reports_every_file || (rules.keeps_bom && regex.has_non_ascii) {
                needs_match = false;
            }
            flags.skips_binary = rules.on_nul == OnNul::Stop && !rules.reports_every_file;
            flags.reads_non_utf8 |= rules.keeps_bom || !flags.skips_binary;
        }
        if needs_match && let Some(query) = Query::new(regex) {
            ruled_out = snapshot.rule_out(&query);
        }
        Some(Self { ruled_out, flags, snapshot, indexer })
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
            && let Some(verdict) = self.verdict_on(dir, *index as usize, file.is_ignored, opener)
        {
            verdict.count(dir, *index as usize, counts);
            return true;
        }
        false
    }

    pub(super) fn rules_out_all(&self, ids: &[Range<FileId>]) -> bool {
        ids.iter().all(|ids| {
            let ids = ids.start as usize..ids.end as usize;
            ids.end <= self.ruled_out.len() && self.ruled_out.contains_all_in_range(ids)
        })
    }

    /// What a search of the entry `index` of `dir` would find, if the index proves that it has no
    /// match. A file that is new or has changed is queued for indexing.
    #[inline]
    pub(super) fn verdict_on(
        &self,
        dir: &Arc<Dir>,
        index: usize,
        is_ignored: bool,
        opener: &mut FileOpener<'_>,
    ) -> Option<IndexVerdict> {
        let node = &dir.validated.as_ref()?.node;
        let priority = dir.priority_of_entry(is_ignored);
        let Some(record) = node.record(index) else {
            self.indexer.enqueue(node, index, priority);
            return None;
        };
        if self.indexer.should_read_again(record, priority, &self.snapshot) {
            self.indexer.enqueue(node, index, priority);
        }
        let verdict = match record.content {
            // A multiline search must still report a file that is too large for it.
            Content::Text { is_huge: true, .. } if self.flags.spans_lines => return None,
            // Whether it is counted as such depends on how much of it the search reads.
            Content::Text { not_utf8: true, .. } if self.flags.reads_non_utf8 => return None,
            // The search counts a Git LFS pointer as such, unless it stands for a picture or the like.
            Content::Text { id, .. }
                if LFS_POINTER_BYTES.contains(&record.stamp.size)
                    && self.snapshot.may_be_lfs_pointer(id)
                    && !is_media(dir.listing.name(index).as_ref()) =>
            {
                return None;
            }
            Content::Text { id, .. } if self.ruled_out.contains(id as usize) => {
                Some(IndexVerdict::NoMatch(id))
            }
            // A file that may match is searched whether it has changed or not, so it needs no stat.
            Content::Text { .. } => return None,
            Content::Binary if !self.flags.skips_binary => return None,
            Content::Binary => Some(IndexVerdict::Binary),
            Content::Unindexable | Content::Postponed(_) => None,
        };
        if opener.is_as_recorded(dir, index) {
            return verdict;
        }
        self.indexer.enqueue(node, index, priority);
        None
    }
}

impl IndexVerdict {
    /// Counts a file that was ruled out, as a search would have.
    #[inline]
    pub(super) fn count(self, dir: &Dir, index: usize, counts: &mut Counts) {
        match self {
            Self::Binary => counts.skip(SkipReason::Binary, || dir.shown(index)),
            Self::NoMatch(_) => counts.searched += 1,
        }
    }
}

impl Workspace {
    /// Queues `file` for indexing, unless the index's `snapshot` and the tree have it as it is now.
    pub(crate) fn index_if_needed(
        &self,
        file: &SelectedFile,
        snapshot: &Snapshot,
        opener: &mut FileOpener<'_>,
    ) {
        let FileOrigin::Listed { dir, index } = &file.origin else { return };
        let (index, priority) = (*index as usize, dir.priority);
        let Some(validated) = &dir.validated else {
            if self.tree.budget.is_full() {
                self.indexer.note_lack_of_room(priority);
            }
            return;
        };
        let record = validated.node.record(index);
        if record.is_none_or(|record| self.indexer.should_read_again(record, priority, snapshot))
            || !opener.is_as_recorded(dir, index)
        {
            self.indexer.enqueue(&validated.node, index, priority);
        }
    }
}
