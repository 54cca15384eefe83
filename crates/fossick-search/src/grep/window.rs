//! Cutting a long line to a window around its match.

use std::ops::Range;

pub(super) struct Window {
    pub(super) bytes: Range<usize>,
    pub(super) cut_before: usize,
    pub(super) cut_after: usize,
}

/// The `most` characters of `line` that have `focus` in their middle, or `None` if all of it fits.
#[inline]
pub(super) fn around(line: &[u8], focus: Option<&Range<usize>>, most: usize) -> Option<Window> {
    let total = Some(line).filter(|line| line.len() > most).map(count).filter(|&it| it > most)?;
    let (lead, len) =
        focus.map_or((0, 0), |it| (count(&line[..it.start]), count(&line[it.clone()])));
    let cut_before = lead.saturating_sub(most.saturating_sub(len) / 2).min(total - most);
    let start = offset_of(line, cut_before);
    let bytes = start..start + offset_of(&line[start..], most);
    Some(Window { bytes, cut_before, cut_after: total - most - cut_before })
}

/// A run of invalid bytes counts as the one U+FFFD that it is shown as.
fn count(bytes: &[u8]) -> usize {
    let chunks = bytes.utf8_chunks();
    chunks.map(|it| it.valid().chars().count() + usize::from(!it.invalid().is_empty())).sum()
}

fn offset_of(bytes: &[u8], chars: usize) -> usize {
    let lengths = bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = Some(chunk.invalid().len()).filter(|&len| len > 0);
        chunk.valid().chars().map(char::len_utf8).chain(invalid)
    });
    lengths.take(chars).sum()
}
