//! Reading order: columns one after the other, and tables row by row.
//!
//! Both have gutters, strips that no text crosses for several rows. What tells them apart is
//! what stands on either side: a column is prose, whose lines are long and fill its width, and it
//! is drawn in one go, where a table is drawn across.

use std::collections::BTreeMap;
use std::ops::Range;

use super::glyphs::{Fragment, GUTTER_GAP};
use super::lines::{self, CELL_GAP, Lines, PARAGRAPH_GAP, Row};

/// Fewer rows say too little about a gutter.
const MIN_ROWS: usize = 3;
/// The narrowest column of a newspaper, in ems.
const MIN_PROSE_WIDTH: f32 = 10.0;
/// How much of its column a line of ragged prose fills.
const FULL_LINE: f32 = 0.75;
/// The left edges that are tried as gutters, and the splits within splits: these bound the time.
const MAX_EDGES: usize = 16;
const MAX_DEPTH: usize = 16;

pub(super) fn in_reading_order(fragments: &[Fragment<'_>]) -> Lines {
    let mut out = Lines::default();
    for direction in lines::by_direction(fragments) {
        write(&lines::rows(direction), 0, &mut out);
    }
    out
}

fn write(rows: &[Row<'_>], depth: usize, out: &mut Lines) {
    let gutter = if depth < MAX_DEPTH { tallest_gutter(rows) } else { None };
    let Some((run, edge)) = gutter else {
        return lines::write(rows, out);
    };
    let (left, right) = rows[run.clone()].iter().flatten().partition(|it| it.left < edge);
    write(&rows[..run.start], depth + 1, out);
    write(&lines::rows(left), depth + 1, out);
    write(&lines::rows(right), depth + 1, out);
    write(&rows[run.end..], depth + 1, out);
}

/// The rows that a gutter between columns runs through, and a place just inside its right edge.
fn tallest_gutter(rows: &[Row<'_>]) -> Option<(Range<usize>, f32)> {
    let mut tallest: Option<(Range<usize>, f32)> = None;
    for edge in common_edges(rows) {
        let crosses =
            |it: &&Fragment<'_>| it.left < edge && it.right > edge - GUTTER_GAP / 2.0 * it.size;
        let mut start = 0;
        for clear in rows.split(|row| row.iter().any(crosses)) {
            let run = without_margins(rows, start..start + clear.len());
            start += clear.len() + 1;
            let to_beat = tallest.as_ref().map_or(MIN_ROWS - 1, |(run, _)| run.len());
            if run.len() > to_beat && separates_columns(&rows[run.clone()], edge) {
                tallest = Some((run, edge));
            }
        }
    }
    tallest
}

/// Places where many fragments start, the most common first.
fn common_edges(rows: &[Row<'_>]) -> Vec<f32> {
    let mut counts = BTreeMap::new();
    for fragment in rows.iter().flatten() {
        *counts.entry(fragment.left.round() as i64).or_insert(0_usize) += 1;
    }
    let mut edges: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
    edges.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    edges.into_iter().take(MAX_EDGES).map(|(edge, _)| edge as f32 - 1.5).collect()
}

/// A running header or footer may leave the gutter clear, but stands apart from the columns.
fn without_margins(rows: &[Row<'_>], mut run: Range<usize>) -> Range<usize> {
    let is_apart =
        |lower: usize| lines::distance(&rows[lower - 1], &rows[lower]) > 1.3 * PARAGRAPH_GAP;
    if run.len() > MIN_ROWS && run.start == 0 && is_apart(1) {
        run.start += 1;
    }
    if run.len() > MIN_ROWS && run.end == rows.len() && is_apart(run.end - 1) {
        run.end -= 1;
    }
    run
}

fn separates_columns(rows: &[Row<'_>], edge: f32) -> bool {
    let (mut left_widths, mut right_widths, mut shared_rows) = (Vec::new(), Vec::new(), 0);
    for row in rows {
        let (left, right) = row.split_at(row.partition_point(|it| it.left < edge));
        left_widths.extend(cells(left).next_back().map(width));
        right_widths.extend(cells(right).next().map(width));
        if !left.is_empty() && !right.is_empty() {
            shared_rows += 1;
        }
    }
    let fewer_rows = left_widths.len().min(right_widths.len());
    if fewer_rows < 2 {
        return false;
    }
    let mut drawn: Vec<_> = rows.iter().flatten().map(|it| (it.order, it.left < edge)).collect();
    drawn.sort_unstable();
    let crossings = drawn.windows(2).filter(|pair| pair[0].1 != pair[1].1).count();
    let is_drawn_apart = crossings <= 1 + fewer_rows / 4;
    let (is_left_prose, is_right_prose) = (is_prose(&left_widths), is_prose(&right_widths));
    if is_left_prose && is_right_prose {
        true
    } else if is_left_prose || is_right_prose {
        is_drawn_apart
    } else {
        // Lists, as in an index: a table's cells would be level with each other.
        is_drawn_apart && 3 * shared_rows < 2 * fewer_rows
    }
}

/// Justified text can be broken into fragments at its wider spaces.
fn cells<'r, 'f>(
    row: &'r [&'f Fragment<'f>],
) -> impl DoubleEndedIterator<Item = &'r [&'f Fragment<'f>]> {
    row.chunk_by(|a, b| b.left - a.right < CELL_GAP * a.size)
}

/// In ems.
fn width(cell: &[&Fragment<'_>]) -> f32 {
    (cell[cell.len() - 1].right - cell[0].left) / cell[0].size
}

fn is_prose(widths: &[f32]) -> bool {
    let mut sorted = widths.to_vec();
    sorted.sort_by(f32::total_cmp);
    let (median, wide) = (sorted[sorted.len() / 2], sorted[sorted.len() * 4 / 5]);
    sorted.len() >= MIN_ROWS && median >= MIN_PROSE_WIDTH && median >= FULL_LINE * wide
}
