//! What a path turned out to be, and what a directory holds.

use std::path::PathBuf;

use serde::Serialize;

use super::{PathSample, Skipped};
use crate::form;

/// A path that exists, and that the policy allows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundPath {
    /// The path as results give it: relative to the root, or absolute outside it.
    pub path: PathBuf,
    /// Whether the path is a directory, or a symbolic link to one.
    pub is_dir: bool,
}

/// What one directory holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Directory {
    /// The directory's entries: subdirectories first and then all else, each group in the order of
    /// their names' bytes.
    pub entries: Vec<DirectoryEntry>,
    /// The directory's entries that are left out of `entries`, by reason.
    pub skipped: Skipped,
    /// The paths, at any depth, that are left out of the subdirectories' counts of
    /// [`files`](DirectoryEntry::files).
    pub uncounted: Skipped,
    /// The paths in the directory, at any depth, that git tracks but has not checked out.
    pub not_checked_out: NotCheckedOut,
    /// Whether a listing of several levels left out entries after those that were wanted.
    #[doc(hidden)]
    pub has_more: bool,
    /// Whether a listing of several levels ran out of time, and went into no later directory.
    #[doc(hidden)]
    pub timed_out: bool,
}

/// One entry of a directory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DirectoryEntry {
    /// The entry's name, without the directory's path. A read's listing also has entries from further
    /// down, such as `main/java`.
    #[serde(with = "form::path")]
    pub name: PathBuf,
    /// Whether the entry is a directory. A symbolic link is not followed, and so never is one.
    pub is_dir: bool,
    /// Whether the entry is a symbolic link.
    pub is_link: bool,
    /// Whether an ignore rule matches the entry.
    pub ignored: bool,
    /// A regular file's size, in bytes.
    pub size: Option<u64>,
    /// When the entry was last modified.
    #[serde(serialize_with = "form::unix_seconds")]
    pub modified: Option<std::time::SystemTime>,
    /// For a directory, how many files it holds at any depth, without ignored ones. `None` if the
    /// directory is ignored or unreadable, or the count was cut short.
    pub files: Option<u64>,
    /// Why the entry's size or count of files says nothing of its real content, if that is so.
    #[serde(skip)]
    pub placeholder: Option<Placeholder>,
}

/// A kind of directory entry whose size, or number of files, says nothing of its real content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placeholder {
    /// The empty directory of a submodule that is not checked out.
    Submodule,
    /// The small pointer file that Git LFS leaves in the place of a file that it has not fetched.
    LfsPointer,
    /// A directory that the system would not list.
    Unreadable,
}

/// How many paths are kept of submodules, of sparse paths and of unlisted directories: enough for
/// the submodules of the largest projects.
pub(super) const SAMPLED_ENTRIES: usize = 200;

/// The paths that git tracks, but has not put on disk. A directory's path ends with a separator.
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
    /// The path as results give it: relative to the root, or absolute outside it.
    pub path: PathBuf,
    /// Whether the worktree lies where the engine may read.
    pub is_readable: bool,
    pub(crate) real: PathBuf,
}
