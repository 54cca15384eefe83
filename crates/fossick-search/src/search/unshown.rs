//! What the search of a document's lines leaves open: matches in its other text, and the parts that
//! have no text.

use std::io;
use std::ops::Range;

use super::collect::Block;
use super::crlf::RemovedCrs;
use super::finder::Finder;
use super::scan::Source;
use super::{Scratch, Searcher, window};
use crate::request::{DocumentText, GrepOutput, Passages};
use crate::result::{Counts, UnshownMatch};

/// Enough of a line to show a key with its name.
const EXCERPT_CHARS: usize = 120;

impl Searcher {
    /// Call once the document's lines have been searched. `has_match` says whether any matched.
    #[cold]
    pub(super) fn report_unshown(
        &self,
        document: &DocumentText,
        source: &Source,
        has_match: bool,
        scratch: &mut Scratch,
        counts: &mut Counts,
    ) -> io::Result<()> {
        // Nothing more could change a list of files that has this one.
        if has_match && self.request.output == GrepOutput::Files {
            return Ok(());
        }
        if let Some(parts) = &document.unsearched {
            counts.document_gaps().add_unsearched(source.shown(), parts.clone());
        }
        if self.regex.is_too_large_for_prose() {
            counts.document_gaps().is_pattern_exact = true;
        }
        if self.request.invert {
            return Ok(());
        }
        let mut found = self.first_match(document, &document.unshown, source, scratch)?;
        if found.is_none() && !has_match {
            found = self.first_match(document, &document.stored, source, scratch)?;
        }
        if let Some(found) = found {
            counts.document_gaps().add_unshown(found);
        }
        Ok(())
    }

    fn first_match(
        &self,
        document: &DocumentText,
        passages: &Passages,
        source: &Source,
        scratch: &mut Scratch,
    ) -> io::Result<Option<UnshownMatch>> {
        let text = passages.text.as_bytes();
        if text.is_empty() {
            return Ok(None);
        }
        let _permit = self.heavy_permit()?;
        let mut finder = match self.prose_finder(document) {
            Some(finder) => finder,
            None => {
                Finder::exact(&self.regex, scratch.matchers.for_text(&self.regex, text), &self.stop)
            }
        };
        let found = finder.find_at(text, 0);
        self.check_stop()?;
        // A pattern such as `^` asks for lines, and not for any text.
        let Some(found) = found.filter(|found| !found.is_empty()) else { return Ok(None) };
        let place = passages.place_of(found.start).to_owned();
        Ok(Some(UnshownMatch { path: source.shown(), place, excerpt: excerpt(text, found) }))
    }
}

fn excerpt(text: &[u8], found: Range<usize>) -> String {
    let block = Block { text, crs: &RemovedCrs::default() };
    let start = block.line_at(found.start).start;
    let line = &text[start..block.line_at(found.end - 1).end];
    let focus = found.start - start..found.end - start;
    let kept = window::around(line, Some(&focus), EXCERPT_CHARS).map_or(line, |it| &line[it.bytes]);
    String::from_utf8_lossy(kept).trim().to_owned()
}
