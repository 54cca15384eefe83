//! Writes lines to the client, whole and in order.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::lock::lock;

/// Enough for a client that writes all its requests before it reads. Past it, we wait for the
/// client rather than grow.
const MAX_QUEUED_LINES: usize = 4096;

/// Clones write to the same stream, which closes when the last is dropped and all is written.
///
/// Each method takes a line without its end, and fails once the stream has.
#[derive(Clone)]
pub(crate) struct Output {
    stream: Arc<Stream>,
    queue: mpsc::Sender<String>,
}

struct Stream {
    writer: Mutex<Box<dyn Write + Send>>,
    /// How many lines have been queued, and are not yet written.
    queued: AtomicUsize,
    closed: CancellationToken,
}

impl Output {
    /// Starts the thread that writes queued lines. `closed` is cancelled when a write fails, or the
    /// stream closes.
    pub(crate) fn open(
        writer: impl Write + Send + 'static,
        closed: CancellationToken,
    ) -> io::Result<Self> {
        let writer = Mutex::new(Box::new(writer) as Box<_>);
        let stream = Arc::new(Stream { writer, queued: AtomicUsize::new(0), closed });
        let (queue, mut lines) = mpsc::channel(MAX_QUEUED_LINES);
        let output = Self { stream: stream.clone(), queue };
        thread::Builder::new().name("fossick-mcp-out".into()).spawn(
            move || -> io::Result<()> {
                let _close_on_exit = stream.closed.clone().drop_guard();
                while let Some(line) = lines.blocking_recv() {
                    stream.write(line)?;
                    stream.queued.fetch_sub(1, SeqCst);
                }
                Ok(())
            },
        )?;
        Ok(output)
    }

    /// Queues `line`, and waits only if the queue is full.
    pub(crate) async fn send(&self, line: String) -> io::Result<()> {
        let slot = self.queue.reserve().await.map_err(|_| io::ErrorKind::BrokenPipe)?;
        self.stream.queued.fetch_add(1, SeqCst);
        slot.send(line);
        Ok(())
    }

    /// [`send`](Self::send), for a thread outside the runtime.
    pub(crate) fn blocking_send(&self, line: String) -> io::Result<()> {
        self.stream.queued.fetch_add(1, SeqCst);
        self.queue.blocking_send(line).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// Writes `line` on this thread, unless it would overtake a queued one. It may block for as
    /// long as the client does not read.
    pub(crate) fn write(&self, line: String) -> io::Result<()> {
        if self.stream.queued.load(SeqCst) == 0 {
            self.stream.write(line)
        } else {
            self.blocking_send(line)
        }
    }
}

impl Stream {
    fn write(&self, line: String) -> io::Result<()> {
        let mut writer = lock(&self.writer);
        let written = writer.write_all((line + "\n").as_bytes()).and_then(|()| writer.flush());
        if written.is_err() {
            self.closed.cancel();
        }
        written
    }
}
