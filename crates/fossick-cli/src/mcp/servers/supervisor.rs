//! One server's life: its start, the handshake, and its end.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientCapabilities, ClientConfig, ProtocolVersion};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext,
};
use rmcp::{ClientHandler, RoleClient};
use tokio::sync::{Mutex, watch};
use tokio::time::timeout;

use super::config::{Launch, ToolFilter};
use super::process::{Pipes, Process};
use super::surrogates::Mended;
use super::{Servers, listing};

/// A process and its output end at nearly the same time, in either order. This is how long one
/// waits for the other: for the last answers, or for the exit status.
const PARTING: Duration = Duration::from_millis(200);

/// Why a server is no longer served.
enum Ending {
    /// It answered the handshake with an error.
    Refused(String),
    Failed(String),
    Disconnected,
    /// We are exiting.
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
        let ending = serve(&servers, &name, &launch.tools, &mut process, pipes, lifecycle).await;
        let reason = match ending {
            Ending::Refused(reason) if refusal.is_none() => {
                refusal = Some(reason);
                process.stop().await;
                continue;
            }
            Ending::Refused(reason) | Ending::Failed(reason) => Some(reason),
            Ending::Disconnected => {
                // At once, for the calls that come while we wait to learn more.
                let closed = "it closed its connection";
                servers.0.catalog.set_unavailable(&name, closed);
                Some(match timeout(PARTING, process.wait()).await {
                    Ok(Ok(status)) => format!("it exited ({status})"),
                    _ => closed.to_owned(),
                })
            }
            Ending::Stopped => None,
        };
        // If neither handshake worked, the first refusal is the one that says why.
        let has_served = servers.0.running.borrow().get(&name).is_some_and(|it| it.peer.is_some());
        if let Some(reason) = reason {
            servers.report(&name, refusal.filter(|_| !has_served).unwrap_or(reason));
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
) -> Ending {
    // A child of the server can hold its output open after it has died.
    let exited = async {
        let _ = process.wait().await;
        tokio::time::sleep(PARTING).await;
    };
    let indexing = Arc::default();
    let ending = tokio::select! {
        ending = converse(servers, name, filter, pipes, lifecycle, &indexing) => ending,
        () = exited => Ending::Disconnected,
        () = servers.0.stopping.cancelled() => return Ending::Stopped,
    };
    // Or its last list could replace the report of its end.
    drop(indexing.lock().await);
    ending
}

async fn converse(
    servers: &Servers,
    name: &str,
    filter: &ToolFilter,
    (output, input): Pipes,
    lifecycle: ClientLifecycleMode,
    indexing: &Arc<Mutex<()>>,
) -> Ending {
    let (list_changed, changes) = watch::channel(());
    let client = Client { list_changed: list_changed.clone() };
    let handshake = client.serve_with_lifecycle((Mended::new(output), input), lifecycle);
    let running = match servers.await_reply(name, "the handshake", handshake).await {
        Ok(running) => running,
        Err(ClientInitializeError::JsonRpcError(error)) => {
            return Ending::Refused(format!("it refused the handshake: {}", error.message));
        }
        Err(
            ClientInitializeError::ConnectionClosed(_)
            | ClientInitializeError::TransportError { .. },
        ) => return Ending::Disconnected,
        Err(error) => return Ending::Failed(format!("the handshake failed: {error}")),
    };
    let peer = running.peer().clone();
    servers.update(name, |state| state.peer = Some(peer.clone()));
    tokio::select! {
        biased;
        _ = running.waiting() => Ending::Disconnected,
        never = listing::follow(servers, name, filter, &peer, changes, indexing) => match never {},
        never = listing::subscribe(&peer, &list_changed) => match never {},
    }
}

impl ClientHandler for Client {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(ClientCapabilities::default(), crate::mcp::identity())
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.list_changed.send_replace(());
    }
}
