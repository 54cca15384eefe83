//! Counting lines, and which of them a caller asks about.

use crate::Definition;

/// Counting the line feeds in a block of this size is much faster than finding each one.
const BLOCK_BYTES: usize = 1024;

/// The lines whose definitions are asked for.
pub(crate) enum Wanted {
    All,
    /// In order.
    Lines(Vec<u64>),
}

impl Wanted {
    pub(crate) fn lines(lines: impl IntoIterator<Item = u64>) -> Self {
        let mut lines = Vec::from_iter(lines);
        lines.sort_unstable();
        Self::Lines(lines)
    }

    /// The first wanted line that is `line` or later.
    pub(crate) fn first_from(&self, line: u64) -> Option<u64> {
        match self {
            Self::All => Some(line),
            Self::Lines(lines) => lines.get(lines.partition_point(|&it| it < line)).copied(),
        }
    }

    pub(crate) fn any_within(&self, start: u64, end: u64) -> bool {
        self.first_from(start).is_some_and(|line| line <= end)
    }

    /// Keeps the definitions that hold a wanted line.
    pub(crate) fn select(&self, mut definitions: Vec<Definition>) -> Vec<Definition> {
        let mut new_indexes = Vec::new();
        let mut kept = 0;
        definitions.retain_mut(|definition| {
            let is_wanted = self.any_within(definition.start, definition.end);
            new_indexes.push(kept);
            kept += usize::from(is_wanted);
            definition.parent = definition.parent.map(|parent| new_indexes[parent]);
            is_wanted
        });
        definitions
    }
}

/// The number of line feeds.
pub(crate) fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// The length of the first `lines` lines, if there are that many line feeds.
pub(crate) fn length_of_lines(text: &[u8], mut lines: usize) -> Option<usize> {
    if lines == 0 {
        return Some(0);
    }
    for (index, block) in text.chunks(BLOCK_BYTES).enumerate() {
        let count = count_lines(block);
        if count >= lines
            && let Some(found) = memchr::memchr_iter(b'\n', block).nth(lines - 1)
        {
            return Some(index * BLOCK_BYTES + found + 1);
        }
        lines -= count;
    }
    None
}
