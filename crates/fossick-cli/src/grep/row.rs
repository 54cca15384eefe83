//! One printed line: its path, numbers and text.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use bstr::ByteSlice;
use fossick::Line;

use crate::output::{Layout, Output};

const NUMBER: Style = AnsiColor::Green.on_default();
const MATCH: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) path: &'a Path,
    pub(super) number: u64,
    pub(super) byte_offset: u64,
    pub(super) offset_in_line: usize,
    pub(super) bytes: &'a [u8],
    pub(super) matches: &'a [Range<usize>],
    /// The first of `matches` began in an earlier row.
    pub(super) begins_earlier: bool,
    pub(super) is_match: bool,
    /// It is a match in place of its line.
    pub(super) is_part: bool,
    pub(super) is_crlf: bool,
}

impl<'a> Row<'a> {
    #[inline]
    pub(super) fn of(path: &'a Path, line: &Line<'a>) -> Self {
        let Line { number, byte_offset, offset_in_line, bytes, matches, is_match, is_crlf, .. } =
            *line;
        let (begins_earlier, is_part) = (false, false);
        Self {
            path,
            number,
            byte_offset,
            offset_in_line,
            bytes,
            matches,
            begins_earlier,
            is_match,
            is_part,
            is_crlf,
        }
    }

    #[inline]
    pub(super) fn write(&self, out: &mut Output, layout: &Layout) -> io::Result<()> {
        if !layout.is_per_match || self.matches.is_empty() {
            self.write_fields(out, layout, self.matches.first(), 0)?;
            return self.write_text(out, layout, self.matches);
        }
        for found in self.matches.iter().skip(usize::from(self.begins_earlier)) {
            self.write_fields(out, layout, Some(found), found.start)?;
            self.write_text(out, layout, std::slice::from_ref(found))?;
        }
        Ok(())
    }

    /// The column is that of `found`, and the byte offset that of `bytes[at]`.
    #[inline]
    fn write_fields(
        &self,
        out: &mut Output,
        layout: &Layout,
        found: Option<&Range<usize>>,
        at: usize,
    ) -> io::Result<()> {
        let end = if self.is_match { &layout.match_field_end } else { &layout.context_field_end };
        write_place(out, layout, self.path, self.number, end)?;
        if layout.has_columns
            && let Some(found) = found
        {
            write_number(
                out,
                layout,
                (self.offset_in_line + found.start + 1) as u64,
                Style::new(),
                end,
            )?;
        }
        if layout.has_offsets {
            write_number(out, layout, self.byte_offset + at as u64, Style::new(), end)?;
        }
        Ok(())
    }

    #[inline]
    fn write_text(
        &self,
        out: &mut Output,
        layout: &Layout,
        marked: &[Range<usize>],
    ) -> io::Result<()> {
        let mut shown = 0..self.bytes.len();
        if layout.trims {
            shown.start = self.bytes.find_not_byteset(b" \t\x0B\x0C\r").unwrap_or(shown.end);
        }
        // As in rg, the line end counts too.
        if let Some(most) = layout.max_columns
            && shown.len() + usize::from(!self.is_part) > most
        {
            self.write_long(out, layout, shown, most)?;
            return out.write_all(b"\n");
        }
        self.write_marked(out, layout, shown, marked)?;
        if self.is_crlf && !layout.is_terminal {
            out.write_all(b"\r")?;
        }
        out.write_all(b"\n")
    }

    #[inline]
    fn write_marked(
        &self,
        out: &mut Output,
        layout: &Layout,
        shown: Range<usize>,
        marked: &[Range<usize>],
    ) -> io::Result<()> {
        let mut written = shown.start;
        if layout.has_colour {
            for range in marked {
                let range = range.start.max(written)..range.end.min(shown.end);
                if !range.is_empty() {
                    layout.text(out, &self.bytes[written..range.start], Style::new())?;
                    written = range.end;
                    layout.text(out, &self.bytes[range], MATCH)?;
                }
            }
        }
        layout.text(out, &self.bytes[written..shown.end], Style::new())
    }

    /// Writes what stands for a text of over `most` bytes, in the words that programs know from rg.
    #[cold]
    fn write_long(
        &self,
        out: &mut Output,
        layout: &Layout,
        text: Range<usize>,
        most: usize,
    ) -> io::Result<()> {
        if !layout.has_previews {
            return match self.matches.len() {
                0 if !self.is_match => write!(out, "[Omitted long context line]"),
                count if count > 0 && !self.is_part => {
                    write!(out, "[Omitted long line with {count} matches]")
                }
                _ => write!(out, "[Omitted long matching line]"),
            };
        }
        let characters = self.bytes[text.clone()].grapheme_indices().take(most);
        let end = text.start + characters.last().map_or(0, |(_, end, _)| end);
        self.write_marked(out, layout, text.start..end, self.matches)?;
        if self.matches.is_empty() {
            return write!(out, " [... omitted end of long line]");
        }
        match self.matches.iter().filter(|found| found.start >= end).count() {
            1 => write!(out, " [... 1 more match]"),
            count => write!(out, " [... {count} more matches]"),
        }
    }
}

/// Writes those of the path and the line number that the layout has, each followed by `end`.
#[inline]
pub(super) fn write_place(
    out: &mut Output,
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
    out: &mut Output,
    layout: &Layout,
    number: u64,
    style: Style,
    end: &[u8],
) -> io::Result<()> {
    layout.text(out, itoa::Buffer::new().format(number).as_bytes(), style)?;
    out.write_all(end)
}
