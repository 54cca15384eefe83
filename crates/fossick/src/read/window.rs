//! The window: the part of a file's text form that one answer shows.
//!
//! A reader writes its text in pieces of any size. The window passes over what comes before the
//! offset, sends on what fits the budget, and counts a little of what follows.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use fossick_read::{Error, ErrorKind, Halt, Image, Kind, Remark, Section, SectionKind, Seek, Sink};
use fossick_text::{count_line_ends, line_end_after, without_line_end};

use super::event::{Event, Next, Outcome, ShownLine};
use super::line::{self, BASE64_MARK, Fitted};
use super::pages::Pages;
use super::request::MAX_LINES;
use super::selection::Selection;
use super::{FileLine, ReadFile, notes};
use crate::budget::Room;

/// How much text past the window is counted to give a total: about a millisecond's worth.
const LOOK_AHEAD_BYTES: usize = 1 << 20;
/// The most text that is read only to number later sections: a few tenths of a second of a sheet.
const MAX_OPTIONAL_BYTES: usize = 2 << 20;
/// A line with base64 data is held up to this length, to find what follows the data.
const MAX_FOLDED_LINE_BYTES: usize = 16 << 20;

/// What one pass over the file is to show.
pub(super) struct Pass<'a> {
    pub(super) request: &'a ReadFile,
    pub(super) pages: Option<&'a Pages>,
    /// `u64::MAX` shows nothing, and only counts.
    pub(super) first_line: u64,
    /// See [`Selection::new`].
    pub(super) may_count: bool,
    /// For all of the lines and images.
    pub(super) room: Room,
    pub(super) send: &'a dyn Fn(Event),
}

pub(super) struct Window<'a> {
    pass: Pass<'a>,
    room: Room,
    selection: Option<Selection>,
    outcome: Outcome,
    /// The line being written, and whether it has any text yet.
    line: u64,
    mid_line: bool,
    /// That line's text so far, if it is to be shown.
    buffer: String,
    section: Option<Arc<Section>>,
    section_line: u64,
    /// The current section is not selected, and is only counted.
    is_hidden: bool,
    /// How many characters are still to be passed over, to reach the request's column.
    chars_to_skip: u64,
    /// The column at which `buffer` starts, in its line or in the first section's text.
    column: u64,
    lines_shown: u64,
    /// Lines that fit, but may still move to the next answer with their image or their page.
    pending: Vec<ShownLine>,
    /// Events that are not sent while the pass may still be given up.
    held: Vec<Event>,
    optional_bytes: usize,
    look_ahead: usize,
    /// The window ended the read.
    has_halted: bool,
    /// The read failed because it had too many pages to render.
    pub(super) refused_to_render: bool,
}

impl<'a> Window<'a> {
    pub(super) fn new(pass: Pass<'a>) -> Self {
        Self {
            room: pass.room,
            selection: None,
            outcome: Outcome::default(),
            line: 1,
            mid_line: false,
            buffer: String::new(),
            section: None,
            section_line: 1,
            is_hidden: false,
            chars_to_skip: pass.request.column - 1,
            column: pass.request.column,
            lines_shown: 0,
            pending: Vec::new(),
            held: Vec::new(),
            optional_bytes: 0,
            look_ahead: LOOK_AHEAD_BYTES,
            has_halted: false,
            refused_to_render: false,
            pass,
        }
    }

    /// Whether nothing was sent, and only sections that were not asked for may be at fault.
    pub(super) fn may_give_up(&self) -> bool {
        let number = self.section.as_ref().map_or(0, |section| section.number);
        let last_optional = self.selection.as_ref().and_then(|it| it.last_optional);
        last_optional.is_some_and(|last| number <= last)
    }

    /// Whether this pass showed nothing because it only counted.
    pub(super) fn only_counted(&self) -> bool {
        self.pass.first_line == u64::MAX
    }

