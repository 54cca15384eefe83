//! Bare pipes to a `fossick mcp`, for what a well-behaved client cannot send or does not show.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

pub(crate) struct Raw {
    pub(crate) process: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Raw {
    pub(crate) fn start(mut command: Command) -> Self {
        let mut process = command.spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { input: process.stdin.take().unwrap(), output, process }
    }

    pub(crate) async fn initialized(command: Command) -> Self {
        Self::agreed(command, "2025-06-18").await
    }

    pub(crate) async fn agreed(command: Command, version: &str) -> Self {
        let mut raw = Self::start(command);
        raw.send(initialize(version)).await;
        assert_eq!(raw.receive().await["result"]["protocolVersion"], version);
        raw.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await;
        raw
    }

    pub(crate) async fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.input.write_all(bytes.as_ref()).await.unwrap();
    }

    pub(crate) async fn send(&mut self, message: Value) {
        self.write(format!("{message}\n")).await;
    }

    pub(crate) async fn receive(&mut self) -> Value {
        serde_json::from_str(&self.output.next_line().await.unwrap().unwrap()).unwrap()
    }

    /// Checks that the server is alive, and had nothing else to say first.
    pub(crate) async fn ping(&mut self) {
        self.send(json!({"jsonrpc": "2.0", "id": "ping", "method": "ping"})).await;
        assert_eq!(self.receive().await, json!({"jsonrpc": "2.0", "id": "ping", "result": {}}));
    }

    /// Closes the input, checks that the server exits cleanly, and gives its last messages.
    pub(crate) async fn finish(self) -> Vec<Value> {
        let Self { mut process, input, mut output } = self;
        drop(input);
        let mut messages = Vec::new();
        while let Some(line) = output.next_line().await.unwrap() {
            messages.push(serde_json::from_str(&line).unwrap());
        }
        assert!(process.wait().await.unwrap().success());
        messages
    }
}

pub(crate) fn initialize(version: &str) -> Value {
    let client = json!({"name": "test", "version": "1"});
    let params = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

pub(crate) fn call(id: usize, tool: &str, arguments: Value) -> Value {
    let params = json!({"name": tool, "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

pub(crate) fn request(id: usize, method: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method})
}

pub(crate) fn cancel(id: usize) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

pub(crate) fn with_progress(mut request: Value) -> Value {
    request["params"]["_meta"] = json!({"progressToken": "token"});
    request
}

pub(crate) fn text(response: &Value) -> &str {
    response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"))
}
