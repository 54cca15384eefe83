//! What a search could not reach, though a person would expect it to. These calls explain an empty
//! answer, so that other answers need not pay for finding out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Engine;
use super::list::{Action, ListWork};
use super::page::Pager;
use crate::error::{Error, ErrorKind};
use crate::exec::{CancelToken, Stop};
use crate::policy::Policy;
use crate::request::{Glob, Grep};
use crate::result::{End, NotCheckedOut};
use crate::select::Scope;

/// A running search for what git has not checked out. The caller can ask other things meanwhile.
pub struct NotCheckedOutSearch(Pager<ListWork>);

impl NotCheckedOutSearch {
    /// Waits for the answer.
    pub fn wait(mut self) -> Result<NotCheckedOut, Error> {
        // The only items are the files that the request names.
        while self.0.next_item()?.is_some() {}
        let report = self.0.report();
        if report.end != End::Complete {
            return Err(super::job::unfinished(report.end));
        }
        Ok(report.skipped.not_checked_out)
    }
}

impl std::fmt::Debug for NotCheckedOutSearch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NotCheckedOutSearch").finish_non_exhaustive()
    }
}

impl Engine {
    /// Starts to find what git has not checked out, of all that `request` would otherwise search.
    #[doc(hidden)]
    pub fn not_checked_out_for_grep(&self, request: &Grep) -> NotCheckedOutSearch {
        let stop = self.new_stop(request.timeout, request.cancel.as_ref());
        self.not_checked_out(Scope::of_grep(request), stop)
    }

    /// Starts to find what git has not checked out, of all that `request` would otherwise list.
    #[doc(hidden)]
    pub fn not_checked_out_for_glob(&self, request: &Glob) -> NotCheckedOutSearch {
        let stop = self.new_stop(request.timeout, request.cancel.as_ref());
        self.not_checked_out(Scope::of_glob(request), stop)
    }

    /// What git has not checked out at or below `path`, which need not exist.
    #[doc(hidden)]
    pub fn not_checked_out_at(&self, path: &Path, token: &CancelToken) -> Option<NotCheckedOut> {
        let given = path.to_owned();
        let split_at_root = move |policy: &Policy| {
            let path = policy.absolute(&given);
            let root = policy.root_of(&path).unwrap_or(policy.root());
            Ok((root.to_owned(), path.strip_prefix(root).map(Path::to_owned)))
        };
        let (root, below) = self.on_worker(token, split_at_root).ok()?;
        let parts: Option<Vec<_>> = below.as_deref().ok()?.iter().map(|it| it.to_str()).collect();
        let glob = globset::escape(&parts?.join("/"));
        let request = Glob {
            patterns: vec![format!("./{glob}"), format!("./{glob}/**")],
            path: root,
            skip_agent_ignored: true,
            cancel: Some(token.clone()),
            ..Glob::new("")
        };
        self.not_checked_out_for_glob(&request).wait().ok()
    }

    pub(super) fn not_checked_out(&self, scope: Scope, stop: Arc<Stop>) -> NotCheckedOutSearch {
        let (workspace, scope) = (self.shared().workspace.clone(), scope.for_not_checked_out());
        NotCheckedOutSearch(Pager::start(self, stop, move |stop, context| {
            ListWork::set_up(&workspace, scope, Action::List, stop, context)
        }))
    }

    /// Narrows `links`, which `request` did not follow, to the ones whose targets it has not
    /// searched under another name.
    #[doc(hidden)]
    pub fn links_to_unsearched(
        &self,
        request: &Grep,
        mut links: Vec<PathBuf>,
    ) -> Result<Vec<PathBuf>, Error> {
        let stop = self.new_stop(request.timeout, request.cancel.as_ref());
        let (paths, stop_on_worker) = (request.paths.clone(), stop.clone());
        let is_filtered = Scope::of_grep(request).is_filtered();
        self.on_worker(stop.token(), move |policy| {
            // A filter may select a file by the link's name, and not by its own.
            let searched =
                if is_filtered { Vec::new() } else { real_paths(policy, &paths, &stop_on_worker)? };
            links.retain(|link| match policy.resolve(link) {
                Ok(target) => !searched.iter().any(|path| target.real.starts_with(path)),
                Err(error) => error.kind() == ErrorKind::Denied,
            });
            Ok(links)
        })
    }
}

fn real_paths(policy: &Policy, paths: &[PathBuf], stop: &Stop) -> Result<Vec<PathBuf>, Error> {
    if paths.is_empty() {
        return Ok(vec![policy.resolve(Path::new(""))?.real]);
    }
    let mut real = Vec::new();
    for path in paths {
        stop.check_deadline()?;
        real.push(policy.resolve(path)?.real);
    }
    Ok(real)
}
