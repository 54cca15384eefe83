//! Searching one block of whole lines.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use fossick_text::without_line_end;
use grep_matcher::{LineMatchKind, Match, Matcher};
use grep_regex::RegexMatcher;
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};

use super::collect::{Block, Collector};
use super::crlf::RemovedCrs;
use super::scan::{Break, Grepper, Scratch};
use super::spans::Spans;
use super::{Grep, GrepOutput};
use crate::DocumentText;
use crate::cancel::Stop;
use crate::limits::MATCHES_PER_LINE;
use crate::run::Turn;

/// What has been found in one file so far.
pub(super) struct Progress {
    pub(super) lines: Collector,
    /// Used in place of `lines` when those are not wanted.
    pub(super) count: u64,
    /// The file is in the tally of searched files.
    pub(super) is_counted: bool,
    /// Set if the text is a document's.
    pub(super) document: Option<Arc<DocumentText>>,
    crs: RemovedCrs,
    /// Set while a multiline search is under way, with the length of its text.
    spans: Option<(Spans, usize)>,
}

/// Whether the rest of the file could change the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    More,
    NoMore,
}

impl Progress {
    #[inline]
    pub(super) fn new(request: &Grep, offset: usize, document: Option<Arc<DocumentText>>) -> Self {
        let lines = Collector::new(request, offset);
        Self {
            lines,
            count: 0,
            is_counted: false,
            document,
            crs: RemovedCrs::default(),
            spans: None,
        }
    }
}

/// Hands a `Searcher`'s matching lines to a closure, by their place in the slice.
struct EachLine<F>(F);

impl<F: FnMut(Range<usize>) -> bool> Sink for EachLine<F> {
    type Error = io::Error;

    #[inline]
    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> io::Result<bool> {
        Ok((self.0)(line.bytes_range_in_buffer()))
    }
}

impl Grepper {
    #[inline]
    pub(super) fn search_block(
        &self,
        text: &mut [u8],
        is_last: bool,
        progress: &mut Progress,
        scratch: &mut Scratch,
        turn: &Turn<'_, Self>,
    ) -> Result<Wanted, Break> {
        let request = &self.request;
        let (len, wanted) = match self.pattern.spans_lines {
            true => self.search_whole(text, progress, scratch, turn)?,
            false => self.search_lines(text, progress, scratch, turn.stop)?,
        };
        if request.output == GrepOutput::Lines && wanted == Wanted::More {
            progress.lines.end_block(
                request,
                Block { text: &text[..len], crs: &progress.crs },
                is_last,
            );
        }
        Ok(if progress.lines.room == 0 { Wanted::NoMore } else { wanted })
    }

    fn strip(&self, text: &mut [u8], progress: &mut Progress) -> usize {
        if self.pattern.wants_cr { text.len() } else { progress.crs.strip(text) }
    }

    /// Returns the length of the text, which is less if CRs were removed.
    #[inline]
    fn search_lines(
        &self,
        text: &mut [u8],
        progress: &mut Progress,
        scratch: &mut Scratch,
        stop: &Stop,
    ) -> Result<(usize, Wanted), Break> {
        let request = &self.request;
        // Most blocks have no match, and cost only this one pass.
        let mut first = 0;
        if !self.pattern.minds_line_ends && !request.invert {
            match scratch.matcher.find_candidate_line(text) {
                Ok(Some(LineMatchKind::Candidate(at) | LineMatchKind::Confirmed(at))) => first = at,
                _ => {
                    progress.crs.clear();
                    return Ok((text.len(), Wanted::More));
                }
            }
        }
        let len = self.strip(text, progress);
        let Progress { lines, count, crs, .. } = progress;
        let block = Block { text: &text[..len], crs };
        let from = if crs.is_empty() { block.line_at(first).start } else { 0 };
        let Scratch { matcher, searcher, ranges, .. } = scratch;
        let searcher = searcher.get_or_insert_with(|| {
            let mut builder = SearcherBuilder::new();
            builder.line_number(false).bom_sniffing(false).invert_match(request.invert).build()
        });
        let mut outcome = Ok(Wanted::More);
        let mut each_line = |line: Range<usize>| {
            let line = from + line.start..from + line.end;
            let bytes = &block.text[line.clone()];
            match request.output {
                GrepOutput::Files => (*count, outcome) = (1, Ok(Wanted::NoMore)),
                GrepOutput::Count if request.only_matching && !request.invert => {
                    self.each_match(matcher, bytes, |_| {
                        *count += 1;
                        !stop.is_set()
                    });
                }
                GrepOutput::Count => *count += 1,
                GrepOutput::Lines => {
                    self.find_ranges(matcher, bytes, ranges, lines.room, stop);
                    if !stop.is_set() {
                        outcome = self.take_line(lines, block, line, ranges);
                    }
                }
            }
            matches!(outcome, Ok(Wanted::More)) && !stop.is_set()
        };
        if self.pattern.wants_cr {
            // A `Searcher` would drop the LF, by which the pattern knows a line end's CR.
            let mut start = 0;
            for line in block.text[from..].split_inclusive(|&byte| byte == b'\n') {
                let mut is_match = false;
                self.each_match(matcher, line, |_| {
                    is_match = true;
                    false
                });
                if is_match != request.invert && !each_line(start..start + line.len()) {
                    break;
                }
                start += line.len();
            }
        } else {
            searcher.search_slice(&*matcher, &block.text[from..], EachLine(each_line))?;
        }
        stop.check()?;
        Ok((len, outcome?))
    }

