//! Reads and writes the client's streams, with a thread for each.
//!
//! rmcp's own transport leaves invalid JSON unanswered, drops a last line that has no line end,
//! and lets a stray response end the handshake.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::log::Log;
use crate::message::{self, Parsed};

/// Several times what a model can write in one turn. Parsed, a line can take a hundred times its
/// size.
const MAX_LINE_BYTES: usize = 4 << 20;

/// Enough for a client that writes all its requests before it reads. Past it, we wait for the
/// client rather than grow.
const MAX_QUEUED_LINES: usize = 4096;

pub(crate) struct LineTransport {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: mpsc::Sender<String>,
}

/// Tokens that are cancelled as each stream's thread ends.
#[derive(Default)]
pub(crate) struct Closed {
    pub(crate) input: CancellationToken,
    /// Either a write has failed, or the session is over and all its responses are written.
    pub(crate) output: CancellationToken,
}

pub(crate) fn open(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    log: Log,
) -> io::Result<(LineTransport, Closed)> {
    let closed = Closed::default();
    let (messages, incoming) = mpsc::channel(1);
    let (outgoing, lines) = mpsc::channel(MAX_QUEUED_LINES);

    let errors = outgoing.clone();
    let guard = closed.input.clone().drop_guard();
    thread::Builder::new().name("fossick-mcp-in".into()).spawn(move || {
        let _guard = guard;
        if let Err(error) = read_messages(BufReader::new(input), &messages, &errors) {
            log.write(&error.to_string());
        }
    })?;
    let guard = closed.output.clone().drop_guard();
    thread::Builder::new().name("fossick-mcp-out".into()).spawn(move || {
        let _guard = guard;
        write_lines(output, lines)
    })?;
    Ok((LineTransport { incoming, outgoing }, closed))
}

/// Sends each valid line to `messages`, and the response to each invalid one to `errors`.
fn read_messages(
    mut input: impl BufRead,
    messages: &mpsc::Sender<ClientJsonRpcMessage>,
    errors: &mpsc::Sender<String>,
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
            Parsed::Message(message) => messages.blocking_send(*message).is_err(),
            Parsed::Invalid(response) => errors.blocking_send(response.to_string()).is_err(),
            Parsed::Ignored => false,
        };
        if is_session_over {
            return Ok(());
        }
    }
}

fn write_lines(mut output: impl Write, mut lines: mpsc::Receiver<String>) -> io::Result<()> {
    while let Some(line) = lines.blocking_recv() {
        output.write_all((line + "\n").as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

impl Transport<RoleServer> for LineTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let outgoing = self.outgoing.clone();
        async move {
            let line = serde_json::to_string(&message)?;
            outgoing.send(line).await.map_err(|_| io::ErrorKind::BrokenPipe.into())
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
