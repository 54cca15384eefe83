//! What a git repository adds to ignore rules: its configuration, and the files that it tracks.
//!
//! Every file is read through the policy, whole and up to a limit. No process is started.

mod config;
mod index;
mod index_cache;
mod reftable;
mod worktrees;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::policy::Policy;
pub(crate) use config::{ExcludesFile, GitSettings};
pub(crate) use index::{OptionalPath, Tracked};
pub(crate) use index_cache::GitIndexCache;
pub(crate) use worktrees::{NewWorktrees, is_second_copy, other_worktrees};

/// The names of the directories where version control systems keep their data. These are not
/// searched unless a call names them, and are not counted as skipped.
pub(crate) const VERSION_CONTROL: [&str; 7] =
    [".git", ".hg", ".svn", ".jj", ".bzr", ".sl", ".pijul"];

/// Where git keeps its files for one work tree.
#[derive(Debug)]
pub(crate) struct GitDirs {
    /// The git directory of this work tree alone, which holds git's index and `HEAD`.
    pub(crate) own: PathBuf,
    /// The git directory that all of a repository's worktrees share, which holds the configuration
    /// and `info/exclude`.
    pub(crate) common: PathBuf,
}

impl GitDirs {
    /// Finds the git directories of `work_tree`, which must have a `.git`. In a linked worktree or
    /// a submodule, `.git` is a file that names the directory.
    pub(crate) fn of(policy: &Policy, work_tree: &Path) -> io::Result<Self> {
        let dot_git = work_tree.join(".git");
        if dot_git.is_dir() {
            return Ok(Self { own: dot_git.clone(), common: dot_git });
        }
        let own = named_dir(policy, work_tree)?.canonicalize()?;
        let common = match policy.read_ignore_or_git_file(&own.join("commondir")) {
            Ok(common) => own.join(common.trim_end()).canonicalize()?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => own.clone(),
            Err(error) => return Err(error),
        };
        Ok(Self { own, common })
    }
}

/// The git directory that the `.git` file in `work_tree` names, in its `gitdir:` line.
fn named_dir(policy: &Policy, work_tree: &Path) -> io::Result<PathBuf> {
    let pointer = policy.read_ignore_or_git_file(&work_tree.join(".git"))?;
    let dir = pointer.lines().next().and_then(|line| line.strip_prefix("gitdir: "));
    Ok(work_tree.join(dir.ok_or(io::ErrorKind::NotFound)?))
}

/// A git repository's directories, settings and tracked paths, as one call sees them.
pub(crate) struct Repository {
    dirs: GitDirs,
    pub(crate) settings: GitSettings,
    /// The paths that git tracks. They are read only once an ignore rule of git's matches
    /// something, which many searches never see.
    tracked: OnceLock<io::Result<Arc<Tracked>>>,
}

impl Repository {
    pub(crate) fn new(dirs: GitDirs, settings: GitSettings) -> Self {
        Self { dirs, settings, tracked: OnceLock::new() }
    }

    pub(crate) fn index_path(&self) -> PathBuf {
        self.dirs.own.join("index")
    }

    pub(crate) fn tracked(
        &self,
        policy: &Policy,
        cache: &GitIndexCache,
    ) -> Result<&Tracked, &io::Error> {
        self.tracked.get_or_init(|| cache.get(policy, &self.dirs.own, &self.settings)).as_deref()
    }
}
