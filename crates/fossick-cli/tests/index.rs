//! `fossick index`, and the commands that use what it stores.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path};
use std::process::Command;

/// The exit status, and all that was printed.
fn run(top: &Path, dir: &str, args: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fossick"));
    command.args(args).current_dir(top.join(dir)).env("XDG_CACHE_HOME", top.join("cache"));
    command.env("LOCALAPPDATA", top.join("cache"));
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat())
            .unwrap()
            .replace(MAIN_SEPARATOR, "/"),
    )
}

#[test]
fn an_index_is_built_used_described_and_removed() {
    let top = tempfile::tempdir().unwrap();
    let top = top.path();
    fs::create_dir_all(top.join("project/src")).unwrap();
    fs::write(top.join("project/src/a.rs"), "kiwi\n").unwrap();
    fs::write(top.join("project/b.rs"), "fig\n").unwrap();
    let grep = ["grep", "--trust-stamps", "kiwi", "."];

    assert_eq!(run(top, "project", &grep), (0, "./src/a.rs:kiwi\n".into()));
    assert_eq!(run(top, "project", &["index", "--status"]).0, 1);
    assert!(!top.join("cache").exists(), "only `index` makes one");

    // The files are new, so this has to wait until their stamps can be believed.
    let (status, printed) = run(top, "", &["index", "--trust-stamps", "project"]);
    assert!(status == 0 && printed.starts_with("Indexed 2 text files"), "{printed}");
    let (status, printed) = run(top, "project/src", &["index", "--status"]);
    assert!(status == 0 && printed.contains("Text files: 2"), "{printed}");

    fs::write(top.join("project/b.rs"), "kiwi").unwrap();
    assert_eq!(run(top, "project", &grep), (0, "./b.rs:kiwi\n./src/a.rs:kiwi\n".into()));

    let (status, printed) = run(top, "project/src", &["index", "--remove"]);
    assert!(status == 2 && printed.contains("no index of its own"), "{printed}");
    assert_eq!(run(top, "project", &["index", "--remove"]).0, 0);
    assert_eq!(top.join("cache/fossick").read_dir().unwrap().count(), 0);
}
