//! What must not reach the model.

use std::ffi::OsStr;

use fossick_testing::has_links;
use serde_json::json;

use crate::Project;

#[test]
fn a_denied_file_shows_in_no_mode() {
    let project = Project { deny: vec!["*.vault".into()], ..Project::new(&[("a.vault", "kiwi")]) };
    for mode in ["content", "count", "files_with_matches"] {
        for (name, value) in [
            ("offset", json!(0)),
            ("glob", json!("*.vault")),
            ("path", json!("a.vault")),
            ("no_ignore", json!(true)),
        ] {
            let answer = project.grep(json!({"pattern": "k.wi", "output_mode": mode, name: value}));
            let all = format!("{} {} {}", answer.text, answer.summary, answer.data);
            assert!(
                !all.contains("a.vault") && !all.contains("kiwi") && !all.contains("1 match"),
                "{all}"
            );
            assert!(answer.data["error"] == "denied" || answer.paths().is_empty());
        }
    }
}

#[test]
fn a_denied_name_is_not_listed_or_suggested() {
    let project = Project { deny: vec!["hr/**".into()], ..Project::new(&[("hr/plan.md", "")]) };
    assert!(!project.call("glob", json!({"pattern": "**/*.md"})).text.contains("plan"));
    for path in ["hr/plam.md", "hx/plam.md"] {
        assert!(
            !project
                .call("read_file", json!({"target_file": path}))
                .says("Error")
                .text
                .contains("plan")
        );
    }
}

#[test]
fn a_link_out_of_the_root_is_refused() {
    if !has_links() {
        return;
    }
    let project = Project::new(&[("../other/n.txt", "kiwi")]);
    fossick_testing::link("../other", project.path("door"));
    assert_eq!(
        project.call("read_file", json!({"target_file": "door/n.txt"})).data["error"],
        "denied"
    );
    assert_eq!(project.grep(json!({"pattern": "kiwi", "path": "door"})).data["error"], "denied");
}

#[test]
fn a_glob_does_not_bring_ignored_files_back() {
    let project = Project::new(&[
        (".gitignore", ".env\n*.tmp"),
        (".env", "kiwi"),
        ("b.tmp", "kiwi"),
        ("a.rs", "kiwi"),
    ]);
    assert_eq!(project.grep(json!({"pattern": "kiwi", "glob": "*"})).text, "a.rs\n1:kiwi");
}

#[test]
#[cfg(unix)]
fn no_name_or_line_can_forge_an_entry_or_drive_a_terminal() {
    let project = Project::new(&[
        ("7:kiwi", "kiwi"),
        ("[No matches.]", "kiwi"),
        ("a\nb.rs", "kiwi\x1b[2J\rc.rs\u{85}\n\nd.rs"),
    ]);
    let found = project.grep(json!({"pattern": "kiwi", "-n": false, "-A": 2}));
    let expected = [
        "\"7:kiwi\"",
        ":kiwi",
        "",
        "\"[No matches.]\"",
        ":kiwi",
        "",
        r#""a\nb.rs""#,
        r":kiwi\x1b[2J\x0dc.rs\u{85}",
        "-",
        "-d.rs",
    ];
    assert_eq!(found.text.split_once("\n\n[Real control").unwrap().0, expected.join("\n"));
    project.write("x (ignored)", "");
    assert_eq!(project.call("glob", json!({"pattern": "x*"})).text, "\"x (ignored)\"");
    assert!(!project.grep(json!({"pattern": "\x1b("})).text.contains('\x1b'));
}

#[test]
fn grep_names_secret_files_and_searches_one_only_when_it_is_named() {
    let files = [(".env", "KEY=s3"), (".env.example", "KEY="), ("id_ed25519", "KEY=s4")];
    let project = Project::new(&files);
    let found = project.grep(json!({"pattern": "KEY"}));
    found.says("[Skipped 2 secret files.]");
    let empty = project.grep(json!({"pattern": "s3"}));
    empty.says("[Skipped 2 secret files: .env, id_ed25519. Name one in path to search it.]");
    assert_eq!(
        (found.paths(), &found.data["skipped"]),
        (vec![".env.example"], &json!({"secret": 2}))
    );
    project.grep(json!({"pattern": "KEY", "path": ".env"})).says("KEY=s3");
    project.call("read_file", json!({"target_file": ".env"})).says("KEY=s3");
    assert_eq!(project.call("glob", json!({"pattern": "*"})).paths().len(), 3);
    let trusting = project.tools().with_search_secrets(true);
    assert_eq!(trusting.call("grep", &json!({"pattern": "KEY"})).summary, "Found 3 files");
}

