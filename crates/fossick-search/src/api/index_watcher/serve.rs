//! The watcher's side: answering searches, and keeping the index current between them.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::sockopt::socket_peercred;
use rustix::process::geteuid;

use super::message::{self, Answer, Question};
use super::with_socket_path;
use crate::api::Engine;
use crate::api::engine::Shared;
use crate::api::list::{Action, ListWork};
use crate::api::page::Pager;
use crate::error::{Error, ErrorKind};
use crate::exec::{CancelToken, Stop, TaskContext};
use crate::request::Grep;
use crate::result::{End, SkipReason};
use crate::search::Searcher;
use crate::select::Scope;
use crate::store::WATCHER_SOCKET;

/// How many searches are answered at once. A few, so that a stalled one holds up no other.
const SERVING_THREADS: usize = 4;
/// How long a search has to send its question, and to take the answer.
const TRANSFER_TIME: Duration = Duration::from_millis(50);
/// How long a walk may take. It goes on after its search has stopped waiting, since what it leaves in
/// the cache makes the next one quick.
const WALK_TIME: Duration = Duration::from_secs(1);
/// The most files in an answer. With more, reading them takes far longer than the walk would.
const MAX_FILES: usize = 4096;
/// How often the watcher takes in changes when no search makes it, and looks whether it must end.
const TICK: Duration = Duration::from_millis(500);

/// Serves one stored index to the searches of its own user. There can be only one for each index.
#[doc(hidden)]
pub struct IndexWatcher {
    engine: Engine,
    store_dir: PathBuf,
    /// The index's directory, locked for as long as this lives.
    lock: File,
    listener: UnixListener,
}

