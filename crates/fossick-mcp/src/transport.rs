//! Reads the client's messages on a thread, and connects rmcp to them and to the output.
//!
//! rmcp's own transport leaves invalid JSON unanswered, drops a last line that has no line end,
//! and lets a stray response end the handshake.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, OnceLock, Weak};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::json;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::batch::{Batch, Batches};
use crate::direct::DirectCalls;
use crate::log::Log;
use crate::message::{self, Invalid, Line, Parsed};
use crate::output::Output;
use crate::version::Version;

/// Several times what a model can write in one turn. Parsed, a line can take a hundred times its
/// size.
const MAX_LINE_BYTES: usize = 4 << 20;

pub(crate) struct LineTransport {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
    batches: Batches,
}

/// Tokens that are cancelled as each stream's thread ends.
#[derive(Default)]
pub(crate) struct Closed {
    pub(crate) input: CancellationToken,
    /// Either a write has failed, or the session is over and all its responses are written.
    pub(crate) output: CancellationToken,
}

/// Once `direct` is set, it is offered each message before rmcp is.
pub(crate) fn open(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    direct: Arc<OnceLock<Weak<DirectCalls>>>,
    log: Log,
) -> io::Result<(LineTransport, Closed)> {
    let closed = Closed::default();
    let (messages, incoming) = mpsc::channel(1);
    let output = Output::open(output, closed.output.clone())?;
    let batches = Batches::default();
    let transport = LineTransport { incoming, output: output.clone(), batches: batches.clone() };
    let mut reader = Reader { direct, messages, output, batches, version: None };

    let guard = closed.input.clone().drop_guard();
    thread::Builder::new().name("fossick-mcp-in".into()).spawn(move || {
        let _guard = guard;
        if let Err(error) = reader.read(BufReader::new(input)) {
            log.write(&error.to_string());
        }
    })?;
    Ok((transport, closed))
}

/// Sends each valid message to `direct` or else to `messages`, and answers each invalid one.
struct Reader {
    direct: Arc<OnceLock<Weak<DirectCalls>>>,
    messages: mpsc::Sender<ClientJsonRpcMessage>,
    output: Output,
    batches: Batches,
    version: Option<Version>,
}

/// rmcp's loop has ended, or the output has.
struct SessionOver;

impl Reader {
    fn read(&mut self, mut input: impl BufRead) -> io::Result<()> {
        loop {
            let mut bytes = Vec::new();
            if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(());
            }
            let line = if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                message::too_long(&bytes, MAX_LINE_BYTES)
            } else {
                message::parse(&bytes, self.version.as_ref())
            };
            let taken = match line {
                Line::One(parsed) => self.take_one(parsed),
                Line::Batch(members) => self.take_batch(members),
            };
            if taken.is_err() {
                return Ok(());
            }
        }
    }

    fn take_one(&mut self, parsed: Parsed) -> Result<(), SessionOver> {
        match parsed {
            Parsed::Message(message) => {
                Version::follow(&mut self.version, &message);
                self.dispatch(*message)
            }
            Parsed::Invalid(invalid) => self.respond(invalid.into_response(self.version.as_ref())),
            Parsed::Ignored => Ok(()),
        }
    }

    fn take_batch(&self, members: Vec<Parsed>) -> Result<(), SessionOver> {
        let batch = Batch::default();
        for (place, member) in members.into_iter().enumerate() {
            let refuse =
                |invalid: Invalid| batch.add(place, invalid.into_response(self.version.as_ref()));
            match member {
                Parsed::Message(message) => match &*message {
                    JsonRpcMessage::Request(request) => {
                        if self.batches.expect(&request.id, &batch, place) {
                            // Never a direct call, which would write its own response.
                            self.send_to_rmcp(*message)?;
                        } else {
                            refuse(Invalid::request(&json!(request.id), "its id is in use"));
                        }
                    }
                    _ => self.dispatch(*message)?,
                },
                Parsed::Invalid(invalid) => refuse(invalid),
                Parsed::Ignored => {}
            }
        }
        match batch.finish() {
            Some(responses) => self.respond(responses),
            None => Ok(()),
        }
    }

    fn dispatch(&self, message: ClientJsonRpcMessage) -> Result<(), SessionOver> {
        if let Some(id) = message::cancelled_id(&message)
            && let Some(responses) = self.batches.cancel(id)
        {
            self.respond(responses)?;
        }
        let direct = self.direct.get().and_then(Weak::upgrade);
        if direct.is_some_and(|direct| direct.take(&message, &self.output)) {
            return Ok(());
        }
        self.send_to_rmcp(message)
    }

    fn send_to_rmcp(&self, message: ClientJsonRpcMessage) -> Result<(), SessionOver> {
        self.messages.blocking_send(message).map_err(|_| SessionOver)
    }

    fn respond(&self, line: String) -> Result<(), SessionOver> {
        self.output.blocking_send(line).map_err(|_| SessionOver)
    }
}

impl Transport<RoleServer> for LineTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (output, batches) = (self.output.clone(), self.batches.clone());
        async move {
            let line = serde_json::to_string(&message)?;
            let id = match &message {
                JsonRpcMessage::Response(response) => Some(&response.id),
                JsonRpcMessage::Error(error) => error.id.as_ref(),
                _ => None,
            };
            let Some(id) = id else { return output.send(line).await };
            match batches.answer(id, line) {
                Some(line) => output.send(line).await,
                None => Ok(()),
            }
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
