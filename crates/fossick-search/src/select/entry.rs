//! Decides what becomes of one entry of a directory. [`EntryFilter::filter_entry`] shows the steps.

use std::ffi::OsStr;
use std::path::PathBuf;

use super::dir::DirFilter;
use super::entries::{EntryFilter, SLOW_ENTRY};
use super::file::FileOrigin;
use super::ignores::Ignoring;
use super::nested_roots::NestedRoots;
use super::scope::OnIgnored;
use super::walker::NamedLink;
use super::{Selected, SelectedFile, WalkTask};
use crate::error::Error;
use crate::git::VERSION_CONTROL;
use crate::pattern::glob::Positions;
use crate::request::DocumentKind;
use crate::result::SkipReason;
use crate::sys::Kind;

/// One name in a listed directory.
pub(super) struct ListedEntry<'a> {
    /// The directory that holds the entry, with its rules.
    pub(super) parent: &'a DirFilter,
    /// The entry's place in the directory's listing.
    pub(super) index: usize,
    pub(super) name: &'a OsStr,
    pub(super) kind: Kind,
}

/// Why a walk passes over an entry, unless a glob spells out its name.
#[derive(Clone, Copy)]
enum PassedOver {
    /// The entry is `.git` or its like.
    VersionControl,
    /// The host's `exclude` globs match the entry.
    Excluded,
    /// The name starts with a dot, and the request skips such names.
    Hidden,
}

/// How the caller's globs match an entry.
struct GlobMatch {
    /// The positions of the globs that spell out the entry's name, if any do. Set only for a link,
    /// or an entry that would be passed over.
    naming: Option<Positions>,
    /// The positions of the globs inside a directory or a link, if it could hold a match.
    inside: Option<Positions>,
    /// The entry is a directory that itself matches, and the request reports those.
    is_reported_dir: bool,
}

/// What the ignore rules and git's index together say of an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IgnoreStatus {
    Kept,
    /// Git's rules ignore the entry, but git tracks it, or something in it.
    Tracked,
    Ignored,
}

impl EntryFilter<'_, '_> {
    /// Selects `entry`, goes into it, counts it as skipped, or drops it. If the walk goes into it, it
    /// takes `nested_roots` along.
    #[inline]
    pub(super) fn filter_entry(
        &mut self,
        entry: &ListedEntry<'_>,
        nested_roots: &mut NestedRoots,
    ) -> Result<(), Error> {
        if self.is_denied(entry) {
            return Ok(());
        }
        let passed_over = self.why_passed_over(entry);
        let Some(globs) = self.match_globs(entry, passed_over.is_some()) else { return Ok(()) };
        let passed_over = if globs.naming.is_some() { None } else { passed_over };
        if self.skip_by_policy(entry, passed_over) {
            return Ok(());
        }
        let status = self.apply_ignore_rules(entry)?;
        self.select(entry, globs, status, nested_roots)
    }

    /// Whether the policy forbids the entry. Such entries are counted apart, when their directory
    /// is entered.
    #[inline]
    pub(super) fn is_denied(&self, entry: &ListedEntry<'_>) -> bool {
        entry.parent.deny.matches(entry.bytes(), entry.is_dir())
            || (self.walker.hider.denies_agent_ignored() && entry.is_agent_ignored())
    }

    #[inline]
    fn why_passed_over(&self, entry: &ListedEntry<'_>) -> Option<PassedOver> {
        let is_dotted = entry.bytes().starts_with(b".");
        if is_dotted && VERSION_CONTROL.iter().any(|name| *name == entry.name) {
            Some(PassedOver::VersionControl)
        } else if entry.parent.exclude.matches(entry.bytes(), entry.is_dir()) {
            Some(PassedOver::Excluded)
        } else if is_dotted && self.walker.scope.skips_hidden {
            Some(PassedOver::Hidden)
        } else {
            None
        }
    }

