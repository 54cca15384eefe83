//! Strings as a language's table describes them.

use super::Lexer;
use crate::brackets::closer_of;
use crate::syntax::{Escape, Literal, Quote};

impl Lexer<'_> {
    pub(super) fn string(&mut self, byte: u8) -> bool {
        let opens = |quote: &&Quote| quote.open.as_bytes()[0] == byte && self.is_at(quote.open);
        let Some(quote) = self.syntax.quotes.iter().find(opens) else { return false };
        self.quoted_as(quote);
        true
    }

    pub(super) fn quoted_as(&mut self, quote: &Quote) {
        let line = self.line;
        self.push_text(|lexer| {
            lexer.at += quote.open.len();
            lexer.string_body(quote);
        });
        // Then what seemed to close it opens another, and this one lost its mark.
        if self.line > line && self.runs_on(quote) {
            self.give_up();
        }
    }

    /// Whether text follows the string with no space. A shell joins single quotes to words that way.
    fn runs_on(&self, quote: &Quote) -> bool {
        let is_text = self.peek(0).is_ascii_alphabetic() || self.peek(0) == b'$';
        is_text && (quote.close == "\"" || !self.has(Literal::Shell))
    }

    fn string_body(&mut self, quote: &Quote) {
        let close = quote.close.as_bytes()[0];
        let start = self.at;
        let code = quote.code.map_or(close, |mark| mark.as_bytes()[0]);
        loop {
            let matters =
                |&byte: &u8| byte == close || byte == code || matches!(byte, b'\\' | b'\n');
            let Some(found) = self.rest().iter().position(matters) else {
                if quote.multiline {
                    self.give_up();
                }
                self.at = self.text.len();
                return;
            };
            self.at += found;
            let byte = self.peek(0);
            if self.is_at(quote.close) {
                if quote.escape == Escape::Doubled && self.peek(1) == close {
                    self.at += 2;
                    continue;
                }
                self.at += quote.close.len();
                // Without escapes, `""""` is a quote and then the end.
                while quote.escape == Escape::None && quote.close.len() > 1 && self.peek(0) == close
                {
                    self.at += 1;
                }
                return;
            } else if byte == code
                && self.has(Literal::Shell)
                && (self.is_at("${") || self.is_at("$(("))
            {
                self.at += 1;
                self.delimited();
            } else if let Some(mark) = quote.code.filter(|mark| self.is_at(mark)) {
                self.interpolation(mark);
            } else if byte == b'\\' && self.has(Literal::Dollars) && self.ends_sql_string(start) {
                self.at += 1;
            } else if byte == b'\\' && quote.escape == Escape::Backslash {
                self.skip_to(self.at + if self.is_at("\\\r\n") { 3 } else { 2 });
            } else if byte == b'\n' && !quote.multiline {
                return;
            } else {
                self.skip_to(self.at + 1);
            }
        }
    }

    /// Whether the backslash here is the last character of the string that starts at `start`. MySQL
    /// escapes a quote with one, but standard SQL does not, and writes `'\'` or `'C:\'`.
    fn ends_sql_string(&self, start: usize) -> bool {
        let is_path = matches!(self.text[start..], [_, b':', b'\\', ..]);
        let is_followed_by_code =
            !self.peek(2).is_ascii_graphic() || b";,)|".contains(&self.peek(2));
        self.peek(1) == b'\'' && is_followed_by_code && (self.at == start || is_path)
    }

    fn interpolation(&mut self, mark: &str) {
        self.at += mark.len();
        // Where a brace alone starts code, two stand for a brace.
        if mark != "{" || self.peek(0) != b'{' {
            self.skip_code(closer_of(mark.as_bytes()[mark.len() - 1]));
        }
        self.skip_to(self.at + 1);
    }

    /// Passes text between the byte here and its partner. Brackets nest.
    pub(super) fn delimited(&mut self) {
        let open = self.peek(0);
        let (mut end, mut depth) = (self.at + 1, 1);
        while depth > 0 {
            match self.text.get(end) {
                None => return self.give_up(),
                Some(b'\\') => end += 1,
                Some(&byte) if byte == closer_of(open) => depth -= 1,
                Some(&byte) if byte == open => depth += 1,
                Some(_) => {}
            }
            end += 1;
        }
        self.skip_to(end);
    }
}
