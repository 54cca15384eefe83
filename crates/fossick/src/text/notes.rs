//! What grep and glob say about an answer that is empty, cut or partial.

use fossick_search::{End, Report};

use super::counted;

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
