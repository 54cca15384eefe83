//! Which files to list.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::exec::CancelToken;
use crate::form;

/// A search of file names. Start from [`Glob::new`], and set what differs:
///
/// ```
/// use fossick_search::{Glob, Sort};
///
/// let request = Glob { sort: Sort::Path, limit: Some(20), ..Glob::new("src/**/*.rs") };
/// ```
///
/// With serde, any field may be left out, `timeout` is in seconds, and there is no `cancel`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default = "defaults", deny_unknown_fields)]
pub struct Glob {
    /// The globs. A file is listed if it matches one of these, and none that starts with `!`. One with no `/`
    /// matches a name at any depth.
    pub patterns: Vec<String>,
    /// The directory that the patterns are relative to. Default: the root.
    #[serde(with = "form::path")]
    pub path: PathBuf,
    /// Ignore case, but not in `path` or in the literal directory that an absolute pattern starts with.
    pub ignore_case: bool,
    /// Also report the directories that match, and those that hold the files after the page.
    pub directories: bool,
    /// The order of the files. Default: newest first.
    pub sort: Sort,
    /// Where ignored files go. Default: last.
    pub ignored: Ignored,
    /// List hidden files. Default: `true`.
    pub hidden: bool,
    /// Pass over the repository's linked git worktrees, unless they are named.
    pub skip_worktrees: bool,
    /// Pass over what `.cursorignore` and its like hide, unless `path` names it.
    pub skip_agent_ignored: bool,
    /// How many files to pass over.
    pub offset: usize,
    /// The most files to return. Default: all.
    pub limit: Option<usize>,
    /// Fail as [`TooLarge`](crate::ErrorKind::TooLarge) if the directories to be walked hold more
    /// entries than this. Default: no limit.
    pub max_entries: Option<usize>,
    /// Replaces the engine's timeout.
    #[serde(with = "form::optional_seconds")]
    pub timeout: Option<Duration>,
    /// Lets another thread end the call.
    #[serde(skip)]
    pub cancel: Option<CancelToken>,
}

/// The order of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    /// By path: by the bytes of each component, so that `a/z` comes before `a-b`.
    Path,
    /// Newest first, with ties by path.
    Modified,
}

/// What glob does with the files that ignore rules name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ignored {
    /// List ignored files after the others, and walk their directories last.
    #[default]
    Last,
    /// List ignored files among the others.
    Mixed,
    /// Leave ignored files out.
    Skip,
}

/// The value from which serde takes the fields that are not given.
fn defaults() -> Glob {
    Glob { patterns: Vec::new(), ..Glob::new("") }
}

impl Glob {
    /// A search of the root for all the files that match `pattern`, newest first.
    pub fn new(pattern: impl Into<String>) -> Self {
        Self {
            patterns: vec![pattern.into()],
            path: PathBuf::new(),
            ignore_case: false,
            directories: false,
            sort: Sort::Modified,
            ignored: Ignored::Last,
            hidden: true,
            skip_worktrees: false,
            skip_agent_ignored: false,
            offset: 0,
            limit: None,
            max_entries: None,
            timeout: None,
            cancel: None,
        }
    }
}
