//! The usual piped line, `path:12:text`, written with no test of the layout. A search that prints most
//! lines would take a seventh longer through [`Row`](super::row::Row).
//!
//! Where no line depends on an earlier one, the workers write them. The one thread that prints would
//! otherwise be the limit on a machine with many cores.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use fossick_search::{FileMatches, Formatter, Grep, Line, OnNul};

use super::{Layout, Mode, has_unchecked_lines};
use crate::inputs::OutputFile;
use crate::search::Program;

pub(super) struct PlainRows {
    has_numbers: bool,
    /// What starts a line of context, and a matching line.
    prefixes: [Vec<u8>; 2],
}

impl PlainRows {
    /// Whether every line of `request` can be printed as a plain row.
    pub(super) fn suits(layout: &Layout, request: &Grep) -> bool {
        let escapes = layout.escapes() || layout.has_colour;
        let has_more_fields = layout.has_columns || layout.has_offsets || layout.is_per_match;
        let cuts = layout.trims || layout.max_columns.is_some() || layout.cuts_out_matches;
        let has_own_separators = layout.match_field_end != b":"
            || layout.context_field_end != b"-"
            || layout.line_end != b"\n";
        let changes_lines = request.definitions
            || request.replacement.is_some()
            || (request.multiline && request.only_matching);
        !(escapes || has_more_fields || cuts || has_own_separators || changes_lines)
    }

    /// For the lines of the file `path`.
    pub(super) fn new(layout: &Layout, path: &Path) -> io::Result<Self> {
        let mut prefixes = [Vec::new(), Vec::new()];
        if layout.has_paths && !layout.has_headings {
            layout.path(&mut prefixes[0], path, b"-")?;
            layout.path(&mut prefixes[1], path, b":")?;
        }
        Ok(Self { has_numbers: layout.has_numbers, prefixes })
    }

    #[inline]
    pub(super) fn write(&self, out: &mut impl Write, line: &Line<'_>) -> io::Result<()> {
        out.write_all(&self.prefixes[usize::from(line.is_match)])?;
        if self.has_numbers {
            out.write_all(itoa::Buffer::new().format(line.number).as_bytes())?;
            out.write_all(&[if line.is_match { b':' } else { b'-' }])?;
        }
        out.write_all(line.bytes)?;
        if line.is_crlf {
            out.write_all(b"\r")?;
        }
        out.write_all(b"\n")
    }
}

/// What lets the workers print the results of `request`, if they can. They leave out `output_file`.
pub(crate) fn formatter(
    layout: &Layout,
    request: &Grep,
    output_file: Option<Arc<OutputFile>>,
) -> Option<Formatter> {
    if layout.is_quiet || request.offset > 0 || request.limit.is_some() {
        return None;
    }
    let layout = layout.clone();
    if layout.mode == Mode::Files {
        return Some(Formatter(Arc::new(move |found, out| {
            layout.path(out, &found.path, b"\n").is_ok()
        })));
    }
    let has_runs = layout.has_headings || layout.context_separator.is_some() || request.after > 0;
    if layout.mode != Mode::Lines || has_runs || !PlainRows::suits(&layout, request) {
        return None;
    }
    Some(Formatter(Arc::new(move |found, out| {
        let is_output = || output_file.as_ref().is_some_and(|output| output.is_at(&found.path));
        is_all_text(found, &layout) && !is_output() && write_lines(found, &layout, out).is_ok()
    })))
}

/// Whether nothing about binary files can change how `found` is printed or counted.
fn is_all_text(found: &FileMatches, layout: &Layout) -> bool {
    let may_lose_matches = layout.program == Program::Grep && found.on_nul == OnNul::Stop;
    let has_hidden_line =
        layout.hides_invalid_utf8 && found.lines().any(|line| str::from_utf8(line.bytes).is_err());
    found.first_nul.is_none()
        && !has_unchecked_lines(found, layout)
        && !may_lose_matches
        && !has_hidden_line
}

fn write_lines(found: &FileMatches, layout: &Layout, out: &mut Vec<u8>) -> io::Result<()> {
    /// Room for a line's number, its separator and its end.
    const EXTRA_BYTES: usize = 8;
    let rows = PlainRows::new(layout, &found.path)?;
    out.reserve(
        found.lines().map(|line| rows.prefixes[1].len() + line.bytes.len() + EXTRA_BYTES).sum(),
    );
    found.lines().try_for_each(|line| rows.write(out, &line))
}
