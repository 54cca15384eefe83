//! Showing the code around the hits that a model would otherwise read with its next call.
//!
//! The rule comes from public transcripts: see "What is read next" in the manual's figures.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use fossick_search::{Definition, Excerpt, FileMatches, Line};
use fossick_text::without_line_end;

use crate::path_role::PathRole;
use crate::text::escape;

/// The most excerpts that are shown.
const MAX_SHOWN: usize = 4;
/// Excerpts after so many are seldom wanted. Unless its name matches, one of those shows only
/// `BRIEF_LINES` on each side of a hit.
const SHOWN_IN_FULL: usize = 2;
const BRIEF_LINES: u64 = 5;
/// Among more excerpts than this, one is shown only if something sets it apart. The model is then
/// more likely surveying than reading.
const FEW: usize = 8;
/// The most bytes that the excerpts add to an answer. A remark on escapes may bring that to 4 KB.
const MAX_BYTES: usize = 3900;
/// With less room than this, an excerpt would show too little to be of use.
const MIN_BYTES: usize = 400;
/// The marks that set an excerpt apart from other hits.
const GAP_MARKS: &str = "--\n--\n";

/// An excerpt, with its hits.
struct Candidate<'a> {
    /// The index of the file.
    file: usize,
    role: PathRole,
    excerpt: &'a Excerpt,
    /// The definition that the excerpt is of.
    within: Option<&'a Definition>,
    hits: Vec<Line<'a>>,
    name_match: NameMatch,
    /// How many different texts were matched. A model ranks for us by writing alternatives.
    alternatives: usize,
}

/// How much of its definition's name a hit matches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    None,
    Part,
    Whole,
}

/// Copies of some of `files`, by their indexes, with the code around the likeliest hits as context.
/// A line of context keeps its first `line_chars` characters.
pub(super) fn expand(files: &[FileMatches], line_chars: usize) -> BTreeMap<usize, FileMatches> {
    let mut context: BTreeMap<usize, BTreeMap<u64, Context<'_>>> = BTreeMap::new();
    let mut bytes_left = MAX_BYTES;
    for (rank, candidate) in likeliest(files).into_iter().enumerate() {
        if bytes_left < MIN_BYTES {
            break;
        }
        bytes_left -= GAP_MARKS.len();
        let of_file = context.entry(candidate.file).or_default();
        let is_brief = rank >= SHOWN_IN_FULL && candidate.name_match == NameMatch::None;
        let reach = if is_brief { BRIEF_LINES } else { u64::MAX };
        for line in candidate.context(reach, line_chars) {
            let Some(left) = bytes_left.checked_sub(line.bytes()) else { break };
            bytes_left = left;
            of_file.insert(line.number, line);
        }
    }
    context.into_iter().map(|(file, lines)| (file, with_context(&files[file], &lines))).collect()
}

fn likeliest(files: &[FileMatches]) -> Vec<Candidate<'_>> {
    let mut candidates = Vec::new();
    for (index, found) in files.iter().enumerate() {
        let excerpts = found.excerpts().unwrap_or_default();
        if excerpts.is_empty() {
            continue;
        }
        let (role, hits) = (PathRole::of(&found.path), Vec::from_iter(found.lines()));
        candidates.extend(excerpts.iter().filter_map(|it| Candidate::new(index, role, it, &hits)));
    }
    if candidates.len() > MAX_SHOWN {
        let best_role = candidates.iter().map(|it| it.role).min();
        candidates.retain(|it| Some(it.role) == best_role);
    }
    if candidates.len() > FEW {
        candidates.retain(|it| it.name_match != NameMatch::None || it.alternatives > 1);
    }
    candidates.sort_by_key(|it| {
        (it.role, Reverse((it.name_match, it.alternatives, it.within.is_some(), it.hits.len())))
    });
    candidates.truncate(MAX_SHOWN);
    candidates
}

