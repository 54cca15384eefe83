//! The memory that reading an office file reserves with its host. How much that is shows only as
//! the file is read, so it grows in steps.

use std::cell::Cell;

use crate::{Error, Host};

/// Text is in the parser's buffer, in a tree, and twice in the line that is made of it.
pub(super) const TEXT_COPIES: usize = 4;
/// A few numbers in a table that is growing.
pub(super) const TABLE_ENTRY_BYTES: usize = 64;
/// The buffers for inflating and parsing two parts at once.
const BASE_BYTES: usize = 512 << 10;
/// The host is asked for this much more than is needed, so that it is asked seldom.
const STEP_BYTES: usize = 1 << 20;

pub(super) struct Memory<'a> {
    pub(super) host: &'a dyn Host,
    kept: Cell<usize>,
    /// The largest tree since a part was last opened.
    largest_brief_use: Cell<usize>,
    /// The largest before that. A slide or a paragraph is still held while its chart is read.
    largest_earlier_use: Cell<usize>,
    reserved: Cell<usize>,
}

impl<'a> Memory<'a> {
    pub(super) fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            kept: BASE_BYTES.into(),
            largest_brief_use: 0.into(),
            largest_earlier_use: 0.into(),
            reserved: 0.into(),
        }
    }

    /// Makes room for bytes that may be held until the read ends.
    pub(super) fn keep(&self, bytes: usize) -> Result<(), Error> {
        self.kept.set(self.kept.get().saturating_add(bytes));
        self.reserve()
    }

    pub(super) fn start_part(&self) {
        self.largest_earlier_use.update(|earlier| earlier.max(self.largest_brief_use.take()));
    }

    /// Makes room for a tree, or the like, that is dropped before the next is built.
    pub(super) fn use_briefly(&self, bytes: usize) -> Result<(), Error> {
        if bytes <= self.largest_brief_use.get() {
            return Ok(());
        }
        self.largest_brief_use.set(bytes);
        self.reserve()
    }

    fn reserve(&self) -> Result<(), Error> {
        let needed = self
            .kept
            .get()
            .saturating_add(self.largest_brief_use.get() + self.largest_earlier_use.get());
        if needed > self.reserved.get() {
            self.reserved.set(needed.saturating_add(STEP_BYTES.max(needed / 8)));
            self.host.reserve(self.reserved.get())?;
        }
        Ok(())
    }
}
