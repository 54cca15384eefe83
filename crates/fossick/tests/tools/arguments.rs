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
    ] {
        assert_eq!(project.call("grep", arguments).says(words).data["error"], "invalid_argument");
    }
    assert_eq!(
        project.call("search_tool", json!({})).says("grep, glob, read_file").data["error"],
        "not_found"
    );
}
