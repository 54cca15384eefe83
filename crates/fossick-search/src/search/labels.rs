//! Labelling a file's lines with the definitions that they are in.
//!
//! Labels are an extra. If the call has no time or the engine no memory for them, the lines go
//! without.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fossick_outline::{Language, Outline};

use super::Searcher;
use super::expand::expanded;
use crate::exec::{CancelToken, Stop, WorkContext};
use crate::result::FileMatches;

/// The average line length above which a text counts as minified.
const MINIFIED_LINE_BYTES: usize = 2000;

/// Whether `text` is minified, and so gets no labels. Such code is the slowest to outline, and a
/// label would say nothing of a line that holds hundreds of definitions.
pub(super) fn is_minified(text: &[u8]) -> bool {
    // Ordinary code has enough line ends within its first few percent.
    let enough_lines = text.len() / MINIFIED_LINE_BYTES;
    fossick_text::line_end_after(text, enough_lines).is_none()
}

impl Searcher {
    /// Labels each line of `found` with the definition in `text` that holds it. Returns whether
    /// there was time and memory for that.
    pub(super) fn label(
        &self,
        found: &mut FileMatches,
        language: Language,
        text: &[u8],
        token: &CancelToken,
    ) -> bool {
        let _span = tracing::debug_span!("outline").entered();
        let resources = &self.resources;
        let stop = Arc::new(Stop::new(token.clone()));
        let work = WorkContext::new(&resources.memory, &resources.compute, stop);
        let should_stop = || self.stop.is_set() || work.should_stop();
        let lines = found.lines().map(|line| line.number).collect();
        let outline = resources.outlines.around(language, text, lines, |lines| {
            work.reserve(Outline::max_memory(text.len())).ok()?;
            Outline::stoppable(language, text, lines, &should_stop)
        });
        let Some(outline) = outline else { return false };
        if !found.set_definitions(&outline, should_stop) {
            return false;
        }

        // Once the search has too many lines, no file's expansion will be used.
        let count = found.lines().len();
        let is_few =
            self.labelled_lines.fetch_add(count, Relaxed) + count <= self.request.expanded_hits;
        if is_few && found.lines().any(|line| line.within.is_some()) {
            found.expanded = Some(Box::new(expanded(found, text, self.request.max_line_chars)));
        }
        true
    }
}