impl<'a> Candidate<'a> {
    /// `None` if the excerpt has no text. `all_hits` are those of the whole file.
    fn new(
        file: usize,
        role: PathRole,
        excerpt: &'a Excerpt,
        all_hits: &[Line<'a>],
    ) -> Option<Self> {
        if excerpt.text.is_empty() {
            return None;
        }
        let first = all_hits.partition_point(|hit| hit.number < *excerpt.lines.start());
        let end = all_hits.partition_point(|hit| hit.number <= *excerpt.lines.end());
        let mut hits = all_hits[first..end].to_vec();
        let within = hits.iter().find(|hit| hit.number == excerpt.hit)?.within;
        if within.is_none() {
            hits.retain(|hit| hit.within.is_none());
        }
        let mut name_match = NameMatch::None;
        if let Some(within) = within
            && let Some(hit) = hits.iter().find(|hit| hit.number == within.line)
        {
            name_match = NameMatch::of(hit, &within.name);
        }

        let mut texts = Vec::new();
        for hit in &hits {
            texts.extend(hit.matches.iter().map(|it| hit.bytes[it.clone()].to_ascii_lowercase()));
        }
        texts.sort_unstable();
        texts.dedup();
        Some(Self { file, role, excerpt, within, hits, name_match, alternatives: texts.len() })
    }

    /// The excerpt's lines that are not hits, and at most `reach` lines from one, the nearest first.
    fn context(&self, reach: u64, line_chars: usize) -> Vec<Context<'a>> {
        let mut lines = Vec::new();
        let texts = self.excerpt.text.split_inclusive(|&byte| byte == b'\n');
        for (number, text) in self.excerpt.lines.clone().zip(texts) {
            let distances = self.hits.iter().map(|hit| hit.number.abs_diff(number));
            let distance = distances.min().unwrap_or(0);
            if (1..=reach).contains(&distance) {
                let text = String::from_utf8_lossy(without_line_end(text));
                let mut kept = text.len();
                if kept > line_chars {
                    kept = text.char_indices().nth(line_chars).map_or(kept, |(at, _)| at);
                }
                lines.push(Context { number, distance, text, kept });
            }
        }
        if self.within.is_none() {
            self.keep_block(&mut lines);
        }
        lines.sort_by_key(|line| line.distance);
        lines
    }

    /// Keeps those of `lines` that are in the indented block of the hits, or that open it.
    fn keep_block(&self, lines: &mut Vec<Context<'_>>) {
        let (Some(first), Some(last)) = (self.hits.first(), self.hits.last()) else { return };
        let at_margin =
            lines.iter().filter(|line| line.text.starts_with(|c: char| !c.is_whitespace()));
        let numbers = Vec::from_iter(at_margin.map(|line| line.number));
        let start = numbers.iter().copied().rfind(|&number| number < first.number).unwrap_or(0);
        let end = numbers.iter().copied().find(|&number| number > last.number).unwrap_or(u64::MAX);
        lines.retain(|line| (start..end).contains(&line.number));
    }
}

impl NameMatch {
    fn of(hit: &Line<'_>, name: &str) -> Self {
        let mut best = Self::None;
        for start in memchr::memmem::find_iter(hit.bytes, name) {
            let end = start + name.len();
            for matched in hit.matches {
                if matched.start <= start && end <= matched.end {
                    return Self::Whole;
                }
                if matched.start < end && start < matched.end {
                    best = Self::Part;
                }
            }
        }
        best
    }
}

/// A line that is shown as context.
struct Context<'a> {
    number: u64,
    /// How many lines away the nearest hit is.
    distance: u64,
    text: Cow<'a, str>,
    /// How many bytes of the text are shown.
    kept: usize,
}

impl Context<'_> {
    /// The most that the line adds to the answer.
    fn bytes(&self) -> usize {
        let cut_mark = if self.kept < self.text.len() { "[… 1000000 chars]".len() } else { 0 };
        let digits = self.number.ilog10() as usize + 1;
        digits + "-\n".len() + escape(&self.text[..self.kept]).len() + cut_mark
    }

    fn as_line(&self) -> Line<'_> {
        let mut line = Line::default();
        line.number = self.number;
        line.bytes = &self.text.as_bytes()[..self.kept];
        line.cut_after = self.text[self.kept..].chars().count();
        line
    }
}

fn with_context(found: &FileMatches, context: &BTreeMap<u64, Context<'_>>) -> FileMatches {
    let mut lines: Vec<_> = found.lines().chain(context.values().map(Context::as_line)).collect();
    lines.sort_by_key(|line| (line.number, !line.is_match));
    lines.dedup_by_key(|line| line.number);
    // A line of context is in the innermost of the hits' definitions that holds it.
    let definitions = Vec::from_iter(found.lines().filter_map(|hit| hit.within));
    for line in lines.iter_mut().filter(|line| !line.is_match) {
        let holders = definitions.iter().filter(|it| (it.start..=it.end).contains(&line.number));
        line.within = holders.max_by_key(|it| it.depth).copied();
    }
    let mut expanded = FileMatches::default();
    expanded.path.clone_from(&found.path);
    for line in lines {
        expanded.push(line);
    }
    expanded
}
