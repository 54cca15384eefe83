//! What grep and glob say about an answer that is empty, cut or partial.

use fossick_search::{End, Report, SkipReason};

use super::{counted, path, shorten};

/// The note for an incomplete answer. `shown` says what is on the page, as in `2 of 3 files`.
pub(crate) fn ending(report: &Report, shown: &str) -> Option<String> {
    const PARTIAL: &str = "This is only what was found by then, and there may be gaps.";
    match (report.end, report.next_offset) {
        (End::Timeout, _) => {
            Some(format!("The search timed out. {PARTIAL} Try a narrower path or pattern."))
        }
        (End::Cancelled, _) => Some(format!("The search was cancelled. {PARTIAL}")),
        (_, Some(next)) => Some(format!("Showing {shown}. For more, use offset={next}.")),
        _ => None,
    }
}

/// The note for a page that is empty only because its offset is too large.
pub(crate) fn past_the_end(report: &Report, offset: usize, noun: &str) -> String {
    let verb = if report.passed == 1 { "is" } else { "are" };
    let total = counted(report.passed, noun);
    format!("There {verb} {total} in all; offset {offset} is past the end.")
}

/// Notes on what was skipped. Routine skips, such as ignored files, share one short note, unless
/// nothing was found. `ignored_advice` names the argument that includes ignored files.
pub(crate) fn skipped(report: &Report, is_empty: bool, ignored_advice: &str) -> Vec<String> {
    let (mut notes, mut routine) = (Vec::new(), Vec::new());
    for (reason, count) in report.skipped.iter() {
        let (adjective, noun, advice) = match reason {
            SkipReason::Ignored => ("ignored", "path", ignored_advice),
            SkipReason::Binary => {
                ("binary", "file", "Name one in path to search it; for UTF-16, set encoding.")
            }
            SkipReason::Symlink => {
                ("symbolic", "link", "Name one in path, or at the start of a glob, to follow it.")
            }
            SkipReason::Hidden => ("hidden", "path", "Use hidden=true to list them."),
            SkipReason::Excluded => ("excluded", "path", "Name one in path to search it."),
            SkipReason::Denied => ("denied", "path", "The host's policy forbids them."),
            SkipReason::Special => ("special", "file", "FIFOs, sockets and devices are not read."),
            SkipReason::Vanished => ("deleted", "path", "The tree changed during the search."),
            SkipReason::TooLarge => ("too large", "path", TOO_LARGE),
            SkipReason::TooDeep => ("too deep", "path", "Start further down, with path."),
            SkipReason::IgnoreFile => ("unusable ignore", "file", "What they say was not applied."),
            SkipReason::Secret => ("secret", "file", "Name one in path to search it."),
            SkipReason::Worktree => ("git", "worktree", "Name one in path to search that copy."),
            SkipReason::Document => (
                "PDF or office",
                "file",
                "Name one in path, or use documents=true, to search them.",
            ),
            _ => ("unreadable", "path", "read_file on one gives the cause."),
        };
        let what = counted(count, &format!("{adjective} {noun}"));
        let hides_names = matches!(reason, SkipReason::Ignored | SkipReason::Denied);
        let is_routine = hides_names
            || matches!(
                reason,
                SkipReason::Excluded
                    | SkipReason::Binary
                    | SkipReason::Document
                    | SkipReason::Symlink
                    | SkipReason::Hidden
            );
        if is_routine && !is_empty {
            routine.push(what);
        } else {
            let names = if hides_names { String::new() } else { examples(report, reason, count) };
            notes.push(format!("Skipped {what}{names}. {advice}"));
        }
    }
    if !routine.is_empty() {
        notes.push(format!("Skipped {}.", routine.join(", ")));
    }
    notes
}

const TOO_LARGE: &str =
    "A line, a document's text, or with multiline a whole file, is searched up to 64 MiB.";

fn examples(report: &Report, reason: SkipReason, count: u64) -> String {
    let (max_names, max_bytes) = match reason {
        // A model needs the exact path to search one of these, so it gets more and longer names.
        SkipReason::Secret | SkipReason::Worktree => (5, 160),
        _ => (3, 80),
    };
    let mut names = Vec::new();
    for name in report.skipped.examples(reason).take(max_names) {
        // Joining "" adds the trailing slash that marks a directory.
        let name = if reason == SkipReason::Worktree { &name.join("") } else { name };
        names.push(shorten(&path(name), max_bytes).into_owned());
    }
    format!(": {}{}", names.join(", "), if count > max_names as u64 { ", …" } else { "" })
}
