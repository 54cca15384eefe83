//! What the tree remembers of a file.

use serde::{Deserialize, Serialize};

use crate::sys::{Nanos, Stamp};

/// The number of one version of one text file. A file that changes gets a new id, and none is used
/// twice, so what the index knows of an id never goes out of date.
pub(crate) type FileId = u32;

/// A file as it was when the indexer read it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    /// The file's stamp, which was old enough to be trusted before the read, and was the same after
    /// it.
    pub(crate) stamp: Stamp,
    pub(crate) content: Content,
    /// Whether every change would move the stamp, even a write through a memory mapping. If not,
    /// only an engine with `trust_stamps` believes the record.
    pub(crate) is_exact: bool,
}

/// What the indexer found in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Content {
    Text {
        id: FileId,
        /// Whether the file is in another encoding, or has bytes that are not UTF-8.
        not_utf8: bool,
        /// Whether the file is too large for a multiline search.
        is_huge: bool,
        /// Whether the file was indexed with the priority [`Ignored`](super::Priority::Ignored).
        is_ignored: bool,
    },
    Binary,
    /// The file could not be indexed, and is tried again when it changes.
    Unindexable,
    /// The file is not indexed yet. It is tried again after this time, or by a `warm`, even if it
    /// has not changed.
    Postponed(Nanos),
}

impl FileRecord {
    pub(crate) fn id(&self) -> Option<FileId> {
        match self.content {
            Content::Text { id, .. } => Some(id),
            _ => None,
        }
    }
}
