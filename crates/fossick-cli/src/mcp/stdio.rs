//! Our end of the client's pipes, with a thread for each.
//!
//! rmcp's own transport leaves invalid JSON unanswered, drops a last line that has no line end,
//! and lets a stray response end the handshake.

use std::io::{self, BufRead, Read, Write};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::message::{self, Parsed};

/// Several times what a model can write in one turn. Parsed, a line can take a hundred times its
/// size.
const LINE_BYTES: usize = 4 << 20;

/// Enough for a client that writes all its requests before it reads. Past it, we wait for the
/// client rather than grow.
const UNREAD_LINES: usize = 4096;

pub(super) struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: mpsc::Sender<String>,
}

/// Each is cancelled when its pipe is done with.
#[derive(Clone, Default)]
pub(super) struct Ends {
    pub(super) input: CancellationToken,
    /// A write failed, or the input has ended, the transport is dropped and all is written.
    pub(super) output: CancellationToken,
}

pub(super) fn open() -> io::Result<(Stdio, Ends)> {
    let ends = Ends::default();
    let (messages, incoming) = mpsc::channel(1);
    let (outgoing, lines) = mpsc::channel(UNREAD_LINES);

    let (refusals, ended) = (outgoing.clone(), ends.input.clone().drop_guard());
    thread::Builder::new().name("fossick-stdin".into()).spawn(move || {
        let _ended = ended;
        read_messages(&messages, &refusals).unwrap_or_else(crate::warn);
    })?;
    let ended = ends.output.clone().drop_guard();
    thread::Builder::new().name("fossick-stdout".into()).spawn(move || {
        let _ended = ended;
        write_lines(lines)
    })?;
    Ok((Stdio { incoming, outgoing }, ends))
}

fn read_messages(
    messages: &mpsc::Sender<ClientJsonRpcMessage>,
    refusals: &mpsc::Sender<String>,
) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let parsed = if line.len() > LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            message::too_long(&line, LINE_BYTES)
        } else {
            message::parse(&line)
        };
        let is_heard = match parsed {
            Parsed::Message(message) => messages.blocking_send(*message).is_ok(),
            Parsed::Refusal(error) => refusals.blocking_send(error.to_string()).is_ok(),
            Parsed::Nothing => true,
        };
        if !is_heard {
            return Ok(());
        }
    }
}

fn write_lines(mut lines: mpsc::Receiver<String>) -> io::Result<()> {
    while let Some(line) = lines.blocking_recv() {
        io::stdout().write_all((line + "\n").as_bytes())?;
        io::stdout().flush()?;
    }
    Ok(())
}

impl Transport<RoleServer> for Stdio {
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
