//! Searching a whole text for matches that can span lines: those of a multiline pattern, and those
//! that a document has wrapped.

use std::io;

use super::Searcher;
use super::block::{BlockEnd, LineScratch, Progress};
use super::collect::Block;
use super::finder::Finder;
use super::spans::Spans;
use crate::request::GrepOutput;
use crate::result::MatchEnd;

/// A multiline search hands on its lines when it has this many bytes of them.
const PAUSE_BYTES: usize = 256 << 10;

impl Searcher {
    /// Starts the search, or goes on after a pause. Also returns the length of the text without CRs.
    pub(super) fn search_across_lines(
        &self,
        mut finder: Finder<'_>,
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
        // A pattern for single lines is answered in lines, even where its match is wrapped.
        let is_by_line = !self.regex.spans_lines;
        let needs_lines = match request.output {
            GrepOutput::Lines => true,
            GrepOutput::Count => is_by_line && !request.only_matching,
            GrepOutput::Files => false,
        };
        loop {
            matches.clear();
            let found = if request.invert && is_by_line {
                spans.next_untouched_line(&mut finder, block, matches)
            } else if request.invert {
                spans.next_other_line(&mut finder, block)
            } else if needs_lines {
                spans.next_line(&mut finder, block, matches)
            } else {
                spans.next_match(&mut finder, block.text)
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
                    let count = if is_by_line {
                        let text = &block.text[line.start..block.end_without_lf(&line)];
                        self.replace(replacer, text, 0, matches, &lines.found)?;
                        1
                    } else {
                        self.replace(replacer, block.text, line.start, matches, &lines.found)?;
                        // A match counts where it ends, so that `max_count` never cuts one short.
                        let unfinished = usize::from(matches.end == MatchEnd::InLaterLine);
                        matches.ranges.len().max(1) - unfinished
                    };
                    lines.matched(request, block, line, matches);
                    lines.count_matches(count);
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
}
