//! `read_file` with a directory and `symbol`.

use fossick::{Budget, Engine, ReadFile, read_file};
use serde_json::json;

use crate::{Answer, Project};

const MOOR: &str = "def moor():\n    return 1\n";

fn read(project: &Project, symbol: &str) -> Answer {
    project.call("read_file", json!({"target_file": ".", "symbol": symbol}))
}

/// The path of each definition that is shown or listed.
fn paths(answer: &Answer) -> Vec<&str> {
    let entries = answer.data["outline"].as_array().unwrap_or_else(|| panic!("{}", answer.text));
    entries.iter().map(|entry| entry["path"].as_str().unwrap()).collect()
}

#[test]
fn several_names_are_each_shown_under_their_paths() {
    let project = Project::new(&[
        ("a/calls.py", "from b import moor\n\ndef sail():\n    moor()  # def moor():\n"),
        ("b/dock.py", "import os\n\nclass Dock:\n    def moor(self):\n        pass\n"),
        ("c/mooring.py", "def mooring():\n    pass\n"),
    ]);
    let answer = read(&project, "moor, sail");
    let expected = "b/dock.py\n[4-5 Dock.moor]\n4→    def moor(self):\n5→        pass\n\n\
        a/calls.py\n[3-4 sail]\n3→def sail():\n4→    moor()  # def moor():";
    assert_eq!(answer.text, expected);
    assert_eq!(
        answer.data["outline"][0],
        json!({"name": "moor", "kind": "method", "line": 4, "start": 4, "end": 5, "path": "b/dock.py"})
    );
    assert_eq!((answer.data.get("file"), answer.data.get("first_line")), (None, None));
    for spelling in ["Dock.moor", "Dock::moor", "dock.moor()", "self.moor", "def moor"] {
        assert_eq!(paths(&read(&project, spelling)), ["b/dock.py"], "{spelling}");
    }
    let below = project.call("read_file", json!({"target_file": "a", "symbol": "moor"}));
    assert_eq!(below.data["error"], "not_found");
}

#[test]
fn a_file_as_people_save_it_gives_the_same_lines() {
    let clean = read(&Project::new(&[("a.py", MOOR)]), "moor").text;
    let windows = format!("\u{feff}{}", MOOR.replace('\n', "\r\n").trim_end());
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [windows.as_bytes(), &utf16] {
        let project = Project::new(&[]);
        project.write("a.py", bytes);
        assert_eq!(read(&project, "moor").text, clean);
    }
}

#[test]
fn source_goes_before_tests_and_documents_are_only_listed() {
    let project = Project::new(&[
        ("README.md", "# moor\n\nTies up.\n"),
        ("a/test_dock.py", MOOR),
        ("z/dock.py", MOOR),
    ]);
    let answer = read(&project, "moor");
    assert_eq!(paths(&answer), ["z/dock.py", "a/test_dock.py", "README.md"]);
    answer.says("\n\nREADME.md:1-3 # moor\n").lacks("Ties up");
    project
        .call("read_file", json!({"target_file": "README.md", "symbol": "moor"}))
        .says("Ties up");
}

#[test]
fn too_many_are_listed_and_the_list_goes_on() {
    let project = Project::new(&[]);
    for number in 10..70 {
        project.write(
            &format!("{number}.py"),
            format!("class B{number}:\n    def moor(self):\n        pass\n"),
        );
    }
    let first = read(&project, "moor");
    assert!(first.text.starts_with("10.py:2-3 [B10.moor] def moor(self)\n"), "{}", first.text);
    first.says("40 of 60 definitions").says("symbol=\"moor\" and offset=41").lacks("pass");
    let rest =
        project.call("read_file", json!({"target_file": ".", "symbol": "moor", "offset": 41}));
    assert_eq!((paths(&rest)[0], paths(&rest).len()), ("50.py", 20));
    assert_eq!(rest.data["end"], "complete");
    assert_eq!(paths(&read(&project, "B42.moor")), ["42.py"]);
    read(&project, "B9.moor").says("Near names: 10.py [2-3 B10.moor]");
}

#[test]
fn many_in_tests_do_not_keep_the_one_in_source_from_being_shown() {
    let project = Project::new(&[("z.py", MOOR)]);
    (0..20).for_each(|number| project.write(&format!("tests/{number}.py"), MOOR));
    let answer = read(&project, "moor");
    assert!(
        answer
            .text
            .starts_with("z.py\n[1-2 moor]\n1→def moor():\n2→    return 1\n\ntests/0.py:1-2")
    );
    assert_eq!(paths(&answer).len(), 21);
}

