//! Asking the user about paths outside the roots, and allowing them for one call.

use std::path::PathBuf;

use fossick::CallOptions;
use fossick_testing::has_links;
use serde_json::{Value, json};

use crate::{Answer, Project};

/// A project beside the directory `other`, and that directory's real path.
fn project() -> (Project, PathBuf) {
    let mut project = Project::new(&[
        ("in.txt", "kiwi in\n"),
        ("../other/a.txt", "kiwi a\n"),
        ("../other/b.txt", "kiwi b\n"),
        ("../other/key.pem", "kiwi key\n"),
        ("../other/prod.conf", "kiwi prod\n"),
        ("../third/c.txt", "kiwi c\n"),
    ]);
    let secret = if has_links() { ".env" } else { "prod.conf" };
    project.deny = vec!["*.pem".into(), secret.into()];
    fossick_testing::link("../other/a.txt", project.path("link"));
    fossick_testing::link("../other/prod.conf", project.path(".env"));
    fossick_testing::link("../other/key.pem", project.path("../third/harmless"));
    let other = project.path("../other").canonicalize().unwrap();
    (project, fossick_text::plain_path(&other).into())
}

fn allowing(paths: &[PathBuf]) -> CallOptions {
    CallOptions { allow: paths.into(), ..CallOptions::default() }
}

#[test]
fn the_paths_that_are_named_are_just_enough_for_that_one_call() {
    let (project, other) = project();
    let (tools, third) = (project.tools(), other.with_file_name("third"));
    let (a, glob) = (other.join("a.txt"), format!("{}/*.txt", other.display()));
    for (tool, arguments, needed, found) in [
        ("read_file", json!({"target_file": a}), vec![a.clone()], "kiwi a"),
        ("read_file", json!({"file_path": "../other/a.txt:1"}), vec![a.clone()], "kiwi a"),
        ("read_file", json!({"target_file": "link"}), vec![a.clone()], "kiwi a"),
        ("read_file", json!({"target_file": "../other"}), vec![other.clone()], "b.txt"),
        (
            "grep",
            json!({"pattern": "kiwi", "path": [".", a, "../third"]}),
            vec![a.clone(), third],
            "c.txt",
        ),
        ("grep", json!({"pattern": "kiwi", "glob": glob}), vec![other.clone()], "b.txt"),
        ("glob", json!({"pattern": glob}), vec![other.clone()], "b.txt"),
        ("glob", json!({"pattern": "*", "path": "../other"}), vec![other.clone()], "b.txt"),
    ] {
        if arguments["target_file"] == "link" && !has_links() {
            continue;
        }
        assert_eq!(
            tools.paths_outside(tool, &arguments, &allowing(&[])).unwrap(),
            needed,
            "{arguments}"
        );
        assert_eq!(tools.paths_outside(tool, &arguments, &allowing(&needed)), Ok(Vec::new()));
        Answer::from(tools.call_with(tool, &arguments, &allowing(&needed)))
            .says(found)
            .lacks("key");
        assert_eq!(Answer::from(tools.call(tool, &arguments)).data["error"], "denied");
    }
}

#[test]
fn a_call_that_needs_nothing_or_cannot_succeed_asks_for_nothing() {
    let (project, _) = project();
    for (tool, arguments) in [
        ("read_file", json!({"target_file": "in.txt"})),
        ("read_file", json!({"target_file": "missing"})),
        ("grep", json!({"pattern": "kiwi"})),
        ("read_file", json!({"target_file": "../other/key.pem"})),
        ("read_file", json!({"target_file": "../third/harmless"})),
        ("read_file", json!({"target_file": "../other/prod.conf"})),
        ("grep", json!({"pattern": "kiwi", "path": ["../third", "../other/key.pem"]})),
        ("read_file", Value::Null),
        ("clock", json!({})),
    ] {
        if arguments["target_file"] == "../third/harmless" && !has_links() {
            continue;
        }
        let paths = project.tools().paths_outside(tool, &arguments, &allowing(&[]));
        assert_eq!(paths, Ok(Vec::new()), "{arguments}");
    }
}

#[test]
fn deny_wins_over_what_is_allowed() {
    let (project, other) = project();
    let tools = project.tools();
    for name in ["key.pem", "prod.conf"] {
        for allowed in [other.clone(), other.join(name)] {
            let arguments = json!({"target_file": other.join(name)});
            let result = tools.call_with("read_file", &arguments, &allowing(&[allowed]));
            assert_eq!(Answer::from(result).data["error"], "denied");
        }
    }
    let arguments = json!({"pattern": "kiwi", "path": other, "output_mode": "content"});
    let result = tools.call_with("grep", &arguments, &allowing(&[other]));
    Answer::from(result).says("kiwi b").lacks("key").lacks("prod");
}

#[test]
fn an_allowed_file_shows_nothing_of_its_neighbours() {
    let (project, other) = project();
    let tools = project.tools();
    let read = |path: &str, allowed: &str| {
        let arguments = json!({"target_file": other.join(path)});
        Answer::from(tools.call_with("read_file", &arguments, &allowing(&[other.join(allowed)])))
    };
    assert_eq!(read("b.txt", "a.txt").data["error"], "denied");
    assert_eq!(read("", "a.txt").data["error"], "denied");
    let missing = json!({"target_file": other.join("b.tx")});
    assert_eq!(
        tools.paths_outside("read_file", &missing, &allowing(&[])),
        Ok(vec![other.join("b.tx")])
    );
    read("b.tx", "b.tx").says("does not exist").lacks("b.txt");

    let file = &read("a.txt", "a.txt").data["file"];
    let (path, stamp) = (file["path"].as_str().unwrap().as_ref(), file["stamp"].as_str().unwrap());
    assert_eq!(tools.has_stamp(path, stamp, &allowing(&[other.join("a.txt")])), Ok(true));
    assert!(tools.has_stamp(path, stamp, &allowing(&[])).is_err());
}

#[test]
fn a_link_that_is_made_while_the_user_is_asked_is_not_followed() {
    if !has_links() {
        return;
    }
    let (project, other) = project();
    let (tools, arguments) = (project.tools(), json!({"target_file": "../other/a.txt"}));
    let allowed = tools.paths_outside("read_file", &arguments, &allowing(&[])).unwrap();
    std::fs::remove_file(other.join("a.txt")).unwrap();
    fossick_testing::link("b.txt", other.join("a.txt"));
    let result = tools.call_with("read_file", &arguments, &allowing(&allowed));
    assert_eq!(Answer::from(result).data["error"], "denied");
}

#[test]
fn agents_ignore_files_deny_an_allowed_file_too() {
    let (project, other) = project();
    project.write("../other/.cursorignore", "a.txt\n");
    let config = fossick::Config { agent_ignore: fossick::AgentIgnore::Deny, ..project.config() };
    let tools = fossick::Tools::new(fossick::Engine::with_config(config).unwrap());
    let arguments = json!({"target_file": "../other/a.txt"});
    assert_eq!(tools.paths_outside("read_file", &arguments, &allowing(&[])), Ok(Vec::new()));
    let result = tools.call_with("read_file", &arguments, &allowing(&[other.join("a.txt")]));
    assert_eq!(Answer::from(result).data["error"], "denied");
}