    /// Applies the caller's globs and file types. `None` if they want neither the entry nor anything
    /// in it.
    #[inline]
    fn match_globs(&self, entry: &ListedEntry<'_>, is_passed_over: bool) -> Option<GlobMatch> {
        let (names, name) = (&self.walker.names, entry.bytes());
        // What a walk passes over is still reached by a glob that spells out its name, and from
        // there on only that glob applies.
        let mut naming = None;
        if is_passed_over || entry.kind == Kind::Link {
            naming = names.globs.naming(entry.positions(), name);
        }
        let positions = naming.as_deref().unwrap_or(entry.positions());

        let mut inside = None;
        if entry.is_dir() || entry.kind == Kind::Link {
            inside = names.globs.enter(positions, name);
        }
        let is_reported_dir = entry.is_dir()
            && self.walker.scope.reports_dirs
            && names.globs.selects_dir(positions, name);
        let is_wanted = inside.is_some()
            || is_reported_dir
            || (!entry.is_dir() && names.selects(positions, entry.name));
        if is_wanted { Some(GlobMatch { naming, inside, is_reported_dir }) } else { None }
    }

    /// Skips the entry if it is passed over, or hidden from models, and says whether it did.
    #[inline]
    fn skip_by_policy(&mut self, entry: &ListedEntry<'_>, passed_over: Option<PassedOver>) -> bool {
        match passed_over {
            Some(PassedOver::VersionControl) => {}
            // This comes before the other reasons, whose examples would give the name away.
            _ if entry.is_agent_ignored() => self.skip(entry, SkipReason::AgentIgnored),
            Some(PassedOver::Excluded) => self.skip(entry, SkipReason::Excluded),
            Some(PassedOver::Hidden) => self.skip(entry, SkipReason::Hidden),
            None => return false,
        }
        true
    }

    /// Asks the ignore rules about the entry, and then whether git tracks it. An ignored directory
    /// is also dropped from the tree, if that still holds it as a part of the project.
    #[inline]
    fn apply_ignore_rules(&mut self, entry: &ListedEntry<'_>) -> Result<IgnoreStatus, Error> {
        let DirFilter { dir, path_bytes, rules, may_have_ignored, .. } = entry.parent;
        if rules.is_ignored {
            return Ok(IgnoreStatus::Ignored);
        }
        if !may_have_ignored {
            return Ok(IgnoreStatus::Kept);
        }
        let (walker, name, is_dir) = (self.walker, entry.bytes(), entry.is_dir());
        match rules.ignores.matched(path_bytes, name, is_dir) {
            Ignoring::Kept => return Ok(IgnoreStatus::Kept),
            Ignoring::UnlessTracked => {
                self.tally.uses_tracked = true;
                let reader = &walker.ignore_reader;
                if reader.is_tracked(&rules.ignores, path_bytes, name, is_dir, self.selection)? {
                    return Ok(IgnoreStatus::Tracked);
                }
            }
            Ignoring::Ignored => {}
        }
        if is_dir && dir.validated.is_some() {
            walker.workspace.tree.forget_if_in_project(dir.location.real.join(entry.name));
        }
        Ok(IgnoreStatus::Ignored)
    }

