//! One call's walk, and its tasks: starting at a root, and listing a directory.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fossick_text::verbatim_path;

use super::dir::{DirFilter, Inherited, Location, PendingDir, has_git_file};
use super::emulated_rules::EmulatedRules;
use super::entries::EntryFilter;
use super::hiding::{Hider, SecretFiles};
use super::ignore_files::IgnoreReader;
use super::name_filter::NameFilter;
use super::nested_roots::NestedRoots;
use super::roots::{RootKind, WalkRoot, find_roots};
use super::scope::OnIgnored;
use super::sums::Summing;
use super::{
    Candidates, FileOpener, Scope, Selected, SelectedFile, Selection, Workspace, skip_reason,
};
use crate::error::{Error, ErrorKind};
use crate::exec::Stop;
use crate::git::is_second_copy;
use crate::pattern::glob::Positions;
use crate::policy::HostGlobs;
use crate::result::{Failure, SkipReason};
use crate::sys::Kind;
use crate::tree::{DirRequest, Priority};

/// One call's walk: what its tasks share, and how each of them is run.
pub(crate) struct Walker {
    pub(crate) workspace: Arc<Workspace>,
    pub(super) scope: Scope,
    pub(super) stop: Arc<Stop>,
    pub(super) names: NameFilter,
    /// The rules that choose files in place of the engine's own, in an emulation.
    pub(super) emulated: Option<EmulatedRules>,
    pub(super) deny: Arc<HostGlobs>,
    pub(super) hider: Hider,
    pub(super) ignore_reader: IgnoreReader,
    /// How many entries the walk has met. They are counted only if the scope limits them.
    entries: AtomicUsize,
    /// The walk starts at a directory, and not only at files. Otherwise the index is of no use.
    pub(crate) lists_dirs: bool,
    pub(super) candidates: Option<Candidates>,
    pub(super) summing: Option<Summing>,
    /// The error of a glob that does not parse. Such a glob could still be a file's name, so the
    /// error is given only if no file is selected.
    pub(crate) error_if_nothing_selected: Option<Error>,
}

/// A piece of a walk that can run on any thread.
pub(crate) enum WalkTask {
    Root(Box<WalkRoot>),
    Link(Box<NamedLink>),
    Dir(Box<PendingDir>),
    /// Filter the remaining entries of a large directory.
    Entries(Box<DirFilter>),
}

/// A symbolic link whose name a glob spells out. A walk follows no other links.
pub(crate) struct NamedLink {
    pub(super) shown: PathBuf,
    pub(super) root_order: u32,
    /// The positions of the globs in the link's directory.
    pub(super) positions: Positions,
    pub(super) is_ignored: bool,
    pub(super) secret_files: SecretFiles,
    pub(super) nested_roots: NestedRoots,
}

impl Walker {
    /// Checks the paths and the globs of `scope`. Also gives the first task for each root.
    pub(crate) fn new(
        workspace: &Arc<Workspace>,
        scope: Scope,
        stop: &Arc<Stop>,
    ) -> Result<(Self, Vec<WalkTask>), Error> {
        let _span = tracing::debug_span!("resolve", paths = scope.paths.len()).entered();
        let policy = &workspace.policy;
        scope.check_has_globs()?;
        let types = scope.file_types()?;
        let globs = scope.parse_globs(policy)?;
        let error_if_nothing_selected = globs.iter().find_map(|glob| glob.deferred_error.clone());
        let mut emulated = None;
        if let Some(rules) = &scope.emulation {
            let work_dir = scope.work_dir.as_deref().unwrap_or(policy.root());
            emulated = Some(EmulatedRules::new(policy, rules, work_dir, scope.skips_hidden)?);
        }
        let (roots, globs) = find_roots(policy, &scope, globs, stop)?;
        let first_dir = roots.iter().find(|root| root.target.is_dir());
        if let Some(root) = first_dir {
            workspace.indexer.open_store(&root.target.real);
        }
        let walker = Self {
            workspace: workspace.clone(),
            stop: stop.clone(),
            names: NameFilter { globs, types },
            emulated,
            deny: policy.deny(),
            hider: Hider::new(policy, &scope, &roots, stop)?,
            ignore_reader: IgnoreReader {
                workspace: workspace.clone(),
                stop: stop.clone(),
                on_ignored: scope.on_ignored,
                sources: scope.emulation.as_ref().map(|rules| rules.ignores),
                work_dir: scope.work_dir.as_deref().map(|dir| verbatim_path(dir).into()),
            },
            scope,
            entries: AtomicUsize::new(0),
            lists_dirs: first_dir.is_some(),
            candidates: None,
            summing: None,
            error_if_nothing_selected,
        };
        Ok((walker, roots.into_iter().map(|root| WalkTask::Root(Box::new(root))).collect()))
    }

