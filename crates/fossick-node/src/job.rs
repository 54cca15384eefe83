//! One call, on a thread of its own, as a series of events: any number of batches, then its outcome.
//!
//! JavaScript asks for each event with a callback, and only such a callback keeps the process
//! alive. So a slow reader pauses a stream, and one that nobody reads does not prevent exit.

use std::collections::VecDeque;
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
    /// Gives out `events` as far as JavaScript has asked for them. If it `waits`, it gives out all,
    /// unless the job is closed.
    fn deliver(&self, events: &mut VecDeque<String>, waits: bool) {
        let readers = self.readers.lock().unwrap_or_else(PoisonError::into_inner);
        while !events.is_empty()
            && let Some(reader) = if waits { readers.recv().ok() } else { readers.try_recv().ok() }
            && let Some(event) = events.pop_front()
        {
            reader.call(event, ThreadsafeFunctionCallMode::NonBlocking);
        }
    }

    /// Unless it `streams`, adding to it never waits for the event loop, which could make the call
    /// miss its deadline.
    pub(crate) fn batch(&self, streams: bool) -> Batch<'_> {
        Batch { outbox: self, streams, json: String::new(), sealed: VecDeque::new() }
    }

    pub(crate) fn send(&self, item: impl Serialize) {
        self.batch(true).push(item, false);
    }
}

/// Items on their way out. Those that are left go when it is dropped.
pub(crate) struct Batch<'a> {
    outbox: &'a Outbox,
    streams: bool,
    json: String,
    sealed: VecDeque<String>,
}

impl Batch<'_> {
    /// Adds `item`, and holds it back only if it `can_wait`.
    pub(crate) fn push(&mut self, item: impl Serialize, can_wait: bool) {
        self.json += if self.json.is_empty() { r#"{"items":["# } else { "," };
        self.json += &serde_json::to_string(&item).expect("items have only string keys");
        if !can_wait || self.json.len() >= BATCH_BYTES {
            self.seal();
        }
        self.outbox.deliver(&mut self.sealed, self.streams);
    }

    fn seal(&mut self) {
        if !self.json.is_empty() {
            self.sealed.push_back(std::mem::take(&mut self.json) + "]}");
        }
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.seal();
            self.outbox.deliver(&mut self.sealed, true);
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
            outbox.deliver(&mut [event.to_string()].into(), true);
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

/// For the tests, since no input is known to cause one: a panic in the `caller`'s thread, or else
/// in the job's.
#[napi]
pub fn panic_in(place: String) -> Result<Job> {
    contain(|| {
        assert_ne!(place, "caller");
        Ok(Job::new(|_| panic!("in a job")))
    })
}
