//! Gathering one file's matching lines, with their numbers, offsets and context.
//!
//! grep-searcher can do this only in one run over a whole file. This can be put down after any
//! block and taken up by another thread, so that a huge file can wait for a slow caller without
//! holding a worker.

use std::collections::VecDeque;
use std::ops::Range;

use fossick_text::count_line_ends;
use memchr::{memchr, memrchr};

use super::crlf::RemovedCrs;
use super::window;
use crate::limits::TEXT_BYTES;
use crate::request::Grep;
use crate::result::{FileMatches, Line, MatchEnd};

/// A run of whole lines of a file, and which of them lost the CR of their line end.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) text: &'a [u8],
    pub(super) crs: &'a RemovedCrs,
}

impl Block<'_> {
    /// The line that holds `at`, with its line end.
    pub(super) fn line_at(self, at: usize) -> Range<usize> {
        memrchr(b'\n', &self.text[..at]).map_or(0, |end| end + 1)..self.line_from(at).end
    }

    pub(super) fn line_from(self, start: usize) -> Range<usize> {
        start..memchr(b'\n', &self.text[start..]).map_or(self.text.len(), |end| start + end + 1)
    }

    pub(super) fn end_without_lf(self, line: &Range<usize>) -> usize {
        if self.text[line.clone()].ends_with(b"\n") { line.end - 1 } else { line.end }
    }
}

/// The matches in one line.
#[derive(Default)]
pub(super) struct LineMatches {
    /// The byte range of each match, from the line's start.
    pub(super) ranges: Vec<Range<usize>>,
    /// The text that replaces each match. Empty if the request has no replacement.
    pub(super) replacements: Vec<Vec<u8>>,
    /// The first range continues a match that began in an earlier line.
    pub(super) begins_earlier: bool,
    pub(super) end: MatchEnd,
}

impl LineMatches {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.ranges.clear();
        self.replacements.clear();
        (self.begins_earlier, self.end) = (false, MatchEnd::InText);
    }
}

/// Gathers one file's matching lines, with their numbers, offsets and context, from block to block.
pub(super) struct LineCollector {
    /// The lines that have been gathered, and not yet given out.
    pub(super) found: FileMatches,
    /// How many more lines of this file could be on the caller's page, or before it.
    pub(super) room: usize,
    /// How many more matches `max_count` allows.
    pub(super) matches_left: usize,
    /// Where in the block the next line starts.
    cursor: usize,
    /// The number of the line at the cursor.
    number: u64,
    /// The offset in the file of the line at the cursor.
    offset: u64,
    /// How many lines of context the last match still needs after it.
    after_left: usize,
    /// The last lines of earlier blocks, one in each item. A match may need them as context.
    earlier: VecDeque<FileMatches>,
}