    /// Makes the walk only count, and not select, the files that the index rules out.
    pub(crate) fn narrow_to(&mut self, candidates: Option<Candidates>) {
        self.candidates = candidates;
        self.summing = Summing::of(self);
    }

    pub(crate) fn select(
        &self,
        task: WalkTask,
        opener: &mut FileOpener<'_>,
    ) -> Result<Selection, Error> {
        let _span = tracing::trace_span!("select").entered();
        let mut selection = Selection::default();
        match task {
            WalkTask::Root(root) => {
                if let Some(rules) = &self.emulated
                    && root.order == 0
                {
                    rules.report_failures(&mut selection);
                }
                self.start_root(*root, self.hider.secret_files.clone(), opener, &mut selection)?
            }
            WalkTask::Link(link) => self.follow_link(*link, opener, &mut selection)?,
            WalkTask::Dir(dir) => self.list_dir(*dir, opener, &mut selection)?,
            WalkTask::Entries(filter) => {
                EntryFilter::new(self, opener, &mut selection).run(*filter)?
            }
        }
        Ok(selection)
    }

    fn follow_link(
        &self,
        link: NamedLink,
        opener: &mut FileOpener<'_>,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        let NamedLink { shown, root_order, positions, is_ignored, secret_files, nested_roots } =
            link;
        let target = match self.workspace.policy.resolve(&shown) {
            Ok(target) => target,
            Err(error) => {
                let is_denied = error.kind() == ErrorKind::Denied;
                let reason = if is_denied { SkipReason::Denied } else { SkipReason::Symlink };
                selection.skip(reason, || shown);
                nested_roots.start(selection);
                return Ok(());
            }
        };
        let positions = if target.is_dir() {
            let name = target.named.file_name();
            name.and_then(|name| self.names.globs.enter(&positions, name.as_encoded_bytes()))
        } else {
            Some(positions)
        };
        let (kind, order, nested) = (RootKind::Glob, root_order, nested_roots);
        let root = WalkRoot { target, kind, order, positions, is_ignored, nested };
        self.start_root(root, secret_files, opener, selection)
    }

    fn start_root(
        &self,
        root: WalkRoot,
        secret_files: SecretFiles,
        opener: &mut FileOpener<'_>,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        let WalkRoot { target, kind, order, positions, mut is_ignored, nested } = root;
        let name = target.named.file_name().unwrap_or_default();
        let Some(positions) = positions else {
            nested.start(selection);
            return Ok(());
        };
        if target.is_dir() && !self.scope.lists_at(0) {
            nested.start(selection);
            return Ok(());
        }
        if !target.is_dir() && !self.names.selects(&positions, name) {
            return Ok(());
        }
        let Some(hiding) = self.hider.hiding_above(&target, kind, secret_files, selection)? else {
            nested.start(selection);
            return Ok(());
        };
        let (on_ignored, is_path) = (self.scope.on_ignored, kind == RootKind::Path);
        let mut ignores = Arc::default();
        let mut priority = Priority::Ignored;
        if on_ignored != OnIgnored::Disregard && (target.is_dir() || !is_path) {
            let overrides_rules = is_path && on_ignored == OnIgnored::Skip;
            let above = self.ignore_reader.ignores_above(&target, overrides_rules, selection)?;
            ignores = above.ignores;
            // An emulation may walk `.git` and what git ignores, which must not be watched or stored.
            if !is_ignored && !above.is_ignored && self.emulated.is_none() {
                priority = Priority::Project;
            }
            is_ignored |= above.is_ignored && !overrides_rules;
        }
        if is_ignored && on_ignored == OnIgnored::Skip {
            selection.skip_ignored(target.is_dir(), || target.shown);
            nested.start(selection);
            return Ok(());
        }
        if target.kind == Kind::Special {
            selection.skip(SkipReason::Special, || target.shown);
            return Ok(());
        }
        let is_dir = target.is_dir();
        let location = Location::of_root(target, order);
        if !is_dir {
            let document = self.scope.document_kind(location.real.file_name().unwrap_or_default());
            let file = SelectedFile { is_ignored, document, ..SelectedFile::at(location, true) };
            selection.push(Selected::File(file));
            return Ok(());
        }
        let exclude = self.workspace.policy.exclude.clone();
        let mut dir = PendingDir {
            location,
            inherited: Inherited {
                depth: 0,
                positions,
                ignores,
                is_ignored,
                exclude,
                hiding,
                priority,
                ancestors: None,
            },
            parent_watch: None,
            is_below_remote_dir: false,
            is_named: false,
            nested_roots: nested,
        };
        dir.mark_as_named()?;
        self.list_dir(dir, opener, selection)
    }

