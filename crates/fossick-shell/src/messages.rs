//! What a command says on standard error, and its exit status.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use fossick_search::{End, Report, SkipReason};
use fossick_text::shown_path;

/// The exit status, with the same values as rg's and grep's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Something was found.
    Success = 0,
    /// Nothing was found, and nothing went wrong.
    NothingFound = 1,
    /// Something went wrong.
    Failed = 2,
}

impl Status {
    /// The status of a search.
    pub fn of(has_found: bool, has_failed: bool) -> Self {
        match (has_found, has_failed) {
            (_, true) => Self::Failed,
            (true, false) => Self::Success,
            (false, false) => Self::NothingFound,
        }
    }

    /// The status of two searches together.
    pub fn combine(self, other: Self) -> Self {
        match (self, other) {
            (Self::Failed, _) | (_, Self::Failed) => Self::Failed,
            (Self::Success, _) | (_, Self::Success) => Self::Success,
            _ => Self::NothingFound,
        }
    }
}

/// The messages that are not wanted. The exit status is the same without them.
#[derive(Clone, Copy, Default)]
pub struct Silenced {
    /// All that are about a file.
    pub(crate) files: bool,
    pub(crate) ignore_files: bool,
}

/// Writes one of fossick's own messages, with the control characters in it escaped.
pub fn warn(stderr: &mut dyn Write, message: impl Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(fossick_text::escape).collect();
    say(stderr, "fossick", lines.join("\n").as_bytes());
}

/// Writes `message` under the name of a `program`, in one piece.
pub(crate) fn say(stderr: &mut dyn Write, program: &str, message: &[u8]) {
    // There is nowhere left to report a failure of this.
    let _ = stderr.write_all(&[program.as_bytes(), b": ", message, b"\n"].concat());
}

/// Says what went wrong in one of fossick's own searches, or was cut. Returns whether that is a failure.
pub fn report_problems(stderr: &mut dyn Write, report: &Report, silenced: Silenced) -> bool {
    let mut has_failed = false;
    for (reason, count) in report.skipped.iter() {
        let why = match reason {
            SkipReason::Unreadable => "cannot be read",
            SkipReason::TooLarge => "is past a size limit, and was not searched to its end",
            _ => continue,
        };
        has_failed = true;
        if !silenced.files {
            name_examples(stderr, report.skipped.examples(reason), count, why);
        }
    }
    if !silenced.files {
        for found in &report.document_gaps.unshown {
            warn(
                stderr,
                format_args!(
                    "{:?} matches outside its lines, first in {:?}",
                    shown_path(&found.path),
                    found.place
                ),
            );
        }
        for (path, _) in &report.document_gaps.unsearched {
            warn(
                stderr,
                format_args!(
                    "{:?} has parts with no text to search, such as scans",
                    shown_path(path)
                ),
            );
        }
    }
    report_limits(stderr, report, silenced) || has_failed
}

/// Says what the engine's own limits and policy kept from a search, for which rg and grep have no
/// words. Returns whether that is a failure.
pub(crate) fn report_limits(stderr: &mut dyn Write, report: &Report, silenced: Silenced) -> bool {
    let skipped = &report.skipped;
    let mut name =
        |reason, why| name_examples(stderr, skipped.examples(reason), skipped.count(reason), why);
    if !silenced.files {
        name(SkipReason::TooDeep, "is too deep to search");
    }
    if !silenced.files && !silenced.ignore_files {
        name(SkipReason::IgnoreFile, "cannot be used as an ignore file");
    }
    name(SkipReason::Excluded, "was not searched, since the host excludes it");
    if let count @ 1.. = skipped.count(SkipReason::Denied) {
        warn(
            stderr,
            format_args!("the host's policy denies {count} of the paths, which were not searched"),
        );
    }
    match (report.end, report.next_offset) {
        (End::Timeout, _) => warn(stderr, "the search timed out, so there may be gaps"),
        (End::Cancelled, _) => warn(stderr, "the search was cancelled, so there may be gaps"),
        (_, Some(next)) => warn(stderr, format_args!("there is more, from --offset {next}")),
        (_, None) => {}
    }
    matches!(report.end, End::Timeout | End::Cancelled) || skipped.count(SkipReason::TooDeep) > 0
}

/// Says `why` of each of `examples`, which stand for `count` paths in all.
pub(crate) fn name_examples<'a>(
    stderr: &mut dyn Write,
    examples: impl Iterator<Item = &'a Path>,
    count: u64,
    why: &str,
) {
    let mut unnamed = count;
    for path in examples {
        warn(stderr, format_args!("{:?} {why}", shown_path(path)));
        unnamed -= 1;
    }
    if unnamed > 0 {
        warn(stderr, format_args!("the same goes for {unnamed} more"));
    }
}
