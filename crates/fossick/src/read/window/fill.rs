//! Filling the window line by line, and recording where the next answer starts once it is full.

use fossick_read::{Error, ErrorKind};
use fossick_text::{line_end_after, without_line_end};

use super::Window;
use crate::budget::Room;
use crate::read::FileLine;
use crate::read::event::{Next, ShownLine};
use crate::read::line::{self, BASE64_MARK, Fitted};
use crate::read::request::MAX_LINES;

/// A line with base64 data is held up to this length, to find what follows the data.
const MAX_FOLDED_LINE_BYTES: usize = 16 << 20;

impl Window<'_> {
    /// Whether the answer has as many lines as it may. Whole pages are bounded by the budget alone,
    /// unless the request gives a limit.
    fn is_at_limit(&self) -> bool {
        let request = self.pass.request;
        if self.sections.is_rendered()
            || (self.sections.ends_by_section() && !request.names_lines())
        {
            return false;
        }
        self.lines_shown >= request.limit.min(MAX_LINES) && !self.is_first_line()
    }

    /// Whether the request's own limit is what ended the answer.
    pub(crate) fn has_all_that_was_asked(&self) -> bool {
        self.pass.request.has_limit() && self.lines_shown >= self.pass.request.limit
    }

    /// Shows `text` until the window is full, and returns the rest of it.
    pub(super) fn show_lines<'t>(&mut self, mut text: &'t str) -> Result<&'t str, Error> {
        while self.is_showing() && !text.is_empty() {
            let end = line_end_after(text.as_bytes(), 1).unwrap_or(text.len());
            let (piece, rest) = text.split_at(end);
            self.show(piece)?;
            self.cursor.advance(piece);
            text = rest;
        }
        Ok(text)
    }

    /// Adds one line, or a part of one, to the buffer.
    fn show(&mut self, piece: &str) -> Result<(), Error> {
        if !self.cursor.is_mid_line && self.is_at_limit() {
            self.close_before(self.cursor.line);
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

    pub(super) fn end_line(&mut self) -> Result<(), Error> {
        if self.chars_to_skip == 0 || self.in_page_heading() {
            self.fit_line(true);
        } else if self.sections.ends_by_section() {
            // The column counts through the whole section, so the line end is a character too.
            self.chars_to_skip -= 1;
        } else {
            return Err(self.column_error(&format!("line {}", self.cursor.line)));
        }
        self.buffer.clear();
        Ok(())
    }

    pub(super) fn column_error(&self, place: &str) -> Error {
        let column = self.pass.request.column;
        ErrorKind::InvalidArgument.because(format_args!(
            "column {column} is past the end of {place}, which has {} characters",
            column - 1 - self.chars_to_skip
        ))
    }

    /// The first line is always shown, cut if need be, so that every answer makes progress.
    fn is_first_line(&self) -> bool {
        if self.sections.ends_by_section() {
            self.sections.is_in_first_selected() && self.lines_shown <= 1
        } else {
            self.lines_shown == 0
        }
    }

    /// Shows the buffer if it fits. `is_whole` says whether it reaches the end of its line.
    fn fit_line(&mut self, is_whole: bool) {
        let text = &self.buffer[..without_line_end(self.buffer.as_bytes()).len()];
        let number = self.sections.line_number(self.cursor.line);
        let fit = |room: &mut Room| line::fit(number, text, self.pass.request.raw, room);
        let is_all = |fitted: &Fitted| is_whole && fitted.length == text.len();
        let Some(fitted) = fit(&mut self.room) else { return self.close_before(self.cursor.line) };
        let is_cut = !is_all(&fitted);
        if is_cut && !self.is_first_line() {
            // A line is not cut if the next answer can hold it whole.
            let mut next_room = self.pass.room;
            let fits_alone = fit(&mut next_room).is_some_and(|alone| is_all(&alone));
            if fits_alone || fitted.length == 0 {
                return self.close_before(self.cursor.line);
            }
        }
        let plain = FileLine { number, text: fitted.plain, section: self.sections.current.clone() };
        self.outbox.pending_lines.push(ShownLine {
            shown: fitted.shown,
            plain,
            is_folded: fitted.is_folded,
        });
        self.lines_shown += 1;
        if is_cut {
            self.column += text[..fitted.length].chars().count() as u64;
            self.close_at(self.cursor.line, self.column);
        } else if !self.sections.ends_by_section() {
            self.column = 1;
        } else if !self.in_page_heading() {
            self.column += self.buffer.chars().count() as u64;
        }
    }

    /// Ends the answer, so that the next one starts with `line`.
    pub(super) fn close_before(&mut self, line: u64) {
        self.close_at(line, if self.sections.ends_by_section() { self.column } else { 1 });
    }

    fn close_at(&mut self, line: u64, column: u64) {
        self.outcome.next = Some(match (&self.sections.selection, &self.sections.current) {
            (Some(selection), Some(section)) if selection.ends_by_section => {
                let pages = selection.rest(section.number);
                if selection.is_first(section.number) {
                    Next::Pages { pages, column, offset: None }
                } else {
                    self.outbox.pending_lines.clear();
                    Next::Pages {
                        pages,
                        column: 1,
                        offset: self.sections.line_number(self.sections.heading_line),
                    }
                }
            }
            _ => Next::Line { offset: line, column },
        });
    }

    /// A page's heading is shown whatever the column, and does not count towards it.
    fn in_page_heading(&self) -> bool {
        self.sections.ends_by_section() && self.cursor.line == self.sections.heading_line
    }
}
