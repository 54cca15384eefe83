//! Writes lines to the client, whole and in order.

use std::io::{self, Write};
use std::thread;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// Enough for a client that writes all its requests before it reads. Past it, we wait for the
/// client rather than grow.
const MAX_QUEUED_LINES: usize = 4096;

#[derive(Clone)]
pub(crate) struct Output(mpsc::Sender<String>);

impl Output {
    /// Starts the thread that writes queued lines. `closed` is cancelled when a write fails, or the
    /// stream closes.
    pub(crate) fn open(
        mut writer: impl Write + Send + 'static,
        closed: CancellationToken,
    ) -> io::Result<Self> {
        let (queue, mut lines) = mpsc::channel::<String>(MAX_QUEUED_LINES);
        thread::Builder::new().name("fossick-mcp-out".into()).spawn(
            move || -> io::Result<()> {
                let _close_on_exit = closed.drop_guard();
                while let Some(line) = lines.blocking_recv() {
                    writer.write_all((line + "\n").as_bytes())?;
                    writer.flush()?;
                }
                Ok(())
            },
        )?;
        Ok(Self(queue))
    }

    /// Queues `line`, and waits only if the queue is full.
    pub(crate) async fn send(&self, line: String) -> io::Result<()> {
        self.0.send(line).await.map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// [`send`](Self::send), for a thread outside the runtime.
    pub(crate) fn blocking_send(&self, line: String) -> io::Result<()> {
        self.0.blocking_send(line).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}
