//! Printing paths, counts and lines.

use std::io::{self, Write};
use std::path::PathBuf;

use fossick_search::{Definition, FileMatches, Grep, Line, MatchEnd, OnNul};

use super::passage::Passage;
use super::plain::PlainRows;
use super::row::{Row, write_place};
use super::{
    Layout, Mode, Output, Printer, buffered, continues, has_unchecked_lines, joined, nul_in,
};
use crate::messages::say;
use crate::search::Program;

pub(crate) struct TextPrinter<'a> {
    out: Output<'a>,
    layout: Layout,
    request: &'a Grep,
    /// The file that the last line was in.
    file: Option<OpenFile>,
    /// The lines that wait for the rest of their match, or for their matches to be replaced.
    passage: Passage,
    /// Some file has printed, so the next one may need a separator.
    has_printed: bool,
    has_found: bool,
}

/// How far the printing of one file's lines has come.
#[derive(Default)]
struct OpenFile {
    path: PathBuf,
    on_nul: OnNul,
    /// The number of the last line that was printed, and how far the last match there went.
    last: Option<(u64, MatchEnd)>,
    /// The line of the definition that the last line was in.
    function_line: Option<u64>,
    matching_lines: usize,
    /// The offset of the NUL that has shown the file to be binary. No more of its lines are printed.
    nul: Option<u64>,
    /// A line has come since that NUL.
    has_line_after_nul: bool,
    /// A line that should have been printed was not, since it is not text.
    has_hidden_line: bool,
}

impl Printer for TextPrinter<'_> {
    fn print(&mut self, found: &FileMatches, stderr: &mut dyn Write) -> io::Result<()> {
        if let Some(output) = found.formatted() {
            // GNU grep's note on a file goes to standard error, and more of that file may yet come.
            if self.layout.program != Program::Grep {
                self.end_input(stderr)?;
            }
            self.has_found |= !output.is_empty();
            return self.out.write_all(output);
        }
        if self.layout.mode != Mode::Lines || self.layout.is_quiet {
            return self.summary(found);
        }
        if self.file.as_ref().is_none_or(|file| !continues(found, &file.path)) {
            self.end_input(stderr)?;
        }
        let mut file = self.file.take().unwrap_or_else(|| OpenFile {
            path: found.path.clone(),
            on_nul: found.on_nul,
            // The workers have printed its earlier lines.
            matching_lines: usize::from(found.continues_file),
            ..OpenFile::default()
        });
        file.nul = file.nul.or(found.first_nul.map(u64::from));
        let printed = self.lines(&mut file, found);
        self.file = Some(file);
        printed
    }

    fn end_input(&mut self, stderr: &mut dyn Write) -> io::Result<()> {
        let Some(file) = self.file.take() else { return Ok(()) };
        self.end_passage(&file)?;
        if self.layout.program == Program::Grep {
            return self.end_file_as_grep(&file, stderr);
        }
        self.has_found |= file.matching_lines > 0;
        match file.nul {
            Some(offset) if file.matching_lines > 0 => self.binary_message(&file, offset),
            _ => Ok(()),
        }
    }

    fn finish(&mut self, _: u64) -> io::Result<()> {
        self.flush()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn has_found(&self) -> bool {
        self.has_found
    }
}

