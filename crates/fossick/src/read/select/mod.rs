//! The select step: which lines of a file's text form were asked for.
//!
//! A reader writes its text in pieces of any size. The selector numbers the lines, drops those
//! outside the request's `pages` and before its `offset`, and gives the others to the page. Once the
//! page is full, it counts a little of what follows, for a total.

mod pages;
mod sections;
mod tail;

use std::sync::Arc;

use fossick_read::{Error, ErrorKind, Halt, Image, Kind, Remark, Section, SectionKind, Sink};
use fossick_text::count_line_ends;

use super::ReadFile;
use super::definitions::{MAX_OUTLINED_BYTES, Rest, TextCopy};
use super::event::{Event, Next, SendEvent, Summary};
use super::page::{Page, Part, SectionStart};
use super::pipeline::OpenFile;
use super::render::notes;
pub(super) use pages::Pages;
use sections::Selection;
pub(crate) use sections::TooManyPages;
use tail::Tail;

/// How much text after a full page is counted to give a total: about a millisecond's worth.
const COUNTED_BYTES: u64 = 1 << 20;

/// Takes all that a reader writes, and gives the page the part that the request asks for.
pub(super) struct Selector<'a> {
    request: &'a ReadFile,
    file: &'a OpenFile,
    too_many_pages: TooManyPages,
    page: Page<'a>,
    send: SendEvent<'a>,
    /// Whether the file is of a kind that has lines, unlike an image.
    has_lines: bool,
    cursor: Cursor,
    start: Start,
    /// The pages, slides or sheets that were asked for. `None` for a file that has none.
    selection: Option<Selection>,
    /// A workbook's sheet names, which `pages` may use in place of numbers.
    sheet_names: Vec<String>,
    count: Count,
    /// A copy of the text so far, if a cut read is to close with an outline of the rest.
    copy: Option<TextCopy>,
}

/// The place in the text form that the reader has reached.
struct Cursor {
    /// The line being written, from 1.
    line: u64,
    /// Whether that line has any text yet.
    is_mid_line: bool,
    /// The section being written, and the line of its heading.
    section: Option<(Arc<Section>, u64)>,
}

/// The first line that the request asks for.
enum Start {
    Line(u64),
    /// The offset counts from an end that has not been reached, so the last lines wait here.
    FromEnd(Tail),
}

/// The count of the file's lines, which goes on for a while after the page is full.
struct Count {
    total_lines: Option<u64>,
    /// How many more bytes are worth counting once the page is full.
    bytes_allowed: u64,
    /// About how many bytes the reader has left to write, if it has said.
    bytes_left: Option<u64>,
    /// Whether the page is full, and the caller has been told.
    is_after_page: bool,
}

impl<'a> Selector<'a> {
    pub(super) fn new(
        request: &'a ReadFile,
        file: &'a OpenFile,
        too_many_pages: TooManyPages,
        page: Page<'a>,
        send: SendEvent<'a>,
    ) -> Self {
        let distance = request.offset.unsigned_abs();
        let start = if request.offset < 0 {
            Start::FromEnd(Tail::new(distance))
        } else {
            Start::Line(distance)
        };
        let count = Count {
            total_lines: None,
            bytes_allowed: COUNTED_BYTES,
            bytes_left: None,
            is_after_page: false,
        };
        Self {
            request,
            file,
            too_many_pages,
            page,
            send,
            has_lines: true,
            cursor: Cursor { line: 1, is_mid_line: false, section: None },
            start,
            selection: None,
            sheet_names: Vec::new(),
            count,
            copy: None,
        }
    }

