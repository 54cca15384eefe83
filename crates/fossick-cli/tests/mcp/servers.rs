//! Other servers, behind `search_tool` and `use_tool`.

use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::task::JoinSet;

use crate::client::{self, Client, assert_fails, text};
use crate::mock;
use crate::raw::{self, Raw};
use crate::workspace::Workspace;

crate::trials![
    tools_are_found_on_every_page_and_called,
    results_and_failures_are_passed_on,
    an_answer_is_cut_to_what_a_model_can_take,
    a_malformed_tool_costs_the_others_nothing,
    list_changes_are_followed_on_both_protocols,
    each_faulty_server_is_named_and_costs_the_others_nothing,
    a_server_that_hangs_meets_the_deadline,
    a_call_outlasts_the_deadline_of_a_search,
    a_server_that_dies_is_started_again_at_once_and_then_after_a_pause,
    hung_calls_hold_up_nothing_and_their_cancellation_is_forwarded,
    a_file_that_lists_fossick_itself_does_not_recurse,
    a_bad_file_is_an_error_at_the_start,
];

async fn with_mock(workspace: &Workspace, behaviour: &str) -> Client {
    let servers = json!({"mock": mock::entry(behaviour)});
    let client = Client::start(workspace.command_with(servers, &[])).await;
    client.search_until("echo", "mock__echo").await;
    client
}

