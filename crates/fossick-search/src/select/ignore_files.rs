//! Finding and reading the files that ignore rules come from.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dir::PendingDir;
use super::ignores::{IGNORE_FILES_BY_SOURCE, Ignores, Ignoring, RulesOrigin};
use super::scope::OnIgnored;
use super::{Selection, Workspace, skip_reason};
use crate::error::Error;
use crate::exec::Stop;
use crate::pattern::glob::{Rules, dir_bytes};
use crate::policy::{REPOSITORY_NAMES, Target, read_rules_text};
use crate::request::IgnoreSources;
use crate::result::{Failure, SkipReason};
use crate::sys::{DirHandle, DirOpener, Kind, may_be_mounted};
use crate::tree::ListedDir;

/// Finds the ignore rules of each directory in one call's walk, and asks git what it tracks.
pub(super) struct IgnoreReader {
    pub(super) workspace: Arc<Workspace>,
    pub(super) stop: Arc<Stop>,
    pub(super) on_ignored: OnIgnored,
    /// The kinds of file that an emulation reads. `None` if all are read, and git is asked too.
    pub(super) sources: Option<IgnoreSources>,
    /// The directory of a shell command, which counts as the root.
    pub(super) work_dir: Option<PathBuf>,
}

/// The ignore rules that the start of a walk inherits from the directories above it.
pub(super) struct IgnoresAbove {
    pub(super) ignores: Arc<Ignores>,
    /// Whether those rules ignore the start of the walk, or a directory above it.
    pub(super) is_ignored: bool,
}

/// A directory whose ignore files are read.
struct RulesDir<'a> {
    real: &'a Path,
    /// The path as results spell it. `None` for a directory above the walk.
    shown: Option<&'a Path>,
    is_in_root: bool,
}

impl Drop for IgnoreReader {
    fn drop(&mut self) {
        self.workspace.git_indexes.end_walk();
    }
}

impl IgnoreReader {
    /// The ignore rules in force inside `dir`, if the tree can give them with no system call.
    pub(super) fn ignores_without_io(
        &self,
        dir: &PendingDir,
        listed: &ListedDir,
    ) -> Option<Arc<Ignores>> {
        let mut ignores = dir.inherited.ignores.clone();
        if self.on_ignored == OnIgnored::Disregard || dir.inherited.is_ignored {
            return Some(ignores);
        }
        for (index, name) in listed.listing.dotted() {
            if REPOSITORY_NAMES.iter().any(|it| name == *it) {
                return None;
            }
            if let Some((_, source)) = IGNORE_FILES_BY_SOURCE.iter().find(|(it, _)| *it == name)
                && self.reads(*source, &ignores, true)
            {
                let rules = listed.validated.as_ref()?.rules_if_watched(index)?;
                if self.sources.is_some() && rules.has_errors() {
                    return None;
                }
                let base_len = dir_bytes(&dir.location.real).len();
                Arc::make_mut(&mut ignores).add(rules, *source, base_len).ok()?;
            }
        }
        Some(ignores)
    }

    /// The ignore rules in force inside `dir`: the inherited ones, and those of its own ignore
    /// files.
    pub(super) fn ignores_in(
        &self,
        dir: &PendingDir,
        listed: &ListedDir,
        handle: Option<&DirHandle>,
        selection: &mut Selection,
    ) -> Result<Arc<Ignores>, Error> {
        if let Some(ignores) = self.ignores_without_io(dir, listed) {
            return Ok(ignores);
        }
        let (listing, path) = (&listed.listing, &dir.location.real);
        let kind_of = |name: &str| Some(listing.kind(listing.find(name.as_ref())?));
        let load = |name: &str| self.load_rules(dir, listed, handle, name.as_ref());
        let place = RulesDir { real: path, shown: Some(&dir.location.shown), is_in_root: true };
        self.add_rules_of(place, &dir.inherited.ignores, kind_of, load, selection)
    }

    /// The rules of the ignore file `name`: from the tree if it has not changed, or else from disk.
    fn load_rules(
        &self,
        dir: &PendingDir,
        listed: &ListedDir,
        handle: Option<&DirHandle>,
        name: &OsStr,
    ) -> io::Result<Arc<Rules>> {
        let (Workspace { policy, tree, indexer, .. }, path) =
            (&*self.workspace, &dir.location.real);
        let index = listed.listing.find(name).ok_or(io::ErrorKind::NotFound)?;
        if listed.listing.kind(index) != Kind::File {
            return self.parse_rules(policy.read_ignore_or_git_file(&path.join(name)));
        }
        if let Some(rules) = listed.validated.as_ref().and_then(|dir| dir.rules_if_watched(index)) {
            return Ok(rules);
        }
        let opened;
        let handle = match handle {
            Some(handle) => handle,
            None => {
                opened = policy.open_dir(path, false)?;
                &opened
            }
        };
        let read =
            || self.parse_rules(policy.open_file(handle, path, name).and_then(read_rules_text));
        let Some(validated) = &listed.validated else { return read() };
        let record = validated.node.record(index);
        let Some(record) = record.filter(|it| policy.stat(handle, name).ok() == Some(it.stamp))
        else {
            indexer.enqueue(
                &validated.node,
                index,
                indexer.persistence.priority_in(path, dir.inherited.priority),
            );
            return read();
        };
        validated.note_checked(index, || may_be_mounted(handle, name));
        if let Some(rules) = validated.rules(record) {
            return Ok(rules);
        }
        let rules = read()?;
        // The stamp of any other record could miss a store through a mapping.
        if record.id().is_some() {
            validated.keep_rules(record, &rules, &tree.budget);
        }
        Ok(rules)
    }

