//! The directories that have files to index.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use crate::exec::TICK;
use crate::limits::RACY_WINDOW;
use crate::tree::Priority;

#[derive(Default)]
pub(super) struct DirQueue {
    /// The directories that can be indexed now. They are sorted as a walk meets them, so that the
    /// files of a subtree get neighbouring ids.
    ready: BTreeSet<QueuedDir>,
    /// Directories with files that had only just changed, and when to try those once more.
    delayed: VecDeque<(Instant, QueuedDir)>,
    /// The directories in `delayed`, so that none is added twice. Every call queues a directory
    /// that keeps changing.
    in_delayed: HashSet<QueuedDir>,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct QueuedDir {
    pub(super) priority: Priority,
    pub(super) path: Arc<Path>,
}

impl DirQueue {
    pub(super) fn push(&mut self, dir: QueuedDir) {
        self.ready.insert(dir);
    }

    /// Queues `dir` for a later time, when the stamps of files that have only just changed can be
    /// trusted.
    pub(super) fn push_delayed(&mut self, dir: QueuedDir) {
        if self.in_delayed.insert(dir.clone()) {
            self.delayed.push_back((Instant::now() + RACY_WINDOW + TICK, dir));
        }
    }

    pub(super) fn end_delays(&mut self) {
        self.delayed.clear();
        self.ready.extend(self.in_delayed.drain());
    }

    pub(super) fn pop(&mut self) -> Option<QueuedDir> {
        self.ready.pop_first()
    }

    /// Takes a directory whose delay has ended out of the queue.
    pub(super) fn pop_due(&mut self) -> Option<QueuedDir> {
        let (_, dir) = self.delayed.pop_front_if(|(due, _)| *due <= Instant::now())?;
        self.in_delayed.remove(&dir);
        Some(dir)
    }

    pub(super) fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    /// When the last of the delayed directories is due.
    pub(super) fn last_due(&self) -> Option<Instant> {
        self.delayed.back().map(|(due, _)| *due)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directories_come_once_each_and_the_projects_come_first() {
        let dir = |priority, path: &str| QueuedDir { priority, path: Path::new(path).into() };
        let dirs =
            [dir(Priority::Project, "b"), dir(Priority::Project, "c"), dir(Priority::Ignored, "a")];
        let mut queue = DirQueue::default();
        for dir in dirs.iter().rev().chain(&dirs) {
            queue.push(dir.clone());
            queue.push_delayed(dir.clone());
        }
        queue.end_delays();
        assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), dirs);
    }
}
