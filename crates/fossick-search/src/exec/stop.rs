//! Stopping a call. Workers look at a flag between steps; the caller never waits for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind, Hint};
use crate::limits::EXTRA_TIME;
use crate::result::End;

/// A handle for ending calls. A call that is given a clone of it ends when any thread cancels the
/// token, or at the token's deadline, if it [has one](Self::with_timeout).
#[derive(Clone, Debug, Default)]
pub struct CancelToken {
    flag: Arc<Flag>,
    deadline: Option<Deadline>,
}

#[derive(Debug, Default)]
struct Flag {
    is_set: AtomicBool,
    parent: Option<Arc<Flag>>,
}

/// When a call must end, kept as a start and a length because their sum can overflow.
#[derive(Clone, Copy, Debug)]
struct Deadline {
    start: Instant,
    timeout: Duration,
}

impl CancelToken {
    /// A token that is not cancelled, and has no deadline.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the calls that hold this token return with what they have found. It cannot be undone.
    pub fn cancel(&self) {
        self.flag.is_set.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        let mut flags = std::iter::successors(Some(&self.flag), |flag| flag.parent.as_ref());
        flags.any(|flag| flag.is_set.load(Relaxed))
    }

    /// A token that is cancelled with this one, and can also be cancelled alone. It has the same
    /// deadline.
    pub fn child(&self) -> Self {
        let flag = Flag { is_set: AtomicBool::new(false), parent: Some(self.flag.clone()) };
        Self { flag: Arc::new(flag), deadline: self.deadline }
    }

    /// A clone with a deadline, `timeout` from now, unless this token already has an earlier one.
    ///
    /// The deadline replaces the engine's timeout, and all the calls that get the clone share it. So
    /// a host that queues its calls can count the time from each one's arrival.
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        let mut token = self.clone();
        if self.time_left().is_none_or(|left| timeout < left) {
            token.deadline = Some(Deadline { start: Instant::now(), timeout });
        }
        token
    }

    /// The token for an extra that begins now: work that the answer can do without, such as a label.
    /// An extra ends halfway to the call's deadline, so that the answer itself is still on time.
    #[doc(hidden)]
    pub fn for_extra(&self) -> Self {
        let halfway = self.deadline.map(|it| Deadline { timeout: it.timeout / 2, ..it });
        Self { flag: self.flag.clone(), deadline: halfway }.with_timeout(EXTRA_TIME)
    }

    #[cfg(test)]
    pub(crate) fn halfway_through(timeout: Duration) -> Self {
        let deadline = Deadline { start: Instant::now() - timeout / 2, timeout };
        Self { deadline: Some(deadline), ..Self::new() }
    }

    /// The time until the deadline, if there is one. It is zero once that has passed.
    pub fn time_left(&self) -> Option<Duration> {
        let Deadline { start, timeout } = self.deadline?;
        Some(timeout.saturating_sub(start.elapsed()))
    }
}

/// Tells the workers of one walk or one read to stop: because the host cancelled, the deadline
/// passed, or the caller has enough.
#[derive(Debug)]
pub(crate) struct Stop {
    is_set: AtomicBool,
    token: CancelToken,
}

impl Stop {
    pub(crate) fn new(token: CancelToken) -> Self {
        Self { is_set: AtomicBool::new(false), token }
    }

    /// A stop that is never set, for background work that no caller waits for.
    pub(crate) fn never() -> Self {
        Self::new(CancelToken::new())
    }

    /// A stop with the same token and a flag of its own, for one walk among several in a call. A walk
    /// sets its flag when it is done, and that must not end the others.
    pub(crate) fn for_part(&self) -> Arc<Self> {
        Arc::new(Self::new(self.token.clone()))
    }

    pub(crate) fn set(&self) {
        self.is_set.store(true, Relaxed);
    }

    /// Whether the work must stop. This reads no clock, so it is cheap enough for every entry and
    /// match; the deadline counts once some thread has seen it pass.
    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.is_set.load(Relaxed) || self.token.is_cancelled()
    }

    /// Fails if the work [must stop](Self::is_set). The error only unwinds a task, and never reaches
    /// the caller.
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
        let end = if self.token.is_cancelled() {
            End::Cancelled
        } else if self.token.time_left() == Some(Duration::ZERO) {
            End::Timeout
        } else {
            return None;
        };
        self.set();
        Some(end)
    }

    pub(crate) fn token(&self) -> &CancelToken {
        &self.token
    }

    /// `wait`, or the time until the deadline if that is shorter.
    pub(crate) fn cap_wait(&self, wait: Duration) -> Duration {
        self.token.time_left().map_or(wait, |left| left.min(wait))
    }

    /// The error of a search that timed out with nothing to show.
    pub(crate) fn timeout_error(&self) -> Error {
        let message = format!(
            "the search did not finish in {:?}, and had found nothing by then; \
             there may still be matches",
            self.token.deadline.map_or(Duration::MAX, |deadline| deadline.timeout)
        );
        Error::new(ErrorKind::Timeout, message).with_hint(Hint::SlowSearch)
    }
}
