//! The render step, on the caller's thread: it joins a read's lines, and adds the notes.

mod binary;
pub(super) mod notes;
mod unused;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fossick_read::{Kind, Remark};
use fossick_search::{End, Error, ErrorKind};

use super::definitions::Rest;
use super::event::{Event, Next, Summary};
use super::{FileContent, FileInfo, FileLine, Image, ReadFile};
use crate::budget::Room;

/// The largest chunk of a streamed answer: small enough for one write to a pipe to be atomic.
const MAX_CHUNK_BYTES: usize = 4096;

/// An answer that is being built from a read's events.
pub(super) struct Draft<'a> {
    request: &'a ReadFile,
    room_for_notes: Room,
    /// Takes each chunk of the text, as soon as that is final.
    on_text: &'a mut dyn FnMut(&str),
    text: String,
    file: Option<FileInfo>,
    kind: Option<Kind>,
    lines: Vec<FileLine>,
    images: Vec<Image>,
    /// The last image, without its data.
    last_image: Option<fossick_read::Image>,
    remarks: Vec<Remark>,
    /// The summary as it stood when the page was full, for use if the read then times out.
    early_summary: Option<Summary>,
    rest: Option<Rest>,
    /// The note that names the definitions after the cut.
    pub(super) closing_outline: Option<String>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        request: &'a ReadFile,
        room_for_notes: Room,
        on_text: &'a mut dyn FnMut(&str),
    ) -> Self {
        Self {
            request,
            room_for_notes,
            on_text,
            text: String::new(),
            file: None,
            kind: None,
            lines: Vec::new(),
            images: Vec::new(),
            last_image: None,
            remarks: Vec::new(),
            early_summary: None,
            rest: None,
            closing_outline: None,
        }
    }

    pub(super) fn add(&mut self, event: Event) {
        let streamed = self.text.len();
        match event {
            Event::Opened(file) => self.file = Some(*file),
            Event::Start(kind) => self.kind = Some(kind),
            Event::Lines(lines) => {
                for line in lines {
                    self.push_line(line.shown.strip_suffix('\n').unwrap_or(&line.shown));
                    self.lines.push(line.plain);
                }
            }
            Event::List(lines) => lines.iter().for_each(|line| self.push_line(line)),
            Event::Image(mut image) => {
                let data = BASE64_STANDARD.encode(std::mem::take(&mut image.data));
                self.images.push(Image { media_type: image.media_type.into(), data });
                self.last_image = Some(image);
            }
            Event::Remark(remark) => remark.add_to(&mut self.remarks),
            Event::Full(summary) => self.early_summary = Some(*summary),
            Event::Rest(rest) => self.rest = Some(*rest),
        }
        self.stream_from(streamed);
    }

    /// Takes out the text for a closing outline, if the read sent one.
    pub(super) fn take_rest(&mut self) -> Option<Rest> {
        self.rest.take()
    }

    /// Adds the notes, given how the read ended. A read that was stopped keeps what it had finished.
    pub(super) fn finish(mut self, result: Result<Summary, Error>) -> Result<FileContent, Error> {
        let (mut notes, request) = (Vec::new(), self.request);
        let (summary, end) = match result {
            Ok(summary) => {
                notes.extend(notes::ending(&self, &summary));
                let by_next = if summary.next.is_some() { End::Limit } else { End::Complete };
                let end = summary.end.unwrap_or(by_next);
                (summary, end)
            }
            Err(error) => {
                let end = match error.kind() {
                    ErrorKind::Timeout => End::Timeout,
                    ErrorKind::Cancelled => End::Cancelled,
                    _ => return Err(notes::failed(error, self.kind, request)),
                };
                if let Some(summary) = self.early_summary.take() {
                    notes.extend(notes::ending(&self, &summary));
                    notes.push(notes::UNCOUNTED.to_owned());
                    (summary, End::Limit)
                } else if self.lines.is_empty() && self.images.is_empty() {
                    return Err(notes::unfinished(error, self.kind, request));
                } else {
                    notes.push(notes::stopped(end));
                    (Summary::default(), end)
                }
            }
        };
        notes.extend(notes::about_content(&self, &summary));
        self.push_notes(&notes, summary.room_for_notes);
        Ok(self.into_content(summary, end))
    }

    /// The file, with what the answer shows of how it is saved.
    fn take_file(&mut self, summary: &Summary) -> Option<FileInfo> {
        let mut file = self.file.take()?;
        let met_invalid = self.remarks.iter().any(|it| matches!(it, Remark::InvalidBytes(_)));
        file.lossy = met_invalid && self.shows_replacement();
        if self.kind() == Kind::Text {
            let is_cut = matches!(summary.next, Some(Next::Line { column: 2.., .. }));
            file.describe_lines(&self.lines, summary.total_lines, is_cut);
        } else {
            (file.encoding, file.bom) = (None, None);
        }
        Some(file)
    }

    fn shows_replacement(&self) -> bool {
        self.lines.iter().any(|line| line.text.contains(char::REPLACEMENT_CHARACTER))
    }

    fn into_content(mut self, summary: Summary, end: End) -> FileContent {
        let file = self.take_file(&summary);
        let (next_offset, column, next_pages) = match summary.next {
            Some(Next::Line { offset, column }) => (Some(offset), column, None),
            Some(Next::Pages { pages, column, offset }) => {
                (offset, column, Some(pages.to_string()))
            }
            None => (None, 1, None),
        };
        // A directory's lines are from several files.
        let number = |line: &FileLine| line.number.filter(|_| line.path.is_none());
        FileContent {
            kind: self.kind(),
            file,
            first_line: self.lines.first().and_then(number),
            last_line: self.lines.last().and_then(number),
            end,
            lines_read: self.lines.len(),
            pages_read: if self.kind() == Kind::Pdf { self.sections_shown() } else { 0 },
            text: self.text,
            lines: self.lines,
            images: self.images,
            outline: summary.outline,
            entries: summary.entries,
            next_offset,
            next_column: if column > 1 { Some(column) } else { None },
            next_pages,
            total_lines: summary.total_lines,
            total_pages: summary.total_pages,
        }
    }

    /// The kind of file. Every read that has anything to show has begun by sending it.
    fn kind(&self) -> Kind {
        self.kind.expect("a read starts with its kind")
    }

    fn sections_shown(&self) -> usize {
        self.lines.chunk_by(|line, next| line.section == next.section).count()
    }

    /// Adds as many of `notes` as fit in the room for notes, and in any that the page set aside.
    fn push_notes(&mut self, notes: &[String], set_aside: Option<Room>) {
        let mut room = self.room_for_notes;
        if let Some(more) = set_aside {
            room.merge(more);
        }
        room.take("\n");
        let (notes, streamed) = (room.take_notes(notes), self.text.len());
        if !notes.is_empty() {
            self.push_line("");
            self.push_line(notes.trim_end());
        }
        self.stream_from(streamed);
    }

    /// Adds a line to the text. Its line end is written only when more follows, since a chunk that has
    /// been streamed cannot be taken back.
    fn push_line(&mut self, line: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += line;
    }

    /// Gives `on_text` the text from the byte `start` on, in chunks that end on character boundaries.
    fn stream_from(&mut self, start: usize) {
        let mut text = &self.text[start..];
        while !text.is_empty() {
            let (chunk, rest) = text.split_at(text.floor_char_boundary(MAX_CHUNK_BYTES));
            (self.on_text)(chunk);
            text = rest;
        }
    }
}
