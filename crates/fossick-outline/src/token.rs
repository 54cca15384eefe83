//! A text as tokens, and the ways to move among them.

use std::cell::Cell;
use std::ops::Range;

use crate::stop::{CHECK_INTERVAL, Stop};
use crate::syntax::{Form, Role, Syntax};

// A token's tag is its own byte for punctuation, or one of these.

/// Stands before the first token and after the last.
pub(crate) const EDGE: u8 = 0;
pub(crate) const WORD: u8 = b'a';
pub(crate) const NUMBER: u8 = b'0';
/// A string, a regex, or other text that is not code.
pub(crate) const TEXT: u8 = b'"';
/// `=>`
pub(crate) const ARROW: u8 = 1;
/// `->`
pub(crate) const THIN_ARROW: u8 = 2;
/// `::`
pub(crate) const PATH: u8 = 3;
/// `==`, `<=` and the like, whose bytes would otherwise be taken for `=` or `<`.
pub(crate) const COMPARISON: u8 = 4;
/// A bracket without a partner.
pub(crate) const UNMATCHED: u8 = 5;
/// The rest of a text in which code cannot be told from strings.
pub(crate) const UNREADABLE: u8 = 6;

/// Real code takes about one step for each token and each definition around it. Giving up at this
/// many keeps the time linear.
const STEPS_PER_TOKEN: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub start: u32,
    pub end: u32,
    pub line: u32,
    /// For a bracket, its partner. For one that is never closed, the last token indented under it.
    /// For [`TEXT`], its last line.
    pub link: u32,
    pub tag: u8,
    pub role: Role,
    /// The indentation of its line.
    pub indent: u8,
    /// Whether it is the first on its line.
    pub first: bool,
}

impl Token {
    pub(crate) const EDGE: Self = Self {
        start: 0,
        end: 0,
        line: 0,
        link: 0,
        tag: EDGE,
        role: Role::Name,
        indent: 0,
        first: true,
    };

    pub(crate) fn last_line(&self) -> u32 {
        if self.tag == TEXT { self.link } else { self.line }
    }
}

/// A comment with no code before it on its line.
pub(crate) struct Comment {
    pub line: u32,
    pub last_line: u32,
    pub indent: u8,
}

/// A `#define`. It has no tokens, since it can stand in the middle of any code.
pub(crate) struct Define {
    /// The offsets of its `#`, its name, the end of its name and its end.
    pub start: u32,
    pub name: u32,
    pub name_end: u32,
    pub end: u32,
    pub line: u32,
    pub last_line: u32,
    /// The last line of the code before it.
    pub line_above: u32,
}

/// The tokens and comments of one part of a text. A token is named by its index, and the first is
/// an [`EDGE`].
pub(crate) struct LexedPart<'a> {
    pub text: &'a [u8],
    pub syntax: &'static Syntax,
    pub tokens: &'a [Token],
    pub comments: &'a [Comment],
    pub defines: &'a [Define],
    /// Whether the brackets did not balance, so that a line may not be where it seems to be.
    pub damaged: bool,
    steps_left: Cell<usize>,
    stop: &'a Stop<'a>,
}

impl<'a> LexedPart<'a> {
    pub(crate) fn new(
        text: &'a [u8],
        syntax: &'static Syntax,
        tokens: &'a mut [Token],
        comments: &'a [Comment],
        defines: &'a [Define],
        stop: &'a Stop<'a>,
    ) -> Self {
        let damaged = !crate::brackets::link(tokens, syntax);
        let steps_left = Cell::new(tokens.len() * STEPS_PER_TOKEN);
        Self { text, syntax, tokens, comments, defines, damaged, steps_left, stop }
    }

    pub(crate) fn at(&self, at: usize) -> &Token {
        self.tokens.get(at).unwrap_or(&Token::EDGE)
    }

    pub(crate) fn tag(&self, at: usize) -> u8 {
        self.at(at).tag
    }

