//! Where a read's text and images go.

use crate::{Error, Image, Kind, Remark, Section, SectionKind, Unshown};

/// Why a reader ends before the end of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The sink has all that it needs. The read succeeds.
    Full,
    /// The read fails.
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Takes a file's text form, in order, on the thread that called [`read`](crate::read).
///
/// The text form is plain: not numbered, escaped or cut. It depends only on the file, and never on
/// which sections or images are wanted, so that a line's number always means the same line.
/// A method that returns a [`Halt`] ends the read.
pub trait Sink {
    /// The kind of file. It comes once, before all else.
    fn start(&mut self, kind: Kind) -> Result<(), Halt>;

    /// Which of a document's `total` pages, slides or sheets to write, as ascending numbers from 1.
    /// They may be very many, and the sink may halt long before the last.
    fn select(&mut self, _kind: SectionKind, total: usize) -> Result<Vec<usize>, Halt> {
        Ok((1..=total).collect())
    }

    /// The text will not start at the top; see [`Request::first_line`](crate::Request::first_line).
    fn seek(&mut self, _seek: Seek) {}

    /// A section starts. The next line is its heading.
    fn section(&mut self, section: &Section) -> Result<(), Halt>;

    /// The current section is whole. Only readers whose next section may take long say so.
    fn end_section(&mut self) -> Result<(), Halt> {
        Ok(())
    }

    /// More text. A piece may end inside a line.
    fn text(&mut self, text: &str) -> Result<(), Halt>;

    /// Whether to decode the image that the last line stands for.
    fn wants_image(&mut self) -> bool {
        false
    }

    /// An image file, a rendered page, or the image that the last line stands for.
    fn image(&mut self, _image: Image) -> Result<(), Halt> {
        Ok(())
    }

    /// Something to know about the file. The same remark may come more than once.
    fn remark(&mut self, remark: Remark);

    /// Something outside the text form, if [`Request::unshown`](crate::Request::unshown) asks for
    /// that. `place` says where it is, such as `page 3` or `docProps/core.xml`.
    fn unshown(&mut self, _place: &str, _found: Unshown<'_>) -> Result<(), Halt> {
        Ok(())
    }
}

/// The place in a plain text file from which its text is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seek {
    /// The line that the text starts in, perhaps in its middle.
    pub line: u64,
    /// The line that was asked for, from 1. It is written whole.
    pub first_line: u64,
    /// How many lines the file has, if they had to be counted.
    pub total_lines: Option<u64>,
    /// How many bytes of the file are left from here.
    pub bytes_left: u64,
}
