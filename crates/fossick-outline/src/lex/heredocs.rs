//! Here documents: strings that start on the next line, and end at a word that they choose.

use super::Lexer;
use crate::syntax::Literal;

impl Lexer<'_> {
    /// Reads `<<END`, and notes that a body follows this line.
    pub(super) fn heredoc(&mut self, style: Literal) -> bool {
        let mark = if style == Literal::Php { "<<<" } else { "<<" };
        if !self.is_at(mark) || self.text[..self.at].ends_with(b"<") {
            return false;
        }
        let mut ahead = mark.len();
        let flagged = matches!(self.peek(ahead), b'-' | b'~');
        ahead += usize::from(flagged);
        while style != Literal::Ruby && matches!(self.peek(ahead), b' ' | b'\t' | b'\\') {
            ahead += 1;
        }
        let first = self.peek(ahead);
        let quoted = matches!(first, b'"' | b'\'' | b'`');
        // Ruby also appends with `<<`.
        if style == Literal::Ruby && !flagged {
            let is_capital = self.peek(ahead + usize::from(quoted)).is_ascii_uppercase();
            if !is_capital || !self.expects_value() {
                return false;
            }
        }
        let start = self.text.len().min(self.at + ahead + usize::from(quoted));
        let end = if quoted {
            let Some(length) = memchr::memchr2(first, b'\n', &self.text[start..]) else {
                return false;
            };
            start + length
        } else {
            self.word_end(start)
        };
        if start == end {
            return false;
        }
        self.heredocs.push(&self.text[start..end]);
        self.push_text(|lexer| lexer.skip_to(end + usize::from(quoted)));
        true
    }

    /// Reads from the end of a line through the end marks of its here documents.
    pub(super) fn heredoc_bodies(&mut self) {
        for mark in std::mem::take(&mut self.heredocs) {
            self.push_text(|lexer| lexer.heredoc_body(mark));
        }
    }

    fn heredoc_body(&mut self, mark: &[u8]) {
        self.at = self.line_end();
        while self.at < self.text.len() {
            self.skip_to(self.at + 1);
            let end = self.line_end();
            if let Some(after) = self.text[self.at..end].trim_ascii_start().strip_prefix(mark) {
                let after_mark = end - after.len();
                // PHP goes on with code on the same line.
                let goes_on = self.has(Literal::Php) && self.word_end(after_mark) == after_mark;
                if goes_on || after.trim_ascii().is_empty() {
                    self.at = after_mark;
                    return;
                }
            }
            self.at = end;
        }
        self.give_up();
    }
}
