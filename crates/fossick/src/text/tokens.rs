//! Estimating tokens.

/// Estimates are in fractions of a token, so that those of many short texts add up.
pub(crate) const PARTS_PER_TOKEN: usize = 4;

/// Four ASCII characters, or one other character, make a token.
pub(crate) fn estimate_parts(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 1 } else { PARTS_PER_TOKEN }).sum()
}
