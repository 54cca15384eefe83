//! Searching a whole file with a pattern that can span lines.

use std::io;

use grep_regex::RegexMatcher;

use super::Searcher;
use super::block::{BlockEnd, LineScratch, Progress};
use super::collect::Block;
use super::spans::Spans;
use crate::request::GrepOutput;
use crate::result::MatchEnd;

/// A multiline search hands on its lines when it has this many bytes of them.
const PAUSE_BYTES: usize = 256 << 10;

impl Searcher {
    /// Starts the search, or goes on after a pause. Also returns the length of the text without CRs.
    pub(super) fn search_across_lines(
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
                    self.replace(replacer, block.text, line.start, matches, &lines.found)?;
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
}
