//! What a path turned out to be, and what a directory holds.

use std::path::PathBuf;

use serde::Serialize;

use super::{PathSample, Skipped};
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
    /// What the counts of its subdirectories' files leave out, at any depth.
    pub uncounted: Skipped,
    /// What git has not checked out, at any depth.
    pub not_checked_out: NotCheckedOut,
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
    /// or if the count ended before it was through, or if it cannot be read.
    pub files: Option<u64>,
    /// Set if it only stands in for its content.
    #[serde(skip)]
    pub placeholder: Option<Placeholder>,
}

/// An entry whose size, or number of files, says nothing of its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placeholder {
    /// The empty directory of a submodule that is not checked out.
    Submodule,
    /// What Git LFS leaves in the place of a file that it has not fetched.
    LfsPointer,
    /// A directory that the system would not list.
    Unreadable,
}

/// Enough for the submodules of the largest projects.
pub(super) const SAMPLED_ENTRIES: usize = 200;

/// What git tracks, but has not put on disk. A directory's path ends with a separator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotCheckedOut {
    /// The submodules that are empty or missing.
    pub submodules: PathSample<SAMPLED_ENTRIES>,
    /// The files and directories outside a sparse checkout. A directory counts once.
    pub sparse: PathSample<SAMPLED_ENTRIES>,
}

/// A linked git worktree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worktree {
    /// As results spell it.
    pub path: PathBuf,
    /// Whether it lies where the engine may read.
    pub is_readable: bool,
    pub(crate) real: PathBuf,
}
