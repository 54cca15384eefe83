//! Passes over the parts that nobody asked about.
//!
//! Between comments and literals it only counts brackets. The lexer itself reads each comment and
//! literal, and the lines where a part ends. So a skim stops only where a full scan starts a part
//! too, and in the same state.

use memchr::{memmem, memrchr};

use super::lookup::MARK;
use super::{Class, Lexer};
use crate::Kind;
use crate::lines::{count_lines, length_of_lines};
use crate::syntax::{Blocks, Role};
use crate::token::Token;

/// Each skim copies the open `#if`s, so more than this would make the time quadratic.
const MAX_CONDITIONS: usize = 64;

/// Where one part seems to end and the next to start. Both are offsets of line feeds.
struct Boundary {
    /// The one before the last line of code in the earlier part.
    before_last: usize,
    /// The one before the first line of code in the later part.
    before_first: usize,
}

/// The last code that a skim passed without reading it.
struct Tail {
    /// Where it starts. No token that holds `last` starts earlier.
    from: usize,
    /// The last byte of its last token, unless it is only space and comments.
    last: Option<usize>,
}

impl Lexer<'_> {
    /// Moves from the start of a part to that of a later one, at or before `line`, if it can.
    pub(crate) fn skim_toward(&mut self, line: u64) {
        let is_last_part = self.has_module && self.module_ends_parts();
        if is_last_part || !self.syntax.can_be_skimmed() || self.conditions.len() > MAX_CONDITIONS {
            return;
        }
        let lines = usize::try_from(line.saturating_sub(self.line.into())).unwrap_or(usize::MAX);
        let Some(length) = length_of_lines(self.rest(), lines) else { return };
        let line_start = self.at + length;
        let Some(boundary) = self.likely_boundary(line_start) else { return };
        if self.module_ends_parts() && self.may_have_module(boundary.before_last) {
            return;
        }
        let mut ahead = Lexer {
            tokens: Vec::new(),
            comments: Vec::new(),
            defines: Vec::new(),
            conditions: self.conditions.clone(),
            heredocs: Vec::new(),
            ..*self
        };
        let between = count_lines(&self.text[boundary.before_last..line_start]);
        if ahead.reach(&boundary, self.line + (lines - between) as u32) {
            *self = ahead;
        }
    }

    /// The last boundary up to this start of a line, judged only by how the lines look.
    fn likely_boundary(&self, line_start: usize) -> Option<Boundary> {
        let starts_part =
            |feed: usize| self.text.get(feed + 1).is_some_and(|&it| self.can_start_part(it));
        let mut end = self.at + memrchr(b'\n', &self.text[self.at..line_start])?;
        let mut before_first = starts_part(end).then_some(end);
        loop {
            let feed = self.at + memrchr(b'\n', &self.text[self.at..end])?;
            let line = &self.text[feed + 1..end];
            match before_first {
                Some(_) if self.seems_without_code(line) => {}
                Some(before_first) if before_first > end && self.seems_to_end_part(line) => {
                    return Some(Boundary { before_last: feed, before_first });
                }
                _ => before_first = starts_part(feed).then_some(feed),
            }
            end = feed;
        }
    }

    fn seems_without_code(&self, line: &[u8]) -> bool {
        match line.trim_ascii_start() {
            [] | [b'*' | b'/', ..] => true,
            [first, ..] => *first == b'#' && self.class(b'#') == Class::Mark,
        }
    }

    fn seems_to_end_part(&self, line: &[u8]) -> bool {
        let code = line.trim_ascii();
        // The line is read without the token before it, on which `/` and `<` would depend.
        if !code.first().is_some_and(|&it| matches!(self.class(it), Class::Word | Class::Close)) {
            return false;
        }
        let is_indented = line[0].is_ascii_whitespace();
        match self.syntax.blocks {
            Blocks::Indentation => is_indented,
            _ => !is_indented && matches!(code, [.., b'}' | b';'] | [.., b'}', b')']),
        }
    }

    /// Whether the keyword of a module comes before `end`, in code or not.
    fn may_have_module(&self, end: usize) -> bool {
        let text = &self.text[self.at..end];
        let in_word =
            |at: usize| text.get(at).is_some_and(|&it| self.lookup.in_word[usize::from(it)]);
        let modules = self.syntax.keywords.iter().filter(|it| it.0 == Role::Defines(Kind::Module));
        modules.flat_map(|it| it.1.split(' ')).any(|word| {
            let is_whole = |at: usize| (at == 0 || !in_word(at - 1)) && !in_word(at + word.len());
            memmem::find_iter(text, word).any(is_whole)
        })
    }

    /// Moves to the boundary, and says whether a part really starts there. `line` is the one that
    /// ends at `before_last`.
    fn reach(&mut self, boundary: &Boundary, line: u32) -> bool {
        self.skim_to(boundary.before_last);
        // A branch that is being dropped would take tokens with it that the skim did not keep.
        if self.at != boundary.before_last || self.dropping > 0 {
            return false;
        }
        self.line = line;
        self.comments.clear();
        self.tokens.clear();
        self.tokens.push(Token::EDGE);
        self.read_to(boundary.before_first);
        if self.at != boundary.before_first {
            return false;
        }
        self.line_feed();
        self.starts_part()
    }

    /// Moves to `end`, or past it if it is not in code. The depth stays right, but not the line.
    fn skim_to(&mut self, end: usize) {
        while self.at < end {
            let tail = self.pass_plain_code(end);
            let mark = self.at;
            self.tokens.drain(..self.tokens.len().saturating_sub(1));
            self.comments.clear();
            self.defines.clear();
            if mark < end && self.plain_string() {
                continue;
            }
            // What any other mark means can depend on the token before it, so that is read too.
            self.at = tail.from;
            if let Some(last) = tail.last {
                self.at = self.word_start(last + 1).min(last);
                self.depth -= isize::from(self.lookup.depths[usize::from(self.text[last])]);
            }
            self.read_to(end.min(mark + 1));
        }
    }

    /// Passes comments and counts brackets, up to `end` or what may be a literal.
    fn pass_plain_code(&mut self, end: usize) -> Tail {
        let mut tail = Tail { from: self.at, last: None };
        while self.at < end {
            let from = self.at;
            let (mut length, mut depth) = (0, self.depth);
            for &byte in &self.text[from..end] {
                let change = self.lookup.depths[usize::from(byte)];
                if change == MARK {
                    break;
                }
                length += 1;
                depth += isize::from(change);
            }
            (self.at, self.depth) = (from + length, depth);
            // A backslash may only join two lines.
            let is_token = |&byte: &u8| byte > b' ' && byte != b'\\';
            if let Some(last) = self.text[from..self.at].iter().rposition(is_token) {
                tail = Tail { from, last: Some(from + last) };
            }
            if self.at == end || !self.comment(self.peek(0)) {
                break;
            }
        }
        tail
    }

    /// Reads a string, if one starts here whatever comes before it.
    fn plain_string(&mut self) -> bool {
        let byte = self.peek(0);
        let has_prefix = self.text[..self.at].last().is_some_and(|&it| self.joins_word(it));
        self.lookup.is_quote[usize::from(byte)] && !has_prefix && self.string(byte)
    }

    /// `#` is part of `r#a` and `r#"`.
    fn joins_word(&self, byte: u8) -> bool {
        self.class(byte) == Class::Word || byte == b'#'
    }

    /// Where the word that ends at `end` starts, but no earlier than here.
    pub(super) fn word_start(&self, end: usize) -> usize {
        let is_outside = |&byte: &u8| !self.joins_word(byte);
        self.at + self.text[self.at..end].iter().rposition(is_outside).map_or(0, |it| it + 1)
    }

    /// Reads all that starts before `end`, across parts.
    fn read_to(&mut self, end: usize) {
        while self.at < end {
            self.code_before(end, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Lexer;
    use crate::Language;
    use crate::stop::Stop;

    /// An outline is the same if every skim backs out, so only this shows that they do not.
    #[test]
    fn a_skim_reaches_the_part_with_the_line() {
        for (language, part) in [
            (Language::C, "int f() { /* { */\n#define A '{'\n}\n\n"),
            (Language::Go, "func f() {\n\ta := `{`\n}\n\n"),
            (Language::Python, "def f():  # (\n    '''('''\n    pass\n\n"),
            (Language::Rust, "fn f<'a>() {\n    r#\"{\"#\n}\n\n"),
            (Language::Tsx, "function f() {\n  g(/{/, <a>it's {b}</a>)\n}\n\n"),
        ] {
            let (text, stop) = (part.repeat(5), Stop::new(&|| false));
            let mut lexer = Lexer::new(text.as_bytes(), language, &stop).unwrap();
            lexer.skim_toward(14);
            assert_eq!((lexer.line, lexer.at), (13, 3 * part.len()), "{language:?}");
        }
    }
}
