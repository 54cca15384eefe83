//! Goes through the entries of a directory, as far as one task's share of work allows.
//!
//! Its only system calls are stats on a local file system, and the first read of git's index.

use std::mem::take;

use super::dir::DirFilter;
use super::entry::ListedEntry;
use super::sums::Tally;
use super::{FileOpener, Selected, Selection, WalkTask, Walker};
use crate::error::Error;
use crate::result::SkipReason;

/// How much filtering one task does, so that a huge directory neither holds a worker nor fills the
/// queue. A plain entry is one unit.
const WORK_PER_TASK: usize = 8192;
/// The units of work for an entry that takes a stat, or becomes a task.
pub(super) const SLOW_ENTRY: usize = 16;
/// How many results a task makes room for at its start: enough for most directories.
const USUAL_ENTRIES: usize = 64;

/// The state of one task of the walk while it filters the entries of directories.
pub(super) struct EntryFilter<'a, 'p> {
    pub(super) walker: &'a Walker,
    pub(super) opener: &'a mut FileOpener<'p>,
    pub(super) selection: &'a mut Selection,
    /// What the walk of the current subtree has relied on, from which the subtree's sum is made.
    pub(super) tally: Tally,
    work_left: usize,
}

impl<'a, 'p> EntryFilter<'a, 'p> {
    pub(super) fn new(
        walker: &'a Walker,
        opener: &'a mut FileOpener<'p>,
        selection: &'a mut Selection,
    ) -> Self {
        Self { walker, opener, selection, tally: Tally::default(), work_left: WORK_PER_TASK }
    }

    /// Filters the directory that the task was made for.
    pub(super) fn run(mut self, filter: DirFilter) -> Result<(), Error> {
        self.selection.0.reserve(filter.dir.listing.len().min(USUAL_ENTRIES));
        self.filter_dir(filter)
    }

    /// Filters the entries of a directory. If the task's work runs out, the rest become a new task.
    pub(super) fn filter_dir(&mut self, mut filter: DirFilter) -> Result<(), Error> {
        if self.walker.scope.finds_not_checked_out {
            return self.find_not_checked_out(&filter);
        }
        let len = filter.dir.listing.len();
        if filter.next_entry == 0 {
            self.walker.count_entries(len)?;
            self.count_denied(&filter);
        }
        let mut nested_roots = take(&mut filter.nested_roots);
        for index in filter.next_entry..len {
            self.walker.stop.check()?;
            // A task that went on from entry 0 would count the denied entries again.
            if self.work_left == 0 && index > 0 {
                self.keep_sums(&filter);
                let rest = DirFilter { next_entry: index, nested_roots, ..filter };
                self.selection.push(Selected::Task(WalkTask::Entries(Box::new(rest))));
                return Ok(());
            }
            self.spend(1);
            let entry = ListedEntry::new(&filter, index);
            if let Some(rules) = &self.walker.emulated {
                self.filter_emulated_entry(&entry, rules)?;
                continue;
            }
            if nested_roots.is_empty() {
                self.filter_entry(&entry, &mut nested_roots)?;
                continue;
            }
            nested_roots.take_before(entry.name).start(self.selection);
            let mut inside = nested_roots.take_inside(entry.name);
            if !inside.has_root_here() {
                self.filter_entry(&entry, &mut inside)?;
            }
            inside.start(self.selection);
        }
        self.keep_sums(&filter);
        nested_roots.start(self.selection);
        Ok(())
    }

    /// Counts the denied entries before all others, and whatever the globs say. Otherwise the count
    /// would give their names away.
    fn count_denied(&mut self, filter: &DirFilter) {
        let denies_agent_ignored = self.walker.hider.denies_agent_ignored();
        if filter.deny.is_empty() && (!denies_agent_ignored || filter.agent_rules.is_empty()) {
            return;
        }
        for index in 0..filter.dir.listing.len() {
            if self.is_denied(&ListedEntry::new(filter, index)) {
                self.selection.skip(SkipReason::Denied, Default::default);
            }
        }
    }

    /// Stores in the tree the counts of the subdirectories in which this search found nothing to
    /// read.
    fn keep_sums(&mut self, filter: &DirFilter) {
        if let Some(summing) = &self.walker.summing {
            summing.keep_sums(filter, take(&mut self.tally.new_sums));
        }
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }
}
