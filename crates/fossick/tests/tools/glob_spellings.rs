//! When one string is several globs, and what a leading `/` means.

use serde_json::{Value, json};

use crate::Project;

fn project() -> Project {
    let names = [
        "Smith, Jo/d.txt",
        "cargo.json",
        "maps/c.txt",
        "old maps/b.txt",
        "src/a.txt",
        "src/cargo.json",
    ];
    Project::new(&names.map(|name| (name, "kiwi")))
}

/// The files that `glob` selects, in which grep and the glob tool must agree.
#[track_caller]
fn selected(project: &Project, glob: &Value, path: &str) -> String {
    let grep = project.grep(json!({"pattern": "kiwi", "glob": glob, "path": path}));
    let listed = project.call("glob", json!({"pattern": glob, "path": path, "sort": "path"}));
    assert_eq!(grep.paths(), listed.paths(), "{glob}");
    grep.paths().join("|")
}

#[test]
fn a_space_or_a_comma_in_a_name_splits_nothing() {
    let project = project();
    for (glob, files) in [
        (json!("!old maps/**"), "Smith, Jo/d.txt|cargo.json|maps/c.txt|src/a.txt|src/cargo.json"),
        (json!(["*.txt", "!old maps/**"]), "Smith, Jo/d.txt|maps/c.txt|src/a.txt"),
        (json!("*.txt !old maps/**"), "Smith, Jo/d.txt|maps/c.txt|src/a.txt"),
        (json!("**/old maps/*.txt"), "old maps/b.txt"),
        (json!("old maps/*.txt  src/*.txt"), "old maps/b.txt|src/a.txt"),
        (json!("!Smith, Jo/**"), "cargo.json|maps/c.txt|old maps/b.txt|src/a.txt|src/cargo.json"),
        (json!("**/a* **/c.txt"), "maps/c.txt|src/a.txt"),
        (json!("!src !maps !*.txt"), "cargo.json"),
        (json!(["*.txt *.json"]), ""),
        (json!(["*.txt,*.json"]), ""),
    ] {
        assert_eq!(selected(&project, &glob, ""), files, "{glob}");
    }
    let both = project.grep(json!({"pattern": "kiwi", "glob": "a.txt, maps/c.txt"}));
    assert_eq!(both.paths(), ["maps/c.txt", "src/a.txt"]);
}

#[test]
fn a_leading_slash_anchors_unless_the_glob_is_inside_the_root() {
    let project = project();
    let absolute = project.path("src/*.json").to_str().unwrap().to_owned();
    for (glob, path, files) in [
        (json!("/cargo.json"), "", "cargo.json"),
        (json!("/cargo.json"), "src", "src/cargo.json"),
        (json!("/src/*.txt"), "", "src/a.txt"),
        (json!("/{src,maps}/**/*.txt"), "", "maps/c.txt|src/a.txt"),
        (json!(["*.json", "!/cargo.json"]), "", "src/cargo.json"),
        (json!(["*.json", "!/src"]), "", "cargo.json"),
        (json!("/a.txt"), "", ""),
        (json!(absolute), "", "src/cargo.json"),
    ] {
        assert_eq!(selected(&project, &glob, path), files, "{glob} in {path:?}");
    }
}

#[test]
fn the_error_of_a_glob_that_starts_nowhere_names_the_glob() {
    let project = project();
    let answer = project.grep(json!({"pattern": "kiwi", "glob": "/lib/*.txt"}));
    answer.says(r#"the glob "/lib/*.txt""#).says(r#"no directory "lib""#).says("outside");
    project.call("glob", json!({"pattern": "../*.txt"})).says(r#"the glob "../*.txt""#);
}

#[test]
fn a_list_item_that_holds_two_globs_is_told_apart_from_an_empty_tree() {
    let project = Project::new(&[("a.c", "kiwi"), ("b.h", "kiwi")]);
    let note = "With each glob as an item of its own, it matches a.c, b.h.";
    project.grep(json!({"pattern": "kiwi", "glob": ["*.c, *.h"]})).says(note);
}
