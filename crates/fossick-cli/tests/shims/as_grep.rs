//! As `grep`: random patterns and commands beside GNU grep.

use fastrand::Rng;

use crate::project::{HANDED_ON, Outcome, Project, Tally, real_program, run, seeds};

const LOCALES: [&str; 2] = ["C", "C.UTF-8"];
/// The pieces of a pattern. Those with a backslash mean one thing in a basic pattern, and another in an
/// extended one.
const PIECES: &[&str] = &[
    "a",
    "a",
    "b",
    "b",
    "ab",
    "A",
    "k",
    "i",
    "s",
    "é",
    "ß",
    "_",
    " ",
    "1",
    "-",
    ",",
    ".",
    ".",
    "*",
    "*",
    "+",
    "?",
    "|",
    "^",
    "$",
    "(",
    ")",
    "{",
    "}",
    "]",
    r"\+",
    r"\?",
    r"\|",
    r"\(",
    r"\)",
    r"\.",
    r"\*",
    r"\[",
    r"\\",
    r"\d",
    r"\/",
    r"\-",
    r"\w",
    r"\W",
    r"\s",
    r"\S",
    r"\b",
    r"\B",
    r"\<",
    r"\>",
    "{2}",
    "{1,2}",
    "{,1}",
    r"\{2\}",
    r"\{1,\}",
    "(a|ab)",
    r"\(a\|ab\)",
    "(b|)",
    r"\(^a\)",
    "(a$)",
    "[ab]",
    "[^a]",
    "[a-k]",
    "[A-Z0-9]",
    "[]a]",
    r"[\w]",
    "[a-]",
    "[^ -~]",
    "[é^]",
    "[[:alpha:]]",
    "[[:upper:]]",
    "[^[:space:]]",
    "[[:digit:]_]",
    "[[:punct:]]",
    "\n",
];
const LETTERS: &[&str] = &[
    "a", "a", "b", "b", "ab", "A", "B", "k", "K", "\u{212a}", "i", "ı", "İ", "s", "ſ", "é", "É",
    "e\u{301}", "ß", "ẞ", "٣", "_", " ", " ", "\t", "\u{a0}", "1", "d", "w", "-", ",", ".", "*",
    "+", "?", "|", "^", "$", "(", ")", "{", "}", "[", "]", "\\", "/", "\r",
];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Without the warnings about needless backslashes, which only some builds of GNU grep give.
fn without_warnings(outcome: Outcome) -> Outcome {
    let kept = outcome.stderr.split_inclusive('\n').filter(|line| !line.contains("warning: stray"));
    Outcome { stderr: kept.collect(), ..outcome }
}

#[test]
fn random_patterns_match_as_in_gnu_grep() {
    let Some(real) = real_program("grep", "grep (GNU grep) 3.") else { return };
    let (project, mut tally, mut random) = (Project::empty(), Tally::default(), Rng::with_seed(0));
    let line = |random: &mut Rng| {
        (0..random.usize(..7)).map(|_| pick(random, LETTERS)).collect::<String>() + "\n"
    };
    project.write("text", (0..1500).map(|_| line(&mut random)).collect::<String>());
    for seed in seeds(600) {
        let mut random = Rng::with_seed(seed);
        let pattern: String = (0..random.usize(1..5)).map(|_| pick(&mut random, PIECES)).collect();
        let mut args =
            vec!["-rn", pick(&mut random, &["-G", "-G", "-E", "-E", "-F"]), "-e", &pattern, "text"];
        args.extend(["-i", "-w", "-x", "-o"].into_iter().filter(|_| random.u8(..5) == 0));
        let locale = pick(&mut random, &LOCALES);
        let outcome = |mut command: std::process::Command| {
            without_warnings(run(command.args(&args).env("LC_ALL", locale)))
        };
        tally.compare(&(&args, locale), outcome(project.shim("grep")), || {
            outcome(project.command(&real))
        });
    }
    tally.check(60);
}

