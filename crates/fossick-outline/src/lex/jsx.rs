//! JSX. Its tags and text become two tokens, with the code in its braces between them.

use super::Lexer;
use crate::token::TEXT;

/// How far to look for the closing tag that tells `<b>(…)</b>` from the type `<T>(…) => T`.
const LOOKAHEAD: usize = 120;

impl Lexer<'_> {
    pub(super) fn jsx(&mut self) -> bool {
        if !self.expects_value() || !self.starts_element() {
            return false;
        }
        self.push(TEXT, self.at);
        let mut open = 0_usize;
        while self.at < self.text.len() {
            match self.peek(0) {
                b'<' => {
                    let closes = self.peek(1) == b'/';
                    let is_empty = self.tag();
                    if closes {
                        open = open.saturating_sub(1);
                    } else if !is_empty {
                        open += 1;
                    }
                    if open == 0 {
                        break;
                    }
                }
                // Text cannot hold this, so a closing tag is missing.
                b'}' => return true,
                _ => self.markup(),
            }
        }
        self.first = false;
        self.push(TEXT, self.at);
        true
    }

    fn starts_element(&self) -> bool {
        if self.text[..self.at].ends_with(b"<") {
            return false;
        }
        let end = self.word_end(self.at + 1);
        if end == self.at + 1 || self.peek(1).is_ascii_digit() {
            return self.peek(1) == b'>';
        }
        let after = &self.text[end..self.text.len().min(end + LOOKAHEAD)];
        if after.starts_with(b">(") {
            return memchr::memmem::find(after, b"</").is_some();
        }
        let parameters = [&b","[..], b" extends ", b" = ", b": "];
        !parameters.iter().any(|it| after.starts_with(it)) && !self.is_at("<const ")
    }

    /// Passes one tag, and says whether it closes itself.
    fn tag(&mut self) -> bool {
        let mut angles = 0;
        while self.at < self.text.len() {
            match (self.peek(0), self.peek(1)) {
                (b'/', b'>') => {
                    self.at += 2;
                    return true;
                }
                (b'/', b'/') => self.at = self.line_end(),
                (b'/', b'*') => self.block_comment(),
                (quote @ (b'"' | b'\''), _) => {
                    self.at += 1;
                    self.skip_past(&[quote]);
                }
                (b'<', b'/') if self.peek(2) == b'>' => {
                    self.at += 3;
                    break;
                }
                (byte @ (b'<' | b'>'), _) => {
                    self.at += 1;
                    angles += if byte == b'<' { 1 } else { -1 };
                    if angles == 0 {
                        break;
                    }
                }
                (b'}', _) => break,
                _ => self.markup(),
            }
        }
        false
    }

    /// Passes a byte of a tag or of text, or the code that it opens.
    fn markup(&mut self) {
        match self.peek(0) {
            b'\n' => self.line_feed(),
            b'{' => {
                self.first = false;
                self.punctuation(b'{', 1);
                self.code(Some(b'}'));
                if self.at < self.text.len() {
                    self.punctuation(b'}', 1);
                }
            }
            _ => self.at += 1,
        }
    }
}