    /// Reads the rules of every directory above `target`.
    ///
    /// Rules stop applying below what they ignore, so that naming `out` searches all of `out`.
    /// Without `overrides_rules`, they go on for the untracked files of a tracked directory.
    pub(super) fn ignores_above(
        &self,
        target: &Target,
        overrides_rules: bool,
        selection: &mut Selection,
    ) -> Result<IgnoresAbove, Error> {
        let policy = &self.workspace.policy;
        let root = match &self.work_dir {
            Some(dir) if target.real.starts_with(dir) => dir,
            Some(_) => &target.real,
            None => policy.root_of(&target.real).unwrap_or(&target.real),
        };
        let (mut ignores, mut is_ignored) = (Arc::new(Ignores::new(self.sources)), false);
        let mut dirs = DirOpener::default();
        let ancestors: Vec<_> = target.real.ancestors().collect();
        for (height, &[child, dir]) in ancestors.array_windows().enumerate().rev() {
            self.stop.check()?;
            let names = policy.ignore_files_in(&mut dirs, dir);
            if let Err(error) = &names {
                skip_reason(error, || target.shown.clone())?;
            }
            let names = names.unwrap_or_default();
            let kind_of = |name: &str| names.kind_of(name);
            let load =
                |name: &str| self.parse_rules(policy.read_ignore_or_git_file(&dir.join(name)));
            let is_in_root = dir.starts_with(root);
            if self.sources.is_none_or(|sources| sources.parents) {
                let place = RulesDir { real: dir, shown: None, is_in_root };
                ignores = self.add_rules_of(place, &ignores, kind_of, load, selection)?;
            } else if REPOSITORY_NAMES.iter().any(|name| kind_of(name).is_some()) {
                Arc::make_mut(&mut ignores).start_repository();
            }
            // rg does not ask whether a path that is named is itself ignored.
            if self.sources.is_some() {
                continue;
            }

            let dir = dir_bytes(dir);
            let name = child.file_name().unwrap_or_default().as_encoded_bytes();
            let is_dir = height > 0 || target.is_dir();
            let ignoring = ignores.matched(&dir, name, is_dir);
            if ignoring == Ignoring::UnlessTracked
                && is_in_root
                && !overrides_rules
                && self.is_tracked(&ignores, &dir, name, is_dir, selection)?
            {
                ignores = ignores.for_tracked_only();
            } else if ignoring != Ignoring::Kept {
                Arc::make_mut(&mut ignores).clear();
                is_ignored |= is_in_root;
            }
        }
        Ok(IgnoresAbove { ignores, is_ignored })
    }

    /// Whether a directory's ignore file of the kind `source` is read, where `ignores` are in force.
    #[inline]
    fn reads(&self, source: RulesOrigin, ignores: &Ignores, is_in_root: bool) -> bool {
        match (self.sources, source) {
            (None, RulesOrigin::GitIgnore) => is_in_root || ignores.in_repository,
            (None, _) => true,
            (Some(sources), RulesOrigin::GitIgnore) => {
                sources.git && (sources.git_anywhere || ignores.in_repository)
            }
            (Some(sources), _) => sources.dot,
        }
    }

    /// Adds the ignore files of a directory to the rules from `above` it.
    fn add_rules_of(
        &self,
        RulesDir { real: dir, shown, is_in_root }: RulesDir<'_>,
        above: &Arc<Ignores>,
        kind_of: impl Fn(&str) -> Option<Kind>,
        load: impl Fn(&str) -> io::Result<Arc<Rules>>,
        selection: &mut Selection,
    ) -> Result<Arc<Ignores>, Error> {
        let mut ignores = above.clone();
        if REPOSITORY_NAMES.iter().any(|name| kind_of(name).is_some()) {
            let has_git = kind_of(".git").is_some();
            self.enter_repository(Arc::make_mut(&mut ignores), dir, has_git, selection)?;
        }
        for (name, source) in IGNORE_FILES_BY_SOURCE {
            if self.reads(source, &ignores, is_in_root)
                && kind_of(name).is_some_and(|kind| kind != Kind::Dir)
            {
                let (ignores, rules) = (Arc::make_mut(&mut ignores), load(name));
                if let (Some(_), Ok(rules)) = (self.sources, &rules) {
                    // An error quotes its line, so it is only for one who may read the file.
                    let may_read =
                        |_: &String| self.workspace.policy.resolve_exactly(&dir.join(name)).is_ok();
                    for error in rules.errors().take_while(may_read) {
                        let failure = match shown {
                            Some(shown) => Failure::Rule(shown.join(name), error),
                            None => Failure::RuleAbove(dir.join(name), error),
                        };
                        selection.counts().skipped().add_failure(failure);
                    }
                }
                let added = rules.and_then(|it| ignores.add(it, source, dir_bytes(dir).len()));
                if let Err(error) = added {
                    self.report_unusable(&dir.join(name), &error, selection)?;
                }
            }
        }
        Ok(ignores)
    }

    pub(super) fn parse_rules(&self, text: io::Result<String>) -> io::Result<Arc<Rules>> {
        self.workspace.policy.ignore_and_git_cache.parse_rules(text?)
    }

    /// Notes that the file at `path` could not be used, unless it is absent or must not be named.
    pub(super) fn report_unusable(
        &self,
        path: &Path,
        error: &io::Error,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        if skip_reason(error, Default::default)? != SkipReason::Vanished {
            selection.add_unusable_file(&self.workspace.policy, path);
        }
        Ok(())
    }
}
