//! Decides what becomes of each entry of a directory.
//!
//! Its only system calls are stats on a local file system, and the first read of git's index.

use std::ffi::OsStr;
use std::sync::Arc;

use super::candidates::Outcome;
use super::dir::{DirFilter, Inherited};
use super::file::FileOrigin;
use super::ignores::Ignoring;
use super::nested_roots::NestedRoots;
use super::scope::OnIgnored;
use super::sums::Tally;
use super::walker::NamedLink;
use super::{FileOpener, Selected, SelectedFile, Selection, WalkTask, Walker};
use crate::error::Error;
use crate::git::VERSION_CONTROL;
use crate::pattern::glob::Positions;
use crate::request::DocumentKind;
use crate::result::SkipReason;
use crate::sys::Kind;
use crate::tree::Priority;

/// The work that one task does, so that a huge directory neither holds a worker nor fills the queue.
/// An entry is one unit, and one that takes a stat or becomes a task is `SLOW_ENTRY`.
const WORK_PER_TASK: usize = 8192;
pub(super) const SLOW_ENTRY: usize = 16;

/// The filtering that one task does.
pub(super) struct EntryFilter<'a, 'p> {
    pub(super) walker: &'a Walker,
    opener: &'a mut FileOpener<'p>,
    pub(super) selection: &'a mut Selection,
    /// For the innermost directory that is being summed.
    pub(super) tally: Tally,
    work_left: usize,
}

impl Walker {
    pub(super) fn filter_entries(
        &self,
        filter: DirFilter,
        opener: &mut FileOpener<'_>,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        const USUAL_ENTRIES: usize = 64;
        selection.0.reserve(filter.dir.listing.len().min(USUAL_ENTRIES));
        let (tally, work_left) = (Tally::default(), WORK_PER_TASK);
        EntryFilter { walker: self, opener, selection, tally, work_left }.filter_dir(filter)
    }
}

impl EntryFilter<'_, '_> {
    pub(super) fn filter_dir(&mut self, mut filter: DirFilter) -> Result<(), Error> {
        if self.walker.scope.finds_not_checked_out {
            return self.find_not_checked_out(&filter);
        }
        let len = filter.dir.listing.len();
        if filter.next_entry == 0 {
            self.walker.count_entries(len)?;
        }
        // Counted first, and whatever the globs say, or the count would give the names away.
        let may_deny = !filter.deny.is_empty()
            || (self.walker.denies_agent_ignored() && !filter.agent_rules.is_empty());
        if filter.next_entry == 0 && may_deny {
            for index in 0..len {
                if self.is_denied(&filter, index) {
                    self.selection.skip(SkipReason::Denied, Default::default);
                }
            }
        }
        let mut nested_roots = std::mem::take(&mut filter.nested_roots);
        for index in filter.next_entry..len {
            self.walker.stop.check()?;
            // A task that went on from entry 0 would count the denied entries again.
            if self.work_left == 0 && index > 0 {
                self.walker.keep_sums(&filter, std::mem::take(&mut self.tally.new_sums));
                let rest = DirFilter { next_entry: index, nested_roots, ..filter };
                self.selection.push(Selected::Task(WalkTask::Entries(Box::new(rest))));
                return Ok(());
            }
            self.spend(1);
            if nested_roots.is_empty() {
                self.filter_entry(&filter, index, &mut nested_roots)?;
                continue;
            }
            let name = filter.dir.listing.name(index);
            nested_roots.take_before(name).start(self.selection);
            let mut inside = nested_roots.take_inside(name);
            if !inside.has_root_here() {
                self.filter_entry(&filter, index, &mut inside)?;
            }
            inside.start(self.selection);
        }
        self.walker.keep_sums(&filter, std::mem::take(&mut self.tally.new_sums));
        nested_roots.start(self.selection);
        Ok(())
    }

