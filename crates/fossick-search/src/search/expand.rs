//! Showing the definitions around a few hits. A model would otherwise read them with its next call.

use std::ops::RangeInclusive;

use fossick_outline::Definition;
use fossick_text::without_line_end;

use crate::result::{FileMatches, Line};

/// The longest definition that is shown whole. Of a longer one, only the lines around the match are
/// shown.
const MAX_LINES: u64 = 60;
/// How many lines are shown on each side of a match in a long definition.
const LINES_AROUND: u64 = 10;

/// Returns the matching lines of `found`, with the definitions around them in `source` added as
/// context. A line of context keeps its first `line_chars` characters.
pub(super) fn expanded(
    found: &FileMatches,
    source: &[u8],
    line_chars: Option<usize>,
) -> FileMatches {
    let line_chars = line_chars.unwrap_or(usize::MAX);
    let shown: Vec<_> = found.lines().map(|hit| (shown_lines(hit), hit.within)).collect();
    let last = shown.iter().map(|(lines, _)| *lines.end()).max().unwrap_or(0);
    let mut expanded = FileMatches::default();
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', source).map(|at| at + 1).chain([source.len()]);
    for (number, end) in (1..=last).zip(ends) {
        let bytes = &source[std::mem::replace(&mut start, end)..end];
        if !shown.iter().any(|(lines, _)| lines.contains(&number)) {
            continue;
        }
        if let Some(hit) = found.lines().find(|hit| hit.number == number) {
            expanded.push(hit);
            continue;
        }
        let text = String::from_utf8_lossy(without_line_end(bytes));
        let kept = text.char_indices().nth(line_chars).map_or(text.len(), |(at, _)| at);
        let holders = shown.iter().filter_map(|(_, within)| *within).filter(|it| holds(it, number));
        expanded.push(Line {
            number,
            bytes: &text.as_bytes()[..kept],
            cut_after: text[kept..].chars().count(),
            within: holders.max_by_key(|definition| definition.depth),
            ..Line::default()
        });
    }
    expanded
}

fn shown_lines(hit: Line<'_>) -> RangeInclusive<u64> {
    let Some(&Definition { start, end, .. }) = hit.within else { return hit.number..=hit.number };
    if end - start < MAX_LINES {
        return start..=end;
    }
    start.max(hit.number.saturating_sub(LINES_AROUND))..=end.min(hit.number + LINES_AROUND)
}

fn holds(definition: &Definition, line: u64) -> bool {
    (definition.start..=definition.end).contains(&line)
}
