//! Where a read's text and images go.

use crate::{Bookmark, Error, Image, Kind, Remark, Section, SectionKind, Unshown};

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

/// Takes a file's text form, in order, on the thread that called [`Input::read`](crate::Input::read).
///
/// The text form is plain: not numbered, escaped or cut. It depends only on the file, and never on
/// which sections or images are wanted, so that a line's number always means the same line.
/// A method that returns a [`Halt`] ends the read.
pub trait Sink {
    /// The kind of file. It comes once, before all else.
    fn start(&mut self, _kind: Kind) -> Result<(), Halt> {
        Ok(())
    }

    /// Which of a document's `total` pages, slides or sheets to write, as ascending numbers from 1.
    /// They may be very many, and the sink may halt long before the last.
    fn select(&mut self, _kind: SectionKind, total: usize) -> Result<Vec<usize>, Halt> {
        Ok((1..=total).collect())
    }

    /// Whether the selected pages of a PDF are to come as images, in place of their text.
    fn wants_pages_rendered(&self) -> bool {
        false
    }

    /// Whether a selected slide or sheet is still wanted, now that its turn has come.
    fn wants_section(&self, _number: usize) -> bool {
        true
    }

    /// A slide or a sheet could not be written to its end. `Ok` goes on with the next.
    fn section_failed(&mut self, _number: usize, error: Error) -> Result<(), Halt> {
        Err(error.into())
    }

    /// The first line that the sink needs, from 1, or from the end if negative. A reader that can
    /// save work by this calls [`total_lines`](Self::total_lines) or [`seek`](Self::seek). Any other
    /// writes from the top.
    fn first_line_needed(&self) -> i64 {
        1
    }

    /// The reader has counted the file's lines, before writing any.
    fn total_lines(&mut self, _total: u64) {}

    /// The text will start in `line`, perhaps in its middle, and has about `bytes_left` from there.
    /// The first line that is needed is written whole.
    fn seek(&mut self, _line: u64, _bytes_left: u64) {}

    /// A section starts. The next line is its heading.
    fn section(&mut self, _section: &Section) -> Result<(), Halt> {
        Ok(())
    }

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

    /// Whether to read a PDF's bookmarks along with its text.
    fn wants_bookmarks(&self) -> bool {
        false
    }

    /// A PDF's bookmarks, after its last page.
    fn bookmarks(&mut self, _bookmarks: Vec<Bookmark>) {}

    /// Something to know about the file. The same remark may come more than once.
    fn remark(&mut self, _remark: Remark) {}

    /// Something outside the text form, if [`Request::unshown`](crate::Request::unshown) asks for
    /// that. `place` says where it is, such as `page 3` or `docProps/core.xml`.
    fn unshown(&mut self, _place: &str, _found: Unshown<'_>) -> Result<(), Halt> {
        Ok(())
    }
}
