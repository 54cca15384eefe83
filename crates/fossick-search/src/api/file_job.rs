//! Running other code on one file, under the engine's policy, deadline and cancellation.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::Engine;
use super::engine::Shared;
use crate::error::{Error, ErrorKind};
use crate::exec::{CancelToken, Stop, TICK, WorkContext};
use crate::policy::Policy;
use crate::result::End;

/// What the work in [`Engine::with_file`] is given besides the file.
#[derive(Debug)]
pub struct FileContext<T> {
    path: PathBuf,
    work: WorkContext,
    sender: Sender<Message<T>>,
}

#[derive(Debug)]
enum Message<T> {
    Item(T),
    Finished(Result<(), Error>),
}

impl<T> FileContext<T> {
    /// The file's path, as results spell it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the caller has stopped waiting. Ask often, and give up if it has.
    pub fn should_stop(&self) -> bool {
        self.work.should_stop()
    }

    /// The work's share of the engine's memory and threads.
    pub fn work(&self) -> &WorkContext {
        &self.work
    }

    /// Hands `item` to the caller. It is kept even if the work never finishes.
    pub fn send(&self, item: T) {
        let _ = self.sender.send(Message::Item(item));
    }
}

/// Work on one file, on its way to a thread.
struct FileJob<T, W> {
    shared: Arc<Shared>,
    path: PathBuf,
    stop: Arc<Stop>,
    sender: Sender<Message<T>>,
    work: W,
    span: tracing::Span,
}

/// Says of an open file and its path whether the work on it belongs on the compute pool.
type IsSlow = fn(&File, &Path) -> bool;

enum Ran {
    Here,
    MovedToComputePool,
}

impl<T, W> FileJob<T, W>
where
    T: Send + 'static,
    W: FnOnce(File, &FileContext<T>) -> Result<(), Error> + Send + 'static,
{
    fn run(self, is_slow: IsSlow) {
        let (stop, sender) = (self.stop.clone(), self.sender.clone());
        if stop.is_set() {
            return;
        }
        let _span = self.span.clone().entered();
        let outcome = match catch_unwind(AssertUnwindSafe(|| self.open_and_work(is_slow))) {
            Ok(Ok(Ran::MovedToComputePool)) => return,
            Ok(Ok(Ran::Here)) => Ok(()),
            Ok(Err(error)) => Err(error),
            Err(panic) => Err(Error::from_panic(&*panic)),
        };
        // Work that was told to stop has not finished, whatever it returns.
        if !stop.is_set() {
            let _ = sender.send(Message::Finished(outcome));
        }
    }

    fn open_and_work(self, is_slow: IsSlow) -> Result<Ran, Error> {
        let shared = self.shared.clone();
        let (file, path) = open(&shared.workspace.policy, &self.path)?;
        if is_slow(&file, &path) {
            // It is opened again there, so that a long queue holds no descriptors.
            shared.pools.spawn_compute(move || self.run(|_, _| false));
            return Ok(Ran::MovedToComputePool);
        }
        let work = WorkContext::new(&shared.search.memory, &shared.pools.compute, self.stop);
        (self.work)(file, &FileContext { path, work, sender: self.sender })?;
        Ok(Ran::Here)
    }
}

