//! Cuts a text into parts that no definition crosses. Each is scanned by itself, so a fault in one
//! does not harm the others, and a scan can stop after any of them.

use super::{Class, Lexer};
use crate::syntax::{Blocks, Form, Literal, Role};
use crate::token::{LexedPart, Token, UNREADABLE};
use crate::{Gap, GapCause};

impl Lexer<'_> {
    /// The next part's tokens, and the gap that starts in it if the rest could not be read.
    pub(crate) fn next_part(&mut self) -> Option<(LexedPart<'_>, Option<Gap>)> {
        if self.at == self.text.len() {
            return None;
        }
        let line_above = self.tokens.last().map_or(0, Token::last_line);
        self.tokens.clear();
        self.defines.clear();
        self.tokens.push(Token { line: line_above, ..Token::EDGE });
        // The comments above this part were read with the one before.
        self.comments.retain(|comment| comment.last_line >= line_above);
        if line_above == 0 && self.has(Literal::Php) {
            self.skip_html();
        }
        let first_line = self.line;
        self.code(None);
        let gap = self.failure.map(|cause| {
            let start = if cause == GapCause::Unclosed {
                self.mark_unreadable()
            } else {
                self.tokens.truncate(1);
                first_line
            };
            self.defines.retain(|define| define.last_line < start);
            Gap { cause, start: start.into(), end: None }
        });
        let Self { text, syntax, tokens, comments, defines, stop, .. } = self;
        Some((LexedPart::new(text, syntax, tokens, comments, defines, stop), gap))
    }

    /// Whether this line, which is not indented, is set apart from a statement that has ended.
    pub(super) fn starts_part(&self) -> bool {
        let [.., before, last] = &self.tokens[..] else { return false };
        if self.depth > 0 || self.dropping > 0 || !self.can_start_part(self.peek(0)) {
            return false;
        }
        if (self.has_module && self.module_ends_parts()) || self.syntax.has(Form::Keys) {
            return false;
        }
        let has_ended = match self.syntax.blocks {
            Blocks::Indentation => last.indent > 0,
            Blocks::End => last.indent == 0 && last.role == Role::End,
            Blocks::Braces | Blocks::BracesAndLines => {
                let closes = matches!((before.tag, last.tag), (_, b'}' | b';') | (b'}', b')'));
                last.indent == 0 && closes
            }
        };
        has_ended && self.line > last.last_line() + 1
    }

    /// Whether this byte starts a word, a decorator or an attribute.
    pub(super) fn can_start_part(&self, byte: u8) -> bool {
        self.class(byte) == Class::Word || byte == b'@' || (byte == b'#' && self.has(Literal::Rust))
    }

    /// A namespace's content is seldom indented, so only the whole text shows that it closed too soon.
    pub(super) fn module_ends_parts(&self) -> bool {
        self.has(Literal::Cpp)
    }

    /// Any string of several lines may be the one that lost its mark, and made code of the strings
    /// after it. So nothing is kept from the first of them on. Returns the line on which that starts.
    fn mark_unreadable(&mut self) -> u32 {
        match self.tokens.iter().position(|token| token.last_line() > token.line) {
            Some(doubtful) => {
                self.tokens.truncate(doubtful + 1);
                self.tokens[doubtful].tag = UNREADABLE;
                self.tokens[doubtful].line
            }
            None => {
                self.push(UNREADABLE, self.at);
                self.line
            }
        }
    }
}
