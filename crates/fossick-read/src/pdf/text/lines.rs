//! Joining fragments that stand side by side into lines of text.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::glyphs::{Direction, Fragment, Glyph, MAX_KERNING, SAME_LINE, SPACE_GAP, Spacing};
use super::scripts::{self, Script};
use super::tables::{self, Cell, Line};

/// A gap of this many ems parts the cells of a table, and is written as a tab.
pub(super) const CELL_GAP: f32 = 1.5;
/// Baselines this many ems apart have a blank line between them.
pub(super) const PARAGRAPH_GAP: f32 = 1.8;
/// A drawn space that leaves fewer ems than this cannot be seen.
const MIN_DRAWN_SPACE: f32 = 0.04;
/// Chinese and Japanese are often set wide, and their space is half an em.
const IDEOGRAPHIC_SPACE_GAP: f32 = 0.45;
/// The digits of one number are level to within this many ems.
const MAX_WOBBLE: f32 = 0.1;

/// The fragments of one line, from left to right. It is never empty.
pub(super) type Row<'f> = Vec<&'f Fragment<'f>>;

/// Lines of text, and where on the page they are.
#[derive(Default)]
pub(super) struct Lines {
    pub(super) text: String,
    pub(super) places: Vec<LinePlace>,
}

/// Where an upright line is, on the page as it is shown.
pub(in crate::pdf) struct LinePlace {
    /// The offset of its first byte in the text.
    pub(in crate::pdf) offset: usize,
    pub(in crate::pdf) right: f32,
    /// Grows downwards.
    pub(in crate::pdf) baseline: f32,
}

/// The direction with the most text comes first: the body before a note that runs up the margin.
pub(super) fn by_direction<'f>(fragments: &'f [Fragment<'f>]) -> Vec<Vec<&'f Fragment<'f>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for fragment in fragments {
        groups.entry(fragment.direction()).or_default().push(fragment);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_cached_key(|group| {
        std::cmp::Reverse(group.iter().map(|it| it.glyphs.len()).sum::<usize>())
    });
    groups
}

