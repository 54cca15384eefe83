//! Installing the shims, and passing commands on to the real programs.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use crate::project::{HANDED_ON, Project, run};

#[test]
fn the_real_program_gets_the_arguments_and_all_of_the_input() {
    let project = Project::empty();
    project.write("input", "kiwi\n");
    project.script("behind/rg", r#"read -r line; echo "$line $# $2"; exit 7"#);
    // The engine refuses the second pattern, so that command is handed on after it has started.
    for (flag, pattern) in [("-P", "a b"), ("-n", "(?<=a)b")] {
        let input = File::open(project.path("tree/input")).unwrap();
        let outcome = run(project.shim("rg").args([flag, pattern]).stdin(input));
        assert_eq!((outcome.status, outcome.stdout), (7, format!("kiwi 2 {pattern}\n")));
    }
}

#[test]
fn with_no_real_program_a_command_is_refused_by_name() {
    let project = Project::empty();
    let alone =
        |name, args: &[&str]| run(project.shim(name).args(args).env("PATH", project.path("shims")));
    let refused = alone("rg", &["-P", "kiwi"]);
    assert_eq!(refused.status, 2);
    assert!(
        refused.stderr.contains("-P or --pcre2 is not supported")
            && refused.stderr.contains("no other rg")
    );
    assert!(alone("grep", &["kiwi"]).stderr.contains("without -r"));
    assert_eq!(alone("rg", &["--nosuch"]).stderr, "rg: unrecognized flag --nosuch\n");
    let version = alone("rg", &["--version"]);
    assert!(version.status == 0 && version.stdout.starts_with("ripgrep 15.2.0 (fossick"));
}

#[test]
fn other_shims_and_scripts_that_call_the_name_again_make_no_loop() {
    let project = Project::empty();
    assert_eq!(run(project.fossick().args(["shims", "--copy", "../copies"])).status, 0);
    assert_eq!(run(project.fossick().args(["shims", "../links"])).status, 0);
    project.script("wrapper/rg", r#"exec rg "$@""#);
    let through =
        |dirs: &[&str]| run(project.shim("rg").arg("-P").env("PATH", project.search_path(dirs)));
    assert_eq!(
        through(&["shims", "copies", "shims", "wrapper", "links", "behind"]).status,
        HANDED_ON
    );
    let endless = through(&["shims", "copies", "wrapper"]);
    assert!(endless.status == 2 && endless.stderr.contains("no other rg"), "{endless:?}");
}

#[test]
fn a_command_that_the_real_program_starts_is_handed_on_to_it_again() {
    let project = Project::empty();
    project.script("behind/rg", r#"if [ "$1" = --pre ]; then rg -P; else echo inner; fi"#);
    assert_eq!(run(project.shim("rg").arg("--pre")).stdout, "inner\n");
}

#[test]
fn a_grep_that_is_not_gnus_gets_every_command() {
    let project = Project::empty();
    assert_eq!(run(project.shim("grep").args(["-r", "kiwi"])).status, 1);
    project.script("behind/grep", "exit 7");
    assert_eq!(run(project.shim("grep").args(["-r", "kiwi"])).status, 7);
}

#[test]
fn the_large_binary_stands_in_too() {
    let project = Project::empty();
    project.write(".env", "kiwi\n");
    project.write("a", "kiwi\n");
    symlink(env!("CARGO_BIN_EXE_fossick"), project.path("rg")).unwrap();
    assert_eq!(run(project.command(project.path("rg")).arg("kiwi")).stdout, "a:kiwi\n");
}

#[test]
fn shims_overwrites_only_what_it_wrote() {
    let project = Project::empty();
    for flags in [&["--copy"][..], &[], &[]] {
        assert_eq!(run(project.fossick().args(["shims", "../shims"]).args(flags)).status, 0);
        assert_eq!(project.path("shims/rg").is_symlink(), flags.is_empty());
    }
    fs::remove_file(project.path("behind/rg")).unwrap();
    let refused = run(project.fossick().args(["shims", "../behind"]));
    assert!(refused.status == 2 && refused.stderr.contains("grep"), "{refused:?}");
    assert!(!project.path("behind/rg").exists());
    assert_eq!(run(&mut project.command(project.path("behind/grep"))).status, HANDED_ON);
}
