//! The window: the numbered lines of a text that one answer shows.
//!
//! A reader writes its text in pieces of any size. The window passes over what comes before the
//! offset, numbers and emits what fits, and counts a little of what follows. It holds only what
//! it shows, however long a line is.

use std::fmt::Write;

use memchr::{memchr, memchr_iter};

use crate::escape::push_escaped;
use crate::job::Job;
use crate::request::MAX_LINES;
use crate::tokens::{MAX_QUARTER_TOKENS, quarter_tokens};
use crate::{Error, ErrorKind, Outcome, Part, Position};

/// How much text past the window is counted to give a total: about a millisecond's worth.
pub(crate) const LOOK_AHEAD_BYTES: usize = 1 << 20;

/// Why a reader stops writing before the end of its text.
pub(crate) enum Halt {
    /// The window has all it needs.
    Full,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) struct Window<'w, 'j> {
    pub(crate) job: &'w mut Job<'j>,
    first_line: u64,
    /// The line being written, and whether it has any text yet.
    line: u64,
    mid_line: bool,
    /// How many characters of that line have been passed over or shown.
    characters: u64,
    /// A `\r` that may turn out to be half of a line end.
    held_return: bool,
    /// Not yet emitted: whole lines up to `whole_bytes`, then the start of the current one.
    pending: String,
    whole_bytes: usize,
    quarter_tokens: usize,
    lines_shown: u64,
    next: Option<Position>,
    pub(crate) look_ahead: usize,
    pub(crate) showed_replacement: bool,
}

impl<'w, 'j> Window<'w, 'j> {
    /// A window from `first_line`, over text that will be written from within `current_line`.
    pub(crate) fn new(job: &'w mut Job<'j>, first_line: u64, current_line: u64) -> Self {
        Self {
            job,
            first_line,
            line: current_line,
            mid_line: false,
            characters: 0,
            held_return: false,
            pending: String::new(),
            whole_bytes: 0,
            quarter_tokens: 0,
            lines_shown: 0,
            next: None,
            look_ahead: LOOK_AHEAD_BYTES,
            showed_replacement: false,
        }
    }

    /// Whether text written now may be shown.
    pub(crate) fn is_open(&self) -> bool {
        self.line >= self.first_line && self.next.is_none()
    }

    /// Ends the window before the current line.
    pub(crate) fn close(&mut self) {
        self.pending.truncate(self.whole_bytes);
        self.next = Some(Position { offset: self.line, column: 1 });
    }

    pub(crate) fn write(&mut self, mut text: &str) -> Result<(), Halt> {
        self.job.stop.check()?;
        if self.line < self.first_line {
            text = self.pass_over(text);
        }
        while self.is_open() && !text.is_empty() {
            if !self.mid_line && self.lines_shown == self.job.request.limit.min(MAX_LINES) {
                self.close();
                break;
            }
            let end = memchr(b'\n', text.as_bytes());
            let (piece, rest) = text.split_at(end.unwrap_or(text.len()));
            self.show_piece(piece);
            text = rest;
            if self.is_open() && end.is_some() {
                self.end_line()?;
                (self.line, self.mid_line, text) = (self.line + 1, false, &rest[1..]);
            }
        }
        if self.next.is_some() {
            self.count(text);
            self.look_ahead = self.look_ahead.checked_sub(text.len()).ok_or(Halt::Full)?;
        }
        Ok(())
    }

    /// Emits the whole lines written so far.
    pub(crate) fn flush(&mut self) {
        if self.whole_bytes > 0 {
            let unfinished = self.pending.split_off(std::mem::take(&mut self.whole_bytes));
            let lines = std::mem::replace(&mut self.pending, unfinished);
            self.showed_replacement |= lines.contains(char::REPLACEMENT_CHARACTER);
            (self.job.emit)(Part::Lines(lines));
        }
    }

