//! Supervises one server: starts it, connects to it, reports why it ended, and starts it again.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientCapabilities, ClientConfig, ProtocolVersion};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext,
};
use rmcp::{ClientHandler, RoleClient};
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep, timeout};

use super::backoff::Backoff;
use super::process::{Pipes, Process};
use super::surrogates::SurrogateFilter;
use super::{Servers, State, listing};
use crate::config::{Launch, ToolFilter};

/// A process and its output end at nearly the same time, in either order. This is how long one
/// waits for the other: for the last answers, or for the exit status.
const EXIT_LAG: Duration = Duration::from_millis(200);

/// Why a server is no longer served.
enum EndReason {
    /// It answered the handshake with an error.
    Refused(String),
    Failed(String),
    Disconnected,
    /// We are shutting down.
    Stopped,
}

/// How one start of a server came to an end.
#[derive(Default)]
struct Ending {
    reason: String,
    /// Whether it exited or hung up, as opposed to being unable to start or to make the handshake.
    has_died: bool,
    /// Whether it answered the handshake with an error.
    has_refused: bool,
    /// From the handshake on, if that was done.
    served_for: Option<Duration>,
    /// It may still run, and so may what it started.
    process: Option<Process>,
}

struct Client {
    list_changed: watch::Sender<()>,
}

pub(super) async fn supervise(servers: Servers, name: String, launch: Launch) {
    let (mut backoff, mut has_served) = (Backoff::default(), false);
    while let Some(ending) = run_once(&servers, &name, &launch).await {
        let Ending { mut reason, has_died, served_for, process, .. } = ending;
        has_served |= served_for.is_some();
        // A wrong command or a refusal would be the same next time, unless it has worked before.
        let mut pause = None;
        if has_died || has_served {
            pause = Some(backoff.pause(served_for.unwrap_or_default()));
        }
        match pause {
            Some(Duration::ZERO) => reason += "; it is being started again",
            Some(pause) => reason += &format!("; it will be started again after {pause:?}"),
            None => {}
        }
        servers.report(&name, reason);
        if pause != Some(Duration::ZERO) {
            // Calls do not wait through a pause.
            servers.update(&name, |state| *state = State::default());
        }
        if let Some(process) = process {
            process.stop().await;
        }
        let Some(pause) = pause else { break };
        if servers.0.stop.run_until_cancelled(sleep(pause)).await.is_none() {
            break;
        }
        servers.0.catalog.set_unavailable(&name, "it has ended, and is being started again");
        servers.expect_list(&name);
    }
    servers.0.running.send_modify(|running| drop(running.remove(&name)));
}

/// Starts the server and serves its tools. Returns `None` if we are shutting down.
async fn run_once(servers: &Servers, name: &str, launch: &Launch) -> Option<Ending> {
    // The older handshake goes first, since some older servers exit at a method they do not know.
    let mut ending = run_with(servers, name, launch, ClientLifecycleMode::Initialize).await?;
    if !ending.has_refused {
        return Some(ending);
    }
    if let Some(process) = ending.process.take() {
        process.stop().await;
    }
    let newest =
        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
    let second = run_with(servers, name, launch, newest).await?;
    if second.served_for.is_some() {
        return Some(second);
    }
    // If neither handshake worked, the first refusal is the one that says why.
    Some(Ending { process: second.process, ..ending })
}

/// [`run_once`], with one kind of handshake.
async fn run_with(
    servers: &Servers,
    name: &str,
    launch: &Launch,
    lifecycle: ClientLifecycleMode,
) -> Option<Ending> {
    let (mut process, pipes) = match Process::start(launch) {
        Ok(started) => started,
        Err(error) => {
            let reason = format!("cannot start {:?}: {error}", launch.written_command);
            return Some(Ending { reason, ..Ending::default() });
        }
    };
    let end_reason = serve(servers, name, &launch.tools, &mut process, pipes, lifecycle).await;
    let mut ending = Ending::default();
    servers.update(name, |state| {
        state.peer = None;
        ending.served_for = state.serving_since.take().map(|since| since.elapsed());
    });
    match end_reason {
        EndReason::Refused(reason) => (ending.reason, ending.has_refused) = (reason, true),
        EndReason::Failed(reason) => ending.reason = reason,
        EndReason::Disconnected => {
            // Calls that come while we wait for the exit status then wait for the next start.
            let closed = "it closed its connection";
            servers.0.catalog.set_unavailable(name, closed);
            servers.expect_list(name);
            ending.has_died = true;
            ending.reason = match timeout(EXIT_LAG, process.wait()).await {
                Ok(Ok(status)) => format!("it exited ({status})"),
                _ => closed.to_owned(),
            };
        }
        EndReason::Stopped => {
            process.stop().await;
            return None;
        }
    }
    Some(Ending { process: Some(process), ..ending })
}

/// Serves the server's tools until something ends it. Its input is then closed.
async fn serve(
    servers: &Servers,
    name: &str,
    filter: &ToolFilter,
    process: &mut Process,
    pipes: Pipes,
    lifecycle: ClientLifecycleMode,
) -> EndReason {
    // A child of the server can hold its output open after it has died.
    let exited = async {
        let _ = process.wait().await;
        tokio::time::sleep(EXIT_LAG).await;
    };
    let indexing = Arc::default();
    let end_reason = tokio::select! {
        end_reason = run_client(servers, name, filter, pipes, lifecycle, &indexing) => end_reason,
        () = exited => EndReason::Disconnected,
        () = servers.0.stop.cancelled() => return EndReason::Stopped,
    };
    // Wait for a list that is being indexed, or it could overwrite the report that the server ended.
    drop(indexing.lock().await);
    end_reason
}

/// Makes the handshake, and then keeps the tools listed until the connection closes.
async fn run_client(
    servers: &Servers,
    name: &str,
    filter: &ToolFilter,
    (output, input): Pipes,
    lifecycle: ClientLifecycleMode,
    indexing: &Arc<Mutex<()>>,
) -> EndReason {
    let (list_changed, changes) = watch::channel(());
    let client = Client { list_changed: list_changed.clone() };
    let handshake = client.serve_with_lifecycle((SurrogateFilter::new(output), input), lifecycle);
    let running = match servers.await_reply(name, "the handshake", handshake).await {
        Ok(running) => running,
        Err(ClientInitializeError::JsonRpcError(error)) => {
            return EndReason::Refused(format!("it refused the handshake: {}", error.message));
        }
        Err(
            ClientInitializeError::ConnectionClosed(_)
            | ClientInitializeError::TransportError { .. },
        ) => return EndReason::Disconnected,
        Err(error) => return EndReason::Failed(format!("the handshake failed: {error}")),
    };
    let peer = running.peer().clone();
    servers.update(name, |state| {
        state.peer = Some(peer.clone());
        state.serving_since = Some(Instant::now());
    });
    tokio::select! {
        biased;
        _ = running.waiting() => EndReason::Disconnected,
        never = listing::keep_listed(servers, name, filter, &peer, changes, indexing) => match never {},
        never = listing::subscribe(&peer, &list_changed) => match never {},
    }
}

impl ClientHandler for Client {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(ClientCapabilities::default(), crate::identity())
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.list_changed.send_replace(());
    }
}
