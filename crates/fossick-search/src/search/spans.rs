//! Finding the lines that matches of several lines touch, in a way that can stop after any line.

use std::ops::Range;

use super::collect::{Block, LineMatches};
use super::finder::MatchFinder;
use crate::limits::MATCHES_PER_LINE;
use crate::result::MatchEnd;

/// The position of a multiline search in its text, from which it can go on after a pause.
#[derive(Default)]
pub(super) struct Spans {
    /// The start of the first line that has not been returned or skipped.
    line: usize,
    /// The offset at which to look for the next new match.
    from: usize,
    last_end: Option<usize>,
    /// A match that has been found, but whose lines have not all been returned or skipped.
    pending: Option<Range<usize>>,
}

impl Spans {
    /// The next match, as a regex's own iterator would give it.
    pub(super) fn next_match(
        &mut self,
        finder: &mut MatchFinder<'_>,
        text: &[u8],
    ) -> Option<Range<usize>> {
        if let Some(pending) = self.pending.take() {
            return Some(pending);
        }
        // There is no line after the last line end, so nothing can match there.
        let last_start = text.strip_suffix(b"\n").unwrap_or(text).len();
        while self.from <= last_start {
            let Some(found) = finder.find_at(text, self.from) else { break };
            if found.start > last_start {
                break;
            }
            self.from = if found.is_empty() { found.end + 1 } else { found.end };
            let touches_last_match = self.last_end == Some(found.end);
            self.last_end = Some(found.end);
            if !(found.is_empty() && touches_last_match) {
                return Some(found);
            }
        }
        self.from = usize::MAX;
        None
    }

    /// The next line that a match touches. `matches` receives the touched parts. If the call is
    /// stopped meanwhile, the answer means nothing.
    pub(super) fn next_line(
        &mut self,
        finder: &mut MatchFinder<'_>,
        block: Block<'_>,
        matches: &mut LineMatches,
    ) -> Option<Range<usize>> {
        self.pending = self.next_match(finder, block.text);
        let line = block.line_at(self.pending.as_ref()?.start.max(self.line));
        let end = block.end_without_lf(&line);
        while !finder.stop.is_set()
            && let Some(found) = self.next_match(finder, block.text)
        {
            if found.start <= end && matches.ranges.len() <= MATCHES_PER_LINE {
                let start = found.start.saturating_sub(line.start);
                matches.ranges.push(start..found.end.min(end) - line.start);
                matches.begins_earlier |= found.start < line.start;
                if found.end > line.end {
                    matches.end = MatchEnd::InLaterLine;
                } else if found.end > end {
                    matches.end = MatchEnd::AfterLineEnd;
                }
            }
            if found.start > end || found.end > line.end {
                self.pending = Some(found);
                break;
            }
        }
        self.line = line.end;
        Some(line)
    }

    /// The next line that no match touches, for an inverted search of a document. `matches` is left
    /// empty.
    pub(super) fn next_untouched_line(
        &mut self,
        finder: &mut MatchFinder<'_>,
        block: Block<'_>,
        matches: &mut LineMatches,
    ) -> Option<Range<usize>> {
        while self.line < block.text.len() && !finder.stop.is_set() {
            let line = block.line_from(self.line);
            self.pending = self.next_match(finder, block.text);
            if self.pending.as_ref().is_none_or(|it| it.start > block.end_without_lf(&line)) {
                self.line = line.end;
                return Some(line);
            }
            self.next_line(finder, block, matches);
            matches.clear();
        }
        None
    }

    /// The next line that no match touches, for an inverted multiline search. As in ripgrep, no
    /// further match is looked for in a match's last line.
    pub(super) fn next_other_line(
        &mut self,
        finder: &mut MatchFinder<'_>,
        block: Block<'_>,
    ) -> Option<Range<usize>> {
        while self.line < block.text.len() && !finder.stop.is_set() {
            let line = block.line_from(self.line);
            match self.next_match(finder, block.text) {
                Some(found) if found.start <= block.end_without_lf(&line) => {
                    let last_byte = if found.is_empty() { found.end } else { found.end - 1 };
                    self.line = block.line_from(last_byte).end;
                    self.from = self.line;
                    self.last_end = None;
                }
                later => {
                    self.pending = later;
                    self.line = line.end;
                    return Some(line);
                }
            }
        }
        None
    }
}
