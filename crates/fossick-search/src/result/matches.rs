//! What grep found.

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::PathBuf;

use fossick_outline::{Definition, Outline};

use super::{Excerpt, OnNul, Report};

/// The result of a grep: one page of matches, and a report.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct GrepResult {
    /// Each file that matched, once, in order.
    pub files: Vec<FileMatches>,
    /// How the search ended, and what it left out.
    pub report: Report,
}

/// The matches in one file.
#[derive(Clone, Default)]
pub struct FileMatches {
    /// The file's path: relative to the root, or absolute if it is in one of the engine's further
    /// roots.
    pub path: PathBuf,
    /// How many matches the file has, by the request's output: its whole count for counts, how many
    /// of [`lines`](Self::lines) match for lines, and 1 for paths.
    pub count: u64,
    /// The offset of a binary file's first NUL byte, if the request asked for only the [first
    /// match](crate::BinaryFiles::FirstMatch) of such files.
    pub first_nul: Option<u32>,
    /// In an [emulation](crate::Emulation), what a NUL does in this file. `first_nul` is then set
    /// on each item from the read that met one on, and a last item with no lines may bring it.
    #[doc(hidden)]
    pub on_nul: OnNul,
    /// The file was searched whole, because a match could span lines.
    #[doc(hidden)]
    pub spans_lines: bool,
    /// An earlier item has had lines of the same search of this file. The path cannot tell, since an
    /// emulation searches a file as often as it is named.
    #[doc(hidden)]
    pub continues_file: bool,
    /// How much of the file has been searched so far. In an emulation, a last item with no lines may
    /// bring the total.
    #[doc(hidden)]
    pub bytes_searched: u64,
    is_formatted: bool,
    // All the lines share two buffers, so that a line costs no allocation.
    text: Vec<u8>,
    ranges: Vec<Range<usize>>,
    /// The replacement text for each match in `ranges`. Empty if the request has no replacement.
    replacements: Vec<Vec<u8>>,
    /// The total size of `replacements`, kept because a multiline search asks for it after each
    /// line.
    replacement_bytes: usize,
    records: Vec<Record>,
    /// The definitions, such as functions and classes, that hold the lines.
    definitions: Vec<Definition>,
    pub(crate) excerpts: Option<Box<[Excerpt]>>,
}

/// A matching line, a line of context, or with `only_matching`, one match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<'a> {
    /// The line's number in its file, counted from 1.
    pub number: u64,
    /// The offset of `bytes` in the file, or in the file's UTF-8 form if it had to be decoded.
    pub byte_offset: u64,
    /// The offset of `bytes` in its line, which is 0 unless `only_matching` or `max_line_chars` cut
    /// the line's start.
    pub offset_in_line: usize,
    /// The line's text without its line end. The bytes need not be valid UTF-8.
    pub bytes: &'a [u8],
    /// Where the matches are in `bytes`.
    pub matches: &'a [Range<usize>],
    /// Whether the line's last match goes on past the end of its range, into the line end or a
    /// later line.
    pub match_end: MatchEnd,
    /// The text that would take the place of each of `matches`, if the request has a
    /// [`replacement`](crate::Grep::replacement). A match over several lines has it on the first.
    pub replacements: &'a [Vec<u8>],
    /// Whether the line matches, and is not only context.
    pub is_match: bool,
    /// Whether the line ends with CRLF in the file.
    pub is_crlf: bool,
    /// Whether a line end follows the text. None follows the last line of some files, or a match
    /// that `only_matching` gives in place of its line.
    pub has_line_end: bool,
    /// How many characters `max_line_chars` cut from the line's start.
    pub cut_before: usize,
    /// How many characters `max_line_chars` cut from the line's end.
    pub cut_after: usize,
    /// In a document, the page, slide or sheet that the line is on, counted from 1.
    pub page: Option<u32>,
    /// The innermost definition, such as a function, that holds the line, if the request asked for
    /// [`definitions`](crate::Grep::definitions). Its `parent` is always `None`.
    pub within: Option<&'a Definition>,
}

