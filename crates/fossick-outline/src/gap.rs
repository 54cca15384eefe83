//! The stretches of a text that a scan could not outline in full.

/// Enough to show that a file has many, and few enough to name in one remark.
const MAX_GAPS: usize = 4;

/// Lines that may hold definitions which an outline lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// Why the lines were not outlined in full.
    pub cause: GapCause,
    /// The first line.
    pub start: u64,
    /// The last line. `None` if the gap runs to the end of the text.
    pub end: Option<u64>,
}

/// Why an outline has a [`Gap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapCause {
    /// A string, a comment or a code fence is never closed.
    Unclosed,
    /// The brackets do not balance, so only definitions that are well indented were kept.
    Unbalanced,
    /// The code is too large, too deeply nested or too tangled to scan in linear time and bounded memory.
    TooComplex,
    /// The outline already has [`Outline::MAX_DEFINITIONS`](crate::Outline::MAX_DEFINITIONS).
    TooManyDefinitions,
}

/// Adds `gap` to a list in the order of the text. A full list widens its last gap instead, but still
/// takes one that runs to the end of the text.
pub(crate) fn push(gaps: &mut Vec<Gap>, gap: Gap) {
    let is_full = gaps.len() >= MAX_GAPS && gap.end.is_some();
    match gaps.last_mut() {
        Some(last) if last.end.is_none() => {}
        Some(last) if is_full => last.end = gap.end,
        _ => gaps.push(gap),
    }
}
