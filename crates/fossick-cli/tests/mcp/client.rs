//! rmcp's client, connected to a `fossick mcp`.

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};
use tokio::process::{Child, Command};

pub(crate) struct Client {
    pub(crate) process: Child,
    pub(crate) service: RunningService<RoleClient, ()>,
}

impl Client {
    pub(crate) async fn start(command: Command) -> Self {
        Self::start_with(command, ClientLifecycleMode::Initialize).await
    }

    pub(crate) async fn start_with(mut command: Command, lifecycle: ClientLifecycleMode) -> Self {
        let mut process = command.spawn().unwrap();
        let pipes = (process.stdout.take().unwrap(), process.stdin.take().unwrap());
        Self { process, service: ().serve_with_lifecycle(pipes, lifecycle).await.unwrap() }
    }

    pub(crate) async fn tool_names(&self) -> Vec<String> {
        let tools = self.service.list_all_tools().await.unwrap();
        tools.into_iter().map(|tool| tool.name.into_owned()).collect()
    }

    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> CallToolResult {
        call(&self.service, tool, arguments).await
    }

    pub(crate) async fn use_tool(&self, tool: &str, input: Value) -> CallToolResult {
        self.call("use_tool", json!({"tool_name": tool, "tool_input": input})).await
    }

    /// Searches until the answer holds `expected`, for what a server does in its own time.
    pub(crate) async fn search_until(&self, query: &str, expected: &str) -> String {
        loop {
            let found = self.call("search_tool", json!({"query": query})).await;
            if text(&found).contains(expected) {
                return text(&found).to_owned();
            }
        }
    }

    /// Closes the server's input, checks that it exits cleanly, and gives its stderr. That ends
    /// only when every process that inherited it has ended.
    pub(crate) async fn close(self) -> String {
        self.service.cancel().await.unwrap();
        let output = self.process.wait_with_output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

pub(crate) async fn call(peer: &Peer<RoleClient>, tool: &str, arguments: Value) -> CallToolResult {
    let arguments = serde_json::from_value(arguments).unwrap();
    let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
    let result = peer.call_tool(request).await.unwrap();
    assert_eq!(result.structured_content, None);
    result
}

pub(crate) fn text(result: &CallToolResult) -> &str {
    &result.content[0].as_text().unwrap().text
}

#[track_caller]
pub(crate) fn assert_fails(result: &CallToolResult, expected: &str) {
    assert_eq!(result.is_error, Some(true), "{result:?}");
    assert!(text(result).contains(expected), "{result:?}");
}
