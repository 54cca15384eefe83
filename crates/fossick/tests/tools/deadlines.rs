//! One deadline holds for a whole tool call, and extras give way to it.

use std::sync::Arc;
use std::time::Duration;

use fossick::{CallOptions, CancelToken, Config, Engine, Format, Progress, Tools};
use serde_json::json;

use crate::{Answer, Project};

#[test]
fn the_deadline_of_a_token_reaches_every_step_and_replaces_that_of_the_engine() {
    let project = Project::new(&[("d/a.py", "def kiwi(): pass\n")]);
    let engine = |timeout| Engine::with_config(Config { timeout, ..Config::new(project.path("")) });
    for (tool, arguments) in [
        ("grep", json!({"pattern": "kiwi"})),
        ("grep", json!({"pattern": "kiwi", "path": "d/a.py:1"})),
        ("glob", json!({"pattern": "*.py"})),
        ("read_file", json!({"target_file": "d/a.py:1"})),
        ("read_file", json!({"target_file": "d/a.py", "outline": true})),
        ("read_file", json!({"target_file": "d"})),
    ] {
        let call = |of_engine, of_token| {
            let cancel = Some(CancelToken::new().with_timeout(of_token).child());
            let options = CallOptions { cancel, ..CallOptions::default() };
            Answer::from(
                Tools::new(engine(of_engine).unwrap()).call_with(tool, &arguments, &options),
            )
        };
        assert_eq!(call(Duration::MAX, Duration::ZERO).data["error"], "timeout", "{arguments}");
        assert_eq!(call(Duration::ZERO, Duration::MAX).data["end"], "complete", "{arguments}");
    }
}

/// Options whose token is cancelled as soon as the call has something to show.
fn cancelled_at_first_progress() -> CallOptions {
    let token = CancelToken::new();
    let cancel = Some(token.clone());
    let progress = move |_: Progress<'_>| token.cancel();
    CallOptions { cancel, progress: Some(Arc::new(progress)), ..CallOptions::default() }
}

#[test]
fn a_call_with_no_time_says_so_and_never_that_nothing_is_there() {
    let project = Project::new(&[("d/a.py", "def kiwi(): pass\n")]);
    let options = CallOptions { timeout: Some(Duration::ZERO), ..CallOptions::default() };
    for (tool, arguments, words) in [
        ("grep", json!({"pattern": "absent"}), "Try a narrower path"),
        ("grep", json!({"pattern": "kiwi", "path": "missing"}), "did not finish"),
        ("glob", json!({"pattern": "*.absent"}), "did not finish"),
        ("read_file", json!({"target_file": "missing"}), "the read did not finish in time"),
        ("read_file", json!({"target_file": "d/a.py", "symbol": "absent"}), "did not finish"),
    ] {
        let answer = Answer::from(project.tools().call_with(tool, &arguments, &options));
        assert_eq!(answer.says(words).data["error"], "timeout", "{arguments}");
    }
}

#[test]
fn a_read_that_is_stopped_after_its_lines_keeps_them_and_drops_only_the_extra() {
    let code: String = (0..3000).map(|number| format!("def f{number}(): pass\n")).collect();
    let (project, arguments) = (Project::new(&[("a.py", &code)]), json!({"target_file": "a.py"}));
    let whole = project.call("read_file", arguments.clone());
    whole.says("The rest, which symbol reads by name");

    let options = cancelled_at_first_progress();
    let stopped = Answer::from(project.tools().call_with("read_file", &arguments, &options));
    let (lines, notes) = stopped.text.split_once("\n\n[").unwrap();
    assert!(lines.starts_with("1→def f0()") && whole.text.starts_with(lines));
    // How far the worker had got is a matter of timing, but each case must be marked.
    assert!(notes.contains("no time to") || notes.contains("was cancelled"), "{notes}");
    assert!(!notes.contains("The rest, which"));
}

#[test]
fn the_options_of_a_turn_reach_each_of_its_calls() {
    let project = Project::new(&[("a.txt", "kiwi")]);
    let call =
        |id| json!({"type": "tool_use", "id": id, "name": "read_file", "input": {"path": "a.txt"}});
    let reply = json!({"content": [call("1"), call("2")]});
    let options = cancelled_at_first_progress();
    let messages = project.tools().respond_with(Format::Anthropic, &reply, &options).unwrap();
    let text = |index: usize| messages[0]["content"][index]["content"][0]["text"].as_str().unwrap();
    assert!(text(0).starts_with("1→kiwi"));
    assert_eq!(text(1), "Error: the read was cancelled");
}

#[test]
fn a_later_timeout_does_not_extend_a_deadline() {
    let token = CancelToken::new().with_timeout(Duration::ZERO).with_timeout(Duration::MAX);
    assert_eq!(token.time_left(), Some(Duration::ZERO));
}

#[test]
fn minified_code_gives_its_lines_without_labels() {
    let code = format!("function all(){{kiwi();{}}}", "function f(){};".repeat(1000));
    let project = Project::new(&[("bundle.js", &code)]);
    assert!(project.grep(json!({"pattern": "kiwi"})).text.starts_with("bundle.js\n1:function all"));
}

#[test]
fn a_huge_source_file_is_read_with_its_total_and_no_closing_outline() {
    let code = format!("int a[] = {{\n{}}};\n\nvoid moor() {{\n}}\n", "1, 2, 3,\n".repeat(500_000));
    let project = Project::new(&[("table.c", &code)]);
    let read = project.call("read_file", json!({"target_file": "table.c"}));
    assert!(read.text.ends_with("[Showing lines 1-1000 of 500005. To go on, use offset=1001.]"));
    project.call("read_file", json!({"target_file": "table.c", "symbol": "moor"})).says("moor() {");
}

#[test]
fn a_list_of_types_past_the_limit_is_refused() {
    let project = Project::new(&[("a.rs", "kiwi")]);
    for types in ["rust,".repeat(1001), "x".repeat(300)] {
        let answer = project.grep(json!({"pattern": "kiwi", "type": types}));
        assert_eq!(answer.data["error"], "too_large");
    }
}
