//! A batch: neighbouring tasks that one worker runs in turn. It is the unit of scheduling.
//!
//! The tasks of a call form a tree, and the answer is that tree read depth first. So a place in the
//! answer is a path of child numbers, which is called a [`Key`].

use std::collections::VecDeque;

use super::task::{Entry, Results, Schedule, Work};

/// A place in the answer. Keys sort in the order of the answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    is_deferred: bool,
    /// The child numbers, from the root of the tree.
    path: Vec<u64>,
}

impl Key {
    pub(super) fn root() -> Self {
        Self { is_deferred: false, path: vec![0] }
    }

    /// The key of the sibling that is `count` places later.
    fn plus(&self, count: usize) -> Self {
        let mut key = self.clone();
        *key.path.last_mut().expect("a key is never empty") += count as u64;
        key
    }
}

pub(super) enum Step<W: Work> {
    Task(W::Task),
    Results(W::Results),
}

pub(super) struct Batch<W: Work> {
    /// The key of its first step. Later steps have the keys of the following siblings.
    pub(super) key: Key,
    /// The steps that have not started.
    steps: VecDeque<Step<W>>,
    started: usize,
    /// Its last step has no later sibling.
    ends_siblings: bool,
    pub(super) schedule: Schedule,
    /// The results of its finished steps, until they are sent.
    pub(super) results: W::Results,
}

/// Where a task was in its batch.
#[derive(Clone, Copy)]
pub(super) struct Position {
    index: usize,
    is_last_sibling: bool,
}

impl Position {
    /// That of the call's first task.
    pub(super) const ROOT: Self = Self { index: 0, is_last_sibling: true };
}

impl<W: Work> Batch<W> {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self {
            key: Key::default(),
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
    pub(super) fn push(&mut self, step: Step<W>) {
        self.steps.push_back(step);
    }

    /// The results after its last task.
    #[inline]
    pub(super) fn trailing_results(&mut self) -> &mut W::Results {
        if !matches!(self.steps.back(), Some(Step::Results(_))) {
            self.steps.push_back(Step::Results(W::Results::default()));
        }
        match self.steps.back_mut() {
            Some(Step::Results(results)) => results,
            _ => unreachable!("results were just added"),
        }
    }

    /// Takes out the next task. The results before it join those of the finished steps.
    #[inline]
    pub(super) fn next_task(&mut self) -> Option<(W::Task, Position)> {
        loop {
            let step = self.steps.pop_front()?;
            let index = self.started;
            self.started += 1;
            match step {
                Step::Results(results) => self.results.append(results),
                Step::Task(task) => {
                    let is_last_sibling = self.ends_siblings && self.steps.is_empty();
                    return Some((task, Position { index, is_last_sibling }));
                }
            }
        }
    }

    /// Makes a batch of the steps that have not started, but for the first `kept`.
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

    /// Gives keys to the `entries` that the task at `parent` made. A run of results becomes a batch
    /// with no steps.
    pub(super) fn children(&self, parent: Position, entries: Vec<Entry<W>>) -> Vec<Self> {
        let mut first_key = self.key.plus(parent.index);
        // The children of a last sibling take the free keys after it. Otherwise a task that spawns
        // its own remainder a million times would end with a key a million numbers long.
        if !parent.is_last_sibling {
            first_key.path.push(0);
        }
        let mut children = Vec::with_capacity(entries.len());
        let mut used_keys = 0;
        for entry in entries {
            let mut child = match entry {
                Entry::Results(results) => Self { results, ..Self::with_capacity(0) },
                Entry::SmallTasks(batch) => batch,
                Entry::Task(task, schedule) => {
                    Self { steps: [Step::Task(task)].into(), schedule, ..Self::with_capacity(0) }
                }
            };
            child.key = first_key.plus(used_keys);
            child.key.is_deferred |= child.schedule.is_deferred;
            used_keys += child.len().max(1);
            children.push(child);
        }
        if let Some(last) = children.last_mut() {
            last.ends_siblings = true;
        }
        children
    }
}
