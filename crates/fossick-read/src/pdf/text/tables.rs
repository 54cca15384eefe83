//! Which column each cell of a table is in, so that an empty cell keeps its place.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::lines::PARAGRAPH_GAP;

/// Rows that are more ems apart are not of one table.
const MAX_ROW_DISTANCE: f32 = 4.0;
/// If the fullest row has more empty cells, the texts are scattered, like the labels of a chart.
const MAX_EMPTY_IN_FULLEST_ROW: usize = 2;
/// Two columns are as often a list, with its bullets or numbers.
const MIN_COLUMNS: usize = 3;
/// More than fit across a page. This bounds the time, and the tabs in a line.
const MAX_COLUMNS: usize = 64;

pub(super) struct Line {
    /// From left to right. Never empty.
    pub(super) cells: Vec<Cell>,
    /// From the line above, in ems.
    pub(super) distance: f32,
    /// How many columns its table has, or 0 if it is in none.
    pub(super) columns: usize,
}

pub(super) struct Cell {
    pub(super) text: String,
    pub(super) extent: Range<f32>,
    /// Counted from 0. It is 0 where it is not known.
    pub(super) column: usize,
}

struct Column {
    extent: Range<f32>,
    /// The lines that have a cell in it.
    rows: BTreeSet<usize>,
    /// Below the first line, which may be a heading.
    has_numbers: bool,
}

/// Finds the tables among `lines`, and gives their cells their columns.
pub(super) fn assign_columns(mut lines: &mut [Line]) {
    while let Some(start) = lines.iter().position(|line| line.cells.len() > 1) {
        let length = table_length(&lines[start..]);
        let (table, rest) = lines[start..].split_at_mut(length);
        lines = rest;
        let Some(columns) = find_columns(table) else { continue };
        for line in table {
            line.columns = columns.len();
            let is_alone = line.cells.len() == 1;
            for cell in &mut line.cells {
                let under = overlapped(&columns, cell);
                // A line of its own that is in no one column is a title.
                if !is_alone || under.len() == 1 {
                    cell.column = under.start;
                }
            }
        }
    }
}

/// A table ends at a wide gap, at a title that stands apart, or at prose that crosses its cells.
fn table_length(lines: &[Line]) -> usize {
    let mut last_row = &lines[0];
    for (index, line) in lines.iter().enumerate().skip(1) {
        if line.distance > MAX_ROW_DISTANCE {
            return index;
        }
        if let [text] = &line.cells[..] {
            let overlaps = |cell: &&Cell| {
                cell.extent.start < text.extent.end && text.extent.start < cell.extent.end
            };
            let crossed = last_row.cells.iter().take(MAX_COLUMNS).filter(overlaps).count();
            if crossed > 1 || line.distance > PARAGRAPH_GAP {
                return index;
            }
        } else {
            last_row = line;
        }
    }
    lines.len()
}

/// From left to right. Gives `None` if the lines form no table.
fn find_columns(table: &[Line]) -> Option<Vec<Column>> {
    let mut rows: Vec<_> = table.iter().enumerate().filter(|(_, it)| it.cells.len() > 1).collect();
    if rows.len() < 2 {
        return None;
    }
    // The fullest come first, as their cells are the least likely to span columns.
    rows.sort_by_key(|(_, row)| Reverse(row.cells.len()));
    let mut columns: Vec<Column> = Vec::new();
    for (index, row) in &rows {
        for cell in &row.cells {
            let under = overlapped(&columns, cell);
            if under.len() > 1 {
                continue;
            }
            if under.is_empty() {
                if columns.len() == MAX_COLUMNS {
                    return None;
                }
                let extent = cell.extent.clone();
                let column = Column { extent, rows: BTreeSet::new(), has_numbers: false };
                columns.insert(under.start, column);
            }
            let column = &mut columns[under.start];
            column.extent.start = column.extent.start.min(cell.extent.start);
            column.extent.end = column.extent.end.max(cell.extent.end);
            column.rows.insert(*index);
            column.has_numbers |= *index > 0 && is_number(&cell.text);
        }
    }
    join_split_columns(&mut columns);
    // Columns that a full heading does not name belong to some other table.
    let (index, fullest) = rows[0];
    let is_heading = index == 0 && !fullest.cells.iter().any(|cell| is_number(&cell.text));
    if is_heading && columns.iter().skip(1).any(|column| !column.rows.contains(&0)) {
        return None;
    }
    let most = fullest.cells.len() + MAX_EMPTY_IN_FULLEST_ROW;
    if !(MIN_COLUMNS..=most).contains(&columns.len()) {
        return None;
    }
    Some(columns)
}

/// Cells of one column may not overlap, as with a heading on the left and numbers on the right.
/// Neighbours are two columns if a row fills both, or if both hold numbers, which would line up.
fn join_split_columns(columns: &mut Vec<Column>) {
    columns.dedup_by(|right, left| {
        if left.has_numbers && right.has_numbers || !left.rows.is_disjoint(&right.rows) {
            return false;
        }
        left.extent.end = right.extent.end;
        left.rows.append(&mut right.rows);
        left.has_numbers |= right.has_numbers;
        true
    });
}

fn is_number(text: &str) -> bool {
    text.contains(char::is_numeric) && !text.contains(char::is_alphabetic)
}

/// The columns that `cell` lies in. If there are none, the range starts where a new one would go.
fn overlapped(columns: &[Column], cell: &Cell) -> Range<usize> {
    let first = columns.partition_point(|it| it.extent.end < cell.extent.start);
    first..first + columns[first..].partition_point(|it| it.extent.start <= cell.extent.end)
}
