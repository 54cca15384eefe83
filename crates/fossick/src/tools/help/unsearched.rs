//! The places that an empty answer does not cover, though a person would expect it to.

use std::collections::BTreeSet;
use std::path::Path;

use fossick_search::{Glob, Grep, Report, SkipReason};

use super::Help;
use crate::text;

impl Help<'_> {
    /// The notes for a `request` that found nothing, after those that `causes` gives. The walk for
    /// what is not checked out runs while `causes` makes its tries.
    pub(in crate::tools) fn not_searched(
        &self,
        request: &Grep,
        report: &Report,
        causes: impl FnOnce() -> Vec<String>,
    ) -> Vec<String> {
        let absent = self.engine.not_checked_out_for_grep(request);
        let mut notes = causes();
        notes.extend(text::not_checked_out(&absent.wait().unwrap_or_default()));
        // If no file was searched, every link is named as skipped.
        if report.searched > 0 {
            notes.extend(self.unfollowed_links(request, report));
        }
        notes
    }

    /// The notes for a `request` that listed no file. If it matched no directory either, they include
    /// the likely causes.
    pub(in crate::tools) fn not_listed(&self, request: &Glob, is_empty: bool) -> Vec<String> {
        let absent = self.engine.not_checked_out_for_glob(request);
        let causes = if is_empty { self.no_files(request) } else { Vec::new() };
        let mut notes = text::not_checked_out(&absent.wait().unwrap_or_default());
        notes.extend(causes);
        notes
    }

    /// The note on the links that the search did not follow. One that is broken, or that leads to
    /// what was searched anyway, hides nothing and is left out.
    fn unfollowed_links(&self, request: &Grep, report: &Report) -> Option<String> {
        let skipped = &report.skipped;
        let selected = skipped.selected_links().iter().map(|(path, _)| path);
        let known: BTreeSet<&Path> =
            selected.chain(skipped.examples(SkipReason::Symlink)).collect();
        if known.is_empty() {
            return None;
        }
        let unchecked = skipped.count(SkipReason::Symlink) - known.len() as u64;
        let known: Vec<_> = known.into_iter().map(Path::to_owned).collect();
        let links = self.engine.links_to_unsearched(request, known.clone()).unwrap_or(known);
        text::unfollowed_links(&links, links.len() as u64 + unchecked)
    }
}
