//! Searching one block of whole lines.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use fossick_outline::Language;
use fossick_text::without_line_end;
use grep_matcher::{LineMatchKind, Match, Matcher};
use grep_regex::RegexMatcher;
use grep_searcher::{SearcherBuilder, Sink, SinkMatch};

use super::collect::{Block, Collector, LineMatches};
use super::crlf::RemovedCrs;
use super::replace::Replacer;
use super::spans::Spans;
use super::{Scratch, Searcher};
use crate::limits::MATCHES_PER_LINE;
use crate::pattern::LineFilter;
use crate::request::{Grep, GrepOutput};
use crate::result::{MatchEnd, SourceText};

/// A multiline search hands on its lines when it has this many bytes of them.
const PAUSE_BYTES: usize = 256 << 10;

/// What has been found in one file so far.
pub(super) struct Progress {
    pub(super) lines: Collector,
    /// Used in place of `lines` when those are not wanted.
    pub(super) count: u64,
    /// Set if definitions are wanted, and the file is searched as one block.
    pub(super) language: Option<Language>,
    /// A copy of that block, once it has a match.
    pub(super) source: Option<Arc<SourceText>>,
    crs: RemovedCrs,
    /// Set while a multiline search is paused, with the length of its text.
    spans: Option<(Spans, usize)>,
}

/// What one thread reuses from line to line.
#[derive(Default)]
pub(super) struct LineScratch {
    searcher: Option<grep_searcher::Searcher>,
    matches: LineMatches,
    replacer: Replacer,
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
            source: None,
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
        is_last: bool,
        progress: &mut Progress,
        scratch: &mut Scratch,
    ) -> io::Result<BlockEnd> {
        if self.request.max_count == Some(0) {
            return Ok(BlockEnd::HasEnough);
        }
        let Scratch { matchers, race, lines: scratch, .. } = scratch;
        let matcher = matchers.for_text(&self.regex, text);
        let (len, end) = if self.regex.spans_lines {
            self.search_across_lines(matcher, text, progress, scratch)?
        } else if self.regex.can_filter_lines {
            let filter = if race.uses_filter() { self.regex.line_filter() } else { None };
            let start = Instant::now();
            let searched = match filter {
                Some(filter) => self.search_candidates(filter, matcher, text, progress, scratch)?,
                None => self.search_all_lines(matcher, text, progress, scratch)?,
            };
            race.record(text.len(), start.elapsed());
            searched
        } else {
            self.search_all_lines(matcher, text, progress, scratch)?
        };
        if self.request.output == GrepOutput::Lines && end == BlockEnd::Searched {
            let block = Block { text: &text[..len], crs: &progress.crs };
            progress.lines.end_block(&self.request, block, is_last);
        }
        if progress.lines.found.count > 0
            && let Some(language) = progress.language.take()
        {
            progress.source = Some(Arc::new(SourceText { language, text: text[..len].to_vec() }));
        }
        Ok(if progress.lines.is_full() { BlockEnd::HasEnough } else { end })
    }

    /// Returns the text's new length.
    fn remove_crs(&self, text: &mut [u8], progress: &mut Progress) -> usize {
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
                    self.replace(replacer, bytes.strip_suffix(b"\n").unwrap_or(bytes), 0, matches)?;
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

    /// Gives `take` each match in `line`, which has its line end, for as long as it returns `true`.
    #[inline]
    fn each_match(&self, matcher: &RegexMatcher, line: &[u8], mut take: impl FnMut(Match) -> bool) {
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
    fn find_ranges(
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
        let (max_count, max_distance) = if request.only_matching {
            (room.min(MATCHES_PER_LINE + 1), usize::MAX)
        } else {
            // A long line is cut to a window around its first match.
            let window = request.max_line_chars.unwrap_or(usize::MAX);
            (MATCHES_PER_LINE, window.saturating_mul(char::MAX_LEN_UTF8))
        };
        self.each_match(matcher, line, |found| {
            ranges.push(found.start()..found.end());
            let distance = found.start() - ranges[0].start;
            ranges.len() < max_count && distance <= max_distance && !self.stop.is_set()
        });
    }

    /// Drops the ranges that there is no `room` for. Fails if more are needed than a line may have.
    #[inline]
    fn trim_ranges(&self, matches: &mut LineMatches, room: usize) -> io::Result<()> {
        matches.ranges.truncate(if self.request.only_matching { room } else { MATCHES_PER_LINE });
        if matches.ranges.len() > MATCHES_PER_LINE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(())
    }

    /// Searches a whole file with a pattern that can span lines, or goes on doing so.
    fn search_across_lines(
        &self,
        matcher: &RegexMatcher,
        text: &mut [u8],
        progress: &mut Progress,
        scratch: &mut LineScratch,
    ) -> io::Result<(usize, BlockEnd)> {
        let (request, LineScratch { matches, replacer, .. }) = (&self.request, scratch);
        let (mut spans, len) = match progress.spans.take() {
            Some(paused) => paused,
            None => (Spans::default(), self.remove_crs(text, progress)),
        };
        let block = Block { text: &text[..len], crs: &progress.crs };
        loop {
            matches.clear();
            let found = if request.invert {
                spans.next_other_line(matcher, block, &self.stop)
            } else if request.output == GrepOutput::Lines {
                spans.next_line(matcher, block, matches, &self.stop)
            } else {
                spans.next_match(matcher, block.text)
            };
            self.check_stop()?;
            let Some(line) = found else { return Ok((len, BlockEnd::Searched)) };
            match request.output {
                GrepOutput::Files => {
                    progress.count = 1;
                    return Ok((len, BlockEnd::HasEnough));
                }
                GrepOutput::Count => {
                    progress.count += 1;
                    progress.lines.count_matches(1);
                }
                GrepOutput::Lines => {
                    let lines = &mut progress.lines;
                    self.trim_ranges(matches, lines.room)?;
                    self.replace(replacer, block.text, line.start, matches)?;
                    lines.matched(request, block, line, matches);
                    // A match counts where it ends, so that `max_count` never cuts one short.
                    let unfinished = usize::from(matches.end == MatchEnd::InLaterLine);
                    lines.count_matches(matches.ranges.len().max(1) - unfinished);
                }
            }
            if progress.lines.is_full() {
                return Ok((len, BlockEnd::HasEnough));
            }
            if progress.lines.found.bytes() > PAUSE_BYTES {
                progress.spans = Some((spans, len));
                return Ok((len, BlockEnd::Paused));
            }
        }
    }

    #[inline]
    fn check_stop(&self) -> io::Result<()> {
        self.stop.check().map_err(io::Error::other)
    }
}

/// Whether a line starts with a UTF-8 continuation byte. A word boundary after that byte looks past
/// it at the LF, so whether the line matches depends on where the search began. Such a block is
/// searched as it would be with no filter, so that the answer does not depend on timing.
fn has_stray_line_start(lines: &[u8]) -> bool {
    !lines.is_ascii()
        && lines.split(|&byte| byte == b'\n').any(|line| matches!(line, [0x80..=0xBF, ..]))
}
