//! Ending a scan early, when its caller no longer waits for it.

use std::cell::Cell;

/// A scan asks its caller after this many bytes, lines or steps: at most a few milliseconds of work.
pub(crate) const CHECK_INTERVAL: usize = 1 << 16;

pub(crate) struct Stop<'a> {
    should_stop: &'a dyn Fn() -> bool,
    has_stopped: Cell<bool>,
}

impl<'a> Stop<'a> {
    pub(crate) fn new(should_stop: &'a dyn Fn() -> bool) -> Self {
        Self { should_stop, has_stopped: Cell::new(false) }
    }

    /// Asks the caller whether to stop. After one yes, the answer stays yes.
    pub(crate) fn check(&self) -> bool {
        if !self.has_stopped() && (self.should_stop)() {
            self.has_stopped.set(true);
        }
        self.has_stopped()
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.has_stopped.get()
    }
}
