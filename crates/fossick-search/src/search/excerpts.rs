//! Copying the code around a file's hits, while the searched text is still at hand. A second read
//! would take longer, and might meet another version of the file.

use std::ops::RangeInclusive;

use fossick_outline::Outline;

use crate::result::{Excerpt, FileMatches, Line};

/// The longest definition that is copied whole for a hit in it.
const WHOLE_LINES: u64 = 60;
/// How many lines are copied before and after a hit in a longer definition. Models read on from a
/// hit further than they read back.
const LINES_BEFORE: u64 = 10;
const LINES_AFTER: u64 = 20;
/// How many lines are copied after a hit on the line that has a longer definition's name.
const LINES_AFTER_NAME: u64 = 50;
/// How many lines are copied on each side of a hit in a block that is no definition.
const LINES_IN_BLOCK: u64 = 5;
/// The most that is copied of one file for its hits, and for its definitions. Both are several times
/// what an answer can show, and bound the copies of text that nested definitions share.
const BYTES_AROUND_HITS: usize = 128 << 10;
const BYTES_OF_DEFINITIONS: usize = 2 << 20;

/// The code around the hits of `found`. Hits of one definition share an
/// excerpt if their lines touch.
pub(super) fn around_hits(found: &FileMatches, text: &[u8]) -> Vec<Excerpt> {
    let mut excerpts: Vec<Excerpt> = Vec::new();
    let mut last_within = None;
    for hit in found.lines() {
        let Some(lines) = lines_around(hit) else { continue };
        if let Some(last) = excerpts.last_mut()
            && last_within == hit.within
            && *lines.start() <= last.lines.end() + 1
        {
            last.lines = *last.lines.start()..=*lines.end().max(last.lines.end());
        } else {
            excerpts.push(Excerpt { lines, hit: hit.number, text: Vec::new(), definition: None });
        }
        last_within = hit.within;
    }
    excerpts.sort_by_key(|excerpt| *excerpt.lines.start());
    copy_lines(&mut excerpts, text, BYTES_AROUND_HITS);
    excerpts
}

/// `None` if the hit's own line says all, as that of a constant or an import does.
fn lines_around(hit: Line<'_>) -> Option<RangeInclusive<u64>> {
    let Some(within) = hit.within else {
        if !hit.bytes.first().is_some_and(u8::is_ascii_whitespace) {
            return None;
        }
        return Some(
            hit.number.saturating_sub(LINES_IN_BLOCK).max(1)..=hit.number + LINES_IN_BLOCK,
        );
    };
    if within.start == within.end {
        return None;
    }
    if within.end - within.start < WHOLE_LINES {
        return Some(within.start..=within.end);
    }
    let after = if hit.number == within.line { LINES_AFTER_NAME } else { LINES_AFTER };
    let first = within.start.max(hit.number.saturating_sub(LINES_BEFORE));
    Some(first..=within.end.min(hit.number + after))
}

impl Excerpt {
    /// Each definition of `text`'s `outline` that has its name on one of `lines`, which are in order.
    pub fn of_definitions_on(lines: &[u64], outline: &Outline, text: &[u8]) -> Vec<Self> {
        let mut excerpts = Vec::new();
        for definition in outline.definitions() {
            if lines.binary_search(&definition.line).is_ok() {
                excerpts.push(Self {
                    lines: definition.start..=definition.end,
                    hit: definition.line,
                    text: Vec::new(),
                    definition: Some(Box::new(definition.clone())),
                });
            }
        }
        copy_lines(&mut excerpts, text, BYTES_OF_DEFINITIONS);
        excerpts
    }
}

/// Fills in the text of `excerpts`, which are in the order of their first lines, until they have
/// `max_bytes` of it.
fn copy_lines(excerpts: &mut [Excerpt], mut text: &[u8], mut max_bytes: usize) {
    let length_of = |text: &[u8], lines: u64| {
        fossick_text::line_end_after(text, lines as usize).unwrap_or(text.len())
    };
    let mut line = 1;
    for excerpt in excerpts {
        let (first, last) = (*excerpt.lines.start(), *excerpt.lines.end());
        (text, line) = (&text[length_of(text, first.saturating_sub(line))..], first);
        let length = length_of(&text[..text.len().min(max_bytes + 1)], last + 1 - first);
        if length <= max_bytes {
            (excerpt.text, max_bytes) = (text[..length].to_vec(), max_bytes - length);
        } else {
            // Finding the end of each of many that are too long would take quadratic time.
            max_bytes /= 2;
        }
    }
}
