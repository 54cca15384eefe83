//! Finding out what a path is, or where it may be if it is missing.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Engine, GlobStream};
use crate::error::{Error, ErrorKind};
use crate::exec::{CancelToken, Stop};
use crate::limits::{SUGGESTIONS, SURVEYED_FILES};
use crate::request::{Glob, Ignored, Sort};
use crate::result::FoundPath;
use crate::select::Scope;

impl Engine {
    /// Says what `path` is, under the policy, and fails as any call that names it would.
    ///
    /// ```
    /// # let engine = fossick_search::Engine::new(env!("CARGO_MANIFEST_DIR"))?;
    /// assert!(engine.look_up("src".as_ref(), &engine.start_clock(None, None))?.is_dir);
    /// # Ok::<(), fossick_search::Error>(())
    /// ```
    pub fn look_up(&self, path: &Path, token: &CancelToken) -> Result<FoundPath, Error> {
        self.resolve(path, &self.new_stop(None, Some(token)))
    }

    /// If `error` says that `path` is missing, adds the places under the root that have its name.
    /// It looks among the first 200,000 files that are not ignored, or hidden from models. If git
    /// has not checked the path out, it says that instead.
    ///
    /// ```
    /// # let engine = fossick_search::Engine::new(env!("CARGO_MANIFEST_DIR"))?;
    /// let (path, token) = ("lib.rs".as_ref(), engine.start_clock(None, None));
    /// let error = engine.look_up(path, &token).unwrap_err();
    /// assert!(engine.explain_missing(path, error, &token).to_string().contains("src"));
    /// # Ok::<(), fossick_search::Error>(())
    /// ```
    pub fn explain_missing(&self, path: &Path, error: Error, token: &CancelToken) -> Error {
        let roots = self.shared().workspace.policy.root_spellings();
        let is_in_a_root = path.is_relative() || roots.iter().any(|root| path.starts_with(root));
        if error.kind() != ErrorKind::NotFound || !is_in_a_root {
            return error;
        }
        let stop = self.new_stop(None, Some(token));
        if let Some(cause) = self.why_not_checked_out(path, &stop) {
            return Error::new(error.kind(), format!("{path:?} is not on disk: {cause}"));
        }
        // A path from Windows has its name after a `\`.
        let slashed = path.to_str().map(|it| PathBuf::from(it.replace('\\', "/")));
        let files = self.survey(Path::new(""), true, token);
        with_places(&error, same_names(slashed.as_deref().unwrap_or(path), files))
    }

    fn why_not_checked_out(&self, path: &Path, stop: &Arc<Stop>) -> Option<String> {
        let given = path.to_owned();
        let (root, below) = self
            .on_worker(stop, move |policy| {
                let path = policy.absolute(&given);
                let root = policy.root_of(&path).unwrap_or(policy.root());
                Ok((root.to_owned(), path.strip_prefix(root).map(Path::to_owned)))
            })
            .ok()?;
        let parts: Option<Vec<_>> = below.as_deref().ok()?.iter().map(|it| it.to_str()).collect();
        let glob = globset::escape(&parts?.join("/"));
        let patterns = vec![format!("./{glob}"), format!("./{glob}/**")];
        let request = Glob { patterns, path: root, skip_agent_ignored: true, ..Glob::new("") };
        let absent = self.not_checked_out(Scope::of_glob(&request), stop.for_part()).wait().ok()?;
        if let Some((submodule, _)) = absent.submodules.iter().next() {
            return Some(format!(
                "the submodule {submodule:?} is not checked out. `git submodule update --init` gets it"
            ));
        }
        let (outside, _) = absent.sparse.iter().next()?;
        Some(format!(
            "{outside:?} is outside git's sparse checkout. `git sparse-checkout add` gets a directory"
        ))
    }

    pub(super) fn resolve(&self, path: &Path, stop: &Arc<Stop>) -> Result<FoundPath, Error> {
        let path = path.to_owned();
        self.on_worker(stop, move |policy| {
            policy.refresh()?;
            let target = policy.resolve(&path)?;
            Ok(FoundPath { is_dir: target.is_dir(), path: target.shown })
        })
    }

    /// The first files under `dir` that are not ignored, in the order of their paths.
    pub(super) fn survey(
        &self,
        dir: &Path,
        skip_agent_ignored: bool,
        token: &CancelToken,
    ) -> GlobStream {
        self.glob_stream(&Glob {
            path: dir.to_owned(),
            sort: Sort::Path,
            ignored: Ignored::Skip,
            skip_agent_ignored,
            limit: Some(SURVEYED_FILES),
            cancel: Some(token.clone()),
            ..Glob::new("**")
        })
    }
}

/// The files and directories that have the name of `missing` in any case, the most alike first.
fn same_names(missing: &Path, files: GlobStream) -> Vec<PathBuf> {
    let Some(name) = missing.file_name() else { return Vec::new() };
    let mut found = BTreeSet::new();
    for file in files.flatten() {
        for path in file.path.ancestors() {
            if path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)) {
                found.insert(path.to_owned());
            }
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_by_cached_key(|path| {
        let same_end = path.iter().rev().zip(missing.iter().rev()).take_while(|(a, b)| a == b);
        let shared = path.iter().filter(|part| missing.iter().any(|it| it == *part));
        (Reverse(same_end.count()), Reverse(shared.count()), path.iter().count())
    });
    found
}

fn with_places(error: &Error, places: Vec<PathBuf>) -> Error {
    let mut message = error.to_string();
    let places = places.iter().map(|path| format!("{path:?}"));
    // The error may have offered some of them as near names.
    let places: Vec<_> = places.filter(|place| !message.contains(place)).collect();
    if !places.is_empty() {
        if !message.ends_with('?') {
            message.push('.');
        }
        let named = &places[..places.len().min(SUGGESTIONS)];
        message += &format!(" That name is at {}", named.join(", "));
        if named.len() < places.len() {
            message += &format!(" and {} more", places.len() - named.len());
        }
    }
    Error::new(error.kind(), message)
}
