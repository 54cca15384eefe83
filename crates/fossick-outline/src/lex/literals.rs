//! The literals that depend on what surrounds them, or that choose their own end mark.

use super::Lexer;
use crate::syntax::{Literal, Role};
use crate::token::{NUMBER, TEXT, WORD};

/// The longest delimiter of a raw string in C++.
const MAX_DELIMITER: usize = 16;

/// The most `#` around a raw string in Rust.
const MAX_HASHES: usize = 255;

impl Lexer<'_> {
    /// Reads a literal that starts with this byte, if there is one.
    pub(super) fn literal(&mut self, byte: u8) -> bool {
        self.syntax.literals.iter().any(|literal| match (literal, byte) {
            (Literal::Directives, b'#') => self.directive(),
            (Literal::Scala, b'\'') if b"{[".contains(&self.peek(1)) && self.peek(2) != byte => {
                self.punctuation(byte, 1);
                true
            }
            (Literal::Rust | Literal::Scala, b'\'') => self.lifetime(),
            (Literal::Swift, b'#') => self.hashed_string(),
            (Literal::Regex, b'/') => self.regex(),
            (Literal::Jsx, b'<') => self.jsx(),
            (Literal::Ruby | Literal::Php | Literal::Shell | Literal::Heredocs, b'<') => {
                self.heredoc(*literal)
            }
            (Literal::Elixir, b'~') => self.sigil(),
            (Literal::Elixir, b'?') if self.peek(1).is_ascii_punctuation() => {
                self.punctuation(NUMBER, if self.peek(1) == b'\\' { 3 } else { 2 });
                true
            }
            (Literal::LongBrackets, b'[') if let Some(close) = self.long_bracket_end(0) => {
                self.push_text(|lexer| lexer.skip_past(&close));
                true
            }
            (Literal::Dollars, b'$') => self.dollar_string(),
            (Literal::Ruby, b'%' | b'?' | b'$' | b'=' | b'`') => self.ruby_literal(byte),
            (Literal::Php, b'?') if self.peek(1) == b'>' => {
                self.skip_html();
                true
            }
            // In arithmetic, `<<` is a shift.
            (Literal::Shell, b'(') if self.peek(1) == b'(' => {
                self.push_text(Self::delimited);
                true
            }
            (Literal::Shell, b'$') if self.peek(1) == b'{' => {
                self.push_text(|lexer| {
                    lexer.at += 1;
                    lexer.delimited();
                });
                true
            }
            _ => false,
        })
    }

    /// Reads what belongs to the word from `start` to here. True if that made it a literal.
    pub(super) fn word_suffix(&mut self, start: usize) -> bool {
        match (&self.text[start..self.at], self.peek(0)) {
            (b"r" | b"br" | b"cr", b'"' | b'#') if self.has(Literal::Rust) => {
                if self.hashed_string() {
                    return true;
                }
                self.at = self.word_end(self.at + 1);
            }
            (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", b'"') if self.has(Literal::Cpp) => {
                let mut opening = self.rest()[1..].iter().take(MAX_DELIMITER + 1);
                let Some(length) = opening.position(|&byte| byte == b'(') else { return false };
                let close = [b")", &self.rest()[1..=length], b"\""].concat();
                self.push_text(|lexer| lexer.skip_past(&close));
                return true;
            }
            ([b'0'..=b'9', ..], b'\'') if self.has(Literal::Cpp) => {
                while self.peek(0) == b'\'' && self.peek(1).is_ascii_hexdigit() {
                    self.at = self.word_end(self.at + 1);
                }
            }
            ([b'a'..=b'z' | b'A'..=b'Z', ..], b'"') if self.has(Literal::Scala) => {
                let Some(quote) = self.syntax.quotes.iter().find(|it| self.is_at(it.open)) else {
                    return false;
                };
                self.quoted_as(&quote.code("${"));
                return true;
            }
            (b"r", quote @ (b'"' | b'\'')) if self.has(Literal::RawPrefix) => {
                self.quoted(if self.rest().starts_with(&[quote; 3]) { 3 } else { 1 });
                return true;
            }
            (_, b'?' | b'!') if self.has(Literal::Ruby) || self.has(Literal::Elixir) => {
                self.at += usize::from(self.peek(1) != b'=');
            }
            _ => {}
        }
        false
    }

    /// Whether an operand can start here, so that `/` or `<` is not an operator.
    pub(super) fn expects_value(&self) -> bool {
        let Some(last) = self.tokens.last() else { return true };
        if self.has(Literal::Ruby) {
            if matches!(self.text[..self.at], [.., b' ' | b'(' | b'[', b':']) {
                // A symbol, such as `:/`.
                return false;
            }
            // As in `split /,/`.
            let is_argument = self.follows_space() && !matches!(self.peek(1), b' ' | b'=');
            if self.first || (last.tag == WORD && last.role == Role::Name && is_argument) {
                return true;
            }
        }
        match last.tag {
            WORD => last.role == Role::Reserved,
            NUMBER | TEXT | b')' | b']' | b'}' => false,
            _ => true,
        }
    }

    fn lifetime(&mut self) -> bool {
        let end = self.word_end(self.at + 1);
        if end == self.at + 1 || self.text.get(end) == Some(&b'\'') {
            return false;
        }
        self.punctuation(b'\'', end - self.at);
        true
    }

    /// A string that ends with as many `#` as it starts with.
    fn hashed_string(&mut self) -> bool {
        let hashes = self.rest().iter().take(MAX_HASHES).take_while(|&&byte| byte == b'#').count();
        if self.peek(hashes) != b'"' {
            return false;
        }
        let close = [b"\"", &self.rest()[..hashes]].concat();
        self.push_text(|lexer| {
            lexer.at += hashes + 1;
            lexer.skip_past(&close);
        });
        true
    }

    /// A string with no escapes, which ends with the `length` bytes that it starts with.
    fn quoted(&mut self, length: usize) {
        let mark = &self.rest()[..length];
        self.push_text(|lexer| {
            lexer.at += length;
            lexer.skip_past(mark);
        });
    }

    fn sigil(&mut self) -> bool {
        let end = self.word_end(self.at + 1);
        let open = self.text.get(end).filter(|it| b"\"'/|([{<".contains(it));
        let (Some(&open), true) = (open, self.peek(1).is_ascii_alphabetic()) else { return false };
        self.at = end;
        if self.rest().starts_with(&[open; 3]) && matches!(open, b'"' | b'\'') {
            self.quoted(3);
        } else {
            self.push_text(Self::delimited);
        }
        true
    }

    /// The mark that ends the `[==[` which is `ahead` bytes from here, if there is one.
    pub(super) fn long_bracket_end(&self, ahead: usize) -> Option<Vec<u8>> {
        let rest = self.rest()[ahead..].strip_prefix(b"[")?;
        let level = rest.iter().take_while(|&&byte| byte == b'=').count();
        (rest.get(level) == Some(&b'[')).then(|| [b"]", &rest[..level], b"]"].concat())
    }

    /// After any other word than these, `$$` is more likely the end of a statement in MySQL.
    fn dollar_string(&mut self) -> bool {
        let end = self.word_end(self.at + 1);
        let before = self.tokens.last().map(|it| &self.text[it.start as usize..it.end as usize]);
        let is_body = before
            .is_some_and(|it| it.eq_ignore_ascii_case(b"as") || it.eq_ignore_ascii_case(b"do"));
        if !is_body || self.text.get(end) != Some(&b'$') {
            return false;
        }
        self.quoted(end + 1 - self.at);
        true
    }

    fn regex(&mut self) -> bool {
        if self.at < self.no_regex_until || !self.expects_value() {
            return false;
        }
        // Ruby's may take several lines, and such a one starts a line or ends it.
        let alone = self.first || matches!(self.peek(1), b'\n' | b'\r');
        let multiline = alone && self.has(Literal::Ruby);
        let (mut end, mut in_class) = (self.at + 1, false);
        while let Some(&byte) = self.text.get(end) {
            match byte {
                b'\n' if !multiline => break,
                b'\\' => end += 1,
                b'[' | b']' => in_class = byte == b'[',
                b'/' if !in_class => {
                    self.push_text(|lexer| lexer.skip_to(end + 1));
                    return true;
                }
                _ => {}
            }
            end += 1;
        }
        self.no_regex_until = end;
        false
    }

    fn ruby_literal(&mut self, byte: u8) -> bool {
        let next = self.peek(1);
        let is_method = || self.tokens.last().is_some_and(|it| matches!(it.role, Role::Defines(_)));
        match byte {
            b'=' if self.first && self.is_at("=begin") => self.embedded_document(),
            b'`' if is_method() => self.punctuation(byte, 1),
            b'$' if next.is_ascii_punctuation() => self.punctuation(NUMBER, 2),
            b'?' if next.is_ascii_punctuation() && self.expects_value() => {
                self.punctuation(NUMBER, if next == b'\\' { 3 } else { 2 });
            }
            b'%' if self.expects_value() => {
                let length = 1 + usize::from(b"qQwWiIrsx".contains(&next));
                if !self.peek(length).is_ascii_punctuation() || next == b'=' {
                    return false;
                }
                self.push_text(|lexer| {
                    lexer.at += length;
                    lexer.delimited();
                });
            }
            _ => return false,
        }
        true
    }
}
