//! What users hide from models, in `.cursorignore` and its like.

use fossick::{
    AGENT_IGNORE_FILES, AgentIgnore, Config, Engine, Glob, Grep, ReadFile, Tools, read_file,
};
use fossick_testing::{has_git, has_links};
use serde_json::{Value, json};

use crate::{Answer, Project};

fn tools_with(project: &Project, agent_ignore: AgentIgnore) -> Tools {
    let config = Config { agent_ignore, ..Config::new(project.path("")) };
    Tools::new(Engine::with_config(config).unwrap())
}

/// Calls that do not name `src/drafts/merger.md`, but would show it, or suggest it.
fn calls(project: &Project) -> Vec<(&'static str, Value)> {
    vec![
        ("grep", json!({"pattern": "k.wi"})),
        ("grep", json!({"pattern": "k.wi", "path": "src", "no_ignore": true})),
        ("grep", json!({"pattern": "KIWI"})),
        ("grep", json!({"pattern": "k.wi", "glob": "src/draft[s]/*"})),
        ("grep", json!({"pattern": "k.wi", "glob": "MERGE*"})),
        ("glob", json!({"pattern": "**"})),
        ("glob", json!({"pattern": "*.md", "ignored": "mixed"})),
        ("glob", json!({"pattern": "src/drafts/*.md"})),
        ("glob", json!({"pattern": project.path("src/drafts/*")})),
        ("glob", json!({"pattern": "shortcut/*"})),
        ("read_file", json!({"path": "src"})),
        ("read_file", json!({"path": "MERGER.md"})),
        ("read_file", json!({"path": "src/draft/MERGER.md"})),
    ]
}

#[test]
fn no_call_shows_or_suggests_a_hidden_path_that_it_does_not_name() {
    for (number, name) in AGENT_IGNORE_FILES.into_iter().enumerate() {
        let (file, rule) =
            [("", "drafts/"), ("src/", "x\r/Drafts\r"), ("", "\u{feff}src/drafts\r\n")][number % 3];
        let files = [("src/drafts/merger.md", "kiwi"), ("src/a.c", "fig")];
        let project = if has_git() { Project::committed(&files) } else { Project::new(&files) };
        project.write(&format!("{file}{name}"), rule);
        project.write(".ignore", "!drafts\n!*.md");
        fossick_testing::link("src/drafts", project.path("shortcut"));
        for mode in [AgentIgnore::Skip, AgentIgnore::Deny] {
            let tools = tools_with(&project, mode);
            for (tool, arguments) in calls(&project) {
                let answer = Answer::from(tools.call(tool, &arguments));
                answer.lacks("merger").lacks("kiwi");
                assert!(!answer.data.to_string().contains("drafts"), "{arguments}");
                if !arguments.to_string().contains("drafts") {
                    answer.lacks("drafts");
                }
            }
        }
    }
}

#[test]
fn hidden_paths_are_counted_and_read_when_they_are_named() {
    let project = Project::new(&[
        (".cursorignore", "drafts/\n*.private\nall/**"),
        ("drafts/a.md", "kiwi"),
        ("drafts/b.private", "kiwi"),
        ("all/deep/c.md", "kiwi"),
        ("all/deep/e.private", "kiwi"),
        ("d.c", "fig"),
    ]);
    let inside = project.grep(json!({"pattern": "kiwi", "path": "all/deep"}));
    assert_eq!(inside.paths(), ["all/deep/c.md"]);
    let found = project.grep(json!({"pattern": "kiwi"}));
    found.says("Skipped 2 paths that the user hides from models, in .cursorignore or its like.");
    assert_eq!(found.data["skipped"], json!({"agent_ignored": 2}));
    let beside = "d.c\n1:fig\n\n[Skipped 2 paths that the user hides from models.]";
    assert_eq!(project.grep(json!({"pattern": "fig"})).text, beside);
    project.read(".").says("all/ (0 files)").says("Skipped 2 paths").lacks("drafts");

    assert_eq!(project.grep(json!({"pattern": "kiwi", "path": "drafts"})).paths(), ["drafts/a.md"]);
    let nested =
        project.grep(json!({"pattern": "kiwi", "path": [".", "all/deep", "drafts/b.private"]}));
    assert_eq!(nested.paths(), ["all/deep/c.md", "drafts/b.private"]);
    project.read("drafts").says("a.md").lacks("b.private");
    project.read("drafts/b.private").says("kiwi");
}