/// Where a line's last match really ends. A range in [`Line::matches`] cannot say, since it stops
/// at the end of the line's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MatchEnd {
    /// The match ends in the line's text, where its range does.
    #[default]
    InText,
    /// The match ends between the CR and the LF of the line end.
    AfterCr,
    /// The match ends just after the line end.
    AfterLineEnd,
    /// The match ends in a later line. The first range of the next line is more of the same match.
    InLaterLine,
}

/// One [`Line`] in compact form. Its ranges point into the buffers of its [`FileMatches`].
#[derive(Clone)]
struct Record {
    number: u64,
    byte_offset: u64,
    text: Range<u32>,
    ranges: Range<u32>,
    cut: (u32, u32),
    page: Option<NonZeroU32>,
    /// The definition that holds the line, as its index in the file's `definitions` plus one.
    within: Option<NonZeroU32>,
    offset_in_line: u32,
    match_end: MatchEnd,
    is_match: bool,
    is_crlf: bool,
    has_line_end: bool,
}

impl<'a> Line<'a> {
    /// The line as text, with U+FFFD for bytes that are not UTF-8.
    pub fn text(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes)
    }
}

impl FileMatches {
    /// The file's matching lines and their context, in order. There are none unless the request's
    /// output is lines.
    #[inline]
    pub fn lines(&self) -> impl ExactSizeIterator<Item = Line<'_>> + DoubleEndedIterator {
        self.records.iter().map(
            #[inline(always)]
            |record| self.line(record),
        )
    }

    /// Makes the [`Line`] that `record` describes. Inlined, so that a caller pays only for the
    /// fields that it reads.
    #[inline(always)]
    fn line(&self, record: &Record) -> Line<'_> {
        let widen = |range: &Range<u32>| range.start as usize..range.end as usize;
        Line {
            number: record.number,
            byte_offset: record.byte_offset,
            bytes: &self.text[widen(&record.text)],
            matches: &self.ranges[widen(&record.ranges)],
            offset_in_line: record.offset_in_line as usize,
            match_end: record.match_end,
            replacements: self.replacements.get(widen(&record.ranges)).unwrap_or_default(),
            has_line_end: record.has_line_end,
            is_match: record.is_match,
            is_crlf: record.is_crlf,
            cut_before: record.cut.0 as usize,
            cut_after: record.cut.1 as usize,
            page: record.page.map(NonZeroU32::get),
            within: record.within.map(|number| &self.definitions[number.get() as usize - 1]),
        }
    }

    /// The code that [`Grep::excerpts`](crate::Grep::excerpts) asked for, in the order of its first
    /// lines. `None` if the file is in a known language but was not outlined, or if a page has only some of its lines.
    #[doc(hidden)]
    pub fn excerpts(&self) -> Option<&[Excerpt]> {
        self.excerpts.as_deref()
    }

    /// The output that the request's [`Formatter`](crate::Formatter) has made, if this item is that
    /// and not a file's matches.
    #[doc(hidden)]
    #[inline]
    pub fn formatted(&self) -> Option<&[u8]> {
        if self.is_formatted { Some(&self.text) } else { None }
    }

    pub(crate) fn of_output(text: Vec<u8>) -> Self {
        Self { text, is_formatted: true, ..Self::default() }
    }

    /// The buffer of [`formatted`](Self::formatted), for adding to.
    #[inline]
    pub(crate) fn output_mut(&mut self) -> Option<&mut Vec<u8>> {
        if self.is_formatted { Some(&mut self.text) } else { None }
    }

    /// Appends a copy of `line`, as when joining the items that a stream gives for one file.
    #[inline]
    #[doc(hidden)]
    pub fn push(&mut self, line: Line<'_>) {
        let (text, ranges) = (self.text.len() as u32, self.ranges.len() as u32);
        self.text.extend_from_slice(line.bytes);
        self.ranges.extend_from_slice(line.matches);
        if !line.replacements.is_empty() {
            self.replacements.extend_from_slice(line.replacements);
            self.replacement_bytes += line.replacements.iter().map(Vec::len).sum::<usize>();
        }
        self.count += u64::from(line.is_match);
        let within = line.within.and_then(|within| number_among(&mut self.definitions, within));
        self.records.push(Record {
            within,
            number: line.number,
            byte_offset: line.byte_offset,
            text: text..self.text.len() as u32,
            ranges: ranges..self.ranges.len() as u32,
            cut: (line.cut_before as u32, line.cut_after as u32),
            page: line.page.and_then(NonZeroU32::new),
            offset_in_line: line.offset_in_line as u32,
            match_end: line.match_end,
            has_line_end: line.has_line_end,
            is_match: line.is_match,
            is_crlf: line.is_crlf,
        });
    }

    /// Appends a copy of the lines of `later`, which are further matches in the same file.
    pub(crate) fn append(&mut self, later: &Self) {
        for line in later.lines() {
            self.push(line);
        }
    }

    pub(crate) fn set_pages(&mut self, page_of_line: impl Fn(u64) -> Option<u32>) {
        for record in &mut self.records {
            record.page = page_of_line(record.number).and_then(NonZeroU32::new);
        }
    }

    /// Labels each line with the innermost definition that holds it, and returns `true`. If
    /// `should_stop` cuts that short, labels none and returns `false`.
    pub(crate) fn set_definitions(
        &mut self,
        outline: &Outline,
        should_stop: impl Fn() -> bool,
    ) -> bool {
        /// How many lines are labelled between calls of `should_stop`: about a millisecond's work.
        const LINES_PER_CHECK: usize = 4096;
        for (index, records) in self.records.chunks_mut(LINES_PER_CHECK).enumerate() {
            if index > 0 && should_stop() {
                self.records.iter_mut().for_each(|record| record.within = None);
                self.definitions = Vec::new();
                return false;
            }
            for record in records {
                let within = outline.innermost(record.number);
                record.within = within.and_then(|it| number_among(&mut self.definitions, it));
            }
        }
        true
    }

    /// A copy of the file's matches that has only the lines whose indexes are in `kept`.
    pub(crate) fn slice(&self, kept: Range<usize>) -> Self {
        let mut slice = Self {
            path: self.path.clone(),
            first_nul: self.first_nul,
            continues_file: self.continues_file,
            ..Self::default()
        };
        for line in self.lines().take(kept.end).skip(kept.start) {
            slice.push(line);
        }
        slice
    }

    pub(crate) fn replacement_bytes(&self) -> usize {
        self.replacement_bytes
    }

    pub(crate) fn bytes(&self) -> usize {
        self.path.capacity()
            + self.text.len()
            + size_of_val(self.ranges.as_slice())
            + size_of_val(self.replacements.as_slice())
            + self.replacement_bytes
            + size_of_val(self.records.as_slice())
            + self.definitions.iter().map(definition_bytes).sum::<usize>()
            + self.excerpts.iter().flatten().map(Excerpt::bytes).sum::<usize>()
    }
}

