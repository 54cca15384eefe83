//! What a git repository adds to ignore rules: its configuration, and the files that it tracks.
//!
//! Every file is read through the policy, whole and up to a limit. No process is started.

mod config;
mod index;
mod index_cache;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::error::is_out_of_descriptors;
use crate::policy::Policy;
pub(crate) use config::{ExcludesFile, Settings};
pub(crate) use index::Tracked;
pub(crate) use index_cache::GitIndexCache;

/// The own directories of git and its like. They are not searched unless they are named, and not
/// counted as skipped.
pub(crate) const VERSION_CONTROL: [&str; 7] =
    [".git", ".hg", ".svn", ".jj", ".bzr", ".sl", ".pijul"];

/// Where git keeps its files for one work tree.
#[derive(Debug)]
pub(crate) struct GitDirs {
    /// Holds the index and `HEAD`.
    pub(crate) own: PathBuf,
    /// Holds the configuration and `info/exclude`. Linked worktrees share it.
    pub(crate) common: PathBuf,
}

impl GitDirs {
    /// `work_tree` has a `.git`. In a linked worktree or a submodule, that is a file which names
    /// the directory.
    pub(crate) fn of(policy: &Policy, work_tree: &Path) -> io::Result<Self> {
        let dot_git = work_tree.join(".git");
        if dot_git.is_dir() {
            return Ok(Self { own: dot_git.clone(), common: dot_git });
        }
        let own = named_dir(policy, work_tree)?.canonicalize()?;
        let common = match policy.read_setting(&own.join("commondir")) {
            Ok(common) => own.join(common.trim_end()).canonicalize()?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => own.clone(),
            Err(error) => return Err(error),
        };
        Ok(Self { own, common })
    }
}

/// The directory that the `.git` file in `work_tree` names.
fn named_dir(policy: &Policy, work_tree: &Path) -> io::Result<PathBuf> {
    let pointer = policy.read_setting(&work_tree.join(".git"))?;
    let dir = pointer.lines().next().and_then(|line| line.strip_prefix("gitdir: "));
    Ok(work_tree.join(dir.ok_or(io::ErrorKind::NotFound)?))
}

/// One repository, for one call.
pub(crate) struct Repository {
    dirs: GitDirs,
    pub(crate) settings: Settings,
    /// Read when git's rules first ignore something, which many searches never see.
    tracked: OnceLock<io::Result<Arc<Tracked>>>,
}

impl Repository {
    pub(crate) fn new(dirs: GitDirs, settings: Settings) -> Self {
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

/// Whether `dir` is a linked worktree of the repository that it lies in, and so a second copy of
/// the same project.
pub(crate) fn is_nested_worktree(policy: &Policy, dir: &Path) -> io::Result<bool> {
    let Some(outer_tree) = dir.ancestors().skip(1).find(|it| it.join(".git").exists()) else {
        return Ok(false);
    };
    match is_worktree_of(policy, dir, outer_tree) {
        Err(error) if !is_out_of_descriptors(&error) => Ok(false),
        checked => checked,
    }
}

fn is_worktree_of(policy: &Policy, dir: &Path, outer_tree: &Path) -> io::Result<bool> {
    let (outer, own) = (GitDirs::of(policy, outer_tree)?, named_dir(policy, dir)?);
    let record = outer.common.join("worktrees").join(own.file_name().unwrap_or_default());
    let record = record.canonicalize()?;
    if own.canonicalize().ok().as_ref() != Some(&record) {
        // Git's absolute paths are stale once the project has been copied, or mounted elsewhere.
        // The end of the recorded path still tells.
        let recorded = policy.read_setting(&record.join("gitdir"))?;
        let below = dir.strip_prefix(outer_tree).unwrap_or(dir);
        if !Path::new(recorded.trim_end()).ends_with(below.join(".git")) {
            return Ok(false);
        }
    }
    // Around a bare repository, the worktrees are all that there is to search.
    let is_bare = outer.own == outer.common && Settings::read(policy, Some(&outer))?.is_bare;
    Ok(!is_bare)
}
