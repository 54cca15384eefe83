//! The other checkouts of the root's repository. An agent may move into one while its engine stays.

use std::path::PathBuf;

use super::Engine;
use crate::error::Error;
use crate::exec::CancelToken;
use crate::git::other_worktrees;
use crate::policy::Policy;
use crate::result::Worktree;

impl Engine {
    /// The linked worktrees of the root's repository, newest first, whether they are ignored or not.
    /// One that holds the root, or that `deny` covers, is left out.
    #[doc(hidden)]
    pub fn worktrees(&self, token: &CancelToken) -> Result<Vec<Worktree>, Error> {
        self.on_worker(token, |policy| Ok(describe(policy, other_worktrees(policy))))
    }

    /// Makes each later call look for [`new_worktrees`](Self::new_worktrees), at the cost of one
    /// stat. The first use notes those that exist already, on the calling thread.
    #[doc(hidden)]
    pub fn track_worktrees(&self) {
        let workspace = &self.shared().workspace;
        workspace.new_worktrees.start(&workspace.policy);
    }

    /// The worktrees that calls have seen appear, and that have not been
    /// [marked as known](Self::mark_worktrees_as_known). It makes no system call.
    #[doc(hidden)]
    pub fn new_worktrees(&self) -> Vec<Worktree> {
        let workspace = &self.shared().workspace;
        describe(&workspace.policy, workspace.new_worktrees.get())
    }

    /// Whether there may be [`worktrees`](Self::worktrees): false if the latest call saw none. This
    /// makes no system call.
    #[doc(hidden)]
    pub fn may_have_worktrees(&self) -> bool {
        !self.shared().workspace.new_worktrees.has_found_none()
    }

    /// Takes `worktrees` out of the [`new_worktrees`](Self::new_worktrees).
    #[doc(hidden)]
    pub fn mark_worktrees_as_known(&self, worktrees: &[Worktree]) {
        let paths = worktrees.iter().map(|worktree| worktree.real.clone());
        self.shared().workspace.new_worktrees.mark_as_known(paths);
    }
}

fn describe(policy: &Policy, paths: Vec<PathBuf>) -> Vec<Worktree> {
    let describe = |real: PathBuf| Worktree {
        path: policy.shown(&real),
        is_readable: policy.allows(&real, true),
        real,
    };
    paths.into_iter().map(describe).collect()
}
