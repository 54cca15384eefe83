//! Standard output, for `grep` and `glob`. A pipe gets a file's own bytes; a terminal gets them escaped.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::{MAIN_SEPARATOR, Path};

use anstyle::{AnsiColor, Style};

const PATH: Style = AnsiColor::Magenta.on_default();

#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub(crate) is_terminal: bool,
    pub(crate) has_colour: bool,
    pub(crate) has_paths: bool,
    pub(crate) has_headings: bool,
    pub(crate) has_numbers: bool,
    pub(crate) has_columns: bool,
    pub(crate) has_offsets: bool,
    /// A line is printed once for each match that begins in it.
    pub(crate) is_per_match: bool,
    pub(crate) trims: bool,
    pub(crate) max_columns: Option<usize>,
    /// The start of a line that is over `max_columns` is shown.
    pub(crate) has_previews: bool,
    pub(crate) ends_paths_with_nul: bool,
    pub(crate) path_separator: Option<u8>,
    pub(crate) context_separator: Option<Vec<u8>>,
    pub(crate) match_field_end: Vec<u8>,
    pub(crate) context_field_end: Vec<u8>,
}

impl Layout {
    pub(crate) fn new() -> Self {
        Self {
            is_terminal: io::stdout().is_terminal(),
            context_separator: Some("--".into()),
            match_field_end: ":".into(),
            context_field_end: "-".into(),
            ..Self::default()
        }
    }

    #[inline]
    pub(crate) fn spelled<'a>(&self, path: &'a Path) -> Cow<'a, [u8]> {
        let bytes = path.as_os_str().as_encoded_bytes();
        let Some(separator) = self.path_separator else { return bytes.into() };
        let is_separator = |byte| byte == b'/' || char::from(byte) == MAIN_SEPARATOR;
        bytes.iter().map(|&byte| if is_separator(byte) { separator } else { byte }).collect()
    }

    /// Writes what comes from a file or its name.
    #[inline]
    pub(crate) fn text(&self, out: &mut impl Write, bytes: &[u8], style: Style) -> io::Result<()> {
        if !self.is_terminal && !self.has_colour {
            return out.write_all(bytes);
        }
        let style = if self.has_colour { style } else { Style::new() };
        write!(out, "{style}{}{style:#}", fossick::escape(&String::from_utf8_lossy(bytes)))
    }

    #[inline]
    pub(crate) fn bare_path(&self, out: &mut impl Write, path: &Path) -> io::Result<()> {
        self.text(out, &self.spelled(path), PATH)
    }

    /// Writes `path`, and then `end` unless a NUL was asked for.
    #[inline]
    pub(crate) fn path(&self, out: &mut impl Write, path: &Path, end: &[u8]) -> io::Result<()> {
        self.bare_path(out, path)?;
        out.write_all(if self.ends_paths_with_nul { b"\0" } else { end })
    }
}

pub(crate) type Output = BufWriter<StdoutLock<'static>>;

pub(crate) fn stdout() -> Output {
    BufWriter::with_capacity(64 << 10, io::stdout().lock())
}
