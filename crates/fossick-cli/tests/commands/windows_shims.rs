//! The shims on Windows. On Linux, the `shims` tests hold them equal to the real programs.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::shell::Shell;

/// Runs a shim with only its own directory and `behind` on the `PATH`. Gives the status and the output.
fn run(shell: &Shell, behind: Option<PathBuf>, line: &str) -> (i32, String) {
    let (shims, mut words) = (tempfile::tempdir().unwrap(), line.split(' '));
    assert_eq!(shell.run(&["shims", shims.path().to_str().unwrap()]).0, 0);
    let path = std::env::join_paths([shims.path().to_owned()].into_iter().chain(behind)).unwrap();
    let mut command = Command::new(shims.path().join(words.next().unwrap()));
    command.args(words).env("PATH", path).current_dir(shell.0.path()).stdin(Stdio::null());
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed)
}

#[test]
fn they_search_and_spell_paths_as_each_program_does_there() {
    let shell = Shell::new();
    let absolute = shell.0.path().join("d").display().to_string();
    for (line, expected) in [
        ("rg -n fig", "d\\b.py:1:fig\r\n"),
        ("rg -l fig .", ".\\d\\b.py\n"),
        ("rg -l kiwi -g d/*.py", "d\\b.py\n"),
        ("rg -l kiwi -g *.log", "out.log\n"),
        ("rg --files --path-separator / -t py", "d/b.py\n"),
        (&format!("rg -l fig {absolute}"), &format!("{absolute}\\b.py\n")),
        ("grep -rl fig .", "./d/b.py\n"),
    ] {
        assert_eq!(run(&shell, None, line), (0, expected.into()), "{line}");
    }
    assert_eq!(run(&shell, None, "rg plum"), (1, String::new()));
}

#[test]
fn a_command_that_is_not_ours_goes_to_the_next_program_of_that_name() {
    let (shell, behind) = (Shell::new(), tempfile::tempdir().unwrap());
    let (status, printed) = run(&shell, None, "rg -P kiwi");
    assert!(status == 2 && printed.contains("no other rg"), "{printed}");

    // This test's own program refuses the flag in its own words.
    std::fs::copy(std::env::current_exe().unwrap(), behind.path().join("rg.exe")).unwrap();
    let (status, printed) = run(&shell, Some(behind.path().into()), "rg -P kiwi");
    assert!(status == 101 && printed.contains("Unrecognized option: 'P'"), "{printed}");
}
