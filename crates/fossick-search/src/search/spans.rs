//! Finding the lines that a multiline pattern touches, in a way that can stop after any line.

use std::ops::Range;

use grep_matcher::Matcher;
use grep_regex::RegexMatcher;

use super::collect::{Block, LineMatches};
use crate::exec::Stop;
use crate::limits::MATCHES_PER_LINE;
use crate::result::MatchEnd;

/// A place in the search of one whole text.
#[derive(Default)]
pub(super) struct Spans {
    /// The start of the first line that has not been passed.
    line: usize,
    /// Where to look for the match after `pending`.
    from: usize,
    last_end: Option<usize>,
    /// A match that has been found, and whose lines have not all been passed.
    pending: Option<Range<usize>>,
}

impl Spans {
    /// The next match, as a regex's own iterator would give it.
    pub(super) fn next_match(
        &mut self,
        matcher: &RegexMatcher,
        text: &[u8],
    ) -> Option<Range<usize>> {
        if let Some(pending) = self.pending.take() {
            return Some(pending);
        }
        // There is no line after the last line end, so nothing can match there.
        let last_start = text.strip_suffix(b"\n").unwrap_or(text).len();
        while self.from <= last_start {
            let Ok(Some(found)) = matcher.find_at(text, self.from) else { break };
            if found.start() > last_start {
                break;
            }
            self.from = if found.is_empty() { found.end() + 1 } else { found.end() };
            let touches_last_match = self.last_end == Some(found.end());
            self.last_end = Some(found.end());
            if !(found.is_empty() && touches_last_match) {
                return Some(found.start()..found.end());
            }
        }
        self.from = usize::MAX;
        None
    }

    /// The next line that a match touches. `matches` receives the touched parts. If the call is
    /// stopped meanwhile, the answer means nothing.
    pub(super) fn next_line(
        &mut self,
        matcher: &RegexMatcher,
        block: Block<'_>,
        matches: &mut LineMatches,
        stop: &Stop,
    ) -> Option<Range<usize>> {
        self.pending = self.next_match(matcher, block.text);
        let line = block.line_at(self.pending.as_ref()?.start.max(self.line));
        let end = block.end_without_lf(&line);
        while !stop.is_set()
            && let Some(found) = self.next_match(matcher, block.text)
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

    /// The next line that no match touches. As in ripgrep, a match uses up its last line.
    pub(super) fn next_other_line(
        &mut self,
        matcher: &RegexMatcher,
        block: Block<'_>,
        stop: &Stop,
    ) -> Option<Range<usize>> {
        while self.line < block.text.len() && !stop.is_set() {
            let line = block.line_from(self.line);
            match self.next_match(matcher, block.text) {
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