#[test]
fn random_commands_print_what_gnu_grep_does() {
    const FLAGS: &[&str] = &[
        "-n",
        "-n",
        "-l",
        "-L",
        "-c",
        "-i",
        "-w",
        "-x",
        "-v",
        "-o",
        "-q",
        "-s",
        "-h",
        "-H",
        "-b",
        "-Z",
        "-I",
        "-a",
        "-R",
        "-m1",
        "-A1",
        "-B1",
        "-C0",
        "-C2",
        "--no-group-separator",
        "--color",
        "--include=*.rs",
        "--include=*.{rs,txt}",
        "--include=[ab].*",
        "--include=src/*",
        "--exclude=*.txt",
        "--exclude=.*",
        "--exclude=deep",
        "--exclude-dir=deep/",
        "--exclude-dir=.*",
        "--exclude-dir=src",
        "--exclude-dir=src/deep",
        "-eplum",
    ];
    const PATHS: &[&str] = &[
        "",
        ".",
        "./",
        "src",
        "src//",
        "./src/deep",
        "linked out",
        "a.rs",
        "b.txt crlf.txt a.rs",
        "b.txt b.txt",
        "early.bin b.txt",
        "latin.c",
        "gone",
        "gone a.rs",
        "src/deep/skip.rs",
        "link.rs bom.txt wide.txt",
    ];
    let Some(real) = real_program("grep", "grep (GNU grep) 3.") else { return };
    let (project, mut tally) = (Project::awkward(), Tally::default());
    for seed in seeds(500) {
        let mut random = Rng::with_seed(seed);
        let mut args: Vec<_> = (0..random.usize(..5)).map(|_| pick(&mut random, FLAGS)).collect();
        args.extend([
            "-re",
            pick(
                &mut random,
                &["kiwi", "kiwi", "^kiwi", "kiwi$", r"fig\|plum", r"\bk\w*", "damson"],
            ),
        ]);
        let paths = pick(&mut random, PATHS);
        args.extend(paths.split_whitespace());
        let locale = pick(&mut random, &LOCALES);
        let has_context = args.iter().any(|arg| ["-A1", "-B1", "-C0", "-C2"].contains(arg));
        let is_ordered = paths.split(' ').all(|path| project.path("tree").join(path).is_file());
        // GNU grep loses its place in the context of a line that is not UTF-8.
        if has_context && locale != "C" {
            args.push("--exclude=latin.c");
        }
        let outcome = |mut command: std::process::Command| {
            let mut outcome = run(command.args(&args).env("LC_ALL", locale));
            if args.contains(&"-q") && outcome.status == 0 {
                outcome.stderr.clear();
            }
            if is_ordered {
                return outcome;
            }
            // After a binary file, a separator comes even before the first line.
            outcome.stdout = outcome.stdout.trim_start_matches("--\n").to_owned();
            outcome.in_any_order()
        };
        tally.compare(&(args.join(" "), locale), outcome(project.shim("grep")), || {
            outcome(project.command(&real))
        });
    }
    tally.check(85);
}

#[test]
fn a_late_nul_ends_the_lines_as_in_gnu_grep() {
    let Some(real) = real_program("grep", "grep (GNU grep) 3.") else { return };
    let project = Project::with_late_nul();
    for flags in ["-rn", "-rc", "-rI", "-rIc", "-rl", "-rIL"] {
        for args in [[flags, "kiwi"], [flags, "early"], [flags, "fig"]] {
            assert_eq!(
                run(project.shim("grep").args(args)),
                run(project.command(&real).args(args)),
                "{args:?}"
            );
        }
    }
}

#[test]
fn the_longest_match_is_printed_and_ignored_files_are_searched() {
    let project = Project::awkward();
    let outcome = run(project.shim("grep").args([
        "-roE",
        "ki|kiwi",
        "--include=*.log",
        "--include=HEAD",
        "--exclude-dir=[no]*",
    ]));
    assert_eq!(
        (outcome.status, &*outcome.stdout),
        (0, ".git/HEAD:kiwi\nrun.log:kiwi\nsrc/keep.log:kiwi\n")
    );
}

#[test]
fn what_is_not_served_is_handed_on() {
    let project = Project::awkward();
    for line in [
        "kiwi a.rs",
        "-rP kiwi",
        r"-r \(a\)\1",
        "-r --color=always kiwi",
        "-r kiwi -",
        "--version",
        "-rE (",
        "-r",
    ] {
        assert_eq!(run(project.shim("grep").args(line.split(' '))).status, HANDED_ON, "{line}");
    }
    let in_german = run(project.shim("grep").args(["-r", "kiwi"]).env("LANG", "de_DE.ISO-8859-1"));
    assert_eq!(in_german.status, HANDED_ON);
    let into_the_tree = run(project.command("/bin/sh").args(["-c", "grep -r kiwi . >found.txt"]));
    assert_eq!(into_the_tree.status, HANDED_ON);
}

#[test]
fn a_search_that_a_link_may_lead_to_its_own_output_is_handed_on() {
    let project = Project::empty();
    let output = project.path("output");
    let status = |flag| {
        let file = std::fs::File::create(&output).unwrap();
        project.shim("grep").args([flag, "kiwi"]).stdout(file).status().unwrap().code()
    };
    assert_eq!([status("-r"), status("-R")], [Some(1), Some(HANDED_ON)]);
    std::fs::hard_link(&output, project.path("tree/link")).unwrap();
    assert_eq!(status("-r"), Some(HANDED_ON));
}

#[test]
fn an_empty_path_and_a_full_disk_are_told_in_greps_words() {
    let project = Project::awkward();
    let empty = run(project.shim("grep").args(["-r", "kiwi", ""]));
    assert_eq!(empty.stderr, "grep: : No such file or directory\n");
    let full = std::fs::File::create("/dev/full").unwrap();
    let failed = run(project.shim("grep").args(["-r", "kiwi", "a.rs"]).stdout(full));
    assert_eq!(failed.stderr, "grep: write error: No space left on device\n");
}
