//! Results in the shapes that `js/results.ts` declares.

use std::borrow::Cow;
use std::time::UNIX_EPOCH;

use fossick::{FileContent, FileLine, FileMatches, GlobEntry, Image, Line, Report};
use serde::Serialize;
use serde_json::{Map, Value, json};

#[derive(Serialize)]
pub(crate) struct MatchesRow<'a> {
    /// `None` for more of the row before.
    path: Option<Cow<'a, str>>,
    count: u64,
    lines: Vec<LineRow<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LineRow<'a> {
    number: u64,
    text: Cow<'a, str>,
    is_match: bool,
    matches: Vec<(usize, usize)>,
    byte_offset: u64,
    cut_before: usize,
    cut_after: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
}

/// A stream's item, which the engine has kept small enough not to hold up the event loop.
pub(crate) fn matches_row(file: &FileMatches, continues: bool) -> MatchesRow<'_> {
    let path = (!continues).then(|| file.path.to_string_lossy());
    MatchesRow { path, count: file.count, lines: file.lines().map(line_row).collect() }
}

fn line_row(line: Line<'_>) -> LineRow<'_> {
    let Line { number, is_match, byte_offset, cut_before, cut_after, page, .. } = line;
    let (text, matches) = (line.text(), utf16_ranges(&line));
    LineRow { number, text, is_match, matches, byte_offset, cut_before, cut_after, page }
}

/// Where the matches are in [`Line::text`]. One that splits a character takes all of it.
fn utf16_ranges(line: &Line<'_>) -> Vec<(usize, usize)> {
    if line.bytes.is_ascii() {
        return line.matches.iter().map(|range| (range.start, range.end)).collect();
    }
    let widths = line.bytes.utf8_chunks().flat_map(|chunk| {
        let replaced = Some((chunk.invalid().len(), 1)).filter(|&(bytes, _)| bytes > 0);
        chunk.valid().chars().map(|char| (char.len_utf8(), char.len_utf16())).chain(replaced)
    });
    let (mut widths, mut bytes, mut units) = (widths.peekable(), 0, 0);
    let mut locate = |offset, rounds_up| {
        while let Some(width) = widths.next_if(|width| bytes + width.0 <= offset) {
            (bytes, units) = (bytes + width.0, units + width.1);
        }
        units + widths.peek().filter(|_| rounds_up && bytes < offset).map_or(0, |width| width.1)
    };
    line.matches.iter().map(|range| (locate(range.start, false), locate(range.end, true))).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct GlobRow<'a> {
    path: Cow<'a, str>,
    ignored: bool,
    modified_ms: Option<f64>,
}

pub(crate) fn glob_row(entry: &GlobEntry) -> GlobRow<'_> {
    let modified_ms = entry.modified.map(|time| match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_secs_f64() * 1000.0,
        Err(before) => before.duration().as_secs_f64() * -1000.0,
    });
    GlobRow { path: entry.path.to_string_lossy(), ignored: entry.ignored, modified_ms }
}

pub(crate) fn report(report: &Report) -> Value {
    let (mut counts, mut examples) = (Map::new(), Map::new());
    for (reason, count) in report.skipped.iter() {
        let paths = report.skipped.examples(reason).map(|path| path.to_string_lossy());
        counts.insert(reason.as_str().into(), count.into());
        examples.insert(reason.as_str().into(), paths.collect());
    }
    json!({
        "end": report.end.as_str(),
        "nextOffset": report.next_offset,
        "searched": report.searched,
        "notUtf8": report.not_utf8,
        "skipped": counts,
        "skippedExamples": examples,
    })
}

pub(crate) fn content(content: &FileContent, with_lines: bool) -> Value {
    let lines = if with_lines { &content.lines[..] } else { &[] };
    json!({
        "kind": content.kind.as_str(),
        "text": content.text,
        "lines": lines.iter().map(file_line).collect::<Value>(),
        "images": images(&content.images),
        "end": content.end.as_str(),
        "nextOffset": content.next_offset,
        "nextColumn": content.next_column,
        "nextPages": content.next_pages,
        "totalLines": content.total_lines,
        "totalPages": content.total_pages,
    })
}

fn file_line(line: &FileLine) -> Value {
    let section = line.section.as_ref().map(|section| {
        json!({"kind": section.kind.as_str(), "number": section.number, "name": section.name})
    });
    json!({"number": line.number, "text": line.text, "section": section})
}

pub(crate) fn images(images: &[Image]) -> Value {
    images.iter().map(|image| json!({"mediaType": image.media_type, "data": image.data})).collect()
}
