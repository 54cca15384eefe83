//! The serde forms of the results whose fields cannot be written as they are stored.
//!
//! The Python package picks each result's class by the name of its form.

use std::borrow::Cow;
use std::path::Path;

use fossick_outline::Definition;
use serde::ser::SerializeTuple;
use serde::{Serialize, Serializer};

use super::{End, FileMatches, Line, PathSample, Report, SkipReason, Skipped};
use crate::error::ErrorKind;
use crate::form::PathForm;

impl Serialize for End {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Serialize for SkipReason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Serialize for ErrorKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// Serializes the skipped paths as a map from each reason that occurred to its count.
impl Serialize for Skipped {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

#[derive(Serialize)]
#[serde(rename = "Report")]
struct ReportForm<'a> {
    end: End,
    next_offset: Option<usize>,
    searched: u64,
    not_utf8: u64,
    skipped: &'a Skipped,
    #[serde(serialize_with = "examples")]
    skipped_examples: &'a Skipped,
    partial_documents: u64,
    unlabelled: u64,
    unshown_matches: Vec<PathForm<&'a Path>>,
    ignored_directories: Vec<PathForm<&'a Path>>,
    directories: Vec<PathForm<&'a Path>>,
}

/// Serializes a report's fields but `passed`, and adds `skipped_examples`: a map from each reason
/// to its first few paths.
///
/// `ignored_directories` and `directories` are lists of the paths that were kept. Of
/// `document_gaps`, `unshown_matches` has the paths of the documents that match outside their
/// lines.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            end,
            next_offset,
            passed: _,
            searched,
            not_utf8,
            partial_documents,
            ref document_gaps,
            ref skipped,
            ref directories,
        } = *self;
        let skipped_examples = skipped;
        ReportForm {
            end,
            next_offset,
            searched,
            not_utf8,
            skipped,
            skipped_examples,
            partial_documents,
            unlabelled: skipped.unlabelled(),
            unshown_matches: document_gaps.unshown.iter().map(|it| PathForm(&*it.path)).collect(),
            ignored_directories: sampled(skipped.ignored_directories()),
            directories: sampled(directories),
        }
        .serialize(serializer)
    }
}

fn sampled<const MAX: usize>(sample: &PathSample<MAX>) -> Vec<PathForm<&Path>> {
    sample.iter().map(|(path, _)| PathForm(path)).collect()
}

fn examples<S: Serializer>(skipped: &Skipped, serializer: S) -> Result<S::Ok, S::Error> {
    let paths = |reason| skipped.examples(reason).map(PathForm).collect::<Vec<_>>();
    serializer.collect_map(skipped.iter().map(|(reason, _)| (reason, paths(reason))))
}

/// What an index into a string counts: characters in Python, and UTF-16 code units in JavaScript.
#[derive(Clone, Copy)]
enum IndexUnit {
    Char,
    Utf16,
}

#[derive(Serialize)]
#[serde(rename = "FileMatches")]
struct FileForm<'a> {
    path: PathForm<&'a Path>,
    count: u64,
    lines: LinesForm<'a>,
}

struct LinesForm<'a>(&'a FileMatches, IndexUnit);

#[derive(Serialize)]
#[serde(rename = "Line")]
struct LineForm<'a> {
    number: u64,
    text: Cow<'a, str>,
    is_match: bool,
    matches: RangesForm<'a>,
    byte_offset: u64,
    cut_before: usize,
    cut_after: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<DefinitionForm<'a>>,
}

#[derive(Serialize)]
#[serde(rename = "Definition")]
struct DefinitionForm<'a> {
    name: &'a str,
    kind: &'static str,
    line: u64,
    start: u64,
    end: u64,
    qualified: &'a str,
    signature: &'a str,
}

impl<'a> From<&'a Definition> for DefinitionForm<'a> {
    fn from(definition: &'a Definition) -> Self {
        let Definition { name, kind, line, start, end, qualified, signature, .. } = definition;
        let (kind, line, start, end) = (kind.as_str(), *line, *start, *end);
        Self { name, kind, line, start, end, qualified, signature }
    }
}

struct RangesForm<'a>(Line<'a>, IndexUnit);

/// Serializes a file's matches as `path`, `count` and `lines`. Each line has its `text` in place of
/// its bytes, and its `matches` are pairs of character indexes into that text.
impl Serialize for FileMatches {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.form(IndexUnit::Char).serialize(serializer)
    }
}

impl FileMatches {
    /// The file's matches in their serde form, but with positions counted in UTF-16 code units, as
    /// JavaScript counts.
    #[doc(hidden)]
    pub fn with_utf16_indexes(&self) -> impl Serialize {
        self.form(IndexUnit::Utf16)
    }

    fn form(&self, unit: IndexUnit) -> FileForm<'_> {
        FileForm { path: PathForm(&self.path), count: self.count, lines: LinesForm(self, unit) }
    }
}

impl Serialize for LinesForm<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(file, unit) = *self;
        serializer.collect_seq(file.lines().map(|line| LineForm {
            number: line.number,
            text: line.text(),
            is_match: line.is_match,
            matches: RangesForm(line, unit),
            byte_offset: line.byte_offset,
            cut_before: line.cut_before,
            cut_after: line.cut_after,
            page: line.page,
            within: line.within.map(Into::into),
        }))
    }
}

impl Serialize for RangesForm<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(line, unit) = *self;
        // A tuple, because that is its type in Python.
        let mut ranges = serializer.serialize_tuple(line.matches.len())?;
        if line.bytes.is_ascii() {
            for range in line.matches {
                ranges.serialize_element(&(range.start, range.end))?;
            }
        } else {
            for range in text_ranges(line, unit) {
                ranges.serialize_element(&range)?;
            }
        }
        ranges.end()
    }
}

/// Converts a line's matches from byte offsets to indexes of [`Line::text`]. A match that starts or
/// ends inside a character is widened to include all of it.
fn text_ranges(line: Line<'_>, unit: IndexUnit) -> impl Iterator<Item = (usize, usize)> {
    let mut chars = char_lengths(line.bytes, unit).peekable();
    // The matches are in order, so one pass over the line serves them all.
    let (mut bytes_passed, mut index) = (0, 0);
    let mut index_of = move |offset: usize, round_up: bool| {
        while let Some(&(bytes, units)) = chars.peek() {
            if bytes_passed + bytes > offset {
                let is_inside_char = bytes_passed < offset;
                return if round_up && is_inside_char { index + units } else { index };
            }
            bytes_passed += bytes;
            index += units;
            chars.next();
        }
        index
    };
    line.matches.iter().map(move |range| (index_of(range.start, false), index_of(range.end, true)))
}

/// Each character's length in bytes and in `unit`s. An invalid sequence is one character, U+FFFD.
fn char_lengths(bytes: &[u8], unit: IndexUnit) -> impl Iterator<Item = (usize, usize)> {
    bytes.utf8_chunks().flat_map(move |chunk| {
        let valid = chunk.valid().chars().map(move |char| match unit {
            IndexUnit::Char => (char.len_utf8(), 1),
            IndexUnit::Utf16 => (char.len_utf8(), char.len_utf16()),
        });
        let invalid = chunk.invalid();
        valid.chain(if invalid.is_empty() { None } else { Some((invalid.len(), 1)) })
    })
}
