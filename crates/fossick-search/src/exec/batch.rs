//! A batch: neighbouring tasks that one worker runs in turn. It is the unit of scheduling.
//!
//! The tasks of a call form a tree, and the answer is that tree read depth first. So a place in the
//! answer is a path of child numbers, which is called an [`OrderKey`].

use std::collections::VecDeque;

use smallvec::{SmallVec, smallvec};

use super::task::{Results, Schedule, TaskOutput, Work};

/// A place in a call's answer. Keys sort in the order of the answer.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OrderKey {
    /// The place comes after all those that are not deferred.
    is_deferred: bool,
    /// The child numbers on the way from the root of the task tree. Most paths fit with no
    /// allocation.
    path: SmallVec<[u32; 10]>,
}

impl Clone for OrderKey {
    /// Copies the numbers in one step. A derived `clone` would copy them one by one.
    fn clone(&self) -> Self {
        Self { is_deferred: self.is_deferred, path: SmallVec::from_slice(&self.path) }
    }
}

impl OrderKey {
    pub(super) fn root() -> Self {
        Self { is_deferred: false, path: smallvec![0] }
    }

    /// The key of the sibling that is `count` places later.
    fn plus(&self, count: usize) -> Self {
        let mut key = self.clone();
        *key.path.last_mut().expect("a key is never empty") += count as u32;
        key
    }
}

/// One entry of a batch: a task to run, or results that belong between two tasks.
pub(super) enum BatchStep<W: Work> {
    Task(W::Task),
    Results(W::Results),
}

/// Tasks that are neighbours in the answer, and that one worker runs in turn.
pub(super) struct TaskBatch<W: Work> {
    /// The key of the batch's first step. Later steps have the keys of the following siblings.
    pub(super) key: OrderKey,
    /// The steps that have not started.
    steps: VecDeque<BatchStep<W>>,
    /// How many steps have been taken from the front.
    started: usize,
    /// The batch's last step is the last child of its parent task.
    ends_siblings: bool,
    pub(super) schedule: Schedule,
    /// The results of the finished steps, until they are handed in to the call's queue.
    pub(super) results: W::Results,
}

/// Where a task was in its batch.
#[derive(Clone, Copy)]
pub(super) struct TaskPosition {
    index: usize,
    is_last_sibling: bool,
}

impl<W: Work> TaskBatch<W> {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self {
            key: OrderKey::default(),
            steps: VecDeque::with_capacity(capacity),
            started: 0,
            ends_siblings: false,
            schedule: Schedule::default(),
            results: W::Results::default(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub(super) fn push(&mut self, step: BatchStep<W>) {
        self.steps.push_back(step);
    }

    /// The results that follow the batch's last task, for adding to.
    #[inline]
    pub(super) fn trailing_results(&mut self) -> &mut W::Results {
        if !matches!(self.steps.back(), Some(BatchStep::Results(_))) {
            self.steps.push_back(BatchStep::Results(W::Results::default()));
        }
        match self.steps.back_mut() {
            Some(BatchStep::Results(results)) => results,
            _ => unreachable!("results were just added"),
        }
    }

    /// Takes out the next task. The results before it join those of the finished steps.
    #[inline]
    pub(super) fn next_task(&mut self) -> Option<(W::Task, TaskPosition)> {
        loop {
            let step = self.steps.pop_front()?;
            let index = self.started;
            self.started += 1;
            match step {
                BatchStep::Results(results) => self.results.append(results),
                BatchStep::Task(task) => {
                    let is_last_sibling = self.ends_siblings && self.steps.is_empty();
                    return Some((task, TaskPosition { index, is_last_sibling }));
                }
            }
        }
    }

    /// Moves the unstarted steps, except the first `kept`, to a new batch. `None` if there are
    /// none.
    pub(super) fn split_off(&mut self, kept: usize) -> Option<Self> {
        if kept >= self.steps.len() {
            return None;
        }
        Some(Self {
            key: self.key.plus(self.started + kept),
            steps: self.steps.split_off(kept),
            ends_siblings: std::mem::take(&mut self.ends_siblings),
            ..Self::with_capacity(0)
        })
    }

    /// The key for the first child of the task at `parent`.
    pub(super) fn first_child_key(&self, parent: TaskPosition) -> OrderKey {
        let mut key = self.key.plus(parent.index);
        // The children of a last sibling take the free keys after it. Otherwise a task that spawns
        // its own remainder a million times would end with a key a million numbers long.
        if !parent.is_last_sibling || key.path.last() > Some(&(u32::MAX / 2)) {
            key.path.push(0);
        }
        key
    }

    /// Turns what one task added into batches, with keys from `first_key` on. A run of results
    /// becomes a batch with no steps.
    pub(super) fn from_outputs(
        first_key: OrderKey,
        outputs: Vec<TaskOutput<W>>,
    ) -> impl Iterator<Item = Self> {
        let (count, mut used_keys) = (outputs.len(), 0);
        outputs.into_iter().enumerate().map(move |(index, output)| {
            let mut batch = match output {
                TaskOutput::Results(results) => Self { results, ..Self::with_capacity(0) },
                TaskOutput::SmallTasks(batch) => batch,
                TaskOutput::Task(task, schedule) => Self {
                    steps: [BatchStep::Task(task)].into(),
                    schedule,
                    ..Self::with_capacity(0)
                },
            };
            batch.key = first_key.plus(used_keys);
            batch.key.is_deferred |= batch.schedule.is_deferred;
            batch.ends_siblings = index + 1 == count;
            used_keys += batch.len().max(1);
            batch
        })
    }
}
