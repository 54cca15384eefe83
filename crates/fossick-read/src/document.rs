//! A file's whole text form, for searching or outlining it.

use std::borrow::Borrow;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fossick_text::{Encoding, FileSource, count_line_ends};

use crate::sniff;
use crate::unshown::add_unsearched;
use crate::{Bookmark, Cause, Passages, Unshown};
use crate::{Error, ErrorKind, Halt, Host, Input, Kind, Remark, Section, Sink};

/// The text is held whole. This is also the most that grep holds of a plain file.
pub const MAX_DOCUMENT_TEXT_BYTES: usize = 64 << 20;
/// Most documents fit, and so ask the host for room only once.
const FIRST_CAPACITY: usize = 256 << 10;
/// A section with a picture and no more text than this, a title and a caption, is the picture.
const MAX_CAPTION_BYTES: usize = 100;

/// The whole text form of a file, such as a PDF, an office file or a notebook.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// The kind of file.
    pub kind: Kind,
    /// All of its lines, the headings of sections among them.
    pub text: String,
    /// Its sections in order, each after the number of its first line, which is its heading.
    pub sections: Vec<(u64, Section)>,
    /// A PDF's bookmarks, in its own order. Only [`Input::whole_text`] reads them.
    pub bookmarks: Vec<Bookmark>,
    /// What its reader had to say, once each.
    pub remarks: Vec<Remark>,
    /// Each [`Unshown::Text`]. This and the next two are empty unless the request asks for them.
    pub unshown: Passages,
    /// Each [`Unshown::Stored`].
    pub stored: Passages,
    /// Each [`Unshown::Unsearched`] with its place, up to four for each cause.
    pub unsearched: Vec<(Cause, String)>,
}

impl Document {
    /// A document of this kind, with no text yet.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            text: String::new(),
            sections: Vec::new(),
            bookmarks: Vec::new(),
            remarks: Vec::new(),
            unshown: Passages::default(),
            stored: Passages::default(),
            unsearched: Vec::new(),
        }
    }

    /// The section that holds a line, from 1.
    pub fn section_of(&self, line: u64) -> Option<&Section> {
        let after = self.sections.partition_point(|(first_line, _)| *first_line <= line);
        self.sections[..after].last().map(|(_, section)| section)
    }

    /// Notes the slides or sheets, or the whole Word document, if they have little but pictures.
    fn note_pictures(&mut self) {
        let (mut sections, mut place) = (self.sections.iter().peekable(), "the body".to_owned());
        let (mut has_picture, mut text_bytes) = (false, 0);
        let mut lines = (1..).zip(self.text.lines()).peekable();
        while let Some((number, line)) = lines.next() {
            if let Some((_, section)) = sections.next_if(|(first_line, _)| *first_line == number) {
                place = format!("{} {}", section.kind.as_str(), section.number);
                (has_picture, text_bytes) = (false, 0);
            } else if let Some((before, _)) = line.split_once("[picture") {
                has_picture = true;
                text_bytes += before.len() + line.rsplit(']').next().map_or(0, str::len);
            } else {
                text_bytes += line.len();
            }
            let ends_section = lines.peek().is_none()
                || sections.peek().is_some_and(|(next, _)| *next == number + 1);
            if ends_section && has_picture && text_bytes <= MAX_CAPTION_BYTES {
                add_unsearched(&mut self.unsearched, Cause::Pictures, &place);
            }
        }
    }
}

/// Whether a file that starts with `head` may be a document, and so is worth an [`Input`].
pub fn may_be_document(head: &[u8], name: &Path) -> bool {
    sniff::sniff(head, name, Encoding::UTF_8).may_be_document()
}

impl<F: Borrow<FileSource>> Input<F> {
    /// All the lines that [`read`](Self::read) gives of plain text or a document. An image or a
    /// binary file has none, and no image is decoded. What is reserved with `host` includes the text.
    ///
    /// It fails as `read` does, and as [`ErrorKind::TooLarge`] past [`MAX_DOCUMENT_TEXT_BYTES`].
    pub fn whole_text(&self, host: &dyn Host) -> Result<Document, Error> {
        self.collect(host, |kind| kind != Kind::Image, true)
    }

    /// [`whole_text`](Self::whole_text) without bookmarks, or `None` if the file turns out to be no
    /// document.
    pub fn document_text(&self, host: &dyn Host) -> Result<Option<Document>, Error> {
        let document = self.collect(host, Kind::is_document, false)?;
        Ok(if document.kind.is_document() { Some(document) } else { None })
    }

