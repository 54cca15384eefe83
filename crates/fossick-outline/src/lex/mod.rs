//! Splits a text into tokens. Comments are set aside, and each string becomes one token.

mod classes;
mod comments;
mod directives;
mod heredocs;
mod jsx;
mod keywords;
mod literals;
mod lookup;
mod parts;
mod skim;
mod strings;

use crate::lines::count_lines;
use crate::stop::{CHECK_INTERVAL, Stop};
use crate::syntax::{Literal, Role, Syntax};
use crate::token::{
    ARROW, COMPARISON, Comment, Define, NUMBER, PATH, TEXT, THIN_ARROW, Token, WORD,
};
use crate::{GapCause, Kind, Language};
use classes::Class;
use lookup::Lookup;

/// Code inside a string inside code is read by recursion, which must not overflow the stack.
const MAX_NESTING: usize = 48;

/// A part's tokens are held together, so their number bounds a scan's memory. The largest real
/// parts, which are bundles wrapped in one function, have under half as many.
pub(crate) const MAX_TOKENS: usize = 4_000_000;
/// A part with more tokens than this is nearly always generated.
const TOKENS_IN_A_LARGE_PART: usize = 100_000;

const TAB_WIDTH: usize = 4;

pub(crate) struct Lexer<'a> {
    text: &'a [u8],
    syntax: &'static Syntax,
    lookup: &'static Lookup,
    tokens: Vec<Token>,
    comments: Vec<Comment>,
    defines: Vec<Define>,
    at: usize,
    line: u32,
    indent: u8,
    /// Whether this line has no token yet.
    first: bool,
    /// Opening brackets less closing ones.
    depth: isize,
    nesting: usize,
    conditions: Vec<directives::Condition>,
    /// How many of the conditions are in a branch that will be dropped.
    dropping: usize,
    /// The end marks of the here documents that start after this line.
    heredocs: Vec<&'a [u8]>,
    /// Up to here, a search for the end of a regex has already failed.
    no_regex_until: usize,
    /// How many `case` statements of a shell are open in this string.
    open_cases: usize,
    /// Whether the keyword of a module has come.
    has_module: bool,
    /// Set if the rest of the text could not be read, as when it ended inside a string.
    failure: Option<GapCause>,
    stop: &'a Stop<'a>,
    /// The offset at which [`Self::check_limits`] is next due.
    next_check: usize,
}

impl<'a> Lexer<'a> {
    /// Gives `None` for a language that has no table.
    pub(crate) fn new(text: &'a [u8], language: Language, stop: &'a Stop<'a>) -> Option<Self> {
        let syntax = language.syntax()?;
        let mut lexer = Self {
            text,
            syntax,
            lookup: Lookup::of(language, syntax),
            tokens: Vec::new(),
            comments: Vec::new(),
            defines: Vec::new(),
            at: 0,
            line: 1,
            indent: 0,
            first: true,
            depth: 0,
            nesting: 0,
            conditions: Vec::new(),
            dropping: 0,
            heredocs: Vec::new(),
            no_regex_until: 0,
            open_cases: 0,
            has_module: false,
            failure: None,
            stop,
            next_check: CHECK_INTERVAL,
        };
        lexer.start_line();
        if text.starts_with(b"#!/") {
            lexer.at = lexer.line_end();
        }
        Some(lexer)
    }

    /// Reads code up to `until`, which is a line feed or a bracket that this code did not open.
    fn code(&mut self, until: Option<u8>) {
        self.code_before(self.text.len(), until);
    }

