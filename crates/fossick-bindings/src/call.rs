//! A call that runs on another thread, and sends its results back in batches.

use std::sync::Arc;

use fossick::background::RunningCall;
use fossick::{
    CancelToken, CatalogTool, End, Engine, Error, FileContent, FileCount, FileMatches, GlobEntry,
    Report,
};
use serde::Serialize;
use serde_json::Value;

use crate::handle::{Closed, Handle, Interrupt};
use crate::{Progress, ToolResult};

/// A batch of this size takes about a millisecond to convert, so it does not stall an event loop.
const BATCH_BYTES: usize = 128 << 10;
/// What a file or a line adds to a batch besides its text: about the size of its other fields.
const ENTRY_BYTES: usize = 100;

/// What a running call sends: any number of `Items`, and then one of the others.
pub enum Event {
    /// A batch.
    Items(Vec<Item>),
    /// The call has ended, with these last items. A stream has none left by then.
    Done(Vec<Item>, Box<Outcome>),
    /// The call has failed.
    Failed(Error),
}

/// One of the many things that a call can send.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Item {
    /// From grep. A large file comes as several of these.
    Matches(FileMatches),
    /// From glob.
    Entry(GlobEntry),
    /// From a streamed read.
    Text(String),
    /// From a tool call.
    Progress(Progress),
}

impl Item {
    fn approximate_bytes(&self) -> usize {
        let text_bytes = match self {
            Self::Matches(file) => file.lines().map(|line| ENTRY_BYTES + line.bytes.len()).sum(),
            Self::Entry(entry) => entry.path.as_os_str().len(),
            Self::Text(_) | Self::Progress(_) => 0,
        };
        ENTRY_BYTES + text_bytes
    }
}

/// What a call gives at its end.
#[derive(Serialize)]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "there is one for each call")]
pub enum Outcome {
    /// From grep, and from a streamed glob.
    Report(Report),
    /// From a collected glob, with the number of files on all pages.
    Glob((Report, usize, Option<Vec<FileCount>>)),
    /// From a read.
    Content(FileContent),
    /// From `warm`.
    End(End),
    /// From `rounded_file_count`.
    Count(Option<u64>),
    /// From a question that is not a call.
    Value(Value),
    /// From a tool call.
    ToolResult(ToolResult),
    /// From `use_tool`: the package must now run its handler with this tool and input.
    RunHandler((CatalogTool, Value)),
}

type Work = dyn FnOnce(Engine, &mut Batcher, CancelToken) -> Result<Outcome, Error> + Send;
type SendEvent = dyn Fn(Event) + Send + Sync;

/// A call that has not started.
pub struct Call {
    handle: Handle,
    is_stream: bool,
    work: Box<Work>,
}

impl Call {
    pub(crate) fn new(
        handle: &Handle,
        is_stream: bool,
        work: impl FnOnce(Engine, &mut Batcher, CancelToken) -> Result<Outcome, Error> + Send + 'static,
    ) -> Self {
        Self { handle: handle.clone(), is_stream, work: Box::new(work) }
    }

    /// A call that panics, for the packages' tests. No real input is known to cause a panic.
    pub fn panicking() -> Result<Self, Error> {
        Ok(Self::new(&Handle::new(Engine::new(".")?), false, |_, _, _| panic!("in a call")))
    }

    /// How many unread events the package may hold before its `send` must block. `None` is no limit.
    ///
    /// A stream pauses for a slow reader: one batch is ready, and one more follows at once. Other
    /// calls never wait for the reader, since that could make them miss their deadline.
    pub fn max_unread_events(&self) -> Option<usize> {
        if self.is_stream { Some(2) } else { None }
    }

    /// Starts the call. `send` is given each event, on the call's thread.
    ///
    /// If the engine is closed meanwhile, `discard_unread` is called, so that `send` cannot stay
    /// blocked. The call then sends no more items, and fails.
    pub fn start(
        self,
        cancel: Option<&CancelToken>,
        send: impl Fn(Event) + Send + Sync + 'static,
        discard_unread: impl Fn() + Send + Sync + 'static,
    ) -> Result<Running, Error> {
        let Self { handle, is_stream, work } = self;
        let cancel = cancel.map_or_else(CancelToken::new, CancelToken::child);
        let to_cancel = cancel.clone();
        let interrupt: Arc<Interrupt> = Arc::new(move || {
            to_cancel.cancel();
            discard_unread();
        });
        let (engine, background) = handle.for_call(&interrupt)?;

        let closed = handle.closed().clone();
        let send: Arc<SendEvent> = Arc::new(move |event| match (closed.check(), event) {
            (Ok(()), event) => send(event),
            (Err(_), Event::Items(_)) => {}
            (Err(error), _) => send(Event::Failed(error)),
        });
        let mut batcher = Batcher { send: send.clone(), items: Vec::new(), bytes: 0 };
        let run = move |cancel| {
            let result = work(engine, &mut batcher, cancel);
            // Otherwise the last items go with the outcome, so that a small call is one event.
            if is_stream {
                batcher.flush();
            }
            (batcher.send)(Event::Done(batcher.items, Box::new(result?)));
            Ok(())
        };
        let call = background.start(Some(&cancel), run, move |result| {
            if let Err(error) = result {
                send(Event::Failed(fossick::with_advice(error)));
            }
        })?;
        Ok(Running { call, closed: handle.closed().clone(), _interrupt: interrupt })
    }
}

/// A call that has started. Dropping it cancels the call, and does not wait for it.
pub struct Running {
    call: RunningCall,
    closed: Closed,
    _interrupt: Arc<Interrupt>,
}

impl Running {
    /// Makes the call end with what it has found.
    pub fn cancel(&self) {
        self.call.cancel();
    }

    /// Fails if the engine is closed. Ask before waiting for an event, which may have been discarded.
    pub fn check_open(&self) -> Result<(), Error> {
        self.closed.check()
    }
}

/// Gathers a call's items into batches.
pub(crate) struct Batcher {
    send: Arc<SendEvent>,
    items: Vec<Item>,
    bytes: usize,
}

impl Batcher {
    pub(crate) fn push(&mut self, item: Item) {
        self.bytes += item.approximate_bytes();
        self.items.push(item);
        if self.bytes >= BATCH_BYTES {
            self.flush();
        }
    }

    /// Sends the items so far, without waiting for the batch to fill.
    pub(crate) fn flush(&mut self) {
        if !self.items.is_empty() {
            self.bytes = 0;
            (self.send)(Event::Items(std::mem::take(&mut self.items)));
        }
    }

    /// A function that sends one item at once, for callbacks that cannot borrow the batcher.
    pub(crate) fn sender(&self) -> impl Fn(Item) + Send + Sync + use<> {
        let send = self.send.clone();
        move |item| send(Event::Items(vec![item]))
    }
}
