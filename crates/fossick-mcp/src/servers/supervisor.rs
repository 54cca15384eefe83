//! Supervises one server: starts it, connects to it, and reports why it ended.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientCapabilities, ClientConfig, ProtocolVersion};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext,
};
use rmcp::{ClientHandler, RoleClient};
use tokio::sync::{Mutex, watch};
use tokio::time::timeout;

use super::process::{Pipes, Process};
use super::surrogates::SurrogateFilter;
use super::{Servers, listing};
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

struct Client {
    list_changed: watch::Sender<()>,
}

pub(super) async fn supervise(servers: Servers, name: String, launch: Launch) {
    // The older handshake goes first, since some older servers exit at a method they do not know.
    let mut refusal = None;
    let newest =
        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
    for lifecycle in [ClientLifecycleMode::Initialize, newest] {
        let (mut process, pipes) = match Process::start(&launch) {
            Ok(started) => started,
            Err(error) => {
                servers
                    .report(&name, format!("cannot start {:?}: {error}", launch.written_command));
                break;
            }
        };
        let end_reason =
            serve(&servers, &name, &launch.tools, &mut process, pipes, lifecycle).await;
        let reason = match end_reason {
            EndReason::Refused(reason) if refusal.is_none() => {
                refusal = Some(reason);
                process.stop().await;
                continue;
            }
            EndReason::Refused(reason) | EndReason::Failed(reason) => Some(reason),
            EndReason::Disconnected => {
                // Say so at once, for the calls that come while we wait for the exit status.
                let closed = "it closed its connection";
                servers.0.catalog.set_unavailable(&name, closed);
                Some(match timeout(EXIT_LAG, process.wait()).await {
                    Ok(Ok(status)) => format!("it exited ({status})"),
                    _ => closed.to_owned(),
                })
            }
            EndReason::Stopped => None,
        };
        let has_served = servers.0.running.borrow().get(&name).is_some_and(|it| it.peer.is_some());
        if let Some(mut reason) = reason {
            // If neither handshake worked, the first refusal is the one that says why.
            if !has_served && let Some(first_refusal) = refusal {
                reason = first_refusal;
            }
            servers.report(&name, reason);
        }
        servers.update(&name, |state| *state = Default::default());
        process.stop().await;
        break;
    }
    servers.0.running.send_modify(|running| drop(running.remove(&name)));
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
    servers.update(name, |state| state.peer = Some(peer.clone()));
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