    /// If the walk goes into the entry, it takes `nested_roots` along.
    #[inline]
    pub(super) fn filter_entry(
        &mut self,
        filter: &DirFilter,
        index: usize,
        nested_roots: &mut NestedRoots,
    ) -> Result<(), Error> {
        let (walker, listing) = (self.walker, &filter.dir.listing);
        let (os_name, kind) = (listing.name(index), listing.kind(index));
        let (name, is_dir) = (os_name.as_encoded_bytes(), kind == Kind::Dir);
        if self.is_denied(filter, index) {
            return Ok(());
        }

        let is_dotted = name.starts_with(b".");
        let is_version_control = is_dotted && VERSION_CONTROL.iter().any(|it| *it == os_name);
        let is_excluded = filter.exclude.matches(name, is_dir);
        let is_passed_over =
            is_version_control || is_excluded || (is_dotted && walker.scope.skips_hidden);
        // What a walk passes over is still reached by a glob that spells out its name, and from
        // there on only that glob applies.
        let mut named_positions = None;
        if is_passed_over || kind == Kind::Link {
            named_positions = walker.globs.naming(&filter.rules.positions, name);
        }
        let positions = named_positions.as_ref().unwrap_or(&filter.rules.positions);

        let mut positions_inside = None;
        if is_dir || kind == Kind::Link {
            positions_inside = walker.globs.enter(positions, name);
        }
        let is_reported =
            is_dir && walker.scope.reports_dirs && walker.globs.selects_dir(positions, name);
        if positions_inside.is_none()
            && !is_reported
            && (is_dir || !walker.selects(positions, os_name))
        {
            return Ok(());
        }
        let is_skipped = is_passed_over && named_positions.is_none();
        if is_skipped && is_version_control {
            return Ok(());
        }
        // This comes before the other reasons, whose examples would give the name away.
        if filter.agent_rules.hides(name, is_dir) {
            self.skip(filter, index, SkipReason::AgentIgnored);
            return Ok(());
        }
        if is_skipped {
            let reason = if is_excluded { SkipReason::Excluded } else { SkipReason::Hidden };
            self.skip(filter, index, reason);
            return Ok(());
        }

        let ignoring = ignoring(filter, name, is_dir);
        let is_ignored = match ignoring {
            Ignoring::Kept => false,
            Ignoring::Ignored => true,
            Ignoring::UnlessTracked => {
                let (ignores, dir) = (&filter.rules.ignores, &filter.path_bytes);
                self.tally.uses_tracked = true;
                !walker.is_tracked(ignores, dir, name, is_dir, self.selection)?
            }
        };
        if is_ignored && is_dir && filter.dir.validated.is_some() && !filter.rules.is_ignored {
            walker.workspace.tree.forget_if_in_project(filter.dir.location.real.join(os_name));
        }
        if walker.scope.selects_entries {
            self.select_file(filter, index, is_ignored);
            return Ok(());
        }
        if is_ignored && walker.scope.on_ignored == OnIgnored::Skip {
            self.selection.skip_ignored(is_dir, || filter.dir.shown(index));
            return Ok(());
        }
        if is_reported {
            self.selection.counts().directories().add(filter.dir.shown(index), is_ignored);
        }

        match (kind, positions_inside, named_positions) {
            (Kind::File, ..) => self.select_file(filter, index, is_ignored),
            (Kind::Dir, Some(positions), _) => {
                let inherited = || inherit(filter, positions, ignoring, is_ignored);
                self.select_dir(filter, index, inherited, nested_roots)?;
            }
            (Kind::Dir, None, _) => {}
            (Kind::Link, _, Some(positions)) => {
                let link = NamedLink {
                    shown: filter.dir.shown(index),
                    root_order: filter.dir.location.root_order,
                    positions,
                    is_ignored,
                    secret_files: filter.rules.hiding.secret_files.clone(),
                    nested_roots: std::mem::take(nested_roots),
                };
                self.selection.push(Selected::Task(WalkTask::Link(Box::new(link))));
            }
            (Kind::Link, ..) if walker.selects(&filter.rules.positions, os_name) => {
                let skipped = self.selection.counts().skipped();
                skipped.add_selected_link(filter.dir.shown(index), is_ignored);
            }
            (Kind::Link, ..) => self.skip(filter, index, SkipReason::Symlink),
            _ => self.skip(filter, index, SkipReason::Special),
        }
        Ok(())
    }

