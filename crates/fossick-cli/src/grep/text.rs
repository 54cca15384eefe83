//! Printing paths, counts and lines as rg does.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use anstyle::Style;
use fossick::{Definition, FileMatches, Grep, GrepOutput, Line, MatchEnd};
use fossick_text::without_line_end;

use super::Printer;
use super::passage::Passage;
use super::plain::PlainRows;
use super::row::{Row, write_place};
use crate::output::{self, Layout, Output};

pub(super) struct TextPrinter<'a> {
    out: Output,
    layout: Layout,
    request: &'a Grep,
    /// The file that the last line was in.
    path: Option<PathBuf>,
    /// The number of that file's last line, and how far the last match there went.
    last: Option<(u64, MatchEnd)>,
    /// The line of the definition that the file's last line was in.
    function_line: Option<u64>,
    /// The lines whose matches are still to be replaced.
    passage: Passage,
}

impl Printer for TextPrinter<'_> {
    fn print(&mut self, found: &FileMatches) -> io::Result<()> {
        match self.request.output {
            GrepOutput::Files => self.layout.path(&mut self.out, &found.path, b"\n"),
            GrepOutput::Count => {
                if self.layout.has_paths {
                    self.layout.path(&mut self.out, &found.path, b":")?;
                }
                writeln!(self.out, "{}", found.count)
            }
            GrepOutput::Lines => self.lines(found),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn finish(&mut self, _: u64) -> io::Result<()> {
        self.end_passage()?;
        self.flush()
    }
}

impl<'a> TextPrinter<'a> {
    pub(super) fn new(layout: Layout, request: &'a Grep) -> Self {
        let (out, passage) = (output::stdout(), Passage::default());
        Self { out, layout, request, path: None, last: None, function_line: None, passage }
    }

    fn lines(&mut self, found: &FileMatches) -> io::Result<()> {
        if self.path.as_ref().is_none_or(|path| path.as_os_str() != found.path.as_os_str()) {
            self.begin_file(found)?;
        }
        if found.first_nul.is_some() {
            return Ok(());
        }
        let Grep { multiline, only_matching, invert, definitions, .. } = *self.request;
        let hides_blanks = multiline && only_matching && !invert;
        if !(hides_blanks || definitions || self.request.replacement.is_some())
            && let Some(rows) = PlainRows::new(&self.layout, &found.path)?
        {
            for line in found.lines() {
                self.move_to(&line)?;
                rows.write(&mut self.out, &line)?;
            }
            return Ok(());
        }
        for line in found.lines() {
            if !self.passage.is_empty() && !self.passage.goes_on_with(&line) {
                self.end_passage()?;
            }
            let begins_earlier = matches!(self.last, Some((_, MatchEnd::InLaterLine)));
            self.move_to(&line)?;
            if let Some(within) = line.within {
                self.function(found, within, line)?;
            }
            if !line.replacements.is_empty() {
                self.replace(&line)?;
            } else if !(hides_blanks && line.is_match && line.bytes.is_empty()) {
                let is_part = only_matching && line.is_match && !invert;
                let row = Row { begins_earlier, is_part, ..Row::of(&found.path, &line) };
                row.write(&mut self.out, &self.layout)?;
            }
        }
        Ok(())
    }

    fn begin_file(&mut self, found: &FileMatches) -> io::Result<()> {
        self.end_passage()?;
        (self.last, self.function_line) = (None, None);
        let follows_another = self.path.replace(found.path.clone()).is_some();
        if let Some(offset) = found.first_nul {
            if self.layout.has_paths {
                self.layout.bare_path(&mut self.out, &found.path)?;
                self.out.write_all(b": ")?;
            }
            return writeln!(
                self.out,
                r#"binary file matches (found "\0" byte around offset {offset})"#
            );
        }
        if follows_another && self.layout.has_headings {
            self.out.write_all(b"\n")?;
        } else if follows_another {
            self.separate_context()?;
        }
        if self.layout.has_headings && self.layout.has_paths {
            self.layout.path(&mut self.out, &found.path, b"\n")?;
        }
        Ok(())
    }

    /// Call before printing `line`, which may follow a gap.
    #[inline]
    fn move_to(&mut self, line: &Line<'_>) -> io::Result<()> {
        let last = self.last.replace((line.number, line.match_end));
        if last.is_some_and(|(number, _)| number + 1 < line.number) {
            self.separate_context()?;
        }
        Ok(())
    }

    #[inline]
    fn separate_context(&mut self) -> io::Result<()> {
        if (self.request.before > 0 || self.request.after > 0)
            && let Some(separator) = &self.layout.context_separator
        {
            self.out.write_all(separator)?;
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }

    /// Prints the signature of `within` above `line`, unless it is the last one that was printed, or
    /// `line` itself shows it.
    fn function(
        &mut self,
        found: &FileMatches,
        within: &Definition,
        line: Line<'_>,
    ) -> io::Result<()> {
        let is_comment_in_context = line.number < within.line && !line.is_match;
        if is_comment_in_context || self.function_line.replace(within.line) == Some(within.line) {
            return Ok(());
        }
        if line.number == within.line && !(self.request.only_matching && line.is_match) {
            return Ok(());
        }
        write_place(&mut self.out, &self.layout, &found.path, within.line, b"=")?;
        self.layout.text(&mut self.out, within.signature.as_bytes(), Style::new())?;
        self.out.write_all(b"\n")
    }

    /// Prints `line` with its matches replaced, unless that joins it to the next.
    fn replace(&mut self, line: &Line<'_>) -> io::Result<()> {
        self.passage.push(line);
        let is_whole_match = self.request.only_matching && line.match_end != MatchEnd::InLaterLine;
        if is_whole_match || !self.passage.is_open() {
            self.end_passage()?;
        }
        Ok(())
    }

    /// Prints the lines that the passage has become, numbered on from its first.
    fn end_passage(&mut self) -> io::Result<()> {
        let (Some(path), passage) = (&self.path, &self.passage) else { return Ok(()) };
        if passage.is_empty() {
            return Ok(());
        }
        let (text, ranges) = passage.replaced();
        let mut lines = vec![&text[..]];
        if self.request.multiline && (!text.is_empty() || passage.is_open()) {
            lines = text.split_inclusive(|&byte| byte == b'\n').collect();
        }
        let (mut start, mut ranges) = (0, &ranges[..]);
        for (line, number) in lines.into_iter().zip(passage.number..) {
            let bytes = without_line_end(line);
            let clip = |at: usize| at.saturating_sub(start).min(bytes.len());
            let here = ranges.iter().take_while(|range| range.start <= start + bytes.len());
            let matches: Vec<Range<_>> = here.map(|it| clip(it.start)..clip(it.end)).collect();
            let row = Row {
                path,
                number,
                byte_offset: passage.byte_offset + start as u64,
                offset_in_line: if start == 0 { passage.offset_in_line } else { 0 },
                bytes,
                matches: &matches,
                begins_earlier: ranges.first().is_some_and(|range| range.start < start),
                is_match: true,
                is_part: self.request.only_matching,
                is_crlf: line.ends_with(b"\r\n"),
            };
            row.write(&mut self.out, &self.layout)?;
            start += line.len();
            ranges = &ranges[ranges.partition_point(|it| it.start < start && it.end <= start)..];
        }
        self.passage.clear();
        Ok(())
    }
}
