//! Cutting a long line to a window around its match.

use std::ops::Range;
use std::str::Utf8Chunk;

/// The part of a long line that is kept, and how many characters are cut on each side.
pub(super) struct LineWindow {
    pub(super) bytes: Range<usize>,
    pub(super) cut_before: usize,
    pub(super) cut_after: usize,
}

/// The `most` characters of `line` that have `focus` in their middle, or `None` if all of it fits.
#[inline]
pub(super) fn around(line: &[u8], focus: Option<&Range<usize>>, most: usize) -> Option<LineWindow> {
    // Most lines fit even in bytes, and need no counting.
    if line.len() <= most {
        return None;
    }
    let total = count(line);
    if total <= most {
        return None;
    }
    let (lead, len) =
        focus.map_or((0, 0), |it| (count(&line[..it.start]), count(&line[it.clone()])));
    let cut_before = lead.saturating_sub(most.saturating_sub(len) / 2).min(total - most);
    let start = offset_of(line, cut_before);
    let bytes = start..start + offset_of(&line[start..], most);
    Some(LineWindow { bytes, cut_before, cut_after: total - most - cut_before })
}

fn count(bytes: &[u8]) -> usize {
    let chunks = bytes.utf8_chunks();
    chunks.map(|chunk| chunk.valid().chars().count() + invalid_run(&chunk).iter().len()).sum()
}

fn offset_of(bytes: &[u8], chars: usize) -> usize {
    let chunks = bytes.utf8_chunks();
    let lengths =
        chunks.flat_map(|it| it.valid().chars().map(char::len_utf8).chain(invalid_run(&it)));
    lengths.take(chars).sum()
}

/// The length of the invalid bytes that end `chunk`, if any. They count as one character, the
/// U+FFFD that shows them.
fn invalid_run(chunk: &Utf8Chunk<'_>) -> Option<usize> {
    if chunk.invalid().is_empty() { None } else { Some(chunk.invalid().len()) }
}