    /// Emits the rest and fills in `outcome`, given how the writing ended.
    pub(crate) fn finish(
        &mut self,
        written: Result<(), Halt>,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        if written.is_ok() {
            outcome.total_lines = Some(self.line - 1 + u64::from(self.mid_line));
            if self.mid_line && self.is_open() && self.held_return {
                self.show_character('\r');
            }
            if self.mid_line && self.is_open() {
                self.end_line()?;
            }
        }
        self.flush();
        outcome.next = self.next;
        outcome.lines = (self.lines_shown > 0)
            .then(|| self.first_line..=self.first_line + self.lines_shown - 1);
        if let Err(Halt::Failed(error)) = written { Err(error) } else { Ok(()) }
    }

    /// Gives what is left of `text` from the first line on.
    fn pass_over<'t>(&mut self, text: &'t str) -> &'t str {
        let wanted = self.first_line - self.line;
        let ends = || memchr_iter(b'\n', text.as_bytes());
        if ends().count() as u64 >= wanted
            && let Some(end) = ends().nth(wanted as usize - 1)
        {
            (self.line, self.mid_line) = (self.first_line, false);
            return &text[end + 1..];
        }
        self.count(text);
        ""
    }

    fn count(&mut self, text: &str) {
        if !text.is_empty() {
            self.line += memchr_iter(b'\n', text.as_bytes()).count() as u64;
            self.mid_line = !text.ends_with('\n');
        }
    }

    fn show_piece(&mut self, piece: &str) {
        if !std::mem::replace(&mut self.mid_line, true) {
            let before = self.pending.len();
            // Writing to a `String` cannot fail.
            let _ = write!(self.pending, "{}→", self.line);
            self.quarter_tokens += self.pending.len() - before + 1;
        }
        for character in piece.chars() {
            if std::mem::replace(&mut self.held_return, character == '\r') {
                self.show_character('\r');
            }
            if self.next.is_none() && character != '\r' {
                self.show_character(character);
            }
            if self.next.is_some() {
                break;
            }
        }
    }

    fn show_character(&mut self, character: char) {
        let is_first_line = self.lines_shown == 0;
        self.characters += 1;
        if is_first_line && self.characters < self.job.request.column {
            return;
        }
        if self.quarter_tokens < MAX_QUARTER_TOKENS {
            push_escaped(&mut self.pending, character);
            self.quarter_tokens += quarter_tokens(character);
        } else if is_first_line {
            self.next = Some(Position { offset: self.line, column: self.characters });
            self.keep_line();
        } else {
            // The line may fit whole in the next answer, so only a first line is ever cut.
            self.close();
        }
    }

    fn end_line(&mut self) -> Result<(), Error> {
        let column = self.job.request.column;
        if self.lines_shown == 0 && column - 1 > self.characters {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "column {column} is past the end of line {}, which has {} characters",
                self.line, self.characters
            )));
        }
        self.keep_line();
        Ok(())
    }

    fn keep_line(&mut self) {
        self.pending.push('\n');
        self.whole_bytes = self.pending.len();
        self.lines_shown += 1;
        (self.characters, self.held_return) = (0, false);
    }
}

/// The line that a negative `offset` names among `total` lines.
pub(crate) fn line_from_end(offset: i64, total: u64) -> u64 {
    total.saturating_sub(offset.unsigned_abs()) + 1
}

/// Shows the requested window of the text that `write` produces. For an offset from the end,
/// `write` is called twice: first to count. Returns whether U+FFFD was shown.
pub(crate) fn show(
    job: &mut Job<'_>,
    outcome: &mut Outcome,
    mut write: impl FnMut(&mut Window<'_, '_>) -> Result<(), Halt>,
) -> Result<bool, Error> {
    let offset = job.request.offset;
    let mut show_from = |first_line, outcome: &mut Outcome| {
        let mut window = Window::new(job, first_line, 1);
        let written = write(&mut window);
        window.finish(written, outcome).map(|()| window.showed_replacement)
    };
    if offset > 0 {
        return show_from(offset.unsigned_abs(), outcome);
    }
    show_from(u64::MAX, outcome)?;
    show_from(line_from_end(offset, outcome.total_lines.unwrap_or(0)), outcome)
}
