//! Selects the files that a call covers, in the order of the answer.
//!
//! [`roots`] finds where to start. The [`walker`] lists a directory from the tree, and [`entries`] goes
//! through it. [`entry`] applies the policy, the caller's globs, the [`hiding`] and the ignore rules to
//! each name. For a search, [`candidates`] then asks the index whether the file could match, and
//! [`sums`] pass over whole subtrees that have no candidate. A search that stands in for rg or grep
//! goes through [`emulated_entry`] in place of [`entry`].
//!
//! The walk is cut into [`WalkTask`]s that can run on any thread. Each gives a [`Selection`]: files,
//! and tasks for the subdirectories between them. Nothing here runs a task, or reads a file's text.

mod candidates;
mod dir;
mod emulated_entry;
mod emulated_rules;
mod entries;
mod entry;
mod file;
#[cfg(target_os = "linux")]
mod file_name;
mod hiding;
mod ignore_files;
mod ignores;
mod name_filter;
mod nested_roots;
mod not_checked_out;
mod repository;
mod roots;
mod scope;
mod subdirs;
mod sums;
mod walker;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Error;
use crate::git::{GitIndexCache, NewWorktrees};
use crate::index::Indexer;
use crate::policy::Policy;
use crate::result::{Counts, SkipReason};
use crate::tree::Tree;
pub(crate) use candidates::Candidates;
pub(crate) use file::{FileOpener, SelectedFile, skip_reason};
#[cfg(target_os = "linux")]
pub(crate) use file_name::FileName;
pub(crate) use scope::Scope;
pub(crate) use walker::{WalkTask, Walker};

/// What an engine knows of its files: the policy, the cache and git's state. Every call selects
/// from this.
pub(crate) struct Workspace {
    pub(crate) policy: Arc<Policy>,
    pub(crate) tree: Arc<Tree>,
    pub(crate) indexer: Arc<Indexer>,
    pub(crate) git_indexes: GitIndexCache,
    pub(crate) new_worktrees: NewWorktrees,
}

impl Workspace {
    /// The first stage of a call: takes in the changes since the last one. What no event covers is
    /// checked later with a stat, when the walk reaches it.
    pub(crate) fn refresh(&self) -> Result<(), Error> {
        let _span = tracing::debug_span!("refresh").entered();
        self.policy.refresh()?;
        self.new_worktrees.refresh(&self.policy);
        let has_doubts = self.tree.refresh(&self.policy);
        self.indexer.refresh(has_doubts);
        Ok(())
    }
}

/// The files, counts and further tasks that one task of a walk gives, in the order of the answer.
#[derive(Default)]
pub(crate) struct Selection(pub(crate) Vec<Selected>);

/// One item that a task of a walk gives.
pub(crate) enum Selected {
    File(SelectedFile),
    /// Counts of the entries that were skipped, and of the files that the index ruled out.
    Counts(Counts),
    /// A further task of the walk, whose files belong at this place in the answer.
    Task(WalkTask),
    /// A further task of the walk, whose files belong after all others.
    DeferredTask(WalkTask),
}

impl Selection {
    #[inline]
    fn push(&mut self, selected: Selected) {
        self.0.push(selected);
    }

    fn append(&mut self, later: Self) {
        for selected in later.0 {
            match selected {
                Selected::Counts(counts) => self.counts().append(counts),
                other => self.push(other),
            }
        }
    }

    fn skip(&mut self, reason: SkipReason, path: impl FnOnce() -> PathBuf) {
        self.counts().skip(reason, path);
    }

    fn skip_ignored(&mut self, is_dir: bool, path: impl FnOnce() -> PathBuf) {
        if is_dir {
            self.counts().skipped().add_ignored_directory(path());
        } else {
            self.skip(SkipReason::Ignored, path);
        }
    }

    /// Reports that the file of rules at `path` could not be used, unless its name is denied.
    fn add_unusable_file(&mut self, policy: &Policy, path: &Path) {
        let named = policy.absolute(path);
        if !policy.deny().covers(&named, false) {
            self.counts().skipped().add_unusable_file(policy.shown(&named));
        }
    }

    /// The counts at the end of the selection, to which skipped entries are added. They are made if
    /// they are missing.
    #[inline]
    fn counts(&mut self) -> &mut Counts {
        if !matches!(self.0.last(), Some(Selected::Counts(_))) {
            self.0.push(Selected::Counts(Counts::default()));
        }
        match self.0.last_mut() {
            Some(Selected::Counts(counts)) => counts,
            _ => unreachable!("they were just added"),
        }
    }
}