#[test]
fn an_overload_is_chosen_across_files_and_its_commas_separate_nothing() {
    let project = Project::new(&[
        ("A.java", "class A {\n  void moor(String a) {\n  }\n}\n"),
        (
            "B.java",
            "class B {\n  void moor(String a, int b) {\n  }\n  void moor(int a, int b) {\n  }\n}\n",
        ),
    ]);
    for target in [".", "B.java"] {
        let arguments = json!({"target_file": target, "symbol": "moor(String, int)"});
        let answer = project.call("read_file", arguments);
        assert_eq!(answer.data["outline"].as_array().unwrap().len(), 1);
        answer.says("2→  void moor(String a, int b)");
    }
    assert_eq!(paths(&read(&project, "moor(int, int), moor(String)")), ["B.java", "A.java"]);
}

#[test]
fn a_name_that_is_only_in_an_ignored_dependency_is_said_to_be_there() {
    let project = Project::new(&[
        (".gitignore", "node_modules/\n"),
        ("node_modules/dock/index.js", "function moor() {\n  secretly();\n}\nfunction sail() {}\n"),
        ("app.js", "function sail() {\n  moor();\n}\n"),
    ]);
    let answer = read(&project, "moor");
    assert_eq!(answer.data["error"], "not_found");
    answer
        .says("only in ignored files")
        .says("node_modules/dock/index.js [1-3 moor]")
        .lacks("secretly");
    let both = read(&project, "moor,sail");
    assert_eq!(paths(both.says("Code defines \"moor\" only in ignored")), ["app.js"]);
    project
        .call("read_file", json!({"target_file": "node_modules", "symbol": "moor"}))
        .says("secretly");
}

#[test]
fn a_word_that_is_no_definition_is_quoted_from_code_before_comments() {
    let text = "'''\nThe berth.\nA berth.\n'''\n# berth\ndef f(self):\n    self.berth = 1\n";
    let project = Project::new(&[("a.py", "# berth\n"), ("b.py", text)]);
    read(&project, "berth").says("is on b.py:7 `self.berth = 1`, a.py:1 `# berth`");
    let in_file = project.call("read_file", json!({"target_file": "b.py", "symbol": "berth"}));
    in_file.says("is on line 7 `self.berth = 1`, line 2 `The berth.`");
}

#[test]
fn nothing_comes_from_a_file_that_is_denied_secret_or_hidden_from_models() {
    let mut project = Project::new(&[
        (".cursorignore", "plans/\n"),
        (".gitignore", "out/\n"),
        ("plans/a.py", MOOR),
        ("vault/a.py", MOOR),
        ("out/vault/a.py", MOOR),
        ("out/.mcp.json", "{\n  \"moor\": \"return 1\"\n}\n"),
        (".mcp.json", "{\n  \"moor\": \"return 1\"\n}\n"),
        (".env", "moor=return 1\n"),
    ]);
    project.deny = vec!["vault".into()];
    let answer = read(&project, "moor");
    assert_eq!(answer.data["error"], "not_found");
    answer.lacks("return 1").lacks("a.py").lacks(".mcp").says("hides from models");
}

#[test]
fn a_file_too_large_for_greps_labels_is_searched_too_and_minified_code_is_only_listed() {
    let large = format!("{}\n{MOOR}", "# The tide comes in, and goes out.\n".repeat(60_000));
    let minified = format!("function sail(){{{}}}\n", "a();".repeat(2000));
    let project = Project::new(&[("large.py", &large), ("min.js", &minified)]);
    let answer = read(&project, "moor,sail");
    answer
        .says("large.py\n[")
        .says("60003→    return 1")
        .says("min.js:1-1 function sail()")
        .lacks("a();");
}

#[test]
fn a_long_definition_goes_last_and_says_how_to_go_on_within_any_budget() {
    let long = format!("def sail():\n{}", "    tack()\n".repeat(2000));
    let project = Project::new(&[("a.py", &long), ("b.py", MOOR), ("c.md", "# moor\n")]);
    let answer = read(&project, "sail,moor");
    assert_eq!(
        (paths(&answer), &answer.data["end"]),
        (vec!["b.py", "a.py", "c.md"], &json!("limit"))
    );
    answer.says("Give a.py as the file. To go on, use symbol=\"sail\" and offset=999.");
    for chars in [500, 900, 5000] {
        let tools = project.tools().with_budget(Budget { chars, ..Budget::default() });
        let text =
            tools.call("read_file", &json!({"target_file": ".", "symbol": "sail,moor"})).text;
        assert!(text.chars().count() <= chars && text.contains("1→def moor"), "{text}");
    }
}

