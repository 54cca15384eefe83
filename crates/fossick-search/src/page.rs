//! Cutting a page out of a run of entries.

use std::ops::Range;

use crate::{End, Report};

pub(crate) struct Pager {
    offset: usize,
    end: usize,
    seen: usize,
}

impl Pager {
    pub(crate) fn new(offset: usize, limit: Option<usize>) -> Self {
        Self { offset, end: offset.saturating_add(limit.unwrap_or(usize::MAX)), seen: 0 }
    }

    /// Counts the next `entries`, and says which of them are on the page.
    pub(crate) fn admit(&mut self, entries: usize) -> Range<usize> {
        let place = |at: usize| at.saturating_sub(self.seen).min(entries);
        let kept = place(self.offset)..place(self.end);
        self.seen += entries;
        kept
    }

    /// Whether an entry past the page has been seen, so that "there is more" is a fact.
    pub(crate) fn has_more(&self) -> bool {
        self.seen > self.end
    }

    /// Whether no entry has been on the page.
    pub(crate) fn is_blank(&self) -> bool {
        self.seen <= self.offset
    }

    /// Ends the page before the latest `entries` that were on it.
    pub(crate) fn end_before(&mut self, entries: usize) {
        self.end = self.seen.min(self.end) - entries;
    }

    /// Writes the paging into `report`. An unfinished search has gaps, and so no next page.
    pub(crate) fn settle(&self, report: &mut Report, unfinished: Option<End>) {
        report.passed = self.seen.min(self.offset);
        if let Some(end) = unfinished {
            report.end = end;
        } else if self.has_more() {
            (report.end, report.next_offset) = (End::Limit, Some(self.end));
        }
    }
}
