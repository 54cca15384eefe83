//! Searching a whole text for matches that can span lines: those of a multiline pattern, and those
//! that a document has wrapped.

use std::io;

use super::block::{BlockEnd, FileProgress, LineScratch};
use super::collect::Block;
use super::finder::MatchFinder;
use super::spans::Spans;
use super::{Searcher, ranges};
use crate::request::GrepOutput;
use crate::result::MatchEnd;

/// How many bytes of lines a multiline search gathers before it pauses to hand them on.
const PAUSE_BYTES: usize = 256 << 10;

/// Searches the whole `text` for matches that can span lines, or goes on after a pause. Also
/// returns the length of the text without its CRs.
pub(super) fn search(
    searcher: &Searcher,
    mut finder: MatchFinder<'_>,
    text: &mut [u8],
    progress: &mut FileProgress,
    scratch: &mut LineScratch,
) -> io::Result<(usize, BlockEnd)> {
    let (request, LineScratch { matches, replacer, .. }) = (&searcher.request, scratch);
    let (mut spans, len) = match progress.spans.take() {
        Some(paused) => paused,
        None => (Spans::default(), progress.remove_crs(&searcher.regex, text)),
    };
    let block = Block { text: &text[..len], crs: &progress.crs };
    // A pattern for single lines is answered in lines, even where its match is wrapped.
    let is_by_line = !searcher.regex.spans_lines;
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
        searcher.check_stop()?;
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
                ranges::trim(request, matches, lines.room)?;
                let count = if is_by_line {
                    let text = &block.text[line.start..block.end_without_lf(&line)];
                    replacer.replace(searcher, text, 0, matches, &lines.found)?;
                    1
                } else {
                    replacer.replace(searcher, block.text, line.start, matches, &lines.found)?;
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
