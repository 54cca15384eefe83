//! What a read asks of its caller while it runs.

use std::sync::Arc;

use crate::{Error, ErrorKind};

/// The caller's side of a read. Any of the read's threads may call it.
pub trait Host: Sync {
    /// Whether to give up. It is asked between reads, rows and pages, so it should be cheap.
    fn should_stop(&self) -> bool;

    /// Told, before the read allocates, how many bytes the whole read needs at its peak from now
    /// on. Each call replaces the one before: it is a total, and includes what is already held.
    ///
    /// It may block until there is room. An error ends the read; give [`Error::stopped`] if the
    /// read was stopped while it waited.
    fn reserve(&self, bytes: usize) -> Result<(), Error>;

    /// The threads that may help with this read. By default there are none, and the thread that
    /// calls [`Input::read`](crate::Input::read) does all the work.
    fn pool(&self) -> Option<Arc<dyn Pool>> {
        None
    }

    /// Fails if [`should_stop`](Self::should_stop) says so.
    fn check_stop(&self) -> Result<(), Error> {
        if self.should_stop() { Err(Error::stopped()) } else { Ok(()) }
    }
}

/// A host's threads, which help to render PDF pages and to count lines.
///
/// It is also the [`Host`] for the jobs that run on them, and stops and reserves for the same read.
/// A job that is in the middle of a page keeps it until that page is done, even if the read has
/// returned.
pub trait Pool: Host + Send {
    /// Queues `job` for a thread with 8 MiB of stack. It may start late or never: the read does the
    /// work that no job has begun. A panic in `job` must not abort the process.
    fn spawn(&self, job: Box<dyn FnOnce() + Send>);
}

/// A host that never stops a read, and never makes it wait.
#[derive(Clone, Copy, Debug)]
pub struct Unlimited;

impl Host for Unlimited {
    fn should_stop(&self) -> bool {
        false
    }

    fn reserve(&self, _bytes: usize) -> Result<(), Error> {
        Ok(())
    }
}

impl Error {
    /// The error of a read that its host stopped.
    pub fn stopped() -> Self {
        ErrorKind::Stopped.because("reading was stopped")
    }
}
