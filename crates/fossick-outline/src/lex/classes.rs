//! What each byte can start in a language.

use crate::syntax::Syntax;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Space,
    LineFeed,
    Word,
    Open,
    Close,
    Punctuation,
    /// Punctuation that may be the first of two bytes.
    Operator,
    /// A comment or a literal, or else an operator.
    Mark,
}

/// The class of each byte, and whether it can be inside a word.
pub(super) fn of(syntax: &Syntax) -> ([Class; 256], [bool; 256]) {
    let mut classes = const { common() };
    for byte in syntax.name_bytes.bytes() {
        classes[usize::from(byte)] = Class::Word;
    }
    let mut in_word = classes.map(|class| class == Class::Word);
    // It only starts a name, as in `static#size`.
    in_word[usize::from(b'#')] = false;
    let quotes = syntax.quotes.iter().map(|quote| quote.open);
    let marks = quotes.chain(syntax.line_comment.iter().copied()).map(|mark| mark.as_bytes()[0]);
    let literals = syntax.literals.iter().flat_map(|literal| literal.first_bytes().bytes());
    for byte in marks.chain(literals) {
        classes[usize::from(byte)] = Class::Mark;
    }
    (classes, in_word)
}

const fn common() -> [Class; 256] {
    let mut classes = [Class::Word; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'\n' => Class::LineFeed,
            0..=b' ' => Class::Space,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => Class::Word,
            b'(' | b'[' | b'{' => Class::Open,
            b')' | b']' | b'}' => Class::Close,
            b'=' | b'-' | b':' | b'!' | b'<' | b'>' | b'\\' => Class::Operator,
            _ => Class::Punctuation,
        };
        byte += 1;
    }
    classes
}
