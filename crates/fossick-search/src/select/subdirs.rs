//! Decides how a walk goes into a subdirectory: with a task, at once, or not at all.

use std::mem::{replace, take};
use std::sync::Arc;

use super::dir::{DirFilter, Inherited, PendingDir, has_git_file};
use super::entries::{EntryFilter, SLOW_ENTRY};
use super::entry::{IgnoreStatus, ListedEntry};
use super::nested_roots::NestedRoots;
use super::scope::OnIgnored;
use super::{Selected, WalkTask};
use crate::error::Error;
use crate::limits::{DEPTH, PATH_BYTES};
use crate::pattern::glob::Positions;
use crate::result::SkipReason;
use crate::tree::Priority;

/// How many levels of directories one task may descend, which bounds its recursion.
const LEVELS_PER_TASK: usize = 32;

impl EntryFilter<'_, '_> {
    /// Goes into the directory `entry`, where the globs have `positions`. If the walk does go in, it
    /// takes `nested_roots` along.
    pub(super) fn select_dir(
        &mut self,
        entry: &ListedEntry<'_>,
        positions: Positions,
        status: IgnoreStatus,
        nested_roots: &mut NestedRoots,
    ) -> Result<(), Error> {
        let (walker, filter, name) = (self.walker, entry.parent, entry.name);
        let parent = &filter.dir;
        let depth = filter.rules.depth + 1;
        if !walker.scope.lists_at(depth) {
            return Ok(());
        }
        if depth > DEPTH || filter.path_bytes.len() + name.len() > PATH_BYTES {
            self.skip(entry, SkipReason::TooDeep);
            return Ok(());
        }
        if nested_roots.is_empty() && self.use_sum(entry) {
            return Ok(());
        }

        let parent_watch = parent.validated.as_ref().and_then(|parent| parent.checkpoint.as_ref());
        let mut dir = PendingDir {
            location: parent.location.child(name),
            inherited: inherit(&filter.rules, positions, status),
            is_below_remote_dir: !parent.is_local,
            parent_watch: parent_watch.cloned(),
            is_named: false,
            nested_roots: take(nested_roots),
        };
        if walker.names.globs.naming(entry.positions(), entry.bytes()).is_some() {
            dir.mark_as_named()?;
        }
        let is_newly_ignored = dir.inherited.is_ignored && !filter.rules.is_ignored;
        if is_newly_ignored && walker.scope.on_ignored == OnIgnored::MarkAndDefer {
            self.selection.push(Selected::DeferredTask(WalkTask::Dir(Box::new(dir))));
            return Ok(());
        }
        // A directory that is watched and unchanged needs no system call, and so no task of its own.
        if !depth.is_multiple_of(LEVELS_PER_TASK)
            && let Some(listed) =
                walker.workspace.tree.list_if_watched(&dir.location.real, parent_watch)
            && !has_git_file(&listed.listing)
            && !walker.hider.adds_hiding(&dir.location.real, &listed.listing)
            && let Some(ignores) = walker.ignore_reader.ignores_without_io(&dir, &listed)
        {
            return self.filter_at_once(DirFilter::new(walker, dir, listed, ignores), entry);
        }
        self.spend(SLOW_ENTRY);
        self.selection.push(Selected::Task(WalkTask::Dir(Box::new(dir))));
        Ok(())
    }

    /// Passes over the whole subtree of `entry`, and adds the counts that an earlier search left
    /// for it, if those still hold. Says whether it did.
    #[inline]
    fn use_sum(&mut self, entry: &ListedEntry<'_>) -> bool {
        if let (Some(summing), Some(candidates)) = (&self.walker.summing, &self.walker.candidates)
            && let Some(sum) = summing.usable_sum(entry, candidates)
        {
            self.tally.add_sum(sum);
            self.selection.counts().append(sum.counts.clone());
            return true;
        }
        false
    }

    /// Filters the directory `entry` within this task. If nothing in it is selected, its counts may
    /// be kept for later searches.
    fn filter_at_once(&mut self, filter: DirFilter, entry: &ListedEntry<'_>) -> Result<(), Error> {
        let (Some(summing), Some(_)) = (&self.walker.summing, &entry.parent.sums) else {
            return self.filter_dir(filter);
        };
        // A sum must not count what came before the directory.
        let (outer_selection, outer_tally) = (take(self.selection), take(&mut self.tally));
        let dir = filter.dir.clone();
        self.filter_dir(filter)?;
        let selection = replace(self.selection, outer_selection);
        let mut tally = replace(&mut self.tally, outer_tally);
        self.tally.new_sums.extend(summing.new_sum(entry, &dir, &selection, &mut tally));
        self.selection.append(selection);
        self.tally.append(tally);
        Ok(())
    }
}

/// What a subdirectory inherits from the `rules` of its parent.
fn inherit(rules: &Inherited, positions: Positions, status: IgnoreStatus) -> Inherited {
    let (ignores, priority) = match status {
        IgnoreStatus::Kept => (rules.ignores.clone(), rules.priority),
        IgnoreStatus::Tracked => (rules.ignores.for_tracked_only(), rules.priority),
        IgnoreStatus::Ignored => (Arc::default(), Priority::Ignored),
    };
    Inherited {
        depth: rules.depth + 1,
        positions,
        ignores,
        is_ignored: status == IgnoreStatus::Ignored,
        exclude: rules.exclude.clone(),
        hiding: rules.hiding.clone(),
        priority,
        ancestors: rules.ancestors.clone(),
    }
}
