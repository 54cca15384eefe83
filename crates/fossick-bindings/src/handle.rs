//! The one owner of an engine, so that closing it frees it.
//!
//! Tools and unstarted calls can outlive a close, until their language collects them. So they hold
//! this handle, and only a running call holds the engine itself.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use fossick::background::Background;
use fossick::{CancelToken, Engine, Error, ErrorKind};

/// Makes one running call end soon.
pub(crate) type Interrupt = dyn Fn() + Send + Sync;

/// Clones share the engine.
#[derive(Clone)]
pub(crate) struct Handle {
    open: Arc<Mutex<Option<Open>>>,
    closed: Closed,
}

struct Open {
    engine: Engine,
    background: Background,
    calls: Vec<Weak<Interrupt>>,
}

/// Says whether an engine is closed, and does not keep it alive.
#[derive(Clone, Default)]
pub(crate) struct Closed(CancelToken);

impl Closed {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.0.is_cancelled() { Err(closed_error()) } else { Ok(()) }
    }
}

impl Handle {
    pub(crate) fn new(engine: Engine) -> Self {
        let open = Open { engine, background: Background::default(), calls: Vec::new() };
        Self { open: Arc::new(Mutex::new(Some(open))), closed: Closed::default() }
    }

    pub(crate) fn closed(&self) -> &Closed {
        &self.closed
    }

    pub(crate) fn engine(&self) -> Result<Engine, Error> {
        Ok(self.lock().as_ref().ok_or_else(closed_error)?.engine.clone())
    }

    /// What a call needs to run. A close will run `interrupt`, unless that has been dropped.
    pub(crate) fn for_call(
        &self,
        interrupt: &Arc<Interrupt>,
    ) -> Result<(Engine, Background), Error> {
        let mut open = self.lock();
        let open = open.as_mut().ok_or_else(closed_error)?;
        // Only when the list is full, so that many calls at once do not take quadratic time.
        if open.calls.len() == open.calls.capacity() {
            open.calls.retain(|call| call.strong_count() > 0);
        }
        open.calls.push(Arc::downgrade(interrupt));
        Ok((open.engine.clone(), open.background.clone()))
    }

    /// The engine goes when the last running call has ended. This does not wait for that.
    pub(crate) fn close(&self) {
        self.closed.0.cancel();
        let Some(open) = self.lock().take() else { return };
        for interrupt in open.calls.iter().filter_map(Weak::upgrade) {
            interrupt();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn closed_error() -> Error {
    Error::new(ErrorKind::Closed, "the engine is closed")
}
