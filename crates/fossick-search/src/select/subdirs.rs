//! Decides how a walk goes into a subdirectory: with a task, at once, or not at all.

use std::mem::{replace, take};

use super::dir::{DirFilter, Inherited, PendingDir, has_git_file};
use super::entries::{EntryFilter, SLOW_ENTRY};
use super::nested_roots::NestedRoots;
use super::scope::OnIgnored;
use super::{Selected, WalkTask};
use crate::error::Error;
use crate::limits::{DEPTH, PATH_BYTES};
use crate::result::SkipReason;

/// How many levels one task may descend, which bounds its recursion.
const LEVELS_PER_TASK: usize = 32;

impl EntryFilter<'_, '_> {
    /// If the walk goes into the directory, it takes `nested_roots` along.
    pub(super) fn select_dir(
        &mut self,
        filter: &DirFilter,
        index: usize,
        inherit: impl FnOnce() -> Inherited,
        nested_roots: &mut NestedRoots,
    ) -> Result<(), Error> {
        let (walker, parent, name) = (self.walker, &filter.dir, filter.dir.listing.name(index));
        let depth = filter.rules.depth + 1;
        if !walker.scope.lists_at(depth) {
            return Ok(());
        }
        if depth > DEPTH || filter.path_bytes.len() + name.len() > PATH_BYTES {
            self.skip(filter, index, SkipReason::TooDeep);
            return Ok(());
        }
        if nested_roots.is_empty()
            && let Some(sum) = walker.usable_sum(filter, index)
        {
            self.tally.add_sum(sum);
            self.selection.counts().append(sum.counts.clone());
            return Ok(());
        }

        let parent_watch = parent.validated.as_ref().and_then(|parent| parent.checkpoint.as_ref());
        let mut dir = PendingDir {
            location: parent.location.child(name),
            inherited: inherit(),
            is_below_remote_dir: !parent.is_local,
            parent_watch: parent_watch.cloned(),
            is_named: false,
            nested_roots: take(nested_roots),
        };
        if self.is_named(filter, name) {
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
            && !walker.adds_hiding(&dir.location.real, &listed.listing)
            && let Some(ignores) = walker.ignores_without_io(&dir, &listed)
        {
            let inside = walker.dir_filter(dir, listed, ignores);
            if filter.sums.is_none() {
                return self.filter_dir(inside);
            }
            return self.filter_and_sum(inside, (filter, index));
        }
        self.spend(SLOW_ENTRY);
        self.selection.push(Selected::Task(WalkTask::Dir(Box::new(dir))));
        Ok(())
    }

    /// Filters a directory apart from what came before it, so that it can be summed. `place` is its
    /// parent, and its entry there.
    fn filter_and_sum(
        &mut self,
        filter: DirFilter,
        place: (&DirFilter, usize),
    ) -> Result<(), Error> {
        let (outer_selection, outer_tally) = (take(self.selection), take(&mut self.tally));
        let dir = filter.dir.clone();
        self.filter_dir(filter)?;
        let selection = replace(self.selection, outer_selection);
        let mut tally = replace(&mut self.tally, outer_tally);
        self.tally.new_sums.extend(self.walker.new_sum(place, &dir, &selection, &mut tally));
        self.selection.append(selection);
        self.tally.append(tally);
        Ok(())
    }
}
