//! What glob says of directories.

use serde_json::json;

use crate::Project;

#[test]
fn directories_that_match_are_named() {
    let files = ["pkgs/one/a.js", "pkgs/out/b.js", "pkgs/notes.md"].map(|name| (name, ""));
    let project = Project::new(&files);
    project.write(".gitignore", "out/");
    let listed = project.call("glob", json!({"pattern": "pkgs/*"}));
    assert_eq!(
        listed.text,
        "pkgs/notes.md\n\n[Directories that match: pkgs/one/, pkgs/out/ (ignored).]"
    );
    assert_eq!(listed.data["directories"], json!(["pkgs/one", "pkgs/out"]));
    assert_eq!(
        project.call("glob", json!({"pattern": "**/one"})).text,
        "[No files match.]\n[Directories that match: pkgs/one/.]"
    );
    // The files' paths show these directories already.
    let all = project.call("glob", json!({"pattern": "pkgs/**"}));
    assert!(!all.text.contains('[') && all.data["directories"] == listed.data["directories"]);
}

#[test]
fn many_directories_are_counted() {
    let project = Project::new(&[]);
    (0..300).for_each(|index| project.write(&format!("p/{index:03}/a"), ""));
    let listed = project.call("glob", json!({"pattern": "p/*"}));
    listed.says("p/000/, p/001/").says("p/149/ and 150 more.]");
    assert_eq!(listed.data["directories"].as_array().unwrap().len(), 200);
}

#[test]
fn a_cut_answer_says_where_the_rest_are() {
    let project = Project::new(&[("a.c", ""), ("z.c", "")]);
    (0..30).for_each(|index| {
        project.write(&format!("{}/{index}/x.c", ["lib", "src", "src"][index % 3]), "")
    });
    assert_eq!(
        project.call("glob", json!({"pattern": "*", "sort": "path", "head_limit": 1})).text,
        "a.c\n\n[Showing 1 of 32 files. For more, use offset=1.]\n\
        [The rest: 20 in src/, 10 in lib/, 1 in ./.]"
    );
}
