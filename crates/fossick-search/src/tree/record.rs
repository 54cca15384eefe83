//! What the tree remembers of a file.

use serde::{Deserialize, Serialize};

use crate::sys::{Nanos, Stamp};

/// Stands for one version of one text file. A file that changes gets a new id, and none is used
/// twice, so what the index knows of an id never goes out of date.
pub(crate) type FileId = u32;

/// A file as it was when the indexer read it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    /// It was stable before the read, and the same after it.
    pub(crate) stamp: Stamp,
    pub(crate) content: Content,
    /// Even a store through a memory mapping would move the stamp. If not, only an engine with
    /// `trust_stamps` believes the record.
    pub(crate) is_exact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Content {
    Text {
        id: FileId,
        not_utf8: bool,
        /// It is too large for a multiline search.
        is_huge: bool,
        is_lfs_pointer: bool,
        /// Its priority was [`Ignored`](super::Priority::Ignored).
        is_ignored: bool,
    },
    Binary,
    /// It could not be indexed, and is tried again when it changes.
    Unindexable,
    /// It is tried again after this time, or by a `warm`, even if it has not changed.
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