impl LineCollector {
    #[inline]
    pub(super) fn new(request: &Grep, offset: usize) -> Self {
        Self {
            found: FileMatches::default(),
            room: request
                .limit
                .map_or(usize::MAX, |it| it.saturating_add(request.offset).saturating_add(1)),
            matches_left: request.max_count.unwrap_or(usize::MAX),
            cursor: 0,
            number: 1,
            offset: offset as u64,
            after_left: 0,
            earlier: VecDeque::new(),
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.room == 0 || (self.matches_left == 0 && self.after_left == 0)
    }

    /// Counts matches towards `max_count`, once their lines have been taken.
    #[inline]
    pub(super) fn count_matches(&mut self, count: usize) {
        self.matches_left = self.matches_left.saturating_sub(count);
    }

    /// Adds a matching `line`, and the context before it.
    pub(super) fn matched(
        &mut self,
        request: &Grep,
        block: Block<'_>,
        line: Range<usize>,
        matches: &LineMatches,
    ) {
        self.finish_after(request, block, line.start);
        // Past the last match, one is taken only in place of context, and gets none of its own.
        if self.matches_left == 0 {
            if self.after_left > 0 {
                self.after_left -= 1;
                self.take(request, block, line, Some(matches));
            }
            return;
        }
        let (start, missing) = self.back_up(block, line.start, request.before);
        let unwanted = self.earlier.len().saturating_sub(missing);
        for held in std::mem::take(&mut self.earlier).iter().skip(unwanted) {
            self.found.append(held);
            self.room = self.room.saturating_sub(1);
        }
        self.pass_to(block, start);
        while self.cursor < line.start {
            self.take(request, block, block.line_from(self.cursor), None);
        }
        self.take(request, block, line, Some(matches));
        self.after_left = request.after;
    }

    /// Takes the context after the last match, and saves the lines that the next block may need.
    #[inline]
    pub(super) fn end_block(&mut self, request: &Grep, block: Block<'_>, is_last: bool) {
        self.finish_after(request, block, block.text.len());
        if is_last {
            return;
        }
        let (start, missing) = self.back_up(block, block.text.len(), request.before);
        self.earlier.drain(..self.earlier.len().saturating_sub(missing));
        self.pass_to(block, start);
        // `take` writes to `found` and uses up `room`, so those are set aside meanwhile.
        let (found, room) = (std::mem::take(&mut self.found), self.room);
        while self.cursor < block.text.len() {
            self.take(request, block, block.line_from(self.cursor), None);
            self.earlier.push_back(std::mem::take(&mut self.found));
        }
        (self.found, self.room, self.cursor) = (found, room, 0);
        let mut held = self.held_bytes();
        while held > TEXT_BYTES
            && let Some(line) = self.earlier.pop_front()
        {
            held -= line.bytes();
        }
    }

    pub(super) fn held_bytes(&self) -> usize {
        self.earlier.iter().map(FileMatches::bytes).sum()
    }

    #[inline]
    fn finish_after(&mut self, request: &Grep, block: Block<'_>, end: usize) {
        while self.after_left > 0 && self.cursor < end {
            self.after_left -= 1;
            self.take(request, block, block.line_from(self.cursor), None);
        }
    }

    /// Goes back `lines` lines from `start`, but not past the cursor. Returns the place, and how
    /// many lines short it fell.
    fn back_up(&self, block: Block<'_>, mut start: usize, mut lines: usize) -> (usize, usize) {
        while lines > 0 && start > self.cursor {
            start = memrchr(b'\n', &block.text[..start - 1]).map_or(0, |end| end + 1);
            lines -= 1;
        }
        (start, lines)
    }

    fn pass_to(&mut self, block: Block<'_>, start: usize) {
        self.number += count_line_ends(&block.text[self.cursor..start]);
        self.offset += (start - self.cursor + block.crs.count(self.cursor..start)) as u64;
        self.cursor = start;
    }

    /// Adds the line at the cursor: as a match if it has `matches`, or else as context.
    fn take(
        &mut self,
        request: &Grep,
        block: Block<'_>,
        span: Range<usize>,
        matches: Option<&LineMatches>,
    ) {
        let whole = &block.text[span.clone()];
        let removed = block.crs.count(span.clone());
        // The CR is still there if the pattern spells one out, or if the block had no match.
        let has_cr = removed == 0
            && whole.ends_with(b"\r\n")
            && request.text_rules().is_none_or(|rules| rules.is_crlf);
        let line_end: &[u8] = if has_cr { b"\r\n" } else { b"\n" };
        let mut line = Line {
            number: self.number,
            byte_offset: self.offset,
            offset_in_line: 0,
            bytes: whole.strip_suffix(line_end).unwrap_or(whole),
            matches: matches.map_or(&[], |it| &it.ranges),
            match_end: matches.map_or(MatchEnd::InText, |it| it.end),
            replacements: matches.map_or(&[], |it| &it.replacements),
            is_match: matches.is_some(),
            has_line_end: whole.ends_with(b"\n"),
            is_crlf: removed > 0 || has_cr,
            cut_before: 0,
            cut_after: 0,
            page: None,
            within: None,
        };
        if has_cr
            && line.match_end == MatchEnd::InText
            && line.matches.last().is_some_and(|last| last.end > line.bytes.len())
        {
            line.match_end = MatchEnd::AfterCr;
        }
        if request.only_matching && !line.matches.is_empty() {
            self.push_each_match(request, line);
        } else {
            self.push(request, line);
        }
        self.number += 1;
        self.offset += (span.len() + removed) as u64;
        self.cursor = span.end;
    }

    fn push_each_match(&mut self, request: &Grep, line: Line<'_>) {
        for (index, range) in line.matches.iter().enumerate() {
            let range = range.start.min(line.bytes.len())..range.end.min(line.bytes.len());
            let (all, is_last) = (0..range.len(), index + 1 == line.matches.len());
            let part = Line {
                byte_offset: line.byte_offset + range.start as u64,
                offset_in_line: range.start,
                bytes: &line.bytes[range],
                matches: std::slice::from_ref(&all),
                match_end: if is_last { line.match_end } else { MatchEnd::InText },
                replacements: line.replacements.get(index..=index).unwrap_or_default(),
                is_crlf: false,
                has_line_end: false,
                ..line
            };
            self.push(request, part);
        }
    }

    /// Adds `line`, cut to the length that the request allows.
    #[inline]
    fn push(&mut self, request: &Grep, line: Line<'_>) {
        self.room = self.room.saturating_sub(1);
        let len = line.bytes.len();
        let keeps_ranges =
            line.matches.last().is_none_or(|last| request.match_ranges && last.end <= len);
        if keeps_ranges && request.max_line_chars.is_none_or(|most| len <= most) {
            self.found.push(line);
        } else {
            self.push_cut(request, line);
        }
    }

    fn push_cut(&mut self, request: &Grep, line: Line<'_>) {
        let len = line.bytes.len();
        let focus = line.matches.first().map(|it| it.start.min(len)..it.end.min(len));
        let cut = request
            .max_line_chars
            .and_then(|most| window::around(line.bytes, focus.as_ref(), most));
        let (kept, cut_before, cut_after) =
            cut.map_or((0..len, 0, 0), |it| (it.bytes, it.cut_before, it.cut_after));
        let clip = |at: usize| at.clamp(kept.start, kept.end) - kept.start;
        let is_shown = |it: &&Range<usize>| {
            request.match_ranges && (it.start < kept.end || kept.end == len) && it.end >= kept.start
        };
        let matches: Vec<_> =
            line.matches.iter().filter(is_shown).map(|it| clip(it.start)..clip(it.end)).collect();
        let (bytes, byte_offset) =
            (&line.bytes[kept.clone()], line.byte_offset + kept.start as u64);
        self.found.push(Line {
            byte_offset,
            offset_in_line: line.offset_in_line + kept.start,
            bytes,
            matches: &matches,
            // The window is around the first match, so only later ones can be missing.
            replacements: line.replacements.get(..matches.len()).unwrap_or_default(),
            cut_before,
            cut_after,
            ..line
        });
    }
}
