//! The commands for a host in any language.

use std::fs::File;

use serde_json::{Value, json};

use crate::Shell;

/// The exit status and the JSON that the command prints, given `input`.
fn run_json(shell: &Shell, args: &[&str], input: &str) -> (i32, Value) {
    shell.write("input.log", input);
    let input = File::open(shell.0.path().join("input.log")).unwrap();
    let output = shell.command(args).stdin(input).output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap_or_default())
}

#[test]
fn a_read_gives_its_lines_and_a_stamp_that_can_be_checked() {
    let shell = Shell::new();
    let arguments = "\u{feff}{\"path\": \"d/b.py\"}\r\n";
    let (status, result) =
        run_json(&shell, &["call", "read_file", "-", "--json", "--lines"], arguments);
    let lines = json!([{"number": 1, "text": "fig"}, {"number": 2, "text": "kiwi"}]);
    assert_eq!((status, &result["data"]["lines"]), (0, &lines));
    assert_eq!(
        run_json(&shell, &["call", "read_file", "-", "--json"], arguments).1["data"].get("lines"),
        None
    );

    let check = ["has-stamp", "d/b.py", result["data"]["file"]["stamp"].as_str().unwrap()];
    assert_eq!(shell.run(&check).0, 0);
    shell.write("d/b.py", "fig\r\nplum\r\n");
    assert_eq!(shell.run(&check).0, 1);
}

#[test]
fn respond_answers_a_whole_reply() {
    let shell = Shell::new();
    let call =
        |id, name, input| json!({"type": "tool_use", "id": id, "name": name, "input": input});
    let calls = [
        call("1", "grep", json!({"pattern": "kiwis", "path": "a.rs"})),
        call("2", "clock", json!({})),
    ];
    let reply = json!({"role": "assistant", "content": calls}).to_string();
    let (status, messages) =
        run_json(&shell, &["respond", "anthropic", "--line-chars", "5"], &reply);
    let results = &messages[0]["content"];
    assert_eq!((status, &results[1]["is_error"]), (0, &json!(true)));
    let text = results[0]["content"][0]["text"].as_str().unwrap();
    assert!(text.contains("kiwis") && !text.contains("Kiwi"), "{text}");

    assert_eq!(run_json(&shell, &["respond", "openai"], r#"{"content": "done"}"#), (0, json!([])));
    assert_eq!(run_json(&shell, &["respond", "openai"], "{").0, 2);
}

#[test]
fn a_path_outside_is_named_and_can_be_allowed() {
    let shell = Shell::new();
    let call = ["call", "read_file", r#"{"path": "../a.rs"}"#, "--root", "d"];
    let (_, paths) = run_json(&shell, &[&call[..], &["--paths-outside"]].concat(), "");
    let path = paths[0].as_str().unwrap();
    assert_eq!(
        (shell.run(&call).0, shell.run(&[&call[..], &["--allow-once", path]].concat()).0),
        (2, 0)
    );
}

#[test]
fn the_tools_of_a_catalog_are_listed_only_with_one() {
    let shell = Shell::new();
    shell.write("catalog.json", "[]");
    let count = |args: &[&str]| run_json(&shell, args, "").1.as_array().unwrap().len();
    assert_eq!([count(&["tools"]), count(&["tools", "--catalog", "catalog.json"])], [3, 5]);
}

#[test]
fn read_takes_a_files_content_from_standard_input() {
    let shell = Shell::new();
    let input = File::open(shell.0.path().join("d/b.py")).unwrap();
    let output = shell.command(&["read", "--stdin", "memo.txt"]).stdin(input).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "1→fig\n2→kiwi\n");
}
