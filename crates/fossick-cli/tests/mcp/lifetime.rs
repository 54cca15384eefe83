//! How the server ends, and that its children end with it.

use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::client::Client;
use crate::mock;
use crate::raw::{self, Raw};
use crate::workspace::Workspace;

crate::trials![
    an_empty_input_ends_it_quietly,
    piped_requests_are_all_answered,
    a_slow_call_is_cut_short_and_answered,
    a_client_that_stops_reading_does_not_keep_it_alive,
    a_client_that_reads_late_gets_every_answer_whole,
    children_end_when_the_input_closes,
    #[cfg(unix)]
    children_end_on_any_signal,
];

async fn an_empty_input_ends_it_quietly() {
    let workspace = Workspace::new();
    let output = workspace.command(&[]).spawn().unwrap().wait_with_output().await.unwrap();
    assert!(output.status.success() && output.stdout.is_empty() && output.stderr.is_empty());
}

async fn piped_requests_are_all_answered() {
    let workspace = Workspace::new();
    let mut raw = Raw::start(workspace.command(&[]));
    let calls = (1..=100).map(|id| raw::call(id, "glob", json!({"pattern": "*.txt"})).to_string());
    // The last has no line end.
    let calls = calls.collect::<Vec<_>>().join("\n");
    raw.write(format!("{}\n{calls}", raw::initialize("2025-06-18"))).await;
    let responses = raw.finish().await;
    let mut ids: Vec<_> = responses.iter().map(|it| it["id"].as_u64().unwrap()).collect();
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter(0..=100));
    assert!(responses.iter().all(|it| it.get("result").is_some()));
}

async fn a_slow_call_is_cut_short_and_answered() {
    let workspace = Workspace::new();
    let mut raw = Raw::initialized(workspace.command(&[])).await;
    raw.send(raw::with_progress(raw::call(1, "grep", workspace.endless_grep()))).await;
    while raw.receive().await["params"]["message"] != "Found 1 so far" {}
    let messages = raw.finish().await;
    let text = raw::text(messages.last().unwrap());
    assert!(text.contains("first.txt") && text.contains("cancelled"), "{text}");
}

async fn a_client_that_stops_reading_does_not_keep_it_alive() {
    let workspace = Workspace::new();
    let mut process = workspace.command(&[]).spawn().unwrap();
    // Their answers are more than a pipe holds.
    let list = |id| format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": "tools/list"}));
    let lists: String = (1..=200).map(list).collect();
    let requests = format!("{}\n{lists}", raw::initialize("2025-06-18"));
    process.stdin.take().unwrap().write_all(requests.as_bytes()).await.unwrap();
    assert!(process.wait().await.unwrap().success());
}

async fn a_client_that_reads_late_gets_every_answer_whole() {
    let workspace = Workspace::new();
    workspace.write("long.txt", "a line of text\n".repeat(500));
    let mut raw = Raw::initialized(workspace.command(&[])).await;
    raw.ping().await;
    // More calls than run at once, whose answers are more than a pipe holds.
    for id in 1..=100 {
        raw.send(raw::call(id, "read_file", json!({"target_file": "long.txt"}))).await;
    }
    let mut ids = Vec::new();
    for _ in 1..=100 {
        let response = raw.receive().await;
        assert!(raw::text(&response).contains("500→a line of text"));
        ids.push(response["id"].as_u64().unwrap());
    }
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter(1..=100));
}

/// With a child and a grandchild that outlive their input, and a child that is still starting.
async fn with_stubborn_children(workspace: &Workspace) -> Client {
    let servers = json!({"mock": mock::entry("launcher"), "mute": mock::entry("mute")});
    let client = Client::start(workspace.command_with(servers, &[])).await;
    client.search_until("echo", "mock__echo").await;
    client
}

async fn children_end_when_the_input_closes() {
    let workspace = Workspace::new();
    let log = with_stubborn_children(&workspace).await.close().await;
    assert!(log.contains("mock log line"), "{log}");
}

#[cfg(unix)]
async fn children_end_on_any_signal() {
    use rustix::process::{Pid, Signal, kill_process};

    let workspace = Workspace::new();
    let end_with = async |signal| {
        let Client { process, service: _connected } = with_stubborn_children(&workspace).await;
        let id = process.id().unwrap().try_into().unwrap();
        kill_process(Pid::from_raw(id).unwrap(), signal).unwrap();
        // The children hold its stderr open for as long as any of them lives.
        process.wait_with_output().await.unwrap().status.code()
    };
    assert_eq!(end_with(Signal::TERM).await, Some(0));
    assert_eq!(end_with(Signal::INT).await, Some(0));
    assert_eq!(end_with(Signal::KILL).await, None);
}
