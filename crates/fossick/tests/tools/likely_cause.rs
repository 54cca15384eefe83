//! An empty answer names its likely cause, and no other answer is cluttered with skips.

use fossick_testing::has_links;
use serde_json::json;

use crate::Project;

#[test]
fn grep_says_which_pattern_would_have_matched() {
    let text = "fig\nPlum\ncafe\u{301}\nnaïve\nsrc/main.rs\npeel(x[0])\n";
    let project = Project::new(&[("a.txt", text)]);
    for (arguments, change) in [
        (json!({"pattern": r"fig\|pear"}), r"| unescaped, in place of \|"),
        (json!({"pattern": r"f\(i\|o\)g$"}), "(, | and ) unescaped"),
        (json!({"pattern": "plum"}), "ignore_case=true"),
        (json!({"pattern": "café"}), r"the other Unicode form, as the regex cafe\u{301}"),
        (json!({"pattern": "nai\u{308}ve"}), r"the other Unicode form, as the regex na\u{ef}ve"),
        (json!({"pattern": r"main\\.rs"}), r"one \ in place of each \\"),
        (json!({"pattern": r"src\\main"}), r"/ in place of \\"),
        (json!({"pattern": "peel(x[0])"}), "literal=true"),
        (json!({"pattern": "fig|pear", "literal": true}), "literal=false"),
        (json!({"pattern": r"fig[\s\S]*Plum"}), "multiline=true"),
        (json!({"pattern": "pee", "word": true}), "word=false"),
    ] {
        let found = project.grep(arguments);
        found.says(&format!("[With {change}, there are matches, as in a.txt.]"));
        assert!(found.paths().is_empty());
    }
    project.grep(json!({"pattern": r"cafe\u{301}"})).says("3:cafe");
    assert_eq!(project.grep(json!({"pattern": r"a\|b"})).text.lines().count(), 2);
    assert_eq!(
        project.grep(json!({"pattern": r"zz\|yy"})).text,
        "[No matches in 1 file searched.]"
    );
}

#[test]
fn glob_says_which_pattern_would_have_matched() {
    let names =
        ["PLAN.md", "src/a.ts", "lib/a.md", "src/UI/b.ts", "lib/deep/c.js", "cafe\u{301}.txt"];
    let project = Project::new(&names.map(|name| (name, "kiwi")));
    let mut cases = vec![
        ("**/plan.md", "With case ignored (ignore_case=true), it matches PLAN.md."),
        ("src/ui/*.ts", "With case ignored (ignore_case=true), it matches src/UI/b.ts."),
        ("café.*", "With the other Unicode form, it matches cafe\u{301}.txt."),
        ("srcc/*.ts", r#""srcc" does not exist. Did you mean "src"?"#),
        ("lib/a.ts", "The nearest names: src/a.ts."),
        ("lib/*.js", "The nearest names: lib/deep/c.js."),
        ("**/c.ts", "The nearest names: lib/deep/c.js."),
        ("deep/**", "The nearest names: lib/deep/."),
    ];
    if cfg!(unix) {
        cases.push((r"src\a.ts", r"With / in place of \, it matches src/a.ts."));
    }
    for (pattern, note) in cases {
        assert!(project.call("glob", json!({"pattern": pattern})).says(note).paths().is_empty());
    }
    assert_eq!(project.call("glob", json!({"pattern": "**/*.py"})).text, "[No files match.]");
    assert_eq!(project.call("glob", json!({"pattern": "plan.md", "-i": true})).text, "PLAN.md");
    project.call("glob", json!({"pattern": "*", "path": "deep"})).says("lib/deep");
}

#[test]
fn grep_says_why_its_path_or_its_glob_selected_nothing() {
    let project = Project::new(&[("src/a.ts", "kiwi")]);
    for (name, value, note) in [
        ("path", "lib/a.ts", "src/a.ts"),
        ("glob", "srcc/*.ts", r#"Did you mean "src"?"#),
        ("glob", "*.TS", "With case ignored, it matches src/a.ts."),
        ("glob", ".ts", "With *. before the extension, it matches src/a.ts."),
        ("glob", "ts", "With *. before the extension, it matches src/a.ts."),
        ("glob", "src", "It matches only directories: src/."),
    ] {
        project.grep(json!({"pattern": "kiwi", name: value})).says(note);
    }
    let other_type = project.grep(json!({"pattern": "kiwi", "glob": "*.ts", "type": "py"}));
    assert_eq!(other_type.text.lines().count(), 1, "{}", other_type.text);
}

#[test]
fn help_never_names_what_is_denied() {
    let files = [("hr/Plan.md", "Kiwi"), ("Pay.vault", "Kiwi"), (".gitignore", "hr/"), ("a", "")];
    let project = Project { deny: vec!["hr".into(), "*.vault".into()], ..Project::new(&files) };
    let mut answers = vec![project.grep(json!({"pattern": "kiwi"}))];
    for glob in ["plan.md", "hx/*.md", "pay.*", "h?", "x/Plan.md", "x/Pay.txt"] {
        answers.push(project.call("glob", json!({"pattern": glob})));
        answers.push(project.grep(json!({"pattern": "kiwi", "glob": glob.to_lowercase()})));
    }
    for answer in answers {
        let all = format!("{} {}", answer.text, answer.data);
        assert!(!["hr", "Plan", "vault", "With"].iter().any(|it| all.contains(it)), "{all}");
    }
}

#[test]
fn only_the_skips_that_could_matter_are_mentioned() {
    let project = Project::new(&[
        (".gitignore", "node_modules/\n*.log"),
        ("node_modules/m/i.js", "plum"),
        ("run.log", "plum"),
        ("a.ts", "kiwi"),
    ]);
    (0..9).for_each(|index| project.write(&format!("{index}.png"), "\0"));
    fossick_testing::link("a.ts", project.path("l"));
    assert_eq!(
        project.grep(json!({"pattern": "plum"})).text,
        "[No matches in 2 files searched.]\n\
        [Skipped ignored node_modules/; 1 ignored file. Use no_ignore=true to search them.]"
    );
    assert_eq!(project.grep(json!({"pattern": "kiwi"})).text, "a.ts\n1:kiwi");

    project.write("z.ts", "kiwi\0");
    project.write("z.db", "kiwi\0");
    project.grep(json!({"pattern": "kiwi"})).says("Skipped 1 binary file: z.ts.");
    project.grep(json!({"pattern": "plum"})).says("Skipped 2 binary files: z.ts, z.db.");
}

#[test]
fn glob_names_the_links_that_match() {
    if !has_links() {
        return;
    }
    let project = Project::new(&[("AGENTS.md", "")]);
    for link in ["RULES.md", "other"] {
        fossick_testing::link("AGENTS.md", project.path(link));
    }
    assert_eq!(
        project.call("glob", json!({"pattern": "*.md"})).text,
        "AGENTS.md\n\n[Symbolic links that match: RULES.md.]"
    );
}
