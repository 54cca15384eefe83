//! Filling the window with chosen parts of a text that is already in memory.

use std::mem::take;
use std::sync::Arc;

use fossick_read::{Error, Section};

use super::Window;
use super::cursor::Cursor;
use crate::read::event::Outcome;

/// Whole lines of a text.
pub(crate) struct Excerpt<'t> {
    /// A remark to show above them, with its line end.
    pub(crate) heading: String,
    pub(crate) first_line: u64,
    pub(crate) text: &'t str,
    pub(crate) section: Option<Arc<Section>>,
}

impl Window<'_> {
    /// Shows as much of `excerpt` as fits, unless the window is already full.
    pub(crate) fn show_excerpt(&mut self, excerpt: Excerpt<'_>) -> Result<(), Error> {
        if self.outcome.next.is_some() {
            return Ok(());
        }
        // Under a tiny budget, the first lines matter more than their heading.
        let mut copy = self.room;
        let has_heading = copy.split_off_half().take(&excerpt.heading);
        if has_heading {
            self.room.take(&excerpt.heading);
        } else if self.lines_shown > 0 {
            self.close_before(excerpt.first_line);
            return Ok(());
        }
        self.cursor = Cursor { line: excerpt.first_line, is_mid_line: false };
        self.sections.current = excerpt.section;
        let first = self.outbox.pending_lines.len();
        self.show_lines(excerpt.text)?;
        if self.cursor.is_mid_line && self.is_showing() {
            self.end_line()?;
        }
        if has_heading && let Some(line) = self.outbox.pending_lines.get_mut(first) {
            line.shown.insert_str(0, &excerpt.heading);
        }
        Ok(())
    }

    /// Sends the lines of the excerpts.
    pub(crate) fn finish_excerpts(mut self) -> Outcome {
        self.outbox.send_lines();
        take(&mut self.outcome)
    }
}