impl IndexWatcher {
    /// Takes over the index that `engine` has [warmed](Engine::warm). Its settings must be those of
    /// [`Config::for_index_watcher`](crate::Config::for_index_watcher).
    pub fn new(engine: Engine) -> Result<Self, Error> {
        let refuse =
            |why: String| Error::new(ErrorKind::Unsupported, format!("cannot watch: {why}"));
        let watch = engine.status().watch;
        if !watch.is_on {
            return Err(refuse(watch.reason.unwrap_or_default()));
        }
        let store = engine.shared().workspace.indexer.persistence.store();
        let store_dir = store.ok_or_else(|| refuse("there is no stored index".into()))?.dir.clone();
        let lock = File::open(&store_dir).map_err(|error| Error::io(&store_dir, &error))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(refuse("another process watches this index".into()));
            }
            Err(TryLockError::Error(error)) => return Err(Error::io(&store_dir, &error)),
        }
        let listener = listen(&store_dir)?;
        Ok(Self { engine, store_dir, lock, listener })
    }

    /// Serves until `cancel` is cancelled. It fails if the index or its root is removed.
    pub fn run(mut self, cancel: &CancelToken) -> Result<(), Error> {
        loop {
            let serving = cancel.child();
            std::thread::scope(|scope| {
                for _ in 0..SERVING_THREADS {
                    // With fewer threads, more searches go on alone.
                    let _ =
                        std::thread::Builder::new().spawn_scoped(scope, || self.accept(&serving));
                }
                let outcome = self.keep_current(&serving);
                serving.cancel();
                outcome
            })?;
            if cancel.is_cancelled() {
                return Ok(());
            }
            self.listener = listen(&self.store_dir)?;
        }
    }

    /// Indexes what changes, until `token` is cancelled or the socket has gone. An older fossick
    /// deletes the socket when it saves the index.
    fn keep_current(&self, token: &CancelToken) -> Result<(), Error> {
        let workspace = &self.engine.shared().workspace;
        let mut walked_at = None;
        while !token.is_cancelled() {
            let inode = |metadata: io::Result<fs::Metadata>| metadata.ok().map(|it| it.ino());
            if inode(self.store_dir.metadata()) != inode(self.lock.metadata()) {
                return Err(Error::new(ErrorKind::NotFound, "the index has been removed"));
            }
            if !self.store_dir.join(WATCHER_SOCKET).exists() {
                break;
            }
            workspace.refresh()?;
            let generation = workspace.tree.watcher.as_ref().map(|watcher| watcher.generation());
            if walked_at != Some(generation) {
                match self
                    .engine
                    .queue_files(Action::Index, &self.engine.new_stop(None, Some(token)))
                {
                    Err(error) if error.kind() == ErrorKind::NotFound => return Err(error),
                    Err(_) => {}
                    Ok(_) => walked_at = Some(generation),
                }
            }
            std::thread::sleep(TICK);
        }
        Ok(())
    }

    /// Answers one search after another, until `token` is cancelled.
    fn accept(&self, token: &CancelToken) {
        let tick = Timespec::try_from(TICK).expect("a tick is short");
        while !token.is_cancelled() {
            let _ = poll(&mut [PollFd::new(&self.listener, PollFlags::IN)], Some(&tick));
            match self.listener.accept() {
                // A search that gets no answer walks the tree itself, and meets any error there.
                Ok((socket, _)) => drop(self.answer(&socket)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(_) => std::thread::sleep(TRANSFER_TIME),
            }
        }
    }

    fn answer(&self, socket: &UnixStream) -> io::Result<()> {
        if socket_peercred(socket)?.uid != geteuid() || has_hung_up(socket)? {
            return Ok(());
        }
        socket.set_nonblocking(true)?;
        let question: Question = message::read(socket, Instant::now() + TRANSFER_TIME)?;
        if let Some(request) = question.into_request()
            && let Ok(Some(answer)) = self.select(request)
        {
            message::write(socket, &answer, Instant::now() + TRANSFER_TIME)?;
        }
        Ok(())
    }

    /// Walks the tree for `request`. `None` if there are too many files, or the walk has met something
    /// that the search must report.
    fn select(&self, request: Grep) -> Result<Option<Answer>, Error> {
        let (shared, is_emulated) = (self.engine.shared().clone(), request.emulation.is_some());
        let stop = self.engine.new_stop(Some(WALK_TIME), None);
        let mut pager = Pager::start(&self.engine, stop, move |stop, context| {
            set_up(&shared, request, stop, context)
        });
        let mut files = Vec::new();
        while let Some(listed) = pager.next_item()? {
            if files.len() == MAX_FILES {
                return Ok(None);
            }
            files.push(listed.file.to_name());
        }
        let report = pager.report();
        let is_routine = |reason| {
            use SkipReason::*;
            matches!(reason, Ignored | Binary | Symlink | Hidden)
                || (reason == Special && !is_emulated)
        };
        if report.end != End::Complete
            || !report.skipped.failures().is_empty()
            || !report.skipped.iter().all(|(reason, _)| is_routine(reason))
        {
            return Ok(None);
        }
        // To rg, a binary file has been searched too.
        let binary = if is_emulated { report.skipped.count(SkipReason::Binary) } else { 0 };
        Ok(Some(Answer { files, ruled_out: report.searched + binary }))
    }
}

/// Starts the walk that a grep for `request` would make, and searches none of its files.
fn set_up(
    shared: &Shared,
    request: Grep,
    stop: &Arc<Stop>,
    context: &mut TaskContext<'_, ListWork>,
) -> Result<ListWork, Error> {
    let (workspace, scope) = (&shared.workspace, Scope::of_grep(&request));
    request.check()?;
    scope.check_is_for_root(&workspace.policy)?;
    let searcher = Searcher::new(request, &shared.search, stop)?;
    let mut work = ListWork::set_up(workspace, scope, Action::List, stop, context)?;
    work.walker.narrow_to(searcher.candidates(workspace));
    Ok(work)
}

/// Makes the socket in `store_dir`, in place of any that an earlier watcher has left.
fn listen(store_dir: &std::path::Path) -> Result<UnixListener, Error> {
    let bind = |path: PathBuf| {
        let _ = fs::remove_file(&path);
        let listener = UnixListener::bind(path)?;
        listener.set_nonblocking(true)?;
        Ok(listener)
    };
    with_socket_path(store_dir, bind).map_err(|error| Error::io(store_dir, &error))
}

/// Whether the search has stopped waiting while its question was queued.
fn has_hung_up(socket: &UnixStream) -> io::Result<bool> {
    let mut polled = [PollFd::new(socket, PollFlags::empty())];
    poll(&mut polled, Some(&Timespec::default()))?;
    Ok(polled[0].revents().contains(PollFlags::HUP))
}
