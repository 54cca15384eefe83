//! The part of a read that runs on the caller's thread: it builds the answer from the worker's events.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fossick_read::{Kind, Remark};
use fossick_search::{End, Error};

use super::chunks::chunks;
use super::definitions::Rest;
use super::event::{Event, Next, Outcome};
use super::{FileContent, FileLine, Image, ReadFile, notes};
use crate::budget::Room;

#[derive(Default)]
pub(super) struct Draft {
    pub(super) kind: Option<Kind>,
    pub(super) lines: Vec<FileLine>,
    pub(super) remarks: Vec<Remark>,
    /// `None` unless the read has finished, or the answer is full.
    pub(super) outcome: Option<Outcome>,
    pub(super) rest: Option<Rest>,
    /// The answer is full, but the worker has not finished counting the lines after it.
    pub(super) is_counting: bool,
    pub(super) is_folded: bool,
    /// The last image, without its data.
    pub(super) last_image: Option<fossick_read::Image>,
    images: Vec<Image>,
    text: String,
}

impl Draft {
    pub(super) fn add(&mut self, event: Event, on_text: &mut impl FnMut(&str)) {
        let from = self.text.len();
        match event {
            Event::Start(kind) => self.kind = Some(kind),
            Event::Lines(lines) => {
                for line in lines {
                    self.push_line(line.shown.strip_suffix('\n').unwrap_or(&line.shown));
                    self.lines.push(line.plain);
                    self.is_folded |= line.is_folded;
                }
            }
            Event::List(lines) => lines.iter().for_each(|line| self.push_line(line)),
            Event::Image(mut image) => {
                let data = BASE64_STANDARD.encode(std::mem::take(&mut image.data));
                self.images.push(Image { media_type: image.media_type.into(), data });
                self.last_image = Some(image);
            }
            Event::Rest(rest) => self.rest = Some(rest),
            Event::Remark(remark) => remark.add_to(&mut self.remarks),
            Event::Full(outcome) => (self.outcome, self.is_counting) = (Some(*outcome), true),
            Event::Done(outcome) => (self.outcome, self.is_counting) = (Some(*outcome), false),
        }
        for chunk in chunks(&self.text[from..]) {
            on_text(chunk);
        }
    }

    pub(super) fn sections_shown(&self) -> usize {
        self.lines.chunk_by(|line, next| line.section == next.section).count()
    }

    /// A line end is written only when more follows, since a chunk cannot be taken back.
    fn push_line(&mut self, line: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += line;
    }

    /// Adds the notes, as far as `room` allows. `end` is how the wait for the worker ended.
    pub(super) fn finish(
        mut self,
        request: &ReadFile,
        end: End,
        mut room: Room,
        on_text: &mut impl FnMut(&str),
    ) -> Result<FileContent, Error> {
        let has_content = !self.lines.is_empty() || !self.images.is_empty();
        let (kind, end) = match (self.kind, &self.outcome) {
            (Some(kind), Some(Outcome { next: Some(_), .. })) => (kind, End::Limit),
            (Some(kind), Some(_)) => (kind, End::Complete),
            (Some(kind), None) if has_content => (kind, end),
            (kind, _) => return Err(notes::unfinished(kind, end, request)),
        };
        if let Some(more) = self.outcome.as_ref().and_then(|outcome| outcome.room_for_notes) {
            room.merge(more);
        }
        room.take("\n");
        let notes = room.take_notes(&notes::all(&self, kind, end, request));
        let from = self.text.len();
        if !notes.is_empty() {
            self.push_line("");
            self.push_line(notes.trim_end());
        }
        for chunk in chunks(&self.text[from..]) {
            on_text(chunk);
        }

        let pages_read = if kind == Kind::Pdf { self.sections_shown() } else { 0 };
        let outcome = self.outcome.unwrap_or_default();
        let (next_offset, column, next_pages) = match outcome.next {
            Some(Next::Line { offset, column }) => (Some(offset), column, None),
            Some(Next::Pages { pages, column, offset }) => {
                (offset, column, Some(pages.to_string()))
            }
            None => (None, 1, None),
        };
        Ok(FileContent {
            kind,
            text: self.text,
            images: self.images,
            end,
            lines_read: self.lines.len(),
            pages_read,
            lines: self.lines,
            outline: outcome.outline,
            entries: outcome.entries,
            next_offset,
            next_column: if column > 1 { Some(column) } else { None },
            next_pages,
            total_lines: outcome.total_lines,
            total_pages: outcome.total_pages,
        })
    }
}
