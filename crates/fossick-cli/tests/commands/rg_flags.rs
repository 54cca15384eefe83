//! The flags that `fossick grep` has from rg.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::shell::Shell;

fn grep(shell: &Shell, args: &str) -> (i32, String, String) {
    shell.run(&["grep"].into_iter().chain(args.split(' ')).collect::<Vec<_>>())
}

#[track_caller]
fn assert_prints(shell: &Shell, cases: &[(&str, &str)]) {
    for (args, expected) in cases {
        assert_eq!(grep(shell, args), (0, expected.to_string(), String::new()), "{args}");
    }
}

#[test]
fn flags_choose_the_files_and_their_order() {
    let shell = Shell::new();
    shell.write("blob", "k\0kiwi\n");
    for (path, seconds) in [("a.rs", 9), ("d/b.py", 5)] {
        let file = File::options().write(true).open(shell.0.path().join(path)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
    }
    assert_prints(
        &shell,
        &[
            ("--files", ".gitignore\na.rs\nblob\nd/b.py\n"),
            ("--files -0 d a.rs", "d/b.py\0a.rs\0"),
            ("--files -d1 -u --no-hidden", "a.rs\nblob\nout.log\n"),
            ("--files --iglob D/*.PY d", "d/b.py\n"),
            ("--files -g *.RS --glob-case-insensitive", "a.rs\n"),
            ("--files --path-separator : -t py", "d:b.py\n"),
            ("--files-without-match fig", ".gitignore\na.rs\n"),
            ("-l --sortr path kiwi", "d/b.py\na.rs\n"),
            ("-l --sort modified kiwi", "d/b.py\na.rs\n"),
            ("-l --sortr modified kiwi", "a.rs\nd/b.py\n"),
            ("-a kiwi -g blob", "blob:k\0kiwi\n"),
            (
                "-uuu kiwi -g blob",
                "blob: binary file matches (found \"\\0\" byte around offset 1)\n",
            ),
        ],
    );
    assert!(grep(&shell, "--type-list").1.contains("\nrust: *.rs\n"));
}

#[test]
fn flags_shape_the_lines() {
    assert_prints(
        &Shell::new(),
        &[
            ("-x -I kiwi", "kiwi\nkiwi\r\n"),
            ("-n -m1 -A1 [xyz] a.rs", "2:x\n3:y\n"),
            ("--count-matches -i kiwi", "a.rs:3\nd/b.py:1\n"),
            ("--column -b kiwis a.rs", "5:6:11:Kiwi kiwis\n"),
            ("--column -b -o kiwis a.rs", "5:6:16:kiwis\n"),
            ("--vimgrep K|s a.rs", "a.rs:5:1:Kiwi kiwis\na.rs:5:10:Kiwi kiwis\n"),
            (r"--vimgrep -U z\nK|s a.rs", "a.rs:4:1:z\na.rs:5:10:Kiwi kiwis\n"),
            ("-0 -n fig", "d/b.py\x001:fig\r\n"),
            ("--heading -m1 kiwi", "a.rs\nkiwi\n\nd/b.py\nkiwi\r\n"),
            ("-M5 kiwi a.rs", "kiwi\n[Omitted long matching line]\n"),
            ("-M2 --max-columns-preview Kiwi a.rs", "Ki [... omitted end of long line]\n"),
            (
                "-A1 --context-separator = --field-context-separator \\t -n ^[kK] a.rs",
                "1:kiwi\n2\tx\n=\n5:Kiwi kiwis\n",
            ),
        ],
    );
}

#[test]
fn replacements_keep_or_take_the_line_ends() {
    assert_prints(
        &Shell::new(),
        &[
            ("-r <$1> (?i)(k)iwi a.rs", "<k>\n<K> <k>s\n"),
            ("-o -r -n Kiwi a.rs", "-n\n"),
            ("--trim --replace= Kiwi a.rs", "kiwis\n"),
            ("-r date fig$ d/b.py", "date\r\n"),
            (r"--replace= \r$ d/b.py", "fig\nkiwi\n"),
            (r"-n -U -r $2+$1 (x)\n(y) a.rs", "2:y+x\n"),
            (r"-n -U -r [$0] x\ny a.rs", "2:[x\n3:y]\n"),
            (r"-U -r , \n d/b.py", "fig,kiwi,\n"),
        ],
    );
}

#[test]
fn the_last_flag_wins_and_some_change_nothing() {
    assert_prints(
        &Shell::new(),
        &[
            ("-l --json -c fig", "d/b.py:1\n"),
            ("--json --no-json -H -I -F --no-fixed-strings f.g", "fig\r\n"),
            ("-c --no-json -x -w Kiwi", "a.rs:1\n"),
            ("-l --no-hidden -uu log", ".gitignore\n"),
            ("--files -uu --no-hidden --ignore", "a.rs\nd/b.py\n"),
            ("-p --color never -N fig", "d/b.py\nfig\r\n"),
            ("-m9 -m1 -A0 -C3 -B0 -j1 -j2 kiwi a.rs", "kiwi\n"),
            (
                "--no-config --mmap --line-buffered --engine auto --dfa-size-limit 1G -l fig",
                "d/b.py\n",
            ),
        ],
    );
}

#[test]
fn patterns_come_from_a_file_however_it_was_saved() {
    let shell = Shell::new();
    shell.write("clean.log", "^x\nfig$\n");
    shell.write("marked.log", "\u{FEFF}^x\r\nfig$");
    let utf16: Vec<_> =
        "\u{FEFF}^x\r\nfig$\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(shell.0.path().join("wide.log"), utf16).unwrap();
    for name in ["clean.log", "marked.log", "wide.log"] {
        assert_prints(&shell, &[(&format!("-I -f {name} -e ^z"), "x\nz\nfig\r\n")]);
    }
    shell.write("empty.log", "");
    assert_eq!(grep(&shell, "-F -f empty.log").0, 1);
    assert_prints(&shell, &[("-v -c -f empty.log a.rs", "5\n")]);
    for args in ["-f absent", "-f /dev/zero", "-f - -"] {
        assert_eq!(grep(&shell, args).0, 2, "{args}");
    }
}

#[test]
fn json_gives_rgs_messages() {
    let shell = Shell::new();
    std::fs::write(shell.0.path().join("f"), b"\xFF\nplum\r\npie").unwrap();
    let printed = grep(&shell, r"--json -U -B1 -r $1 m\n(p) f").1;
    let messages: Vec<Value> =
        printed.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let types: Vec<_> = messages.iter().map(|message| &message["type"]).collect();
    assert_eq!(types, ["begin", "context", "match", "end", "summary"]);
    assert_eq!(messages[1]["data"]["lines"], json!({"bytes": "/wo="}));
    assert_eq!(
        messages[2]["data"],
        json!({
            "path": {"text": "f"},
            "lines": {"text": "plum\r\npie"},
            "line_number": 2,
            "absolute_offset": 2,
            "submatches": [
                {"match": {"text": "m\r\np"}, "replacement": {"text": "p"}, "start": 3, "end": 7},
            ],
        })
    );
    let stats = &messages[4]["data"]["stats"];
    assert_eq!([&stats["searches"], &stats["matched_lines"], &stats["matches"]], [1, 2, 1]);
}

#[test]
fn quiet_searches_give_only_a_status() {
    let shell = Shell::new();
    for (args, status) in [
        ("-q kiwi", 0),
        ("-q damson", 1),
        ("-q --files -t go", 1),
        ("-m0 kiwi", 1),
        ("-q --no-messages kiwi a.rs absent", 0),
        ("--no-messages kiwi absent", 2),
    ] {
        assert_eq!(grep(&shell, args), (status, String::new(), String::new()), "{args}");
    }
}

#[test]
fn quiet_and_max_count_do_not_wait_for_the_end_of_the_input() {
    let shell = Shell::new();
    for (flag, expected) in [("-q", ""), ("-m1", "kiwi\n")] {
        let mut command = shell.command(&["grep", "--timeout-ms", "60000", flag, "kiwi"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut still_open = child.stdin.take().unwrap();
        still_open.write_all(b"fig\nkiwi\n").unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(0), expected.as_bytes()));
    }
}

#[test]
fn a_flag_that_is_lacking_is_refused_by_name_with_no_tip() {
    let shell = Shell::new();
    for (args, message) in [
        ("-nP kiwi", "grep does not support rg's -P or --pcre2"),
        ("kiwi --no-ignore-vcs", "grep does not support rg's --no-ignore-vcs"),
        ("-m x kiwi", r#"-m cannot be "x": it must be a whole number"#),
        ("--max-filesize=1M kiwi", "grep does not support rg's --max-filesize"),
        ("--flag kiwi", "grep has no flag --flag. If it begins a pattern, put -e before that"),
    ] {
        assert_eq!(grep(&shell, args), (2, String::new(), format!("fossick: {message}\n")));
    }
    for args in ["--engine pcre2 kiwi", "-E none kiwi", "--sort size kiwi", "-n"] {
        assert_eq!(grep(&shell, args).0, 2, "{args}");
    }
}

#[test]
fn a_flag_of_gnu_greps_is_answered_with_the_one_that_was_meant() {
    let shell = Shell::new();
    for (args, advice) in [
        (&["grep", "-E", "a|b"][..], "every pattern is extended"),
        (&["grep", "--include=*.ts", "kiwi"], "write -g GLOB"),
        (&["grep", "-rn", "kiwi"], "-r replaces each match"),
    ] {
        let (_, _, stderr) = shell.run(args);
        assert!(stderr.contains(advice), "{stderr}");
    }
}
