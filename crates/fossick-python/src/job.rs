//! One call, on a thread of its own, as a series of events: any number of batches, then its outcome.

use std::time::Duration;

use crossbeam_channel::{Receiver, Select, Sender, TryRecvError, bounded, unbounded};
use fossick::{Error, ErrorKind};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::error::{contain, detached, raise};
use crate::process::InProcess;

/// About a millisecond of conversion, so that an event loop soon has its turn again.
const BATCH_ENTRIES: usize = 1024;

/// One for Python to take, and one to follow at once. Past them, a stream pauses.
const UNREAD_BATCHES: usize = 2;

type Payload = Box<dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send>;
/// The flag marks the last event.
type Event = Result<(bool, Payload), Error>;

/// What can wait on another thread to become a Python object.
pub(crate) trait Data: for<'py> IntoPyObject<'py> + Send + 'static {}
impl<T: for<'py> IntoPyObject<'py> + Send + 'static> Data for T {}

fn payload(data: impl Data) -> Payload {
    Box::new(|py| data.into_py_any(py))
}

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

/// The working end of a [`Job`].
#[derive(Clone)]
pub(crate) struct Outbox {
    events: Sender<Event>,
    pub(crate) cancel: fossick::CancelToken,
}

impl Outbox {
    /// In a stream, it waits while Python is behind.
    pub(crate) fn send(&self, batch: Vec<impl Data>) {
        // It fails once the job is dropped, which also cancels the call.
        let _ = self.events.send(Ok((false, payload(batch))));
    }

    pub(crate) fn batch<D: Data>(&self) -> Batch<'_, D> {
        Batch { outbox: self, items: Vec::new(), entries: 0 }
    }
}

/// Items on their way out. Those that are left go when it is dropped.
pub(crate) struct Batch<'a, D: Data> {
    outbox: &'a Outbox,
    items: Vec<D>,
    entries: usize,
}

impl<D: Data> Batch<'_, D> {
    /// Adds an `item` of so many `entries`, and holds it back only if it `can_wait`.
    pub(crate) fn push(&mut self, item: D, entries: usize, can_wait: bool) {
        self.items.push(item);
        self.entries += entries;
        if !can_wait || self.entries >= BATCH_ENTRIES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if std::mem::take(&mut self.entries) > 0 {
            self.outbox.send(std::mem::take(&mut self.items));
        }
    }
}

impl<D: Data> Drop for Batch<'_, D> {
    fn drop(&mut self) {
        self.flush();
    }
}

/// A running call. Dropping it cancels the call, and does not wait.
#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Job {
    events: InProcess<Receiver<Event>>,
    cancel: fossick::CancelToken,
}

impl Job {
    /// Unless it `streams`, it never waits for Python, which could make it miss its deadline.
    pub(crate) fn start<D: Data>(
        py: Python<'_>,
        token: Option<fossick::CancelToken>,
        streams: bool,
        work: impl FnOnce(&Outbox) -> Result<D, Error> + Send + 'static,
    ) -> PyResult<Self> {
        // A child, so that dropping one job leaves the token's other calls alone.
        let cancel = token.unwrap_or_default().child();
        let (sender, events) = if streams { bounded(UNREAD_BATCHES) } else { unbounded() };
        let outbox = Outbox { events: sender, cancel: cancel.clone() };
        let run = move || {
            let outcome = contain(|| work(&outbox));
            let _ = outbox.events.send(outcome.map(|outcome| (true, payload(outcome))));
        };
        std::thread::Builder::new().name("fossick-call".into()).spawn(run).map_err(|error| {
            raise(py, &Error::new(ErrorKind::Exhausted, format!("cannot start a thread: {error}")))
        })?;
        Ok(Self { events: InProcess::new(events), cancel })
    }
}

#[pymethods]
impl Job {
    /// Waits until there may be an event, without the GIL. It takes nothing.
    fn wait(&self, py: Python<'_>, milliseconds: u64) -> PyResult<bool> {
        let events = self.events.get(py)?;
        Ok(py.detach(|| {
            let mut select = Select::new();
            select.recv(events);
            select.ready_timeout(Duration::from_millis(milliseconds)).is_ok()
        }))
    }

    /// The next event, if it is there.
    fn take(&self, py: Python<'_>) -> PyResult<Option<(bool, Py<PyAny>)>> {
        let event = match self.events.get(py)?.try_recv() {
            Ok(event) => event,
            Err(TryRecvError::Empty) => return Ok(None),
            Err(TryRecvError::Disconnected) => {
                Err(Error::new(ErrorKind::Cancelled, "another reader took the end of the call"))
            }
        };
        let converted = event.and_then(|(is_last, payload)| contain(|| Ok((is_last, payload(py)))));
        let (is_last, object) = converted.map_err(|error| raise(py, &error))?;
        Ok(Some((is_last, object?)))
    }

    fn cancel(&self) {
        self.cancel.cancel();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// For the tests, since no input is known to cause one: a panic in the `caller`'s thread, in the
/// `job`'s, or in the conversion of an event.
#[pyfunction]
pub(crate) fn panic_in(py: Python<'_>, place: String) -> PyResult<Job> {
    let pass = move |here| assert_ne!(place, here);
    detached(py, || {
        pass("caller");
        Ok(())
    })?;
    Job::start(py, None, false, move |outbox| {
        pass("job");
        let _ = outbox.events.send(Ok((false, Box::new(|_| panic!("in a conversion")))));
        Ok(())
    })
}
