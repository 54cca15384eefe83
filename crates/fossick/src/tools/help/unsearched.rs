//! The places that an empty answer does not cover, though a person would expect it to.

use std::collections::BTreeSet;
use std::path::Path;

use fossick_search::{Glob, Grep, Report, SkipReason};

use super::Help;
use crate::text;

impl Help<'_> {
    /// The notes for a `request` that found nothing.
    pub(in crate::tools) fn not_searched(&self, request: &Grep, report: &Report) -> Vec<String> {
        let absent = self.engine.not_checked_out_for_grep(request).unwrap_or_default();
        let mut notes = text::not_checked_out(&absent);
        // If no file was searched, every link is named as skipped.
        if report.searched > 0 {
            notes.extend(self.unfollowed_links(request, report));
        }
        notes
    }

    /// The notes for a `request` that listed no file.
    pub(in crate::tools) fn not_listed(&self, request: &Glob) -> Vec<String> {
        text::not_checked_out(&self.engine.not_checked_out_for_glob(request).unwrap_or_default())
    }

    /// A link that is broken, or that leads to what was searched anyway, hides nothing.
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
