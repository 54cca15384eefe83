//! Running other code on one file, under the engine's policy, deadline and cancellation.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use crate::cancel::Stop;
use crate::door::Door;
use crate::engine::Parts;
use crate::run::TICK;
use crate::{CancelToken, End, Engine, Error, ErrorKind, WorkContext};

/// What the work in [`Engine::with_file`] is given besides the file.
#[derive(Debug)]
pub struct FileContext<T> {
    path: PathBuf,
    work: WorkContext,
    sender: Sender<Message<T>>,
}

/// `None` says that the work is done.
type Message<T> = Option<Result<T, Error>>;

impl<T> FileContext<T> {
    /// The file's path, as results spell it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the caller has stopped waiting. Ask often, and give up if it has.
    pub fn should_stop(&self) -> bool {
        self.work.should_stop()
    }

    /// The work's hold on the engine's memory.
    pub fn work(&self) -> &WorkContext {
        &self.work
    }

    /// Hands `item` to the caller. It is kept even if the work never finishes.
    pub fn send(&self, item: T) {
        let _ = self.sender.send(Some(Ok(item)));
    }
}

/// Work on one file, on its way to a worker.
struct FileJob<T, W> {
    parts: Arc<Parts>,
    path: PathBuf,
    stop: Arc<Stop>,
    sender: Sender<Message<T>>,
    work: W,
}

impl<T, W> FileJob<T, W>
where
    T: Send + 'static,
    W: FnOnce(File, &FileContext<T>) -> Result<(), Error> + Send + 'static,
{
    /// Does the work here, unless `is_slow` sends it on to the decoders.
    fn run(self, is_slow: fn(&File, &Path) -> bool) {
        let (stop, sender) = (self.stop.clone(), self.sender.clone());
        if stop.is_set() {
            return;
        }
        let message = match catch_unwind(AssertUnwindSafe(|| self.open_and_work(is_slow))) {
            Ok(Ok(Ran::HandedOn)) => return,
            Ok(Ok(Ran::Done)) => None,
            Ok(Err(error)) => Some(Err(error)),
            Err(panic) => Some(Err(Error::from_panic(&*panic))),
        };
        // Work that was told to stop has not finished, whatever it returns.
        if !stop.is_set() {
            let _ = sender.send(message);
        }
    }

    fn open_and_work(self, is_slow: fn(&File, &Path) -> bool) -> Result<Ran, Error> {
        let (file, path) = open(&self.parts.door, &self.path)?;
        if is_slow(&file, &path) {
            // It is opened again there, so that a long queue holds no descriptors.
            self.parts.decoders.clone().spawn(move || self.run(|_, _| false));
            return Ok(Ran::HandedOn);
        }
        let work = WorkContext::new(&self.parts.memory, self.stop);
        (self.work)(file, &FileContext { path, work, sender: self.sender })?;
        Ok(Ran::Done)
    }
}

enum Ran {
    Done,
    HandedOn,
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
    /// such as decoding an image. Those wait their turn on a few threads of their own, so that they
    /// hold up no search.
    pub fn with_slow_file<T: Send + 'static>(
        &self,
        path: &Path,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
        is_slow: fn(&File, &Path) -> bool,
        work: impl FnOnce(File, &FileContext<T>) -> Result<(), Error> + Send + 'static,
        receive: impl FnMut(T),
    ) -> Result<End, Error> {
        let stop = self.stop(timeout, cancel);
        if let Some(end) = stop.due(Instant::now()) {
            return Ok(end);
        }
        let (parts, (sender, receiver)) = (self.parts().clone(), crossbeam_channel::unbounded());
        let job = FileJob { parts, path: path.to_owned(), stop: stop.clone(), sender, work };
        self.parts().pool.spawn(move || job.run(is_slow));
        self.attend(&stop, &receiver, receive)
    }

    fn attend<T>(
        &self,
        stop: &Stop,
        receiver: &Receiver<Message<T>>,
        mut receive: impl FnMut(T),
    ) -> Result<End, Error> {
        loop {
            self.parts().pool.tend();
            self.parts().decoders.tend();
            match receiver.recv_timeout(stop.within(TICK)) {
                Ok(Some(item)) => receive(item?),
                Ok(None) => return Ok(End::Complete),
                Err(_) => {}
            }
            if let Some(end) = stop.due(Instant::now()) {
                let sent = receiver.try_iter().take(receiver.len());
                sent.flatten().flatten().for_each(receive);
                return Ok(end);
            }
        }
    }
}

fn open(door: &Door, path: &Path) -> Result<(File, PathBuf), Error> {
    door.refresh()?;
    let target = door.resolve(path)?;
    if target.is_dir {
        let message = format!("{path:?} is a directory, not a file; glob lists what is in it");
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    match door.open_regular(&target.real) {
        Ok(file) => Ok((file, target.shown)),
        Err(error) if error.kind() == std::io::ErrorKind::NotSeekable => {
            let message =
                format!("{path:?} is not a regular file, but a FIFO, a socket or a device");
            Err(Error::new(ErrorKind::Unsupported, message))
        }
        Err(error) => Err(Error::io(path, &error)),
    }
}
