//! The limits of clients that take less than the default budget.

use serde_json::{Value, json};

use crate::mock::DOT;
use crate::raw::{self, Raw};
use crate::workspace::Workspace;

crate::trials![
    vs_code_gets_short_answers_unless_a_flag_sets_their_length,
    a_client_with_no_handshake_is_known_by_its_request,
    claude_code_gets_no_more_images_than_it_keeps,
];

fn with_long_file() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("long.txt", "needle in the 的中 station\n".repeat(999));
    workspace
}

async fn connect(workspace: &Workspace, name: &str, flags: &[&str]) -> Raw {
    let mut raw = Raw::start(workspace.command(flags));
    let mut initialize = raw::initialize("2025-11-25");
    initialize["params"]["clientInfo"]["name"] = name.into();
    raw.send(initialize).await;
    raw.receive().await;
    raw.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await;
    raw
}

async fn vs_code_gets_short_answers_unless_a_flag_sets_their_length() {
    let workspace = with_long_file();
    let grep = json!({"pattern": "needle", "output_mode": "content", "head_limit": 900});
    for (name, flags, is_short) in [
        ("Visual Studio Code", &[][..], true),
        ("Visual Studio Code - Insiders", &["--no-vision"], true),
        ("Visual Studio Code", &["--max-chars", "30000"], false),
        ("Visual Studio Code", &["--max-text-bytes", "30000"], false),
        ("cursor-vscode", &[], false),
    ] {
        let mut raw = connect(&workspace, name, flags).await;
        for (tool, arguments) in
            [("read_file", json!({"path": "long.txt"})), ("grep", grep.clone())]
        {
            raw.send(raw::call(1, tool, arguments)).await;
            let response = raw.receive().await;
            let text = raw::text(&response);
            assert_eq!(text.len() <= 8192, is_short, "{name} {flags:?} {tool}");
            assert!(!is_short || text.contains("use offset="), "{text}");
        }
    }
}

async fn a_client_with_no_handshake_is_known_by_its_request() {
    let workspace = with_long_file();
    let mut raw = Raw::start(workspace.command(&[]));
    let mut request = raw::call(1, "read_file", json!({"path": "long.txt"}));
    request["params"]["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "Code - OSS", "version": "1"},
    });
    raw.send(request).await;
    assert!((5000..=8192).contains(&raw::text(&raw.receive().await).len()));
}

async fn claude_code_gets_no_more_images_than_it_keeps() {
    let workspace = Workspace::new();
    let plot = json!({"output_type": "display_data", "data": {"image/png": DOT}});
    let cell = json!({"cell_type": "code", "source": "plot()", "outputs": [plot]});
    workspace.write("a.ipynb", json!({"cells": vec![cell; 19]}).to_string());
    for (flags, images) in [(&[][..], 15), (&["--max-images", "18"], 18)] {
        let mut raw = connect(&workspace, "claude-code", flags).await;
        raw.send(raw::call(1, "read_file", json!({"path": "a.ipynb"}))).await;
        let response: Value = raw.receive().await;
        assert_eq!(response["result"]["content"].as_array().unwrap().len(), 1 + images);
        assert!(raw::text(&response).contains("To go on"));
    }
}