    /// Adds to the selection an entry that the policy and the globs let through, as a file, a
    /// directory or a link.
    #[inline]
    fn select(
        &mut self,
        entry: &ListedEntry<'_>,
        globs: GlobMatch,
        status: IgnoreStatus,
        nested_roots: &mut NestedRoots,
    ) -> Result<(), Error> {
        let (scope, is_ignored) = (&self.walker.scope, status == IgnoreStatus::Ignored);
        if scope.selects_entries {
            self.select_file(entry, is_ignored);
            return Ok(());
        }
        if is_ignored && scope.on_ignored == OnIgnored::Skip {
            self.selection.skip_ignored(entry.is_dir(), || entry.shown());
            return Ok(());
        }
        if globs.is_reported_dir {
            self.selection.counts().directories().add(entry.shown(), is_ignored);
        }
        match (entry.kind, globs.inside) {
            (Kind::File, _) => self.select_file(entry, is_ignored),
            (Kind::Dir, Some(inside)) => self.select_dir(entry, inside, status, nested_roots)?,
            (Kind::Dir, None) => {}
            (Kind::Link, _) => self.select_link(entry, globs.naming, is_ignored, nested_roots),
            _ => self.skip(entry, SkipReason::Special),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn select_file(&mut self, entry: &ListedEntry<'_>, is_ignored: bool) {
        if entry.is_secret() {
            return self.skip(entry, SkipReason::Secret);
        }
        let document = self.walker.scope.document_kind(entry.name);
        if document == Some(DocumentKind::Binary) && !self.asks_for_document(entry) {
            return self.skip(entry, SkipReason::Document);
        }
        // The index knows a document's bytes, and not its text.
        if document.is_none() && self.rule_out(entry, is_ignored) {
            return;
        }
        self.spend(SLOW_ENTRY);
        let file = SelectedFile { is_ignored, document, ..entry.as_file() };
        self.selection.push(Selected::File(file));
    }

    fn asks_for_document(&self, entry: &ListedEntry<'_>) -> bool {
        self.walker.scope.documents.is_some_and(|documents| documents.all)
            || self.walker.names.selects_by_extension(entry.positions(), entry.name)
    }

    /// If the index proves that the file has no match, counts it as a search would, and says so.
    #[inline]
    fn rule_out(&mut self, entry: &ListedEntry<'_>, is_ignored: bool) -> bool {
        let Some(candidates) = &self.walker.candidates else { return false };
        let (dir, index, stats_before) = (&entry.parent.dir, entry.index, self.opener.stat_count);
        let Some(verdict) = candidates.verdict_on(dir, index, is_ignored, self.opener) else {
            return false;
        };
        let needed_stat = self.opener.stat_count != stats_before;
        if needed_stat {
            self.spend(SLOW_ENTRY);
        }
        if self.walker.summing.is_some() {
            self.tally.add_file(verdict, !needed_stat || dir.is_watched(index));
        }
        verdict.count(dir, index, self.selection.counts());
        true
    }

    /// Follows a link with the globs that are `naming` it. Any other link is only counted.
    fn select_link(
        &mut self,
        entry: &ListedEntry<'_>,
        naming: Option<Positions>,
        is_ignored: bool,
        nested_roots: &mut NestedRoots,
    ) {
        if let Some(positions) = naming {
            let link = NamedLink {
                shown: entry.shown(),
                root_order: entry.parent.dir.location.root_order,
                positions,
                is_ignored,
                secret_files: entry.parent.rules.hiding.secret_files.clone(),
                nested_roots: std::mem::take(nested_roots),
            };
            self.selection.push(Selected::Task(WalkTask::Link(Box::new(link))));
        } else if self.walker.names.selects(entry.positions(), entry.name) {
            self.selection.counts().skipped().add_selected_link(entry.shown(), is_ignored);
        } else {
            self.skip(entry, SkipReason::Symlink);
        }
    }

    pub(super) fn skip(&mut self, entry: &ListedEntry<'_>, reason: SkipReason) {
        self.selection.skip(reason, || entry.shown());
    }
}

impl<'a> ListedEntry<'a> {
    #[inline]
    pub(super) fn new(parent: &'a DirFilter, index: usize) -> Self {
        let listing = &parent.dir.listing;
        Self { parent, index, name: listing.name(index), kind: listing.kind(index) }
    }

    #[inline]
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.name.as_encoded_bytes()
    }

    /// The positions of the globs in the entry's directory.
    #[inline]
    pub(super) fn positions(&self) -> &'a [u32] {
        &self.parent.rules.positions
    }

    #[inline]
    pub(super) fn is_dir(&self) -> bool {
        self.kind == Kind::Dir
    }

    pub(super) fn shown(&self) -> PathBuf {
        self.parent.dir.shown(self.index)
    }

    #[inline]
    pub(super) fn as_file(&self) -> SelectedFile {
        let origin = FileOrigin::Listed { dir: self.parent.dir.clone(), index: self.index as u32 };
        SelectedFile { origin, is_ignored: false, document: None }
    }

    /// Whether one of the agents' ignore files, such as `.cursorignore`, names the entry.
    #[inline]
    fn is_agent_ignored(&self) -> bool {
        self.parent.agent_rules.hides(self.bytes(), self.is_dir())
    }

    /// Whether the file has a secret name, or a link with such a name leads to it.
    #[inline]
    fn is_secret(&self) -> bool {
        let DirFilter { dir, rules, secrets, has_linked_secrets, .. } = self.parent;
        if secrets.is_some_and(|secrets| secrets.contains(self.bytes())) {
            return true;
        }
        let linked = &rules.hiding.secret_files;
        *has_linked_secrets
            && linked.in_dir(&dir.location.real).is_some_and(|names| names.contains(self.name))
    }
}
