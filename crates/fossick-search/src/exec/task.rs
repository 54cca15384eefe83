//! What the scheduler needs to know of a call's work, and how a task returns what it made.

use std::sync::Mutex;
use std::time::Instant;

use super::batch::{Batch, Step};
use crate::error::Error;
use crate::lock::lock;

/// A batch hands in its results once it has this many bytes, so that the limits on them hold.
pub(super) const HAND_IN_BYTES: usize = 256 << 10;
/// Enough small tasks to hide the cost of scheduling, and few enough to share among workers.
const STEPS_PER_BATCH: usize = 64;

/// One call's work. Its tasks run on any thread, in any order.
pub(crate) trait Work: Send + Sync + Sized + 'static {
    type Task: Send;
    type Results: Results;
    /// What a worker keeps from task to task, until it leaves the call.
    type Local<'a>;

    fn local(&self) -> Self::Local<'_>;

    /// Runs one task. What it adds to `context` takes its place in the answer, in the order of
    /// adding. An error or a panic ends the whole call.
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

    /// Whether they are worth waking the caller for.
    fn has_items(&self) -> bool;

    /// The memory that they hold.
    fn bytes(&self) -> usize;
}

/// Conditions on when and where a task runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    /// The memory that it holds while it waits.
    pub(crate) held_bytes: usize,
    /// It starts only when every task before it in the answer has finished.
    pub(crate) waits_for_earlier: bool,
    /// Its place is after all the tasks that are not deferred, instead of where it was added.
    pub(crate) is_deferred: bool,
    /// It runs on the compute pool.
    pub(crate) is_compute: bool,
    /// Until this time, the task waits for the compute pool however busy that is. Otherwise it soon
    /// moves to a worker.
    pub(crate) waits_for_compute_until: Option<Instant>,
}

/// A part of what a task made.
pub(super) enum Output<W: Work> {
    Results(W::Results),
    /// Small tasks, with the results that lie between them.
    SmallTasks(Batch<W>),
    Task(W::Task, Schedule),
}

/// Gathers the results and the child tasks of a running task.
pub(crate) struct TaskContext<'a, W: Work> {
    /// The results that come before the first child.
    leading: W::Results,
    /// The first child, and all that follows it.
    pub(super) outputs: Vec<Output<W>>,
    /// The batch that the task is part of.
    batch: &'a Mutex<Batch<W>>,
    slice_end: Instant,
}

impl<'a, W: Work> TaskContext<'a, W> {
    pub(super) fn new(batch: &'a Mutex<Batch<W>>, slice_end: Instant) -> Self {
        Self { leading: W::Results::default(), outputs: Vec::new(), batch, slice_end }
    }

    /// The results that follow whatever was added last.
    #[inline]
    pub(crate) fn results(&mut self) -> &mut W::Results {
        if matches!(self.outputs.last(), Some(Output::Task(..))) {
            self.outputs.push(Output::Results(W::Results::default()));
        }
        match self.outputs.last_mut() {
            None => &mut self.leading,
            Some(Output::Results(results)) => results,
            Some(Output::SmallTasks(batch)) => batch.trailing_results(),
            Some(Output::Task(..)) => unreachable!("results were added after it"),
        }
    }

    pub(crate) fn spawn(&mut self, task: W::Task) {
        self.spawn_with(task, Schedule::default());
    }

    pub(crate) fn spawn_with(&mut self, task: W::Task, schedule: Schedule) {
        self.outputs.push(Output::Task(task, schedule));
    }

    /// Adds a task that takes microseconds. It is scheduled together with its neighbours.
    #[inline]
    pub(crate) fn spawn_small(&mut self, task: W::Task) {
        if let Some(Output::SmallTasks(batch)) = self.outputs.last_mut()
            && batch.len() < STEPS_PER_BATCH
        {
            batch.push(Step::Task(task));
            return;
        }
        let mut batch = Batch::with_capacity(8);
        batch.push(Step::Task(task));
        self.outputs.push(Output::SmallTasks(batch));
    }

    /// A long task asks this between its steps. If it says so, the task spawns its remainder and
    /// returns. Either way, the results so far are kept even if the next step never ends.
    pub(crate) fn should_pause(&mut self) -> bool {
        let batch = self.batch;
        self.save_results(&mut lock(batch))
    }

    /// Takes out the children, if they are one batch of small tasks and nothing else.
    pub(super) fn take_only_batch(&mut self) -> Option<Batch<W>> {
        if !matches!(self.outputs[..], [Output::SmallTasks(_)]) {
            return None;
        }
        match self.outputs.pop() {
            Some(Output::SmallTasks(batch)) => Some(batch),
            _ => None,
        }
    }

    /// Moves the leading results to `batch`, and says whether the batch should pause.
    #[inline]
    pub(super) fn save_results(&mut self, batch: &mut Batch<W>) -> bool {
        batch.results.append(std::mem::take(&mut self.leading));
        batch.results.bytes() >= HAND_IN_BYTES || Instant::now() >= self.slice_end
    }
}