    /// Sends the rest, given how the read ended.
    pub(super) fn finish(&mut self, read: Result<(), Error>) -> Result<Outcome, Error> {
        let mut result = read;
        if result.is_ok() && !self.has_halted {
            result = self.end_text();
        } else if self.outcome.next.is_some() {
            // What went wrong lies past this answer.
            result = Ok(());
        }
        if result.is_ok() || !self.ends_by_section() {
            self.flush(0);
        }
        take(&mut self.held).into_iter().for_each(self.pass.send);
        result.map(|()| take(&mut self.outcome))
    }

    fn end_text(&mut self) -> Result<(), Error> {
        if self.mid_line {
            if self.is_open() {
                self.end_line()?;
            }
            self.line += 1;
        }
        self.finish_section()?;
        if self.selection.as_ref().is_none_or(Selection::reads_all) {
            self.outcome.total_lines = Some(self.line - 1);
        }
        if self.selection.is_none() {
            self.outcome.selected_lines = vec![Range { start: 1, end: self.line }];
        }
        Ok(())
    }

    fn is_open(&self) -> bool {
        self.line >= self.pass.first_line && !self.is_hidden && self.outcome.next.is_none()
    }

    fn ends_by_section(&self) -> bool {
        self.selection.as_ref().is_some_and(|it| it.ends_by_section)
    }

    pub(super) fn is_rendered(&self) -> bool {
        self.selection.as_ref().is_some_and(|it| it.is_rendered)
    }

    /// A page's heading is shown whatever the column, and does not count towards it.
    fn in_page_heading(&self) -> bool {
        self.ends_by_section() && self.line == self.section_line
    }

    fn number(&self, line: u64) -> Option<u64> {
        if self.selection.as_ref().is_none_or(|it| it.is_numbered) { Some(line) } else { None }
    }

    fn send(&mut self, event: Event) {
        self.held.push(event);
        if !self.may_give_up() {
            self.held.drain(..).for_each(self.pass.send);
        }
    }

    /// Sends the pending lines, but for the last `keep`.
    fn flush(&mut self, keep: usize) {
        if self.pending.len() > keep {
            let kept = self.pending.split_off(self.pending.len() - keep);
            let lines = std::mem::replace(&mut self.pending, kept);
            self.send(Event::Lines(lines));
        }
    }

