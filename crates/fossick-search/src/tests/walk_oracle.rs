//! The walk is ours, so `ignore::Walk` checks it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::select;

use super::tree::{Tree, by_path, listed, paths, within};
use crate::{Config, Engine, Glob, Grep, Ignored};

const DIRS: &[&[u8]] = &[b"a", b"b", b"a-b", b".h", b"x y", "é".as_bytes()];
const FILES: &[&[u8]] =
    &[b"f", b"f.c", b"g.o", b"a.c", b".e", b"[1]", b"n\nl", b"!x", b"#x", b"b.", b"Z"];
const RULE: &str = r"!?(/|\*\*/|a/|\*/|b/\*\*/)?(a|b|f|\*|\*\*|\*\.c|\*\.[co]|\.\*|f\*|\?|a-b|x y|é|\\\[1\]|\\!x|\\#x|\{f,Z\}|[!a]\*)/? ?";

#[derive(Clone, Debug)]
enum Thing {
    File(&'static [u8]),
    Rules(&'static str, Vec<String>),
    Repository(&'static str),
}

fn things() -> impl Strategy<Value = Vec<(Vec<&'static [u8]>, Thing)>> {
    let names =
        select(&[".gitignore", ".gitignore", ".ignore", ".rgignore", ".git/info/exclude"][..]);
    let thing = prop_oneof![
        12 => select(FILES).prop_map(Thing::File),
        4 => (names, prop::collection::vec(RULE, 1..4)).prop_map(|(name, rules)| Thing::Rules(name, rules)),
        1 => select(&[".git", ".jj"][..]).prop_map(Thing::Repository),
    ];
    prop::collection::vec((prop::collection::vec(select(DIRS), 0..4), thing), 1..60)
}

fn oracle(root: &Path, start: &Path) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(root.join(start));
    walk.hidden(false).add_custom_ignore_filename(".rgignore").sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != ".jj");
    let files = walk.build().flatten().filter(|entry| entry.file_type().unwrap().is_file());
    files.map(|entry| entry.path().strip_prefix(root).unwrap().to_owned()).collect()
}

proptest! {
    #![proptest_config(super::seeded(150))]

    #[test]
    fn the_walk_agrees_with_ignore(things in things()) {
        let tree = Tree::new(&[]);
        for (dirs, thing) in &things {
            let dir: PathBuf = dirs.iter().map(|name| OsStr::from_bytes(name)).collect();
            match thing {
                Thing::File(name) => tree.write(dir.join(OsStr::from_bytes(name)), "x"),
                Thing::Rules(name, rules) => tree.write(dir.join(name), rules.join("\n")),
                Thing::Repository(name) => tree.write(dir.join(name).join("x"), "x"),
            }
        }
        let all = oracle(&tree.path(""), Path::new(""));
        // A directory that holds a file that is not ignored is not ignored itself.
        let inner = all.last().and_then(|file| file.parent()).unwrap_or(Path::new(""));
        for (threads, start) in [(1, Path::new("")), (4, Path::new("")), (2, inner)] {
            let expected = oracle(&tree.path(""), start);
            let engine = Engine::with_config(Config { threads, ..tree.config() }).unwrap();
            let found = engine.grep(&Grep { paths: vec![start.into()], ..Grep::new("") }).unwrap();
            prop_assert_eq!(found.files.into_iter().map(|it| it.path).collect::<Vec<_>>(), &*expected);
            for ignored in [Ignored::Skip, Ignored::Mixed, Ignored::Last] {
                let found = engine.glob(&Glob { path: start.into(), ignored, ..by_path(&["*"]) }).unwrap();
                let is_last = ignored == Ignored::Last;
                prop_assert!(found.files.is_sorted_by_key(|it| (is_last && it.ignored, it.path.clone())));
                let kept = found.files.into_iter().filter(|it| !it.ignored).map(|it| it.path);
                prop_assert_eq!(kept.collect::<Vec<_>>(), &*expected);
            }
        }
    }
}

#[test]
fn outside_a_repository_only_gitignore_files_within_the_root_apply() {
    let tree = Tree::bare();
    for (path, text) in [("../.gitignore", "a"), (".gitignore", "b"), ("d/a", "k"), ("d/b", "k")] {
        tree.write(path, text);
    }
    assert_eq!(paths(&tree.grep(Grep::new("k"))), ["d/a"]);
    assert_eq!(paths(&tree.grep(within(&["d"], "k"))), ["d/a"]);
}

#[test]
fn a_worktree_takes_the_excludes_of_its_repository() {
    let tree = Tree::bare();
    tree.write(".git", "gitdir: ../main/.git/worktrees/w\n");
    tree.write("../main/.git/worktrees/w/commondir", "../..\n");
    tree.write("../main/.git/info/exclude", "*.log\n");
    tree.write("a.log", "kiwi");
    tree.write("b.txt", "kiwi");
    assert_eq!(paths(&tree.grep(Grep::new("kiwi|gitdir"))), ["b.txt"]);
}

#[test]
fn an_ignore_file_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{FEFF}a\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [&b"a\r\nb\r\n"[..], b"\xEF\xBB\xBFa\nb", b"# caf\xE9\na\nb\n", &utf16] {
        let tree = Tree::new(&[("a", "k"), ("b", "k"), ("c", "k")]);
        tree.write(".gitignore", saved);
        assert_eq!(paths(&tree.grep(Grep::new("k"))), ["c"]);
    }
}

#[test]
fn the_rules_above_an_ignored_path_stop_applying() {
    let tree = Tree::new(&[(".gitignore", "out/\n*.js"), ("out/a.js", "k"), ("out/b", "k")]);
    tree.write("out/.gitignore", "b");
    assert_eq!(paths(&tree.grep(within(&["out"], "k"))), ["out/a.js"]);
    assert_eq!(paths(&tree.grep(within(&["out/b"], "k"))), ["out/b"]);
}

#[test]
fn a_root_that_an_outer_repository_ignores_is_searched_as_usual() {
    let tree = Tree::bare();
    [("../.git/x", ""), ("../.gitignore", "*"), ("a", "k")]
        .iter()
        .for_each(|(p, t)| tree.write(p, t));
    assert_eq!(paths(&tree.grep(Grep::new("k"))), ["a"]);
    assert_eq!(listed(&tree.engine(), &Glob { ignored: Ignored::Skip, ..by_path(&["*"]) }), ["a"]);
}

#[test]
fn overlapping_paths_give_each_file_once_and_in_order() {
    let files = [
        (".gitignore", "out"),
        ("a", "k"),
        ("out/x/y", "k"),
        ("out/z", "k"),
        ("s/a", "k"),
        ("s/b", "k"),
        ("z", "k"),
    ];
    let tree = Tree::new(&files);
    let found = tree.grep(within(&["s/a", ".", "out/x", "s", "./s"], "k"));
    assert_eq!(paths(&found), ["a", "out/x/y", "s/a", "s/b", "z"]);
    assert_eq!(paths(&tree.grep(within(&["z", "a"], "k"))), ["z", "a"]);
}

#[test]
fn version_control_is_searched_only_when_named() {
    let tree = Tree::new(&[(".git/config", "k"), (".hg/x", "k"), (".github/y", "k")]);
    assert_eq!(paths(&tree.grep(Grep { no_ignore: true, ..Grep::new("k") })), [".github/y"]);
    assert_eq!(paths(&tree.grep(within(&[".git"], "k"))), [".git/config"]);
    assert_eq!(listed(&tree.engine(), &by_path(&[".git/*", "**/x"])), [".git/config"]);
}
