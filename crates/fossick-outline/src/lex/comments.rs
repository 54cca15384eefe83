//! Comments, and the lines that they take.

use super::Lexer;
use crate::syntax::{BlockComments, Literal};
use crate::token::Comment;

impl Lexer<'_> {
    /// Reads a comment that starts with this byte, if there is one.
    pub(super) fn comment(&mut self, byte: u8) -> bool {
        if self.is_at("/*") && self.syntax.block_comments != BlockComments::None {
            self.block_comment();
            return true;
        }
        self.line_comment(byte)
    }

    fn line_comment(&mut self, byte: u8) -> bool {
        if !self.syntax.line_comment.iter().any(|mark| self.is_at(mark)) {
            return false;
        }
        if self.has(Literal::LongBrackets)
            && let Some(close) = self.long_bracket_end(2)
        {
            let line = self.line;
            self.skip_past(&close);
            self.note_comment(line);
            return true;
        }
        if byte == b'#' {
            let in_word = self.has(Literal::Shell) && !self.follows_space() && !self.follows(b';');
            let attribute = self.has(Literal::Php) && self.peek(1) == b'[';
            if in_word || attribute {
                return false;
            }
        }
        self.at = if self.has(Literal::Php) { self.php_comment_end() } else { self.line_end() };
        self.note_comment(self.line);
        true
    }

    pub(super) fn block_comment(&mut self) {
        let line = self.line;
        let nests = self.syntax.block_comments == BlockComments::Nested;
        let (mut end, mut depth) = (self.at + 2, 1);
        while depth > 0 {
            let Some(found) = memchr::memchr(b'/', &self.text[end..]) else {
                return self.give_up();
            };
            end += found + 1;
            if found > 0 && self.text[end - 2] == b'*' {
                depth -= 1;
            } else if nests && self.text.get(end) == Some(&b'*') {
                depth += 1;
                end += 1;
            }
        }
        self.skip_to(end);
        self.note_comment(line);
    }

    /// Ruby's `=begin`.
    pub(super) fn embedded_document(&mut self) {
        let line = self.line;
        self.skip_past(b"\n=end");
        self.at = self.line_end();
        self.note_comment(line);
    }

    /// Moves past the next `<?` of a PHP file.
    pub(super) fn skip_html(&mut self) {
        let opens = |&at: &usize| !self.rest()[at..].starts_with(b"<?xml");
        let found = memchr::memmem::find_iter(self.rest(), b"<?").find(opens);
        self.skip_to(found.map_or(self.text.len(), |found| self.word_end(self.at + found + 2)));
        self.push(b';', self.at);
    }

    fn php_comment_end(&self) -> usize {
        let ends = |&at: &usize| matches!(self.rest()[at..], [b'\n', ..] | [b'?', b'>', ..]);
        let found = memchr::memchr2_iter(b'\n', b'?', self.rest()).find(ends);
        found.map_or(self.text.len(), |found| self.at + found)
    }

    fn follows(&self, byte: u8) -> bool {
        self.text[..self.at].last() == Some(&byte)
    }

    fn note_comment(&mut self, line: u32) {
        if self.first {
            self.comments.push(Comment { line, last_line: self.line, indent: self.indent });
        }
    }
}
