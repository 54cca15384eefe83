//! Reads the client's messages on a thread, and connects rmcp to them and to the output.
//!
//! rmcp's own transport leaves invalid JSON unanswered, drops a last line that has no line end,
//! and lets a stray response end the handshake.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, OnceLock, Weak};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::direct::DirectCalls;
use crate::log::Log;
use crate::message::{self, Parsed};
use crate::output::Output;

/// Several times what a model can write in one turn. Parsed, a line can take a hundred times its
/// size.
const MAX_LINE_BYTES: usize = 4 << 20;

pub(crate) struct LineTransport {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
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
    let transport = LineTransport { incoming, output: output.clone() };

    let guard = closed.input.clone().drop_guard();
    thread::Builder::new().name("fossick-mcp-in".into()).spawn(move || {
        let _guard = guard;
        if let Err(error) = read_messages(BufReader::new(input), &direct, &messages, &output) {
            log.write(&error.to_string());
        }
    })?;
    Ok((transport, closed))
}

/// Sends each valid line to `direct` or else to `messages`, and answers each invalid one.
fn read_messages(
    mut input: impl BufRead,
    direct: &OnceLock<Weak<DirectCalls>>,
    messages: &mpsc::Sender<ClientJsonRpcMessage>,
    output: &Output,
) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let parsed = if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            message::too_long(&line, MAX_LINE_BYTES)
        } else {
            message::parse(&line)
        };
        let is_session_over = match parsed {
            Parsed::Message(message) => {
                let direct = direct.get().and_then(Weak::upgrade);
                if direct.is_some_and(|direct| direct.take(&message, output)) {
                    continue;
                }
                messages.blocking_send(*message).is_err()
            }
            Parsed::Invalid(response) => output.blocking_send(response.to_string()).is_err(),
            Parsed::Ignored => false,
        };
        if is_session_over {
            return Ok(());
        }
    }
}

impl Transport<RoleServer> for LineTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let output = self.output.clone();
        async move { output.send(serde_json::to_string(&message)?).await }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
