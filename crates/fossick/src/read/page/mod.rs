//! The page step: as many of the selected lines as one answer holds, and where the next one starts.

mod line;
mod list;
mod part;

use std::path::Path;
use std::sync::Arc;

use fossick_read::{Error, ErrorKind, Image, Section, SectionKind};
use fossick_text::{line_end_after, without_line_end};

use super::event::{Event, Next, SendEvent, ShownLine, Summary};
use super::render::notes;
use super::{FileLine, ReadFile};
use crate::budget::Room;
use line::{BASE64_MARK, Fitted};
pub(super) use list::take_lines;
pub(super) use part::{Part, SectionStart, WholeSection};

/// The longest line with base64 data that is held, in order to fold the data and show what follows.
const MAX_FOLDED_LINE_BYTES: usize = 16 << 20;

/// One answer's lines and images. It takes them until the request's limit or its budget is reached.
pub(super) struct Page<'a> {
    request: &'a ReadFile,
    send: SendEvent<'a>,
    /// The budget of an empty page.
    pub(super) full_room: Room,
    /// What is left of the budget.
    room: Room,
    /// The file that the lines are from, if a directory is read.
    path: Option<Arc<Path>>,
    section: Option<SectionStart>,
    /// How many lines the page had when the current section began.
    lines_before_section: u64,
    line: CurrentLine,
    /// Lines that fit, but are not sent yet: they may still move to the next answer with their image
    /// or their section.
    pending: Vec<ShownLine>,
    lines_shown: u64,
    /// What the page has to say so far. Its `next` is set once the page is full.
    summary: Summary,
}

/// The line that is arriving, perhaps in several pieces.
struct CurrentLine {
    number: u64,
    /// The line's text so far, from `column` on.
    text: String,
    /// Whether any of the line has arrived, though it may all have been skipped.
    has_begun: bool,
    /// The column at which `text` starts: in its line, or in the text of a section that is kept whole.
    column: u64,
    /// How many characters are still to be skipped, to reach the request's column.
    chars_to_skip: u64,
}

impl<'a> Page<'a> {
    pub(super) fn new(request: &'a ReadFile, room: Room, send: SendEvent<'a>) -> Self {
        let line = CurrentLine {
            number: 1,
            text: String::new(),
            has_begun: false,
            column: request.column,
            chars_to_skip: request.column - 1,
        };
        Self {
            request,
            send,
            full_room: room,
            room,
            path: None,
            section: None,
            lines_before_section: 0,
            line,
            pending: Vec::new(),
            lines_shown: 0,
            summary: Summary::default(),
        }
    }

    /// Shows as much of `part` as fits. It fails if the request's column is past the end of the text.
    pub(super) fn add(&mut self, part: Part<'_>) -> Result<(), Error> {
        if self.is_full() {
            return Ok(());
        }
        match part {
            Part::SectionStart(start) => {
                if start.whole.as_ref().is_some_and(|whole| whole.is_rendered) {
                    self.line.chars_to_skip = 0;
                }
                self.section = Some(start);
                self.lines_before_section = self.lines_shown;
            }
            Part::Lines { first, text } => {
                self.add_lines(first, &text)?;
                if self.whole_section().is_none() {
                    // The last line may stand for an image that does not fit.
                    let last = self.pending.pop();
                    self.send_lines();
                    self.pending.extend(last);
                }
            }
            Part::SectionEnd { is_blank } => self.end_section(is_blank)?,
        }
        Ok(())
    }

    /// Says which of a directory's files the next lines are from.
    pub(super) fn set_path(&mut self, path: Arc<Path>) {
        self.path = Some(path);
    }

    /// Shows whole lines from the middle of a text, under `heading`, which has its line end.
    pub(super) fn add_excerpt(
        &mut self,
        heading: &str,
        first_line: u64,
        text: &str,
        section: Option<(u64, Arc<Section>)>,
    ) -> Result<(), Error> {
        if self.is_full() {
            return Ok(());
        }
        // Under a tiny budget, the first lines matter more than their heading.
        let mut copy = self.room;
        let has_heading = copy.split_off_half().take(heading);
        if has_heading {
            self.room.take(heading);
        } else if self.lines_shown > 0 {
            self.cut_before(first_line);
            return Ok(());
        }
        self.section = section.map(|(heading_line, section)| SectionStart {
            section,
            heading_line,
            whole: None,
        });
        let first = self.pending.len();
        self.add_lines(first_line, text)?;
        self.end_text()?;
        if has_heading && let Some(line) = self.pending.get_mut(first) {
            line.shown.insert_str(0, heading);
        }
        Ok(())
    }