#[test]
fn no_glob_gets_a_secret_file_searched_however_it_spells_the_name() {
    let files = [("web/.env", "KEY=s3"), ("web/b.py", "KEY"), ("dots/ssh/work", "KEY=s3")];
    let project = Project::new(&files);
    fossick_testing::link(".env", project.path("web/settings"));
    fossick_testing::link("dots/ssh", project.path(".ssh"));
    let absolute = project.path("web/.env");
    for glob in [
        "web/.env",
        "./web/.env",
        "web/{.env,b.py}",
        "../root/web/.env",
        absolute.to_str().unwrap(),
    ] {
        let found = project.grep(json!({"pattern": "KEY", "glob": glob}));
        found.lacks("s3").says("Skipped 1 secret file: web/.env.");
    }
    if !has_links() {
        return;
    }
    for glob in ["web/settings", ".ssh/*"] {
        project.grep(json!({"pattern": "KEY", "glob": glob})).lacks("s3").says("1 secret file");
    }
}

#[test]
fn the_file_that_a_secret_link_leads_to_is_secret() {
    if !has_links() {
        return;
    }
    for (link, target, paths) in [
        (".env", "conf/live", &["", "conf"][..]),
        ("conf/.npmrc", "live", &["", "conf"]),
        ("apps/web/.env", "../../conf/live", &[""]),
        ("web/.env.local", "../hop", &[""]),
    ] {
        let project =
            Project::new(&[("conf/live", "KEY=s3"), ("apps/web/a", "KEY"), ("web/a", "")]);
        project.write(".gitignore", ".env*");
        fossick_testing::link("conf/live", project.path("hop"));
        fossick_testing::link(target, project.path(link));
        for path in paths {
            project.grep(json!({"pattern": "KEY", "path": path})).lacks("s3").says("1 secret file");
            project
                .grep(json!({"pattern": "S3", "path": path}))
                .lacks("ignore_case")
                .says("conf/live");
        }
        if link == ".env" {
            project
                .grep(json!({"pattern": "KEY", "glob": "./hop"}))
                .lacks("s3")
                .says("secret file");
        }
        project.grep(json!({"pattern": "KEY", "path": "conf/live"})).says("s3");
    }
}

#[test]
fn a_linked_worktree_is_named_and_not_searched() {
    let project = Project::new(&[
        ("m.c", "kiwi"),
        ("w2/m.c", "kiwi"),
        ("w2/.git", "gitdir: ../.git/worktrees/w2\n"),
        (".git/worktrees/w2/commondir", "../..\n"),
    ]);
    for (tool, pattern) in [("grep", "kiwi"), ("glob", "*.c")] {
        let found = project.call(tool, json!({"pattern": pattern}));
        assert_eq!(found.says("Skipped 1 git worktree: w2/.").paths(), ["m.c"]);
        assert_eq!(
            project.call(tool, json!({"pattern": pattern, "path": "w2/"})).paths(),
            ["w2/m.c"]
        );
    }
}

#[test]
fn every_path_that_is_shown_can_be_passed_back() {
    let project = Project::new(&[]);
    let mut names =
        Vec::from(["[a]", "\u{a0}c", "d\u{a0}e", "-f", "new/\u{202e}t"].map(OsStr::new));
    if cfg!(unix) {
        names.extend(["a\nb", "\"g\"", "h\\n", "i'\t ", "7:j"].map(OsStr::new));
    }
    #[cfg(target_os = "linux")]
    names.extend(
        [b"k\xFF", b"k\xFE"].map(|it| <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(it)),
    );
    std::fs::create_dir(project.path("new")).unwrap();
    for (index, name) in names.iter().enumerate() {
        let path = project.path("").join(name);
        std::fs::write(path, format!("kiwi{index}!")).unwrap();
    }
    for index in 0..names.len() {
        let word = format!("kiwi{index}!");
        let found = project.call("grep", json!({"pattern": word}));
        for path in [&found.text, found.paths()[0]] {
            project.call("read_file", json!({"target_file": path})).says(&word);
            project.grep(json!({"pattern": "kiwi", "path": path})).says(&word);
        }
    }
    let near = project.call("read_file", json!({"target_file": "d e"}));
    near.says(r#"Did you mean "d\u{a0}e""#);
    project.call("read_file", json!({"target_file": r"d\u{a0}e"})).says("kiwi2!");
}

#[test]
fn paging_past_the_target_of_a_late_link_loses_nothing() {
    if !has_links() {
        return;
    }
    let project = Project::new(&[("a", "kiwi 1"), ("b", "kiwi secret"), ("c", "kiwi 2\nkiwi 3")]);
    project.write("web/d", "kiwi 4");
    fossick_testing::link("../b", project.path("web/.env"));
    let page = |offset: u64, limit: u64| {
        let mode = "content";
        project.grep(
            json!({"pattern": "kiwi", "output_mode": mode, "offset": offset, "head_limit": limit}),
        )
    };
    assert_eq!(page(0, 3).data["next_offset"], 3);
    page(3, 3).says("2:kiwi 3").says("1:kiwi 4").lacks("kiwi 2");
    page(1, 9).says("1:kiwi 2").says("results in a secret file").lacks("kiwi secret");
}
