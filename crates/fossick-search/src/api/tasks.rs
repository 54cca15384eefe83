//! What joins the walk and its findings to the scheduler, for grep and glob alike.

use crate::exec::{Results, Schedule, TaskContext, Work};
use crate::result::Findings;
use crate::select::{Selected, SelectedFile, Selection, WalkTask, Walker};

/// Work whose results are items, such as matches or files, with counts of what was skipped between
/// them.
pub(super) trait ItemWork: Work<Results = Findings<Self::Item>> {
    type Item: Send;

    fn walker(&self) -> Option<&Walker>;
}

impl<I: Send> Results for Findings<I> {
    #[inline]
    fn append(&mut self, later: Self) {
        Self::append(self, later);
    }

    fn is_empty(&self) -> bool {
        Self::is_empty(self)
    }

    fn has_items(&self) -> bool {
        Self::has_items(self)
    }

    #[inline]
    fn bytes(&self) -> usize {
        Self::bytes(self)
    }
}

/// Passes on what one step of the walk selected: spawns its further steps, adds its counts to the
/// results, and gives each file to `on_file`.
#[inline]
pub(super) fn route<'a, W: ItemWork>(
    selection: Selection,
    context: &mut TaskContext<'a, W>,
    to_task: impl Fn(WalkTask) -> W::Task,
    mut on_file: impl FnMut(SelectedFile, &mut TaskContext<'a, W>),
) {
    for selected in selection.0 {
        match selected {
            Selected::File(file) => on_file(file, context),
            Selected::Counts(counts) => context.results().counts.append(counts),
            Selected::Task(task) => context.spawn(to_task(task)),
            Selected::DeferredTask(task) => {
                let schedule = Schedule { is_deferred: true, ..Schedule::default() };
                context.spawn_with(to_task(task), schedule);
            }
        }
    }
}