    /// Shows an image file, or the image that `line` stands for. If that does not fit, the line moves
    /// to the next answer with it.
    pub(super) fn add_image(&mut self, image: Image, line: u64) {
        if self.is_full() {
            return;
        }
        if self.room.take_image(image.data.len().div_ceil(3) * 4) {
            self.send_lines();
            (self.send)(Event::Image(image));
        } else if self.lines_shown > 1 {
            self.pending.pop();
            self.cut_before(line);
        } else {
            self.summary.omitted_images = true;
        }
    }

    /// Shows the last line, if it has no line end.
    pub(super) fn end_text(&mut self) -> Result<(), Error> {
        if self.line.has_begun && !self.is_full() { self.end_line() } else { Ok(()) }
    }

    /// Sends the caller the lines that are waiting. They can then no longer move to the next answer.
    pub(super) fn send_lines(&mut self) {
        if !self.pending.is_empty() {
            (self.send)(Event::Lines(std::mem::take(&mut self.pending)));
        }
    }

    /// Keeps a part of the budget free for `note`, which is too long for the usual room for notes.
    pub(super) fn set_aside_room_for(&mut self, note: &str) {
        self.summary.room_for_notes = self.room.split_off_for(note);
    }

    /// Whether the budget allows images. If not, the answer will say that one was left out.
    pub(super) fn takes_images(&mut self) -> bool {
        let is_allowed = self.request.budget.allows_images();
        self.summary.omitted_images |= !is_allowed;
        is_allowed
    }

    /// Whether `line` is the latest on the page, and more may follow it.
    pub(super) fn has_just_shown(&self, line: u64) -> bool {
        !self.is_full() && self.pending.last().is_some_and(|last| last.plain.number == Some(line))
    }

    pub(super) fn is_full(&self) -> bool {
        self.summary.next.is_some()
    }

    /// Whether the request gave a limit, and that is what ended the page.
    pub(super) fn has_all_that_was_asked(&self) -> bool {
        self.request.has_limit() && self.lines_shown >= self.request.limit
    }

    /// The page's part of the read's summary.
    pub(super) fn summary(&self) -> Summary {
        let Summary { ref next, omitted_images, room_for_notes, .. } = self.summary;
        Summary { next: next.clone(), omitted_images, room_for_notes, ..Summary::default() }
    }

    fn add_lines(&mut self, first: u64, mut text: &str) -> Result<(), Error> {
        self.line.number = first;
        while !self.is_full() && !text.is_empty() {
            let end = line_end_after(text.as_bytes(), 1).unwrap_or(text.len());
            self.add_to_line(&text[..end])?;
            text = &text[end..];
        }
        Ok(())
    }