impl Engine {
    /// Opens a regular file as the policy allows, and runs `work` on it on a worker. What the work
    /// sends is given to `receive` on this thread. A panic in the work becomes an error, and the
    /// call returns by its deadline even if the work does not.
    ///
    /// ```
    /// # let engine = fossick_search::Engine::new(env!("CARGO_MANIFEST_DIR"))?;
    /// let mut size = 0;
    /// engine.with_file(
    ///     "Cargo.toml".as_ref(),
    ///     None,
    ///     None,
    ///     |file, context| Ok(context.send(file.metadata().map_or(0, |it| it.len()))),
    ///     |len| size = len,
    /// )?;
    /// assert!(size > 0);
    /// # Ok::<(), fossick_search::Error>(())
    /// ```
    pub fn with_file<T: Send + 'static>(
        &self,
        path: &Path,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
        work: impl FnOnce(File, &FileContext<T>) -> Result<(), Error> + Send + 'static,
        receive: impl FnMut(T),
    ) -> Result<End, Error> {
        self.with_slow_file(path, timeout, cancel, |_, _| false, work, receive)
    }

    /// [`with_file`](Self::with_file), for work that takes long on the files that `is_slow` picks,
    /// such as decoding an image. Those wait their turn on the engine's threads for computing, so
    /// that they hold up no search.
    pub fn with_slow_file<T: Send + 'static>(
        &self,
        path: &Path,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
        is_slow: fn(&File, &Path) -> bool,
        work: impl FnOnce(File, &FileContext<T>) -> Result<(), Error> + Send + 'static,
        receive: impl FnMut(T),
    ) -> Result<End, Error> {
        let stop = self.new_stop(timeout, cancel);
        if let Some(end) = stop.ending() {
            return Ok(end);
        }
        let (sender, receiver) = crossbeam_channel::unbounded();
        let job = FileJob {
            shared: self.shared().clone(),
            path: path.to_owned(),
            stop: stop.clone(),
            sender,
            work,
            span: tracing::debug_span!("read"),
        };
        self.shared().pools.workers.spawn(move || job.run(is_slow));
        self.wait(&stop, &receiver, receive)
    }

    /// Runs `work` on the engine's threads for computing, and waits for it. A panic in the work
    /// becomes an error, and the call returns by its deadline even if the work does not.
    pub fn compute<T: Send + 'static>(
        &self,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
        work: impl FnOnce(WorkContext) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (shared, stop) = (self.shared(), self.new_stop(timeout, cancel));
        let context = WorkContext::new(&shared.search.memory, &shared.pools.compute, stop.clone());
        self.run_and_wait(&stop, |job| shared.pools.spawn_compute(job), move || work(context))
    }

    /// Runs `work`, whose system calls may never return, on a worker.
    pub(super) fn on_worker<T: Send + 'static>(
        &self,
        stop: &Arc<Stop>,
        work: impl FnOnce(&Policy) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let policy = self.shared().workspace.policy.clone();
        self.run_and_wait(stop, |job| self.shared().pools.workers.spawn(job), move || work(&policy))
    }

    fn run_and_wait<T: Send + 'static>(
        &self,
        stop: &Arc<Stop>,
        spawn: impl FnOnce(Box<dyn FnOnce() + Send>),
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        if let Some(end) = stop.ending() {
            return Err(unfinished(end));
        }
        let (sender, receiver) = crossbeam_channel::unbounded();
        let stop_on_worker = stop.clone();
        spawn(Box::new(move || {
            let outcome = catch_unwind(AssertUnwindSafe(work));
            let outcome = outcome.unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
            if !stop_on_worker.is_set() {
                let _ = sender.send(Message::Item(outcome));
                let _ = sender.send(Message::Finished(Ok(())));
            }
        }));
        let mut outcome = None;
        let end = self.wait(stop, &receiver, |sent| outcome = Some(sent))?;
        outcome.unwrap_or_else(|| Err(unfinished(end)))
    }

    fn wait<T>(
        &self,
        stop: &Stop,
        receiver: &Receiver<Message<T>>,
        mut receive: impl FnMut(T),
    ) -> Result<End, Error> {
        loop {
            self.shared().pools.keep_running();
            match receiver.recv_timeout(stop.cap_wait(TICK)) {
                Ok(Message::Item(item)) => receive(item),
                Ok(Message::Finished(outcome)) => return outcome.map(|()| End::Complete),
                Err(_) => {}
            }
            if let Some(end) = stop.ending() {
                // Only what has been sent by now: the work may never stop sending.
                for message in receiver.try_iter().take(receiver.len()) {
                    if let Message::Item(item) = message {
                        receive(item);
                    }
                }
                return Ok(end);
            }
        }
    }
}

/// The error of a call that ended with nothing to give.
pub(super) fn unfinished(end: End) -> Error {
    match end {
        End::Timeout => Error::new(ErrorKind::Timeout, "the file system did not answer in time"),
        _ => Error::new(ErrorKind::Cancelled, "the call was cancelled"),
    }
}

fn open(policy: &Policy, path: &Path) -> Result<(File, PathBuf), Error> {
    policy.refresh()?;
    let target = policy.resolve(path)?;
    if target.is_dir() {
        let message = format!("{path:?} is a directory, not a file");
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    match policy.open_regular(&target.real) {
        Ok(file) => Ok((file, target.shown)),
        Err(error) if error.kind() == std::io::ErrorKind::NotSeekable => {
            let message =
                format!("{path:?} is not a regular file, but a FIFO, a socket or a device");
            Err(Error::new(ErrorKind::Unsupported, message))
        }
        Err(error) => Err(Error::io(path, &error)),
    }
}