    /// Ends the read, given how the reader ended, and sends what is still waiting.
    pub(super) fn finish(mut self, decoded: Result<(), Halt>) -> Result<Summary, Error> {
        let has_reached_end = decoded.is_ok() && self.has_lines;
        // An error after a full page concerns text that the answer does not show.
        if let Err(Halt::Failed(error)) = decoded
            && !self.page.is_full()
        {
            let is_rendered = self.wants_pages_rendered();
            return Err(if is_rendered { notes::failed_to_render(error) } else { error });
        }
        if has_reached_end {
            self.end_text()?;
        }
        self.page.send_lines();
        let summary = self.summary();
        if let (Some(copy), Some(Next::Line { offset, .. })) = (self.copy, &summary.next)
            && has_reached_end
            && !self.page.has_all_that_was_asked()
        {
            (self.send)(Event::Rest(Box::new(Rest { copy, first_line: *offset })));
        }
        Ok(summary)
    }

    fn end_text(&mut self) -> Result<(), Error> {
        self.end_current_section()?;
        if let Start::FromEnd(tail) = &mut self.start {
            tail.give_to(&mut self.page)?;
        }
        self.page.end_text()?;
        if self.selection.as_ref().is_none_or(Selection::reads_all) {
            self.count.total_lines = Some(self.cursor.lines_written());
        }
        Ok(())
    }

    fn summary(&self) -> Summary {
        Summary {
            total_lines: self.count.total_lines,
            total_pages: self.selection.as_ref().map(|selection| selection.total),
            last_selected_line: self.selection.as_ref().map(|_| self.cursor.lines_written()),
            is_rendered: self.wants_pages_rendered(),
            ..self.page.summary()
        }
    }

    /// Whether the request leaves out the current section, whose lines are then only counted.
    fn is_in_other_section(&self) -> bool {
        match (&self.selection, &self.cursor.section) {
            (Some(selection), Some((section, _))) => !selection.shows(section.number),
            _ => false,
        }
    }

    /// Whether the request could do without line numbers from here on, as its offset has been found.
    fn has_reached_start(&self) -> bool {
        matches!(self.start, Start::Line(first) if self.cursor.line >= first)
    }

    /// Gives `part` to the page, unless it is outside the selected sections or before the offset.
    fn pass_on(&mut self, part: Part<'_>) -> Result<(), Error> {
        if self.is_in_other_section() {
            return Ok(());
        }
        match &mut self.start {
            Start::Line(first) => self.page.add(part.starting_at(*first))?,
            Start::FromEnd(tail) => tail.push(part),
        }
        Ok(())
    }

    fn end_current_section(&mut self) -> Result<(), Error> {
        let Some((_, heading_line)) = self.cursor.section else { return Ok(()) };
        self.pass_on(Part::SectionEnd { is_blank: self.cursor.line == heading_line + 1 })?;
        self.cursor.section = None;
        Ok(())
    }

    /// Ends the read if the page is full, and too much is left to count. `bytes` have just been read.
    fn halt_if_full(&mut self, bytes: u64) -> Result<(), Halt> {
        let count = &mut self.count;
        count.bytes_left = count.bytes_left.map(|left| left.saturating_sub(bytes));
        if !self.page.is_full() {
            return Ok(());
        }
        if count.is_after_page {
            count.bytes_allowed = count.bytes_allowed.saturating_sub(bytes);
        }
        if count.bytes_left.unwrap_or(0) >= count.bytes_allowed {
            return Err(Halt::Full);
        }
        if !count.is_after_page {
            count.is_after_page = true;
            self.page.send_lines();
            (self.send)(Event::Full(Box::new(self.summary())));
        }
        Ok(())
    }
}

impl Cursor {
    fn advance(&mut self, text: &str) {
        self.line += count_line_ends(text.as_bytes());
        self.is_mid_line = !text.ends_with('\n');
    }

    fn lines_written(&self) -> u64 {
        if self.is_mid_line { self.line } else { self.line - 1 }
    }
}

