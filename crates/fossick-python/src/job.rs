//! One call, on a thread of its own, as a series of events: any number of batches, then its outcome.

use std::time::Duration;

use crossbeam_channel::{Receiver, Select, Sender, TryRecvError};
use fossick::{Error, ErrorKind};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::error::{contain, raise};
use crate::process::InProcess;

/// About a millisecond of conversion, so that an event loop soon has its turn again.
const BATCH_ENTRIES: usize = 1024;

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
    /// Waits while Python is behind. Returns `false` once the job has been dropped.
    pub(crate) fn send(&self, batch: Vec<impl Data>) -> bool {
        self.events.send(Ok((false, payload(batch)))).is_ok()
    }

    /// Sends every item. `weigh` gives its entries, and `has_ready` whether the next is in hand.
    pub(crate) fn send_all<S: Iterator<Item = Result<T, Error>>, T, D: Data>(
        &self,
        items: &mut S,
        has_ready: fn(&S) -> bool,
        weigh: fn(&T) -> usize,
        convert: fn(T) -> D,
    ) -> Result<(), Error> {
        let (mut batch, mut entries) = (Vec::new(), 0);
        while let Some(item) = items.next() {
            let item = item?;
            entries += weigh(&item);
            batch.push(convert(item));
            if entries >= BATCH_ENTRIES || !has_ready(items) {
                entries = 0;
                if !self.send(std::mem::take(&mut batch)) {
                    break;
                }
            }
        }
        if !batch.is_empty() {
            self.send(batch);
        }
        Ok(())
    }
}

/// A running call. Dropping it cancels the call, and does not wait.
#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Job {
    events: InProcess<Receiver<Event>>,
    cancel: fossick::CancelToken,
}

impl Job {
    pub(crate) fn start<D: Data>(
        py: Python<'_>,
        token: Option<fossick::CancelToken>,
        work: impl FnOnce(&Outbox) -> Result<D, Error> + Send + 'static,
    ) -> PyResult<Self> {
        // A child, so that dropping one job leaves the token's other calls alone.
        let cancel = token.unwrap_or_default().child();
        let (sender, events) = crossbeam_channel::bounded(2);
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
        let (is_last, payload) = event.map_err(|error| raise(py, &error))?;
        Ok(Some((is_last, payload(py)?)))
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