    /// As [`Self::code`], but reads nothing that starts at `end` or later.
    fn code_before(&mut self, end: usize, until: Option<u8>) {
        if self.nesting == MAX_NESTING {
            return self.fail(GapCause::TooComplex);
        }
        self.nesting += 1;
        let opener = match until {
            Some(b')') => b'(',
            _ => b'{',
        };
        let mut open = 0_usize;
        let mut text = &self.text[..end.min(self.next_check)];
        loop {
            let Some(&byte) = text.get(self.at) else {
                if self.at >= end {
                    break;
                }
                self.check_limits();
                text = &self.text[..end.min(self.next_check)];
                continue;
            };
            match self.class(byte) {
                Class::Space => self.at += 1,
                Class::Word => self.word(),
                Class::LineFeed if until == Some(b'\n') => break,
                Class::LineFeed => {
                    self.line_feed();
                    if self.indent == 0 && until.is_none() && self.starts_part() {
                        break;
                    }
                }
                Class::Punctuation => self.punctuation(byte, 1),
                Class::Mark if self.comment(byte) || self.literal(byte) || self.string(byte) => {}
                Class::Operator => self.operator(byte),
                Class::Mark if !matches!(byte, b'(' | b'[') => self.operator(byte),
                Class::Open | Class::Mark => {
                    open += usize::from(byte == opener);
                    self.depth += 1;
                    self.punctuation(byte, 1);
                }
                Class::Close => {
                    if until == Some(byte) {
                        if open == 0 && self.open_cases == 0 {
                            break;
                        }
                        open = open.saturating_sub(1);
                    }
                    self.depth -= 1;
                    self.punctuation(byte, 1);
                }
            }
        }
        self.nesting -= 1;
    }

    /// Ends the scan if its caller has stopped waiting, or if this part holds too much.
    #[cold]
    fn check_limits(&mut self) {
        self.next_check = self.at + CHECK_INTERVAL;
        let held =
            self.tokens.len() + self.comments.len() + self.defines.len() + self.conditions.len();
        if held + CHECK_INTERVAL > MAX_TOKENS || self.stop.check() {
            self.fail(GapCause::TooComplex);
        } else if self.tokens.len() > TOKENS_IN_A_LARGE_PART {
            // Only what is used takes memory, and so large an allocation goes straight back to the
            // system when it is freed. An allocator would keep smaller ones, for each thread.
            self.tokens.reserve_exact(MAX_TOKENS - self.tokens.len());
        }
    }

    /// Reads code that is part of a string or a directive, and keeps no token of it.
    fn skip_code(&mut self, until: u8) {
        let Self { depth, indent, first, open_cases, has_module, .. } = *self;
        let kept = self.tokens.len();
        (self.first, self.open_cases) = (false, 0);
        // So that what comes first is not taken to follow a value.
        self.push(b';', self.at);
        self.code(Some(until));
        self.tokens.truncate(kept);
        (self.depth, self.indent, self.first, self.open_cases) = (depth, indent, first, open_cases);
        self.has_module = has_module;
    }

    fn word(&mut self) {
        let start = self.at;
        self.at = self.word_end(start + 1);
        if matches!(self.peek(0), b'"' | b'#' | b'\'' | b'?' | b'!') && self.word_suffix(start) {
            return;
        }
        let word = &self.text[start..self.at];
        if word[0].is_ascii_digit() {
            // A large table of numbers keeps only its last, so that the code after it is still found.
            if self.tokens.len() > TOKENS_IN_A_LARGE_PART
                && let [.., Token { tag: NUMBER, .. }, Token { tag: b',', .. }] = self.tokens[..]
            {
                self.tokens.truncate(self.tokens.len() - 2);
            }
            return self.push(NUMBER, start);
        }
        let role = self.lookup.keywords.role(word);
        match role {
            Role::Defines(Kind::Module) => self.has_module = true,
            // Elsewhere it is an argument, as in `echo lower case`.
            Role::Patterns if self.first || self.tokens.last().is_some_and(|it| it.tag == b';') => {
                self.open_cases += 1
            }
            Role::End => self.open_cases = self.open_cases.saturating_sub(1),
            _ => {}
        }
        self.tokens.push(Token { role, ..self.token(WORD, start) });
        self.first = false;
    }

    fn word_end(&self, mut at: usize) -> usize {
        while at < self.text.len() && self.lookup.in_word[usize::from(self.text[at])] {
            at += 1;
        }
        at
    }