    #[inline]
    fn select_file(&mut self, filter: &DirFilter, index: usize, is_ignored: bool) {
        let name = filter.dir.listing.name(index);
        if is_secret(filter, name) {
            return self.skip(filter, index, SkipReason::Secret);
        }
        let document = self.walker.document_kind(name);
        if document == Some(DocumentKind::Binary) && !self.asks_for_document(filter, name) {
            return self.skip(filter, index, SkipReason::Document);
        }
        // The index knows a document's bytes, and not its text.
        if document.is_none()
            && let Some(candidates) = &self.walker.candidates
        {
            let stats_before = self.opener.stat_count;
            if let Some(outcome) = candidates.outcome(&filter.dir, index, is_ignored, self.opener) {
                let needed_stat = self.opener.stat_count != stats_before;
                if needed_stat {
                    self.spend(SLOW_ENTRY);
                }
                if self.walker.summing.is_some() {
                    self.tally.forbids_sum |= needed_stat && !filter.dir.is_watched(index);
                    if let Outcome::NoMatch(id) = outcome {
                        self.tally.add_file(id);
                    }
                }
                return outcome.count(&filter.dir, index, self.selection.counts());
            }
        }
        self.spend(SLOW_ENTRY);
        let origin = FileOrigin::Listed { dir: filter.dir.clone(), index: index as u32 };
        self.selection.push(Selected::File(SelectedFile { origin, is_ignored, document }));
    }

    #[inline]
    fn is_denied(&self, filter: &DirFilter, index: usize) -> bool {
        let listing = &filter.dir.listing;
        let (name, is_dir) =
            (listing.name(index).as_encoded_bytes(), listing.kind(index) == Kind::Dir);
        filter.deny.matches(name, is_dir)
            || (self.walker.denies_agent_ignored() && filter.agent_rules.hides(name, is_dir))
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    pub(super) fn is_named(&self, filter: &DirFilter, name: &OsStr) -> bool {
        self.walker.globs.naming(&filter.rules.positions, name.as_encoded_bytes()).is_some()
    }

    fn asks_for_document(&self, filter: &DirFilter, name: &OsStr) -> bool {
        let Walker { scope, globs, types, .. } = self.walker;
        scope.documents.is_some_and(|documents| documents.all)
            || globs.selects_by_extension(&filter.rules.positions, name.as_encoded_bytes())
            || types.as_ref().is_some_and(|types| types.matched(name, false).is_whitelist())
    }

    pub(super) fn skip(&mut self, filter: &DirFilter, index: usize, reason: SkipReason) {
        self.selection.skip(reason, || filter.dir.shown(index));
    }
}

#[inline]
fn is_secret(filter: &DirFilter, name: &OsStr) -> bool {
    if filter.secrets.is_some_and(|secrets| secrets.contains(name.as_encoded_bytes())) {
        return true;
    }
    let linked = &filter.rules.hiding.secret_files;
    filter.has_linked_secrets
        && linked.in_dir(&filter.dir.location.real).is_some_and(|names| names.contains(name))
}

#[inline]
fn ignoring(filter: &DirFilter, name: &[u8], is_dir: bool) -> Ignoring {
    if filter.rules.is_ignored {
        Ignoring::Ignored
    } else if filter.may_have_ignored {
        filter.rules.ignores.matched(&filter.path_bytes, name, is_dir)
    } else {
        Ignoring::Kept
    }
}

/// What a subdirectory inherits, given what the ignore rules say of it.
fn inherit(
    filter: &DirFilter,
    positions: Positions,
    ignoring: Ignoring,
    is_ignored: bool,
) -> Inherited {
    let rules = &filter.rules;
    let ignores = if is_ignored {
        Arc::default()
    } else if ignoring == Ignoring::UnlessTracked {
        rules.ignores.for_tracked_only()
    } else {
        rules.ignores.clone()
    };
    let (exclude, hiding) = (rules.exclude.clone(), rules.hiding.clone());
    let priority = if is_ignored { Priority::Ignored } else { rules.priority };
    Inherited { depth: rules.depth + 1, positions, ignores, is_ignored, exclude, hiding, priority }
}
