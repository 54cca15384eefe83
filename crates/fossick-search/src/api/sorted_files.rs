//! The files of a grep that is not in the walk's order. All must be found before any is searched.

use std::io;
use std::sync::{Arc, Mutex};

use super::list::ListedFile;
use super::pipeline::{GrepTask, GrepWork};
use crate::error::{Error, ErrorKind};
use crate::exec::{TaskContext, WorkerPool};
use crate::limits::SORTED_FILES;
use crate::lock::lock;
use crate::request::{FileTime, Grep, Sort};
use crate::result::Counts;
use crate::select::{Candidates, FileOpener, SelectedFile, skip_reason};
use crate::sys::to_nanos;

/// How many sorted files one task hands out: few enough that a small page does not wait for the
/// stats of files that it will never need.
const FILES_PER_TASK: usize = 256;

/// The files of a grep that wants them by time, or by path in reverse.
pub(super) struct SortedFiles {
    /// Which of a file's times to sort by. `None` means by path, in reverse.
    time: Option<FileTime>,
    is_oldest_first: bool,
    state: Mutex<SortState>,
    /// What the index says of which files can match. It is asked only after the sort, so that a
    /// page counts only the files before its end.
    candidates: Option<Candidates>,
    workers: Arc<WorkerPool>,
}

#[derive(Default)]
struct SortState {
    files: Vec<ListedFile>,
    /// The files have been sorted, with the first to be searched at the end.
    is_sorted: bool,
}

impl Drop for SortedFiles {
    fn drop(&mut self) {
        let files = std::mem::take(&mut lock(&self.state).files);
        let len = files.len();
        self.workers.drop_list(files, len);
    }
}

impl SortedFiles {
    pub(super) fn new(
        request: &Grep,
        candidates: Option<Candidates>,
        workers: &Arc<WorkerPool>,
    ) -> Self {
        Self {
            time: if request.sort == Sort::Path { None } else { Some(request.sort_time) },
            is_oldest_first: request.reverse,
            state: Mutex::default(),
            candidates,
            workers: workers.clone(),
        }
    }

    pub(super) fn add(
        &self,
        file: SelectedFile,
        opener: &mut FileOpener<'_>,
        counts: &mut Counts,
    ) -> Result<(), Error> {
        let listed = match self.time {
            None => Some(ListedFile::unstamped(file)),
            Some(FileTime::Modified) => ListedFile::with_time(file, opener, counts)?,
            Some(time) => with_other_time(file, time, opener, counts)?,
        };
        let Some(file) = listed else { return Ok(()) };
        let mut state = lock(&self.state);
        if state.files.len() == SORTED_FILES {
            return Err(Error::too_large("the list to sort", SORTED_FILES, "files"));
        }
        state.files.push(file);
        Ok(())
    }

    /// Spawns the searches of the next few files, and a task for the rest.
    pub(super) fn spawn_next(
        &self,
        work: &GrepWork,
        opener: &mut FileOpener<'_>,
        context: &mut TaskContext<'_, GrepWork>,
    ) {
        let (files, has_more) = self.take_next();
        for file in files {
            if let Some(candidates) = &self.candidates
                && candidates.rule_out(&file, opener, &mut context.results().counts)
            {
                continue;
            }
            work.take_file(file, context);
        }
        if has_more {
            context.spawn(GrepTask::SearchNext);
        }
    }

    /// Takes out the next few files in order, with ties by path. Also returns whether more are
    /// left.
    fn take_next(&self) -> (Vec<SelectedFile>, bool) {
        let mut state = lock(&self.state);
        if !state.is_sorted {
            state.is_sorted = true;
            if self.time.is_none() {
                state.files.sort_by_cached_key(|listed| listed.file.shown());
            } else {
                state.files.sort_by(|a, b| {
                    let by_time = a.modified.cmp(&b.modified);
                    let by_time = if self.is_oldest_first { by_time.reverse() } else { by_time };
                    by_time.then_with(|| b.file.cmp_path(&a.file))
                });
            }
        }
        let left = state.files.len().saturating_sub(FILES_PER_TASK);
        (state.files.drain(left..).rev().map(|listed| listed.file).collect(), left > 0)
    }
}

/// Pairs `file` with its time of creation or access, for which it must be opened. If that fails,
/// counts the file as skipped and returns `None`.
fn with_other_time(
    file: SelectedFile,
    time: FileTime,
    opener: &mut FileOpener<'_>,
    counts: &mut Counts,
) -> Result<Option<ListedFile>, Error> {
    let metadata = match opener.open(&file).and_then(|handle| handle.metadata()) {
        Ok(metadata) => metadata,
        Err(error) => {
            counts.skip(skip_reason(&error, || file.shown())?, || file.shown());
            return Ok(None);
        }
    };
    let time = if time == FileTime::Created { metadata.created() } else { metadata.accessed() };
    let unknown = |error: io::Error| Error::new(ErrorKind::InvalidArgument, error.to_string());
    Ok(Some(ListedFile {
        modified: Some(to_nanos(time.map_err(unknown)?)),
        ..ListedFile::unstamped(file)
    }))
}