    pub(crate) fn role(&self, at: usize) -> Role {
        self.at(at).role
    }

    pub(crate) fn link(&self, at: usize) -> usize {
        self.at(at).link as usize
    }

    pub(crate) fn span(&self, at: usize) -> Range<usize> {
        self.spans(at, at)
    }

    /// The bytes from the start of `first` to the end of `last`.
    pub(crate) fn spans(&self, first: usize, last: usize) -> Range<usize> {
        let start = self.at(first).start as usize;
        start..start.max(self.at(last).end as usize)
    }

    pub(crate) fn bytes(&self, at: usize) -> &'a [u8] {
        &self.text[self.span(at)]
    }

    /// Whether this token is one of `words`, which spaces separate.
    pub(crate) fn is_one_of(&self, at: usize, words: &str) -> bool {
        let word = self.bytes(at);
        self.tag(at) == WORD && words.as_bytes().split(|&it| it == b' ').any(|it| it == word)
    }

    /// Whether there is no space between this token and the one before.
    pub(crate) fn is_joined(&self, at: usize) -> bool {
        self.at(at - 1).end == self.at(at).start
    }

    /// Whether this token is past the last one inside a bracket or the text.
    pub(crate) fn is_end(&self, at: usize) -> bool {
        matches!(self.tag(at), b')' | b']' | b'}' | EDGE)
    }

    /// The token after this one, or after all that it opens.
    ///
    /// Every loop that looks ahead moves by this, and stops at an [`EDGE`].
    pub(crate) fn next(&self, at: usize) -> usize {
        if !self.step() {
            return self.tokens.len();
        }
        match self.tag(at) {
            b'(' | b'[' | b'{' | UNMATCHED => self.link(at) + 1,
            _ => at + 1,
        }
    }

    /// The token before this one, or the bracket that it closes. It is to looking back what
    /// [`Self::next`] is to looking ahead.
    pub(crate) fn previous(&self, at: usize) -> usize {
        if at == 0 || !self.step() {
            return 0;
        }
        match self.tag(at - 1) {
            b')' | b']' | b'}' => self.link(at - 1),
            _ => at - 1,
        }
    }

    /// The token after the type arguments that start here. It is `at` if there are none.
    pub(crate) fn after_angles(&self, at: usize) -> usize {
        if self.tag(at) != b'<' {
            return at;
        }
        let (mut depth, mut next) = (0, at);
        while !self.is_end(next) && self.tag(next) != b';' {
            match self.tag(next) {
                b'<' => depth += 1,
                b'>' if depth == 1 => return next + 1,
                b'>' => depth -= 1,
                _ => {}
            }
            next = self.next(next);
        }
        at
    }

    /// The token before the type arguments that end here. It is `at` if there are none.
    pub(crate) fn before_angles(&self, at: usize) -> usize {
        if self.tag(at) != b'>' {
            return at;
        }
        let (mut depth, mut previous) = (0, at);
        while !matches!(self.tag(previous), EDGE | b';') {
            match self.tag(previous) {
                // Only TypeScript has braces in its types.
                b'{' if self.link(previous) > at || !self.syntax.has(Form::Script) => break,
                b'>' => depth += 1,
                b'<' if depth == 1 => return previous - 1,
                b'<' => depth -= 1,
                _ => {}
            }
            previous = self.previous(previous);
        }
        at
    }

    pub(crate) fn is_out_of_steps(&self) -> bool {
        self.steps_left.get() == 0
    }

    /// Takes one of the steps that are left, and says whether the scan may go on.
    fn step(&self) -> bool {
        let left = self.steps_left.get().saturating_sub(1);
        let is_stopped = left.is_multiple_of(CHECK_INTERVAL) && left > 0 && self.stop.check();
        self.steps_left.set(if is_stopped { 0 } else { left });
        !self.is_out_of_steps()
    }
}
