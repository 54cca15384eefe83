//! Passes a `use_tool` call to its server, and the answer back.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use fossick::{CancelToken, CatalogTool, Error, ErrorKind, ToolResult};
use rmcp::model::CallToolRequestParams;
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::Value;
use tokio::runtime::Handle;

use super::answer::to_tool_result;

/// How often the cancel token is checked, since it cannot wake a thread. A reply wakes it at once.
const CANCEL_POLL: Duration = Duration::from_millis(20);

const ENDED: &str = "ended before it answered; the tool may still have run";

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
            Ok(Ok(result)) => break to_tool_result(result),
            Ok(Err(error)) => {
                let (kind, what) = explain(&error);
                break failure(kind, &what);
            }
            Err(RecvTimeoutError::Disconnected) => break failure(ErrorKind::Unavailable, ENDED),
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
    // If the request is still unanswered, dropping it makes rmcp cancel it with the server.
    task.abort();
    result
}

/// Words an error for a model, which needs to know whether the tool may have run.
fn explain(error: &ServiceError) -> (ErrorKind, String) {
    match error {
        ServiceError::TransportClosed | ServiceError::TransportSend(_) => {
            (ErrorKind::Unavailable, ENDED.into())
        }
        ServiceError::UnexpectedResponse => {
            (ErrorKind::Corrupt, "gave a malformed answer; the tool may still have run".into())
        }
        ServiceError::ResponseTooLarge { max_line_length: limit } => (
            ErrorKind::TooLarge,
            format!("answered with over {limit} bytes; ask the tool for less"),
        ),
        _ => (ErrorKind::Unavailable, format!("failed: {error}")),
    }
}
