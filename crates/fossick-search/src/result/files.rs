//! What glob found.

use std::path::PathBuf;
use std::time::SystemTime;

use serde::Serialize;

use super::{FileCount, Report};
use crate::form;

/// All that a collected glob found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GlobResult {
    /// The page that was asked for.
    pub files: Vec<GlobEntry>,
    /// How many files match, on all pages. After a timeout or a cancellation, how many were found.
    pub total: usize,
    /// Where the files after the page are, the fullest directory first. `None` unless the request
    /// asked for [`directories`](crate::Glob::directories).
    pub remaining: Option<Vec<FileCount>>,
    /// How the search ended, and what it left out.
    pub report: Report,
}

/// One listed file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GlobEntry {
    /// Relative to the root, or absolute in a further root.
    #[serde(with = "form::path")]
    pub path: PathBuf,
    /// Whether an ignore rule names it, or a directory above it.
    pub ignored: bool,
    /// When it last changed, if the sort needed to know.
    #[serde(serialize_with = "super::form::unix_seconds")]
    pub modified: Option<SystemTime>,
}
