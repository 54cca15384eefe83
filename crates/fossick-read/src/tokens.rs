//! How much text one answer holds. Four ASCII characters, or one other character, make a token.

/// About 25,000 tokens.
pub(crate) const MAX_QUARTER_TOKENS: usize = 100_000;

pub(crate) fn quarter_tokens(character: char) -> usize {
    if matches!(character, ' '..='~' | '\t' | '\n') { 1 } else { 4 }
}