/// Appends `definition` to `list` unless it is already the last there, and returns its index plus
/// one.
fn number_among(list: &mut Vec<Definition>, definition: &Definition) -> Option<NonZeroU32> {
    let is_same = |last: &Definition| {
        (last.start, last.end, last.depth) == (definition.start, definition.end, definition.depth)
            && last.qualified == definition.qualified
    };
    if !list.last().is_some_and(is_same) {
        let mut definition = definition.clone();
        // The parent is an index into an outline that the caller never sees.
        definition.parent = None;
        list.push(definition);
    }
    NonZeroU32::new(list.len() as u32)
}

pub(crate) fn definition_bytes(definition: &Definition) -> usize {
    let Definition { name, qualified, signature, .. } = definition;
    size_of::<Definition>() + name.len() + qualified.len() + signature.len()
}

impl PartialEq for FileMatches {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, self.count, self.first_nul) == (&other.path, other.count, other.first_nul)
            && self.lines().eq(other.lines())
    }
}

impl Eq for FileMatches {}

impl std::fmt::Debug for FileMatches {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lines: Vec<_> = self.lines().map(|line| (line.number, line.text())).collect();
        let mut debug = f.debug_struct("FileMatches");
        debug.field("path", &self.path).field("count", &self.count).field("lines", &lines).finish()
    }
}
