//! A document's whole text form, for searching it.

use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fossick_text::{Encoding, count_line_ends};

use crate::sniff::{self, Signature};
use crate::{Error, ErrorKind, Halt, Host, Kind, PdfFormat, Remark, Request, Section, Sink};

/// The text is held whole. This is also the most that grep holds of a plain file.
pub const MAX_DOCUMENT_TEXT_BYTES: usize = 64 << 20;
/// Most documents fit, and so ask the host for room only once.
const FIRST_CAPACITY: usize = 256 << 10;

/// The text form of a PDF, an office file or a notebook.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// The kind of file.
    pub kind: Kind,
    /// All of its lines, the headings of sections among them.
    pub text: String,
    /// Its sections in order, each after the number of its first line, which is its heading.
    pub sections: Vec<(u64, Section)>,
    /// What its reader had to say, once each.
    pub remarks: Vec<Remark>,
}

impl Document {
    /// The section that holds a line, from 1.
    pub fn section_of(&self, line: u64) -> Option<&Section> {
        let after = self.sections.partition_point(|(first_line, _)| *first_line <= line);
        self.sections[..after].last().map(|(_, section)| section)
    }
}

/// Whether a file that starts with `head` is worth giving to [`extract`]. Any zip archive is,
/// since only its directory tells whether it is an office file.
pub fn may_be_document(head: &[u8], name: &Path) -> bool {
    let signature = sniff::sniff(head, name, Encoding::UTF_8);
    matches!(signature, Signature::Pdf | Signature::Zip | Signature::Notebook)
}

/// The whole text form of `file`, or `None` if it turns out to be no document, but plain text, an
/// image or binary. Its lines are those that [`read`](crate::read) gives. No image is decoded.
///
/// Only `encoding` of the request applies. What is reserved with the host includes
/// the text.
///
/// # Errors
///
/// As for [`read`](crate::read), and [`ErrorKind::TooLarge`] past [`MAX_DOCUMENT_TEXT_BYTES`].
pub fn extract(
    file: &File,
    name: &Path,
    request: &Request,
    host: &dyn Host,
) -> Result<Option<Document>, Error> {
    let request = Request {
        format: PdfFormat::Text,
        encoding: request.encoding.clone(),
        ..Request::default()
    };
    let memory = Memory { host, reader_bytes: 0.into(), text_bytes: 0.into() };
    let document = Document {
        kind: Kind::Binary,
        text: String::new(),
        sections: Vec::new(),
        remarks: Vec::new(),
    };
    let mut collector = Collector { document, line: 1, memory: &memory };
    crate::read(file, name, &request, &memory, &mut collector)?;
    let mut document = collector.document;
    if !document.kind.is_document() {
        return Ok(None);
    }
    document.text.shrink_to_fit();
    Ok(Some(document))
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
    /// The line being written.
    line: u64,
    memory: &'a Memory<'a>,
}

impl Sink for Collector<'_> {
    fn start(&mut self, kind: Kind) -> Result<(), Halt> {
        self.document.kind = kind;
        if kind.is_document() { Ok(()) } else { Err(Halt::Full) }
    }

    fn section(&mut self, section: &Section) -> Result<(), Halt> {
        self.document.sections.push((self.line, section.clone()));
        Ok(())
    }

    fn text(&mut self, more: &str) -> Result<(), Halt> {
        let text = &mut self.document.text;
        let length = text.len() + more.len();
        if length > MAX_DOCUMENT_TEXT_BYTES {
            return Err(Halt::Failed(ErrorKind::TooLarge.because(format_args!(
                "the document's text is over the limit of {} MiB",
                MAX_DOCUMENT_TEXT_BYTES >> 20
            ))));
        }
        if length > text.capacity() {
            let capacity = length.next_power_of_two().max(FIRST_CAPACITY);
            self.memory.text_bytes.store(capacity, Relaxed);
            self.memory.reserve_both()?;
            text.reserve_exact(capacity - text.len());
        }
        text.push_str(more);
        self.line += count_line_ends(more.as_bytes());
        Ok(())
    }

    fn remark(&mut self, remark: Remark) {
        remark.add_to(&mut self.document.remarks);
    }
}
