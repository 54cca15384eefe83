//! The binary, as a person or a script runs it.

mod hosts;
#[cfg(unix)]
mod manual;
mod manual_links;
mod rg_flags;
mod shell;
#[cfg(windows)]
mod windows_shims;

use std::io::{Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use shell::{HOME, Shell, with_unix_paths};

#[test]
fn grep_prints_what_rg_prints() {
    let shell = Shell::new();
    for (args, expected) in [
        ("kiwi", "a.rs:kiwi\na.rs:Kiwi kiwis\nd/b.py:kiwi\r\n"),
        ("-n -w kiwi a.rs", "1:kiwi\n"),
        ("-n -N -o -i kiwi a.rs", "kiwi\nKiwi\nkiwi\n"),
        ("-i -S -c Kiwi .", "./a.rs:1\n"),
        ("-S -s -c -o kiwi a.rs", "2\n"),
        ("-l -e fig -e zzz d/", "d/b.py\n"),
        ("-l --no-ignore -T py -g !a* kiwi", "out.log\n"),
        ("-l -g /d/* -j1 --sortr modified kiwi", "d/b.py\n"),
        ("-v -F -t py kiwi", "d/b.py:fig\r\n"),
        (
            "-n -C1 kiwi",
            "a.rs:1:kiwi\na.rs-2-x\n--\na.rs-4-z\na.rs:5:Kiwi kiwis\n--\nd/b.py-1-fig\r\nd/b.py:2:kiwi\r\n",
        ),
        (r"-U -n x\ny -A1 -B0", "a.rs:2:x\na.rs:3:y\na.rs-4-z\n"),
        ("--color always fig d", "\x1b[35md/b.py\x1b[0m:\x1b[1m\x1b[31mfig\x1b[0m\r\n"),
    ] {
        let args: Vec<_> = ["grep"].into_iter().chain(args.split(' ')).collect();
        assert_eq!(shell.run(&args), (0, expected.into(), String::new()), "{args:?}");
    }
}

#[test]
fn grep_can_show_the_function_of_each_match() {
    let shell = Shell::new();
    shell.write("c.py", "def peel(a):\n    plum()\n    plum()\n\ndef plum():\n    pass\n");
    assert_eq!(
        shell.run(&["grep", "-n", "--show-function", "plum"]).1,
        "c.py=1=def peel(a)\nc.py:2:    plum()\nc.py:3:    plum()\nc.py:5:def plum():\n"
    );
}

#[test]
fn flags_set_what_the_grep_tool_shows_and_glob_can_ignore_case() {
    let shell = Shell::new();
    shell.write("C.py", "def peel():\n    plum()\n");
    let call = |flag| {
        shell.run(&["call", "grep", r#"{"pattern":"plum"}"#, "--content-by-default", flag]).1
    };
    assert_eq!(call("--no-label-definitions"), "C.py\n1-def peel():\n2:    plum()\n");
    assert_eq!(call("--no-expand-definitions"), "C.py\n[1-2 peel]\n2:    plum()\n");
    assert_eq!(shell.run(&["glob", "-i", "c.PY"]).1, "C.py\n");
}

#[test]
fn what_is_hidden_from_models_is_not_hidden_from_people() {
    let shell = Shell::new();
    shell.write(".cursorignore", "a.rs\n");
    assert!(shell.run(&["grep", "-l", "kiwi"]).1.contains("a.rs"));
    let grep = ["call", "grep", r#"{"pattern":"kiwi"}"#];
    assert!(!shell.run(&grep).1.contains("a.rs"));
    assert!(shell.run(&[&grep[..], &["--agent-ignore", "off"]].concat()).1.contains("a.rs"));
    let read = ["call", "read_file", r#"{"path":"a.rs"}"#];
    assert_eq!(shell.run(&read).0, 0);
    assert_eq!(shell.run(&[&read[..], &["--agent-ignore", "deny"]].concat()).0, 2);
}

#[test]
fn deny_holds_however_a_person_would_type_it() {
    let shell = Shell::new();
    std::fs::create_dir(shell.0.path().join("d/keys")).unwrap();
    shell.write("d/keys/c.py", "kiwi");
    shell.write("d/open", "kiwi");
    for (deny, found) in [
        ("d/keys", "b.py\nopen\n"),
        ("./d/keys/**", "b.py\nopen\n"),
        ("keys,b.py", "open\n"),
        ("d/keys/, d/b.py,", "open\n"),
        ("{b,c}.py", "open\n"),
        ("keys,*.{py,key}", "open\n"),
        ("(auth),keys", "b.py\nopen\n"),
    ] {
        let grep = ["call", "grep", r#"{"pattern":"kiwi"}"#, "--root", "d", "--deny", deny];
        assert_eq!(shell.run(&grep).1, found, "{deny}");
    }
}

#[test]
fn deny_is_a_path_from_the_current_directory_however_the_roots_are_spelled() {
    let shell = Shell::new();
    let top = shell.0.path();
    std::fs::create_dir(top.join("d/keys")).unwrap();
    std::fs::create_dir(top.join("other")).unwrap();
    shell.write("d/keys/c.py", "plum");
    let mut cases = vec![
        ("d/keys", "--root ..", "./c.py"),
        ("d/keys", "--root ..", "../keys"),
        ("d", "--root .", "../d/keys/*.py"),
        ("d", "--root ../d", "./keys"),
        ("other", "--allow ../d", "../d/keys"),
    ];
    if fossick_testing::has_links() {
        fossick_testing::link(top.join("d"), top.join("link"));
        cases.extend([(".", "--root link", "d/keys"), (".", "--root d", "link/keys")]);
    }
    let arguments = json!({"pattern": "plum", "path": top.join("d")}).to_string();
    for (current_dir, roots, deny) in cases {
        let is_found = |deny| {
            let mut grep = shell.command(&["call", "grep", &arguments, "--deny", deny]);
            let output = grep.args(roots.split(' ')).current_dir(top.join(current_dir)).output();
            String::from_utf8(output.unwrap().stdout).unwrap().contains("c.py")
        };
        assert!(is_found("unrelated"), "{roots}");
        assert!(!is_found(deny), "{roots} --deny {deny}");
    }
}

#[test]
fn a_link_is_denied_under_the_name_that_was_typed() {
    if !fossick_testing::has_links() {
        return;
    }
    let shell = Shell::new();
    let top = shell.0.path();
    shell.write("outside", "plum");
    fossick_testing::link(top.join("outside"), top.join("d/alias"));
    let is_listed = |deny| {
        let read = ["call", "read_file", r#"{"target_file":"."}"#, "--root", "d", "--deny", deny];
        shell.run(&read).1.contains("alias")
    };
    assert!(is_listed("unrelated"));
    assert!(!is_listed("d/alias"));
}

#[test]
fn tools_takes_the_flags_of_respond() {
    let shell = Shell::new();
    let plain = shell.run(&["tools", "--format", "anthropic"]);
    assert_eq!(plain.0, 0);
    assert_eq!(shell.run(&["tools", "--format", "anthropic", "--deny", "a", "--root", "d"]), plain);
}

#[test]
fn the_exit_status_is_rgs() {
    let shell = Shell::new();
    assert_eq!(shell.run(&["grep", "damson"]).0, 1);
    assert_eq!(shell.run(&["glob", "*.go"]).0, 1);
    assert_eq!(shell.run(&["grep", "("]).0, 2);
    assert_eq!(shell.run(&["read", "missing"]).0, 2);
    let (status, found, errors) = shell.run(&["grep", "-l", "kiwi", "missing", "a.rs"]);
    assert_eq!((status, &*found, errors.contains("missing")), (2, "a.rs\n", true));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let shell = Shell::new();
    shell.write("big", &"kiwi\n".repeat(1_000_000));
    let mut child = shell
        .command(&["grep", "kiwi"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn glob_and_read_print_for_people_from_any_path() {
    let (shell, elsewhere) = (Shell::new(), Shell::new());
    assert_eq!(shell.run(&["glob", "*.{log,rs}", "--sort", "path"]).1, "a.rs\nout.log\n");
    assert_eq!(
        shell.run(&["glob", "*.{log,rs}", "--sort", "path", "--ignored", "skip"]).1,
        "a.rs\n"
    );
    let outside = elsewhere.0.path().join("a.rs");
    assert_eq!(
        shell.run(&["read", outside.to_str().unwrap(), "--offset", "-1"]).1,
        "5→Kiwi kiwis\n"
    );
}

#[test]
fn call_is_confined_and_prints_text_or_json() {
    let shell = Shell::new();
    assert_eq!(shell.run(&["call", "grep", r#"{"pattern":"fig"}"#, "--root", "d"]).1, "b.py\n");
    let json = |args: &[&str]| {
        let (status, printed, _) = shell.run(&[&["call", "--json"], args].concat());
        (status, serde_json::from_str::<Value>(&printed).unwrap())
    };
    let outside = ["read_file", r#"{"target_file":"../a.rs"}"#, "--root", "d"];
    let (status, refusal) = json(&outside);
    assert_eq!(
        (status, &refusal["is_error"], &refusal["data"]),
        (2, &json!(true), &json!({"error": "denied"}))
    );
    assert_eq!(json(&[&outside[..], &["--allow", "."]].concat()).0, 0);
    let (_, found) = json(&["grep", r#"{"pattern":"kiwi"}"#, "--deny", "*.rs", "--exclude", "d"]);
    assert_eq!(found["data"]["skipped"], json!({"ignored": 1, "excluded": 1, "denied": 1}));
    shell.write(
        "tools.json",
        "\u{FEFF}[{\"server\": \"sea\", \"name\": \"tides\", \"inputSchema\": {}}]\r\n",
    );
    let (_, found) = json(&["search_tool", r#"{"query":"tide"}"#, "--catalog", "tools.json"]);
    assert_eq!(found["data"]["tools"][0]["server"], "sea");
}

#[test]
fn definitions_and_completions_are_printed() {
    let shell = Shell::new();
    let tools: Value =
        serde_json::from_str(&shell.run(&["tools", "--format", "openai"]).1).unwrap();
    assert_eq!(tools[2]["function"]["name"], "read_file");
    assert!(shell.run(&["completions", "bash"]).1.contains("--no-ignore"));
}

#[test]
fn grep_does_not_print_matches_from_its_own_output() {
    let shell = Shell::new();
    shell.write("big", &"damson\n".repeat(200_000));
    let output = std::fs::File::create(shell.0.path().join("z")).unwrap();
    assert!(
        shell
            .command(&["grep", "-j1", "damson"])
            .stdout(output.try_clone().unwrap())
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(output.metadata().unwrap().len(), 200_000 * "big:damson\n".len() as u64);
}

#[test]
fn the_budget_flags_reach_the_tools() {
    let shell = Shell::new();
    shell.write("long", &"kiwi\n".repeat(900));
    for command in [&["call", "read_file", r#"{"path": "long"}"#][..], &["read", "long"]] {
        let (_, text, _) = shell.run(&[command, &["--max-chars", "600"]].concat());
        assert!(text.chars().count() <= 600 && text.contains("use offset="), "{text}");
    }
    assert!(shell.run(&["tools", "--no-vision"]).1.contains("Images cannot be shown"));
    assert!(shell.run(&["read", "a.rs", "--region", "0,0,9,9"]).1.contains("region had no effect"));
}

#[test]
fn grep_searches_a_pipe_or_a_file_on_its_standard_input() {
    let shell = Shell::new();
    let (pipe, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"fig\r\nkiwi\r\n").unwrap();
    drop(writer);
    let file = std::fs::File::open(shell.0.path().join("d/b.py")).unwrap();
    for input in [Stdio::from(pipe), file.into()] {
        let output = shell.command(&["grep", "-n", "kiwi"]).stdin(input).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), "2:kiwi\r\n");
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs sh, FIFOs and /dev/stdin")]
fn grep_searches_piped_input_when_rg_would() {
    let shell = Shell::new();
    for (script, expected) in [
        ("printf 'kiwi 1\\nfig\\nkiwi 2' | $F grep -c kiwi", "2\n"),
        ("$F grep -n kiwi < d/b.py", "2:kiwi\r\n"),
        ("$F grep -l fig < /dev/null", "d/b.py\n"),
        ("echo fig | $F grep -l fig", "<stdin>\n"),
        ("echo fig | $F grep -l fig d", "d/b.py\n"),
        ("echo fig | $F grep -l fig d - a.rs", "d/b.py\n<stdin>\n"),
        (
            "echo kiwi 3 | $F grep kiwi a.rs - d --offset 1 --head-limit 2",
            "a.rs:Kiwi kiwis\n<stdin>:kiwi 3\n",
        ),
        ("echo fig | $F grep fig /dev/stdin", "fig\n"),
        ("mkfifo p; echo fig > p & $F grep -H fig p", "p:fig\n"),
        (r"printf '\377\376f\0i\0g\0' | $F grep fig", "fig\n"),
    ] {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", script]).env("F", env!("CARGO_BIN_EXE_fossick"));
        let output = command.current_dir(shell.0.path()).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), expected, "{script}");
        assert!(output.status.success(), "{script}");
    }
}

#[test]
fn a_glob_is_relative_to_the_current_directory_as_well_as_to_each_path() {
    let shell = Shell::new();
    shell.write("d/c.py", "kiwi");
    for glob in ["!d/b.py", "!/d/b.py", "!**/d/b*", "!./b.py", "d/c*"] {
        assert_eq!(shell.run(&["grep", "-l", "-g", glob, "kiwi", "d"]).1, "d/c.py\n", "{glob}");
    }
    // As in rg, a glob does not leave out a directory that is named.
    assert_eq!(shell.run(&["grep", "-l", "-g", "!/d", "fig", "d"]).1, "d/b.py\n");
}

#[test]
fn a_model_is_not_given_the_home_directory_or_all_above_it_unasked() {
    let shell = Shell::new();
    let home = shell.0.path().join("d");
    let run = |dir: &std::path::Path, args: &[&str]| {
        let output = shell.command(args).current_dir(dir).env(HOME, &home).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    let call = ["call", "glob", r#"{"pattern":"./b.py"}"#];
    for dir in [&home, shell.0.path(), "/".as_ref()] {
        for args in [&call[..], if cfg!(feature = "mcp") { &["mcp"] } else { &call }] {
            let (status, printed) = run(dir, args);
            assert_eq!((status, printed.contains("--root")), (2, true), "{dir:?}: {printed}");
        }
    }
    assert_eq!(run(&home, &[&call[..], &["--root", "."]].concat()), (0, "b.py\n".into()));
}

#[test]
fn call_searches_secret_files_only_when_the_host_says_so() {
    let shell = Shell::new();
    shell.write(".env", "damson");
    let call = ["call", "grep", r#"{"pattern":"damson"}"#];
    assert!(shell.run(&call).1.starts_with("[No matches"));
    assert!(shell.run(&[&call[..], &["--search-secrets"]].concat()).1.starts_with(".env\n"));
}

#[test]
fn the_users_git_configuration_is_read_as_git_reads_it() {
    let (shell, home) = (Shell::new(), Shell::new());
    std::fs::create_dir(shell.0.path().join(".git")).unwrap();
    home.write("my rules", "*.rs");
    home.write("more", "[Core]\n\texcludesfile = \"~/my rules\" ; a comment\n");
    home.write(
        ".gitconfig",
        "[core]\nexcludesFile = /nowhere\n[include]\npath = more\n[other]\nexcludesFile = x",
    );
    let mut command = shell.command(&["grep", "-l", "kiwi"]);
    let output =
        command.env("HOME", home.0.path()).env_remove("GIT_CONFIG_GLOBAL").output().unwrap();
    assert_eq!(with_unix_paths(String::from_utf8(output.stdout).unwrap()), "d/b.py\n");
}

#[test]
fn outline_lists_all_definitions_and_read_shows_one() {
    let shell = Shell::new();
    let code: String = (0..1200).map(|it| format!("def f{it}():\n    pass\n")).collect();
    shell.write("c.py", &code);
    let (status, listed, _) = shell.run(&["outline", "c.py"]);
    assert_eq!((status, listed.lines().count()), (0, 1200));
    assert!(listed.ends_with("\n2399-2400 def f1199()\n"));
    assert_eq!(shell.run(&["outline", "out.log"]).0, 1);
    let (status, listed, _) = shell.run(&["outline", "absent.py", "c.py"]);
    assert_eq!((status, listed.lines().next()), (2, Some("c.py")));
    assert_eq!(
        shell.run(&["read", "--symbol", "f1", "c.py"]).1,
        "[3-4 f1]\n3→def f1():\n4→    pass\n"
    );
    assert_eq!(shell.run(&["read", "."]).1.lines().next(), Some("d/ (1 file)"));
}

#[test]
fn a_models_path_may_start_at_the_home_directory() {
    let shell = Shell::new();
    for path in ["~/d/b.py:2", "$HOME/d/b.py#L2"] {
        let arguments = json!({"target_file": path}).to_string();
        let mut command = shell.command(&["call", "--root", "d", "read_file", &arguments]);
        let output = command.env(HOME, shell.0.path()).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), "2→kiwi\n");
    }
}

#[test]
fn a_glob_with_a_slash_is_also_relative_to_the_current_directory() {
    let shell = Shell::new();
    std::fs::create_dir(shell.0.path().join("d/e")).unwrap();
    shell.write("d/e/c.py", "kiwi\n");
    let globs = [("d/*.py", "d/b.py\n"), ("!d/e", "d/b.py\n"), ("d/e/", "d/e/c.py\n")];
    for (glob, files) in globs {
        for glob in [glob.to_owned(), glob.replace('/', std::path::MAIN_SEPARATOR_STR)] {
            let printed = shell.run(&["grep", "-l", "-g", &glob, "kiwi", "d"]).1;
            assert_eq!(printed.replace('\\', "/"), files, "{glob}");
        }
    }
}

#[test]
fn a_deny_rule_that_starts_at_the_top_needs_no_drive() {
    let shell = Shell::new();
    let denied = shell.0.path().join("d");
    let without_drive: std::path::PathBuf =
        denied.components().filter(|it| !matches!(it, std::path::Component::Prefix(_))).collect();
    let rule = without_drive.to_str().unwrap();
    for rule in [rule.to_owned(), rule.replace('\\', "/") + "/**"] {
        let found = shell.run(&["call", "--deny", &rule, "grep", r#"{"pattern":"kiwi"}"#]).1;
        assert_eq!(found, "a.rs\n", "{rule}");
    }
}
