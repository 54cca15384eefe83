//! As `rg`: the commands of real hosts, and random ones beside the real program.

use std::fs::File;

use fastrand::Rng;

use crate::project::{HANDED_ON, Outcome, Project, Tally, real_program, run, seeds};

const PATTERNS: &[&str] = &[
    "kiwi",
    "kiwi",
    "Kiwi",
    "fig|plum",
    "kiwi$",
    "^kiwi",
    "^$",
    r"\bk\w+",
    "i",
    r"x*\b",
    "x*$",
    r"(k)(\w+)",
    r"kiwi\r",
    r"\s+$",
    "é",
    "fig.*",
    "(",
    r"kiwi\nfig",
    r"i\s+[fk]",
    r"kiwi\n",
    r"\n",
    r"\x00",
    r"\Akiwi",
    "damson",
    "[z-a]",
];
const MATCHING: &[&str] = &[
    "-i",
    "-S",
    "-w",
    "-x",
    "-F",
    "-v",
    "-U",
    "-U",
    "--multiline-dotall",
    "-m1",
    "-m2",
    "--crlf",
    "-a",
    "--binary",
    "-e plum",
    "-Elatin1",
    "-Enone",
    "-Eutf-16le",
    "--no-mmap",
];
const PRINTING: &[&str] = &[
    "-n",
    "-n",
    "-l",
    "-c",
    "--count-matches",
    "--files-without-match",
    "--json",
    "--json",
    "-o",
    "-q",
    "-A1",
    "-B1",
    "-C2",
    "-H",
    "-I",
    "--heading",
    "--column",
    "-b",
    "--vimgrep",
    "-0",
    "-M9",
    "--max-columns-preview",
    "--trim",
    "--color=always",
    "--replace=<$1>",
    "--include-zero",
    "--no-context-separator",
    "--no-messages",
    "--path-separator=|",
];
const CHOOSING: &[&str] = &[
    "--hidden",
    "-u",
    "-uu",
    "-uuu",
    "-L",
    "--no-ignore-vcs",
    "--no-ignore-dot",
    "--no-ignore-parent",
    "--no-ignore-global",
    "--no-ignore-exclude",
    "--no-require-git",
    "--ignore-file=rules",
    "--ignore-file=gone",
    "--ignore-file-case-insensitive",
    "--max-filesize=20",
    "-d1",
    "-d2",
    "-trust",
    "-Trust",
    "-tjs",
    "-tall",
    "-tnosuch",
    "--type-add=x:*.{log,a} -tx",
    "-g*.rs",
    "-g!*.txt",
    "-g*",
    "-g!*",
    "-g/src",
    "-g/src/**",
    "-gsrc/*/*",
    "-g!**/deep/**",
    "-g!deep/",
    "-g*.{js,log}",
    "-g{a",
    "-g[a",
    "--iglob=*.rs",
    "--iglob=!A*",
    "--glob-case-insensitive",
    "-g.*",
    "-gout",
];
const PATHS: &[&str] = &[
    "",
    "",
    "",
    ".",
    "./",
    "././src",
    "src",
    "src/",
    "./src",
    "out",
    "linked",
    "src src/deep",
    "src/..",
    "a.rs",
    "b.txt crlf.txt",
    "b.txt b.txt",
    "early.bin",
    "early.bin src",
    "run.log .hidden.rs",
    "gone",
    "gone a.rs",
    "link.rs",
    "a.rs/x",
    "ABSOLUTE",
    "ABSOLUTE/src",
    "nested",
    "-",
];

fn words(random: &mut Rng, choices: &[&str], most: usize) -> Vec<String> {
    let chosen: Vec<_> =
        (0..random.usize(..=most)).map(|_| choices[random.usize(..choices.len())]).collect();
    chosen.iter().flat_map(|words| words.split_whitespace()).map(String::from).collect()
}

