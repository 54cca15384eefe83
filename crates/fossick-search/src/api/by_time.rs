//! The files of a grep that searches the newest first. All must be found before any is searched.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};

use super::list::ListedFile;
use super::pipeline::{GrepWork, Task};
use crate::error::Error;
use crate::exec::{TaskContext, WorkerPool};
use crate::limits::SORTED_FILES;
use crate::lock::lock;
use crate::result::Counts;
use crate::select::{Candidates, FileOpener, SelectedFile};

/// Few enough that a small page does not wait for the stats of files that it will never need.
const FILES_PER_TASK: usize = 256;

pub(super) struct FilesByTime {
    state: Mutex<State>,
    /// The index is asked only after the sort, so that a page counts only the files before its end.
    candidates: Option<Candidates>,
    workers: Arc<WorkerPool>,
}

#[derive(Default)]
struct State {
    files: Vec<ListedFile>,
    /// The newest is last.
    is_sorted: bool,
}

impl Drop for FilesByTime {
    fn drop(&mut self) {
        let files = std::mem::take(&mut lock(&self.state).files);
        let len = files.len();
        self.workers.drop_list(files, len);
    }
}

impl FilesByTime {
    pub(super) fn new(candidates: Option<Candidates>, workers: &Arc<WorkerPool>) -> Self {
        Self { state: Mutex::default(), candidates, workers: workers.clone() }
    }

    pub(super) fn add(
        &self,
        file: SelectedFile,
        opener: &mut FileOpener<'_>,
        counts: &mut Counts,
    ) -> Result<(), Error> {
        let Some(file) = ListedFile::with_time(file, opener, counts)? else { return Ok(()) };
        let mut state = lock(&self.state);
        if state.files.len() == SORTED_FILES {
            return Err(Error::too_large("the list to sort by time", SORTED_FILES, "files"));
        }
        state.files.push(file);
        Ok(())
    }

    /// Spawns the searches of the next few files, and a task for the rest.
    pub(super) fn spawn_newest(
        &self,
        opener: &mut FileOpener<'_>,
        context: &mut TaskContext<'_, GrepWork>,
    ) {
        let (newest, has_more) = self.take_newest();
        for file in newest {
            if let Some(candidates) = &self.candidates
                && candidates.rule_out(&file, opener, &mut context.results().counts)
            {
                continue;
            }
            context.spawn_small(Task::Search(file));
        }
        if has_more {
            context.spawn(Task::SearchNewest);
        }
    }

    /// Takes out the next few files, newest first and with ties by path. Says whether more are left.
    fn take_newest(&self) -> (Vec<SelectedFile>, bool) {
        let mut state = lock(&self.state);
        if !state.is_sorted {
            state.is_sorted = true;
            state.files.sort_by(|a, b| {
                let by_time = Reverse(a.modified).cmp(&Reverse(b.modified));
                by_time.then_with(|| a.file.cmp_path(&b.file))
            });
            state.files.reverse();
        }
        let left = state.files.len().saturating_sub(FILES_PER_TASK);
        (state.files.drain(left..).rev().map(|listed| listed.file).collect(), left > 0)
    }
}
