//! Printing a [`Passage`]: lines that a match has joined, or whose matches are replaced.

use std::io;
use std::ops::Range;
use std::path::Path;

use super::passage::Passage;
use super::row::Row;
use super::{Layout, Output};
use crate::search::Program;

/// Prints the lines that `passage` has become, numbered on from its first. With `is_part`, the engine
/// has already cut the passage down to a match.
pub(super) fn write(
    out: &mut Output<'_>,
    layout: &Layout,
    path: &Path,
    passage: &Passage,
    is_part: bool,
) -> io::Result<()> {
    let (text, ranges) = passage.replaced();
    let mut lines = vec![&text[..]];
    if passage.spans_lines
        && (!text.is_empty() || passage.is_open() || layout.program == Program::Rg)
    {
        lines = text.split_inclusive(|&byte| byte == b'\n').collect();
    }
    let (mut start, mut rest) = (0, &ranges[..]);
    for (line, number) in lines.into_iter().zip(passage.number..) {
        let line_end: &[u8] = if line.ends_with(b"\r\n")
            && (layout.program == Program::Fossick || layout.line_end.len() == 2)
        {
            b"\r\n"
        } else if line.ends_with(b"\n") {
            b"\n"
        } else {
            b""
        };
        let bytes = &line[..line.len() - line_end.len()];
        let here = &rest[..rest.partition_point(|range| range.start <= start + bytes.len())];
        let clip = |at: usize| at.saturating_sub(start).min(bytes.len());
        let matches: Vec<Range<_>> = here.iter().map(|it| clip(it.start)..clip(it.end)).collect();
        let row = Row {
            path,
            number,
            byte_offset: passage.byte_offset + start as u64,
            offset_in_line: if start == 0 { passage.offset_in_line } else { 0 },
            bytes,
            line_end,
            matches: &matches,
            match_count: if layout.program == Program::Rg {
                passage.matches.len()
            } else {
                matches.len()
            },
            begins_earlier: here.first().is_some_and(|range| range.start < start),
            is_match: true,
            is_part,
        };
        if layout.program == Program::Rg && passage.spans_lines && !ranges.is_empty() {
            write_as_rg(out, layout, row, passage.byte_offset, ranges[0].start, here)?;
        } else {
            row.write(out, layout)?;
        }
        start += line.len();
        rest = &rest[rest.partition_point(|it| it.start < start && it.end <= start)..];
    }
    Ok(())
}

/// Prints one row of a passage as rg does, which mostly counts columns from the passage's start. That
/// is at `passage_offset` in the file. `first_start`, the start of its first match, and `in_passage`,
/// which are the row's own matches, count from there.
fn write_as_rg(
    out: &mut Output<'_>,
    layout: &Layout,
    row: Row<'_>,
    passage_offset: u64,
    first_start: usize,
    in_passage: &[Range<usize>],
) -> io::Result<()> {
    if !layout.cuts_out_matches && !layout.is_per_match {
        let line_end = if row.line_end.is_empty() { row.line_end } else { layout.line_end };
        return Row { line_end, ..row }.write_one(out, layout, Some(first_start), row.matches);
    }
    for (index, (part, whole)) in row.matches.iter().zip(in_passage).enumerate() {
        if layout.cuts_out_matches {
            if !part.is_empty() {
                let row = Row { byte_offset: passage_offset + whole.start as u64, ..row };
                row.write_part(out, layout, whole.start, part.clone())?;
            }
            continue;
        }
        let is_continued = index == 0 && row.begins_earlier;
        let is_empty_at_start = whole.is_empty() && part.start == 0;
        if !is_continued && !is_empty_at_start {
            let matches = std::slice::from_ref(part);
            Row { matches, line_end: b"", ..row }.write_one(
                out,
                layout,
                Some(part.start),
                matches,
            )?;
        }
    }
    Ok(())
}
