//! Passes a `use_tool` call to its server, and the answer back.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use fossick::{CancelToken, CatalogTool, Error, ErrorKind, Image, ToolResult};
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, ResourceContents};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::Value;
use tokio::runtime::Handle;

/// How often the token is looked at, since it wakes nobody. An answer does not wait for this.
const CANCEL_POLL: Duration = Duration::from_millis(20);

/// Blocks the call's own thread, while `runtime` talks to the server.
pub(super) fn call(
    runtime: &Handle,
    peer: Option<Peer<RoleClient>>,
    tool: &CatalogTool,
    input: Value,
    timeout: Duration,
    cancel: Option<&CancelToken>,
) -> ToolResult {
    let failure =
        |kind, what: &str| Error::new(kind, format!("server {} {what}", tool.server)).into();
    let is_cancelled = || cancel.is_some_and(CancelToken::is_cancelled);
    if is_cancelled() {
        return failure(ErrorKind::Cancelled, "was not called: the call was cancelled");
    }
    let mut request = CallToolRequestParams::new(tool.name.clone());
    request.arguments = serde_json::from_value(input).ok();
    let (sender, answer) = mpsc::channel();
    let task = runtime.spawn(async move { sender.send(peer?.call_tool(request).await).ok() });

    let started = Instant::now();
    let result = loop {
        match answer.recv_timeout(CANCEL_POLL) {
            Ok(Ok(result)) => break as_tool_result(result),
            Ok(Err(ServiceError::TransportClosed | ServiceError::TransportSend(_)))
            | Err(RecvTimeoutError::Disconnected) => {
                break failure(ErrorKind::Unavailable, "ended before it answered");
            }
            Ok(Err(error)) => break failure(ErrorKind::Unavailable, &format!("failed: {error}")),
            Err(_) if is_cancelled() => {
                break failure(
                    ErrorKind::Cancelled,
                    "had not answered when the call was cancelled",
                );
            }
            Err(_) if started.elapsed() >= timeout => {
                let what = format!("did not answer in {timeout:?}; the tool may still have run");
                break failure(ErrorKind::Timeout, &what);
            }
            Err(_) => {}
        }
    };
    // rmcp tells the server of a request that is dropped unanswered.
    task.abort();
    result
}

fn as_tool_result(result: CallToolResult) -> ToolResult {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    for block in result.content {
        match block {
            ContentBlock::Text(block) => texts.push(block.text),
            ContentBlock::Image(block) => {
                images.push(Image { media_type: block.mime_type, data: block.data });
            }
            ContentBlock::Resource(block) => texts.push(match block.resource {
                ResourceContents::TextResourceContents { uri, text, .. } => {
                    format!("[{uri}]\n{text}")
                }
                ResourceContents::BlobResourceContents { uri, .. } => {
                    format!("[{uri} is binary, and is left out]")
                }
                _ => "[A resource is left out]".to_owned(),
            }),
            ContentBlock::ResourceLink(link) => {
                texts.push(format!("[{}: {}]", link.name, link.uri))
            }
            ContentBlock::Audio(_) => texts.push("[Audio is left out]".to_owned()),
            _ => texts.push("[Content of an unknown kind is left out]".to_owned()),
        }
    }
    // Servers should repeat it as text, but not all do.
    if texts.is_empty() {
        texts.extend(result.structured_content.as_ref().map(Value::to_string));
    }
    let is_error = result.is_error == Some(true);
    ToolResult { is_error, images, ..ToolResult::text(texts.join("\n")) }
}
