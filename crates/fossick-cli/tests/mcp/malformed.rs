//! No input ends or wedges the server, and each gets the error that it should.

use serde_json::{Value, json};

use crate::raw::{self, Raw};
use crate::workspace::Workspace;

const PARSE: i32 = -32700;
const REQUEST: i32 = -32600;
const METHOD: i32 = -32601;
const PARAMS: i32 = -32602;

crate::trials![
    a_bad_line_gets_its_error_before_and_after_the_handshake,
    a_bad_request_gets_its_error,
    what_is_owed_no_answer_gets_none,
    a_request_before_the_handshake_is_refused,
    a_bom_crlf_and_the_deepest_nesting_are_accepted,
];

async fn assert_refused(raw: &mut Raw, line: &[u8], id: &Value, code: i32) {
    raw.write([line, b"\n"].concat()).await;
    let response = raw.receive().await;
    let start = String::from_utf8_lossy(&line[..line.len().min(100)]);
    assert_eq!(
        (response.get("id"), &response["error"]["code"]),
        (Some(id), &json!(code)),
        "{start}"
    );
    raw.ping().await;
}

fn ping_with(params: &[u8]) -> Vec<u8> {
    [br#"{"jsonrpc":"2.0","id":7,"method":"ping","params":{"a":"#, params, b"}}"].concat()
}

fn nested(depth: usize) -> Vec<u8> {
    ("[".repeat(depth) + &"]".repeat(depth)).into_bytes()
}

async fn a_bad_line_gets_its_error_before_and_after_the_handshake() {
    let (null, seven) = (Value::Null, json!(7));
    let (deep, huge) = (ping_with(&nested(100_000)), ping_with(&vec![b'1'; 20 << 20]));
    let lines: [(&[u8], _, _); _] = [
        (b"hello", &null, PARSE),
        (br#"{"jsonrpc":"2.0","id":7,"#, &null, PARSE),
        (b"\xff\xfe\x00", &null, PARSE),
        (&ping_with(b"\"\xff\""), &seven, PARSE),
        (&ping_with(br#""\ud800""#), &seven, PARSE),
        (&deep, &seven, PARSE),
        (&huge, &seven, REQUEST),
        (&vec![b'x'; 20 << 20], &null, REQUEST),
        (b"42", &null, REQUEST),
        (b"null", &null, REQUEST),
        (b"{}", &null, REQUEST),
        (b"[]", &null, REQUEST),
        (br#"[{"jsonrpc":"2.0","id":7,"method":"ping"}]"#, &null, REQUEST),
        (br#"{"id":7,"method":"ping"}"#, &seven, REQUEST),
        (br#"{"jsonrpc":"2.0","id":7}"#, &seven, REQUEST),
        (br#"{"jsonrpc":"2.0","id":7,"method":5}"#, &seven, REQUEST),
        (br#"{"jsonrpc":"2.0","id":7,"method":"ping","result":1}"#, &seven, REQUEST),
        (br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, &null, REQUEST),
        (br#"{"jsonrpc":"2.0","id":[7],"method":"ping"}"#, &null, REQUEST),
        (br#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#, &json!(1.5), REQUEST),
    ];
    let workspace = Workspace::new();
    let before = Raw::start(workspace.command(&[]));
    for mut raw in [before, Raw::initialized(workspace.command(&[])).await] {
        for (line, id, code) in lines {
            assert_refused(&mut raw, line, id, code).await;
        }
        assert!(raw.finish().await.is_empty());
    }
}

async fn a_bad_request_gets_its_error() {
    let workspace = Workspace::new();
    let mut raw = Raw::initialized(workspace.command(&[])).await;
    for (method, params, code) in [
        ("no/such", json!({}), METHOD),
        ("tools/call", json!({}), PARAMS),
        ("tools/call", json!(5), PARAMS),
        ("tools/call", json!(["grep"]), PARAMS),
        ("tools/call", json!({"name": 5}), PARAMS),
        ("tools/call", json!({"name": "grep", "arguments": [1]}), PARAMS),
        ("tools/call", json!({"name": "grep", "_meta": 5}), PARAMS),
        ("tools/call", json!({"name": "search_tool", "arguments": {"query": "x"}}), PARAMS),
        ("tools/list", json!({"cursor": "2"}), PARAMS),
        ("initialize", json!({"protocolVersion": 5}), PARAMS),
    ] {
        let request = json!({"method": method, "params": params, "jsonrpc": "2.0", "id": "a"});
        assert_refused(&mut raw, request.to_string().as_bytes(), &json!("a"), code).await;
    }
}

async fn what_is_owed_no_answer_gets_none() {
    let workspace = Workspace::new();
    let before = Raw::start(workspace.command(&[]));
    for mut raw in [before, Raw::initialized(workspace.command(&[])).await] {
        for line in [
            "",
            " \t\r",
            r#"{"jsonrpc":"2.0","method":"no/such"}"#,
            r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":5}"#,
            r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}}"#,
            r#"{"jsonrpc":"2.0","id":9,"result":{}}"#,
            r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}"#,
        ] {
            raw.write(format!("{line}\n")).await;
            raw.ping().await;
        }
        assert!(raw.finish().await.is_empty());
    }
}

async fn a_request_before_the_handshake_is_refused() {
    let workspace = Workspace::new();
    let mut raw = Raw::start(workspace.command(&[]));
    let grep = raw::call(1, "grep", json!({"pattern": "needle"}));
    assert_refused(&mut raw, grep.to_string().as_bytes(), &json!(1), PARAMS).await;
    let empty = br#"{"jsonrpc":"2.0","id":1,"method":"initialize"}"#;
    assert_refused(&mut raw, empty, &json!(1), PARAMS).await;
    raw.send(raw::initialize("2025-06-18")).await;
    raw.send(grep).await;
    assert_eq!(raw::text(&raw.finish().await[1]), "notes.txt");
}

async fn a_bom_crlf_and_the_deepest_nesting_are_accepted() {
    let workspace = Workspace::new();
    let mut raw = Raw::start(workspace.command(&[]));
    raw.write(format!("\u{feff}{}\r\n", raw::initialize("2025-06-18"))).await;
    assert_eq!(raw.receive().await["result"]["serverInfo"]["name"], "fossick");
    let deep: Value = serde_json::from_slice(&nested(124)).unwrap();
    raw.send(raw::call(1, "grep", json!({"pattern": deep}))).await;
    assert!(raw::text(&raw.receive().await).contains("`pattern` must be a string"));
}
