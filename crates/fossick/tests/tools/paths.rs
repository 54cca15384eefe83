//! The ways to write a path and its lines, and what is said of a path that is missing.

use serde_json::{Value, json};

use crate::Project;

const FIVE_LINES: &str = "a\nb\nc\nd\ne\n";

fn lines(project: &Project, arguments: Value) -> String {
    let text = project.call("read_file", arguments).text;
    text.split("\n\n").next().unwrap().replace('\n', " ")
}

#[test]
fn lines_can_be_asked_for_as_other_agents_do() {
    let project = Project::new(&[("a.ts", FIVE_LINES)]);
    for (mut arguments, expected) in [
        (json!({"view_range": [2, 3]}), "2→b 3→c"),
        (json!({"view_range": [4, -1]}), "4→d 5→e"),
        (json!({"view_range": [-3, -2]}), "3→c 4→d"),
        (json!({"view_range": "[0, 1]"}), "1→a"),
        (json!({"start_line": 2, "end_line": 3}), "2→b 3→c"),
        (json!({"start_line": "5"}), "5→e"),
        (json!({"end_line": 2}), "1→a 2→b"),
        (json!({"start_line": 2, "limit": 1}), "2→b"),
        (json!({"offset": 3, "end_line": 3}), "3→c"),
        (json!({"offset": "[2, 3]"}), "2→b 3→c"),
        (json!({"offset": 5.0}), "5→e"),
        (json!({"view_range": [2, 3], "offset": 1, "limit": 1000}), "2→b 3→c"),
    ] {
        arguments["path"] = "a.ts".into();
        assert_eq!(lines(&project, arguments.clone()), expected, "{arguments}");
    }
    for (mut arguments, words) in [
        (json!({"view_range": [3, 2]}), "before the first"),
        (json!({"view_range": [1, 2, 3]}), "a first line and a last"),
        (json!({"view_range": [2, -3]}), "different ends"),
        (json!({"view_range": [2, 3], "offset": 4}), "given twice"),
        (json!({"offset": "soon"}), "a whole number"),
    ] {
        arguments["path"] = "a.ts".into();
        let refused = project.call("read_file", arguments);
        assert_eq!(refused.says(words).data["error"], "invalid_argument");
    }
}

