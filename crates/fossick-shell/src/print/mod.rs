//! The one printer, for all three programs. A [`Layout`] holds what differs between them.

mod joined;
mod json;
mod layout;
mod passage;
mod plain;
mod row;
mod text;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use fossick_search::{FileMatches, Line, OnNul};

use crate::search::Program;
pub(crate) use json::JsonPrinter;
pub use layout::Layout;
pub(crate) use layout::Mode;
pub(crate) use plain::formatter;
pub(crate) use text::TextPrinter;

pub(crate) trait Printer {
    /// A large file's lines come in several items, one after another.
    fn print(&mut self, found: &FileMatches, stderr: &mut dyn Write) -> io::Result<()>;
    /// Ends the last file of an input.
    fn end_input(&mut self, stderr: &mut dyn Write) -> io::Result<()>;
    /// Ends the whole output.
    fn finish(&mut self, files_searched: u64) -> io::Result<()>;
    fn flush(&mut self) -> io::Result<()>;
    /// Whether anything so far makes the program exit with success.
    fn has_found(&self) -> bool;
}

/// Whether `found` has more of the file at `path`, which is being printed.
fn continues(found: &FileMatches, path: &Path) -> bool {
    found.continues_file && found.path.as_os_str() == path.as_os_str()
}

/// Whether the lines of `found` must be looked at for a NUL. Where rg searches a text whole, it finds a
/// late one only in the lines that it prints.
fn has_unchecked_lines(found: &FileMatches, layout: &Layout) -> bool {
    let is_whole =
        found.on_nul == OnNul::Report || (found.on_nul == OnNul::Stop && found.spans_lines);
    layout.program == Program::Rg && is_whole
}

/// The offset in the file of the first NUL in `line`.
fn nul_in(line: &Line<'_>) -> Option<u64> {
    memchr::memchr(0, line.bytes).map(|at| line.byte_offset + at as u64)
}

/// Where results are written.
pub type Output<'a> = BufWriter<&'a mut dyn Write>;

/// Gives `out` a buffer as large as a pipe's.
pub fn buffered(out: &mut dyn Write) -> Output<'_> {
    BufWriter::with_capacity(64 << 10, out)
}
