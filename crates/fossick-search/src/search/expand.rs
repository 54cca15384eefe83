//! Showing the definitions around a few hits. A model would otherwise read them with its next call.

use std::ops::RangeInclusive;

use fossick_search::{Definition, FileMatches, Line};
use fossick_text::without_line_end;

/// With more hits than this, a model is more likely surveying than reading.
pub(super) const MAX_HITS: usize = 3;
/// Of a definition that is longer than this, only the lines around the hit are shown.
const MAX_LINES: u64 = 60;
const LINES_AROUND: u64 = 10;

/// The lines of `found`, which has no context, with their definitions as context.
pub(super) fn expanded(found: &FileMatches, line_chars: usize) -> FileMatches {
    let (Some(source), Some(first_hit)) = (found.source(), found.lines().next()) else {
        return found.clone();
    };
    let shown: Vec<_> = found.lines().map(|hit| (shown_lines(hit), hit.within)).collect();
    let last = shown.iter().map(|(lines, _)| *lines.end()).max().unwrap_or(0);
    let mut expanded = FileMatches::default();
    expanded.path.clone_from(&found.path);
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
        // A `Line` can be made only from another.
        let mut line = first_hit;
        (line.number, line.is_match, line.matches) = (number, false, &[]);
        (line.bytes, line.cut_before) = (&text.as_bytes()[..kept], 0);
        line.cut_after = text[kept..].chars().count();
        line.within = holders.max_by_key(|definition| definition.depth);
        expanded.push(line);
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
