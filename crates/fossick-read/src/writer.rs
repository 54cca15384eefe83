//! A reader's side of the [`Sink`].

#![cfg_attr(
    not(all(feature = "pdf", feature = "office", feature = "notebook")),
    allow(dead_code, reason = "each format uses only some methods")
)]

use crate::{Bookmark, Section, SectionKind};
use crate::{ErrorKind, Halt, Host, Image, Kind, Remark, Sink, Unshown};

/// Passes a reader's output to the sink. It writes the headings of sections, and ends the read
/// when the host says stop.
pub(crate) struct Writer<'a> {
    sink: &'a mut dyn Sink,
    host: &'a dyn Host,
    mid_line: bool,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(sink: &'a mut dyn Sink, host: &'a dyn Host) -> Self {
        Self { sink, host, mid_line: false }
    }

    /// Names the kind of file: once, before all else.
    pub(crate) fn start(&mut self, kind: Kind) -> Result<(), Halt> {
        self.sink.start(kind)
    }

    /// Says that the file, which starts with `head`, is binary and has nothing to show.
    pub(crate) fn binary(&mut self, head: &[u8]) -> Result<(), Halt> {
        self.start(Kind::Binary)?;
        self.remark(Remark::BinaryHead(head.to_vec()));
        Ok(())
    }

    /// The pages, slides or sheets to write. See [`Sink::select`].
    pub(crate) fn select(&mut self, kind: SectionKind, total: usize) -> Result<Vec<usize>, Halt> {
        self.sink.select(kind, total)
    }

    /// Writes each of the slides or sheets `numbers` with `write`, unless the sink no longer wants it.
    pub(crate) fn each_section(
        &mut self,
        numbers: Vec<usize>,
        mut write: impl FnMut(usize, &mut Self) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        for number in numbers {
            if !self.sink.wants_section(number) {
                continue;
            }
            match write(number, self) {
                Err(Halt::Failed(error)) if error.kind() != ErrorKind::Stopped => {
                    self.sink.section_failed(number, error)?;
                }
                result => result?,
            }
        }
        Ok(())
    }

    pub(crate) fn wants_pages_rendered(&self) -> bool {
        self.sink.wants_pages_rendered()
    }

    pub(crate) fn first_line_needed(&self) -> i64 {
        self.sink.first_line_needed()
    }

    pub(crate) fn total_lines(&mut self, total: u64) {
        self.sink.total_lines(total);
    }

    pub(crate) fn seek(&mut self, line: u64, bytes_left: u64) {
        self.sink.seek(line, bytes_left);
    }

    /// Starts a section, and writes its heading.
    pub(crate) fn section(&mut self, section: &Section) -> Result<(), Halt> {
        self.end_line()?;
        self.sink.section(section)?;
        self.write(&format!("{section}\n"))
    }

    /// Lets the sink pass a section on without waiting for the next.
    pub(crate) fn end_section(&mut self) -> Result<(), Halt> {
        self.end_line()?;
        self.sink.end_section()
    }

    /// Writes any piece of text.
    pub(crate) fn write(&mut self, text: &str) -> Result<(), Halt> {
        self.host.check_stop()?;
        if text.is_empty() {
            return Ok(());
        }
        self.mid_line = !text.ends_with('\n');
        self.sink.text(text)
    }

    /// Writes `text`, and ends its last line.
    pub(crate) fn lines(&mut self, text: &str) -> Result<(), Halt> {
        self.write(text)?;
        self.end_line()
    }

    /// Whether to decode the image that the line just written stands for. No text may depend on
    /// the answer: report an image that fails to decode with a remark.
    pub(crate) fn wants_image(&mut self) -> bool {
        self.sink.wants_image()
    }

    pub(crate) fn image(&mut self, image: Image) -> Result<(), Halt> {
        self.sink.image(image)
    }

    pub(crate) fn wants_bookmarks(&self) -> bool {
        self.sink.wants_bookmarks()
    }

    pub(crate) fn bookmarks(&mut self, bookmarks: Vec<Bookmark>) {
        self.sink.bookmarks(bookmarks);
    }

    /// Give a remark before the text that it concerns, since any write may end the read.
    pub(crate) fn remark(&mut self, remark: Remark) {
        self.sink.remark(remark);
    }

    /// Passes over a text that is blank.
    pub(crate) fn unshown(&mut self, place: &str, found: Unshown<'_>) -> Result<(), Halt> {
        if let Unshown::Text(text) | Unshown::Stored(text) = found
            && text.trim_ascii_start().is_empty()
        {
            return Ok(());
        }
        self.host.check_stop()?;
        self.sink.unshown(place, found)
    }

    fn end_line(&mut self) -> Result<(), Halt> {
        if self.mid_line { self.write("\n") } else { Ok(()) }
    }
}
