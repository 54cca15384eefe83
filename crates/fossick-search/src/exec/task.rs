//! What the scheduler needs to know of a call's work, and how a task returns what it made.

use std::sync::Mutex;
use std::time::Instant;

use super::batch::{BatchStep, TaskBatch};
use crate::error::Error;
use crate::lock::lock;

/// How many bytes of results a batch gathers before it hands them in to the call's queue, where the
/// limits on waiting results apply.
pub(super) const HAND_IN_BYTES: usize = 256 << 10;
/// The most small tasks in one batch: enough to hide the cost of scheduling, and few enough to
/// share among workers.
const STEPS_PER_BATCH: usize = 64;

/// What one call does, such as a grep, as tasks that can run on any thread and in any order.
pub(crate) trait Work: Send + Sync + Sized + 'static {
    type Task: Send;
    type Results: Results;
    /// What a worker keeps from task to task, until it leaves the call.
    type Local<'a>;

    /// Makes the state for a worker that begins to serve the call.
    fn local(&self) -> Self::Local<'_>;

    /// Runs one task. The results and child tasks that it adds to `context` take its place in the
    /// answer, in the order of adding. An error or a panic ends the whole call.
    fn run(
        &self,
        task: Self::Task,
        local: &mut Self::Local<'_>,
        context: &mut TaskContext<'_, Self>,
    ) -> Result<(), Error>;
}

/// A run of results that are next to each other in the answer.
pub(crate) trait Results: Default + Send {
    fn append(&mut self, later: Self);

    fn is_empty(&self) -> bool;

    /// Whether the results hold an item, such as a match, and not only counts. Only items wake the
    /// caller.
    fn has_items(&self) -> bool;

    /// The memory that the results hold.
    fn bytes(&self) -> usize;
}

/// Conditions on when and where a task runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    /// The memory that the task holds while it waits to run.
    pub(crate) held_bytes: usize,
    /// The task starts only when every task before it in the answer has finished.
    pub(crate) waits_for_earlier: bool,
    /// The task's results come after those of all tasks that are not deferred, instead of where it
    /// was added.
    pub(crate) is_deferred: bool,
    /// The task runs on the compute pool.
    pub(crate) is_compute: bool,
    /// The time until which the task waits for the compute pool, however busy that is. With `None`,
    /// it soon moves to a worker instead.
    pub(crate) waits_for_compute_until: Option<Instant>,
}

/// One part of what a running task has added to its context.
pub(super) enum TaskOutput<W: Work> {
    Results(W::Results),
    /// Small tasks, with the results that lie between them.
    SmallTasks(TaskBatch<W>),
    Task(W::Task, Schedule),
}

/// Gathers the results and the child tasks of a running task.
pub(crate) struct TaskContext<'a, W: Work> {
    /// The results that the task added before its first child task.
    leading: W::Results,
    /// The task's first child task, and all that it added after that.
    pub(super) outputs: Vec<TaskOutput<W>>,
    /// The batch that the task is part of.
    batch: &'a Mutex<TaskBatch<W>>,
    slice_end: Instant,
}

impl<'a, W: Work> TaskContext<'a, W> {
    pub(super) fn new(batch: &'a Mutex<TaskBatch<W>>, slice_end: Instant) -> Self {
        Self { leading: W::Results::default(), outputs: Vec::new(), batch, slice_end }
    }

    /// The place for the task's next results, which follow all that it has added so far.
    #[inline]
    pub(crate) fn results(&mut self) -> &mut W::Results {
        if matches!(self.outputs.last(), Some(TaskOutput::Task(..))) {
            self.outputs.push(TaskOutput::Results(W::Results::default()));
        }
        match self.outputs.last_mut() {
            None => &mut self.leading,
            Some(TaskOutput::Results(results)) => results,
            Some(TaskOutput::SmallTasks(batch)) => batch.trailing_results(),
            Some(TaskOutput::Task(..)) => unreachable!("results were added after it"),
        }
    }

    pub(crate) fn spawn(&mut self, task: W::Task) {
        self.spawn_with(task, Schedule::default());
    }

    pub(crate) fn spawn_with(&mut self, task: W::Task, schedule: Schedule) {
        self.outputs.push(TaskOutput::Task(task, schedule));
    }

    /// Adds a child task that takes only microseconds, and so is scheduled in one batch with its
    /// neighbours.
    #[inline]
    pub(crate) fn spawn_small(&mut self, task: W::Task) {
        if let Some(TaskOutput::SmallTasks(batch)) = self.outputs.last_mut()
            && batch.len() < STEPS_PER_BATCH
        {
            batch.push(BatchStep::Task(task));
            return;
        }
        let mut batch = TaskBatch::with_capacity(8);
        batch.push(BatchStep::Task(task));
        self.outputs.push(TaskOutput::SmallTasks(batch));
    }

    /// Whether a long task should spawn its remainder and return, to give others a turn. Asking
    /// also saves the results so far, so that they are kept even if the task's next step never
    /// ends.
    pub(crate) fn should_pause(&mut self) -> bool {
        let batch = self.batch;
        self.save_results(&mut lock(batch))
    }

    /// Moves the results from before the first child task to `batch`. Returns whether the batch
    /// should pause.
    #[inline]
    pub(super) fn save_results(&mut self, batch: &mut TaskBatch<W>) -> bool {
        batch.results.append(std::mem::take(&mut self.leading));
        batch.results.bytes() >= HAND_IN_BYTES || Instant::now() >= self.slice_end
    }
}
