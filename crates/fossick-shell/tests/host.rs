//! Commands that a host answers from its own engine.

use std::fs;
use std::time::Duration;

use fossick_search::{CancelToken, Config, Engine};
use fossick_shell::{NotMine, ShellCommand};
use fossick_testing::has_links;
use tempfile::TempDir;

/// A directory with `project`, which is the engine's root, and `outside`.
fn tree() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for path in [
        "project/a.rs",
        "project/src/b.rs",
        "project/src/key.pem",
        "project/vendor/c.rs",
        "outside/d.rs",
    ] {
        let path = dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "kiwi\n").unwrap();
    }
    dir
}

fn engine(dir: &TempDir) -> Engine {
    let config = Config {
        deny: vec!["*.pem".into()],
        exclude: vec!["vendor".into()],
        ..Config::new(dir.path().join("project"))
    };
    Engine::with_config(config).unwrap()
}

/// The status, the output and the messages, or the refusal, before which nothing may be written.
fn run(engine: &Engine, command: &ShellCommand) -> Result<(u8, String, String), NotMine> {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let status = command.run(engine, &mut stdout, &mut stderr);
    assert!(status.is_ok() || (stdout.is_empty() && stderr.is_empty()));
    let text = |bytes| String::from_utf8(bytes).unwrap().replace('\\', "/");
    Ok((status?, text(stdout), text(stderr)))
}

fn run_line(engine: &Engine, line: &str) -> Result<(u8, String, String), NotMine> {
    run(engine, &ShellCommand::parse(line)?)
}

#[test]
fn paths_are_relative_to_the_commands_directory() {
    let dir = tree();
    let command = ShellCommand {
        dir: "src".into(),
        ..ShellCommand::new(["rg", "-n", "kiwi", "../a.rs", "b.rs"])
    };
    assert_eq!(
        run(&engine(&dir), &command),
        Ok((0, "../a.rs:1:kiwi\nb.rs:1:kiwi\n".into(), String::new()))
    );
}

#[test]
fn what_the_policy_keeps_from_a_walk_is_said_and_a_denied_name_is_not() {
    let dir = tree();
    for line in ["rg -l -uuu -g '*' kiwi", "grep -rl kiwi"] {
        let (status, stdout, stderr) = run_line(&engine(&dir), line).unwrap();
        assert_eq!((status, &*stdout), (0, "a.rs\nsrc/b.rs\n"), "{line}");
        assert!(
            stderr.contains("\"vendor\" was not searched")
                && stderr.contains("denies 1")
                && !stderr.contains("key"),
            "{stderr}"
        );
    }
}

#[test]
fn a_command_that_needs_a_refused_path_or_a_process_is_not_mine() {
    let dir = tree();
    let engine = engine(&dir);
    for line in [
        "rg kiwi src/key.pem",
        "rg kiwi src/missing.pem",
        "rg kiwi ../outside",
        "grep -r kiwi a.rs ../outside/missing",
        "rg --ignore-file src/key.pem kiwi",
        "rg -f a.rs",
        "grep -rf a.rs",
        "rg kiwi -",
        "rg -P kiwi",
        "grep kiwi a.rs",
        "cat a.rs",
    ] {
        assert!(run_line(&engine, line).is_err(), "{line}");
    }
    assert!(
        run(
            &engine,
            &ShellCommand { dir: "../outside".into(), ..ShellCommand::new(["rg", "kiwi"]) }
        )
        .is_err()
    );
}

#[test]
fn a_link_is_not_followed_out_of_the_root_or_to_a_denied_file() {
    if !has_links() {
        return;
    }
    let dir = tree();
    for (link, target) in [("out", "../outside"), ("key", "src/key.pem"), ("in", "src")] {
        fossick_testing::link(target, dir.path().join("project").join(link));
    }
    assert_eq!(run_line(&engine(&dir), "rg -lL kiwi").unwrap().1, "a.rs\nin/b.rs\nsrc/b.rs\n");
}

#[test]
fn a_bad_ignore_rule_is_quoted_only_from_a_file_that_may_be_read() {
    let dir = tree();
    for (path, rule) in
        [(".ignore", "{outer"), ("project/src/key.pem", "{key"), ("project/.ignore", "{own")]
    {
        fs::write(dir.path().join(path), rule).unwrap();
    }
    fossick_testing::link("key.pem", dir.path().join("project/src/.ignore"));
    for line in ["rg kiwi", "rg kiwi src"] {
        let (_, _, stderr) = run_line(&engine(&dir), line).unwrap();
        assert!(
            stderr.contains("{own") && !stderr.contains("outer") && !stderr.contains("key"),
            "{stderr}"
        );
    }
}

#[test]
fn a_warm_engine_gives_the_same_answers() {
    let dir = tree();
    let wide: Vec<u8> = b"\xff\xfe".iter().chain(b"kiwi").copied().collect();
    fs::write(dir.path().join("project/wide.txt"), wide).unwrap();
    fs::write(dir.path().join("project/bom.txt"), "\u{feff}plum\r\nfig ıs\r\n").unwrap();
    fs::write(dir.path().join("project/data.bin"), "kiwi\0").unwrap();
    let index = tempfile::tempdir().unwrap();
    let (cold, root) =
        (Engine::new(dir.path().join("project")).unwrap(), dir.path().join("project"));
    let warm =
        Engine::with_config(Config { index_dir: Some(index.path().into()), ..Config::new(root) })
            .unwrap();
    // Where the file system cannot be indexed, this still compares two engines.
    let _ = warm.warm(None, None);
    for line in [
        "grep -rl kiwi",
        "grep -rl '\u{feff}plum'",
        "grep -rIL kiwi",
        "rg -c --include-zero kiwi",
        r"rg 'plum\r'",
        r"rg -U 'plum\r\nfig'",
        "rg -l --binary kiwi",
    ] {
        assert_eq!(run_line(&warm, line), run_line(&cold, line), "{line}");
    }
}

#[test]
fn a_command_that_has_ended_is_never_taken_for_one_with_no_match() {
    let dir = tree();
    let cancelled = CancelToken::new();
    cancelled.cancel();
    for token in [cancelled, CancelToken::new().with_timeout(Duration::ZERO)] {
        let command =
            ShellCommand { cancel: Some(token), ..ShellCommand::new(["grep", "-r", "damson"]) };
        assert!(
            run(&engine(&dir), &command)
                .map_or(true, |(status, _, stderr)| status == 2 && !stderr.is_empty())
        );
    }
}
