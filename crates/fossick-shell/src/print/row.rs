//! One printed line: its path, numbers and text.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use bstr::ByteSlice;
use fossick_search::Line;

use super::{Layout, Output};
use crate::search::Program;

const NUMBER: Style = AnsiColor::Green.on_default();
const MATCH: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) path: &'a Path,
    pub(super) number: u64,
    pub(super) byte_offset: u64,
    pub(super) offset_in_line: usize,
    pub(super) bytes: &'a [u8],
    /// The line's own end, which is empty after a part, and on some files' last line.
    pub(super) line_end: &'static [u8],
    pub(super) matches: &'a [Range<usize>],
    /// How many matches the row stands for, if its text is too long to show.
    pub(super) match_count: usize,
    /// The first of `matches` began in an earlier row.
    pub(super) begins_earlier: bool,
    pub(super) is_match: bool,
    /// It is a match in place of its line.
    pub(super) is_part: bool,
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn of(path: &'a Path, line: &Line<'a>) -> Self {
        Self {
            path,
            number: line.number,
            byte_offset: line.byte_offset,
            offset_in_line: line.offset_in_line,
            bytes: line.bytes,
            line_end: line_end_of(line),
            matches: line.matches,
            match_count: line.matches.len(),
            begins_earlier: false,
            is_match: line.is_match,
            is_part: false,
        }
    }

    /// Writes the row as the layout asks: whole, once for each match, or only its matches.
    #[inline]
    pub(super) fn write(&self, out: &mut Output<'_>, layout: &Layout) -> io::Result<()> {
        let column = |found: &Range<usize>| self.offset_in_line + found.start;
        if self.matches.is_empty() || !(layout.cuts_out_matches || layout.is_per_match) {
            return self.write_one(out, layout, self.matches.first().map(column), self.matches);
        }
        for found in self.matches.iter().skip(usize::from(self.begins_earlier)) {
            let row = Self { byte_offset: self.byte_offset + found.start as u64, ..*self };
            if layout.cuts_out_matches {
                row.write_part(out, layout, column(found), found.clone())?;
            } else {
                row.write_one(out, layout, Some(column(found)), std::slice::from_ref(found))?;
            }
        }
        Ok(())
    }

    /// Writes only the match at `part` of the row's text.
    pub(super) fn write_part(
        &self,
        out: &mut Output<'_>,
        layout: &Layout,
        column: usize,
        part: Range<usize>,
    ) -> io::Result<()> {
        let all = 0..part.len();
        let matches = std::slice::from_ref(&all);
        let row = Row { bytes: &self.bytes[part], line_end: b"", matches, is_part: true, ..*self };
        row.write_one(out, layout, Some(column), matches)
    }

    /// Writes the row once. `column` counts from 0, and the `marked` matches are coloured.
    #[inline]
    pub(super) fn write_one(
        &self,
        out: &mut Output<'_>,
        layout: &Layout,
        column: Option<usize>,
        marked: &[Range<usize>],
    ) -> io::Result<()> {
        let end = if self.is_match { &layout.match_field_end } else { &layout.context_field_end };
        write_place(out, layout, self.path, self.number, end)?;
        if layout.has_columns
            && let Some(column) = column
        {
            write_number(out, layout, column as u64 + 1, Style::new(), end)?;
        }
        if layout.has_offsets {
            write_number(out, layout, self.byte_offset, Style::new(), end)?;
        }
        self.write_text(out, layout, marked)
    }

    #[inline]
    fn write_text(
        &self,
        out: &mut Output<'_>,
        layout: &Layout,
        marked: &[Range<usize>],
    ) -> io::Result<()> {
        let mut shown = 0..self.bytes.len();
        if layout.trims {
            shown.start = self.bytes.find_not_byteset(b" \t\x0B\x0C\r").unwrap_or(shown.end);
        }
        let is_own = layout.program == Program::Fossick;
        // The line's end counts too. To fossick it is one byte, however the file was saved.
        let end_length = if is_own { usize::from(!self.is_part) } else { self.line_end.len() };
        if let Some(most) = layout.max_columns
            && shown.len() + end_length > most
        {
            self.write_long(out, layout, shown, most, marked)?;
            return out.write_all(layout.line_end);
        }
        self.write_marked(out, layout, shown, marked)?;
        let keeps_end =
            if is_own { !layout.is_terminal } else { !layout.has_colour || marked.is_empty() };
        out.write_all(if keeps_end && !self.line_end.is_empty() {
            self.line_end
        } else {
            layout.line_end
        })
    }

    #[inline]
    fn write_marked(
        &self,
        out: &mut Output<'_>,
        layout: &Layout,
        shown: Range<usize>,
        marked: &[Range<usize>],
    ) -> io::Result<()> {
        let mut written = shown.start;
        if layout.has_colour {
            // Matches that touch are coloured as one.
            for run in marked.chunk_by(|earlier, later| earlier.end == later.start) {
                let range = run[0].start.max(written)..run[run.len() - 1].end.min(shown.end);
                if !range.is_empty() {
                    layout.text(out, &self.bytes[written..range.start])?;
                    written = range.end;
                    layout.styled(out, &self.bytes[range], MATCH)?;
                }
            }
        }
        layout.text(out, &self.bytes[written..shown.end])
    }

    /// Writes what stands for a text of over `most` bytes, in the words that programs know from rg.
    #[cold]
    fn write_long(
        &self,
        out: &mut Output<'_>,
        layout: &Layout,
        text: Range<usize>,
        most: usize,
        marked: &[Range<usize>],
    ) -> io::Result<()> {
        if !layout.has_previews {
            return match self.match_count {
                0 if !self.is_match => write!(out, "[Omitted long context line]"),
                count if count > 0 && !self.is_part => {
                    write!(out, "[Omitted long line with {count} matches]")
                }
                _ => write!(out, "[Omitted long matching line]"),
            };
        }
        let characters = self.bytes[text.clone()].grapheme_indices().take(most);
        let end = text.start + characters.last().map_or(0, |(_, end, _)| end);
        let counted =
            if layout.has_colour && layout.program == Program::Rg { marked } else { self.matches };
        self.write_marked(out, layout, text.start..end, counted)?;
        if self.match_count == 0 {
            return write!(out, " [... omitted end of long line]");
        }
        match counted.iter().filter(|found| found.start >= end).count() {
            1 => write!(out, " [... 1 more match]"),
            count => write!(out, " [... {count} more matches]"),
        }
    }
}

#[inline]
pub(super) fn line_end_of(line: &Line<'_>) -> &'static [u8] {
    match (line.has_line_end, line.is_crlf) {
        (false, _) => b"",
        (true, false) => b"\n",
        (true, true) => b"\r\n",
    }
}

/// Writes those of the path and the line number that the layout has, each followed by `end`.
#[inline]
pub(super) fn write_place(
    out: &mut Output<'_>,
    layout: &Layout,
    path: &Path,
    number: u64,
    end: &[u8],
) -> io::Result<()> {
    if layout.has_paths && !layout.has_headings {
        layout.path(out, path, end)?;
    }
    if layout.has_numbers {
        write_number(out, layout, number, NUMBER, end)?;
    }
    Ok(())
}

#[inline]
fn write_number(
    out: &mut Output<'_>,
    layout: &Layout,
    number: u64,
    style: Style,
    end: &[u8],
) -> io::Result<()> {
    layout.styled(out, itoa::Buffer::new().format(number).as_bytes(), style)?;
    out.write_all(end)
}
