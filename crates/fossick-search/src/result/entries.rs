//! What a path turned out to be, and what a directory holds.

use std::path::PathBuf;

use serde::Serialize;

use super::Skipped;
use crate::form;

/// A path that exists, and that the policy allows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundPath {
    /// As results spell it.
    pub path: PathBuf,
    /// Whether it is a directory, or a link to one.
    pub is_dir: bool,
}

/// What one directory holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Directory {
    /// Its subdirectories and then all else, each in the order of their names' bytes.
    pub entries: Vec<DirectoryEntry>,
    /// What is not listed.
    pub skipped: Skipped,
}

/// One entry of a directory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DirectoryEntry {
    /// Its name, without the directory's path.
    #[serde(with = "form::path")]
    pub name: PathBuf,
    /// Whether it is a directory. A link is not followed, and so is never one.
    pub is_dir: bool,
    /// Whether it is a symbolic link.
    pub is_link: bool,
    /// Whether an ignore rule names it.
    pub ignored: bool,
    /// A regular file's size, in bytes.
    pub size: Option<u64>,
    /// How many files that are not ignored a directory holds, at any depth. `None` if it is ignored,
    /// or if the count ended before it was through.
    pub files: Option<u64>,
}
