//! Stopping a call. Workers check cooperatively; the caller never waits for them to notice.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{End, Error, ErrorKind};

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

/// One call's reasons to stop: the host's token, the deadline, or a caller that has had enough.
#[derive(Debug)]
pub(crate) struct Stop {
    halted: AtomicBool,
    token: Option<CancelToken>,
    timeout: Duration,
    deadline: Option<Instant>,
}

/// Why a worker gave up.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    pub(crate) fn new(timeout: Duration, token: Option<CancelToken>) -> Self {
        let deadline = Instant::now().checked_add(timeout);
        Self { halted: AtomicBool::new(false), token, timeout, deadline }
    }

    pub(crate) fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    /// Cheap enough for every entry and match. The deadline counts once someone has seen it pass.
    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.halted.load(Relaxed) || self.is_cancelled()
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Halt> {
        if self.is_set() { Err(Halt::Stopped) } else { Ok(()) }
    }

    /// How the call ends, if it must end at `now`.
    pub(crate) fn due(&self, now: Instant) -> Option<End> {
        let end = if self.is_cancelled() {
            End::Cancelled
        } else if self.deadline.is_some_and(|deadline| now >= deadline) {
            End::Timeout
        } else {
            return None;
        };
        self.halt();
        Some(end)
    }

    /// `wait`, cut short by the deadline.
    pub(crate) fn within(&self, wait: Duration) -> Duration {
        self.deadline.map_or(wait, |at| wait.min(at.saturating_duration_since(Instant::now())))
    }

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

/// Bounds the work that a caller does with its results once the call must end.
pub(crate) struct Overtime {
    stop: Arc<Stop>,
    steps: u32,
    /// Why the call must end, and since when.
    began: Option<(End, Instant)>,
    has_cut_short: bool,
}

impl Overtime {
    pub(crate) fn new(stop: Arc<Stop>) -> Self {
        Self { stop, steps: 0, began: None, has_cut_short: false }
    }

    /// Whether the call has been over for longer than `allowed`. Ask before each small step.
    pub(crate) fn is_past(&mut self, allowed: Duration) -> bool {
        const STEPS_BETWEEN_LOOKS: u32 = 256;
        self.steps = self.steps.wrapping_add(1);
        if !self.steps.is_multiple_of(STEPS_BETWEEN_LOOKS) {
            return false;
        }
        let now = Instant::now();
        if self.began.is_none() {
            self.began = self.stop.due(now).map(|end| (end, now));
        }
        let is_past = self.began.is_some_and(|(_, since)| now - since > allowed);
        self.has_cut_short |= is_past;
        is_past
    }

    pub(crate) fn cut_short_by(&self) -> Option<End> {
        if self.has_cut_short { self.began.map(|(end, _)| end) } else { None }
    }
}
