//! Batches, which protocol version 2025-03-26 requires.

use serde_json::{Value, json};

use crate::raw::{self, Raw};
use crate::workspace::Workspace;

crate::trials![
    a_batch_gets_one_array_in_the_order_of_its_requests,
    a_batch_may_follow_the_handshake_without_waiting,
    an_empty_or_huge_batch_is_refused_and_notifications_get_nothing,
    a_cancelled_request_is_left_out_and_holds_up_nothing,
];

const VERSION: &str = "2025-03-26";

/// Each response's id and error code.
fn outcomes(batch: &Value) -> Value {
    let responses = batch.as_array().unwrap_or_else(|| panic!("{batch}"));
    responses.iter().map(|it| json!([it["id"], it["error"]["code"]])).collect()
}

async fn a_batch_gets_one_array_in_the_order_of_its_requests() {
    let workspace = Workspace::new();
    let mut raw = Raw::agreed(workspace.command(&[]), VERSION).await;
    raw.send(json!([
        raw::call(1, "grep", json!({"pattern": "needle"})),
        raw::request(2, "ping"),
        {"jsonrpc": "2.0", "method": "no/such"},
        {"jsonrpc": "2.0", "id": 9, "result": {}},
        raw::request(3, "no/such"),
        [raw::request(4, "ping")],
        raw::initialize(VERSION),
    ]))
    .await;
    let batch = raw.receive().await;
    let expected = json!([[1, null], [2, null], [3, -32601], [null, -32600], [0, -32600]]);
    assert_eq!((outcomes(&batch), raw::text(&batch[0])), (expected, "notes.txt"));
    assert!(raw.finish().await.is_empty());
}

async fn a_batch_may_follow_the_handshake_without_waiting() {
    let workspace = Workspace::new();
    let mut raw = Raw::start(workspace.command(&[]));
    let calls: Value = (1..=100).map(|id| raw::call(id, "glob", json!({"pattern": "*"}))).collect();
    raw.write(format!("{}\n{calls}", raw::initialize(VERSION))).await;
    let [_, batch] = &raw.finish().await[..] else { panic!("expected two lines") };
    assert_eq!(outcomes(batch), (1..=100).map(|id| json!([id, null])).collect::<Value>());
}

async fn an_empty_or_huge_batch_is_refused_and_notifications_get_nothing() {
    let workspace = Workspace::new();
    let mut raw = Raw::agreed(workspace.command(&[]), VERSION).await;
    for length in [0, 1001] {
        raw.send((0..length).map(|id| raw::request(id, "ping")).collect()).await;
        assert_eq!(raw.receive().await["error"]["code"], -32600);
    }
    raw.send(json!([raw::cancel(1), raw::cancel(2)])).await;
    raw.ping().await;
}

async fn a_cancelled_request_is_left_out_and_holds_up_nothing() {
    let workspace = Workspace::new();
    let mut raw = Raw::agreed(workspace.command(&[]), VERSION).await;
    let endless = raw::call(1, "grep", workspace.endless_grep());
    raw.send(json!([endless, raw::request(1, "ping"), raw::request(2, "ping")])).await;
    raw.ping().await;
    raw.send(json!([raw::cancel(1)])).await;
    assert_eq!(outcomes(&raw.receive().await), json!([[1, -32600], [2, null]]));
    assert!(raw.finish().await.is_empty());
}
