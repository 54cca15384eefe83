//! Results as plain data: tuples where there are many, and dicts of keyword arguments elsewhere.

use std::ffi::OsString;
use std::time::UNIX_EPOCH;

use fossick::{FileContent, FileLine, FileMatches, GlobEntry, Image, Line, Report};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

/// Becomes `(path, count, lines)`, straight from the file's own buffers.
pub(crate) struct MatchesRow(pub(crate) FileMatches);

impl<'py> IntoPyObject<'py> for MatchesRow {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let lines = PyList::empty(py);
        for line in self.0.lines() {
            let matches = PyTuple::new(py, code_point_ranges(&line))?;
            let Line { number, is_match, byte_offset, cut_before, cut_after, .. } = line;
            lines.append((
                number,
                line.text(),
                is_match,
                matches,
                byte_offset,
                cut_before,
                cut_after,
                line.page,
            ))?;
        }
        (self.0.path.as_os_str(), self.0.count, lines).into_pyobject(py)
    }
}

/// Where the matches are in [`Line::text`]. One that splits a character takes all of it.
fn code_point_ranges(line: &Line<'_>) -> Vec<(usize, usize)> {
    if line.bytes.is_ascii() {
        return line.matches.iter().map(|range| (range.start, range.end)).collect();
    }
    let widths = line.bytes.utf8_chunks().flat_map(|chunk| {
        let replaced = Some(chunk.invalid().len()).filter(|&bytes| bytes > 0);
        chunk.valid().chars().map(char::len_utf8).chain(replaced)
    });
    let (mut widths, mut bytes, mut chars) = (widths.peekable(), 0, 0);
    let mut locate = |offset, rounds_up| {
        while let Some(width) = widths.next_if(|width| bytes + width <= offset) {
            (bytes, chars) = (bytes + width, chars + 1);
        }
        chars + usize::from(rounds_up && bytes < offset)
    };
    line.matches.iter().map(|range| (locate(range.start, false), locate(range.end, true))).collect()
}

pub(crate) fn glob_row(entry: GlobEntry) -> (OsString, bool, Option<f64>) {
    let modified = entry.modified.map(|time| match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_secs_f64(),
        Err(before) => -before.duration().as_secs_f64(),
    });
    (entry.path.into(), entry.ignored, modified)
}

#[derive(IntoPyObject)]
pub(crate) struct ReportFields {
    end: &'static str,
    next_offset: Option<usize>,
    searched: u64,
    not_utf8: u64,
    /// Each reason, with its count and its examples.
    skipped: Vec<(&'static str, u64, Vec<OsString>)>,
}

impl From<Report> for ReportFields {
    fn from(Report { end, next_offset, searched, not_utf8, skipped, .. }: Report) -> Self {
        let examples = |reason| skipped.examples(reason).map(OsString::from).collect();
        let skipped = skipped.iter().map(|(why, count)| (why.as_str(), count, examples(why)));
        Self { end: end.as_str(), next_offset, searched, not_utf8, skipped: skipped.collect() }
    }
}

#[derive(IntoPyObject)]
pub(crate) struct ContentFields {
    kind: &'static str,
    text: String,
    lines: Vec<LineRow>,
    images: Vec<(String, String)>,
    end: &'static str,
    next_offset: Option<u64>,
    next_column: Option<u64>,
    next_pages: Option<String>,
    total_lines: Option<u64>,
    total_pages: Option<usize>,
}

impl From<FileContent> for ContentFields {
    fn from(content: FileContent) -> Self {
        Self {
            kind: content.kind.as_str(),
            text: content.text,
            lines: content.lines.into_iter().map(line_row).collect(),
            images: image_rows(content.images),
            end: content.end.as_str(),
            next_offset: content.next_offset,
            next_column: content.next_column,
            next_pages: content.next_pages,
            total_lines: content.total_lines,
            total_pages: content.total_pages,
        }
    }
}

/// A line's number and text, and its section's kind, number and name.
type LineRow = (Option<u64>, String, Option<(&'static str, usize, Option<String>)>);

fn line_row(line: FileLine) -> LineRow {
    let section = line.section.map(|it| (it.kind.as_str(), it.number, it.name.clone()));
    (line.number, line.text, section)
}

pub(crate) fn image_rows(images: Vec<Image>) -> Vec<(String, String)> {
    images.into_iter().map(|image| (image.media_type, image.data)).collect()
}
