//! The notes of a complete search that found nothing.

use std::path::Path;

use fossick_search::{Grep, Report, SkipReason};

use crate::text::{counted, shorten};
use crate::tools::help::Help;

/// How much of the call's own globs or types a note quotes.
const MAX_FILTER_BYTES: usize = 300;

pub(super) fn nothing_found(request: &Grep, report: &Report, help: &Help<'_>) -> Vec<String> {
    if report.searched == 0 {
        return nothing_searched(request, report, help);
    }
    let what = if report.document_gaps.unshown_count > 0 { "line matches" } else { "matches" };
    let mut notes = vec![format!("No {what} in {} searched.", counted(report.searched, "file"))];
    notes.extend(help.no_matches(request, report.searched));
    notes
}

/// The notes for a grep that searched no file at all, naming the filters that may be the cause.
fn nothing_searched(request: &Grep, report: &Report, help: &Help<'_>) -> Vec<String> {
    let mut filters = Vec::new();
    if !request.globs.is_empty() {
        filters.push(format!("glob {:?}", request.globs));
    }
    if !request.types.is_empty() {
        filters.push(format!("type {:?}", request.types));
    }
    // A file that was binary or unreadable, say, had passed the filters, so they are not the cause.
    let only_rules_skipped = report.skipped.iter().all(|(reason, _)| is_by_rule(reason));
    if filters.is_empty() || !only_rules_skipped {
        return vec!["Nothing was searched.".to_owned()];
    }
    let ending = if report.skipped.iter().any(|(reason, _)| reason != SkipReason::Denied) {
        " that was not skipped."
    } else if request.globs.is_empty() {
        "."
    } else {
        ". A glob is relative to path."
    };
    let filters = filters.join(" with ");
    let filters = shorten(&filters, MAX_FILTER_BYTES);
    let mut notes = vec![format!("The {filters} selected no file{ending} Nothing was searched.")];
    if !request.globs.is_empty() {
        let dir = request.paths.first().map_or(Path::new(""), |path| path);
        notes.extend(help.none_selected(&request.globs, dir));
    }
    notes
}

/// Whether `reason` is a rule, such as an ignore file's, as opposed to a problem with the file
/// itself.
fn is_by_rule(reason: SkipReason) -> bool {
    matches!(
        reason,
        SkipReason::Denied
            | SkipReason::Ignored
            | SkipReason::Excluded
            | SkipReason::Symlink
            | SkipReason::Secret
            | SkipReason::AgentIgnored
            | SkipReason::Worktree
            | SkipReason::Document
    )
}
