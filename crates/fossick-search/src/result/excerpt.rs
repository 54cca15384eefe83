//! Lines of a searched file, besides its matches.

use std::ops::RangeInclusive;

use fossick_outline::Definition;

use super::definition_bytes;

/// A run of a file's lines, copied from the very text that was searched. See
/// [`Excerpts`](crate::Excerpts).
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The numbers of the lines. The last may be past the end of the file.
    pub lines: RangeInclusive<u64>,
    /// The first hit that the lines were copied for.
    pub hit: u64,
    /// The lines with their line ends. It is empty if they were too long to copy.
    pub text: Vec<u8>,
    /// With [`Excerpts::Defined`](crate::Excerpts::Defined), the definition that starts at the
    /// first line.
    pub definition: Option<Box<Definition>>,
}

impl Excerpt {
    /// The memory that the excerpt holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.text.len() + self.definition.as_deref().map_or(0, definition_bytes)
    }
}