impl Sink for Selector<'_> {
    fn start(&mut self, kind: Kind) -> Result<(), Halt> {
        let request = self.request;
        (self.send)(Event::Start(kind));
        if let Some(written) = &request.pages
            && kind != Kind::Xlsx
        {
            pages::check_numbers(written)?;
        }
        self.has_lines = kind.has_lines();
        if kind == Kind::Image && !self.page.takes_images() {
            return Err(Halt::Full);
        }
        if request.outline_rest {
            self.copy = TextCopy::new(kind, self.file, request);
            if kind == Kind::Text && !request.has_limit() {
                self.count.bytes_allowed = MAX_OUTLINED_BYTES;
            }
        }
        Ok(())
    }

    fn select(&mut self, kind: SectionKind, total: usize) -> Result<Vec<usize>, Halt> {
        let shown = Pages::resolve(self.request.pages.as_deref(), kind, total, &self.sheet_names)?;
        let selection = Selection::new(self.request, kind, total, shown, self.too_many_pages)?;
        if selection.is_rendered {
            self.start = Start::Line(1);
        }
        // A PDF's text is slow to extract.
        if kind == SectionKind::Page || !selection.reads_all() {
            self.count.bytes_allowed = 0;
        }
        Ok(self.selection.insert(selection).to_read())
    }

    fn wants_pages_rendered(&self) -> bool {
        self.selection.as_ref().is_some_and(|selection| selection.is_rendered)
    }

    fn wants_section(&self, number: usize) -> bool {
        self.selection.as_ref().is_none_or(|it| it.is_numbered || it.shows(number))
    }

    fn section_failed(&mut self, number: usize, error: Error) -> Result<(), Halt> {
        // An invalid argument is the page's own error, and no fault of this section.
        let can_go_on = self.has_reached_start() && error.kind() != ErrorKind::InvalidArgument;
        match &mut self.selection {
            Some(selection) if can_go_on && !selection.shows(number) => {
                selection.is_numbered = false;
                Ok(())
            }
            _ => Err(error.into()),
        }
    }

    fn first_line_needed(&self) -> i64 {
        // An outline is made from the top of the file.
        if self.copy.as_ref().is_some_and(TextCopy::is_plain_text) {
            1
        } else {
            self.request.offset
        }
    }

    fn total_lines(&mut self, total: u64) {
        self.count.total_lines = Some(total);
        self.start = Start::Line(self.request.first_line(total));
    }

    fn seek(&mut self, line: u64, bytes_left: u64) {
        self.cursor.line = line;
        self.count.bytes_left = Some(bytes_left);
    }

    fn section(&mut self, section: &Section) -> Result<(), Halt> {
        self.end_section()?;
        if let Some(copy) = &mut self.copy {
            copy.add_section(self.cursor.line, section);
        }
        let (section, heading_line) = (Arc::new(section.clone()), self.cursor.line);
        let whole = self.selection.as_ref().and_then(|it| it.as_whole(section.number));
        self.cursor.section = Some((section.clone(), heading_line));
        Ok(self.pass_on(Part::SectionStart(SectionStart { section, heading_line, whole }))?)
    }

    fn end_section(&mut self) -> Result<(), Halt> {
        self.end_current_section()?;
        self.halt_if_full(0)
    }

    fn text(&mut self, text: &str) -> Result<(), Halt> {
        // A request that gives an offset has asked for numbers, however much text comes before.
        if self.is_in_other_section()
            && self.request.offset == 1
            && let Some(selection) = &mut self.selection
        {
            selection.count_unshown(text.len())?;
        }
        if let Some(copy) = &mut self.copy
            && !copy.add_text(text)
        {
            self.copy = None;
        }
        self.pass_on(Part::Lines { first: self.cursor.line, text: text.into() })?;
        self.cursor.advance(text);
        self.halt_if_full(text.len() as u64)
    }

    fn wants_image(&mut self) -> bool {
        self.page.has_just_shown(self.cursor.line - 1) && self.page.takes_images()
    }

    fn image(&mut self, image: Image) -> Result<(), Halt> {
        self.page.add_image(image, self.cursor.line - 1);
        self.halt_if_full(0)
    }

    fn remark(&mut self, remark: Remark) {
        if let Remark::SheetNames(names) = &remark {
            self.sheet_names.clone_from(names);
            if self.request.is_first_answer() {
                self.page.set_aside_room_for(&notes::sheet_names(names));
            }
        }
        (self.send)(Event::Remark(remark));
    }
}
