//! A grep, from the request to its matches.
//!
//! ```text
//! refresh  →  select  →  search  →  page  →  render
//! ```
//!
//! 1. **Refresh** takes in what has changed since the last call.
//! 2. **Select** walks the tree. Each directory is a task, which gives tasks for its files and its
//!    subdirectories. The index rules out the files that cannot match.
//! 3. **Search** opens each remaining file, and finds its matches and the definitions around them.
//! 4. **Page** cuts out what the request asks for, on the caller's thread: see `grep_stream`.
//! 5. **Render** words the page for a model. That is the `fossick` crate's job.
//!
//! `exec` sends the tasks to the workers, and puts their results in order.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use super::engine::Shared;
use super::sorted_files::SortedFiles;
use super::tasks::{ItemWork, route};
use crate::error::Error;
use crate::exec::{Schedule, Stop, TaskContext, Work};
use crate::request::{FileChoice, Grep, Sort};
use crate::result::{FileMatches, Findings};
use crate::search::open::{self, Extraction, Opened};
use crate::search::{NextStep, Scan, SearchWorker, Searcher};
use crate::select::{
    FileOpener, Scope, Selected, SelectedFile, Selection, WalkTask, Walker, Workspace,
};
use crate::sys::HookPoint;

/// One grep, as work for the scheduler.
pub(super) struct GrepWork {
    workspace: Arc<Workspace>,
    /// The walk that selects the files. `None` if a stream or bytes are searched, or the index's watcher has
    /// selected them.
    walker: Option<Walker>,
    /// The files that wait to be sorted, if they are not searched in the walk's order.
    sorted: Option<SortedFiles>,
    searcher: Searcher,
}

pub(super) enum GrepTask {
    Walk(WalkTask),
    Search(SelectedFile),
    Extract(Box<Extraction>),
    Read(Box<NamedReader>),
    /// Go on with the scan of a file that paused, and give it what the [`NextStep`] asks for.
    Resume(Box<Scan>, NextStep),
    /// Add a file to those that a sorted search will sort.
    Sort(SelectedFile),
    /// Start the searches of the next few files of a sorted search.
    SearchNext,
}

/// A stream to search in place of files, and the name that results give as its path.
pub(super) type NamedReader = (PathBuf, Box<dyn Read + Send>);

type GrepContext<'a> = TaskContext<'a, GrepWork>;

impl GrepWork {
    /// Checks and compiles a grep, and spawns a task for each path to search. This is the call's
    /// first job.
    pub(super) fn set_up(
        shared: &Shared,
        request: Grep,
        input: Option<NamedReader>,
        stop: &Arc<Stop>,
        context: &mut GrepContext<'_>,
    ) -> Result<Self, Error> {
        request.check()?;
        let workspace = shared.workspace.clone();
        let scope = Scope::of_grep(&request);
        let _ = workspace.policy.hooks.at(HookPoint::Compile, Default::default);
        let mut searcher = Searcher::new(request, &shared.search, stop)?;
        if let Some(input) = input {
            context.spawn(GrepTask::Read(Box::new(input)));
            return Ok(Self { workspace, walker: None, sorted: None, searcher });
        }

        if let Some(file) = file_in_memory(searcher.request()) {
            searcher.note_only_files();
            let work = Self { workspace, walker: None, sorted: None, searcher };
            work.take_file(file, context);
            return Ok(work);
        }

        workspace.refresh()?;
        let (mut walker, mut candidates) = (None, None);
        let selection = match ask_watcher(&workspace, searcher.request()) {
            Some(selection) => selection,
            None => {
                let (new_walker, roots) = Walker::new(&workspace, scope, stop)?;
                if !walker.insert(new_walker).lists_dirs {
                    searcher.note_only_files();
                } else if searcher.request().files != FileChoice::All {
                    candidates = searcher.candidates(&workspace);
                }
                Selection(roots.into_iter().map(Selected::Task).collect())
            }
        };
        let (request, mut sorted) = (searcher.request(), None);
        if request.sort != Sort::Path || request.reverse {
            sorted = Some(SortedFiles::new(request, candidates, &shared.pools.workers));
        } else if let Some(walker) = &mut walker {
            walker.narrow_to(candidates);
        }
        let work = Self { workspace, walker, sorted, searcher };
        work.take_selection(selection, context);
        if work.sorted.is_some() {
            let schedule = Schedule { waits_for_earlier: true, ..Schedule::default() };
            context.spawn_with(GrepTask::SearchNext, schedule);
        }
        Ok(work)
    }

    /// Runs one task of the walk, and spawns a task for each file that it selects.
    fn select(
        &self,
        task: WalkTask,
        opener: &mut FileOpener<'_>,
        context: &mut GrepContext<'_>,
    ) -> Result<(), Error> {
        let selection = self.walker().expect("a walk has a walker").select(task, opener)?;
        self.take_selection(selection, context);
        Ok(())
    }

