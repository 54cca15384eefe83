//! Serves the tools over a pair of pipes, and calls one as a client would.
//!
//! ```text
//! cargo run --example serve
//! ```

use std::error::Error;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write};

use fossick::{Engine, Tools};
use fossick_mcp::Server;
use serde_json::{Value, json};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let (server_input, requests) = io::pipe()?;
    let (responses, server_output) = io::pipe()?;
    let client = tokio::task::spawn_blocking(|| call_glob(requests, responses));

    let tools = Tools::new(Engine::new(env!("CARGO_MANIFEST_DIR"))?);
    Server::new(tools).serve(server_input, server_output).await?;

    let response = client.await??;
    println!("{}", response["result"]["content"][0]["text"].as_str().ok_or("no text came back")?);
    Ok(())
}

/// Returning closes `requests`, which ends the server.
fn call_glob(mut requests: PipeWriter, responses: PipeReader) -> io::Result<Value> {
    let mut responses = BufReader::new(responses);
    let mut request = |id: u32, method: &str, params: Value| -> io::Result<Value> {
        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        writeln!(requests, "{message}")?;
        let mut line = String::new();
        responses.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    };
    let client = json!({"name": "example", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    request(1, "initialize", hello)?;
    request(2, "tools/call", json!({"name": "glob", "arguments": {"pattern": "src/*.rs"}}))
}
