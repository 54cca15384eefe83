//! Joining fragments that stand side by side into lines of text.

use super::glyphs::{Fragment, SAME_LINE, SPACE_GAP};

/// A gap of this many ems parts the cells of a table, and is written as a tab.
pub(super) const CELL_GAP: f64 = 1.5;
/// Baselines this many ems apart have a blank line between them.
pub(super) const PARAGRAPH_GAP: f64 = 1.8;

/// The fragments of one line, from left to right. It is never empty.
pub(super) type Row<'f> = Vec<&'f Fragment>;

/// From top to bottom.
pub(super) fn rows(mut fragments: Vec<&Fragment>) -> Vec<Row<'_>> {
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Row<'_>> = Vec::new();
    for fragment in fragments {
        match rows.last_mut() {
            Some(row) if are_level(row[0], fragment) => row.push(fragment),
            _ => rows.push(vec![fragment]),
        }
    }
    rows.iter_mut().for_each(|row| row.sort_by(|a, b| a.left.total_cmp(&b.left)));
    rows
}

/// A watermark or a drop capital is too large to say which line it belongs to.
fn are_level(a: &Fragment, b: &Fragment) -> bool {
    let em = a.size.max(b.size).min(1.5 * a.size.min(b.size));
    (a.baseline - b.baseline).abs() < SAME_LINE * em
}

/// The distance between two rows, in ems.
pub(super) fn distance(upper: &Row<'_>, lower: &Row<'_>) -> f64 {
    (lower[0].baseline - upper[0].baseline) / upper[0].size.max(lower[0].size)
}

/// Writes rows as one block of lines, after a blank line.
pub(super) fn write(rows: &[Row<'_>], out: &mut String) {
    for (index, row) in rows.iter().enumerate() {
        let starts_paragraph = index == 0 || distance(&rows[index - 1], row) > PARAGRAPH_GAP;
        if starts_paragraph && !out.is_empty() {
            out.push('\n');
        }
        *out += &in_logical_order(join(row));
        out.push('\n');
    }
}

fn join(row: &Row<'_>) -> String {
    let mut line = row[0].text.clone();
    for pair in row.windows(2) {
        let (last, next) = (pair[0], pair[1]);
        // An outline or a shadow repeats the text in nearly the same place.
        if next.text == last.text && next.left - last.left < SPACE_GAP * last.size {
            continue;
        }
        match (next.left - last.right) / last.size.max(next.size) {
            CELL_GAP.. => line.push('\t'),
            gap if gap.abs() > SPACE_GAP => line.push(' '),
            _ => {}
        }
        line += &next.text;
    }
    line
}

/// Hebrew and Arabic are drawn as they look, so their letters arrive last first.
fn in_logical_order(line: String) -> String {
    let is_leftward = |it: &char| {
        matches!(it, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
            && !it.is_numeric()
    };
    let is_rightward = |it: &char| it.is_alphanumeric() && !is_leftward(it);
    let leftward = line.chars().filter(is_leftward).count();
    if leftward == 0 {
        return line;
    }
    let mut characters: Vec<char> = line.chars().collect();
    if leftward >= line.chars().filter(is_rightward).count() {
        characters.reverse();
        reverse_runs(&mut characters, is_rightward, is_leftward);
    } else {
        reverse_runs(&mut characters, is_leftward, is_rightward);
    }
    characters.into_iter().collect()
}

fn reverse_runs(line: &mut [char], is_in: impl Fn(&char) -> bool, is_out: impl Fn(&char) -> bool) {
    for run in line.split_mut(is_out) {
        if let (Some(first), Some(last)) =
            (run.iter().position(&is_in), run.iter().rposition(&is_in))
        {
            run[first..=last].reverse();
        }
    }
}
