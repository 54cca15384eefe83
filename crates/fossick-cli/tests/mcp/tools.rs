//! grep, glob and read_file, as a client sees them.

use rmcp::model::ProtocolVersion;
use rmcp::service::ClientLifecycleMode;
use serde_json::json;

use crate::client::{Client, assert_fails, text};
use crate::mock;
use crate::raw::{self, Raw, with_progress};
use crate::workspace::Workspace;

crate::trials![
    both_lifecycles_list_and_call_the_tools,
    instructions_and_annotations_are_true_to_the_tools,
    flags_reach_the_engine_and_failures_are_results,
    #[cfg(feature = "image")]
    an_image_is_an_image_block,
    an_edit_is_seen_with_each_cache_setting,
    progress_is_sent_only_when_asked_and_before_the_response,
    a_slow_call_has_a_heartbeat_and_holds_up_no_other,
    cancellation_stops_the_work,
    a_read_does_not_wait_behind_a_flood_of_slow_searches,
];

async fn both_lifecycles_list_and_call_the_tools() {
    let workspace = Workspace::new();
    let newest =
        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
    for (lifecycle, has_initialize) in [(ClientLifecycleMode::Initialize, true), (newest, false)] {
        let client = Client::start_with(workspace.command(&[]), lifecycle).await;
        let version = client.service.peer_info().unwrap().protocol_version.clone();
        assert_eq!(version.has_initialize(), has_initialize);
        assert!(client.service.peer_info().unwrap().instructions.is_some());
        assert_eq!(client.tool_names().await, ["grep", "glob", "read_file"]);
        let (grep, glob, read) = tokio::join!(
            client.call("grep", json!({"pattern": "needle", "output_mode": "content"})),
            client.call("glob", json!({"pattern": "*.txt"})),
            client.call("read_file", json!({"target_file": "notes.txt"})),
        );
        assert!(text(&grep).contains("2:two needle"), "{grep:?}");
        assert_eq!((text(&glob), glob.is_error), ("notes.txt", Some(false)));
        assert!(text(&read).contains("3→three"), "{read:?}");
    }
}

async fn instructions_and_annotations_are_true_to_the_tools() {
    let workspace = Workspace::new();
    workspace.write("project/file", "");
    let instructions = |client: &Client| client.service.peer_info().unwrap().instructions.clone();
    let alone = instructions(&Client::start(workspace.command(&["--root", "project"])).await);
    let alone = alone.unwrap();
    assert!(alone.contains("project\n- grep: ") && alone.contains("an image"), "{alone}");
    assert!(!alone.contains("search_tool") && !alone.contains("use_tool"), "{alone}");

    let servers =
        json!({"tracker": mock::entry("plain"), "off": {"command": "x", "disabled": true}});
    let client = Client::start(workspace.command_with(servers, &["--no-vision"])).await;
    let relaying = instructions(&client).unwrap();
    assert!(relaying.contains("servers (tracker)") && !relaying.contains("an image"), "{relaying}");
    assert!(relaying.len() < 1000, "{relaying}");
    for tool in client.service.list_all_tools().await.unwrap() {
        assert!(relaying.contains(&format!("\n- {}: ", tool.name)), "{relaying}");
        let is_safe = tool.name != "use_tool";
        let expected = json!({
            "readOnlyHint": is_safe,
            "destructiveHint": !is_safe,
            "idempotentHint": is_safe,
            "openWorldHint": !is_safe,
        });
        assert_eq!(json!(tool.annotations), expected);
    }
}

async fn flags_reach_the_engine_and_failures_are_results() {
    let workspace = Workspace::new();
    workspace.write("project/key.pem", "secret");
    let flags = ["--root", "project", "--deny", "*.pem", "--subagent", "Explore"];
    let client = Client::start(workspace.command(&flags)).await;
    let grep = &client.service.list_all_tools().await.unwrap()[0];
    assert!(grep.description.as_ref().unwrap().contains("Explore"));
    let read = |path| client.call("read_file", json!({"target_file": path}));
    assert_fails(&read("key.pem").await, "denies");
    assert_fails(&read("../notes.txt").await, "outside");
    assert_fails(&client.call("grep", json!({"pattern": "("})).await, "unclosed group");
}

