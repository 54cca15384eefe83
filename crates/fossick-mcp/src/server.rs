//! One client's session: setting it up, and deciding when it ends.

use std::future::pending;
use std::io::{self, Read, Write};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use fossick::{CancelToken, Tools};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::direct::DirectCalls;
use crate::handler::Handler;
use crate::log::Log;
use crate::servers::Servers;
use crate::{ServersFile, transport};

/// How long calls may go on once the input has closed. Requests from a pipe need some time, and
/// the official clients give a server two seconds to exit.
const GRACE_PERIOD: Duration = Duration::from_millis(1500);

/// After the grace period, how long the client has to read the cancelled calls' responses.
const DRAIN_PERIOD: Duration = Duration::from_secs(1);

/// An MCP server for one client. To serve several, make one for each from a clone of the [`Tools`].
pub struct Server {
    tools: Tools,
    /// The other servers, and the deadline for their replies.
    servers: Option<(ServersFile, Duration)>,
    tool_timeout: Option<Duration>,
    log: Log,
}

impl Server {
    /// A server that offers `tools`.
    pub fn new(tools: Tools) -> Self {
        Self { tools, servers: None, tool_timeout: None, log: Log::new(|_| {}) }
    }

    /// Also offers the tools of the servers in `file`, through `search_tool` and `use_tool`. They
    /// replace any catalog that the tools have. `timeout` is the deadline for each of their replies,
    /// unless [`with_tool_timeout`](Self::with_tool_timeout) gives calls their own.
    ///
    /// The servers run as child processes for as long as this one serves, and one that dies is
    /// started again. They inherit the host's environment and stderr, and the engine's policy does
    /// not confine them.
    pub fn with_servers(self, file: ServersFile, timeout: Duration) -> Self {
        Self { servers: Some((file, timeout)), ..self }
    }

    /// Sets how long `use_tool` waits for another server's tool to answer.
    pub fn with_tool_timeout(self, timeout: Duration) -> Self {
        Self { tool_timeout: Some(timeout), ..self }
    }

    /// Calls `log` with each problem that no response reports, such as a server that has died.
    /// It is called on a thread where it may block. By default nothing is logged.
    pub fn with_log(self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { log: Log::new(log), ..self }
    }

    /// Reads requests from `input` and writes responses to `output`, one JSON message a line.
    ///
    /// It returns when `input` has ended and the last response is written, or when a write fails.
    /// Calls that still run 1.5 s after the end of `input` are cancelled, and answer with what they
    /// have. Dropping the future cancels the calls, and stops the other servers in the background.
    ///
    /// It needs a tokio runtime with timers and I/O enabled. The streams are used on other threads,
    /// and each is dropped only once its last read or write has returned.
    ///
    /// # Errors
    ///
    /// If a thread cannot be started, or the handshake fails. A malformed request is no error: it
    /// gets a JSON-RPC error response.
    pub async fn serve(
        self,
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
    ) -> io::Result<()> {
        self.serve_until(input, output, pending()).await
    }

    /// [`serve`](Self::serve), which also ends as soon as `shutdown` completes. Running calls then
    /// get no response. It returns once the other servers have stopped.
    ///
    /// # Errors
    ///
    /// As for [`serve`](Self::serve).
    pub async fn serve_until(
        self,
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
        shutdown: impl Future<Output = ()>,
    ) -> io::Result<()> {
        let Self { tools, servers, tool_timeout, log } = self;
        let stop_servers = CancellationToken::new();
        let stop_on_drop = stop_servers.clone().drop_guard();
        let servers = servers.map(|(file, timeout)| {
            let tool_timeout = tool_timeout.unwrap_or(timeout);
            Servers::start(file, timeout, tool_timeout, log.clone(), stop_servers)
        });
        let result = tokio::select! {
            result = run_session(tools, servers.as_ref(), input, output, log) => result,
            () = shutdown => Ok(()),
        };
        drop(stop_on_drop);
        if let Some(servers) = servers {
            servers.wait_until_stopped().await;
        }
        result
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("tools", &self.tools).finish_non_exhaustive()
    }
}

/// Serves until the client has closed the input and had its responses, or has gone.
async fn run_session(
    tools: Tools,
    servers: Option<&Servers>,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    log: Log,
) -> io::Result<()> {
    let direct_slot = Arc::new(OnceLock::new());
    let (transport, closed) = transport::open(input, output, direct_slot.clone(), log)?;
    let cancel_calls = CancelToken::new();
    let handler = Arc::new(Handler::new(tools, servers.cloned(), cancel_calls.clone())?);
    let answer_requests = async {
        // The only lasting reference, so that the direct calls end when this future is dropped.
        let direct;
        match handler.clone().serve(transport).await {
            Ok(running) => {
                direct = Arc::new(DirectCalls::new(handler, running.peer().clone()));
                direct_slot.get_or_init(|| Arc::downgrade(&direct));
                running.waiting().await?;
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(io::Error::other(error)),
        }
        // Responses may still be on their way. The output closes after the last of them.
        pending().await
    };
    let shutdown_deadline = async {
        closed.input.cancelled().await;
        sleep(GRACE_PERIOD).await;
        cancel_calls.cancel();
        if let Some(servers) = servers {
            servers.stop_waiting_for_lists();
        }
        sleep(DRAIN_PERIOD).await;
    };
    tokio::select! {
        result = answer_requests => result,
        () = closed.output.cancelled() => Ok(()),
        () = shutdown_deadline => Ok(()),
    }
}
