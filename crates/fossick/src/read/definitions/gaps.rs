//! What to say of the lines whose definitions may be missing from an outline.

use std::ops::RangeInclusive;

use fossick_outline::{Gap, GapCause, Outline};
use fossick_read::Kind;

use super::OutlinedText;

/// A sentence for each cause of a gap among `lines`, with what to do about it.
pub(super) fn explain(source: &OutlinedText, lines: RangeInclusive<u64>) -> Option<String> {
    let mut sentences = Vec::new();
    if source.kind == Kind::Text && has_cr_line_ends(&source.text) {
        sentences.push(
            "Its lines end in a lone CR, which does not count as a line end, so definitions are missed."
                .to_owned(),
        );
    } else {
        let is_among = |gap: &&Gap| {
            gap.start <= *lines.end() && gap.end.is_none_or(|end| end >= *lines.start())
        };
        sentences.extend(source.gaps().iter().filter(is_among).map(describe));
    }
    if sentences.is_empty() {
        return None;
    }
    Some(format!("{} Find them with grep.", sentences.join(" ")))
}

fn describe(gap: &Gap) -> String {
    let lines = match gap.end {
        Some(end) => format!("in lines {}-{end}", gap.start),
        None => format!("from line {} on", gap.start),
    };
    let cause = match gap.cause {
        GapCause::Unclosed => "a string, a comment or a code block is never closed".to_owned(),
        GapCause::Unbalanced => "the brackets do not balance".to_owned(),
        GapCause::TooComplex => "that code is too large or too deeply nested".to_owned(),
        GapCause::TooManyDefinitions => {
            format!("only the first {} are kept", Outline::MAX_DEFINITIONS)
        }
    };
    format!("Definitions may be missing {lines}: {cause}.")
}

/// Whether most lines end as they did on the classic Mac OS.
fn has_cr_line_ends(text: &str) -> bool {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
    count(b'\r') > 2 * count(b'\n')
}
