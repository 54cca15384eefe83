//! With `watch`, a call touches only its candidates and what has changed.

use std::fs;
use std::io::Write;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::cache::warmed;
use super::modes::Counts;
use super::tree::{Tree, paths};
use crate::{Config, Engine, Grep};

/// A watched engine on ten directories of twenty files and an ignored one, after searches that
/// leave the subtrees' counts in the tree.
fn watched() -> Option<(Tree, Engine, Arc<Counts>)> {
    let tree = Tree::new(&[(".gitignore", "out"), ("out/old", "quince"), ("3/c/hit", "quince")]);
    for file in 0..200 {
        tree.write(format!("{}/c/{file}", file % 10), "apple");
    }
    tree.write("5/picture", "\0");
    let (engine, counts) = warmed(&tree, Config { watch: true, ..Config::new(tree.path("")) })?;
    for _ in 0..2 {
        engine.grep(&Grep::new("damson")).unwrap();
    }
    Some((tree, engine, counts))
}

#[test]
fn a_change_costs_in_proportion_to_itself() {
    let changes: [fn(&Tree); 6] = [
        |_| {},
        |tree| tree.write("7/c/7", "an edit"),
        |tree| tree.write("new/dir/file", "a file in a new directory"),
        |tree| (0..500).for_each(|file| tree.write(format!("out/{file}"), "a build")),
        |tree| fs::hard_link(tree.path("2/c/2"), tree.path("link")).unwrap(),
        |tree| {
            tree.write("4/c/temporary", "");
            fs::remove_file(tree.path("4/c/temporary")).unwrap();
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let Some((tree, engine, counts)) = watched() else { return };
        let grep = || engine.grep(&Grep::new("quince")).unwrap();
        // These depend on the directories above the tree, and on the user's git configuration.
        let (_, _, usual_stats) = counts.of(grep);
        change(&tree);
        let (found, opened, stats) = counts.of(grep);
        let stats = stats.saturating_sub(usual_stats);
        assert_eq!(found, tree.grep(Grep::new("quince")));
        // Other tests change the temporary directory above the tree, which costs a few stats more.
        assert!(opened <= 4 && stats <= 12, "change {number}: {opened} opened, {stats} stats");
    }
}

#[test]
fn a_subtree_with_no_candidate_is_passed_over() {
    let Some((tree, engine, counts)) = watched() else { return };
    // A glob has sums of its own, since it changes the counts.
    for globs in [vec![], vec!["!1?".to_owned()]] {
        let request = Grep { globs, ..Grep::new("quince") };
        engine.grep(&request).unwrap();
        counts.filtered_dirs.store(0, SeqCst);
        assert_eq!(engine.grep(&request).unwrap(), tree.grep(request.clone()));
        // The root, `3` and `3/c`.
        assert_eq!(counts.filtered_dirs.load(SeqCst), 3);
    }
}

#[test]
fn ignored_directories_take_no_watches() {
    let Some((tree, engine, _)) = watched() else { return };
    engine.grep(&Grep { no_ignore: true, ..Grep::new("quince") }).unwrap();
    engine.grep(&Grep { paths: vec!["out".into()], ..Grep::new("quince") }).unwrap();
    engine.glob(&crate::Glob::new("**")).unwrap();
    assert_eq!(engine.status().watched_dirs, 21);

    tree.write(".gitignore", "out\n/3");
    assert!(paths(&engine.grep(&Grep::new("quince")).unwrap()).is_empty());
    assert_eq!(engine.status().watched_dirs, 19);
}

#[test]
fn a_write_through_a_link_that_has_gone_is_found_in_the_background() {
    let Some((tree, engine, _)) = watched() else { return };
    fs::hard_link(tree.path("2/c/2"), tree.path("link")).unwrap();
    tree.write("link", "damson");
    fs::remove_file(tree.path("link")).unwrap();
    engine.warm(None, None).unwrap();
    assert_eq!(paths(&engine.grep(&Grep::new("damson")).unwrap()), ["2/c/2"]);
}

#[test]
fn a_write_under_a_name_that_a_link_has_replaced_is_seen() {
    let Some((tree, engine, _)) = watched() else { return };
    let mut file = fs::File::create(tree.path("2/c/temporary")).unwrap();
    fs::hard_link(tree.path("2/c/temporary"), tree.path("2/c/log")).unwrap();
    fs::remove_file(tree.path("2/c/temporary")).unwrap();
    engine.warm(None, None).unwrap();
    file.write_all(b"damson").unwrap();
    assert_eq!(paths(&engine.grep(&Grep::new("damson")).unwrap()), ["2/c/log"]);
}

#[test]
fn a_file_that_git_begins_to_track_is_seen_though_it_has_not_changed() {
    let tree = Tree::bare();
    let git = |args: &[&str]| {
        assert!(
            Command::new("git").args(args).current_dir(tree.path("")).status().unwrap().success()
        );
    };
    git(&["init", "-q"]);
    tree.write(".gitignore", "*.log");
    tree.write("a/b/kept.log", "damson");
    let Some((engine, _)) = warmed(&tree, Config { watch: true, ..Config::new(tree.path("")) })
    else {
        return;
    };
    for _ in 0..2 {
        assert!(engine.grep(&Grep::new("damson")).unwrap().files.is_empty());
    }
    git(&["add", "-f", "a/b/kept.log"]);
    assert_eq!(paths(&engine.grep(&Grep::new("damson")).unwrap()), ["a/b/kept.log"]);
}
