//! What the lexer looks up for each byte and word. It is made once from a language's table.

use std::sync::OnceLock;

use super::classes::{self, Class};
use super::keywords::Keywords;
use crate::Language;
use crate::syntax::Syntax;

/// Stands in [`Lookup::depths`] for a byte that can start a comment or a literal.
pub(super) const MARK: i8 = i8::MIN;

pub(super) struct Lookup {
    pub classes: [Class; 256],
    pub in_word: [bool; 256],
    /// What each byte adds to the depth of brackets, or [`MARK`].
    pub depths: [i8; 256],
    /// The bytes that start a string of the table, and never another literal.
    pub is_quote: [bool; 256],
    pub keywords: Keywords,
}

impl Lookup {
    pub(super) fn of(language: Language, syntax: &Syntax) -> &'static Self {
        static ALL: [OnceLock<Lookup>; Language::COUNT] = [const { OnceLock::new() }; _];
        ALL[language as usize].get_or_init(|| Self::new(syntax))
    }

    fn new(syntax: &Syntax) -> Self {
        let (classes, in_word) = classes::of(syntax);
        let depths = classes.map(|class| match class {
            Class::Open => 1,
            Class::Close => -1,
            Class::Mark => MARK,
            _ => 0,
        });
        let mut is_quote = [false; 256];
        for byte in syntax.quotes.iter().map(|quote| quote.open.as_bytes()[0]) {
            let starts_literal =
                syntax.literals.iter().any(|it| it.first_bytes().contains(char::from(byte)));
            is_quote[usize::from(byte)] = !starts_literal;
        }
        Self { classes, in_word, depths, is_quote, keywords: Keywords::new(syntax) }
    }
}
