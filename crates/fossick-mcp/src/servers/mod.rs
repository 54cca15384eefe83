//! Runs the other servers, whose tools are offered through `search_tool` and `use_tool`.
//!
//! Each server has a `supervisor` task, which runs its `process`, keeps the `listing` of its tools
//! in the catalog, and starts it again with a `backoff`. `relay` passes a call to it, and `answer`
//! converts the result for a model.

mod answer;
mod backoff;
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

use crate::config::{Entry, ServersFile};
use crate::log::Log;

/// How long `search_tool` waits for a server's list of tools. It is counted from when the server
/// started or announced a change, so one that hangs delays only the first searches.
const SEARCH_WAIT: Duration = Duration::from_secs(3);

/// The same for a `use_tool` that names the server, and so can do nothing without its list. On a
/// busy machine, `npx` takes longer to start than a search will wait.
const USE_WAIT: Duration = Duration::from_secs(10);

/// A handle to the running servers. Clones share them.
#[derive(Clone)]
pub(crate) struct Servers(Arc<Shared>);

struct Shared {
    catalog: Catalog,
    /// Those of the servers that the file lets us start, in its order.
    names: Vec<String>,
    /// The deadline of a handshake or a list.
    timeout: Duration,
    /// The deadline of a call.
    tool_timeout: Duration,
    /// The servers that are running or will be started again, by name.
    running: watch::Sender<HashMap<String, State>>,
    log: Log,
    /// Cancelled when calls should no longer wait for lists.
    stop_waiting: CancellationToken,
    /// Cancelled to stop every server, and whatever it has started.
    stop: CancellationToken,
}

#[derive(Default)]
struct State {
    /// The connection, once the handshake is done.
    peer: Option<Peer<RoleClient>>,
    /// When the handshake was done.
    serving_since: Option<Instant>,
    /// Since when a list of its tools has been expected, if one is.
    listing_since: Option<Instant>,
}

impl Servers {
    /// Starts the servers in the background. They run until `stop` is cancelled.
    pub(crate) fn start(
        file: ServersFile,
        timeout: Duration,
        tool_timeout: Duration,
        log: Log,
        stop: CancellationToken,
    ) -> Self {
        let startable = file.entries.iter().filter(|entry| entry.launch.is_ok());
        let servers = Self(Arc::new(Shared {
            catalog: Catalog::default(),
            names: startable.map(|entry| entry.name.clone()).collect(),
            timeout,
            tool_timeout,
            running: watch::Sender::default(),
            log,
            stop_waiting: CancellationToken::new(),
            stop,
        }));
        for Entry { name, launch } in file.entries {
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

    pub(crate) fn names(&self) -> &[String] {
        &self.0.names
    }

    /// `tools`, with `search_tool` and `use_tool` over these servers.
    pub(crate) fn add_to(&self, tools: Tools) -> Tools {
        let (shared, runtime) = (self.0.clone(), Handle::current());
        tools.with_catalog(self.0.catalog.clone(), move |tool, input, options| {
            let peer = shared.running.borrow().get(&tool.server).and_then(|it| it.peer.clone());
            relay::call(&runtime, peer, tool, input, shared.tool_timeout, options.cancel.as_ref())
        })
    }

    /// Waits for the lists of tools that are expected. Given a `server__tool`, it waits only for
    /// that server's list, and only while the tool is not in the catalog.
    pub(crate) async fn wait_for_lists(&self, tool: Option<&str>) {
        let Shared { catalog, timeout, running, stop_waiting, .. } = &*self.0;
        let qualified_name = tool.filter(|tool| tool.contains("__"));
        let max_wait = if qualified_name.is_some() { USE_WAIT } else { SEARCH_WAIT };
        let started = Instant::now();
        let mut running = running.subscribe();
        loop {
            if qualified_name.is_some_and(|name| catalog.resolve(name).is_ok()) {
                return;
            }
            let Some(since) = last_expected_since(&running.borrow_and_update(), qualified_name)
            else {
                return;
            };
            let deadline = since.min(started) + max_wait.min(*timeout);
            if deadline <= Instant::now() {
                return;
            }
            tokio::select! {
                _ = running.changed() => {}
                () = sleep_until(deadline) => {}
                () = stop_waiting.cancelled() => return,
            }
        }
    }

    pub(crate) fn stop_waiting_for_lists(&self) {
        self.0.stop_waiting.cancel();
    }

    pub(crate) async fn wait_until_stopped(&self) {
        // The sender is ours, so this cannot fail.
        let _ = self.0.running.subscribe().wait_for(HashMap::is_empty).await;
    }

    fn update(&self, name: &str, change: impl FnOnce(&mut State)) {
        self.0.running.send_modify(|running| change(running.entry(name.to_owned()).or_default()));
    }

    fn expect_list(&self, name: &str) {
        self.update(name, |state| {
            if state.listing_since.is_none() {
                state.listing_since = Some(Instant::now());
            }
        });
    }

    /// Withdraws a server's tools, and tells the model and the log why.
    fn report(&self, name: &str, reason: String) {
        self.0.log.write_in_background(format!("server {name} is unavailable: {reason}"));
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

/// The latest `listing_since` among the servers, or among those that could have `qualified_name`.
fn last_expected_since(
    running: &HashMap<String, State>,
    qualified_name: Option<&str>,
) -> Option<Instant> {
    let mut latest = None;
    for (server, state) in running {
        if qualified_name.is_none_or(|name| name.starts_with(&format!("{server}__"))) {
            latest = latest.max(state.listing_since);
        }
    }
    latest
}
