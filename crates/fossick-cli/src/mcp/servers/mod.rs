//! The servers of `--servers`, whose tools are offered through `search_tool` and `use_tool`.
//!
//! Each entry of the `config` gets a `supervisor` task, which runs its `process` and keeps its
//! `listing` in the catalog. `relay` passes a call on, and `answer` fits what comes back to a model.

mod answer;
mod config;
mod listing;
mod process;
mod relay;
mod supervisor;
mod surrogates;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use fossick::{Catalog, Tools};
use rmcp::{Peer, RoleClient};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use config::Entry;
pub(super) use config::read_entries;

/// How long a search waits for a list that is on its way. It is counted from the server's start or
/// its news of a change, so one that hangs delays only the first searches.
const SEARCH_WAIT: Duration = Duration::from_secs(3);

/// The same for a call that names the server, and can do nothing without it. On a busy machine,
/// `npx` needs more than a search will wait.
const NAMED_WAIT: Duration = Duration::from_secs(10);

/// Clones share the servers.
#[derive(Clone)]
pub(super) struct Servers(Arc<Shared>);

struct Shared {
    catalog: Catalog,
    /// The deadline of a call, a handshake or a list.
    timeout: Duration,
    /// The servers that are running, by name.
    running: watch::Sender<HashMap<String, State>>,
    impatient: CancellationToken,
    stopping: CancellationToken,
}

#[derive(Default)]
struct State {
    /// Once the handshake is done.
    peer: Option<Peer<RoleClient>>,
    /// While a list is on its way.
    listing_since: Option<Instant>,
}

impl Servers {
    /// Returns at once. The servers start in the background.
    pub(super) fn start(entries: Vec<Entry>, timeout: Duration) -> Self {
        let (catalog, running, impatient, stopping) = Default::default();
        let servers = Self(Arc::new(Shared { catalog, timeout, running, impatient, stopping }));
        for Entry { name, launch } in entries {
            match launch {
                Ok(launch) => {
                    servers.0.catalog.set_unavailable(&name, "it is still starting");
                    servers.expect_list(&name);
                    tokio::spawn(supervisor::supervise(servers.clone(), name, launch));
                }
                Err(reason) => servers.report(&name, reason),
            }
        }
        servers
    }

    /// `tools`, with `search_tool` and `use_tool` over these servers.
    pub(super) fn offer_in(&self, tools: Tools) -> Tools {
        let (shared, runtime) = (self.0.clone(), Handle::current());
        tools.with_catalog(self.0.catalog.clone(), move |tool, input, options| {
            let peer = shared.running.borrow().get(&tool.server).and_then(|it| it.peer.clone());
            relay::call(&runtime, peer, tool, input, shared.timeout, options.cancel.as_ref())
        })
    }

    /// Waits for the lists that are on their way. For a `server__tool`, it waits only for that
    /// server's, and only while the tool is not listed.
    pub(super) async fn wait_for_lists(&self, tool: Option<&str>) {
        let Shared { catalog, timeout, running, impatient, .. } = &*self.0;
        let tool = tool.filter(|tool| tool.contains("__"));
        let matters =
            |server: &str| tool.is_none_or(|tool| tool.starts_with(&format!("{server}__")));
        let patience = (*timeout).min(if tool.is_some() { NAMED_WAIT } else { SEARCH_WAIT });
        let began = Instant::now();
        let mut running = running.subscribe();
        while tool.is_none_or(|tool| catalog.resolve(tool).is_err()) {
            let since = (running.borrow_and_update().iter())
                .filter_map(|(server, state)| state.listing_since.filter(|_| matters(server)))
                .max();
            let due = since.map(|since| since.min(began) + patience);
            let Some(due) = due.filter(|&due| due > Instant::now()) else { return };
            tokio::select! {
                _ = running.changed() => {}
                () = sleep_until(due) => {}
                () = impatient.cancelled() => return,
            }
        }
    }

    /// From now on, calls do not wait for lists.
    pub(super) fn stop_waiting(&self) {
        self.0.impatient.cancel();
    }

    /// Ends every server, and whatever it has started.
    pub(super) async fn stop(&self) {
        self.0.stopping.cancel();
        // The sender is ours, so this cannot fail.
        let _ = self.0.running.subscribe().wait_for(HashMap::is_empty).await;
    }

    fn update(&self, name: &str, change: impl FnOnce(&mut State)) {
        self.0.running.send_modify(|running| change(running.entry(name.to_owned()).or_default()));
    }

    fn expect_list(&self, name: &str) {
        self.update(name, |state| _ = state.listing_since.get_or_insert_with(Instant::now));
    }

    /// Withdraws a server's tools, and tells the model and the log why.
    fn report(&self, name: &str, reason: String) {
        log(format!("server {name} is unavailable: {reason}"));
        self.0.catalog.set_unavailable(name, reason);
    }

    /// Awaits `reply`, and reports the server if it misses the deadline. A late reply still counts.
    async fn await_reply<T>(&self, name: &str, to: &str, reply: impl Future<Output = T>) -> T {
        let (mut reply, deadline) = (std::pin::pin!(reply), self.0.timeout);
        if let Ok(reply) = tokio::time::timeout(deadline, &mut reply).await {
            return reply;
        }
        self.report(name, format!("it has not answered {to} in {deadline:?}"));
        reply.await
    }
}

/// On another thread, since a server may have filled a stderr that nobody reads.
fn log(line: String) {
    tokio::task::spawn_blocking(|| crate::warn(line));
}
