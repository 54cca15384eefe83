//! Searching one block of whole lines.

use std::io;
use std::ops::Range;
use std::time::Instant;

use fossick_outline::Language;
use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::RegexMatcher;
use grep_searcher::{SearcherBuilder, Sink, SinkMatch};

use super::collect::{Block, Collector, LineMatches};
use super::crlf::RemovedCrs;
use super::finder::Finder;
use super::replace::Replacer;
use super::spans::Spans;
use super::{Scratch, Searcher};
use crate::pattern::LineFilter;
use crate::request::{DocumentText, Grep, GrepOutput};

/// What has been found in one file so far.
pub(super) struct Progress {
    pub(super) lines: Collector,
    /// Used in place of `lines` when those are not wanted.
    pub(super) count: u64,
    /// Set if definitions are wanted, and the file is searched as one block.
    pub(super) language: Option<Language>,
    /// The length of the last block that was searched, without the CRs that were removed.
    pub(super) block_len: usize,
    pub(super) crs: RemovedCrs,
    /// Set while a multiline search is paused, with the length of its text.
    pub(super) spans: Option<(Spans, usize)>,
}

/// What one thread reuses from line to line.
#[derive(Default)]
pub(super) struct LineScratch {
    searcher: Option<grep_searcher::Searcher>,
    pub(super) matches: LineMatches,
    pub(super) replacer: Replacer,
}

/// How the search of a block ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockEnd {
    Searched,
    /// The rest of the file could not change the answer.
    HasEnough,
    /// Search the same block again to go on.
    Paused,
}

impl Progress {
    /// `offset` is where the text starts in the file.
    #[inline]
    pub(super) fn new(request: &Grep, offset: usize) -> Self {
        let lines = Collector::new(request, offset);
        Self {
            lines,
            count: 0,
            language: None,
            block_len: 0,
            crs: RemovedCrs::default(),
            spans: None,
        }
    }
}

/// Gives each matching line's place in the slice to a closure, for as long as that returns `true`.
struct EachLine<F>(F);

impl<F: FnMut(Range<usize>) -> io::Result<bool>> Sink for EachLine<F> {
    type Error = io::Error;

    #[inline]
    fn matched(&mut self, _: &grep_searcher::Searcher, line: &SinkMatch<'_>) -> io::Result<bool> {
        (self.0)(line.bytes_range_in_buffer())
    }
}

impl Searcher {
    /// This may remove the CRs from `text`.
    #[inline]
    pub(super) fn search_block(
        &self,
        text: &mut [u8],
        document: Option<&DocumentText>,
        is_last: bool,
        progress: &mut Progress,
        scratch: &mut Scratch,
    ) -> io::Result<BlockEnd> {
        if self.request.max_count == Some(0) {
            return Ok(BlockEnd::HasEnough);
        }
        let Scratch { matchers, race, lines: scratch, .. } = scratch;
        let (len, end) = if let Some(finder) = document.and_then(|it| self.prose_finder(it)) {
            self.search_across_lines(finder, text, progress, scratch)?
        } else if self.regex.spans_lines {
            let finder =
                Finder::exact(&self.regex, matchers.for_text(&self.regex, text), &self.stop);
            self.search_across_lines(finder, text, progress, scratch)?
        } else if self.regex.can_filter_lines {
            let matcher = matchers.for_text(&self.regex, text);
            let filter = if race.uses_filter() { self.regex.line_filter() } else { None };
            let start = Instant::now();
            let searched = match filter {
                Some(filter) => self.search_candidates(filter, matcher, text, progress, scratch)?,
                None => self.search_all_lines(matcher, text, progress, scratch)?,
            };
            race.record(text.len(), start.elapsed());
            searched
        } else {
            self.search_all_lines(matchers.for_text(&self.regex, text), text, progress, scratch)?
        };
        if self.request.output == GrepOutput::Lines && end == BlockEnd::Searched {
            let block = Block { text: &text[..len], crs: &progress.crs };
            progress.lines.end_block(&self.request, block, is_last);
        }
        progress.block_len = len;
        Ok(if progress.lines.is_full() { BlockEnd::HasEnough } else { end })
    }

    /// Returns the text's new length.
    pub(super) fn remove_crs(&self, text: &mut [u8], progress: &mut Progress) -> usize {
        if self.regex.has_explicit_cr { text.len() } else { progress.crs.strip(text) }
    }

