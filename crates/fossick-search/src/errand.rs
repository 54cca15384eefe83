//! Running other code on one file, under the engine's policy, deadline and cancellation.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use crate::cancel::Stop;
use crate::door::Door;
use crate::run::TICK;
use crate::{CancelToken, End, Engine, Error, ErrorKind};

/// What the work in [`Engine::with_file`] is given besides the file.
#[derive(Debug)]
pub struct FileContext<T> {
    path: PathBuf,
    stop: Arc<Stop>,
    sender: Sender<Option<Result<T, Error>>>,
}

impl<T> FileContext<T> {
    /// The file's path, as results spell it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the caller has stopped waiting. Ask often, and give up if it has.
    pub fn should_stop(&self) -> bool {
        self.stop.is_set() || self.stop.due(Instant::now()).is_some()
    }

    /// Hands `item` to the caller. It is kept even if the work never finishes.
    pub fn send(&self, item: T) {
        let _ = self.sender.send(Some(Ok(item)));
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
        let (parts, stop, path) =
            (self.parts().clone(), self.stop(timeout, cancel), path.to_owned());
        let (sender, receiver) = crossbeam_channel::unbounded();
        let mut context = FileContext { path, stop: stop.clone(), sender };
        let errand = move || {
            let done = catch_unwind(AssertUnwindSafe(|| {
                let file;
                (file, context.path) = open(&parts.door, &context.path)?;
                work(file, &context)
            }));
            let done = done.unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
            // Work that was told to stop has not finished, whatever it returns.
            if !context.stop.is_set() {
                let _ = context.sender.send(done.err().map(Err));
            }
        };
        if let Some(end) = stop.due(Instant::now()) {
            return Ok(end);
        }
        self.parts().pool.spawn(errand);
        self.attend(&stop, &receiver, receive)
    }

    fn attend<T>(
        &self,
        stop: &Stop,
        receiver: &Receiver<Option<Result<T, Error>>>,
        mut receive: impl FnMut(T),
    ) -> Result<End, Error> {
        loop {
            self.parts().pool.tend();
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
