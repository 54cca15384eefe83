//! Paths outside the roots: learning that a request needs one, and allowing some for one call.

use std::path::{Path, PathBuf};

use fossick_text::plain_path;

use super::{Engine, Threads};
use crate::error::Error;
use crate::exec::CancelToken;
use crate::policy::resolved_as_far_as_possible;
use crate::request::{Glob, Grep};
use crate::select::{Scope, Walker};

impl Engine {
    /// Fails as `request` would for its paths and globs, but searches nothing.
    #[doc(hidden)]
    pub fn check_grep_paths(&self, request: &Grep, token: &CancelToken) -> Result<(), Error> {
        self.check_scope(Scope::of_grep(request), token)
    }

    /// Fails as `request` would for its path and patterns, but lists nothing.
    #[doc(hidden)]
    pub fn check_glob_paths(&self, request: &Glob, token: &CancelToken) -> Result<(), Error> {
        self.check_scope(Scope::of_glob(request), token)
    }

    fn check_scope(&self, scope: Scope, token: &CancelToken) -> Result<(), Error> {
        let (workspace, stop) = (self.shared().workspace.clone(), self.new_stop(None, Some(token)));
        self.run(token, Threads::Workers, move |_| {
            workspace.refresh()?;
            Walker::new(&workspace, scope, &stop).map(drop)
        })
    }

    /// Where a path that was refused as [outside](crate::Hint::Outside) leads, whether or not it exists.
    /// `None` if `deny` covers that.
    #[doc(hidden)]
    pub fn resolve_outside(
        &self,
        path: &Path,
        token: &CancelToken,
    ) -> Result<Option<PathBuf>, Error> {
        let path = path.to_owned();
        self.on_worker(token, move |policy| {
            let real = if policy.is_safe_to_look_at(&path) {
                resolved_as_far_as_possible(&path)
            } else {
                None
            };
            let real = real.unwrap_or(path);
            Ok(if policy.deny().covers(&real, false) {
                None
            } else {
                Some(plain_path(&real).into())
            })
        })
    }
}
