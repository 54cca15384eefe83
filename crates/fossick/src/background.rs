//! Running a call on another thread, for `Tools::call_async` and for the Node and Python packages.
//!
//! This is public only so that the packages can use it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use fossick_search::{CancelToken, Error, ErrorKind};

/// How long a thread waits for another call before it exits. Starting a thread takes about as long
/// as a small call does, which matters only when calls come close together.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);

type Task = Box<dyn FnOnce() + Send>;

/// Threads that run calls. A call never queues behind another: it gets an idle thread or a new one.
///
/// Clones share the threads. Dropping the last clone ends the idle ones, and waits for none. There
/// is no global state, so the child of a fork only has to make a new value.
#[derive(Clone)]
pub struct Background {
    sender: Sender<Task>,
    receiver: Receiver<Task>,
}

impl Default for Background {
    fn default() -> Self {
        // With no capacity, a send succeeds only if a thread is already waiting to receive.
        let (sender, receiver) = crossbeam_channel::bounded(0);
        Self { sender, receiver }
    }
}

impl Background {
    /// Runs `work` on another thread, and then gives its result to `finish` there. A panic in
    /// `work` becomes an error. Fails if no thread is idle and none can be started.
    ///
    /// `work` gets a token that is cancelled when `cancel` is, or when the returned value is dropped.
    pub fn start<T>(
        &self,
        cancel: Option<&CancelToken>,
        work: impl FnOnce(CancelToken) -> Result<T, Error> + Send + 'static,
        finish: impl FnOnce(Result<T, Error>) + Send + 'static,
    ) -> Result<RunningCall, Error> {
        // A child token, so that ending this call does not cancel the host's other calls.
        let token = cancel.map_or_else(CancelToken::new, CancelToken::child);
        let running = RunningCall(token.clone());
        let span = tracing::Span::current();
        self.run(Box::new(move || finish(span.in_scope(|| catch_panic(|| work(token))))))?;
        Ok(running)
    }

    fn run(&self, task: Task) -> Result<(), Error> {
        let Err(refused) = self.sender.try_send(task) else { return Ok(()) };
        let first_task = refused.into_inner();
        let receiver = self.receiver.clone();
        let thread = std::thread::Builder::new().name("fossick-call".into()).spawn(move || {
            first_task();
            while let Ok(task) = receiver.recv_timeout(IDLE_TIMEOUT) {
                task();
            }
        });
        match thread {
            Ok(_) => Ok(()),
            Err(error) => {
                Err(Error::new(ErrorKind::Exhausted, format!("cannot start a thread: {error}")))
            }
        }
    }
}

/// A call that has been started. Dropping it cancels the call, and does not wait for it.
pub struct RunningCall(CancelToken);

impl RunningCall {
    /// Makes the call end with what it has found.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

impl Drop for RunningCall {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Runs `work`, and turns a panic into an error.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new(ErrorKind::Internal, "the call panicked")))
}
