//! Forgiving, never guessed.

use serde_json::json;

use crate::Project;

#[test]
fn other_spellings_mean_the_same() {
    let project = Project::new(&[("d/a.rs", "x\nK(404\ny\nz"), ("d/b.md", "k(404")]);
    let plain = json!({"pattern": "k(404", "path": ["d"], "glob": ["*.rs"], "-C": 1, "-i": true, "literal": true, "head_limit": 5});
    let loose = json!({
        "pattern": "k(404", "dir_path": "d", "include": "*.rs", "context": "1", "-i": "true",
        "fixed_strings": true, "limit": 5.0, "type": "", "offset": null, "sort": "",
    });
    assert_eq!(project.grep(plain).text, "d/a.rs\n1-x\n2:K(404\n3-y");
    assert_eq!(project.grep(loose).text, "d/a.rs\n1-x\n2:K(404\n3-y");
    assert_eq!(project.call("grep", json!(r#"{"pattern": 404}"#)).paths(), ["d/a.rs", "d/b.md"]);
    for name in ["target_file", "file_path", "filePath", "path"] {
        assert_eq!(project.call("read_file", json!({name: "d/b.md"})).text, "1→k(404");
    }
}

#[test]
fn anything_doubtful_is_an_error_that_says_what_is_valid() {
    let project = Project::new(&[]);
    for (arguments, words) in [
        (json!({"pattern": "a", "colour": 1}), "the valid ones are pattern, path, glob"),
        (json!({"path": "a"}), "`pattern` is required"),
        (
            json!({"pattern": "a", "output_mode": "lines"}),
            r#""files_with_matches", "content", "count""#,
        ),
        (json!({"pattern": "a", "head_limit": 1.5}), "a whole number"),
        (json!({"pattern": "a", "head_limit": "inf"}), "a whole number"),
        (json!({"pattern": "a", "offset": -1}), "`offset` must not be negative"),
        (json!({"pattern": "a", "-i": "yes"}), "true or false"),
        (json!({"pattern": "a", "-C": 1, "context": 2}), "given twice"),
        (json!({"pattern": ["a", "b"]}), "must be a string"),
        (json!("{"), "a JSON object"),
        (json!(r#"{"pattern": "kiwi\("}"#), "invalid escape at line 1 column 19. In JSON"),
    ] {
        assert_eq!(project.call("grep", arguments).says(words).data["error"], "invalid_argument");
    }
    assert_eq!(
        project.call("search_tool", json!({})).says("grep, glob, read_file").data["error"],
        "not_found"
    );
}

#[test]
fn context_only_matching_and_one_file_imply_content() {
    let project = Project::new(&[("d.js/a.ts", "x\nkiwi fig"), ("Makefile", "kiwi")]);
    let text = |name: &str, value: serde_json::Value| {
        project.call("grep", json!({"pattern": "kiwi", "glob": "a.ts", name: value})).text
    };
    assert_eq!(text("-C", 1.into()), "d.js/a.ts\n1-x\n2:kiwi fig");
    assert_eq!(text("-o", true.into()), "d.js/a.ts\n2:kiwi");
    assert_eq!(text("paths", "d.js/a.ts".into()), "d.js/a.ts\n2:kiwi fig");
    assert_eq!(text("path", "d.js".into()), "d.js/a.ts");
    let one_file = |more: (&str, &str)| {
        project.call("grep", json!({"pattern": "kiwi", "file_path": "Makefile", more.0: more.1}))
    };
    assert_eq!(one_file(("sort", "modified")).text, "Makefile\n1:kiwi");
    assert_eq!(one_file(("-l", "true")).text, "Makefile");
    assert_eq!(one_file(("-c", "true")).data["files"][0]["count"], 1);
}

#[test]
fn one_file_has_the_limit_for_lines() {
    for (lines, next_offset) in [(200, json!(null)), (201, json!(200))] {
        let project = Project::new(&[("a", &"k\n".repeat(lines))]);
        let found = project.call("grep", json!({"pattern": "k", "path": "a"}));
        assert_eq!(
            (&*found.summary, &found.data["next_offset"]),
            ("Found 200 lines", &next_offset)
        );
    }
}

#[test]
fn a_type_is_a_language_or_an_extension() {
    let names = ["a.ts", "b.tsx", "c.js", "d.rs", "e.py", "f.quark"];
    let project = Project::new(&names.map(|name| (name, "kiwi")));
    for (name, value, expected) in [
        ("type", "tsx", &["b.tsx"][..]),
        ("type", "TypeScript", &["a.ts", "b.tsx"]),
        ("type", "javascript, rs", &["c.js", "d.rs"]),
        ("type", "*.py", &["e.py"]),
        ("type", "*.{js,py}", &["c.js", "e.py"]),
        ("type", "quark", &["f.quark"]),
        ("type", "hpp", &[]),
        ("glob", "*.py  *.ts", &["a.ts", "e.py"]),
    ] {
        assert_eq!(project.grep(json!({"pattern": "kiwi", name: value})).paths(), expected);
    }
    project.write("g.pem", "kiwi");
    project.grep(json!({"pattern": "kiwi", "type": "pem"})).says("1 secret file: g.pem");
    let typo = project.grep(json!({"pattern": "kiwi", "type": "pyton"}));
    assert_eq!(typo.says("unknown file type").data["error"], "invalid_argument");
}

#[test]
fn no_argument_is_dropped_in_silence() {
    let project = Project::new(&[("a.ts", "kiwi\nfig")]);
    for (mut arguments, words) in [
        (json!({"output_mode": "count", "-A": 2, "-o": true}), "after_context, only_matching need"),
        (json!({"-n": true}), "line_numbers needs output_mode="),
        (json!({"-A": 1, "-B": 1, "-C": 3}), "override context"),
        (json!({"-v": true, "-o": true}), "2:fig\n\n[With invert_match, only_matching shows"),
        (json!({"-l": true, "output_mode": "content"}), "different modes"),
        (json!({"type": "ts,pyton"}), "\"pyton\" is not known"),
        (json!({"path": "a.ts:12-40"}), "1:kiwi\n\n[The whole file was searched: \"a.ts:12-40\""),
    ] {
        arguments["pattern"] = "kiwi".into();
        project.call("grep", arguments).says(words);
    }
    if cfg!(unix) {
        project.write("b:1", "kiwi");
        assert_eq!(project.grep(json!({"pattern": "kiwi", "path": "b:1"})).text, "b:1\n1:kiwi");
    }
}
