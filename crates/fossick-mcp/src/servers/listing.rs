//! Keeps one server's tools in the catalog up to date.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use fossick::ToolSpec;
use rmcp::model::{ErrorCode, ListToolsRequest, PaginatedRequestParams, SubscriptionFilter};
use rmcp::{Peer, RoleClient, ServiceError};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep_until};

use super::Servers;
use crate::config::ToolFilter;
use crate::log::Log;

/// Far more than any real server has. These two limits end a list that would go on for ever.
const MAX_PAGES: usize = 1000;
const MAX_TOOLS: usize = 20_000;

/// The least time between lists, so that a stream of changes cannot keep us busy.
const RELIST_PAUSE: Duration = Duration::from_millis(100);

/// Not rmcp's own type, in which one malformed tool fails the whole page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    tools: Vec<Value>,
    next_cursor: Option<String>,
}

/// Lists the server's tools, and again after each of its `changes`.
///
/// `indexing` is locked while a list goes into the catalog. That work goes on even if this future
/// is dropped, so the lock is how the caller waits for it.
pub(super) async fn keep_listed(
    servers: &Servers,
    name: &str,
    filter: &ToolFilter,
    peer: &Peer<RoleClient>,
    mut changes: watch::Receiver<()>,
    indexing: &Arc<Mutex<()>>,
) -> Infallible {
    loop {
        let next_list = Instant::now() + RELIST_PAUSE;
        changes.mark_unchanged();
        match servers.await_reply(name, "tools/list", list(name, peer, &servers.0.log)).await {
            Ok(mut tools) => {
                // What is not in the catalog cannot be found, suggested or called.
                tools.retain(|tool| filter.allows(name, &tool.name));
                index(servers, name, tools, indexing).await;
            }
            Err(reason) => servers.report(name, format!("cannot list its tools: {reason}")),
        }
        // If the tools changed again meanwhile, calls go on waiting, with the same deadline.
        let is_up_to_date = !changes.has_changed().unwrap_or(false);
        servers.update(name, |state| {
            if is_up_to_date {
                state.listing_since = None;
            }
        });
        if changes.changed().await.is_err() {
            return pending().await;
        }
        servers.expect_list(name);
        sleep_until(next_list).await;
    }
}

/// Subscribes to changes of the list, which a server on the newest protocol reports only on request.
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

async fn list(name: &str, peer: &Peer<RoleClient>, log: &Log) -> Result<Vec<ToolSpec>, String> {
    let (mut entries, mut cursor, mut empty_cursors) = (Vec::new(), None, 0);
    for _ in 0..MAX_PAGES {
        let mut page = request_page(peer, cursor).await?;
        entries.append(&mut page.tools);
        if entries.len() > MAX_TOOLS {
            return Err(format!("it has over {MAX_TOOLS}"));
        }
        cursor = page.next_cursor;
        // An empty cursor is valid, but some servers mean the end by it, and then start again.
        if cursor.as_deref() == Some("") {
            empty_cursors += 1;
        }
        if cursor.is_none() || empty_cursors == 2 {
            return Ok(parse_tools(name, entries, log));
        }
    }
    Err(format!("the list has over {MAX_PAGES} pages"))
}

async fn request_page(peer: &Peer<RoleClient>, cursor: Option<String>) -> Result<Page, String> {
    let request =
        ListToolsRequest::with_param(PaginatedRequestParams::default().with_cursor(cursor));
    match peer.send_request(request.into()).await {
        Ok(answer) => (serde_json::to_value(answer).and_then(serde_json::from_value))
            .map_err(|error| format!("its answer is not a list: {error}")),
        // It offers only prompts or resources.
        Err(ServiceError::McpError(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => {
            Ok(Page { tools: Vec::new(), next_cursor: None })
        }
        Err(ServiceError::ResponseTooLarge { max_line_length }) => {
            Err(format!("a page has over {max_line_length} bytes"))
        }
        Err(error) => Err(error.to_string()),
    }
}

fn parse_tools(server: &str, entries: Vec<Value>, log: &Log) -> Vec<ToolSpec> {
    let listed = entries.len();
    let tools: Vec<_> = entries.into_iter().flat_map(serde_json::from_value).collect();
    let nameless = listed - tools.len();
    if nameless > 0 {
        log.write_in_background(format!(
            "server {server}: left out {nameless} of {listed} tools, for having no name"
        ));
    }
    tools
}

/// Puts `tools` into the catalog. It uses another thread, since thousands of tools would hold up
/// every other response.
async fn index(servers: &Servers, name: &str, tools: Vec<ToolSpec>, indexing: &Arc<Mutex<()>>) {
    let (catalog, server) = (servers.0.catalog.clone(), name.to_owned());
    let guard = indexing.clone().lock_owned().await;
    let task = tokio::task::spawn_blocking(move || {
        catalog.set_server(&server, tools);
        drop(guard);
    });
    if let Err(error) = task.await {
        servers.report(name, format!("cannot index its tools: {error}"));
    }
}
