//! Counting lines in text that arrives in pieces.

use fossick_text::{count_line_ends, line_end_after};

/// The place in the text form that the reader has reached.
pub(super) struct Cursor {
    /// The line being written, from 1.
    pub(super) line: u64,
    /// Whether that line has any text yet.
    pub(super) is_mid_line: bool,
}

impl Cursor {
    pub(super) fn advance(&mut self, text: &str) {
        if !text.is_empty() {
            self.line += count_line_ends(text.as_bytes());
            self.is_mid_line = !text.ends_with('\n');
        }
    }

    /// Advances as far as the start of the later `line`, and returns the rest of `text`.
    pub(super) fn skip_to<'t>(&mut self, line: u64, text: &'t str) -> &'t str {
        let lines_to_skip = line - self.line;
        if count_line_ends(text.as_bytes()) >= lines_to_skip
            && let Some(end) = line_end_after(text.as_bytes(), lines_to_skip as usize)
        {
            self.advance(&text[..end]);
            return &text[end..];
        }
        self.advance(text);
        ""
    }
}
