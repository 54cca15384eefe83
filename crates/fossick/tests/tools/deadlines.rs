//! One deadline holds for a whole tool call, and extras give way to it.

use std::time::Duration;

use fossick::{CallOptions, CancelToken, Config, Engine, Tools};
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