    /// Also returns the length of the text, which is less if CRs were removed.
    #[inline]
    fn search_all_lines(
        &self,
        matcher: &RegexMatcher,
        text: &mut [u8],
        progress: &mut Progress,
        scratch: &mut LineScratch,
    ) -> io::Result<(usize, BlockEnd)> {
        // Most blocks have no match, and cost only this one pass.
        let mut first = 0;
        if !self.regex.is_anchored_to_line_end && !self.request.invert {
            match matcher.find_candidate_line(text) {
                Ok(Some(LineMatchKind::Candidate(at) | LineMatchKind::Confirmed(at))) => first = at,
                _ => {
                    progress.crs.clear();
                    return Ok((text.len(), BlockEnd::Searched));
                }
            }
        }
        let len = self.remove_crs(text, progress);
        let block = Block { text: &text[..len], crs: &progress.crs };
        // Removing CRs has moved the first candidate.
        let from = if block.crs.is_empty() { block.line_at(first).start } else { 0 };
        Ok((len, self.search_lines(matcher, &text[..len], from..len, progress, scratch)?))
    }

    /// Does the same, but searches only the lines that `filter` does not rule out.
    fn search_candidates(
        &self,
        filter: &LineFilter,
        matcher: &RegexMatcher,
        text: &mut [u8],
        progress: &mut Progress,
        scratch: &mut LineScratch,
    ) -> io::Result<(usize, BlockEnd)> {
        let len = self.remove_crs(text, progress);
        let candidates = filter.candidates(&text[..len]);
        if candidates.iter().any(|lines| has_stray_line_start(&text[lines.clone()])) {
            if progress.crs.is_empty() {
                return self.search_all_lines(matcher, text, progress, scratch);
            }
            return Ok((len, self.search_lines(matcher, &text[..len], 0..len, progress, scratch)?));
        }
        for lines in candidates {
            let end = self.search_lines(matcher, &text[..len], lines, progress, scratch)?;
            if end != BlockEnd::Searched {
                return Ok((len, end));
            }
        }
        Ok((len, BlockEnd::Searched))
    }

    /// Searches the whole lines that are `within` a block's `text`.
    #[inline]
    fn search_lines(
        &self,
        matcher: &RegexMatcher,
        text: &[u8],
        within: Range<usize>,
        progress: &mut Progress,
        scratch: &mut LineScratch,
    ) -> io::Result<BlockEnd> {
        let (request, from) = (&self.request, within.start);
        let Progress { lines, count, crs, .. } = progress;
        let LineScratch { searcher, matches, replacer } = scratch;
        let block = Block { text, crs };

        let mut end = BlockEnd::Searched;
        let on_line = |line: Range<usize>| {
            let line = from + line.start..from + line.end;
            let bytes = &block.text[line.clone()];
            match request.output {
                GrepOutput::Files => {
                    *count = 1;
                    end = BlockEnd::HasEnough;
                }
                GrepOutput::Count if request.only_matching && !request.invert => {
                    self.each_match(matcher, bytes, |_| {
                        *count += 1;
                        !self.stop.is_set()
                    });
                }
                GrepOutput::Count => *count += 1,
                GrepOutput::Lines => {
                    self.find_ranges(matcher, bytes, &mut matches.ranges, lines.room);
                    self.check_stop()?;
                    self.trim_ranges(matches, lines.room)?;
                    let text = bytes.strip_suffix(b"\n").unwrap_or(bytes);
                    self.replace(replacer, text, 0, matches, &lines.found)?;
                    lines.matched(request, block, line, matches);
                }
            }
            lines.count_matches(1);
            if lines.is_full() {
                end = BlockEnd::HasEnough;
            }
            self.check_stop()?;
            Ok(end == BlockEnd::Searched)
        };
        if self.regex.has_explicit_cr {
            self.each_line_with_its_end(matcher, &text[within], on_line)?;
        } else {
            let searcher = searcher.get_or_insert_with(|| {
                let mut builder = SearcherBuilder::new();
                // It is given only slices, so it needs no buffer of its own.
                builder.heap_limit(Some(1));
                builder.line_number(false).bom_sniffing(false).invert_match(request.invert).build()
            });
            searcher.search_slice(matcher, &text[within], EachLine(on_line))?;
        }
        Ok(end)
    }

    /// For a pattern with an explicit CR. grep-searcher would hide the LF from it, and the pattern
    /// needs that to tell the CR of a line end from any other.
    fn each_line_with_its_end(
        &self,
        matcher: &RegexMatcher,
        text: &[u8],
        mut on_line: impl FnMut(Range<usize>) -> io::Result<bool>,
    ) -> io::Result<()> {
        let mut start = 0;
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let mut is_match = false;
            self.each_match(matcher, line, |_| {
                is_match = true;
                false
            });
            if is_match != self.request.invert && !on_line(start..start + line.len())? {
                break;
            }
            start += line.len();
        }
        Ok(())
    }
}

/// Whether a line starts with a UTF-8 continuation byte. A word boundary after that byte looks past
/// it at the LF, so whether the line matches depends on where the search began. Such a block is
/// searched as it would be with no filter, so that the answer does not depend on timing.
fn has_stray_line_start(lines: &[u8]) -> bool {
    !lines.is_ascii()
        && lines.split(|&byte| byte == b'\n').any(|line| matches!(line, [0x80..=0xBF, ..]))
}
