//! Searching one block of whole lines.

use std::io;
use std::ops::Range;
use std::time::Instant;

use fossick_outline::Language;
use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::RegexMatcher;
use grep_searcher::{SearcherBuilder, Sink, SinkMatch};

use super::collect::{Block, LineCollector, LineMatches};
use super::crlf::RemovedCrs;
use super::finder::MatchFinder;
use super::race::Race;
use super::ranges::{self, RangeFinder};
use super::replace::Replacer;
use super::spans::Spans;
use super::{Scratch, SearchWorker, Searcher, multiline};
use crate::pattern::{LineFilter, Regex};
use crate::request::{DocumentText, Grep, GrepOutput};

/// What has been found in one file so far.
pub(super) struct FileProgress {
    pub(super) lines: LineCollector,
    /// The number of matches so far, if the request wants files or counts and not lines.
    pub(super) count: u64,
    /// The file's programming language, if its definitions are wanted. The file is then searched as
    /// one block.
    pub(super) language: Option<Language>,
    /// The length of the last block that was searched, after CRs were removed from its line ends.
    pub(super) block_len: usize,
    pub(super) crs: RemovedCrs,
    /// Where a paused multiline search goes on, and the length of its text.
    pub(super) spans: Option<(Spans, usize)>,
}

/// What one thread reuses from line to line.
#[derive(Default)]
pub(super) struct LineScratch {
    line_searcher: Option<grep_searcher::Searcher>,
    pub(super) matches: LineMatches,
    pub(super) replacer: Replacer,
}

/// How the search of a block ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockEnd {
    /// The whole block has been searched.
    Searched,
    /// The rest of the file could not change the answer.
    HasEnough,
    /// The search paused part of the way. Searching the same block again goes on from there.
    Paused,
}

impl FileProgress {
    /// The progress at the start of a file, whose text begins at byte `offset`.
    #[inline]
    pub(super) fn new(request: &Grep, offset: usize) -> Self {
        let lines = LineCollector::new(request, offset);
        Self {
            lines,
            count: 0,
            language: None,
            block_len: 0,
            crs: RemovedCrs::default(),
            spans: None,
        }
    }

    /// Removes the CRs from the line ends of `text`, unless `regex` can match them. Returns the new
    /// length.
    pub(super) fn remove_crs(&mut self, regex: &Regex, text: &mut [u8]) -> usize {
        if regex.keeps_crs { text.len() } else { self.crs.strip(text) }
    }
}

/// A grep-searcher sink that gives each matching line's byte range to a closure, for as long as
/// that returns `true`.
struct EachLine<F>(F);

impl<F: FnMut(Range<usize>) -> io::Result<bool>> Sink for EachLine<F> {
    type Error = io::Error;

    #[inline]
    fn matched(&mut self, _: &grep_searcher::Searcher, line: &SinkMatch<'_>) -> io::Result<bool> {
        (self.0)(line.bytes_range_in_buffer())
    }
}

/// Searches the block `text`, which may lose its CRs, and adds what it finds to `progress`. The
/// block is part of `document`, if that is given, and `is_last` says whether it ends the file.
#[inline]
pub(super) fn search(
    worker: &mut SearchWorker<'_>,
    text: &mut [u8],
    document: Option<&DocumentText>,
    is_last: bool,
    progress: &mut FileProgress,
) -> io::Result<BlockEnd> {
    let searcher @ Searcher { request, regex, stop, .. } = worker.searcher;
    if request.max_count == Some(0) {
        return Ok(BlockEnd::HasEnough);
    }
    let Scratch { matchers, race, lines: scratch, .. } = &mut *worker.scratch;
    let (len, end) = if let Some(finder) = document.and_then(|it| searcher.prose_finder(it)) {
        multiline::search(searcher, finder, text, progress, scratch)?
    } else if regex.spans_lines {
        let finder = MatchFinder::exact(regex, matchers.for_text(regex, text), stop);
        multiline::search(searcher, finder, text, progress, scratch)?
    } else {
        let matcher = matchers.for_text(regex, text);
        LineSearch { searcher, matcher, progress, scratch }.run(text, race)?
    };
    if request.output == GrepOutput::Lines && end == BlockEnd::Searched {
        let block = Block { text: &text[..len], crs: &progress.crs };
        progress.lines.end_block(request, block, is_last);
    }
    progress.block_len = len;
    Ok(if progress.lines.is_full() { BlockEnd::HasEnough } else { end })
}

/// The search of one block for a pattern that matches within single lines.
struct LineSearch<'a> {
    searcher: &'a Searcher,
    /// This thread's matcher for the searcher's regex.
    matcher: &'a RegexMatcher,
    progress: &'a mut FileProgress,
    scratch: &'a mut LineScratch,
}

