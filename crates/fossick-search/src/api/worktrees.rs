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
    ///
    /// ```
    /// # let root = tempfile::tempdir().unwrap();
    /// let engine = fossick_search::Engine::new(root.path())?;
    /// assert!(engine.worktrees(&engine.start_clock(None, None))?.is_empty());
    /// # Ok::<(), fossick_search::Error>(())
    /// ```
    pub fn worktrees(&self, token: &CancelToken) -> Result<Vec<Worktree>, Error> {
        self.on_worker(&self.new_stop(None, Some(token)), |policy| {
            Ok(describe(policy, other_worktrees(policy)))
        })
    }

    /// From now on, each call looks for [`new_worktrees`](Self::new_worktrees), at the cost of one
    /// stat. The first use notes those that exist already, on the calling thread.
    pub fn track_worktrees(&self) {
        let workspace = &self.shared().workspace;
        workspace.new_worktrees.start(&workspace.policy);
    }

    /// The worktrees that calls have seen appear, and that have not been
    /// [marked as known](Self::mark_worktrees_as_known). It makes no system call.
    pub fn new_worktrees(&self) -> Vec<Worktree> {
        let workspace = &self.shared().workspace;
        describe(&workspace.policy, workspace.new_worktrees.get())
    }

    /// False if the latest call has shown that there are no [`worktrees`](Self::worktrees). It makes
    /// no system call.
    pub fn may_have_worktrees(&self) -> bool {
        !self.shared().workspace.new_worktrees.has_found_none()
    }

    /// Takes `worktrees` out of the [`new_worktrees`](Self::new_worktrees).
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
