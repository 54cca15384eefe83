//! Each version of the protocol gets only the fields that it has.

use serde_json::{Value, json};

use crate::raw::{self, Raw};
use crate::workspace::Workspace;

crate::trials![
    each_older_version_is_kept_to,
    an_unknown_version_is_answered_with_the_last_that_has_a_handshake,
    the_newest_version_names_the_server_in_each_result,
];

fn keys(object: &Value) -> String {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys.join(" ")
}

async fn each_older_version_is_kept_to() {
    let workspace = Workspace::new();
    let endless = raw::with_progress(raw::call(3, "grep", workspace.endless_grep()));
    let titled = "annotations description inputSchema name title";
    let worded = "message progress progressToken";
    for (version, tool, progress, error) in [
        (
            "2024-11-05",
            "description inputSchema name",
            "progress progressToken",
            "error id jsonrpc",
        ),
        ("2025-03-26", "annotations description inputSchema name", worded, "error id jsonrpc"),
        ("2025-06-18", titled, worded, "error id jsonrpc"),
        ("2025-11-25", titled, worded, "error jsonrpc"),
    ] {
        let mut raw = Raw::agreed(workspace.command(&[]), version).await;
        raw.send(raw::request(1, "tools/list")).await;
        let list = raw.receive().await["result"].take();
        assert_eq!((&*keys(&list), &*keys(&list["tools"][0])), ("tools", tool), "{version}");
        let has_title = list["tools"][0]["annotations"]["title"].is_string();
        assert_eq!(has_title, version == "2025-03-26");

        raw.send(raw::call(2, "glob", json!({"pattern": "notes.*"}))).await;
        let expected =
            json!({"content": [{"type": "text", "text": "notes.txt"}], "isError": false});
        assert_eq!(raw.receive().await["result"], expected);

        raw.write("hello\n").await;
        assert_eq!(keys(&raw.receive().await), error, "{version}");
        raw.send(json!([raw::request(1, "ping")])).await;
        assert_eq!(raw.receive().await.is_array(), version == "2025-03-26");

        raw.send(endless.clone()).await;
        assert_eq!(keys(&raw.receive().await["params"]), progress, "{version}");
    }
}

async fn an_unknown_version_is_answered_with_the_last_that_has_a_handshake() {
    let workspace = Workspace::new();
    for version in ["2024-01-01", "2026-07-28"] {
        let mut raw = Raw::start(workspace.command(&[]));
        raw.send(raw::initialize(version)).await;
        assert_eq!(raw.receive().await["result"]["protocolVersion"], "2025-11-25");
        raw.write("hello\n").await;
        assert_eq!(keys(&raw.receive().await), "error jsonrpc");
    }
}

async fn the_newest_version_names_the_server_in_each_result() {
    let workspace = Workspace::new();
    let mut raw = Raw::start(workspace.command(&[]));
    let glob = raw::call(3, "glob", json!({"pattern": "*.txt"}));
    for mut request in [raw::request(1, "server/discover"), raw::request(2, "tools/list"), glob] {
        request["params"]["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        raw.send(request).await;
        let result = raw.receive().await["result"].take();
        assert_eq!(result["resultType"], "complete");
        assert_eq!(result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "fossick");
    }
    raw.write("hello\n").await;
    assert_eq!(keys(&raw.receive().await), "error jsonrpc");
}