    fn collect(
        &self,
        host: &dyn Host,
        is_wanted: fn(Kind) -> bool,
        wants_bookmarks: bool,
    ) -> Result<Document, Error> {
        let memory = Memory { host, reader_bytes: 0.into(), text_bytes: 0.into() };
        let document = Document::new(Kind::Binary);
        let mut collector = Collector {
            document,
            is_wanted,
            wants_bookmarks,
            line: 1,
            unshown_bytes: 0,
            memory: &memory,
        };
        if let Err(Halt::Failed(error)) = self.read(&memory, &mut collector) {
            return Err(error);
        }
        let mut document = collector.document;
        if self.request.unshown && matches!(document.kind, Kind::Docx | Kind::Pptx | Kind::Xlsx) {
            document.note_pictures();
        }
        for text in [&mut document.text, &mut document.unshown.text, &mut document.stored.text] {
            text.shrink_to_fit();
        }
        Ok(document)
    }
}

/// A host that adds the collected text to what the reader reserves.
struct Memory<'a> {
    host: &'a dyn Host,
    reader_bytes: AtomicUsize,
    text_bytes: AtomicUsize,
}

impl Memory<'_> {
    fn reserve_both(&self) -> Result<(), Error> {
        let text_bytes = self.text_bytes.load(Relaxed);
        self.host.reserve(self.reader_bytes.load(Relaxed).saturating_add(text_bytes))
    }
}

impl Host for Memory<'_> {
    fn should_stop(&self) -> bool {
        self.host.should_stop()
    }

    fn reserve(&self, bytes: usize) -> Result<(), Error> {
        self.reader_bytes.store(bytes, Relaxed);
        self.reserve_both()
    }
}

struct Collector<'a> {
    document: Document,
    /// Says which kinds of file are read on, once the kind is known.
    is_wanted: fn(Kind) -> bool,
    wants_bookmarks: bool,
    /// The line being written.
    line: u64,
    /// What the two sets of passages hold, with the names of their places.
    unshown_bytes: usize,
    memory: &'a Memory<'a>,
}

impl Collector<'_> {
    /// Reserves memory for a text and passages of this size, in buffers that grow by doubling.
    fn reserve(&self, text_bytes: usize, unshown_bytes: usize) -> Result<(), Error> {
        let bytes = text_bytes.next_power_of_two() + 2 * unshown_bytes.next_power_of_two();
        if bytes <= self.memory.text_bytes.load(Relaxed) {
            return Ok(());
        }
        self.memory.text_bytes.store(bytes.max(2 * FIRST_CAPACITY), Relaxed);
        self.memory.reserve_both()
    }
}

impl Sink for Collector<'_> {
    fn start(&mut self, kind: Kind) -> Result<(), Halt> {
        self.document.kind = kind;
        if (self.is_wanted)(kind) { Ok(()) } else { Err(Halt::Full) }
    }

    fn section(&mut self, section: &Section) -> Result<(), Halt> {
        self.document.sections.push((self.line, section.clone()));
        Ok(())
    }

    fn text(&mut self, more: &str) -> Result<(), Halt> {
        let length = self.document.text.len() + more.len();
        if length > MAX_DOCUMENT_TEXT_BYTES {
            return Err(Halt::Failed(ErrorKind::TooLarge.because(format_args!(
                "the document's text is over the limit of {} MiB",
                MAX_DOCUMENT_TEXT_BYTES >> 20
            ))));
        }
        if length > self.document.text.capacity() {
            let capacity = length.next_power_of_two().max(FIRST_CAPACITY);
            self.reserve(capacity, self.unshown_bytes)?;
            self.document.text.reserve_exact(capacity - self.document.text.len());
        }
        self.document.text.push_str(more);
        self.line += count_line_ends(more.as_bytes());
        Ok(())
    }

    fn wants_bookmarks(&self) -> bool {
        self.wants_bookmarks
    }

    fn bookmarks(&mut self, bookmarks: Vec<Bookmark>) {
        self.document.bookmarks = bookmarks;
    }

    fn remark(&mut self, remark: Remark) {
        remark.add_to(&mut self.document.remarks);
    }

    fn unshown(&mut self, place: &str, found: Unshown<'_>) -> Result<(), Halt> {
        let text = match found {
            Unshown::Text(text) | Unshown::Stored(text) => text,
            Unshown::Unsearched(cause) => {
                add_unsearched(&mut self.document.unsearched, cause, place);
                return Ok(());
            }
        };
        let bytes = self.unshown_bytes + text.len() + 1;
        if bytes > MAX_DOCUMENT_TEXT_BYTES {
            return self.unshown(place, Unshown::Unsearched(Cause::Unreadable));
        }
        self.reserve(self.document.text.capacity(), bytes)?;
        let Document { unshown, stored, .. } = &mut self.document;
        let passages = if matches!(found, Unshown::Text(_)) { unshown } else { stored };
        self.unshown_bytes = bytes + passages.add(place, text);
        Ok(())
    }
}
