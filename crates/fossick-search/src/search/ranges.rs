//! Finding where the matches are in a line that is known to match.

use std::io;
use std::ops::Range;

use fossick_text::without_line_end;
use grep_matcher::{Match, Matcher};
use grep_regex::RegexMatcher;
use regex_automata::{Anchored, Input, meta};

use super::Searcher;
use super::collect::LineMatches;
use crate::limits::MATCHES_PER_LINE;
use crate::request::Grep;

/// Finds the matches within single lines.
#[derive(Clone, Copy)]
pub(super) struct RangeFinder<'a> {
    pub(super) searcher: &'a Searcher,
    /// This thread's matcher for the searcher's regex.
    pub(super) matcher: &'a RegexMatcher,
}

impl RangeFinder<'_> {
    /// Gives `take` each match in `line`, which has its line end, for as long as it returns `true`.
    #[inline]
    pub(super) fn each_match(self, line: &[u8], mut take: impl FnMut(Match) -> bool) {
        let Searcher { request, regex, .. } = self.searcher;
        let text = self.without_line_end(line);
        if let Some(longest) = &regex.longest {
            return self.each_longest_match(longest, text, take);
        }
        let (searched, last_start) = if regex.has_explicit_cr {
            // No match may start between a CR and its LF.
            (line, without_line_end(line).len())
        } else if request.emulation.is_some() {
            // rg finds no empty match after a last line that has no line end.
            (text, line.len().saturating_sub(1))
        } else {
            (text, text.len())
        };
        let _ =
            self.matcher.find_iter(searched, |found| found.start() <= last_start && take(found));
    }

    /// Gives `take` each match in `text` that is not empty, made as long as it can be.
    fn each_longest_match(
        self,
        longest: &meta::Regex,
        text: &[u8],
        mut take: impl FnMut(Match) -> bool,
    ) {
        let mut from = 0;
        while from < text.len()
            && let Ok(Some(first)) = self.matcher.find_at(text, from)
        {
            let input = Input::new(text).range(first.start()..).anchored(Anchored::Yes);
            let end = longest.search_half(&input).map_or(first.end(), |end| end.offset());
            if end > first.start() && !take(first.with_end(end)) {
                return;
            }
            from = end.max(first.start() + 1);
        }
    }

    /// The part of `line` that a pattern sees.
    #[inline]
    pub(super) fn without_line_end(self, line: &[u8]) -> &[u8] {
        if self.searcher.request.text_rules().is_some_and(|rules| rules.is_crlf) {
            return without_line_end(line);
        }
        line.strip_suffix(b"\n").unwrap_or(line)
    }

    /// Fills `ranges` with as many of the matches in `line` as the request can use, if the answer
    /// has `room` for that many more entries.
    pub(super) fn find(self, line: &[u8], ranges: &mut Vec<Range<usize>>, room: usize) {
        let Searcher { request, stop, .. } = self.searcher;
        ranges.clear();
        let needs_ranges =
            request.only_matching || request.match_ranges || request.max_line_chars.is_some();
        if request.invert || !needs_ranges {
            return;
        }
        let max_count = wanted(request, room).min(MATCHES_PER_LINE + 1);
        let max_distance = match request.max_line_chars {
            // A long line is cut to a window around its first match.
            Some(window) if !request.only_matching => window.saturating_mul(char::MAX_LEN_UTF8),
            _ => usize::MAX,
        };
        self.each_match(line, |found| {
            ranges.push(found.start()..found.end());
            let distance = found.start() - ranges[0].start;
            ranges.len() < max_count && distance <= max_distance && !stop.is_set()
        });
    }
}

/// Drops the matches that the answer has no `room` for. Fails if more are needed than a line may
/// have.
#[inline]
pub(super) fn trim(request: &Grep, matches: &mut LineMatches, room: usize) -> io::Result<()> {
    matches.ranges.truncate(wanted(request, room));
    if matches.ranges.len() > MATCHES_PER_LINE {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(())
}

/// How many of a line's matches the answer needs, if it has `room` for that many more entries.
#[inline]
fn wanted(request: &Grep, room: usize) -> usize {
    if request.only_matching {
        room
    } else if request.replacement.is_some() || request.emulation.is_some() {
        // A match that was left out would be shown unreplaced, or be missed by an emulation's `-o`.
        usize::MAX
    } else {
        MATCHES_PER_LINE
    }
}
