//! The lines of a preprocessor.

use super::{Class, Lexer};
use crate::syntax::Form;
use crate::token::{Define, Token};

/// An `#if` that is still open.
#[derive(Clone)]
pub(super) struct Condition {
    /// The depth of brackets at the `#if`.
    depth: isize,
    /// The number of tokens and the depth to go back to at the `#endif`.
    kept: Option<(usize, isize)>,
}

impl Lexer<'_> {
    /// Passes a directive. Every branch of an `#if` is read, unless one leaves a bracket open or
    /// closes one: then the later branches would do so again, and are dropped.
    pub(super) fn directive(&mut self) -> bool {
        if !self.first {
            return false;
        }
        let (start, line) = (self.at as u32, self.line);
        self.at = self.after_spaces(self.at + 1);
        let mut name = 0..0;
        if self.is_at("define") && self.syntax.has(Form::Prototypes) {
            let first = self.after_spaces(self.word_end(self.at));
            name = first as u32..self.word_end(first) as u32;
        } else if self.is_at("if") {
            self.conditions.push(Condition { depth: self.depth, kept: None });
        } else if self.is_at("el") {
            if let Some(condition) = self.conditions.last_mut()
                && condition.depth != self.depth
                && condition.kept.is_none()
            {
                condition.kept = Some((self.tokens.len(), self.depth));
                self.dropping += 1;
            }
        } else if self.is_at("endif") {
            if let Some(Condition { kept: Some((tokens, depth)), .. }) = self.conditions.pop() {
                self.tokens.truncate(tokens);
                self.depth = depth;
                self.dropping -= 1;
            }
        } else if self.is_at("region") || self.is_at("include") {
            // These hold text that is not code.
            self.at = self.line_end();
        }
        // Most hold no comment, string or line continuation, and need not be read word by word.
        let stops = |&byte: &u8| matches!(byte, b'\n' | b'\\') || self.class(byte) == Class::Mark;
        let stop = self.rest().iter().position(stops).map_or(self.text.len(), |it| self.at + it);
        if self.text.get(stop) == Some(&b'\n') {
            self.at = stop;
        } else {
            self.at = self.word_start(stop);
            self.skip_code(b'\n');
        }
        if !name.is_empty() && self.nesting == 1 && self.failure.is_none() {
            // A backslash at the end of the text joins no line.
            let last_line = self.line - u32::from(self.text[self.at - 1] == b'\n');
            self.defines.push(Define {
                start,
                name: name.start,
                name_end: name.end,
                end: self.at as u32,
                line,
                last_line,
                line_above: self.tokens.last().map_or(0, Token::last_line),
            });
        }
        true
    }

    fn after_spaces(&self, at: usize) -> usize {
        at + self.text[at..].iter().take_while(|it| matches!(it, b' ' | b'\t')).count()
    }
}