#[test]
fn a_path_may_end_with_its_lines() {
    let project = Project::new(&[("a.ts", FIVE_LINES)]);
    let read = |path: String| lines(&project, json!({"target_file": path}));
    for place in [":2-3", "#L2-L3", "#L2-3", ":L2-L3", "#L2C5-L3C1", ":2:5-3:1"] {
        assert_eq!(read(format!("a.ts{place}")), "2→b 3→c", "{place}");
    }
    for place in [":4", ":4:", ":4:17", ":4:17:", ":4:1-2", "#L4", "(4)", "(4,17)", "(4, 17):"] {
        assert_eq!(read(format!("a.ts{place}")), "4→d 5→e", "{place}");
    }
    for quoted in ["`a.ts:2-3`", "'a.ts#L2-L3'", "\"a.ts:2-3\"", "'a.ts':2-3"] {
        assert_eq!(read(quoted.to_owned()), "2→b 3→c", "{quoted}");
    }
    project.call("read_file", json!({"path": "b.ts:4"})).says(r#""b.ts" does not exist"#);
}

#[cfg(unix)]
#[test]
fn a_path_is_read_as_shells_and_editors_write_it_unless_a_file_has_that_name() {
    let project = Project::new(&[("my dir/(a).ts", "kiwi")]);
    let url = format!("file://{}", project.path("my%20dir/(a).ts").display());
    for path in [r"my\ dir/\(a\).ts", "'my dir/(a).ts'", " my dir/(a).ts\n", "@my dir/(a).ts", &url]
    {
        assert_eq!(lines(&project, json!({"path": path})), "1→kiwi", "{path}");
        assert_eq!(
            project.grep(json!({"pattern": "kiwi", "path": path})).paths(),
            ["my dir/(a).ts"]
        );
    }
    assert_eq!(project.call("read_file", json!({"path": "~/a"})).data["error"], "denied");

    project.write("a.ts", FIVE_LINES);
    for name in ["a.ts:2", "a.ts(2)", "a.ts::b", "@a.ts", "'a.ts'", "~/a"] {
        project.write(name, name);
        assert_eq!(lines(&project, json!({"path": name})), format!("1→{name}"));
    }
}

#[test]
fn a_missing_file_names_its_likely_cause() {
    let project = Project::new(&[
        ("src/a.ts", ""),
        ("docs/PLAN.md", ""),
        ("x/util/mod.rs", ""),
        ("net/mod.rs", ""),
        (".gitignore", "out"),
        ("out/a.ts", ""),
    ]);
    for (path, cause) in [
        ("lib/a.ts", r#": there is no directory "lib". That name is at "src/a.ts""#),
        ("srcc/a.ts", r#": there is no directory "srcc". Did you mean "src/a.ts"?"#),
        ("srcc/other.py", r#": there is no directory "srcc". Did you mean "src/"?"#),
        ("docs/plan.md", r#". Did you mean "docs/PLAN.md"?"#),
        ("plan.md", r#". That name is at "docs/PLAN.md""#),
        (
            "util/mod.rs",
            r#": there is no directory "util". That name is at "x/util/mod.rs", "net/mod.rs""#,
        ),
        ("util", r#". That name is at "x/util""#),
        ("src/a.ts/b", r#": "src/a.ts" is a file"#),
        (r"src\a.ts", r#": the separator is /. Did you mean "src/a.ts"?"#),
        ("nothing", ""),
    ] {
        // Some systems ignore case, or take either separator.
        if project.path(path).exists() {
            continue;
        }
        let missing = project.call("read_file", json!({"target_file": path}));
        assert_eq!(missing.text, format!("Error: {path:?} does not exist{cause}"));
    }
}

#[test]
fn no_cause_names_a_denied_path_and_no_spelling_reads_one() {
    let mut project = Project::new(&[("vault/a.ts", "s3"), ("src/k.pem", "s3")]);
    project.deny = vec!["vault".into(), "*.pem".into()];
    for path in ["a.ts", "lib/a.ts", "valut/a.ts", "valut/b.py", "src/k.pen", r"vault\a.ts"] {
        let text = project.call("read_file", json!({"target_file": path})).text;
        assert!(!text.contains("Did you mean") && !text.contains("That name"), "{text}");
    }
    for path in ["src/k.pem:1", "'src/k.pem'", "@src/k.pem", "src/absent.pem:1", "src/k.pem/x"] {
        assert_eq!(
            project.call("read_file", json!({"path": path})).data["error"],
            "denied",
            "{path}"
        );
    }
}

#[test]
fn an_argument_that_cannot_apply_is_remarked_on() {
    let project = Project::new(&[("a.txt", "a"), ("a.bin", "a\0"), ("d/a", "")]);
    for (path, name, value) in [
        ("a.txt", "format", json!("image")),
        ("a.bin", "offset", json!(2)),
        ("a.bin", "limit", json!(2)),
        ("a.bin", "outline", json!(true)),
        (".", "outline", json!(true)),
        ("a.bin", "symbol", json!("a")),
        ("a.bin", "depth", json!(2)),
        ("d", "column", json!(2)),
        ("d", "pages", json!(2)),
        ("d", "encoding", json!("gbk")),
    ] {
        let answer = project.call("read_file", json!({"path": path, name: value}));
        answer.says(&format!("[{name} had no effect"));
    }
}

#[test]
fn a_name_of_one_letter_is_near_only_in_another_case() {
    let project = Project::new(&[("o/x", ""), ("B/x", "")]);
    let other_letter = project.call("read_file", json!({"path": "a"}));
    assert_eq!(other_letter.text, "Error: \"a\" does not exist");
    if cfg!(target_os = "linux") {
        project.call("read_file", json!({"path": "b"})).says("Did you mean \"B\"?");
    }
}

#[test]
fn under_a_virtual_root_a_slash_is_the_root_and_no_refusal_names_the_real_one() {
    let project = Project::new(&[("src/a.rs", "kiwi\nfig\n"), ("../b.rs", "kiwi")]);
    let settings = fossick::ToolSettings { virtual_root: true, ..Default::default() };
    let tools = project.tools().with_settings(settings);
    let call = |tool, arguments| crate::Answer::from(tools.call(tool, &arguments));
    call("read_file", json!({"target_file": "/src/a.rs:2"})).says("2→fig");
    call("read_file", json!({"target_file": "/"})).says("src/");
    assert_eq!(call("grep", json!({"pattern": "kiwi", "path": "/"})).paths(), ["src/a.rs"]);
    assert_eq!(call("glob", json!({"pattern": "*.rs", "path": "/src"})).paths(), ["src/a.rs"]);
    call("read_file", json!({"target_file": "\"/src/a.rs\""})).says("1→kiwi");
    let outside = project.path("../b.rs").canonicalize().unwrap();
    let options = fossick::CallOptions { allow: vec![outside.clone()], ..Default::default() };
    assert_eq!(
        tools.call_with("read_file", &json!({"target_file": outside}), &options).text,
        "1→kiwi"
    );
    let refused = call("read_file", json!({"target_file": "/../b.rs"}));
    assert!(
        refused.data["error"] == "denied" && !refused.text.contains("root"),
        "{}",
        refused.text
    );
}
