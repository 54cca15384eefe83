//! Finding where the matches are in a line that is known to match.

use std::io;
use std::ops::Range;

use fossick_text::without_line_end;
use grep_matcher::{Match, Matcher};
use grep_regex::RegexMatcher;

use super::Searcher;
use super::collect::LineMatches;
use crate::limits::MATCHES_PER_LINE;

impl Searcher {
    /// Gives `take` each match in `line`, which has its line end, for as long as it returns `true`.
    #[inline]
    pub(super) fn each_match(
        &self,
        matcher: &RegexMatcher,
        line: &[u8],
        mut take: impl FnMut(Match) -> bool,
    ) {
        let without_lf = line.strip_suffix(b"\n").unwrap_or(line);
        // No match may start between a CR and its LF.
        let (searched, last_start) = if self.regex.has_explicit_cr {
            (line, without_line_end(line).len())
        } else {
            (without_lf, without_lf.len())
        };
        let _ = matcher.find_iter(searched, |found| found.start() <= last_start && take(found));
    }

    /// Finds as many of the matches in a line as the request can use.
    pub(super) fn find_ranges(
        &self,
        matcher: &RegexMatcher,
        line: &[u8],
        ranges: &mut Vec<Range<usize>>,
        room: usize,
    ) {
        let request = &self.request;
        ranges.clear();
        let needs_ranges =
            request.only_matching || request.match_ranges || request.max_line_chars.is_some();
        if request.invert || !needs_ranges {
            return;
        }
        let max_count = self.wanted_ranges(room).min(MATCHES_PER_LINE + 1);
        let max_distance = match request.max_line_chars {
            // A long line is cut to a window around its first match.
            Some(window) if !request.only_matching => window.saturating_mul(char::MAX_LEN_UTF8),
            _ => usize::MAX,
        };
        self.each_match(matcher, line, |found| {
            ranges.push(found.start()..found.end());
            let distance = found.start() - ranges[0].start;
            ranges.len() < max_count && distance <= max_distance && !self.stop.is_set()
        });
    }

    /// Drops the ranges that there is no `room` for. Fails if more are needed than a line may have.
    #[inline]
    pub(super) fn trim_ranges(&self, matches: &mut LineMatches, room: usize) -> io::Result<()> {
        matches.ranges.truncate(self.wanted_ranges(room));
        if matches.ranges.len() > MATCHES_PER_LINE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(())
    }

    /// How many of a line's matches the answer needs, if it has `room` for that many more entries.
    #[inline]
    fn wanted_ranges(&self, room: usize) -> usize {
        if self.request.only_matching {
            room
        } else if self.request.replacement.is_some() {
            // A match that was left out would be shown unreplaced.
            usize::MAX
        } else {
            MATCHES_PER_LINE
        }
    }
}