#[test]
fn a_host_can_turn_the_files_off_or_make_them_a_deny_list_and_typed_calls_must_ask() {
    let project = Project::new(&[
        ("src/.rooignore", "*\n!*/\n!*.c"),
        ("src/deep/a.md", "kiwi"),
        ("src/deep/b.c", "kiwi"),
    ]);
    let grep = json!({"pattern": "kiwi"});
    assert_eq!(tools_with(&project, AgentIgnore::Off).call("grep", &grep).summary, "Found 2 files");

    let skipping = tools_with(&project, AgentIgnore::Skip);
    assert_eq!(skipping.call("grep", &grep).summary, "Found 1 file");
    let engine = skipping.engine();
    assert_eq!(engine.grep(&Grep::new("kiwi")).unwrap().files.len(), 2);
    assert_eq!(engine.glob(&Glob::new("*.md")).unwrap().total, 1);
    assert!(read_file(engine, &ReadFile::new("src/deep")).unwrap().text.contains("a.md"));

    fossick_testing::link("src/deep/a.md", project.path("link"));
    let denying = tools_with(&project, AgentIgnore::Deny);
    let read = |path| Answer::from(denying.call("read_file", &json!({"path": path})));
    for path in ["src/deep/a.md", "src/deep/missing.md", "link", "src/deep/../deep/a.md"] {
        if path == "link" && !has_links() {
            continue;
        }
        assert_eq!(read(path).data["error"], "denied", "{path}");
    }
    read("src/deep/b.c").says("kiwi");
    read("src/deep").says("b.c").says("Skipped 1 denied path");
    assert_eq!(denying.engine().grep(&Grep::new("kiwi")).unwrap().files.len(), 1);
}

#[test]
fn each_agents_file_is_read_as_that_agent_reads_it() {
    let found = |files: &[(&str, &str)]| {
        let project =
            Project::new(&[files, &[("d/a", "kiwi"), ("d/b", "kiwi"), ("e", "kiwi")]].concat());
        project.grep(json!({"pattern": "kiwi"})).paths().join(" ")
    };
    assert_eq!(found(&[("d/.aiexclude", "\n")]), "e");
    assert_eq!(found(&[("d/.aiignore", "\n")]), "d/a d/b e");
    assert_eq!(
        found(&[(".clineignore", "!include gone\n!include more\n"), ("more", "a")]),
        "d/b e"
    );
    assert_eq!(found(&[(".cursorignore", "a\nb"), ("d/.cursorignore", "!a")]), "d/a e");
    assert_eq!(
        found(&[(".cursorignore", "a\nb"), ("d/.aiignore", "!a"), ("d/.rooignore", "!b")]),
        "e"
    );
    assert_eq!(found(&[(".cursorignore", "a"), ("d/.git/HEAD", "")]), "d/b e");
}

#[test]
fn the_files_above_a_root_hold_within_its_repository() {
    let project = Project::new(&[
        ("../.cursorignore", "b"),
        (".cursorignore", "pkg/a\npkg/"),
        ("pkg/a", "kiwi"),
        ("pkg/b", "kiwi"),
    ]);
    for agent_ignore in [AgentIgnore::Skip, AgentIgnore::Deny] {
        let config = Config { agent_ignore, ..Config::new(project.path("pkg")) };
        let tools = Tools::new(Engine::with_config(config).unwrap());
        assert_eq!(Answer::from(tools.call("grep", &json!({"pattern": "kiwi"}))).paths(), ["b"]);
    }
}

#[test]
fn a_file_that_cannot_be_used_hides_its_whole_directory_and_says_so() {
    if !has_links() {
        return;
    }
    let project = Project::new(&[("../rules", "a"), ("d/a", "kiwi"), ("e", "kiwi")]);
    fossick_testing::link("../../rules", project.path("d/.geminiignore"));
    let found = project.grep(json!({"pattern": "kiwi"}));
    assert_eq!(found.says("d/.geminiignore cannot be read").paths(), ["e"]);
    project.read("d").says("d/.geminiignore cannot be read");
}
