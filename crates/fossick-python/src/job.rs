//! A running call, whose events Python takes one at a time.

use std::time::Duration;

use crossbeam_channel::{Receiver, Select, TryRecvError, bounded, unbounded};
use fossick::background::catch_panic;
use fossick::{Error, ErrorKind};
use fossick_bindings::{Call, Event, OptionError, Options, Running};
use pyo3::prelude::*;
use serde::Serialize;

use crate::error::{raise, refuse, without_gil};
use crate::options::{self, Keywords};
use crate::process::InProcess;
use crate::results::to_python;

/// Ends the calls that were given it, from any thread. They return what they have found.
#[pyclass(frozen, module = "fossick")]
pub(crate) struct CancelToken(pub(crate) fossick::CancelToken);

#[pymethods]
impl CancelToken {
    #[new]
    fn new() -> Self {
        Self(fossick::CancelToken::new())
    }

    /// Cancels those calls, and any that are given this token later.
    fn cancel(&self) {
        self.0.cancel();
    }

    /// Whether `cancel` has been called.
    #[getter]
    fn cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// A running call. Dropping it cancels the call, and does not wait.
#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Job {
    events: InProcess<Receiver<Event>>,
    running: Running,
}

impl Job {
    /// Starts the call that `make_call` makes from the keyword arguments.
    pub(crate) fn with_options(
        keywords: &Keywords<'_>,
        make_call: impl FnOnce(Options) -> Result<Call, OptionError>,
    ) -> PyResult<Self> {
        let py = keywords.py();
        let (options, cancel) = options::call(keywords)?;
        let call = make_call(options).map_err(|error| refuse(py, error))?;
        Self::start(py, call, cancel)
    }

    pub(crate) fn start(
        py: Python<'_>,
        call: Call,
        cancel: Option<fossick::CancelToken>,
    ) -> PyResult<Self> {
        let (sender, events) = match call.max_unread_events() {
            Some(capacity) => bounded(capacity),
            None => unbounded(),
        };
        let send = move |event| {
            // This fails once the job is dropped, which also cancels the call.
            let _ = sender.send(event);
        };
        let unread = events.clone();
        let discard = move || unread.try_iter().for_each(drop);
        let running =
            call.start(cancel.as_ref(), send, discard).map_err(|error| raise(py, &error))?;
        Ok(Self { events: InProcess::new(events), running })
    }
}

#[pymethods]
impl Job {
    /// Waits without the GIL until there may be an event, and returns whether there may be.
    fn wait(&self, py: Python<'_>, milliseconds: u64) -> PyResult<bool> {
        let events = self.events.get(py)?;
        Ok(py.detach(|| {
            let mut select = Select::new();
            select.recv(events);
            select.ready_timeout(Duration::from_millis(milliseconds)).is_ok()
        }))
    }

    /// The next event as `(items, is_last, outcome)`, or `None` if there is none yet.
    fn take<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let event = self.events.get(py)?.try_recv();
        // Afterwards, since a close takes events away.
        self.running.check_open().map_err(|error| raise(py, &error))?;
        match event {
            Ok(Event::Items(items)) => convert(py, &(items, false, ())).map(Some),
            Ok(Event::Done(items, outcome)) => convert(py, &(items, true, outcome)).map(Some),
            Ok(Event::Failed(error)) => Err(raise(py, &error)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => {
                let message = "another reader took the end of the call";
                Err(raise(py, &Error::new(ErrorKind::Cancelled, message)))
            }
        }
    }

    fn cancel(&self) {
        self.running.cancel();
    }
}

/// [`to_python`], with a panic raised as an `InternalError`.
fn convert<'py>(py: Python<'py>, event: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    catch_panic(|| Ok(to_python(py, event))).map_err(|error| raise(py, &error))?
}

/// For the tests: panics on this thread if `place` is `caller`, while converting a result if it is
/// `conversion`, and otherwise on the job's thread.
#[pyfunction]
pub(crate) fn panic_in(py: Python<'_>, place: &str) -> PyResult<Job> {
    struct Unconvertible;
    impl Serialize for Unconvertible {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            panic!("in a conversion")
        }
    }
    if place == "caller" {
        without_gil::<()>(py, || panic!("in the caller"))?;
    } else if place == "conversion" {
        convert(py, &Unconvertible)?;
    }
    Job::start(py, without_gil(py, Call::panicking)?, None)
}
