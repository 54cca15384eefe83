//! The window: the part of a file's text form that one answer shows.
//!
//! A reader writes its text in pieces of any size. The window skips what comes before the offset,
//! sends the lines that fit the budget, and counts a little of what follows, for a total.

mod cursor;
mod excerpt;
mod fill;
mod outbox;
mod sections;

use std::mem::take;
use std::ops::Range;

use fossick_read::{Error, ErrorKind, Halt, Image, Kind, Remark, Section, SectionKind, Seek, Sink};

use super::definitions::MAX_SOURCE_BYTES;
use super::event::{Event, Outcome};
use super::selection::Selection;
use super::{ReadFile, notes, pages};
use crate::budget::Room;
use cursor::Cursor;
pub(super) use excerpt::Excerpt;
use outbox::Outbox;
use sections::Sections;

/// How much text past the window is counted to give a total: about a millisecond's worth.
const LOOK_AHEAD_BYTES: usize = 1 << 20;
/// The most text that is read only to number later sections: a few tenths of a second of a sheet.
const MAX_OPTIONAL_BYTES: usize = 2 << 20;

/// What one pass over the file is to show.
pub(super) struct Pass<'a> {
    pub(super) request: &'a ReadFile,
    /// The first line to show. With `u64::MAX`, the pass shows nothing and only counts the lines.
    pub(super) first_line: u64,
    /// See [`Selection::new`].
    pub(super) may_count: bool,
    /// The budget for all of the lines and images.
    pub(super) room: Room,
    pub(super) send: &'a dyn Fn(Event),
}

pub(super) struct Window<'a> {
    pass: Pass<'a>,
    pub(super) kind: Option<Kind>,
    /// What is left of `pass.room`.
    room: Room,
    cursor: Cursor,
    sections: Sections,
    outbox: Outbox<'a>,
    outcome: Outcome,
    /// The current line's text so far, if it is to be shown.
    buffer: String,
    /// How many characters are still to be skipped, to reach the request's column.
    chars_to_skip: u64,
    /// The column at which `buffer` starts, in its line or in the first section's text.
    column: u64,
    lines_shown: u64,
    /// How much text has been read only to number later sections.
    optional_bytes: usize,
    /// How many more bytes may be counted once the window is full.
    look_ahead: usize,
    /// The window is full, and the caller has its lines.
    has_sent_all: bool,
    /// The window ended the read.
    has_halted: bool,
    /// The read failed because it had too many pages to render.
    pub(super) refused_to_render: bool,
}

impl<'a> Window<'a> {
    pub(super) fn new(pass: Pass<'a>) -> Self {
        Self {
            kind: None,
            room: pass.room,
            cursor: Cursor { line: 1, is_mid_line: false },
            sections: Sections::default(),
            outbox: Outbox::new(pass.send),
            outcome: Outcome::default(),
            buffer: String::new(),
            chars_to_skip: pass.request.column - 1,
            column: pass.request.column,
            lines_shown: 0,
            optional_bytes: 0,
            look_ahead: LOOK_AHEAD_BYTES,
            has_sent_all: false,
            has_halted: false,
            refused_to_render: false,
            pass,
        }
    }

    /// Whether a failed read is worth another pass that reads only the selected sections. If so,
    /// none of their text has been sent.
    pub(super) fn can_retry_unnumbered(&self) -> bool {
        self.sections.has_optional_left()
    }

    /// Whether this pass showed nothing because it only counted.
    pub(super) fn only_counted(&self) -> bool {
        self.pass.first_line == u64::MAX
    }

    /// Sends what is still waiting, given the result of the read.
    pub(super) fn finish(&mut self, read: Result<(), Error>) -> Result<Outcome, Error> {
        let mut result = read;
        if result.is_ok() && !self.has_halted {
            result = self.end_text();
        } else if self.outcome.next.is_some() {
            // The answer was already full, so any error concerns text that it does not show.
            result = Ok(());
        }
        if result.is_ok() || !self.sections.ends_by_section() {
            self.outbox.send_lines();
        }
        self.outbox.send_held();
        result?;
        Ok(take(&mut self.outcome))
    }

    fn end_text(&mut self) -> Result<(), Error> {
        if self.cursor.is_mid_line {
            if self.is_showing() {
                self.end_line()?;
            }
            self.cursor.line += 1;
        }
        self.finish_section()?;
        if self.sections.selection.as_ref().is_none_or(Selection::reads_all) {
            self.outcome.total_lines = Some(self.cursor.line - 1);
        }
        if self.sections.selection.is_none() {
            self.outcome.selected_lines = vec![Range { start: 1, end: self.cursor.line }];
        }
        Ok(())
    }

    /// Whether the text at the cursor goes into the answer.
    fn is_showing(&self) -> bool {
        self.cursor.line >= self.pass.first_line
            && !self.sections.is_hidden
            && self.outcome.next.is_none()
    }

    pub(super) fn is_rendered(&self) -> bool {
        self.sections.is_rendered()
    }

