//! Running one piece of work on the engine's threads, while the caller waits until the deadline.
//!
//! A search is a tree of tasks, and goes through `page`. A read, or a question about one path, is
//! a single job, and comes here.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Engine;
use super::engine::Shared;
use crate::error::{Error, ErrorKind};
use crate::exec::{CancelToken, TICK, WorkContext};
use crate::policy::Policy;
use crate::result::End;

/// Which of an engine's two pools runs a job.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threads {
    /// The workers, for a job that is quick unless the file system is slow.
    Workers,
    /// The compute pool, for a long computation, so that it holds up no search.
    Compute,
}

/// What a job's thread sends to the caller.
enum Message<E, T> {
    Event(E),
    Finished(Result<T, Error>),
}

impl Engine {
    /// Runs `work` on `threads`, and gives its result. A panic becomes an error. The call fails at
    /// the deadline of `token`, even if the work never returns.
    #[doc(hidden)]
    pub fn run<T: Send + 'static>(
        &self,
        token: &CancelToken,
        threads: Threads,
        work: impl FnOnce(&WorkContext) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.run_with_events(token, threads, |context, _| work(context), |()| {})
    }

    /// [`run`](Self::run), for work that sends events as it goes. `receive` is given each on this
    /// thread, so what was sent is kept even if the work never finishes.
    #[doc(hidden)]
    pub fn run_with_events<E: Send + 'static, T: Send + 'static>(
        &self,
        token: &CancelToken,
        threads: Threads,
        work: impl FnOnce(&WorkContext, &dyn Fn(E)) -> Result<T, Error> + Send + 'static,
        mut receive: impl FnMut(E),
    ) -> Result<T, Error> {
        let Shared { search, pools, .. } = &**self.shared();
        let stop = self.new_stop(None, Some(token));
        if let Some(end) = stop.ending() {
            return Err(unfinished(end));
        }
        let context = WorkContext::new(&search.memory, &pools.compute, stop.clone());
        let (sender, receiver) = crossbeam_channel::unbounded();
        let (span, job_stop) = (tracing::Span::current(), stop.clone());
        let job = move || {
            if job_stop.is_set() {
                return;
            }
            let send = |event| drop(sender.send(Message::Event(event)));
            let result = span.in_scope(|| catch_unwind(AssertUnwindSafe(|| work(&context, &send))));
            let result = result.unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
            drop(context);
            // Work that was told to stop has not finished, whatever it returns.
            if !job_stop.is_set() {
                let _ = sender.send(Message::Finished(result));
            }
        };
        match threads {
            Threads::Workers => pools.workers.spawn(job),
            Threads::Compute => pools.spawn_compute(job),
        }

        loop {
            pools.keep_running();
            match receiver.recv_timeout(stop.cap_wait(TICK)) {
                Ok(Message::Event(event)) => receive(event),
                Ok(Message::Finished(result)) => return result,
                Err(_) => {}
            }
            if let Some(end) = stop.ending() {
                // Only what has been sent by now: the work may never stop sending.
                for message in receiver.try_iter().take(receiver.len()) {
                    match message {
                        Message::Event(event) => receive(event),
                        Message::Finished(result) => return result,
                    }
                }
                return Err(unfinished(end));
            }
        }
    }

    /// Runs `work`, whose system calls may never return, on a worker, and lends it the policy.
    pub(super) fn on_worker<T: Send + 'static>(
        &self,
        token: &CancelToken,
        work: impl FnOnce(&Policy) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let policy = self.shared().workspace.policy.clone();
        self.run(token, Threads::Workers, move |_| work(&policy))
    }
}

/// The error of a call that was ended by its deadline or its token before it had an answer.
pub(super) fn unfinished(end: End) -> Error {
    match end {
        End::Timeout => Error::new(ErrorKind::Timeout, "the call did not finish in time"),
        _ => Error::new(ErrorKind::Cancelled, "the call was cancelled"),
    }
}
