//! The walk: which files a call covers, cut into tasks that can run in any order.
//!
//! `plan` finds where to start, `dir` opens a directory, `sift` decides each entry's fate, and
//! `batch` takes the chosen files to a [`Visitor`], which is grep or glob. The order of the results
//! is the business of `run`.

mod batch;
mod dir;
mod ignore_files;
mod ignores;
mod plan;
mod sift;

use std::ffi::OsStr;
use std::sync::{Arc, OnceLock};

use crate::cache::Known;
use crate::cancel::{Halt, Stop};
use crate::engine::Parts;
use crate::globs::Selector;
use crate::run::{Key, Turn};
use crate::{Documents, Error};
pub(crate) use batch::{Batch, File, HeldDir, skip_reason};
pub(crate) use dir::Dir;
use dir::{Place, Sifting};
pub(crate) use ignores::IGNORE_FILE_NAMES;
pub(crate) use plan::{Plan, Scope};

/// What is done with each file that a walk selects.
pub(crate) trait Visitor: Send + Sync + Sized + 'static {
    type Item: Send;
    /// Reused by one worker from file to file.
    type Scratch: Send;
    /// A visit that stopped midway.
    type Paused: Send;

    /// Whether the visitor reads files, so that the cache should learn them.
    const READS: bool;

    /// What visiting a file would come to, if the cache's knowledge proves that it yields no item.
    fn foresee(&self, _known: &Known) -> Option<Foreseen> {
        None
    }

    /// Whether the visitor reads a document's text from this file. The cache knows only its bytes.
    fn is_document(&self, _name: &OsStr) -> bool {
        false
    }

    /// Told of each known file in a directory, just before they are all asked about.
    fn prefetch(&self, _known: &Known) {}

    /// The item for a file on a local file system, if at most a stat gives it. That needs no task.
    fn glance(&self, _file: File<'_>, _held: &mut HeldDir) -> Option<Self::Item> {
        None
    }

    /// Visits `file`, or goes on with it. Items and counts go to the turn's lane. Returning a pause
    /// brings the visit back later, perhaps on another thread; an error ends the whole call.
    fn visit(
        &self,
        file: File<'_>,
        paused: Option<Self::Paused>,
        turn: &mut Turn<'_, Self>,
    ) -> Result<Option<Pause<Self::Paused>>, Halt>;
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Foreseen {
    NoMatch { not_utf8: bool },
    Binary,
}

pub(crate) struct Pause<P> {
    pub(crate) state: P,
    pub(crate) bytes: usize,
    /// The visit cannot go on until all the files before it are done.
    pub(crate) until_first: bool,
}

/// What a walk does with the files that ignore rules name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum OnIgnored {
    #[default]
    Skip,
    /// Visit them, marked.
    Mark,
    /// The same, with ignored directories after all the others.
    MarkAndDefer,
    /// Read no ignore rules.
    Disregard,
}

/// What stays the same throughout one call's walk.
pub(crate) struct Walk<V> {
    parts: Arc<Parts>,
    visitor: V,
    selector: Selector,
    types: Option<ignore::types::Types>,
    on_ignored: OnIgnored,
    skips_hidden: bool,
    skips_secrets: bool,
    skips_worktrees: bool,
    documents: Option<Documents>,
    /// The sorted keys of named paths that lie inside other named paths. They have their own tasks.
    grafts: Vec<Key>,
    /// The error to give if nothing is selected: a glob did not parse, and is no real name either.
    pub(crate) doubt: Option<Error>,
}

type Planner<V> = Box<dyn FnOnce(&Stop) -> Result<Plan<V>, Halt> + Send>;

pub(crate) enum Task<V: Visitor> {
    Plan(Planner<V>),
    /// Start at a path that the caller named, or at a link that a glob named.
    Start(Box<plan::Start>),
    Open(Box<Place>),
    /// Go on through a large directory.
    Sift {
        sifting: Sifting,
        from: usize,
    },
    /// Go on through files that are already in order.
    Deal {
        files: Arc<Vec<(Arc<Dir>, u32)>>,
        from: usize,
    },
    Files(Batch),
    Resume {
        dir: Arc<Dir>,
        index: u32,
        paused: Box<V::Paused>,
    },
}

impl<V: Visitor> Task<V> {
    pub(crate) fn perform(
        self,
        walk: &OnceLock<Walk<V>>,
        turn: &mut Turn<'_, V>,
    ) -> Result<(), Halt> {
        let planned = || walk.get().expect("the plan is the first task");
        match self {
            Self::Plan(planner) => {
                let plan = planner(turn.stop)?;
                turn.pieces = plan.tasks;
                walk.get_or_init(|| plan.walk);
                Ok(())
            }
            Self::Start(start) => planned().start(*start, turn),
            Self::Open(place) => planned().open(*place, turn),
            Self::Sift { sifting, from } => planned().sift(&sifting, Some(from), turn),
            Self::Deal { files, from } => {
                planned().deal(files, from, turn);
                Ok(())
            }
            Self::Files(batch) => planned().visit_all(batch, turn),
            Self::Resume { dir, index, paused } => planned().resume(&dir, index, *paused, turn),
        }
    }
}