    /// Spawns the further tasks of a walk, and a task for each file that it has selected.
    fn take_selection(&self, selection: Selection, context: &mut GrepContext<'_>) {
        route(selection, context, GrepTask::Walk, |file, context| {
            if self.sorted.is_some() {
                context.spawn_small(GrepTask::Sort(file));
            } else {
                self.take_file(file, context);
            }
        });
    }

    /// Spawns the search of a file, or reports it at once if the request wants no search.
    #[inline]
    pub(super) fn take_file(&self, file: SelectedFile, context: &mut GrepContext<'_>) {
        if self.searcher.request().files == FileChoice::All {
            report_path(&self.searcher, file.shown(), context);
        } else {
            context.spawn_small(GrepTask::Search(file));
        }
    }
}

/// The file whose bytes `request` gives, if it gives any.
fn file_in_memory(request: &Grep) -> Option<SelectedFile> {
    let (bytes, name) = (request.bytes.clone()?, request.paths.first()?);
    let document = request.documents.and_then(|documents| documents.extractor.kind_of(name));
    Some(SelectedFile::in_memory(name.clone(), bytes, document))
}

/// The files that the index's watcher selects for `request`, if that asks for it and one answers.
#[cfg(target_os = "linux")]
fn ask_watcher(workspace: &Workspace, request: &Grep) -> Option<Selection> {
    // The index rules no file out for these, or does not know their text.
    if !request.asks_watcher
        || request.files != FileChoice::Matching
        || request.invert
        || request.documents.is_some()
    {
        return None;
    }
    super::index_watcher::ask(workspace, request)
}

#[cfg(not(target_os = "linux"))]
fn ask_watcher(_: &Workspace, _: &Grep) -> Option<Selection> {
    None
}

/// Searches a file that has been opened, until it ends or it is time to give others a turn.
#[inline]
fn search(
    opened: Opened,
    worker: &mut SearchWorker<'_>,
    context: &mut GrepContext<'_>,
) -> Result<(), Error> {
    let mut scan = match opened {
        Opened::Ready(scan) => scan,
        Opened::Skipped => return Ok(()),
        Opened::NeedsExtraction(document) => {
            let schedule = Schedule { is_compute: true, ..Schedule::default() };
            context.spawn_with(GrepTask::Extract(Box::new(document)), schedule);
            return Ok(());
        }
    };
    let next = loop {
        match scan.step(worker, context.results())? {
            NextStep::Done => return Ok(()),
            NextStep::Step if !context.should_pause() => {}
            next => break next,
        }
    };
    let waits_for_compute_until = match next {
        NextStep::LongStep { until } => Some(until),
        _ => None,
    };
    let schedule = Schedule {
        held_bytes: scan.pause(),
        // A later file that held the last large buffer could wait for ever for an earlier one.
        waits_for_earlier: next == NextStep::LargeBuffer,
        is_compute: waits_for_compute_until.is_some(),
        waits_for_compute_until,
        ..Schedule::default()
    };
    context.spawn_with(GrepTask::Resume(Box::new(scan), next), schedule);
    Ok(())
}

fn report_path(searcher: &Searcher, path: PathBuf, context: &mut GrepContext<'_>) {
    let mut found = FileMatches::default();
    found.path = path;
    searcher.report(found, context.results());
}

impl Work for GrepWork {
    type Task = GrepTask;
    type Results = Findings<FileMatches>;
    type Local<'a> = SearchWorker<'a>;

    fn local(&self) -> SearchWorker<'_> {
        SearchWorker::new(&self.searcher, FileOpener::new(&self.workspace.policy))
    }

    fn run(
        &self,
        task: GrepTask,
        worker: &mut SearchWorker<'_>,
        context: &mut GrepContext<'_>,
    ) -> Result<(), Error> {
        let searcher = &self.searcher;
        let sorted = || self.sorted.as_ref().expect("the search is sorted");
        let counts = &mut context.results().counts;
        let opened = match task {
            GrepTask::Walk(task) => return self.select(task, &mut worker.opener, context),
            GrepTask::Search(file) => open::file(worker, file, counts)?,
            GrepTask::Extract(document) => open::document(worker, *document, counts)?,
            GrepTask::Read(input) if searcher.request().files == FileChoice::All => {
                report_path(searcher, input.0, context);
                return Ok(());
            }
            GrepTask::Read(input) => open::reader(searcher, input.0, input.1, counts)?,
            GrepTask::Resume(mut scan, next) => {
                if next == NextStep::LargeBuffer {
                    scan.take_large_buffer(searcher)?;
                }
                Opened::Ready(*scan)
            }
            GrepTask::Sort(file) => return sorted().add(file, &mut worker.opener, counts),
            GrepTask::SearchNext => {
                sorted().spawn_next(self, &mut worker.opener, context);
                return Ok(());
            }
        };
        let _span = tracing::trace_span!("search").entered();
        search(opened, worker, context)
    }
}

impl ItemWork for GrepWork {
    type Item = FileMatches;

    fn walker(&self) -> Option<&Walker> {
        self.walker.as_ref()
    }
}
