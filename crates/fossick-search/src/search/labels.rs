//! Labelling a file's lines with the definitions that they are in.
//!
//! Labels are an extra. If the call has no time or the engine no memory for them, the lines go
//! without.

use std::sync::Arc;

use fossick_outline::{Language, Outline, may_define};

use super::{Searcher, excerpts};
use crate::exec::{CancelToken, Stop, WorkContext};
use crate::request::Excerpts;
use crate::result::{Excerpt, FileMatches};

impl Searcher {
    /// Whether the search is for the definitions of some words, and `text` plainly has none.
    pub(super) fn only_uses_names(&self, language: Language, text: &[u8]) -> bool {
        let request = &self.request;
        request.excerpts == Some(Excerpts::Defined)
            && request.word
            && !request.patterns.iter().any(|word| may_define(language, text, word))
    }

    /// Labels each line of `found` with the definition in `text` that holds it, and copies the
    /// request's excerpts. Returns whether there was time and memory for that.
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
        let lines = Vec::from_iter(found.lines().map(|line| line.number));
        let outline = resources.outlines.around(language, text, &lines, |lines| {
            work.reserve(Outline::max_memory(text.len())).ok()?;
            Outline::stoppable(language, text, lines, &should_stop)
        });
        let Some(outline) = outline else { return false };
        if self.request.excerpts == Some(Excerpts::Defined) {
            found.excerpts = Some(Excerpt::of_definitions_on(&lines, &outline, text).into());
            return true;
        }
        if !found.set_definitions(&outline, should_stop) {
            return false;
        }
        if self.request.excerpts == Some(Excerpts::AroundHits) {
            found.excerpts = Some(excerpts::around_hits(found, text).into());
        }
        true
    }
}