/// From top to bottom.
pub(super) fn rows<'f>(mut fragments: Vec<&'f Fragment<'f>>) -> Vec<Row<'f>> {
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Row<'_>> = Vec::new();
    // The row is level with its largest text, not with a superscript that came first.
    let mut largest = None;
    for fragment in fragments {
        match (rows.last_mut(), largest) {
            (Some(row), Some(level)) if are_level(level, fragment) => {
                row.push(fragment);
                if scripts::is_smaller(level.size, fragment.size) {
                    largest = Some(fragment);
                }
            }
            _ => {
                rows.push(vec![fragment]);
                largest = Some(fragment);
            }
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    rows
}

/// A watermark or a drop capital is too large to say which line it belongs to.
fn are_level(a: &Fragment<'_>, b: &Fragment<'_>) -> bool {
    let em = a.size.max(b.size).min(1.5 * a.size.min(b.size));
    (a.baseline - b.baseline).abs() < SAME_LINE * em
}

/// The distance between two rows, in ems.
pub(super) fn distance(upper: &Row<'_>, lower: &Row<'_>) -> f32 {
    (lower[0].baseline - upper[0].baseline) / upper[0].size.max(lower[0].size)
}

/// Writes rows as one block of lines, after a blank line.
pub(super) fn write(rows: &[Row<'_>], out: &mut Lines) {
    let (mut lines, mut glyphs) = (Vec::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        glyphs.clear();
        for fragment in row {
            glyphs.extend_from_slice(fragment.glyphs);
        }
        let cells = glyphs.chunk_by(|last, next| !starts_cell(last, next)).map(cell).collect();
        let distance = if index == 0 { f32::INFINITY } else { distance(&rows[index - 1], row) };
        lines.push(Line { cells, distance, columns: 0 });
    }
    tables::assign_columns(&mut lines);
    for (line, row) in lines.iter().zip(rows) {
        if line.distance > PARAGRAPH_GAP && !out.text.is_empty() {
            out.text.push('\n');
        }
        let last = row[row.len() - 1];
        if last.direction() == Direction::default() {
            let offset = out.text.len();
            out.places.push(LinePlace { offset, right: last.right, baseline: last.baseline });
        }
        write_line(line, &mut out.text);
    }
}

fn write_line(line: &Line, out: &mut String) {
    let (start, mut column) = (out.len(), 0);
    for (index, cell) in line.cells.iter().enumerate() {
        let min_tabs = if index == 0 { 0 } else { 1 };
        let tabs = cell.column.saturating_sub(column).max(min_tabs);
        out.extend(repeat_n('\t', tabs));
        out.push_str(&cell.text);
        column += tabs;
    }
    // Empty cells on the right come first in a line that is read from the right.
    out.extend(repeat_n('\t', line.columns.saturating_sub(column + 1)));
    if let Some(reordered) = reorder_right_to_left(&out[start..]) {
        out.replace_range(start.., &reordered);
    }
    out.truncate(out.trim_end_matches('\t').len());
    out.push('\n');
}

fn cell(glyphs: &[Glyph]) -> Cell {
    let mut text = String::with_capacity(glyphs.len());
    join(glyphs, &mut text);
    Cell { text, extent: glyphs[0].left..glyphs[glyphs.len() - 1].right, column: 0 }
}

fn starts_cell(last: &Glyph, next: &Glyph) -> bool {
    let follows_label = next.spacing == Spacing::Field && last.character == ':';
    !follows_label && next.left - last.right >= CELL_GAP * last.size.max(next.size)
}

fn join(glyphs: &[Glyph], out: &mut String) {
    let mut index = 0;
    // The last glyph that stands on the line itself.
    let mut base: Option<&Glyph> = None;
    let mut follows_script = false;
    while let Some(glyph) = glyphs.get(index) {
        let mut gap = None;
        if index > 0 {
            gap = separator(&glyphs[index - 1], glyph);
            if !scripts::is_attached(&glyphs[index - 1], glyph) {
                base = None;
            }
        }
        if let Some(script) = Script::find(base, &glyphs[index..]) {
            if base.is_none() {
                out.extend(gap);
            }
            follows_script = script.write(out);
            index += script.len();
            continue;
        }
        if follows_script && glyph.character.is_alphanumeric() {
            gap = gap.or(Some(' '));
        }
        if let Some(gap) = gap {
            out.push(gap);
        }
        out.push(glyph.character);
        (base, follows_script) = (Some(glyph), false);
        index += 1;
    }
}

/// What is written between two glyphs of a line.
pub(super) fn separator(last: &Glyph, next: &Glyph) -> Option<char> {
    if starts_cell(last, next) {
        return Some('\t');
    }
    let gap = (next.left - last.right) / last.size.max(next.size);
    let is_space = match next.spacing {
        // Two texts collide here.
        _ if gap < -MAX_KERNING && next.right > next.left => true,
        Spacing::Field | Spacing::Space => true,
        Spacing::DrawnSpace => gap > MIN_DRAWN_SPACE,
        Spacing::Letter => false,
        Spacing::Unknown if is_unspaced(last.character) && is_unspaced(next.character) => {
            gap >= IDEOGRAPHIC_SPACE_GAP
        }
        // Two labels that touch, as on the bars of a chart.
        Spacing::Unknown if last.character.is_ascii_digit() && next.character.is_ascii_digit() => {
            gap > SPACE_GAP || (next.baseline - last.baseline).abs() > MAX_WOBBLE * next.size
        }
        Spacing::Unknown => gap > SPACE_GAP,
    };
    if is_space { Some(' ') } else { None }
}

/// Chinese and Japanese have no spaces between words.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

pub(super) fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}') && character.is_alphabetic()
}

/// Turns Hebrew or Arabic as it is drawn into the order in which it is read, or the reverse.
/// Gives `None` for a line that has none.
pub(super) fn reorder_right_to_left(line: &str) -> Option<String> {
    if line.is_ascii() {
        return None;
    }
    let right_to_left = line.chars().filter(|&it| is_right_to_left(it)).count();
    if right_to_left == 0 {
        return None;
    }
    let letters = line.chars().filter(|it| it.is_alphabetic()).count();
    let level = if 2 * right_to_left >= letters { Level::rtl() } else { Level::ltr() };
    // A sign stays in front of its number, as it is seen. So it is ordered as a digit.
    let characters: Vec<char> = line.chars().collect();
    let mut ordered_as = characters.clone();
    for (index, pair) in characters.windows(2).enumerate() {
        let starts_word = index == 0 || !characters[index - 1].is_alphanumeric();
        if starts_word && matches!(pair[0], '-' | '−' | '+') && pair[1].is_numeric() {
            ordered_as[index] = pair[1];
        }
    }
    let ordered_as = String::from_iter(ordered_as);
    let levels = ParagraphBidiInfo::new(&ordered_as, Some(level))
        .reordered_levels_per_char(0..ordered_as.len());
    Some(ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|it| characters[it]).collect())
}