#[cfg(feature = "image")]
async fn an_image_is_an_image_block() {
    use base64::Engine;

    const DOT: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";
    let workspace = Workspace::new();
    workspace.write("dot.png", base64::prelude::BASE64_STANDARD.decode(DOT).unwrap());
    let client = Client::start(workspace.command(&[])).await;
    let read = client.call("read_file", json!({"target_file": "dot.png"})).await;
    let image = read.content[1].as_image().unwrap();
    assert_eq!((&*image.mime_type, &*image.data), ("image/png", DOT));
}

async fn an_edit_is_seen_with_each_cache_setting() {
    for flags in [&[][..], &["--watch"], &["--cache-mb", "0"]] {
        let workspace = Workspace::new();
        let client = Client::start(workspace.command(flags)).await;
        let search = || client.call("grep", json!({"pattern": "haystack"}));
        assert_ne!(text(&search().await), "notes.txt");
        workspace.write("notes.txt", "haystack");
        assert_eq!(text(&search().await), "notes.txt");
    }
}

async fn progress_is_sent_only_when_asked_and_before_the_response() {
    let workspace = Workspace::new();
    let mut raw = Raw::initialized(workspace.command(&[])).await;
    raw.send(raw::call(1, "grep", workspace.endless_grep())).await;
    raw.send(with_progress(raw::call(2, "grep", workspace.endless_grep()))).await;
    let mut messages = vec![raw.receive().await];
    messages.extend(raw.finish().await);
    let response = messages.iter().position(|it| it["id"] == 2).unwrap();
    assert!(messages[response..].iter().all(|it| it.get("id").is_some()), "{messages:?}");
    let progress: Vec<_> = messages.iter().filter(|it| it.get("id").is_none()).collect();
    assert!(!progress.is_empty());
    assert!(progress.iter().all(|it| it["params"]["progressToken"] == "token"), "{progress:?}");
}

async fn a_slow_call_has_a_heartbeat_and_holds_up_no_other() {
    let workspace = Workspace::new();
    let mut raw = Raw::initialized(workspace.command(&["--threads", "2"])).await;
    raw.send(with_progress(raw::call(1, "grep", workspace.endless_grep()))).await;
    // Only one file matches, so the second notification that says so is a heartbeat.
    let (mut last, mut found) = (-1.0, 0);
    while found < 2 {
        let params = raw.receive().await["params"].take();
        let progress = params["progress"].as_f64().unwrap();
        assert!(progress > last);
        last = progress;
        if params["message"] == "Found 1 so far" {
            found += 1;
        }
    }
    raw.send(raw::call(2, "grep", json!({"pattern": "needle", "path": "notes.txt"}))).await;
    let response = loop {
        let message = raw.receive().await;
        if message.get("id").is_some() {
            break message;
        }
    };
    assert_eq!((&response["id"], raw::text(&response)), (&json!(2), "notes.txt\n2:two needle"));
}

async fn cancellation_stops_the_work() {
    let workspace = Workspace::new();
    let mut raw = Raw::initialized(workspace.command(&[])).await;
    raw.send(raw::call(1, "grep", workspace.endless_grep())).await;
    // Only Linux shows another process's threads so plainly.
    let threads = format!("/proc/{}/task", raw.process.id().unwrap());
    let is_calling = || {
        let threads = std::fs::read_dir(&threads).unwrap().flatten();
        let mut names = threads.flat_map(|it| std::fs::read_to_string(it.path().join("comm")));
        names.any(|name| name.trim() == "fossick-call")
    };
    while cfg!(target_os = "linux") && !is_calling() {
        raw.ping().await;
    }
    raw.send(raw::cancel(1)).await;
    while cfg!(target_os = "linux") && is_calling() {
        raw.ping().await;
    }
    assert_eq!(raw.finish().await, [json!(null); 0], "a cancelled request has no answer");
}

async fn a_read_does_not_wait_behind_a_flood_of_slow_searches() {
    let workspace = Workspace::new();
    let (slow, mut raw) =
        (workspace.endless_grep(), Raw::initialized(workspace.command(&[])).await);
    for id in 1..=40 {
        raw.send(raw::call(id, "grep", slow.clone())).await;
    }
    raw.send(raw::call(41, "read_file", json!({"target_file": "notes.txt"}))).await;
    assert!(raw::text(&raw.receive().await).starts_with("1→one"));
}
