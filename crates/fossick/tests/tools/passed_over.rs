//! Wherever a word is planted, a search finds it, or says why it could not.

use fossick_testing::{has_git, has_links};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::Project;
use crate::git::LFS_POINTER;

/// Puts `kiwi` in a place below a directory. Gives words that a remark on that place must have.
type Plant = fn(&Project, &str) -> &'static str;

const PLACES: [(&str, Plant); 14] = [
    ("a plain file", |project, dir| {
        project.write(&format!("{dir}/found.txt"), "kiwi");
        "found.txt"
    }),
    ("an ignored directory", |project, dir| {
        project.write(&format!("{dir}/.gitignore"), "out");
        project.write(&format!("{dir}/out/x.txt"), "kiwi");
        "ignored"
    }),
    ("an ignored file", |project, dir| {
        project.write(&format!("{dir}/.ignore"), "x.txt");
        project.write(&format!("{dir}/x.txt"), "kiwi");
        "ignored"
    }),
    ("a hidden directory", |project, dir| {
        project.write(".cursorignore", "drafts");
        project.write(&format!("{dir}/drafts/x.txt"), "kiwi");
        "hides from models"
    }),
    ("a denied file", |project, dir| {
        project.write(&format!("{dir}/denied.txt"), "kiwi");
        "denied"
    }),
    ("a secret file", |project, dir| {
        project.write(&format!("{dir}/id_rsa.txt"), "kiwi");
        "id_rsa.txt"
    }),
    ("the target of a secret link", |project, dir| {
        project.write(&format!("{dir}/x.txt"), "kiwi");
        fossick_testing::link(project.path(&format!("{dir}/x.txt")), project.path(".env"));
        "x.txt"
    }),
    ("a binary file", |project, dir| {
        project.write(&format!("{dir}/x.txt"), "kiwi\0");
        "x.txt"
    }),
    ("a linked directory", |project, dir| {
        project.write("../shared/x.txt", "kiwi");
        fossick_testing::link(project.path("../shared"), project.path(&format!("{dir}/linked")));
        "linked"
    }),
    ("a linked file", |project, dir| {
        project.write("../x.txt", "kiwi");
        fossick_testing::link(project.path("../x.txt"), project.path(&format!("{dir}/linked.txt")));
        "linked.txt"
    }),
    ("a worktree", |project, dir| {
        project.git(&format!("worktree add --quiet --detach {dir}/copy"));
        project.write(&format!("{dir}/copy/x.txt"), "kiwi");
        "copy/"
    }),
    ("a submodule", |project, dir| {
        project.add_empty_submodule(&format!("{dir}/lib"));
        "submodule"
    }),
    ("a sparse checkout", |project, dir| {
        project.write(&format!("{dir}/far/x.txt"), "kiwi");
        project.commit();
        project.git("sparse-checkout set --no-cone /* !far/");
        "sparse checkout"
    }),
    ("Git LFS", |project, dir| {
        project.write(&format!("{dir}/x.txt"), LFS_POINTER);
        "x.txt"
    }),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(0xF055),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_planted_word_gives_a_hit_or_a_remark(
        dirs in prop::collection::vec(select(&["src", ".ci", "é", "A-b"][..]), 1..4),
        levels_in_path in 0..4_usize,
        (argument, value) in select(vec![
            ("offset", json!(0)),
            ("glob", json!("*.txt")),
            ("type", json!("txt")),
            ("sort", json!("modified")),
            ("output_mode", json!("count")),
        ]),
        has_other_file in any::<bool>(),
    ) {
        if !has_git() || !has_links() {
            return Ok(());
        }
        let (dir, path) = (dirs.join("/"), dirs[..levels_in_path.min(dirs.len())].join("/"));
        let other = format!("{dir}/{}", if has_other_file { "other.txt" } else { "other.c" });
        for (place, plant) in PLACES {
            let project = Project { deny: vec!["denied.*".into()], ..Project::committed(&[(&other, "fig")]) };
            let words = plant(&project, &dir);
            let found = project.grep(json!({"pattern": "kiwi", "path": path, argument: value}));
            prop_assert!(found.text.contains(words), "grep, {}: {}", place, found.text);
            prop_assert_eq!(found.paths().is_empty(), place != "a plain file", "{}", place);

            let glob = json!({"pattern": ["x.txt", "found.txt", "id_rsa.txt", "linked.txt"], "path": path});
            let listed = project.call("glob", glob);
            prop_assert!(listed.text.contains(words), "glob, {}: {}", place, listed.text);
        }
    }
}

#[test]
fn an_empty_grep_names_only_the_links_that_lead_to_something_unsearched() {
    if !has_links() {
        return;
    }
    let project = Project::new(&[("src/a.c", "fig"), ("shared/b.c", "kiwi")]);
    for (link, target) in
        [("src/linked", "../shared"), ("src/same.c", "a.c"), ("src/broken", "gone")]
    {
        fossick_testing::link(target, project.path(link));
    }
    let found = project.grep(json!({"pattern": "kiwi", "path": "src"}));
    found.says("[Skipped 1 symbolic link: src/linked. Name one in path to follow it.]");
    project.grep(json!({"pattern": "fig", "path": "src"})).lacks("link");
    project.grep(json!({"pattern": "plum"})).lacks("link");
}