    /// Takes one line, or a piece of one.
    fn add_to_line(&mut self, piece: &str) -> Result<(), Error> {
        if !self.line.has_begun && self.is_at_limit() {
            self.cut_before(self.line.number);
            return Ok(());
        }
        self.line.has_begun = true;
        let shown =
            if self.is_at_whole_heading() { piece } else { self.line.skip_to_column(piece) };
        self.line.text += shown;
        if piece.ends_with('\n') {
            return self.end_line();
        }
        let text = &self.line.text;
        if text.len() > self.full_room.max_text_bytes() {
            let may_fold = self.request.folds() && text.contains(BASE64_MARK);
            if !may_fold || text.len() > MAX_FOLDED_LINE_BYTES {
                self.show_line(false);
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Error> {
        if self.line.chars_to_skip == 0 || self.is_at_whole_heading() {
            self.show_line(true);
        } else if self.whole_section().is_some() {
            // The column counts through the whole section, so the line end is a character too.
            self.line.chars_to_skip -= 1;
        } else {
            return Err(self.column_error(&format!("line {}", self.line.number)));
        }
        self.line.text.clear();
        self.line.has_begun = false;
        self.line.number += 1;
        Ok(())
    }

    /// Shows as much of the current line as fits. `has_ended` says whether all of it has arrived.
    fn show_line(&mut self, has_ended: bool) {
        let CurrentLine { number, ref text, .. } = self.line;
        let (text, line_end) = text.split_at(without_line_end(text.as_bytes()).len());
        let shown_number = self.shown_number(number);
        let fit = |room: &mut Room| line::fit(shown_number, text, self.request, room);
        let is_all = |fitted: &Fitted| has_ended && fitted.length == text.len();
        let Some(fitted) = fit(&mut self.room) else { return self.cut_before(number) };
        let is_cut = !is_all(&fitted);
        if is_cut && !self.is_at_first_line() {
            // A line is not cut if the next answer can hold it whole.
            let mut next_room = self.full_room;
            if fitted.length == 0 || fit(&mut next_room).is_some_and(|alone| is_all(&alone)) {
                return self.cut_before(number);
            }
        }
        let section = self.section.as_ref().map(|start| start.section.clone());
        let line_end = match line_end {
            "\n" if !is_cut => "\n",
            "\r\n" if !is_cut => "\r\n",
            _ => "",
        };
        let plain = FileLine {
            path: self.path.clone(),
            number: shown_number,
            text: fitted.plain,
            line_end,
            is_folded: fitted.is_folded,
            section,
        };
        self.pending.push(ShownLine { shown: fitted.shown, plain });
        self.lines_shown += 1;
        if is_cut {
            self.cut_at(number, self.line.column + text[..fitted.length].chars().count() as u64);
        } else if self.whole_section().is_none() {
            self.line.column = 1;
        } else if !self.is_at_whole_heading() {
            self.line.column += self.line.text.chars().count() as u64;
        }
    }

    fn end_section(&mut self, is_blank: bool) -> Result<(), Error> {
        let Some(SectionStart { section, heading_line, whole }) = &self.section else {
            return Ok(());
        };
        if whole.is_some() && self.line.chars_to_skip > 0 {
            return Err(self.column_error(&format!("the {}", section.kind.as_str())));
        }
        let is_rendered = whole.as_ref().is_some_and(|whole| whole.is_rendered);
        if is_blank
            && section.kind == SectionKind::Page
            && !is_rendered
            && let Some(heading) = self.pending.last_mut()
        {
            let note = notes::blank_page(self.request);
            if self.room.take(note) {
                heading.shown += note;
            } else if self.lines_shown > 1 {
                self.pending.pop();
                self.cut_before(*heading_line);
            }
        }
        self.send_lines();
        Ok(())
    }

    /// Ends the page, so that the next answer starts with `line`.
    fn cut_before(&mut self, line: u64) {
        self.cut_at(line, if self.whole_section().is_some() { self.line.column } else { 1 });
    }

    /// Ends the page at this place, or at the start of its section if that is to be kept whole and
    /// the page has others.
    fn cut_at(&mut self, line: u64, column: u64) {
        let Some(SectionStart { whole: Some(whole), heading_line, .. }) = &self.section else {
            self.summary.next = Some(Next::Line { offset: line, column });
            return;
        };
        let pages = whole.rest.clone();
        self.summary.next = Some(if self.lines_before_section == 0 {
            Next::Pages { pages, column, offset: None }
        } else {
            self.pending.clear();
            Next::Pages { pages, column: 1, offset: self.shown_number(*heading_line) }
        });
    }

    /// Whether the page has as many lines as the request allows. Whole sections are bounded by the
    /// budget alone, unless the request asks for lines.
    fn is_at_limit(&self) -> bool {
        if self.whole_section().is_some_and(|it| it.is_rendered || !self.request.names_lines()) {
            return false;
        }
        self.lines_shown >= self.request.limit && !self.is_at_first_line()
    }

    /// Whether the current line is the page's first, apart from the heading of a whole section. That
    /// line is always shown, cut if need be, so that every answer makes progress.
    fn is_at_first_line(&self) -> bool {
        if self.whole_section().is_some() {
            self.lines_before_section == 0 && self.lines_shown <= 1
        } else {
            self.lines_shown == 0
        }
    }

    /// Whether the current line is the heading of a whole section, which no column skips or counts.
    fn is_at_whole_heading(&self) -> bool {
        let Some(start) = &self.section else { return false };
        start.whole.is_some() && start.heading_line == self.line.number
    }

    fn whole_section(&self) -> Option<&WholeSection> {
        self.section.as_ref()?.whole.as_ref()
    }

    /// The number to show for `line`, unless the current section's lines have none.
    fn shown_number(&self, line: u64) -> Option<u64> {
        if self.whole_section().is_none_or(|it| it.is_numbered) { Some(line) } else { None }
    }

    fn column_error(&self, place: &str) -> Error {
        let column = self.request.column;
        ErrorKind::InvalidArgument.because(format_args!(
            "column {column} is past the end of {place}, which has {} characters",
            column - 1 - self.line.chars_to_skip
        ))
    }
}

impl CurrentLine {
    /// `piece` without its characters before the request's column. A line end is never skipped.
    fn skip_to_column<'t>(&mut self, piece: &'t str) -> &'t str {
        let mut chars = piece.chars();
        while self.chars_to_skip > 0 && chars.as_str() != "\n" && chars.next().is_some() {
            self.chars_to_skip -= 1;
        }
        chars.as_str()
    }
}
