//! What is kept from models is the same cold, warm and watched, and follows every change.

use std::fs;

use fossick_testing::has_links;

use super::modes::{Counts, Modes, can_cache};
use super::tree::{Tree, by_path, listed, paths, within};
use crate::{AgentIgnore, Config, Glob, Grep, SkipReason};

const FILES: [(&str, &str); 4] =
    [("a/b/c/hit", "kiwi"), ("a/b/c/other", "fig"), ("a/b/d/other", "fig"), ("e/hit", "kiwi")];

fn for_model(request: Grep) -> Grep {
    Grep { skip_agent_ignored: true, skip_secrets: true, ..request }
}

#[test]
fn agents_files_hide_the_same_in_every_mode_and_only_from_those_who_ask() {
    let rules = [(".cursorignore", "d/"), ("a/b/.aiignore", "hit")];
    let tree = Tree::new(&[&FILES[..], &rules].concat());
    let modes = tree.modes();
    for no_ignore in [false, true] {
        let found = modes.grep(&for_model(Grep { no_ignore, ..Grep::new("kiwi") })).unwrap();
        assert_eq!(paths(&found), ["e/hit"]);
        assert_eq!(found.report.skipped.count(SkipReason::AgentIgnored), 2);
        assert_eq!(found.report.skipped.examples(SkipReason::AgentIgnored).count(), 0);
        assert_eq!(modes.grep(&Grep { no_ignore, ..Grep::new("kiwi") }).unwrap().files.len(), 2);
    }
    assert!(modes.grep(&for_model(within(&["a/b/c"], "kiwi"))).unwrap().files.is_empty());
    let glob = Glob { skip_agent_ignored: true, ..by_path(&["other"]) };
    assert_eq!(listed(&modes, &glob), ["a/b/c/other"]);

    let denying = Modes::new(Config { agent_ignore: AgentIgnore::Deny, ..tree.config() });
    let found = denying.grep(&Grep { globs: vec!["h*".into()], ..Grep::new("kiwi") }).unwrap();
    assert_eq!(paths(&found), ["e/hit"]);
    assert_eq!(found.report.skipped.count(SkipReason::Denied), 2);
}

#[test]
fn a_cached_engine_follows_each_change_to_the_rules_and_the_links() {
    let changes: [fn(&Tree); 8] = [
        |tree| tree.write(".cursorignore", "other"),
        |tree| tree.write(".cursorignore", "hit\n#longer"),
        |tree| fs::remove_file(tree.path(".cursorignore")).unwrap(),
        |tree| tree.write("a/b/c/.aiexclude", ""),
        |tree| tree.write("a/b/c/.aiexclude", "nothing"),
        |tree| tree.link("a/.env", "b/c/hit"),
        |tree| tree.link("a/b/d/.env", "../c/other"),
        |tree| assert_eq!(fs::remove_file(tree.path("a/.env")).is_ok(), has_links()),
    ];
    for watch in [false, true] {
        let tree = Tree::new(&FILES);
        let (cached, _) = Counts::engine(&Config { watch, cache_bytes: 1 << 28, ..tree.config() });
        for (number, change) in changes.iter().enumerate() {
            change(&tree);
            for _ in 0..2 {
                for request in [Grep::new("nowhere"), Grep::new("kiwi"), within(&["a/b"], "kiwi")] {
                    let request = for_model(request);
                    assert_eq!(cached.grep(&request), tree.engine().grep(&request), "{number}");
                }
                cached.warm(None, None).unwrap();
            }
        }
    }
}

#[test]
fn an_lfs_pointer_is_reported_even_if_the_index_rules_it_out() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    let tree = Tree::new(&[("a/b/rows.csv", pointer), ("c", "fig")]);
    let (engine, counts) = Counts::engine(&Config { cache_bytes: 1 << 28, ..tree.config() });
    engine.warm(None, None).unwrap();
    let (found, opened, _) = counts.of(|| engine.grep(&Grep::new("kiwi")).unwrap());
    let pointers = found.report.skipped.lfs_pointers();
    assert!(pointers.iter().map(|(path, _)| path).eq(["a/b/rows.csv"]));
    assert_eq!(opened, if can_cache(engine.root()) { 1 } else { 2 });
}
