//! Inputs on which a search tool can wrongly find nothing.

use std::time::Duration;

use fossick::CallOptions;
use fossick_testing::has_links;
use serde_json::json;

use crate::{Answer, Project};

#[test]
fn a_glob_is_relative_to_path() {
    let found = Project::new(&[("proj/lib/a.py", "kiwi")])
        .grep(json!({"pattern": "kiwi", "path": "proj", "glob": "lib/*.py"}));
    assert_eq!(found.text, "proj/lib/a.py\n1:kiwi");
}

#[test]
fn brackets_spaces_and_braces_in_names_can_be_globbed() {
    let names = [
        "web/[sku]/(cart)/view.tsx",
        "web/a.ts",
        "n/tide table.md",
        "n/{v} log.md",
        "n/a,b.txt",
        "b.txt",
    ];
    let project = Project::new(&names.map(|name| (name, "")));
    let globs = ["web/[sku]/(cart)/**", "web/[ab].ts", "n/*tide table*", r"n/\{v\}*", "n/a,b.txt"];
    for (glob, name) in
        globs.into_iter().zip(names).filter(|(glob, _)| cfg!(unix) || !glob.contains('\\'))
    {
        assert_eq!(project.call("glob", json!({"pattern": glob})).text, name);
    }
}

#[test]
fn several_globs_can_be_written_in_several_ways() {
    let project = Project::new(&[("a.toml", "kiwi"), ("b.ini", "kiwi"), ("c.md", "kiwi")]);
    let lists = [json!(["*.toml", "*.ini"]), json!(r#"["*.toml","*.ini"]"#)];
    let texts = ["*.{toml,ini}", "*.toml,*.ini", "*.toml, *.{ini,cfg}", "*,!*.md"].map(Into::into);
    for glob in lists.into_iter().chain(texts) {
        assert_eq!(
            project.grep(json!({"pattern": "kiwi", "glob": glob})).paths(),
            ["a.toml", "b.ini"]
        );
        assert_eq!(
            project.call("glob", json!({"pattern": glob, "sort": "path"})).paths(),
            ["a.toml", "b.ini"]
        );
    }
}

#[test]
fn hidden_files_are_found() {
    let project = Project::new(&[(".ci/jobs/lint.yml", "kiwi")]);
    assert_eq!(project.call("glob", json!({"pattern": "**/*.yml"})).paths(), [".ci/jobs/lint.yml"]);
    assert_eq!(project.grep(json!({"pattern": "kiwi"})).paths(), [".ci/jobs/lint.yml"]);
}

#[test]
fn an_ignored_file_is_marked_by_glob_searched_when_named_and_otherwise_explained() {
    let project = Project::new(&[(".gitignore", "out/"), ("out/app.js", "kiwi")]);
    let listed = project.call("glob", json!({"pattern": "out/app.js"}));
    assert_eq!(
        (&*listed.text, &listed.data["files"][0]["ignored"]),
        ("out/app.js (ignored)", &json!(true))
    );
    assert_eq!(project.grep(json!({"pattern": "kiwi", "path": "out"})).text, "out/app.js\n1:kiwi");
    let found = project.grep(json!({"pattern": "kiwi"}));
    assert_eq!(
        found.says("No matches in 1 file").says("no_ignore").data["skipped"],
        json!({"ignored": 1})
    );
    assert_eq!(project.grep(json!({"pattern": "kiwi", "no_ignore": true})).paths(), ["out/app.js"]);
}

#[test]
fn a_link_is_followed_only_in_a_literal_prefix() {
    if !has_links() {
        return;
    }
    let project = Project::new(&[("store/a.md", ""), ("view/x", "")]);
    fossick_testing::link("../store", project.path("view/l"));
    assert_eq!(project.call("glob", json!({"pattern": "view/l/*.md"})).paths(), ["view/l/a.md"]);
    assert!(
        project
            .call("glob", json!({"pattern": "view/**/*.md"}))
            .says("1 symbolic link")
            .paths()
            .is_empty()
    );
}

#[test]
fn a_binary_file_is_named_when_skipped_and_searched_when_named() {
    let project = Project::new(&[("k.ts", "kiwi\nsep='\0'\n")]);
    assert!(project.grep(json!({"pattern": "kiwi"})).says("binary file: k.ts").paths().is_empty());
    project
        .grep(json!({"pattern": "kiwi", "path": "k.ts", "-A": 1}))
        .says("k.ts\n1:kiwi\n2-sep='\\x00'\n");
}

#[test]
fn crlf_is_a_line_end() {
    let project = Project::new(&[("w.txt", "kiwi\r\nfig\r\n")]);
    assert_eq!(project.grep(json!({"pattern": "^kiwi$"})).text, "w.txt\n1:kiwi");
    for pattern in [r"kiwi\nfig", "kiwi.fig"] {
        assert_eq!(
            project.grep(json!({"pattern": pattern, "multiline": true})).text,
            "w.txt\n1:kiwi\n2:fig"
        );
    }
}

#[test]
fn a_legacy_encoding_is_pointed_out_and_can_be_named() {
    let project = Project::new(&[]);
    project.write("g.c", b"// \xB3\xB1\xCF\xAB");
    project.grep(json!({"pattern": "潮汐"})).says("not valid UTF-8").says("encoding");
    assert_eq!(project.grep(json!({"pattern": "潮汐", "encoding": "gbk"})).text, "g.c\n1:// 潮汐");
}

#[test]
fn a_bad_regex_offers_its_fix() {
    let project = Project::new(&[("a.js", "peel(1)")]);
    assert_eq!(
        project.grep(json!({"pattern": "peel("})).says(r"\(").says("literal").data["error"],
        "invalid_pattern"
    );
    assert_eq!(project.grep(json!({"pattern": "peel(", "literal": true})).paths(), ["a.js"]);
}

#[test]
fn an_offset_past_the_end_is_not_no_matches() {
    let project = Project::new(&[("a", "kiwi\nkiwi\nkiwi")]);
    assert_eq!(
        project.grep(json!({"pattern": "kiwi", "offset": 9})).text,
        "[There are 3 lines in all; offset 9 is past the end.]"
    );
    project
        .call("glob", json!({"pattern": "*", "offset": 1}))
        .says("is 1 file in all; offset 1 is past the end");
}

#[test]
fn a_filter_that_selects_no_file_says_so() {
    let project = Project::new(&[("ui/a.ts", "kiwi")]);
    project
        .grep(json!({"pattern": "kiwi", "glob": "uii/*.ts"}))
        .says("uii/*.ts")
        .says("selected no file");
    project.grep(json!({"pattern": "kiwi", "type": "py"})).says("selected no file");
}

#[test]
#[cfg(target_os = "linux")]
fn an_unreadable_file_is_noted_beside_the_other_matches() {
    // Not even root can read the start of this file.
    let project = Project::new(&[("a", "kiwi")]);
    let config = fossick::Config {
        allow: vec!["/proc/self".into()],
        ..fossick::Config::new(project.path(""))
    };
    let tools = fossick::Tools::new(fossick::Engine::with_config(config).unwrap());
    let found = Answer::from(
        tools.call("grep", &json!({"pattern": "kiwi", "path": ["/proc/self/mem", "a"]})),
    );
    assert_eq!(found.says("1 unreadable path: /proc/self/mem").paths(), ["a"]);
}

#[test]
fn a_timeout_is_not_no_matches() {
    let options = CallOptions { timeout: Some(Duration::ZERO), ..CallOptions::default() };
    for tool in ["grep", "glob"] {
        let answer = Answer::from(Project::new(&[]).tools().call_with(
            tool,
            &json!({"pattern": "a"}),
            &options,
        ));
        assert_eq!(answer.says("did not finish").data["error"], "timeout");
    }
}
