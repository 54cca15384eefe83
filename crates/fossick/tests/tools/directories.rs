//! `read_file` on a directory.

use fossick::{Budget, Config, Engine, Tools};
use serde_json::json;

use crate::{Answer, Project};

#[test]
fn subdirectories_come_first_with_their_counts_and_ignored_ones_are_not_entered() {
    let project = Project::new(&[
        (".gitignore", "out/\n*.log\n"),
        ("a.log", ""),
        ("big", &"x".repeat(4210)),
        ("out/a.js", ""),
        ("src/a.rs", ""),
        ("src/deep/b.rs", ""),
        ("src/c.log", ""),
        ("src-old/a.rs", ""),
    ]);
    std::fs::create_dir(project.path("empty")).unwrap();
    let listed = project.call("read_file", json!({"target_file": "."}));
    let expected = [
        "empty/ (0 files)",
        "out/ (ignored)",
        "src/ (2 files)",
        "src-old/ (1 file)",
        ".gitignore (11 B)",
        "a.log (0 B, ignored)",
        "big (4.2 KB)",
    ];
    assert_eq!(listed.text, expected.join("\n"));
    assert_eq!((&listed.data["kind"], &*listed.summary), (&json!("directory"), "Listed 7 paths"));
    assert_eq!(listed.data["entries"][1], json!({"name": "out", "is_dir": true, "ignored": true}));

    let read = |path: &str| project.call("read_file", json!({"target_file": path})).text;
    assert_eq!(read(""), listed.text);
    assert_eq!(read("src/"), "deep/ (1 file)\na.rs (0 B)\nc.log (0 B, ignored)");
    assert_eq!(read(project.path("src").to_str().unwrap()), read("src/../src"));
    assert_eq!(read("out"), "a.js (0 B)");
    assert_eq!(read("empty"), "[The directory is empty.]");
}

#[test]
fn what_the_host_denies_or_excludes_is_neither_named_nor_counted_as_a_file() {
    let files = [("d/k.pem", ""), ("d/a", ""), ("vault/a", ""), ("junk/a", ""), ("z.pem", "")];
    let project = Project::new(&files);
    let config = Config {
        deny: vec!["*.pem".into(), "vault".into()],
        exclude: vec!["junk".into()],
        ..Config::new(project.path(""))
    };
    let tools = Tools::new(Engine::with_config(config).unwrap());
    let read = |path| Answer::from(tools.call("read_file", &json!({"target_file": path})));
    assert_eq!(
        read(".").text,
        "d/ (1 file)\n\n[Skipped 1 excluded path.]\n[Skipped 2 denied paths.]"
    );
    assert_eq!(read("junk").text, "a (0 B)");
    for path in ["vault", ".."] {
        assert_eq!(read(path).data["error"], "denied");
    }
}

#[test]
fn a_long_listing_is_paged_within_the_budget() {
    let project = Project::new(&[]);
    let names: Vec<_> = (0..600).map(|number| format!("file-{number:03}")).collect();
    names.iter().for_each(|name| project.write(name, ""));
    let tools = project.tools().with_budget(Budget { chars: 3000, ..Budget::default() });
    let (mut seen, mut offset) = (Vec::new(), json!(1));
    while !offset.is_null() {
        let page = Answer::from(tools.call("read_file", &json!({"path": ".", "offset": offset})));
        assert!(page.text.len() <= 3000);
        offset = page.data["next_offset"].clone();
        assert_eq!(page.data["end"] == "limit", page.text.contains(&format!("offset={offset}")));
        seen.extend(page.data["entries"].as_array().unwrap().iter().map(|it| it["name"].clone()));
    }
    assert_eq!(json!(seen), json!(names));
    let read = |offset: i64| project.call("read_file", json!({"path": ".", "offset": offset}));
    assert_eq!(read(-1).text, "file-599 (0 B)");
    read(601).says("has 600 paths; offset 601 is past the end");
}

#[cfg(unix)]
#[test]
fn a_link_is_not_followed_and_no_name_can_forge_an_entry() {
    let project = Project::new(&[("../outside/secret", ""), ("d/a\nb", "")]);
    fossick_testing::link("../../outside", project.path("d/way"));
    fossick_testing::link("d", project.path("alias"));
    for path in ["d", "alias"] {
        let listed = project.call("read_file", json!({"target_file": path}));
        assert_eq!(listed.text, "\"a\\nb\" (0 B)\nway (link)");
    }
    assert_eq!(project.call("read_file", json!({"path": "d/way"})).data["error"], "denied");
}

#[test]
fn a_chain_of_single_directories_is_one_entry_and_one_level() {
    let project = Project::new(&[
        (".gitignore", "out/\n"),
        ("main/java/net/Boat.java", ""),
        ("main/java/net/dock/Dock.java", ""),
        ("web/app/a.js", ""),
        ("web/out/a.js", ""),
    ]);
    std::fs::create_dir_all(project.path("empty/too")).unwrap();
    let list = |depth| project.call("read_file", json!({"target_file": ".", "depth": depth}));
    assert_eq!(
        list(1).text,
        "empty/too/ (0 files)\nmain/java/net/ (2 files)\nweb/ (1 file)\n.gitignore (5 B)"
    );
    let expected = [
        "empty/too/ (0 files)",
        "main/java/net/ (2 files)",
        "  dock/ (1 file)",
        "  Boat.java (0 B)",
        "web/ (1 file)",
        "  app/ (1 file)",
        "  out/ (ignored)",
        ".gitignore (5 B)",
    ];
    assert_eq!(list(2).text, expected.join("\n"));
    assert_eq!(list(2).data["entries"][3]["name"], "main/java/net/Boat.java");
    list(99).says("  dock/ (1 file)\n    Dock.java (0 B)\n").says("  out/ (ignored)\n.git");
}

#[test]
fn pages_of_several_levels_add_up_and_name_each_path_in_full_where_its_directory_is_not_shown() {
    let files = ["a/1", "a/2", "b/1", "b/2", "c/1", "c/2", "d"].map(|path| (path, ""));
    let project = Project::new(&files);
    let page = |offset| {
        project.call(
            "read_file",
            json!({"target_file": ".", "depth": 2, "offset": offset, "limit": 2}),
        )
    };
    page(1).says("[Showing paths 1-2 of at least 6. To go on, use depth=2 and offset=3.]");
    assert!(page(3).text.starts_with("a/2 (0 B)\nb/ (2 files)\n\n"));
    let (mut names, mut next) = (Vec::new(), Some(1));
    while let Some(offset) = next {
        let data = page(offset).data;
        names.extend(data["entries"].as_array().unwrap().iter().map(|it| it["name"].clone()));
        next = data["next_offset"].as_i64();
    }
    assert_eq!(names, ["a", "a/1", "a/2", "b", "b/1", "b/2", "c", "c/1", "c/2", "d"]);
    assert_eq!(page(-2).text, "c/2 (0 B)\nd (0 B)");
}

#[test]
fn no_level_names_what_is_denied_or_hidden_from_models() {
    let mut project = Project::new(&[
        (".cursorignore", "plans/\n"),
        ("a/vault/key", ""),
        ("a/open/x", ""),
        ("b/plans/x", ""),
    ]);
    project.deny = vec!["vault".into()];
    for depth in [1, 9] {
        let listed = project.call("read_file", json!({"target_file": ".", "depth": depth}));
        listed.says("a/ (1 file)").lacks("vault").lacks("plans");
    }
    let file = project.call("read_file", json!({"target_file": "a/open/x", "depth": 2}));
    file.says("depth had no effect");
}
