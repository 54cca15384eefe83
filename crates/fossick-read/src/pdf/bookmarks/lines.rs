//! Which line of a page's text a bookmark leads to.

use hayro::kurbo::Point;

use crate::pdf::PageContent;

/// A point this little below a baseline is on it. Some producers give a heading's baseline.
const MAX_POINTS_BELOW: f32 = 2.0;
/// Enough for `Chapter 2`, a blank line, and a title that wraps.
const MAX_HEADING_LINES: usize = 4;

pub(super) struct PageLines<'p> {
    page: &'p PageContent,
    /// The [`letters`] of each line.
    letters: Vec<String>,
    /// The line after the last title that was found, since two bookmarks may have one title.
    after_last_title: usize,
}

impl<'p> PageLines<'p> {
    pub(super) fn max_memory(page: &PageContent) -> usize {
        2 * (page.text.len() + page.text.lines().count() * size_of::<String>())
    }

    pub(super) fn new(page: &'p PageContent) -> Self {
        Self { page, letters: page.text.lines().map(letters).collect(), after_last_title: 0 }
    }

    /// The index of the line at `point`, unless the title is elsewhere on the page. Some producers
    /// give a point below the heading, or the same point for the whole page.
    pub(super) fn find(&mut self, title: &str, point: Option<Point>) -> Option<usize> {
        let title = letters(title);
        let Some(at_point) = point.and_then(|point| self.below(point)) else {
            // The first line may be a running header that repeats the title, so it is tried last.
            let later = self.after_last_title.max(1)..self.letters.len();
            let found = later.chain([0]).find(|&line| self.is_heading(line, &title))?;
            self.after_last_title = found + 1;
            return Some(found);
        };
        let near = self.letters.iter().skip(at_point).take(MAX_HEADING_LINES);
        if near.map(String::as_str).collect::<String>().contains(&title) {
            return Some(at_point);
        }
        let first = if at_point < MAX_HEADING_LINES { 0 } else { 1 };
        let headings = (first..self.letters.len()).filter(|&line| self.is_heading(line, &title));
        headings.min_by_key(|line| line.abs_diff(at_point)).or(Some(at_point))
    }

    /// The first line that is below `point`, and not in a column to its left.
    fn below(&self, point: Point) -> Option<usize> {
        let PageContent { places, text, .. } = self.page;
        if places.is_empty() {
            return None;
        }
        let (left, top) = (point.x as f32, point.y as f32 - MAX_POINTS_BELOW);
        let place = places.iter().find(|it| it.baseline >= top && it.right > left);
        Some(text[..place.map_or(text.len(), |it| it.offset)].lines().count())
    }

    /// Whether the lines from `start` on have just the letters of `title`.
    fn is_heading(&self, start: usize, title: &str) -> bool {
        let mut rest = title;
        for line in self.letters.iter().skip(start).take(MAX_HEADING_LINES) {
            match rest.strip_prefix(line) {
                Some(after) if !line.is_empty() => rest = after,
                _ => break,
            }
        }
        rest.is_empty() && !title.is_empty()
    }
}

/// A title and its heading often differ in numbering, case and punctuation.
fn letters(text: &str) -> String {
    text.chars().filter(|it| it.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
