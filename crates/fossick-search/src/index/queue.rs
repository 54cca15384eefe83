//! The directories that have files to index.

use std::collections::{HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use crate::exec::TICK;
use crate::limits::RACY_WINDOW;

#[derive(Default)]
pub(super) struct DirQueue {
    ready: VecDeque<Arc<Path>>,
    /// Directories with files that had only just changed, and when to try those once more.
    delayed: VecDeque<(Instant, Arc<Path>)>,
    /// What is in each of the two. Every call enqueues a directory that keeps changing.
    in_ready: HashSet<Arc<Path>>,
    in_delayed: HashSet<Arc<Path>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct QueuedDir {
    pub(super) path: Arc<Path>,
    pub(super) is_retry: bool,
}

impl DirQueue {
    pub(super) fn push(&mut self, dir: Arc<Path>) {
        if self.in_ready.insert(dir.clone()) {
            self.ready.push_back(dir);
        }
    }

    /// Queues `dir` for when the stamps that are new now have become stable.
    pub(super) fn push_delayed(&mut self, dir: Arc<Path>) {
        if self.in_delayed.insert(dir.clone()) {
            self.delayed.push_back((Instant::now() + RACY_WINDOW + TICK, dir));
        }
    }

    pub(super) fn pop(&mut self) -> Option<QueuedDir> {
        if let Some((_, path)) = self.delayed.pop_front_if(|(due, _)| *due <= Instant::now()) {
            self.in_delayed.remove(&path);
            return Some(QueuedDir { path, is_retry: true });
        }
        let path = self.ready.pop_front()?;
        self.in_ready.remove(&path);
        Some(QueuedDir { path, is_retry: false })
    }

    pub(super) fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    pub(super) fn has_delayed(&self) -> bool {
        !self.delayed.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directory_waits_once_however_often_it_is_enqueued() {
        let (mut queue, path) = (DirQueue::default(), Arc::<Path>::from(Path::new("d")));
        for _ in 0..3 {
            queue.push(path.clone());
            queue.push_delayed(path.clone());
        }
        assert_eq!([queue.pop(), queue.pop()], [Some(QueuedDir { path, is_retry: false }), None]);
        assert_eq!(queue.delayed.len(), 1);
    }
}
