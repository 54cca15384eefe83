//! Joining the lines that a match spans, so that the match can be shown or replaced whole.

use std::ops::Range;

use fossick_search::{Line, MatchEnd};

use super::row::line_end_of;

/// One line, or several that matches join.
#[derive(Default)]
pub(super) struct Passage {
    /// The lines, with their line ends.
    pub(super) text: Vec<u8>,
    pub(super) matches: Vec<Range<usize>>,
    /// One for each match, or none at all.
    pub(super) replacements: Vec<Vec<u8>>,
    pub(super) line_count: u64,
    /// This and the next three are those of the first line.
    pub(super) number: u64,
    pub(super) byte_offset: u64,
    pub(super) offset_in_line: usize,
    pub(super) is_match: bool,
    /// That of the last line.
    pub(super) match_end: MatchEnd,
    /// The pattern can match across lines, so the text is printed as the lines that it has.
    pub(super) spans_lines: bool,
    /// Matching lines that are merely neighbours are joined too, as rg joins them.
    pub(super) joins_neighbours: bool,
}

impl Passage {
    pub(super) fn is_empty(&self) -> bool {
        self.line_count == 0
    }

    /// Whether the next line may belong to it, as when a match has taken its last line end.
    pub(super) fn is_open(&self) -> bool {
        (self.joins_neighbours && self.is_match)
            || matches!(self.match_end, MatchEnd::AfterLineEnd | MatchEnd::InLaterLine)
    }

    pub(super) fn goes_on_with(&self, line: &Line<'_>) -> bool {
        self.is_open() && line.is_match && line.number == self.number + self.line_count
    }

    pub(super) fn push(&mut self, line: &Line<'_>) {
        if self.is_empty() {
            (self.number, self.is_match) = (line.number, line.is_match);
            (self.byte_offset, self.offset_in_line) = (line.byte_offset, line.offset_in_line);
        }
        self.line_count += 1;
        let start = self.text.len();
        self.text.extend_from_slice(line.bytes);
        self.text.extend_from_slice(line_end_of(line));
        for (index, range) in line.matches.iter().enumerate() {
            if index == 0
                && self.match_end == MatchEnd::InLaterLine
                && let Some(unfinished) = self.matches.last_mut()
            {
                unfinished.end = start + range.end;
            } else {
                self.matches.push(start + range.start..start + range.end);
                self.replacements.extend(line.replacements.get(index).cloned());
            }
        }
        self.match_end = line.match_end;
        if let Some(last) = self.matches.last_mut() {
            match line.match_end {
                MatchEnd::InText => {}
                MatchEnd::AfterCr => last.end = self.text.len().min(last.end + 1),
                MatchEnd::AfterLineEnd | MatchEnd::InLaterLine => last.end = self.text.len(),
            }
        }
    }

    /// The text with each match replaced, if it has replacements, and where the matches are in that.
    pub(super) fn replaced(&self) -> (Vec<u8>, Vec<Range<usize>>) {
        if self.replacements.is_empty() {
            return (self.text.clone(), self.matches.clone());
        }
        let (mut text, mut ranges, mut copied) =
            (Vec::with_capacity(self.text.len()), Vec::new(), 0);
        for (range, replacement) in self.matches.iter().zip(&self.replacements) {
            text.extend_from_slice(&self.text[copied..range.start.max(copied)]);
            ranges.push(text.len()..text.len() + replacement.len());
            text.extend_from_slice(replacement);
            copied = range.end;
        }
        text.extend_from_slice(&self.text[copied..]);
        (text, ranges)
    }

    /// Empties it, and keeps its buffers.
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.matches.clear();
        self.replacements.clear();
        (self.line_count, self.match_end, self.is_match) = (0, MatchEnd::InText, false);
    }
}
