//! What the search of a document's lines leaves open: matches in its other text, and the parts that
//! have no text.

use std::io;
use std::ops::Range;

use super::collect::Block;
use super::crlf::RemovedCrs;
use super::finder::MatchFinder;
use super::scan::Origin;
use super::{SearchWorker, window};
use crate::request::{DocumentText, GrepOutput, Passages};
use crate::result::{Counts, UnshownMatch};

/// How many characters are quoted around a match in a document's unshown text: enough for a key
/// with its name.
const EXCERPT_CHARS: usize = 120;

/// Adds to `counts` what the search of a document's lines could not see: parts with no text, and
/// the first match in text that a read does not show. `has_match` says whether any line matched.
#[cold]
pub(super) fn report(
    worker: &mut SearchWorker<'_>,
    document: &DocumentText,
    origin: &Origin,
    has_match: bool,
    counts: &mut Counts,
) -> io::Result<()> {
    let searcher = worker.searcher;
    // Nothing more could change a list of files that has this one.
    if has_match && searcher.request.output == GrepOutput::Files {
        return Ok(());
    }
    if let Some(parts) = &document.unsearched {
        counts.document_gaps().add_unsearched(origin.shown(), parts.clone());
    }
    if searcher.regex.is_too_large_for_prose() {
        counts.document_gaps().is_pattern_exact = true;
    }
    if searcher.request.invert {
        return Ok(());
    }
    let mut found = first_match(worker, document, &document.unshown, origin)?;
    if found.is_none() && !has_match {
        found = first_match(worker, document, &document.stored, origin)?;
    }
    if let Some(found) = found {
        counts.document_gaps().add_unshown(found);
    }
    Ok(())
}

fn first_match(
    worker: &mut SearchWorker<'_>,
    document: &DocumentText,
    passages: &Passages,
    origin: &Origin,
) -> io::Result<Option<UnshownMatch>> {
    let (searcher, text) = (worker.searcher, passages.text.as_bytes());
    if text.is_empty() {
        return Ok(None);
    }
    let _permit = searcher.heavy_permit()?;
    let mut finder = match searcher.prose_finder(document) {
        Some(finder) => finder,
        None => {
            let matcher = worker.scratch.matchers.for_text(&searcher.regex, text);
            MatchFinder::exact(&searcher.regex, matcher, &searcher.stop)
        }
    };
    let found = finder.find_at(text, 0);
    searcher.check_stop()?;
    // A pattern such as `^` asks for lines, and not for any text.
    let Some(found) = found.filter(|found| !found.is_empty()) else { return Ok(None) };
    let place = passages.place_of(found.start).to_owned();
    Ok(Some(UnshownMatch { path: origin.shown(), place, excerpt: excerpt(text, found) }))
}

fn excerpt(text: &[u8], found: Range<usize>) -> String {
    let block = Block { text, crs: &RemovedCrs::default() };
    let start = block.line_at(found.start).start;
    let line = &text[start..block.line_at(found.end - 1).end];
    let focus = found.start - start..found.end - start;
    let kept = window::around(line, Some(&focus), EXCERPT_CHARS).map_or(line, |it| &line[it.bytes]);
    String::from_utf8_lossy(kept).trim().to_owned()
}
