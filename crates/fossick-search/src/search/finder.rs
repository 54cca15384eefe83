//! Finding one match after another in a whole text.

use std::ops::Range;

use fossick_text::line_end_after;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;

use crate::exec::Stop;
use crate::pattern::{ProseMatcher, Regex};

/// A regex cannot be interrupted, so it is given about this much text at once.
const STRETCH_BYTES: usize = 64 << 10;

pub(super) struct Finder<'a> {
    matcher: &'a RegexMatcher,
    prefilter: Option<&'a RegexMatcher>,
    /// The most line ends in a match. If there is no limit, the text is searched as one stretch.
    max_line_ends: Option<usize>,
    /// The matcher may match a line end, but such a match does not count.
    stays_in_line: bool,
    pub(super) stop: &'a Stop,
    /// Where the current stretch ends, and where a match that starts in it must have ended.
    stretch_end: usize,
    reach: usize,
}

impl<'a> Finder<'a> {
    /// `matcher` is one of `regex`'s own.
    pub(super) fn exact(regex: &Regex, matcher: &'a RegexMatcher, stop: &'a Stop) -> Self {
        let max_line_ends = if regex.spans_lines { None } else { Some(0) };
        let (prefilter, stays_in_line) = (None, false);
        Self { matcher, prefilter, max_line_ends, stays_in_line, stop, stretch_end: 0, reach: 0 }
    }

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

    /// A stretch has at least as many lines as are read past it, so no text is searched thrice.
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
