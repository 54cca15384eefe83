//! Stopping a call. Workers look at a flag between steps; the caller never waits for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind};
use crate::result::End;

/// Cancels the calls that were given a clone of it, from any thread.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<Flag>);

#[derive(Debug, Default)]
struct Flag {
    is_set: AtomicBool,
    parent: Option<CancelToken>,
}

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes those calls return with what they have found. It cannot be undone.
    pub fn cancel(&self) {
        self.0.is_set.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_set.load(Relaxed) || self.0.parent.as_ref().is_some_and(Self::is_cancelled)
    }

    /// A token that is cancelled with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        Self(Arc::new(Flag { is_set: AtomicBool::new(false), parent: Some(self.clone()) }))
    }
}

/// Tells a call's workers to stop: because the host cancelled, the deadline passed, or the caller
/// has enough.
#[derive(Debug)]
pub(crate) struct Stop {
    is_set: AtomicBool,
    token: Option<CancelToken>,
    timeout: Duration,
    deadline: Option<Instant>,
}

impl Stop {
    pub(crate) fn new(timeout: Duration, token: Option<CancelToken>) -> Self {
        let deadline = Instant::now().checked_add(timeout);
        Self { is_set: AtomicBool::new(false), token, timeout, deadline }
    }

    /// For work that has no caller.
    pub(crate) fn never() -> Self {
        Self::new(Duration::MAX, None)
    }

    /// For one part of the call. Setting it ends only that part, which a walk does when it is done.
    pub(crate) fn for_part(&self) -> Arc<Self> {
        Arc::new(Self::new(self.cap_wait(Duration::MAX), self.token.clone()))
    }

    pub(crate) fn set(&self) {
        self.is_set.store(true, Relaxed);
    }

    /// Cheap enough for every entry and match, because it does not read the clock. The deadline
    /// counts once some thread has seen it pass.
    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.is_set.load(Relaxed) || self.is_cancelled()
    }

    /// Fails if it [is set](Self::is_set). The caller never sees this error: it only unwinds a task.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_set() {
            return Err(Error::new(ErrorKind::Cancelled, "the call has ended"));
        }
        Ok(())
    }

    /// [`check`](Self::check), after a look at the clock.
    pub(crate) fn check_deadline(&self) -> Result<(), Error> {
        self.ending();
        self.check()
    }

    /// If the call is cancelled or past its deadline, sets the flag and says which.
    pub(crate) fn ending(&self) -> Option<End> {
        let end = if self.is_cancelled() {
            End::Cancelled
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            End::Timeout
        } else {
            return None;
        };
        self.set();
        Some(end)
    }

    /// `wait`, or the time until the deadline if that is shorter.
    pub(crate) fn cap_wait(&self, wait: Duration) -> Duration {
        match self.deadline {
            Some(deadline) => wait.min(deadline.saturating_duration_since(Instant::now())),
            None => wait,
        }
    }

    /// For a search that timed out with nothing to show.
    pub(crate) fn timeout_error(&self) -> Error {
        let message = format!(
            "the search did not finish in {:?}, and had found nothing by then; \
             there may still be matches. Try a narrower path or a more specific pattern",
            self.timeout
        );
        Error::new(ErrorKind::Timeout, message)
    }

    #[inline]
    fn is_cancelled(&self) -> bool {
        self.token.as_ref().is_some_and(CancelToken::is_cancelled)
    }
}