    fn list_dir(
        &self,
        mut pending: PendingDir,
        opener: &mut FileOpener<'_>,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        let Workspace { policy, tree, .. } = &*self.workspace;
        let (location, parent) = (&pending.location, pending.parent_watch.as_ref());
        let (priority, is_remote) = (pending.inherited.priority, pending.is_below_remote_dir);
        let request = DirRequest { path: &location.real, parent, priority, is_remote };
        opener.close_dir();
        let mut known = tree.list_if_watched(&location.real, parent);
        if known.is_none() && self.scope.is_filtered() {
            known = tree.list_if_unchanged(policy, request);
        }
        let (listed, handle) = match known {
            Some(listed) => (listed, None),
            None => match tree.list(policy, &mut opener.dirs, request, &self.stop) {
                Ok((listed, handle)) => (listed, Some(handle)),
                Err(error) => {
                    self.skip_after_error(location, &error, selection)?;
                    pending.nested_roots.start(selection);
                    return Ok(());
                }
            },
        };
        if self.scope.skips_worktrees
            && !pending.is_named
            && has_git_file(&listed.listing)
            && is_second_copy(policy, &location.real)
                .map_err(|error| Error::io(&location.shown, &error))?
        {
            selection.skip(SkipReason::Worktree, || location.shown.clone());
            pending.nested_roots.start(selection);
            return Ok(());
        }
        self.hider.add_hiding(&mut pending, &listed.listing, selection)?;
        let ignores =
            self.ignore_reader.ignores_in(&pending, &listed, handle.as_ref(), selection)?;
        let filter = DirFilter::new(self, pending, listed, ignores);
        if let Some(handle) = handle {
            opener.keep_dir(filter.dir.clone(), handle);
        }
        EntryFilter::new(self, opener, selection).run(filter)
    }

    /// Counts one directory's `entries`, and fails past the scope's limit. Whether a walk fails
    /// depends only on the total, and so not on the threads or the cache.
    #[inline]
    pub(super) fn count_entries(&self, entries: usize) -> Result<(), Error> {
        if let Some(most) = self.scope.max_entries
            && self.entries.fetch_add(entries, Relaxed) + entries > most
        {
            return Err(Error::too_large("the walk", most, "entries"));
        }
        Ok(())
    }

    fn skip_after_error(
        &self,
        location: &Location,
        error: &io::Error,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        // The error may only mean that the call has ended.
        self.stop.check()?;
        let reason = skip_reason(error, || location.shown.clone())?;
        let is_root = location.shown.as_os_str().is_empty();
        if self.emulated.is_some() {
            let failure = Failure::Dir(location.shown.clone(), error.to_string());
            selection.counts().skipped().add_failure(failure);
        }
        let shown = if is_root { ".".into() } else { location.shown.clone() };
        selection.counts().skipped().add_unlisted_directory(reason, shown);
        Ok(())
    }
}
