//! The text of one answer of grep, glob or `search_tool`: as many entries as fit, and then notes.

use super::Tools;
use crate::Budget;
use crate::budget::Room;

/// The most bytes in one answer unless the host sets `text_bytes`. A larger budget does not raise
/// this, since the next page is one call away.
const DEFAULT_BYTES: usize = 40_000;
/// How many of a page's bytes are reserved for its notes.
const NOTES_BYTES: usize = 2500;
/// The mark that ends a page's first entry, if that alone is over the budget and had to be cut.
const CUT_MARK: &str = "[… cut]\n";

pub(super) struct Page {
    budget: Budget,
    max_bytes: usize,
    /// How much of the budget is left for more entries.
    room: Room,
    text: String,
    entries: usize,
    max_entries: usize,
}

impl Page {
    pub(super) fn new(tools: &Tools) -> Self {
        let settings = &tools.settings;
        let mut budget = tools.budget();
        // A host that sets only `text_bytes` gets that much, even past the default budget.
        if settings.budget.is_none() && settings.text_bytes.is_some() {
            budget.tokens = usize::MAX;
            budget.chars = usize::MAX;
        }
        let max_bytes = settings.text_bytes.unwrap_or(DEFAULT_BYTES).saturating_sub(NOTES_BYTES);
        let mut room = Room::new(budget);
        room.split_off_notes();
        let room = room.with_page_bytes(max_bytes);
        Self { budget, max_bytes, room, text: String::new(), entries: 0, max_entries: usize::MAX }
    }

    pub(super) fn limit_entries(&mut self, max_entries: usize) {
        self.max_entries = max_entries;
    }

    /// The most bytes that all the page's entries together may take.
    pub(super) fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    /// How many entries are on the page.
    pub(super) fn entries(&self) -> usize {
        self.entries
    }

    /// Adds `entry`, which ends with a line end, and returns whether it fitted. The first entry is
    /// always accepted, so that paging makes progress.
    pub(super) fn push(&mut self, entry: &str) -> bool {
        if self.entries >= self.max_entries || !self.room.take_entry(entry, self.entries) {
            return false;
        }
        self.text.push_str(entry);
        self.entries += 1;
        true
    }

    /// The page's final text: the entries, a blank line, and as many of `notes` as fit.
    pub(super) fn finish(self, notes: &[String]) -> String {
        let mut text = self.text;
        let mut room = Room::new(self.budget);
        let room_for_notes = room.split_off_notes();
        if !room.take_roughly(&text) {
            room.take(CUT_MARK);
            text = format!("{}{CUT_MARK}", room.take_start(&text));
        }
        room.merge(room_for_notes);
        if !text.is_empty() && !notes.is_empty() && room.take("\n") {
            text.push('\n');
        }
        text += &room.take_notes(notes);
        text.pop(); // The last line end.
        text
    }
}
