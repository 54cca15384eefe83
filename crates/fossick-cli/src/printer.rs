//! Printing matches as rg does. A pipe gets the file's own bytes; a terminal gets them escaped.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use fossick::{Definition, FileMatches, Grep, GrepOutput, Line};

const PATH: Style = AnsiColor::Magenta.on_default();
const NUMBER: Style = AnsiColor::Green.on_default();
const MATCH: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    pub(crate) is_terminal: bool,
    pub(crate) has_colour: bool,
    pub(crate) has_paths: bool,
    pub(crate) has_headings: bool,
    pub(crate) has_numbers: bool,
}

pub(crate) struct Printer {
    out: BufWriter<StdoutLock<'static>>,
    layout: Layout,
    /// The path and the number of the last line that was printed.
    last: Option<(PathBuf, u64)>,
    /// The line of the definition that the file's last line was in.
    function_line: Option<u64>,
}

impl Printer {
    pub(crate) fn new(layout: Layout) -> Self {
        let out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        Self { out, layout, last: None, function_line: None }
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub(crate) fn print(&mut self, found: &FileMatches, request: &Grep) -> io::Result<()> {
        match request.output {
            GrepOutput::Files => self.path(&found.path, "\n"),
            GrepOutput::Count => {
                if self.layout.has_paths {
                    self.path(&found.path, ":")?;
                }
                writeln!(self.out, "{}", found.count)
            }
            GrepOutput::Lines => self.lines(found, request),
        }
    }

    pub(crate) fn path(&mut self, path: &Path, after: &str) -> io::Result<()> {
        self.write(path.as_os_str().as_encoded_bytes(), PATH)?;
        self.out.write_all(after.as_bytes())
    }

    fn lines(&mut self, found: &FileMatches, request: &Grep) -> io::Result<()> {
        let has_context = request.before > 0 || request.after > 0;
        let hides_blanks = request.multiline && request.only_matching && !request.invert;
        let mut previous = match &self.last {
            Some((path, number)) if path.as_os_str() == found.path.as_os_str() => Some(*number),
            _ => None,
        };
        if previous.is_none() {
            self.function_line = None;
            let follows_another_file = self.last.is_some();
            if follows_another_file && self.layout.has_headings {
                self.out.write_all(b"\n")?;
            } else if follows_another_file && has_context {
                self.out.write_all(b"--\n")?;
            }
            if self.layout.has_headings {
                self.path(&found.path, "\n")?;
            }
        }
        for line in found.lines() {
            if has_context && previous.is_some_and(|previous| previous + 1 < line.number) {
                self.out.write_all(b"--\n")?;
            }
            previous = Some(line.number);
            if let Some(within) = line.within {
                self.function(&found.path, within, line, request)?;
            }
            if !(hides_blanks && line.is_match && line.bytes.is_empty()) {
                self.line(&found.path, line)?;
            }
        }
        self.last = previous.map(|number| (found.path.clone(), number));
        Ok(())
    }

    /// Prints the signature of `within` above `line`, unless it is the last one that was printed, or
    /// `line` itself shows it.
    fn function(
        &mut self,
        path: &Path,
        within: &Definition,
        line: Line<'_>,
        request: &Grep,
    ) -> io::Result<()> {
        let is_comment_in_context = line.number < within.line && !line.is_match;
        if is_comment_in_context || self.function_line.replace(within.line) == Some(within.line) {
            return Ok(());
        }
        if line.number == within.line && !(request.only_matching && line.is_match) {
            return Ok(());
        }
        self.place(path, within.line, "=")?;
        self.write(within.signature.as_bytes(), Style::new())?;
        self.out.write_all(b"\n")
    }

    #[inline]
    fn place(&mut self, path: &Path, number: u64, separator: &str) -> io::Result<()> {
        if self.layout.has_paths && !self.layout.has_headings {
            self.path(path, separator)?;
        }
        if self.layout.has_numbers {
            self.write(itoa::Buffer::new().format(number).as_bytes(), NUMBER)?;
            self.out.write_all(separator.as_bytes())?;
        }
        Ok(())
    }

    fn line(&mut self, path: &Path, line: Line<'_>) -> io::Result<()> {
        self.place(path, line.number, if line.is_match { ":" } else { "-" })?;
        let mut written = 0;
        for range in line.matches.iter().filter(|range| !range.is_empty()) {
            self.write(&line.bytes[written..range.start], Style::new())?;
            self.write(&line.bytes[range.clone()], MATCH)?;
            written = range.end;
        }
        self.write(&line.bytes[written..], Style::new())?;
        self.out.write_all(if line.is_crlf && !self.layout.is_terminal { b"\r\n" } else { b"\n" })
    }

    #[inline]
    fn write(&mut self, bytes: &[u8], style: Style) -> io::Result<()> {
        let Layout { is_terminal, has_colour, .. } = self.layout;
        if !is_terminal && !has_colour {
            return self.out.write_all(bytes);
        }
        let style = if has_colour { style } else { Style::new() };
        write!(self.out, "{style}{}{style:#}", fossick::escape(&String::from_utf8_lossy(bytes)))
    }
}
