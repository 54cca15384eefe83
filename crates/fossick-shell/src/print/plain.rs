//! The usual piped line, `path:12:text`, written with no test of the layout. A search that prints most
//! lines would take a seventh longer through [`Row`](super::row::Row).

use std::io::{self, Write};
use std::path::Path;

use fossick_search::Line;

use super::{Layout, Output};

pub(super) struct PlainRows {
    has_numbers: bool,
    /// What starts a line of context, and a matching line.
    prefixes: [Vec<u8>; 2],
}

impl PlainRows {
    /// For the lines of the file `path`. `None` if `layout` asks for more.
    pub(super) fn new(layout: &Layout, path: &Path) -> io::Result<Option<Self>> {
        let escapes = layout.escapes() || layout.has_colour;
        let has_more_fields = layout.has_columns || layout.has_offsets || layout.is_per_match;
        let cuts = layout.trims || layout.max_columns.is_some() || layout.cuts_out_matches;
        let has_own_separators = layout.match_field_end != b":"
            || layout.context_field_end != b"-"
            || layout.line_end != b"\n";
        if escapes || has_more_fields || cuts || has_own_separators {
            return Ok(None);
        }
        let mut prefixes = [Vec::new(), Vec::new()];
        if layout.has_paths && !layout.has_headings {
            layout.path(&mut prefixes[0], path, b"-")?;
            layout.path(&mut prefixes[1], path, b":")?;
        }
        Ok(Some(Self { has_numbers: layout.has_numbers, prefixes }))
    }

    #[inline]
    pub(super) fn write(&self, out: &mut Output<'_>, line: &Line<'_>) -> io::Result<()> {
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
