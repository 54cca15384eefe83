//! What is printed of each result, and how paths and text are written.
//!
//! A pipe gets a file's own bytes. On a terminal, fossick's own commands escape them.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use anstyle::{AnsiColor, Reset, Style};

use crate::search::Program;

const PATH: Style = AnsiColor::Magenta.on_default();

/// What a command prints.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Lines,
    Json,
    Count,
    CountMatches,
    FilesWithMatches,
    FilesWithoutMatch,
    /// The files that would be searched.
    Files,
    TypeList,
}

/// How a command's results are printed.
#[derive(Clone, Default)]
pub struct Layout {
    pub(crate) program: Program,
    pub(crate) mode: Mode,
    /// No result is printed.
    pub(crate) is_quiet: bool,
    pub(crate) is_terminal: bool,
    pub(crate) has_colour: bool,
    pub(crate) has_paths: bool,
    pub(crate) has_headings: bool,
    pub(crate) has_numbers: bool,
    pub(crate) has_columns: bool,
    pub(crate) has_offsets: bool,
    /// A count of 0 is printed too.
    pub(crate) has_zero_counts: bool,
    /// A line is printed once for each match that begins in it.
    pub(crate) is_per_match: bool,
    /// The engine gives whole lines, and only their matches are printed.
    pub(crate) cuts_out_matches: bool,
    /// A line that is not UTF-8 makes its file count as binary, as in GNU grep.
    pub(crate) hides_invalid_utf8: bool,
    /// rg would search with several threads, and then also sets a binary file's message apart.
    pub(crate) is_threaded: bool,
    pub(crate) trims: bool,
    pub(crate) max_columns: Option<usize>,
    /// The start of a line that is over `max_columns` is shown.
    pub(crate) has_previews: bool,
    pub(crate) ends_paths_with_nul: bool,
    pub(crate) path_separator: Option<u8>,
    /// The line between runs of lines that are not neighbours.
    pub(crate) context_separator: Option<Vec<u8>>,
    pub(crate) match_field_end: Vec<u8>,
    pub(crate) context_field_end: Vec<u8>,
    /// What ends a line that does not keep its own end.
    pub(crate) line_end: &'static [u8],
}

impl Layout {
    /// The plainest layout of `program`.
    pub fn new(program: Program, is_terminal: bool) -> Self {
        Self {
            program,
            is_terminal,
            context_separator: Some("--".into()),
            match_field_end: ":".into(),
            context_field_end: "-".into(),
            line_end: b"\n",
            // On Windows, GNU grep comes with a Unix shell, and prints paths for that.
            path_separator: if cfg!(windows) && program == Program::Grep {
                Some(b'/')
            } else {
                None
            },
            ..Self::default()
        }
    }

    /// Whether control characters are escaped, so that a file cannot drive the terminal.
    #[inline]
    pub(super) fn escapes(&self) -> bool {
        self.program == Program::Fossick && (self.is_terminal || self.has_colour)
    }

    #[inline]
    pub(super) fn spelled<'a>(&self, path: &'a Path) -> Cow<'a, [u8]> {
        let bytes = path.as_os_str().as_encoded_bytes();
        let Some(separator) = self.path_separator else { return bytes.into() };
        let is_separator = |byte| byte == b'/' || char::from(byte) == MAIN_SEPARATOR;
        bytes.iter().map(|&byte| if is_separator(byte) { separator } else { byte }).collect()
    }

    /// Writes what comes from a file or its name.
    #[inline]
    pub(super) fn text(&self, out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
        if self.escapes() {
            return out.write_all(fossick_text::escape(&String::from_utf8_lossy(bytes)).as_bytes());
        }
        out.write_all(bytes)
    }

    /// The same in `style`, if the layout has colour. rg resets the terminal on both sides.
    #[inline]
    pub(super) fn styled(
        &self,
        out: &mut impl Write,
        bytes: &[u8],
        style: Style,
    ) -> io::Result<()> {
        if !self.has_colour || (self.program == Program::Fossick && style.is_plain()) {
            return self.text(out, bytes);
        }
        if self.program == Program::Rg {
            write!(out, "{Reset}")?;
        }
        write!(out, "{style}")?;
        self.text(out, bytes)?;
        write!(out, "{Reset}")
    }

    #[inline]
    pub(super) fn bare_path(&self, out: &mut impl Write, path: &Path) -> io::Result<()> {
        self.styled(out, &self.spelled(path), PATH)
    }

    /// Writes `path`, and then `end` unless a NUL was asked for.
    #[inline]
    pub fn path(&self, out: &mut impl Write, path: &Path, end: &[u8]) -> io::Result<()> {
        self.bare_path(out, path)?;
        out.write_all(if self.ends_paths_with_nul { b"\0" } else { end })
    }
}