#[test]
fn a_typed_read_says_which_file_each_line_is_from_and_can_only_list() {
    let project = Project::new(&[("a.py", MOOR), ("b.py", MOOR)]);
    let engine = Engine::new(project.path("")).unwrap();
    let request = ReadFile { symbol: Some("moor".into()), ..ReadFile::new("") };
    let lines = read_file(&engine, &request).unwrap().lines;
    let files = lines.iter().map(|line| line.path.as_ref().unwrap().to_str().unwrap());
    assert_eq!(Vec::from_iter(files), ["a.py", "a.py", "b.py", "b.py"]);
    let listed = read_file(&engine, &ReadFile { outline: true, ..request }).unwrap();
    assert_eq!((listed.lines.len(), listed.outline.unwrap().len()), (0, 2));
}

#[test]
fn a_method_is_shown_though_its_class_is_cut_and_only_once_if_that_is_short() {
    let class = |lines| {
        format!("class Boat:\n{}    def moor(self):\n        tie()\n", "    x = 1\n".repeat(lines))
    };
    for lines in [1, 2000] {
        let project = Project::new(&[("a.py", &class(lines))]);
        assert_eq!(read(&project, "Boat,Boat.moor,moor").text.matches("tie()").count(), 1);
        let arguments = json!({"target_file": ".", "symbol": "Boat,moor", "outline": true});
        assert_eq!(paths(&project.call("read_file", arguments)).len(), 2);
    }
}

#[test]
fn a_name_may_be_written_as_a_call_site_writes_it() {
    let project = Project::new(&[
        ("my-dock/src/task/a.rs", "fn spawn() {}\nmacro_rules! select {\n}\n"),
        ("my-dock/src/thread.rs", "fn spawn() {}\nimpl Task {\n    fn spawn() {}\n}\n"),
        ("app/Models/Song.php", "<?php\nclass Song {}\n"),
        ("a.test.js", "it('adds a, b', () => {\n});\n"),
        ("a.ex", "defmodule A do\n  def get(a, b) do\n  end\nend\n"),
    ]);
    for (name, path) in [
        ("task::spawn", "my-dock/src/thread.rs"),
        ("my_dock::task::spawn", "my-dock/src/task/a.rs"),
        ("crate::thread::spawn", "my-dock/src/thread.rs"),
        ("select!", "my-dock/src/task/a.rs"),
        (r"App\Models\Song", "app/Models/Song.php"),
        ("adds a, b", "a.test.js"),
        ("get/2", "a.ex"),
    ] {
        assert_eq!(paths(&read(&project, name)), [path], "{name}");
    }
    assert_eq!(read(&project, "spawn,::").data["error"], "invalid_argument");
}

#[test]
fn a_key_of_the_same_name_does_not_hide_that_the_code_is_in_a_dependency() {
    let project = Project::new(&[
        (".gitignore", "node_modules/\n"),
        ("node_modules/moor/index.js", "function moor() {}\n"),
        ("package.json", "{\n  \"dependencies\": {\n    \"moor\": \"1\"\n  }\n}\n"),
    ]);
    read(&project, "moor").says("only in ignored files").says("node_modules/moor/index.js");
}

#[test]
fn a_miss_points_to_a_route_a_component_or_a_language_with_no_outline() {
    let project = Project::new(&[
        ("app.js", "app.post('/login', users.login);\n"),
        ("ui/Card.vue", "<template></template>\n"),
        ("a.pl", "# Calls berth.\nsub berth {}\n"),
    ]);
    read(&project, "POST /login").says("app.js:1 `app.post('/login'");
    read(&project, "Card").says("A file has that name: ui/Card.vue.");
    read(&project, "berth").says("a.pl:2 `sub berth {}`").says("has no outline");
}

#[test]
fn directories_above_the_one_that_is_read_do_not_make_its_files_tests() {
    let project = Project::new(&[("e2e/a_test.py", MOOR), ("e2e/z.py", MOOR)]);
    let answer = project.call("read_file", json!({"target_file": "e2e", "symbol": "moor"}));
    assert_eq!(paths(&answer), ["e2e/z.py", "e2e/a_test.py"]);
}

#[test]
fn a_declaration_follows_the_definition_and_bytes_that_are_not_utf8_are_remarked_on() {
    let project = Project::new(&[("a.h", "int moor(void);\n")]);
    project.write("b.c", b"int moor(void)\n{\n\treturn '\xe9';\n}\n");
    assert_eq!(paths(read(&project, "moor").says("not valid UTF-8")), ["b.c", "a.h"]);
}

#[test]
fn a_type_is_found_after_thousands_of_definitions_that_only_use_it() {
    let users: String = (0..6000).map(|number| format!("fn f{number}(b: Boat) {{}}\n")).collect();
    let project = Project::new(&[("a.rs", &format!("{users}struct Boat;\n"))]);
    read(&project, "Boat").says("6001→struct Boat;");
}