/// Takes out what is listed as different: the times and the bytes in JSON, and the order of messages.
fn without_figures(mut outcome: Outcome) -> Outcome {
    let lines = outcome.stdout.split('\n').map(|line| match line.find(r#"\"stats\":"#) {
        Some(_) if line.contains(r#"\"summary\""#) => "summary".to_owned(),
        Some(at) => format!("{} {}", &line[..at], &line[line.find("matched_lines").unwrap()..]),
        None => line.to_owned(),
    });
    outcome.stdout = lines.collect::<Vec<_>>().join("\n");
    outcome.stderr = outcome.in_any_order().stderr;
    outcome
}

/// Compares the commands that `make` gives. With `--sort path` their order must be the same too.
fn compare(count: u64, make: impl Fn(&mut Rng) -> Vec<String>) {
    let Some(real) = real_program("rg", "ripgrep 15.2.0") else { return };
    let (project, mut tally) = (Project::awkward(), Tally::default());
    for seed in seeds(count) {
        let mut random = Rng::with_seed(seed);
        let mut args = make(&mut random);
        let paths = PATHS[random.usize(..PATHS.len())]
            .replace("ABSOLUTE", project.path("tree").to_str().unwrap());
        args.extend(paths.split_whitespace().map(String::from));
        let is_sorted = random.u8(..4) > 0;
        args.insert(0, if is_sorted { "--sort=path" } else { "-j2" }.into());
        let dir = project.path(if random.u8(..6) == 0 { "tree/src" } else { "tree" });
        let input = ["b.txt", "early.bin", "crlf.txt"][random.usize(..3)];
        let outcome = |mut command: std::process::Command| {
            if paths == "-" {
                command.stdin(File::open(project.path("tree").join(input)).unwrap());
            }
            let outcome = without_figures(run(command.args(&args).current_dir(&dir)));
            if is_sorted { outcome } else { outcome.in_any_order() }
        };
        let ours = outcome(project.shim("rg"));
        // With -q, it is chance whether rg meets a broken path before a match.
        let is_race = args.iter().any(|arg| arg == "-q") && ours.status == 0;
        let quiet = |outcome: Outcome| {
            if is_race { Outcome { stderr: String::new(), ..outcome } } else { outcome }
        };
        tally.compare(&(args.join(" "), dir.file_name().unwrap()), quiet(ours), || {
            quiet(outcome(project.command(&real)))
        });
    }
    tally.check(90);
}

#[test]
fn random_commands_choose_the_files_that_rg_does() {
    compare(300, |random| {
        [words(random, CHOOSING, 4), vec![["--files", "-ekiwi"][random.usize(..2)].into()]].concat()
    });
}

#[test]
fn random_commands_print_what_rg_does() {
    compare(400, |random| {
        let pattern = format!("-e{}", PATTERNS[random.usize(..PATTERNS.len())]);
        [words(random, MATCHING, 2), words(random, PRINTING, 3), vec![pattern]].concat()
    });
}

#[test]
fn a_late_nul_ends_the_lines_as_in_rg() {
    let Some(real) = real_program("rg", "ripgrep 15.2.0") else { return };
    let project = Project::with_late_nul();
    for flags in ["-n", "-c", "-l", "--json", "--binary", "--no-mmap", "-U"] {
        for args in [
            [flags, "kiwi", "."],
            [flags, "kiwi", "late.bin"],
            [flags, "early", "."],
            [flags, "fig", "late.bin"],
        ] {
            let (ours, real) =
                (run(project.shim("rg").args(args)), run(project.command(&real).args(args)));
            assert!(without_figures(ours) == without_figures(real), "{args:?}");
        }
    }
}

#[test]
fn what_rg_does_in_ways_of_its_own_is_left_to_it() {
    let project = Project::awkward();
    for args in
        [r"--mmap kiwi .", r"-U --crlf --json \n crlf.txt", "-g! kiwi", "-gsrc[!x]a.rs kiwi"]
    {
        assert_eq!(run(project.shim("rg").args(args.split(' '))).status, HANDED_ON, "{args}");
    }
}

#[test]
fn errors_are_in_rgs_words_even_with_no_messages() {
    let project = Project::awkward();
    for (args, expected) in [
        (
            &["needle("][..],
            "rg: regex parse error:\n    (?:needle()\n    ^\nerror: unclosed group\n",
        ),
        (&["--type", "nosuch", "kiwi"], "rg: unrecognized file type: nosuch\n"),
        (&["-g", "{a", "kiwi"], "rg: error parsing glob \\'{a\\': unclosed alternate group;"),
    ] {
        let outcome = run(project.shim("rg").arg("--no-messages").args(args));
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""));
        assert!(outcome.stderr.starts_with(expected), "{}", outcome.stderr);
    }
}