    /// Gives what is left of `text` from the first line on.
    fn pass_over<'t>(&mut self, text: &'t str) -> &'t str {
        let wanted = self.pass.first_line - self.line;
        if count_line_ends(text.as_bytes()) >= wanted
            && let Some(end) = line_end_after(text.as_bytes(), wanted as usize)
        {
            self.count(&text[..end]);
            return &text[end..];
        }
        self.count(text);
        ""
    }

    fn count(&mut self, text: &str) {
        if !text.is_empty() {
            self.line += count_line_ends(text.as_bytes());
            self.mid_line = !text.ends_with('\n');
        }
    }

    /// Whole pages are bounded by the budget alone, unless the request gives a limit.
    fn is_at_limit(&self) -> bool {
        let request = self.pass.request;
        if self.is_rendered() || (self.ends_by_section() && !request.names_lines()) {
            return false;
        }
        self.lines_shown >= request.limit.min(MAX_LINES) && !self.is_first_line()
    }

    /// Takes one line, or a part of one.
    fn show(&mut self, piece: &str) -> Result<(), Error> {
        if !self.mid_line && self.is_at_limit() {
            self.close_before(self.line);
            return Ok(());
        }
        let mut rest = piece;
        while self.chars_to_skip > 0 && !self.in_page_heading() && rest != "\n" {
            let mut chars = rest.chars();
            if chars.next().is_none() {
                break;
            }
            rest = chars.as_str();
            self.chars_to_skip -= 1;
        }
        self.buffer += rest;
        if piece.ends_with('\n') {
            return self.end_line();
        }
        if self.buffer.len() > self.pass.room.max_text_bytes() {
            let may_fold = !self.pass.request.raw && self.buffer.contains(BASE64_MARK);
            if !may_fold || self.buffer.len() > MAX_FOLDED_LINE_BYTES {
                self.fit_line(false);
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Error> {
        if self.chars_to_skip == 0 || self.in_page_heading() {
            self.fit_line(true);
        } else if self.ends_by_section() {
            self.chars_to_skip -= 1;
        } else {
            return Err(self.column_error(&format!("line {}", self.line)));
        }
        self.buffer.clear();
        Ok(())
    }

    fn column_error(&self, place: &str) -> Error {
        let column = self.pass.request.column;
        ErrorKind::InvalidArgument.because(format_args!(
            "column {column} is past the end of {place}, which has {} characters",
            column - 1 - self.chars_to_skip
        ))
    }

    fn is_first_line(&self) -> bool {
        if self.ends_by_section() {
            self.in_first_section() && self.lines_shown <= 1
        } else {
            self.lines_shown == 0
        }
    }

    fn in_first_section(&self) -> bool {
        match (&self.selection, &self.section) {
            (Some(selection), Some(section)) => selection.is_first(section.number),
            _ => false,
        }
    }

    /// Shows the buffer if it fits. `is_whole` says whether it reaches the end of its line.
    fn fit_line(&mut self, is_whole: bool) {
        let text = &self.buffer[..without_line_end(self.buffer.as_bytes()).len()];
        let number = self.number(self.line);
        let fit = |room: &mut Room| line::fit(number, text, !self.pass.request.raw, room);
        let is_all = |fitted: &Fitted| is_whole && fitted.length == text.len();
        let Some(fitted) = fit(&mut self.room) else { return self.close_before(self.line) };
        let is_cut = !is_all(&fitted);
        if is_cut && !self.is_first_line() {
            // A line is not cut if the next answer can hold it whole.
            let mut next_room = self.pass.room;
            let fits_alone = fit(&mut next_room).is_some_and(|alone| is_all(&alone));
            if fits_alone || fitted.length == 0 {
                return self.close_before(self.line);
            }
        }
        let plain = FileLine { number, text: fitted.plain, section: self.section.clone() };
        self.pending.push(ShownLine { shown: fitted.shown, plain, is_folded: fitted.is_folded });
        self.lines_shown += 1;
        if is_cut {
            self.column += text[..fitted.length].chars().count() as u64;
            self.close_at(self.line, self.column);
        } else if self.ends_by_section() && !self.in_page_heading() {
            self.column += self.buffer.chars().count() as u64;
        } else if !self.ends_by_section() {
            self.column = 1;
        }
    }

    fn close_before(&mut self, line: u64) {
        self.close_at(line, if self.ends_by_section() { self.column } else { 1 });
    }

    fn close_at(&mut self, line: u64, column: u64) {
        self.outcome.next = Some(match (&self.selection, &self.section) {
            (Some(selection), Some(section)) if selection.ends_by_section => {
                let pages = selection.rest(section.number);
                if selection.is_first(section.number) {
                    Next::Pages { pages, column, offset: None }
                } else {
                    self.pending.clear();
                    Next::Pages { pages, column: 1, offset: self.number(self.section_line) }
                }
            }
            _ => Next::Line { offset: line, column },
        });
    }

    fn finish_section(&mut self) -> Result<(), Error> {
        let Some(section) = self.section.clone() else { return Ok(()) };
        let lines = self.section_line..self.line;
        if self.is_hidden || self.outcome.selected_lines.last() == Some(&lines) {
            return Ok(());
        }
        if self.selection.is_some() {
            self.outcome.selected_lines.push(lines.clone());
        }
        if self.outcome.next.is_some() {
            return Ok(());
        }
        if self.ends_by_section() && self.chars_to_skip > 0 {
            return Err(self.column_error(&format!("the {}", section.kind.as_str())));
        }
        let is_blank_page = section.kind == SectionKind::Page && lines.end - lines.start == 1;
        if is_blank_page && !self.is_rendered() && !self.pending.is_empty() {
            let note = notes::blank_page(self.pass.request);
            if self.room.take(note) {
                let heading = self.pending.len() - 1;
                self.pending[heading].shown += note;
            } else if self.lines_shown > 1 {
                self.pending.pop();
                self.close_before(lines.start);
            }
        }
        self.flush(0);
        Ok(())
    }

    /// Ends the read if the window is full, and `bytes` more are too many to count.
    fn halt_if_full(&mut self, bytes: usize) -> Result<(), Halt> {
        if self.outcome.next.is_some() {
            if bytes >= self.look_ahead {
                self.has_halted = true;
                return Err(Halt::Full);
            }
            self.look_ahead -= bytes;
        }
        Ok(())
    }
}

impl Sink for Window<'_> {
    fn start(&mut self, kind: Kind) -> Result<(), Halt> {
        self.send(Event::Start(kind));
        if kind == Kind::Image && !self.pass.request.budget.allows_images() {
            self.outcome.omitted_images = true;
        } else if kind != Kind::Image && kind != Kind::Binary {
            return Ok(());
        }
        // These have no lines to count.
        self.has_halted = true;
        self.pass.first_line = 1;
        if self.outcome.omitted_images { Err(Halt::Full) } else { Ok(()) }
    }

    fn select(&mut self, kind: SectionKind, total: usize) -> Result<Vec<usize>, Halt> {
        let Pass { request, pages, may_count, .. } = self.pass;
        let selection = Selection::new(request, pages, kind, total, may_count)?;
        if let Err(error) = selection.check(pages.is_some()) {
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
        Ok(self.selection.insert(selection).to_read())
    }

    fn seek(&mut self, seek: Seek) {
        self.line = seek.line;
        self.pass.first_line = seek.first_line;
        self.outcome.total_lines = seek.total_lines;
        if seek.bytes_left > LOOK_AHEAD_BYTES as u64 {
            self.look_ahead = 0;
        }
    }

    fn section(&mut self, section: &Section) -> Result<(), Halt> {
        self.end_section()?;
        self.is_hidden = self.selection.as_ref().is_some_and(|it| !it.shows(section.number));
        self.section = Some(Arc::new(section.clone()));
        self.section_line = self.line;
        Ok(())
    }

    fn end_section(&mut self) -> Result<(), Halt> {
        self.finish_section()?;
        self.halt_if_full(0)
    }

    fn text(&mut self, mut text: &str) -> Result<(), Halt> {
        if self.is_hidden && self.may_give_up() {
            self.optional_bytes += text.len();
            if self.optional_bytes > MAX_OPTIONAL_BYTES {
                return Err(ErrorKind::TooLarge.because("too much text to count").into());
            }
        }
        if self.line < self.pass.first_line {
            text = self.pass_over(text);
        }
        while self.is_open() && !text.is_empty() {
            let end = line_end_after(text.as_bytes(), 1).unwrap_or(text.len());
            let (piece, rest) = text.split_at(end);
            self.show(piece)?;
            self.mid_line = !piece.ends_with('\n');
            self.line += u64::from(!self.mid_line);
            text = rest;
        }
        self.count(text);
        if !self.ends_by_section() {
            self.flush(1);
        }
        self.halt_if_full(text.len())
    }

    fn wants_image(&mut self) -> bool {
        let last_line = self.pending.last().and_then(|line| line.plain.number);
        if self.outcome.next.is_some() || last_line != Some(self.line - 1) {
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
            self.flush(0);
            self.send(Event::Image(image));
        } else if self.lines_shown > 1 {
            self.pending.pop();
            self.close_before(self.line - 1);
        } else {
            self.outcome.omitted_images = true;
        }
        self.halt_if_full(0)
    }

    fn remark(&mut self, remark: Remark) {
        if let Remark::SheetNames(names) = &remark
            && self.pass.request.is_first_answer()
        {
            self.outcome.room_for_notes = self.room.split_off_for(&notes::sheet_names(names));
        }
        self.send(Event::Remark(remark));
    }
}
