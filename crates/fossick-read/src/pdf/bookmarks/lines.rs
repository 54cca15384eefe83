//! Which line of a page's text a bookmark leads to.

use hayro::kurbo::Point;

use crate::pdf::PageContent;

/// A point this little below a baseline is on it. Some producers give a heading's baseline.
const MAX_POINTS_BELOW: f32 = 2.0;
/// A heading wraps to at most this many lines.
const MAX_HEADING_LINES: usize = 3;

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

    /// The index of the line at `point`. If there is no point, or it is above all the text as that
    /// of a whole page may be, the line that has the title comes first.
    pub(super) fn find(&mut self, title: &str, point: Option<Point>) -> Option<usize> {
        match point.and_then(|point| self.below(point)) {
            at_top @ (None | Some(0)) => self.titled(title).or(at_top),
            line => line,
        }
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

    fn titled(&mut self, title: &str) -> Option<usize> {
        let title = letters(title);
        let starts_title = |&start: &usize| {
            let mut rest = title.as_str();
            for line in self.letters.iter().skip(start).take(MAX_HEADING_LINES) {
                match rest.strip_prefix(line) {
                    Some(after) if !line.is_empty() => rest = after,
                    _ => break,
                }
            }
            rest.is_empty() && !title.is_empty()
        };
        // The first line may be a running header that repeats the title, so it is tried last.
        let later = self.after_last_title.max(1)..self.letters.len();
        let found = later.chain([0]).find(starts_title)?;
        self.after_last_title = found + 1;
        Some(found)
    }
}

/// A title and its heading often differ in numbering, case and punctuation.
fn letters(text: &str) -> String {
    text.chars().filter(|it| it.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