#[test]
fn the_flags_of_hosts_are_served() {
    let project = Project::awkward();
    for (line, expected) in [
        ("-l kiwi -g *.ts --ignore-file rules --max-filesize 5M b.txt", "b.txt\n"),
        ("--files -d1 -g *.rs --no-config", ".hidden.rs\na.rs\n"),
        ("--files -trust -g !.*", "a.rs\nsrc/deep/skip.rs\n"),
        (
            "-l kiwi -g !* -g /out -g /out/** --no-require-git --no-ignore-parent --no-ignore-global --crlf --engine auto",
            "out/x.log\\r\nout/y.js\\r\n",
        ),
        (
            "--files --follow --no-messages -g *.RS",
            "linked/Main.RS\nlinked/up/deep/Main.RS\nsrc/deep/Main.RS\n",
        ),
    ] {
        let outcome = run(project.shim("rg").args(line.split(' ')));
        assert_ne!(outcome.status, HANDED_ON, "{line}");
        assert_eq!(outcome.stdout, expected, "{line}");
    }
}

#[test]
fn a_file_that_is_open_as_a_descriptor_passes_every_filter() {
    let project = Project::awkward();
    let outcome = run(project
        .command("/bin/sh")
        .args(["-c", "rg -c kiwi --glob '*.ts' /proc/self/fd/3 3<b.txt"]));
    assert_eq!((outcome.status, &*outcome.stdout), (0, "2\n"));
}

#[test]
fn the_configuration_file_is_read() {
    let project = Project::awkward();
    project.write("../config", "# Case\n--ignore-case\n\n--count\n");
    let count = |flag| {
        run(project
            .shim("rg")
            .env("RIPGREP_CONFIG_PATH", "../config")
            .args([flag, "KIWI", "b.txt"]))
        .stdout
    };
    assert_eq!(count("-N"), "3\n");
    assert_eq!(count("--no-config"), "KIWI\n");
}

#[test]
fn greps_rn_replaces_as_in_rg_and_says_so() {
    let project = Project::empty();
    project.write("a.js", "let kiwi = 1;\n");
    let outcome = run(project.shim("rg").args(["-rn", "kiwi", "a.js"]));
    assert_eq!((outcome.status, &*outcome.stdout), (0, "let n = 1;\n"));
    assert!(outcome.stderr.starts_with("rg: -r replaces each match"), "{}", outcome.stderr);
    assert_eq!(run(project.shim("rg").args(["-r", "n", "kiwi", "a.js"])).stderr, "");
}

#[test]
fn the_output_file_is_not_searched() {
    let project = Project::empty();
    project.write("a.txt", "kiwi\n");
    project.write("found.txt", "kiwi\n");
    assert_eq!(run(project.command("/bin/sh").args(["-c", "rg kiwi >>found.txt"])).status, 0);
    assert_eq!(
        std::fs::read_to_string(project.path("tree/found.txt")).unwrap(),
        "kiwi\na.txt:kiwi\n"
    );
}

#[test]
fn the_file_types_are_rgs() {
    let Some(real) = real_program("rg", "ripgrep 15.2.0") else { return };
    let project = Project::empty();
    assert_eq!(
        run(project.shim("rg").arg("--type-list")),
        run(project.command(real).arg("--type-list"))
    );
}

#[test]
fn bad_ignore_rules_are_told_as_rg_tells_them() {
    let Some(real) = real_program("rg", "ripgrep 15.2.0") else { return };
    let project = Project::empty();
    for (path, text) in [("a/.ignore", "{x\n{y\n"), ("b/.ignore", "{z\n"), ("a/file", "kiwi\n")] {
        project.write(path, text);
    }
    let args = ["--sort=path", "kiwi"];
    assert_eq!(run(project.shim("rg").args(args)), run(project.command(&real).args(args)));
}
