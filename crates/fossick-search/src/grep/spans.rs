//! Finding the lines that a multiline pattern touches, in a way that can stop after any line.

use std::ops::Range;

use grep_matcher::Matcher;
use grep_regex::RegexMatcher;

use super::collect::Block;
use crate::cancel::{Halt, Stop};
use crate::limits::MATCHES_PER_LINE;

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
        // There is no line after the last line end, so nothing can match there.
        let last_start = text.len() - usize::from(text.ends_with(b"\n"));
        while self.pending.is_none() && self.from <= last_start {
            let found = matcher.find_at(text, self.from).ok().flatten();
            self.from = found.map_or(usize::MAX, |it| it.end() + usize::from(it.is_empty()));
            let found = found.filter(|it| it.start() <= last_start)?;
            if self.last_end.replace(found.end()) != Some(found.end()) || !found.is_empty() {
                return Some(found.start()..found.end());
            }
        }
        self.pending.take()
    }

    /// The next line that a match touches. `ranges` receives the touched parts.
    pub(super) fn next_line(
        &mut self,
        matcher: &RegexMatcher,
        block: Block<'_>,
        ranges: &mut Vec<Range<usize>>,
        stop: &Stop,
    ) -> Result<Option<Range<usize>>, Halt> {
        self.pending = self.next_match(matcher, block.text);
        let Some(first) = &self.pending else { return Ok(None) };
        let line = block.line_at(first.start.max(self.line));
        let end = line.end - usize::from(block.text[line.clone()].ends_with(b"\n"));
        ranges.clear();
        while let Some(found) = self.next_match(matcher, block.text) {
            stop.check()?;
            if found.start <= end && ranges.len() <= MATCHES_PER_LINE {
                ranges
                    .push(found.start.saturating_sub(line.start)..found.end.min(end) - line.start);
            }
            if found.start > end || found.end > line.end {
                self.pending = Some(found);
                break;
            }
        }
        self.line = line.end;
        Ok(Some(line))
    }

    /// The next line that no match touches. As in ripgrep, a match uses up its last line.
    pub(super) fn next_other_line(
        &mut self,
        matcher: &RegexMatcher,
        block: Block<'_>,
        stop: &Stop,
    ) -> Result<Option<Range<usize>>, Halt> {
        while self.line < block.text.len() {
            stop.check()?;
            let line = block.line_from(self.line);
            let end = line.end - usize::from(block.text[line.clone()].ends_with(b"\n"));
            match self.next_match(matcher, block.text) {
                Some(found) if found.start <= end => {
                    self.line = block.line_from(found.end - usize::from(!found.is_empty())).end;
                    (self.from, self.last_end) = (self.line, None);
                }
                later => {
                    (self.pending, self.line) = (later, line.end);
                    return Ok(Some(line));
                }
            }
        }
        Ok(None)
    }
}
