//! One call's tasks and results, in the order of the answer.
//!
//! Every task has a key, and all that it gives rise to has keys between its own and the next
//! task's. Workers take the earliest task; a result is committed once no task comes before it.
//! So the order of the answer is the order of the keys, whatever the threads do.

use std::collections::BTreeMap;

use super::Output;
use crate::limits::LOOK_AHEAD_BYTES;

/// A path with a NUL before each component, so that bytes sort as `rg --sort path` does.
pub(crate) type Key = Vec<u8>;

/// Committed results that the caller has not taken, before even the first task pauses.
const READY_BYTES: usize = LOOK_AHEAD_BYTES / 4;

pub(crate) enum Piece<T, I> {
    Task(T),
    /// A task that stopped midway, holding `bytes`. It may ask to wait until it is the first.
    Paused {
        task: T,
        bytes: usize,
        until_first: bool,
    },
    Done(Output<I>),
}

struct Pending<T> {
    task: T,
    bytes: usize,
    until_first: bool,
}

/// `L` is what others may see of a running task.
pub(super) struct Agenda<T, I, L> {
    todo: BTreeMap<Key, Pending<T>>,
    pub(super) running: Vec<(Key, L)>,
    done: BTreeMap<Key, Output<I>>,
    pub(super) ready: Output<I>,
    /// Held by `done` and by paused tasks.
    ahead_bytes: usize,
}

impl<T, I, L> Agenda<T, I, L> {
    pub(super) fn new() -> Self {
        let (todo, done) = (BTreeMap::new(), BTreeMap::new());
        Self { todo, running: Vec::new(), done, ready: Output::default(), ahead_bytes: 0 }
    }

    /// A result that shares its key with a task comes before what that task has yet to produce.
    pub(super) fn add(&mut self, key: Key, piece: Piece<T, I>) {
        let pending = match piece {
            Piece::Task(task) => Pending { task, bytes: 0, until_first: false },
            Piece::Paused { task, bytes, until_first } => Pending { task, bytes, until_first },
            Piece::Done(output) if output.events.is_empty() => return,
            Piece::Done(output) => {
                let earlier = self.done.entry(key).or_default();
                self.ahead_bytes -= earlier.bytes;
                earlier.append(output);
                self.ahead_bytes += earlier.bytes;
                return;
            }
        };
        self.ahead_bytes += pending.bytes;
        let displaced = self.todo.insert(key, pending);
        assert!(displaced.is_none(), "two tasks have one key");
    }

    pub(super) fn commit(&mut self) {
        let running = self.running.iter().map(|(key, _)| key);
        let first_task = running.chain(self.todo.keys().next()).min();
        while let Some(entry) = self.done.first_entry()
            && first_task.is_none_or(|task| entry.key() <= task)
        {
            let output = entry.remove();
            self.ahead_bytes -= output.bytes;
            self.ready.append(output);
        }
    }

    /// Commits everything, across the gaps that unfinished tasks leave.
    pub(super) fn commit_all(&mut self) {
        std::mem::take(&mut self.done).into_values().for_each(|output| self.ready.append(output));
    }

    /// Starts `preferred` if there is room to look ahead, or else the earliest task that may run.
    /// Also says whether it is the first of all.
    pub(super) fn start(&mut self, lane: L, preferred: Option<Key>) -> Option<(T, bool)> {
        let (key, pending) = match (preferred.filter(|_| self.can_look_ahead()), self.next()?) {
            (Some(key), _) => self.todo.remove_entry(&key)?,
            (None, 0) => self.todo.pop_first()?,
            (None, nth) => self.todo.remove_entry(&self.todo.keys().nth(nth)?.clone())?,
        };
        self.ahead_bytes -= pending.bytes;
        let mut others = self.running.iter().map(|(key, _)| key).chain(self.todo.keys().next());
        let is_first = others.all(|other| *other > key);
        self.running.push((key, lane));
        Some((pending.task, is_first))
    }

    pub(super) fn can_start(&self) -> bool {
        self.next().is_some()
    }

    pub(super) fn can_look_ahead(&self) -> bool {
        self.ahead_bytes + self.ready.bytes < LOOK_AHEAD_BYTES
    }

    pub(super) fn is_finished(&self) -> bool {
        self.todo.is_empty() && self.running.is_empty()
    }

    /// Where the earliest task that may run is in `todo`.
    fn next(&self) -> Option<usize> {
        let (key, _) = self.todo.first_key_value()?;
        if self.running.iter().all(|(running, _)| running > key) {
            return (self.ready.bytes < READY_BYTES).then_some(0);
        }
        let position = || self.todo.values().position(|pending| !pending.until_first);
        self.can_look_ahead().then(position)?
    }
}
