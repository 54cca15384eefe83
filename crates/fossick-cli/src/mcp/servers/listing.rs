//! Keeps one server's tools in the catalog up to date.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use fossick::ToolSpec;
use rmcp::model::{ErrorCode, PaginatedRequestParams, SubscriptionFilter};
use rmcp::service::ClientCacheConfig;
use rmcp::{Peer, RoleClient, ServiceError};
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep_until};

use super::Servers;

/// Far more than any real server has. These two end a list whose cursors never do.
const MAX_PAGES: usize = 1000;
const MAX_TOOLS: usize = 20_000;

/// The least time between lists, so that a stream of changes cannot keep us busy.
const RELIST_PAUSE: Duration = Duration::from_millis(100);

/// Lists the server's tools, and again after each of its `changes`.
///
/// `indexing` is held while a list goes into the catalog, which dropping this does not stop.
pub(super) async fn follow(
    servers: &Servers,
    name: &str,
    peer: &Peer<RoleClient>,
    mut changes: watch::Receiver<()>,
    indexing: &Arc<Mutex<()>>,
) -> Infallible {
    // The catalog is the cache.
    peer.set_response_cache_config(ClientCacheConfig::disabled()).await;
    loop {
        let next_list = Instant::now() + RELIST_PAUSE;
        changes.mark_unchanged();
        match servers.await_reply(name, "tools/list", list(peer)).await {
            Ok(tools) => index(servers, name, tools, indexing).await,
            Err(reason) => servers.report(name, format!("cannot list its tools: {reason}")),
        }
        // A list that is already stale is still awaited, but no longer than it first was.
        let is_stale = changes.has_changed().unwrap_or(false);
        servers
            .update(name, |state| state.listing_since = state.listing_since.filter(|_| is_stale));
        if changes.changed().await.is_err() {
            return pending().await;
        }
        servers.expect_list(name);
        sleep_until(next_list).await;
    }
}

/// Asks for news of changes, which a server on the newest protocol sends only on request.
pub(super) async fn subscribe(peer: &Peer<RoleClient>, changed: &watch::Sender<()>) -> Infallible {
    let must_ask = peer.peer_info().is_some_and(|info| {
        let tools = info.capabilities.tools.as_ref();
        !info.protocol_version.has_initialize()
            && tools.is_some_and(|it| it.list_changed == Some(true))
    });
    let filter = SubscriptionFilter::builder().tools_list_changed().build();
    if must_ask && let Ok(mut subscription) = peer.listen(filter).await {
        // Once at the start too, for a change that came before the subscription did.
        changed.send_replace(());
        while let Ok(Some(_)) = subscription.next().await {
            changed.send_replace(());
        }
    }
    pending().await
}

async fn list(peer: &Peer<RoleClient>) -> Result<Vec<ToolSpec>, String> {
    let (mut tools, mut cursor) = (Vec::new(), None);
    for _ in 0..MAX_PAGES {
        let params = PaginatedRequestParams::default().with_cursor(cursor);
        let page = match peer.list_tools(Some(params)).await {
            Ok(page) => page,
            // It offers only prompts or resources.
            Err(ServiceError::McpError(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                return Ok(tools);
            }
            Err(error) => return Err(error.to_string()),
        };
        tools.extend(page.tools.into_iter().map(|tool| ToolSpec {
            name: tool.name.into_owned(),
            description: tool.description.unwrap_or_default().into_owned(),
            input_schema: Arc::unwrap_or_clone(tool.input_schema).into(),
        }));
        if tools.len() > MAX_TOOLS {
            return Err(format!("it has over {MAX_TOOLS}"));
        }
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok(tools);
        }
    }
    Err(format!("the list has over {MAX_PAGES} pages"))
}

/// On another thread, since thousands of tools would hold up every other answer.
async fn index(servers: &Servers, name: &str, tools: Vec<ToolSpec>, indexing: &Arc<Mutex<()>>) {
    let (catalog, server) = (servers.0.catalog.clone(), name.to_owned());
    let turn = indexing.clone().lock_owned().await;
    let indexing = tokio::task::spawn_blocking(move || {
        catalog.set_server(&server, tools);
        drop(turn);
    });
    if let Err(error) = indexing.await {
        servers.report(name, format!("cannot index its tools: {error}"));
    }
}