async fn tools_are_found_on_every_page_and_called() {
    let workspace = Workspace::new();
    workspace.write("home/file", "");
    let mut entry = mock::entry("plain");
    (entry["args"], entry["cwd"]) = (json!(["a b", "c"]), json!("home"));
    let client = Client::start(workspace.command_with(json!({"mock": entry}), &[])).await;
    assert_eq!(client.tool_names().await, ["grep", "glob", "read_file", "search_tool", "use_tool"]);
    // With no search before it, so it may have to wait for the server.
    let echo = client.use_tool("mock__echo", json!({"n": [1, "é"]})).await;
    assert_eq!((text(&echo), echo.is_error), (r#"{"n":[1,"é"]}"#, Some(false)));
    let found = client.search_until("grow", "mock__grow").await;
    assert!(found.contains("total_hidden_tools: 10") && !found.contains("unavailable"), "{found}");
    let surroundings = client.use_tool("mock__surroundings", json!({})).await;
    assert_eq!(text(&surroundings), r#"["a b", "c"] in "home""#);
}

async fn results_and_failures_are_passed_on() {
    let workspace = Workspace::new();
    let client = with_mock(&workspace, "plain").await;
    let picture = client.use_tool("mock__picture", json!({})).await;
    assert_eq!(text(&picture), "a dot\n[note:1]\nits caption");
    let image = picture.content[1].as_image().unwrap();
    assert_eq!((&*image.mime_type, &*image.data), ("image/png", mock::DOT));
    assert_eq!(text(&client.use_tool("mock__structured", json!({})).await), r#"{"degrees":21}"#);
    assert_fails(&client.use_tool("mock__fail", json!({})).await, "disk full");
    assert_fails(&client.use_tool("mock__reject", json!({})).await, "no such ticket");
    let textless = json!({"content": [{"type": "text"}]});
    assert_fails(&client.use_tool("mock__answer", textless).await, "may still have run");
    assert_fails(&client.use_tool("mock__ehco", json!({})).await, "mock__echo");
}

async fn an_answer_is_cut_to_what_a_model_can_take() {
    let workspace = Workspace::new();
    let client = with_mock(&workspace, "plain").await;
    let answer = |content: Vec<_>| client.use_tool("mock__answer", json!({"content": content}));

    let long = format!("first{}last", "é".repeat(100_000));
    let cut = answer(vec![json!({"type": "text", "text": long})]).await;
    let cut = text(&cut);
    assert!(cut.starts_with("firsté") && cut.ends_with("élast") && cut.chars().count() < 25_000);
    assert!(cut.contains("of 200009 bytes are left out here. Ask the tool for less.]"));

    let image = |kind, data| json!({"type": "image", "mimeType": kind, "data": data});
    let mut images = vec![image("image/svg+xml", "AAAA"), image("image/png", "")];
    images.extend(vec![image("image/jpg", mock::DOT); 21]);
    let some = answer(images).await;
    let notes = [
        "[3 images are left out: there are more than 20]",
        "[2 images are left out: the data is no PNG, JPEG, GIF, WebP, BMP, TIFF or ICO]",
        r#"[18 images are mended: the type is image/png, not "image/jpg"]"#,
    ];
    assert_eq!(text(&some), notes.join("\n"));
    let kinds = some.content.iter().filter_map(|block| Some(&*block.as_image()?.mime_type));
    assert_eq!(kinds.collect::<Vec<_>>(), ["image/png"; 18]);

    let mural = client.use_tool("mock__picture", json!({"padding": 16 << 20})).await;
    assert_fails(&mural, "answered with over 16777216 bytes");
}

async fn a_malformed_tool_costs_the_others_nothing() {
    let workspace = Workspace::new();
    let mut client = with_mock(&workspace, "sloppy").await;
    let found = client.search_until("mock", "total_hidden_tools: 0").await;
    assert!(found.contains("mock__schemaless") && found.contains("mock__mistyped"), "{found}");
    let echo = client.use_tool("mock__echo", json!({"cut": mock::HALF_AN_EMOJI})).await;
    assert_eq!(text(&echo), "{\"cut\":\"\u{fffd}\"}");
    let mut log = BufReader::new(client.process.stderr.take().unwrap()).lines();
    while !log.next_line().await.unwrap().unwrap().contains("for having no name") {}
}

async fn list_changes_are_followed_on_both_protocols() {
    let workspace = Workspace::new();
    for behaviour in ["plain", "newest"] {
        let client = with_mock(&workspace, behaviour).await;
        assert_fails(&client.use_tool("mock__sprout", json!({})).await, "mock__sprout");
        client.use_tool("mock__grow", json!({})).await;
        client.search_until("sprout", "mock__sprout").await;
        assert_eq!(text(&client.use_tool("mock__sprout", json!({})).await), "{}");
    }
}

async fn each_faulty_server_is_named_and_costs_the_others_nothing() {
    let workspace = Workspace::new();
    let servers = json!({
        "good": mock::entry("plain"),
        "off": {"command": "anything", "disabled": true},
        "remote": {"type": "http", "url": "https://example.invalid/mcp"},
        "mistyped": {"command": "anything", "env": "TOKEN=hunter2"},
        "missing": {"command": "./no-such-program"},
        "homeless": {"command": "anything", "cwd": "nowhere"},
        "crashes": mock::entry("crashes"),
        "refuses": mock::entry("refuses"),
        "endless": mock::entry("endless-list"),
        "mute": mock::entry("mute"),
    });
    let client = Client::start(workspace.command_with(servers, &[])).await;
    assert_eq!(text(&client.call("glob", json!({"pattern": "*.txt"})).await), "notes.txt");
    for (server, reason) in [
        ("remote", "only stdio servers"),
        ("mistyped", "`env` must be an object"),
        ("missing", "cannot start"),
        ("homeless", "cannot start \"anything\": its `cwd`"),
        ("crashes", "it "),
        ("refuses", "it refused the handshake: not today"),
        ("endless", "cannot list its tools: the list has over"),
    ] {
        let expected = format!("{server} is unavailable: {reason}");
        client.search_until("echo", &expected).await;
        assert_fails(&client.use_tool(&format!("{server}__echo"), json!({})).await, &expected);
    }
    let found = client.search_until("echo", "good__echo").await;
    assert!(found.contains("mute is unavailable: it is still starting"), "{found}");
    assert!(!found.contains("Server off") && !found.contains("hunter2"), "{found}");
    assert_eq!(text(&client.use_tool("good__echo", json!({})).await), "{}");
}

async fn a_server_that_hangs_meets_the_deadline() {
    let workspace = Workspace::new();
    let servers = json!({
        "mock": mock::entry("plain"),
        "mute": mock::entry("mute"),
        "shy": mock::entry("never-lists"),
    });
    let flags = ["--timeout-ms", "50", "--tool-timeout-ms", "60"];
    let client = Client::start(workspace.command_with(servers, &flags)).await;
    client.search_until("echo", "mute is unavailable: it has not answered the handshake").await;
    client.search_until("echo", "shy is unavailable: it has not answered tools/list").await;
    assert_fails(&client.use_tool("mute__echo", json!({})).await, "server mute is unavailable");
    client.search_until("hang", "mock__hang").await;
    assert_fails(&client.use_tool("mock__hang", json!({})).await, "did not answer in 60ms");
    until_hung(&client, 0).await;
}

async fn a_call_outlasts_the_deadline_of_a_search() {
    let workspace = Workspace::new();
    let servers = json!({"mock": mock::entry("plain")});
    let mut raw = Raw::initialized(workspace.command_with(servers, &["--timeout-ms", "1"])).await;
    let use_tool = |name| raw::call(1, "use_tool", json!({"tool_name": name}));
    loop {
        raw.send(use_tool("mock__echo")).await;
        if raw::text(&raw.receive().await) == "{}" {
            break;
        }
    }
    // The first heartbeat comes long after that deadline.
    raw.send(raw::with_progress(use_tool("mock__hang"))).await;
    assert_eq!(raw.receive().await["method"], "notifications/progress");
}

async fn a_server_that_dies_is_started_again_at_once_and_then_after_a_pause() {
    let workspace = Workspace::new();
    for behaviour in ["plain", "newest"] {
        let mut entry = mock::entry(behaviour);
        entry["excludeTools"] = json!(["fail"]);
        let servers = json!({"mock": entry, "other": mock::entry("plain")});
        let mut client = Client::start(workspace.command_with(servers, &[])).await;
        let mut log = BufReader::new(client.process.stderr.take().unwrap()).lines();
        client.search_until("die", "other__die").await;
        for outcome in ["it is being started again", "it will be started again after 1s"] {
            while text(&client.use_tool("mock__echo", json!({})).await) != "{}" {}
            assert_fails(&client.use_tool("mock__fail", json!({})).await, "no tool has that name");
            let died = client.use_tool("mock__die", json!({})).await;
            assert_fails(
                &died,
                "server mock ended before it answered; the tool may still have run",
            );
            let report = loop {
                let line = log.next_line().await.unwrap().unwrap();
                if line.contains("server mock is unavailable") {
                    break line;
                }
            };
            assert!(report.ends_with(outcome), "{report}");
            assert_eq!(text(&client.use_tool("other__echo", json!({})).await), "{}");
        }
    }
}

async fn until_hung(client: &Client, calls: usize) {
    while text(&client.use_tool("mock__hung", json!({})).await) != calls.to_string() {}
}

async fn hung_calls_hold_up_nothing_and_their_cancellation_is_forwarded() {
    // More than may search at once.
    const CALLS: usize = 40;
    let workspace = Workspace::new();
    let client = with_mock(&workspace, "plain").await;
    let mut calls = JoinSet::new();
    for peer in std::iter::repeat_n(client.service.peer().clone(), CALLS) {
        let hang = json!({"tool_name": "mock__hang"});
        calls.spawn(async move { client::call(&peer, "use_tool", hang).await });
    }
    until_hung(&client, CALLS).await;
    assert_eq!(text(&client.call("grep", json!({"pattern": "needle"})).await), "notes.txt");
    calls.shutdown().await;
    until_hung(&client, 0).await;
}

async fn a_file_that_lists_fossick_itself_does_not_recurse() {
    let workspace = Workspace::new();
    let fossick = |args| json!({"command": env!("CARGO_BIN_EXE_fossick"), "args": args});
    let servers = json!({
        "again": fossick(&["mcp", "--servers", "./servers.json"][..]),
        "inner": fossick(&["mcp"]),
    });
    let mut client = Client::start(workspace.command_with(servers, &[])).await;
    client.search_until("grep", "inner__grep").await;
    assert_eq!(text(&client.use_tool("inner__grep", json!({"pattern": "two"})).await), "notes.txt");
    let mut log = BufReader::new(client.process.stderr.take().unwrap()).lines();
    while !log.next_line().await.unwrap().unwrap().contains("lists fossick with this same file") {}
}

async fn a_bad_file_is_an_error_at_the_start() {
    let workspace = Workspace::new();
    workspace.write("empty.json", "{}");
    for (file, expected) in [("absent.json", "absent.json"), ("empty.json", "mcpServers")] {
        let output = workspace.command(&["--servers", file]).output().await.unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(2), &[][..]));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    }
}