    fn finish_section(&mut self) -> Result<(), Error> {
        let Some(section) = self.sections.current.clone() else { return Ok(()) };
        let lines = self.sections.heading_line..self.cursor.line;
        if self.sections.is_hidden || self.outcome.selected_lines.last() == Some(&lines) {
            return Ok(());
        }
        if self.sections.selection.is_some() {
            self.outcome.selected_lines.push(lines.clone());
        }
        if self.outcome.next.is_some() {
            return Ok(());
        }
        if self.sections.ends_by_section() && self.chars_to_skip > 0 {
            return Err(self.column_error(&format!("the {}", section.kind.as_str())));
        }
        let is_blank_page = section.kind == SectionKind::Page && lines.end - lines.start == 1;
        if is_blank_page && !self.sections.is_rendered() && !self.outbox.pending_lines.is_empty() {
            let note = notes::blank_page(self.pass.request);
            if self.room.take(note) {
                let heading = self.outbox.pending_lines.len() - 1;
                self.outbox.pending_lines[heading].shown += note;
            } else if self.lines_shown > 1 {
                self.outbox.pending_lines.pop();
                self.close_before(lines.start);
            }
        }
        self.outbox.send_lines();
        Ok(())
    }

    /// Ends the read if the window is full, and `bytes` more are too many to count.
    fn halt_if_full(&mut self, bytes: usize) -> Result<(), Halt> {
        if self.outcome.next.is_some() {
            if bytes >= self.look_ahead {
                self.has_halted = true;
                return Err(Halt::Full);
            }
            if !self.has_sent_all {
                self.has_sent_all = true;
                self.outbox.send_lines();
                self.outbox.send(Event::Full(Box::new(self.outcome.clone())));
            }
            self.look_ahead -= bytes;
        }
        Ok(())
    }
}

impl Sink for Window<'_> {
    fn start(&mut self, kind: Kind) -> Result<(), Halt> {
        self.outbox.send(Event::Start(kind));
        self.kind = Some(kind);
        if let Some(written) = &self.pass.request.pages
            && kind != Kind::Xlsx
        {
            pages::check_numbers(written)?;
        }
        if kind == Kind::Text && self.pass.request.outline_rest && !self.pass.request.has_limit() {
            self.look_ahead = MAX_SOURCE_BYTES;
        }
        if kind == Kind::Image || kind == Kind::Binary {
            // These have no lines to count.
            self.has_halted = true;
            self.pass.first_line = 1;
        }
        if kind == Kind::Image && !self.pass.request.budget.allows_images() {
            self.outcome.omitted_images = true;
            return Err(Halt::Full);
        }
        Ok(())
    }

    fn select(&mut self, kind: SectionKind, total: usize) -> Result<Vec<usize>, Halt> {
        let Pass { request, may_count, .. } = self.pass;
        let selection =
            Selection::new(request, kind, total, &self.sections.sheet_names, may_count)?;
        if let Err(error) = selection.check(request.pages.is_some()) {
            self.refused_to_render = true;
            return Err(error.into());
        }
        if selection.is_rendered {
            self.outcome.is_rendered = true;
            self.pass.first_line = 1;
            self.chars_to_skip = 0;
        }
        // A PDF's text is slow to extract.
        if kind == SectionKind::Page || !selection.reads_all() {
            self.look_ahead = 0;
        }
        self.outcome.total_pages = Some(total);
        let to_read = selection.to_read();
        self.sections.selection = Some(selection);
        self.outbox.is_holding = self.can_retry_unnumbered();
        Ok(to_read)
    }

    fn seek(&mut self, seek: Seek) {
        self.cursor.line = seek.line;
        self.pass.first_line = seek.first_line;
        self.outcome.total_lines = seek.total_lines;
        if seek.bytes_left > self.look_ahead as u64 {
            self.look_ahead = 0;
        }
    }

    fn section(&mut self, section: &Section) -> Result<(), Halt> {
        self.end_section()?;
        self.sections.enter(section, self.cursor.line);
        self.outbox.is_holding = self.can_retry_unnumbered();
        Ok(())
    }

    fn end_section(&mut self) -> Result<(), Halt> {
        self.finish_section()?;
        self.halt_if_full(0)
    }

    fn text(&mut self, mut text: &str) -> Result<(), Halt> {
        if self.sections.is_hidden && self.sections.has_optional_left() {
            self.optional_bytes += text.len();
            if self.optional_bytes > MAX_OPTIONAL_BYTES {
                return Err(ErrorKind::TooLarge.because("too much text to count").into());
            }
        }
        if self.cursor.line < self.pass.first_line {
            text = self.cursor.skip_to(self.pass.first_line, text);
        }
        text = self.show_lines(text)?;
        self.cursor.advance(text);
        if !self.sections.ends_by_section() {
            self.outbox.send_lines_but_last();
        }
        self.halt_if_full(text.len())
    }

    fn wants_image(&mut self) -> bool {
        let last_line = self.outbox.pending_lines.last().and_then(|line| line.plain.number);
        if self.outcome.next.is_some() || last_line != Some(self.cursor.line - 1) {
            return false;
        }
        let is_allowed = self.pass.request.budget.allows_images();
        self.outcome.omitted_images |= !is_allowed;
        is_allowed
    }

    fn image(&mut self, image: Image) -> Result<(), Halt> {
        if self.outcome.next.is_some() {
            return Ok(());
        }
        if self.room.take_image(image.data.len().div_ceil(3) * 4) {
            self.outbox.send_lines();
            self.outbox.send(Event::Image(image));
        } else if self.lines_shown > 1 {
            self.outbox.pending_lines.pop();
            self.close_before(self.cursor.line - 1);
        } else {
            self.outcome.omitted_images = true;
        }
        self.halt_if_full(0)
    }

    fn remark(&mut self, remark: Remark) {
        if let Remark::SheetNames(names) = &remark {
            self.sections.sheet_names.clone_from(names);
            if self.pass.request.is_first_answer() {
                self.outcome.room_for_notes = self.room.split_off_for(&notes::sheet_names(names));
            }
        }
        self.outbox.send(Event::Remark(remark));
    }
}
