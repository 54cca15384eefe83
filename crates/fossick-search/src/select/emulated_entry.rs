//! Decides what becomes of one entry of a directory in an [emulation](crate::Emulation).

use std::path::Path;
use std::sync::Arc;

use super::dir::{Dir, Inherited, Location, PendingDir};
use super::emulated_rules::EmulatedRules;
use super::entries::{EntryFilter, SLOW_ENTRY};
use super::entry::{IgnoreStatus, ListedEntry};
use super::nested_roots::NestedRoots;
use super::roots::RootKind;
use super::{Selected, SelectedFile, WalkTask};
use crate::error::{Error, ErrorKind};
use crate::limits::DEPTH;
use crate::pattern::glob::dir_bytes;
use crate::policy::Target;
use crate::result::{Failure, SkipReason};
use crate::sys::Kind;

/// One of the directories that a walk has come through, kept to find links that loop.
pub(super) struct Ancestor {
    pub(super) dir: Arc<Dir>,
    pub(super) parent: Option<Arc<Ancestor>>,
}

impl EntryFilter<'_, '_> {
    /// Selects `entry`, goes into it, or drops it. What the program's own rules leave out is not
    /// counted, since the program says nothing of it.
    #[inline]
    pub(super) fn filter_emulated_entry(
        &mut self,
        entry: &ListedEntry<'_>,
        rules: &EmulatedRules,
    ) -> Result<(), Error> {
        if self.is_denied(entry) {
            return Ok(());
        }
        if entry.kind == Kind::Link {
            return if rules.follows_links { self.follow(entry, rules) } else { Ok(()) };
        }
        if !self.passes_rules(entry, rules, entry.is_dir()) {
            return Ok(());
        }
        match entry.kind {
            Kind::Dir
                if rules.checks_dirs_for_loops
                    && self.is_loop(entry, &entry.parent.dir.location.real.join(entry.name)) => {}
            Kind::Dir => {
                let positions = entry.parent.rules.positions.clone();
                self.select_dir(entry, positions, IgnoreStatus::Kept, &mut NestedRoots::default())?;
            }
            Kind::File
                if rules.max_file_size.is_some() && self.is_too_large(&entry.as_file(), rules) => {}
            Kind::File => self.select_file(entry, false),
            _ => self.skip(entry, SkipReason::Special),
        }
        Ok(())
    }

    /// Whether both the program's rules and the host's `exclude` globs let the entry through.
    #[inline]
    fn passes_rules(
        &mut self,
        entry: &ListedEntry<'_>,
        rules: &EmulatedRules,
        is_dir: bool,
    ) -> bool {
        if !rules.selects(entry.parent, entry.bytes(), is_dir) {
            return false;
        }
        let is_excluded = entry.parent.exclude.matches(entry.bytes(), is_dir);
        if is_excluded {
            self.skip(entry, SkipReason::Excluded);
        }
        !is_excluded
    }

    fn is_too_large(&mut self, file: &SelectedFile, rules: &EmulatedRules) -> bool {
        let Some(most) = rules.max_file_size else { return false };
        let stats_before = self.opener.stat_count;
        let is_too_large = self.opener.stamp(file).is_ok_and(|stamp| stamp.size > most);
        if self.opener.stat_count != stats_before {
            self.spend(SLOW_ENTRY);
            self.tally.forbids_sum |= is_too_large;
        }
        is_too_large
    }

    /// Goes on with what the link `entry` leads to. As in rg, a broken link or a loop is reported
    /// even if the rules would leave the link out.
    fn follow(&mut self, entry: &ListedEntry<'_>, rules: &EmulatedRules) -> Result<(), Error> {
        self.spend(SLOW_ENTRY);
        // No watch covers what a link leads to.
        self.tally.forbids_sum = true;
        let Some(target) = self.resolve_link(entry)? else { return Ok(()) };
        let parent = entry.parent;
        if self.is_loop(entry, &target.real) || !self.passes_rules(entry, rules, target.is_dir()) {
            return Ok(());
        }
        match target.kind {
            Kind::Dir => self.select_linked_dir(entry, target)?,
            Kind::File => {
                let location = Location::of_root(target, parent.dir.location.root_order);
                let file = SelectedFile::at(location, false);
                if !self.is_too_large(&file, rules) {
                    self.selection.push(Selected::File(file));
                }
            }
            _ => self.skip(entry, SkipReason::Special),
        }
        Ok(())
    }

    /// Whether the walk is already inside the directory `real`, to which `entry` leads. If so, reports it.
    fn is_loop(&mut self, entry: &ListedEntry<'_>, real: &Path) -> bool {
        let nearest = entry.parent.rules.ancestors.as_ref();
        let mut ancestors = std::iter::successors(nearest, |it| it.parent.as_ref());
        let Some(ancestor) = ancestors.find(|it| it.dir.location.real.as_os_str() == real) else {
            return false;
        };
        let (link, ancestor) = (entry.shown(), ancestor.dir.location.shown.clone());
        self.selection.counts().skipped().add_failure(Failure::Loop { link, ancestor });
        self.tally.forbids_sum = true;
        true
    }

    /// What the link `entry` leads to. If the policy refuses that, or there is nothing, reports it.
    fn resolve_link(&mut self, entry: &ListedEntry<'_>) -> Result<Option<Target>, Error> {
        let location = &entry.parent.dir.location;
        let path = location.alias.as_ref().unwrap_or(&location.real).join(entry.name);
        match self.walker.workspace.policy.resolve_exactly(&path) {
            Ok(target) => return Ok(Some(Target { shown: entry.shown(), ..target })),
            Err(error) if error.kind() == ErrorKind::Exhausted => return Err(error),
            Err(error) if error.kind() == ErrorKind::Denied => self.skip(entry, SkipReason::Denied),
            Err(error) => {
                let why = path.metadata().map_or_else(|it| it.to_string(), |_| error.to_string());
                self.selection.counts().skipped().add_failure(Failure::Link(entry.shown(), why));
            }
        }
        Ok(None)
    }

    fn select_linked_dir(&mut self, entry: &ListedEntry<'_>, target: Target) -> Result<(), Error> {
        let (walker, parent) = (self.walker, entry.parent);
        let above = &parent.rules;
        if !walker.scope.lists_at(above.depth + 1) {
            return Ok(());
        }
        if above.depth >= DEPTH {
            self.skip(entry, SkipReason::TooDeep);
            return Ok(());
        }
        let secret_files = above.hiding.secret_files.clone();
        let hiding =
            walker.hider.hiding_above(&target, RootKind::Glob, secret_files, self.selection)?;
        let Some(hiding) = hiding else { return Ok(()) };
        let link = [&parent.path_bytes, entry.bytes(), b"/"].concat();
        let inherited = Inherited {
            depth: above.depth + 1,
            ignores: Arc::new(above.ignores.through_link(&link, dir_bytes(&target.real).len())),
            hiding,
            ..above.clone()
        };
        self.selection.push(Selected::Task(WalkTask::Dir(Box::new(PendingDir {
            location: Location::of_root(target, parent.dir.location.root_order),
            inherited,
            parent_watch: None,
            is_below_remote_dir: false,
            is_named: false,
            nested_roots: NestedRoots::default(),
        }))));
        Ok(())
    }
}
