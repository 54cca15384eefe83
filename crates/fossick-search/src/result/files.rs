//! What glob found.

use std::path::PathBuf;
use std::time::SystemTime;

use serde::Serialize;

use super::{FileCount, Report};
use crate::form;

/// The result of a glob: one page of files, and a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GlobResult {
    /// The matching files on the page that was asked for.
    pub files: Vec<GlobEntry>,
    /// How many files match, on all pages. After a timeout or a cancellation, how many were found.
    pub total: usize,
    /// How many matching files come after this page, by directory, the fullest first. `None` unless
    /// the request asked for [`directories`](crate::Glob::directories).
    pub remaining: Option<Vec<FileCount>>,
    /// How the search ended, and what it left out.
    pub report: Report,
}

/// One file that a glob matched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GlobEntry {
    /// The file's path: relative to the root, or absolute if it is in one of the engine's further
    /// roots.
    #[serde(with = "form::path")]
    pub path: PathBuf,
    /// Whether an ignore rule matches the file, or a directory above it.
    pub ignored: bool,
    /// When the file was last modified. `None` unless the sort needed to know.
    #[serde(serialize_with = "form::unix_seconds")]
    pub modified: Option<SystemTime>,
    /// The file's size, in bytes. `None` when `modified` is.
    pub size: Option<u64>,
}
