//! The pipeline without its search: for glob, for counting files, and for warming the cache.

use std::sync::Arc;

use super::tasks::{ItemWork, route};
use crate::error::Error;
use crate::exec::{Stop, TaskContext, Work};
use crate::index::Snapshot;
use crate::result::{Counts, Findings, GlobEntry};
use crate::select::{FileOpener, Scope, SelectedFile, WalkTask, Walker, Workspace, skip_reason};
use crate::sys::{Nanos, to_time};

/// One walk that searches no file, as work for the scheduler.
pub(super) struct ListWork {
    pub(super) walker: Walker,
    action: Action,
    /// The index as it was when the walk began, to tell which files need indexing.
    snapshot: Arc<Snapshot>,
}

/// What is done with each selected file.
#[derive(Clone, Copy)]
pub(super) enum Action {
    List,
    ListWithTime,
    /// Queue the file for indexing, and list nothing.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only the watcher does this"))]
    Index,
    /// The same, as part of building the stored index afresh.
    Build,
}

pub(super) enum ListTask {
    Walk(WalkTask),
    /// Find a file's modification time in a task of its own, because its stat may hang or has
    /// failed once.
    Stat(SelectedFile),
}

pub(super) struct ListedFile {
    pub(super) file: SelectedFile,
    pub(super) modified: Option<Nanos>,
    pub(super) size: Option<u64>,
}

impl ListedFile {
    pub(super) fn unstamped(file: SelectedFile) -> Self {
        Self { file, modified: None, size: None }
    }

    fn stamped(file: SelectedFile, stamp: &crate::sys::Stamp) -> Self {
        Self { file, modified: Some(stamp.modified), size: Some(stamp.size) }
    }

    pub(super) fn entry(&self) -> GlobEntry {
        let modified = self.modified.map(to_time);
        GlobEntry {
            path: self.file.shown(),
            ignored: self.file.is_ignored,
            modified,
            size: self.size,
        }
    }

    /// Pairs `file` with its modification time. If the stat fails, counts the file as skipped and
    /// returns `None`.
    pub(super) fn with_time(
        file: SelectedFile,
        opener: &mut FileOpener<'_>,
        counts: &mut Counts,
    ) -> Result<Option<Self>, Error> {
        match opener.stamp(&file) {
            Ok(stamp) => Ok(Some(Self::stamped(file, &stamp))),
            Err(error) => {
                counts.skip(skip_reason(&error, || file.shown())?, || file.shown());
                Ok(None)
            }
        }
    }
}

impl ListWork {
    /// Starts a walk, and spawns a task for each path to list. This is the call's first job.
    pub(super) fn set_up(
        workspace: &Arc<Workspace>,
        scope: Scope,
        action: Action,
        stop: &Arc<Stop>,
        context: &mut TaskContext<'_, Self>,
    ) -> Result<Self, Error> {
        workspace.refresh()?;
        let (walker, roots) = Walker::new(workspace, scope, stop)?;
        for root in roots {
            context.spawn(ListTask::Walk(root));
        }
        if matches!(action, Action::Build) {
            workspace.indexer.begin_build();
        }
        Ok(Self { walker, action, snapshot: workspace.indexer.index.snapshot() })
    }

    #[inline]
    fn act(
        &self,
        file: SelectedFile,
        opener: &mut FileOpener<'_>,
        context: &mut TaskContext<'_, Self>,
    ) {
        match self.action {
            Action::List => context.results().push(ListedFile::unstamped(file), 0),
            Action::ListWithTime => {
                if file.is_local()
                    && let Ok(stamp) = opener.stamp(&file)
                {
                    context.results().push(ListedFile::stamped(file, &stamp), 0);
                } else {
                    context.spawn_small(ListTask::Stat(file));
                }
            }
            Action::Index | Action::Build => {
                self.walker.workspace.index_if_needed(&file, &self.snapshot, opener)
            }
        }
    }
}

impl Work for ListWork {
    type Task = ListTask;
    type Results = Findings<ListedFile>;
    type Local<'a> = FileOpener<'a>;

    fn local(&self) -> FileOpener<'_> {
        FileOpener::new(&self.walker.workspace.policy)
    }

    fn run(
        &self,
        task: ListTask,
        opener: &mut FileOpener<'_>,
        context: &mut TaskContext<'_, Self>,
    ) -> Result<(), Error> {
        match task {
            ListTask::Walk(task) => {
                let selection = self.walker.select(task, opener)?;
                route(selection, context, ListTask::Walk, |file, context| {
                    self.act(file, opener, context);
                });
            }
            ListTask::Stat(file) => {
                let found = context.results();
                if let Some(file) = ListedFile::with_time(file, opener, &mut found.counts)? {
                    found.push(file, 0);
                }
            }
        }
        Ok(())
    }
}

impl ItemWork for ListWork {
    type Item = ListedFile;

    fn walker(&self) -> Option<&Walker> {
        Some(&self.walker)
    }
}
