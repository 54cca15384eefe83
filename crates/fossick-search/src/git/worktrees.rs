//! Linked worktrees: telling a second copy of a project, and listing those of the root's repository.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::SystemTime;

use super::{GitDirs, GitSettings, named_dir};
use crate::error::is_out_of_descriptors;
use crate::limits::{RACY_WINDOW, WORKTREES};
use crate::lock::lock;
use crate::policy::Policy;

/// Whether `dir` is a linked worktree, and so a second copy, of the repository that it lies in or of
/// one that is checked out in the same root, such as a submodule.
pub(crate) fn is_second_copy(policy: &Policy, dir: &Path) -> io::Result<bool> {
    let or_false = |checked: io::Result<bool>| match checked {
        Err(error) if !is_out_of_descriptors(&error) => Ok(false),
        checked => checked,
    };
    if let Some(outer_tree) = dir.ancestors().skip(1).find(|it| it.join(".git").exists())
        && or_false(is_worktree_of(policy, dir, outer_tree))?
    {
        return Ok(true);
    }
    or_false(has_main_tree_in_root(policy, dir))
}

fn is_worktree_of(policy: &Policy, dir: &Path, outer_tree: &Path) -> io::Result<bool> {
    let (outer, own) = (GitDirs::of(policy, outer_tree)?, named_dir(policy, dir)?);
    let record = outer.common.join("worktrees").join(own.file_name().unwrap_or_default());
    let record = record.canonicalize()?;
    if own.canonicalize().ok().as_ref() != Some(&record) {
        // Git's absolute paths are stale once the project has been copied, or mounted elsewhere.
        // The end of the recorded path still tells.
        let recorded = policy.read_ignore_or_git_file(&record.join("gitdir"))?;
        let below = dir.strip_prefix(outer_tree).unwrap_or(dir);
        if !Path::new(recorded.trim_end()).ends_with(below.join(".git")) {
            return Ok(false);
        }
    }
    // Around a bare repository, the worktrees are all that there is to search.
    let is_bare = outer.own == outer.common && GitSettings::read(policy, Some(&outer))?.is_bare;
    Ok(!is_bare)
}

fn has_main_tree_in_root(policy: &Policy, dir: &Path) -> io::Result<bool> {
    let (GitDirs { own, common }, Some(root)) = (GitDirs::of(policy, dir)?, policy.root_of(dir))
    else {
        return Ok(false);
    };
    if own == common {
        return Ok(false);
    }
    let settings =
        GitSettings::read(policy, Some(&GitDirs { own: common.clone(), common: common.clone() }))?;
    if settings.is_bare {
        return Ok(false);
    }
    let main_tree =
        common.join(settings.work_tree.unwrap_or_else(|| "..".into())).canonicalize()?;
    // A submodule that is not checked out has no `.git`, and then the worktree is the only copy.
    Ok(main_tree.starts_with(root)
        && GitDirs::of(policy, &main_tree)?.own.canonicalize()? == common)
}

/// The directory in which the root's repository has a record of each linked worktree, or would have
/// after a `git init`.
fn records_dir(policy: &Policy) -> PathBuf {
    let work_tree = policy.root().ancestors().find(|dir| dir.join(".git").exists());
    match work_tree.map(|work_tree| GitDirs::of(policy, work_tree)) {
        Some(Ok(dirs)) => dirs.common.join("worktrees"),
        _ => policy.root().join(".git/worktrees"),
    }
}

/// The real paths of the linked worktrees of the root's repository, newest first, but for one that
/// holds the root.
pub(crate) fn other_worktrees(policy: &Policy) -> Vec<PathBuf> {
    recorded_in(policy, &records_dir(policy))
}

fn recorded_in(policy: &Policy, records: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for record in records.read_dir().into_iter().flatten().flatten().take(WORKTREES) {
        let pointer = record.path().join("gitdir");
        if let Ok(dot_git) = policy.read_ignore_or_git_file(&pointer)
            && let dot_git = record.path().join(dot_git.trim_end())
            && policy.is_safe_to_look_at(&dot_git)
            && let Ok(dot_git) = dot_git.canonicalize()
            && let Some(work_tree) = dot_git.parent()
            && !policy.root().starts_with(work_tree)
            && !policy.deny().covers(work_tree, true)
            && policy.is_agent_denied(work_tree, true) == Ok(false)
        {
            found.push((Reverse(modified(&pointer)), work_tree.to_owned()));
        }
    }
    found.sort();
    found.into_iter().map(|(_, work_tree)| work_tree).collect()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// Notices the worktrees that appear while an engine lives. Until it is started, it costs nothing.
#[derive(Default)]
pub(crate) struct NewWorktrees {
    records: OnceLock<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The modification time of git's `worktrees` directory when `current` was read; `Some(None)`
    /// if it did not exist. `None` if it must be read again.
    read_at: Option<Option<SystemTime>>,
    current: Vec<PathBuf>,
    known: BTreeSet<PathBuf>,
}

impl NewWorktrees {
    pub(crate) fn start(&self, policy: &Policy) {
        self.records.get_or_init(|| {
            let records = records_dir(policy);
            lock(&self.state).known.extend(recorded_in(policy, &records));
            records
        });
    }

    /// Brings the list of worktrees up to date. This costs one stat, unless a worktree has just
    /// been added or removed.
    pub(crate) fn refresh(&self, policy: &Policy) {
        let Some(records) = self.records.get() else { return };
        let changed = modified(records);
        if lock(&self.state).read_at == Some(changed) {
            return;
        }
        // Git fills a record in after it has made the record's directory.
        let is_settled = changed.is_none_or(|time| time < policy.hooks.now() - RACY_WINDOW);
        let current = recorded_in(policy, records);
        let mut state = lock(&self.state);
        state.known.retain(|known| current.contains(known));
        state.read_at = if is_settled { Some(changed) } else { None };
        state.current = current;
    }

    /// The worktrees that are not yet marked as known, newest first.
    pub(crate) fn get(&self) -> Vec<PathBuf> {
        let state = lock(&self.state);
        state.current.iter().filter(|path| !state.known.contains(*path)).cloned().collect()
    }

    /// Whether the latest refresh found no worktrees at all, new or known.
    pub(crate) fn has_found_none(&self) -> bool {
        let state = lock(&self.state);
        state.read_at.is_some() && state.current.is_empty()
    }

    pub(crate) fn mark_as_known(&self, worktrees: impl IntoIterator<Item = PathBuf>) {
        lock(&self.state).known.extend(worktrees);
    }
}