    fn operator(&mut self, byte: u8) {
        match (byte, self.peek(1)) {
            (b'=', b'>') => self.punctuation(ARROW, 2),
            (b'-', b'>') => self.punctuation(THIN_ARROW, 2),
            (b':', b':') => self.punctuation(PATH, 2),
            (b'=' | b'!', b'=') if self.peek(2) == b'=' => self.punctuation(COMPARISON, 3),
            (b'=' | b'!' | b'<' | b'>', b'=') => self.punctuation(COMPARISON, 2),
            // Where `--` starts a comment, it does so after `<` too.
            (b'<', b'-') if self.class(b'-') != Class::Mark => self.punctuation(COMPARISON, 2),
            (b'\\', b'\n') => self.skip_to(self.at + 2),
            (b'\\', b'\r') if self.peek(2) == b'\n' => self.skip_to(self.at + 3),
            (b'\\', _) if self.has(Literal::Shell) => self.punctuation(byte, 2),
            _ => self.punctuation(byte, 1),
        }
    }

    #[inline]
    fn punctuation(&mut self, tag: u8, length: usize) {
        let start = self.at;
        self.at = self.text.len().min(start + length);
        self.push(tag, start);
    }

    fn token(&self, tag: u8, start: usize) -> Token {
        let Self { line, indent, first, .. } = *self;
        let (start, end) = (start as u32, self.at as u32);
        Token { start, end, line, link: line, tag, role: Role::Name, indent, first }
    }

    #[inline]
    fn push(&mut self, tag: u8, start: usize) {
        self.tokens.push(self.token(tag, start));
        self.first = false;
    }

    /// Makes one token of all that `read` passes.
    fn push_text(&mut self, read: impl FnOnce(&mut Self)) {
        let token = self.token(TEXT, self.at);
        read(self);
        self.tokens.push(Token { end: self.at as u32, link: self.line, ..token });
        self.first = false;
    }

    fn line_feed(&mut self) {
        if !self.heredocs.is_empty() {
            return self.heredoc_bodies();
        }
        self.at += 1;
        self.line += 1;
        self.start_line();
    }

    fn start_line(&mut self) {
        let (mut length, mut width) = (0, 0_usize);
        for &byte in self.rest() {
            width += match byte {
                b' ' => 1,
                b'\t' => TAB_WIDTH,
                _ => break,
            };
            length += 1;
        }
        self.at += length;
        self.indent = u8::try_from(width).unwrap_or(u8::MAX);
        self.first = true;
    }

    /// Moves on, and counts the lines passed.
    fn skip_to(&mut self, end: usize) {
        let end = end.min(self.text.len());
        self.line += count_lines(&self.text[self.at..end]) as u32;
        self.at = end;
    }

    /// Moves past `mark`, which must come.
    fn skip_past(&mut self, mark: &[u8]) {
        match memchr::memmem::find(self.rest(), mark) {
            Some(found) => self.skip_to(self.at + found + mark.len()),
            None => self.give_up(),
        }
    }

    /// Skips the rest of the text, which is inside a string or a comment that is never closed.
    fn give_up(&mut self) {
        self.fail(GapCause::Unclosed);
    }

    fn fail(&mut self, cause: GapCause) {
        self.failure.get_or_insert(cause);
        self.at = self.text.len();
    }

    fn class(&self, byte: u8) -> Class {
        self.lookup.classes[usize::from(byte)]
    }

    fn has(&self, literal: Literal) -> bool {
        self.syntax.literals.contains(&literal)
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn is_at(&self, mark: &str) -> bool {
        mark.bytes().enumerate().all(|(ahead, byte)| self.peek(ahead) == byte)
    }

    /// Gives 0 past the end.
    fn peek(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn follows_space(&self) -> bool {
        self.text[..self.at].last().is_none_or(u8::is_ascii_whitespace)
    }

    fn line_end(&self) -> usize {
        memchr::memchr(b'\n', self.rest()).map_or(self.text.len(), |found| self.at + found)
    }
}