impl LineSearch<'_> {
    /// Searches `text`, with or without the filter that rules lines out, as `race` says. Also
    /// returns the length of the text, which is less if CRs were removed.
    #[inline]
    fn run(&mut self, text: &mut [u8], race: &mut Race) -> io::Result<(usize, BlockEnd)> {
        let regex = &self.searcher.regex;
        if !regex.can_filter_lines {
            return self.search_all_lines(text);
        }
        let filter = if race.uses_filter() { regex.line_filter() } else { None };
        let start = Instant::now();
        let searched = match filter {
            Some(filter) => self.search_candidates(filter, text)?,
            None => self.search_all_lines(text)?,
        };
        race.record(text.len(), start.elapsed());
        Ok(searched)
    }

    /// Searches every line of `text` with the regex. Also returns the text's new length.
    #[inline]
    fn search_all_lines(&mut self, text: &mut [u8]) -> io::Result<(usize, BlockEnd)> {
        let Searcher { request, regex, .. } = self.searcher;
        // Most blocks have no match, and cost only this one pass.
        let mut first = 0;
        if !regex.is_anchored_to_line_end && !request.invert {
            match self.matcher.find_candidate_line(text) {
                Ok(Some(LineMatchKind::Candidate(at) | LineMatchKind::Confirmed(at))) => first = at,
                _ => {
                    self.progress.crs.clear();
                    return Ok((text.len(), BlockEnd::Searched));
                }
            }
        }
        let len = self.progress.remove_crs(regex, text);
        let block = Block { text: &text[..len], crs: &self.progress.crs };
        // Removing CRs has moved the first candidate.
        let from = if block.crs.is_empty() { block.line_at(first).start } else { 0 };
        Ok((len, self.search_lines(&text[..len], from..len)?))
    }

    /// Searches only the lines of `text` that `filter` does not rule out. Also returns the text's
    /// new length.
    fn search_candidates(
        &mut self,
        filter: &LineFilter,
        text: &mut [u8],
    ) -> io::Result<(usize, BlockEnd)> {
        let len = self.progress.remove_crs(&self.searcher.regex, text);
        let candidates = filter.candidates(&text[..len]);
        if candidates.iter().any(|lines| has_stray_line_start(&text[lines.clone()])) {
            if self.progress.crs.is_empty() {
                return self.search_all_lines(text);
            }
            return Ok((len, self.search_lines(&text[..len], 0..len)?));
        }
        for lines in candidates {
            let end = self.search_lines(&text[..len], lines)?;
            if end != BlockEnd::Searched {
                return Ok((len, end));
            }
        }
        Ok((len, BlockEnd::Searched))
    }

    /// Searches the whole lines that are `within` a block's `text`.
    #[inline]
    fn search_lines(&mut self, text: &[u8], within: Range<usize>) -> io::Result<BlockEnd> {
        let Self { searcher, matcher, .. } = *self;
        let (request, from) = (&searcher.request, within.start);
        let FileProgress { lines, count, crs, .. } = self.progress;
        let LineScratch { line_searcher, matches, replacer } = self.scratch;
        let range_finder = RangeFinder { searcher, matcher };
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
                    let mut in_line = 0;
                    range_finder.each_match(bytes, |_| {
                        in_line += 1;
                        !searcher.stop.is_set()
                    });
                    *count += in_line.max(1);
                }
                GrepOutput::Count => *count += 1,
                GrepOutput::Lines => {
                    range_finder.find(bytes, &mut matches.ranges, lines.room);
                    searcher.check_stop()?;
                    ranges::trim(request, matches, lines.room)?;
                    let text = range_finder.without_line_end(bytes);
                    replacer.replace(searcher, text, 0, matches, &lines.found)?;
                    lines.matched(request, block, line, matches);
                }
            }
            lines.count_matches(1);
            if lines.is_full() {
                end = BlockEnd::HasEnough;
            }
            searcher.check_stop()?;
            Ok(end == BlockEnd::Searched)
        };
        if searcher.regex.has_explicit_cr {
            each_line_with_its_end(range_finder, &text[within], on_line)?;
        } else {
            let line_searcher = line_searcher.get_or_insert_with(|| {
                let mut builder = SearcherBuilder::new();
                // It is given only slices, so it needs no buffer of its own.
                builder.heap_limit(Some(1));
                if let Some(line_end) = matcher.line_terminator() {
                    builder.line_terminator(line_end);
                }
                builder.line_number(false).bom_sniffing(false).invert_match(request.invert).build()
            });
            line_searcher.search_slice(matcher, &text[within], EachLine(on_line))?;
        }
        Ok(end)
    }
}

/// Gives `on_line` each selected line of `text`, for a pattern that spells out a CR. grep-searcher
/// would hide the LF, which the pattern needs to tell the CR of a line end from any other.
fn each_line_with_its_end(
    range_finder: RangeFinder<'_>,
    text: &[u8],
    mut on_line: impl FnMut(Range<usize>) -> io::Result<bool>,
) -> io::Result<()> {
    let mut start = 0;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let mut is_match = false;
        range_finder.each_match(line, |_| {
            is_match = true;
            false
        });
        if is_match != range_finder.searcher.request.invert && !on_line(start..start + line.len())?
        {
            break;
        }
        start += line.len();
    }
    Ok(())
}

/// Whether any of `lines` starts with a UTF-8 continuation byte. A word boundary after that byte
/// looks past it at the LF, so whether the line matches depends on where the search began. Such a
/// block is searched without the line filter, so that the answer does not depend on timing.
fn has_stray_line_start(lines: &[u8]) -> bool {
    !lines.is_ascii()
        && lines.split(|&byte| byte == b'\n').any(|line| matches!(line, [0x80..=0xBF, ..]))
}