    /// Gives `take` each match in `line`, which has its line end, for as long as it returns `true`.
    #[inline]
    fn each_match(&self, matcher: &RegexMatcher, line: &[u8], mut take: impl FnMut(Match) -> bool) {
        let without_lf = line.strip_suffix(b"\n").unwrap_or(line);
        // Between a CR and its LF, there is no place for a match to start.
        let (searched, last_start) = if self.pattern.wants_cr {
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
        stop: &Stop,
    ) {
        let request = &self.request;
        ranges.clear();
        let reach = match request.max_line_chars {
            _ if request.invert => return,
            _ if request.only_matching => usize::MAX,
            Some(chars) => chars.saturating_mul(4),
            None if request.match_ranges => usize::MAX,
            None => return,
        };
        let most =
            if request.only_matching { room.min(MATCHES_PER_LINE + 1) } else { MATCHES_PER_LINE };
        self.each_match(matcher, line, |found| {
            ranges.push(found.start()..found.end());
            ranges.len() < most && found.start() - ranges[0].start <= reach && !stop.is_set()
        });
    }

    fn take_line(
        &self,
        lines: &mut Collector,
        block: Block<'_>,
        line: Range<usize>,
        ranges: &[Range<usize>],
    ) -> io::Result<Wanted> {
        let kept = if self.request.only_matching { lines.room } else { MATCHES_PER_LINE };
        let ranges = &ranges[..ranges.len().min(kept)];
        if ranges.len() > MATCHES_PER_LINE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        lines.matched(&self.request, block, line, ranges);
        Ok(if lines.room == 0 { Wanted::NoMore } else { Wanted::More })
    }

    /// Searches a whole file with a pattern that can span lines, or goes on doing so.
    fn search_whole(
        &self,
        text: &mut [u8],
        progress: &mut Progress,
        scratch: &mut Scratch,
        turn: &Turn<'_, Self>,
    ) -> Result<(usize, Wanted), Break> {
        /// Lines to gather before they are handed on.
        const PAUSE_BYTES: usize = 256 << 10;
        let (request, Scratch { matcher, ranges, .. }) = (&self.request, scratch);
        let (mut spans, len) = match progress.spans.take() {
            Some(under_way) => under_way,
            None => (Spans::default(), self.strip(text, progress)),
        };
        let block = Block { text: &text[..len], crs: &progress.crs };
        loop {
            turn.stop.check()?;
            ranges.clear();
            let found = match request.output {
                _ if request.invert => spans.next_other_line(matcher, block, turn.stop)?,
                GrepOutput::Lines => spans.next_line(matcher, block, ranges, turn.stop)?,
                _ => spans.next_match(matcher, block.text),
            };
            let Some(line) = found else { return Ok((len, Wanted::More)) };
            if request.output != GrepOutput::Lines {
                progress.count += 1;
                if request.output == GrepOutput::Files {
                    return Ok((len, Wanted::NoMore));
                }
                continue;
            }
            if self.take_line(&mut progress.lines, block, line, ranges)? == Wanted::NoMore {
                return Ok((len, Wanted::NoMore));
            } else if progress.lines.found.bytes() > PAUSE_BYTES {
                progress.spans = Some((spans, len));
                return Err(Break::Pause { until_first: false });
            }
        }
    }
}
