//! One call, on a thread of its own, as a series of events: any number of batches, then its outcome.
//!
//! JavaScript asks for each event with a callback, and only such a callback keeps the process
//! alive. So a slow reader pauses the search, and a stream that nobody reads does not prevent exit.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use fossick::{CancelToken, Error, ErrorKind};
use napi::threadsafe_function::{
    ThreadsafeFunction, ThreadsafeFunctionCallMode, UnknownReturnValue,
};
use napi_derive::napi;
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::{Result, contain};

/// About a millisecond of parsing, so that the event loop soon has its turn again.
const BATCH_BYTES: usize = 128 << 10;

type Reader = ThreadsafeFunction<String, UnknownReturnValue, String, napi::Status, false>;

/// The working end of a [`Job`].
#[derive(Clone)]
pub(crate) struct Outbox {
    readers: Arc<Mutex<Receiver<Reader>>>,
    pub(crate) cancel: CancelToken,
}

impl Outbox {
    /// Waits until JavaScript asks for an event, or the job is closed.
    fn deliver(&self, event: String) {
        if let Ok(reader) = self.readers.lock().unwrap_or_else(PoisonError::into_inner).recv() {
            reader.call(event, ThreadsafeFunctionCallMode::NonBlocking);
        }
    }

    pub(crate) fn batch(&self) -> Batch<'_> {
        Batch { outbox: self, json: String::new() }
    }

    pub(crate) fn send(&self, item: impl Serialize) {
        self.batch().push(item, false);
    }
}

/// Items on their way out. Those that are left go when it is dropped.
pub(crate) struct Batch<'a> {
    outbox: &'a Outbox,
    json: String,
}

impl Batch<'_> {
    /// Adds `item`, and holds it back only if the next one `has_ready`.
    pub(crate) fn push(&mut self, item: impl Serialize, has_ready: bool) {
        self.json += if self.json.is_empty() { r#"{"items":["# } else { "," };
        self.json += &serde_json::to_string(&item).expect("items have only string keys");
        if !has_ready || self.json.len() >= BATCH_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.json.is_empty() {
            self.outbox.deliver(std::mem::take(&mut self.json) + "]}");
        }
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.flush();
        }
    }
}

/// A call, which starts when its first event is asked for. Collecting it closes it.
#[napi]
pub struct Job {
    unstarted: Option<Box<dyn FnOnce() + Send>>,
    readers: Option<Sender<Reader>>,
    cancel: CancelToken,
}

impl Job {
    pub(crate) fn new(
        work: impl FnOnce(&Outbox) -> std::result::Result<Value, Error> + Send + 'static,
    ) -> Self {
        let ((sender, readers), cancel) = (channel(), CancelToken::new());
        let outbox = Outbox { readers: Arc::new(readers.into()), cancel: cancel.clone() };
        let run = move || {
            let event = match contain(|| work(&outbox)) {
                Ok(outcome) => json!({"outcome": outcome}),
                Err(error) => json!({"error": {"code": error.status, "message": error.reason}}),
            };
            outbox.deliver(event.to_string());
        };
        Self { unstarted: Some(Box::new(run)), readers: Some(sender), cancel }
    }
}

#[napi]
impl Job {
    /// Has `reader` called once, with the next event.
    #[napi]
    pub fn request(&mut self, reader: Reader) -> Result<()> {
        contain(|| {
            if let Some(run) = self.unstarted.take() {
                std::thread::Builder::new().name("fossick-call".into()).spawn(run).map_err(
                    |error| {
                        Error::new(ErrorKind::Exhausted, format!("cannot start a thread: {error}"))
                    },
                )?;
            }
            let sent = self.readers.as_ref().and_then(|readers| readers.send(reader).ok());
            sent.ok_or_else(|| Error::new(ErrorKind::Cancelled, "the call has ended"))
        })
    }

    /// Makes the call end with what it has found.
    #[napi]
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    /// Stops the call and lets its thread go, without waiting.
    #[napi]
    pub fn close(&mut self) {
        self.cancel();
        self.readers = None;
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}
