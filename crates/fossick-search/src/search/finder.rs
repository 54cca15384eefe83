//! Finding one match after another in a whole text.

use std::ops::Range;

use fossick_text::line_end_after;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;

use crate::exec::Stop;
use crate::pattern::{ProseMatcher, Regex};

/// About how much text the regex is given at once, since its search cannot be interrupted.
const STRETCH_BYTES: usize = 64 << 10;

/// Finds one match after another in a whole text, a stretch at a time so that it can be stopped.
pub(super) struct MatchFinder<'a> {
    matcher: &'a RegexMatcher,
    /// A cheaper regex that finds the first place where `matcher` could match.
    prefilter: Option<&'a RegexMatcher>,
    /// The most line ends that a match can hold. With `None`, the whole text is searched at once.
    max_line_ends: Option<usize>,
    /// A match that holds a line end does not count, though the matcher can find one.
    stays_in_line: bool,
    pub(super) stop: &'a Stop,
    /// The end of the stretch of text in which matches are now being looked for.
    stretch_end: usize,
    /// The offset by which a match that starts in the current stretch must have ended.
    reach: usize,
}

impl<'a> MatchFinder<'a> {
    /// Makes a finder for the pattern as it was written. `matcher` must be one of `regex`'s own.
    pub(super) fn exact(regex: &Regex, matcher: &'a RegexMatcher, stop: &'a Stop) -> Self {
        let max_line_ends = if regex.spans_lines { None } else { Some(0) };
        let (prefilter, stays_in_line) = (None, false);
        Self { matcher, prefilter, max_line_ends, stays_in_line, stop, stretch_end: 0, reach: 0 }
    }

    /// Makes a finder for a document, where a hyphen, a ligature or a line end may stand within a
    /// match.
    pub(super) fn prose(
        regex: &Regex,
        prose: &'a ProseMatcher,
        has_wrapped_lines: bool,
        stop: &'a Stop,
    ) -> Self {
        let mut finder = Self::exact(regex, &prose.matcher, stop);
        if !regex.spans_lines {
            finder.prefilter = prose.prefilter.as_ref();
            finder.max_line_ends = Some(prose.max_line_ends);
            finder.stays_in_line = !has_wrapped_lines;
        }
        finder
    }

    /// The first match that starts at `from` or later. `text` is the same on every call, and `from`
    /// never goes back. If the call is stopped meanwhile, the answer means nothing.
    pub(super) fn find_at(&mut self, text: &[u8], mut from: usize) -> Option<Range<usize>> {
        while !self.stop.is_set() {
            if from >= self.stretch_end {
                self.start_stretch(text, from);
            }
            let found = self.find_within(&text[..self.reach], from);
            if self.reach == text.len()
                || found.as_ref().is_some_and(|it| it.start < self.stretch_end)
            {
                return found;
            }
            from = self.stretch_end;
        }
        None
    }

    /// Begins the next stretch of text at `from`. It has at least as many lines as are read past
    /// it, so no text is searched three times.
    fn start_stretch(&mut self, text: &[u8], from: usize) {
        let Some(lines) = self.max_line_ends else {
            (self.stretch_end, self.reach) = (text.len(), text.len());
            return;
        };
        let after_lines = |start: usize| match text.get(start..) {
            Some(rest) => line_end_after(rest, lines + 1).map_or(text.len(), |end| start + end),
            None => text.len(),
        };
        self.stretch_end = after_lines(from + STRETCH_BYTES);
        self.reach = after_lines(self.stretch_end);
    }

    fn find_within(&self, text: &[u8], mut from: usize) -> Option<Range<usize>> {
        loop {
            let found = self.first_match(text, from)?;
            let line_end = match memchr::memchr(b'\n', &text[found.clone()]) {
                Some(at) if self.stays_in_line => found.start + at,
                _ => return Some(found),
            };
            if let Some(shorter) = self.first_match(&text[..line_end], found.start) {
                return Some(shorter);
            }
            from = line_end + 1;
        }
    }

    fn first_match(&self, text: &[u8], mut from: usize) -> Option<Range<usize>> {
        if let Some(prefilter) = self.prefilter {
            from = prefilter.find_at(text, from).ok()??.start();
        }
        let found = self.matcher.find_at(text, from).ok()??;
        Some(found.start()..found.end())
    }
}