impl<'a> TextPrinter<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, layout: Layout, request: &'a Grep) -> Self {
        let (out, passage) = (buffered(out), Passage::default());
        Self { out, layout, request, file: None, passage, has_printed: false, has_found: false }
    }

    /// Prints a file's path or its count, if the mode wants this file.
    #[inline]
    fn summary(&mut self, found: &FileMatches) -> io::Result<()> {
        let layout = &self.layout;
        // A file that was left at a NUL has no match. rg says nothing at all of it.
        let is_left = found.on_nul == OnNul::Stop && found.first_nul.is_some();
        let count = if is_left { 0 } else { found.count };
        let lists_others = layout.mode == Mode::FilesWithoutMatch;
        let is_listed = layout.mode == Mode::Files || (count == 0) == lists_others;
        self.has_found |= if layout.program == Program::Grep { count > 0 } else { is_listed };
        if layout.is_quiet || (is_left && layout.program == Program::Rg) {
            return Ok(());
        }
        match layout.mode {
            Mode::Count | Mode::CountMatches if is_listed || layout.has_zero_counts => {
                if layout.has_paths {
                    layout.path(&mut self.out, &found.path, b":")?;
                }
                self.out.write_all(itoa::Buffer::new().format(count).as_bytes())?;
                self.out.write_all(layout.line_end)
            }
            Mode::Files => layout.path(&mut self.out, &found.path, b"\n"),
            _ if is_listed => layout.path(&mut self.out, &found.path, layout.line_end),
            _ => Ok(()),
        }
    }

    fn lines(&mut self, file: &mut OpenFile, found: &FileMatches) -> io::Result<()> {
        let mut plain = None;
        if PlainRows::suits(&self.layout, self.request) {
            plain = Some(PlainRows::new(&self.layout, &found.path)?);
        }
        let checks_lines = has_unchecked_lines(found, &self.layout);
        for mut line in found.lines() {
            if checks_lines && file.nul.is_none() {
                file.nul = nul_in(&line);
            }
            if file.nul.is_some() {
                self.line_after_nul(file, &line)?;
                continue;
            }
            if self.layout.program == Program::Grep
                && self.request.after > 0
                && self.request.max_count == Some(file.matching_lines)
            {
                (line.is_match, line.matches) = (false, &[]);
            }
            file.matching_lines += usize::from(line.is_match);
            if self.layout.program == Program::Grep && !self.is_shown_by_grep(file, &line) {
                continue;
            }
            if let Some(rows) = &plain {
                self.move_to(file, &line)?;
                rows.write(&mut self.out, &line)?;
            } else {
                self.line(file, found, &line)?;
            }
        }
        Ok(())
    }

    /// Takes note of a line that is not printed, since its file has turned out to be binary.
    fn line_after_nul(&mut self, file: &mut OpenFile, line: &Line<'_>) -> io::Result<()> {
        let is_first = !std::mem::replace(&mut file.has_line_after_nul, true);
        if self.layout.program == Program::Rg {
            // rg leaves the file at its first such line, even if that is only context.
            if !is_first || file.on_nul == OnNul::Stop {
                return Ok(());
            }
            if file.last.is_some() {
                self.end_passage(file)?;
                self.move_to(file, line)?;
            }
        }
        file.matching_lines += usize::from(line.is_match);
        file.has_hidden_line |= line.is_match;
        Ok(())
    }

    /// Whether GNU grep prints anything of `line`.
    #[inline]
    fn is_shown_by_grep(&self, file: &mut OpenFile, line: &Line<'_>) -> bool {
        if self.layout.cuts_out_matches {
            return !line.matches.is_empty();
        }
        let is_hidden = self.layout.hides_invalid_utf8 && str::from_utf8(line.bytes).is_err();
        file.has_hidden_line |= is_hidden;
        !is_hidden
    }

    /// Prints a line in any layout.
    fn line(
        &mut self,
        file: &mut OpenFile,
        found: &FileMatches,
        line: &Line<'_>,
    ) -> io::Result<()> {
        let Grep { multiline, only_matching, invert, .. } = *self.request;
        if !self.passage.is_empty() && !self.passage.goes_on_with(line) {
            self.end_passage(file)?;
        }
        let begins_earlier = matches!(file.last, Some((_, MatchEnd::InLaterLine)));
        self.move_to(file, line)?;
        if let Some(within) = line.within {
            self.function(file, within, line)?;
        }
        let joins_neighbours =
            self.layout.program == Program::Rg && found.spans_lines && !line.matches.is_empty();
        if joins_neighbours || !line.replacements.is_empty() {
            self.passage.joins_neighbours = joins_neighbours;
            self.passage.spans_lines =
                joins_neighbours || (multiline && self.layout.program == Program::Fossick);
            self.passage.push(line);
            let is_whole_match = only_matching && line.match_end != MatchEnd::InLaterLine;
            if is_whole_match || !self.passage.is_open() {
                self.end_passage(file)?;
            }
            return Ok(());
        }
        let is_part = only_matching && line.is_match && !invert;
        if is_part && multiline && line.bytes.is_empty() {
            return Ok(());
        }
        Row { begins_earlier, is_part, ..Row::of(&file.path, line) }
            .write(&mut self.out, &self.layout)
    }

    /// Call before printing `line`, which may begin a file or follow a gap.
    #[inline]
    fn move_to(&mut self, file: &mut OpenFile, line: &Line<'_>) -> io::Result<()> {
        match file.last.replace((line.number, line.match_end)) {
            None => self.begin_file(file),
            Some((number, _)) if number + 1 < line.number => {
                self.separate_context(self.layout.line_end)
            }
            Some(_) => Ok(()),
        }
    }

    fn begin_file(&mut self, file: &OpenFile) -> io::Result<()> {
        self.separate_files()?;
        if self.layout.has_headings && self.layout.has_paths {
            self.layout.path(&mut self.out, &file.path, self.layout.line_end)?;
        }
        Ok(())
    }

    fn separate_files(&mut self) -> io::Result<()> {
        let line_end = if self.layout.is_threaded { b"\n" } else { self.layout.line_end };
        if !std::mem::replace(&mut self.has_printed, true) {
            Ok(())
        } else if self.layout.has_headings {
            self.out.write_all(line_end)
        } else {
            self.separate_context(line_end)
        }
    }

    #[inline]
    fn separate_context(&mut self, line_end: &[u8]) -> io::Result<()> {
        if let Some(separator) = &self.layout.context_separator {
            self.out.write_all(separator)?;
            self.out.write_all(line_end)?;
        }
        Ok(())
    }

    /// Prints the signature of `within` above `line`, unless it is the last one that was printed, or
    /// `line` itself shows it.
    fn function(
        &mut self,
        file: &mut OpenFile,
        within: &Definition,
        line: &Line<'_>,
    ) -> io::Result<()> {
        let is_comment_in_context = line.number < within.line && !line.is_match;
        if is_comment_in_context || file.function_line.replace(within.line) == Some(within.line) {
            return Ok(());
        }
        if line.number == within.line && !(self.request.only_matching && line.is_match) {
            return Ok(());
        }
        write_place(&mut self.out, &self.layout, &file.path, within.line, b"=")?;
        self.layout.text(&mut self.out, within.signature.as_bytes())?;
        self.out.write_all(b"\n")
    }

    fn end_passage(&mut self, file: &OpenFile) -> io::Result<()> {
        if !self.passage.is_empty() {
            joined::write(
                &mut self.out,
                &self.layout,
                &file.path,
                &self.passage,
                self.request.only_matching,
            )?;
            self.passage.clear();
        }
        Ok(())
    }

    /// Prints what rg says of a binary file that has a match.
    fn binary_message(&mut self, file: &OpenFile, offset: u64) -> io::Result<()> {
        if self.layout.is_threaded && file.last.is_none() {
            self.separate_files()?;
        }
        self.has_printed = true;
        if self.layout.has_paths {
            self.layout.bare_path(&mut self.out, &file.path)?;
            self.out.write_all(b": ")?;
        }
        let what = match file.on_nul {
            OnNul::Stop => "WARNING: stopped searching binary file after match",
            _ => "binary file matches",
        };
        writeln!(self.out, r#"{what} (found "\0" byte around offset {offset})"#)
    }

    fn end_file_as_grep(&mut self, file: &OpenFile, stderr: &mut dyn Write) -> io::Result<()> {
        // With `-I`, a binary file has no match, even if some of its lines have been printed.
        let skips_binary = file.on_nul == OnNul::Stop;
        self.has_found |= file.matching_lines > 0 && !(skips_binary && file.nul.is_some());
        self.has_printed |= file.matching_lines > 0;
        if file.has_hidden_line && !skips_binary {
            self.out.flush()?;
            say(
                stderr,
                "grep",
                &[file.path.as_os_str().as_encoded_bytes(), b": binary file matches"].concat(),
            );
        }
        Ok(())
    }
}
