//! The walk is ours, so `ignore::Walk` checks it.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::select;

use super::modes::Modes;
use super::tree::{Tree, by_path, listed, paths, within};
use crate::{Config, Glob, Grep, Ignored};

const DIRS: &[&str] = &["a", "b", "a-b", ".h", "x y", "é"];
/// Names that Windows does not take are replaced there.
const ODD: [&str; 2] = if cfg!(windows) { ["n l", "b.x"] } else { ["n\nl", "b."] };
const FILES: &[&str] = &["f", "f.c", "g.o", "a.c", ".e", "[1]", ODD[0], "!x", "#x", ODD[1], "Z"];
const RULE: &str = r"!?(/|\*\*/|a/|\*/|b/\*\*/)?(a|b|f|\*|\*\*|\*\.c|\*\.[co]|\.\*|f\*|\?|a-b|x y|é|\\\[1\]|\\!x|\\#x|\{f,Z\}|[!a]\*)/? ?";

const HOST_GLOB: &str = r"!?(/|\*\*/)?(a|b|f|a-b|\*\.c|f\*|\.gitignore|a/f|b/\*\.c|a/\*/f)/?";
/// None starts with a name, which would reach into what the host excludes.
const GLOB: &str = r"!?(\*\.c|f\*|b|\*/f\*|\*\*/b/\*|\*\.\{c,o\})";

#[derive(Clone, Debug)]
enum Thing {
    File(&'static str),
    Rules(&'static str, Vec<String>),
    Repository(&'static str),
}

fn things() -> impl Strategy<Value = Vec<(Vec<&'static str>, Thing)>> {
    let names =
        select(&[".gitignore", ".gitignore", ".ignore", ".rgignore", ".git/info/exclude"][..]);
    let thing = prop_oneof![
        12 => select(FILES).prop_map(Thing::File),
        4 => (names, prop::collection::vec(RULE, 1..4)).prop_map(|(name, mut rules)| {
            // In git's files, braces are as git has them, and not as `ignore` does.
            rules.retain(|rule| !(name.starts_with(".git") && rule.contains('{')));
            Thing::Rules(name, rules)
        }),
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

/// Whether `lines`, as an ignore file at the root, hide `file` or a directory above it.
fn hides(lines: &[String], file: &Path) -> bool {
    let mut rules = ignore::gitignore::GitignoreBuilder::new(".");
    for line in lines {
        rules.add_line(None, line).unwrap();
    }
    let rules = rules.build().unwrap();
    let mut paths = file.ancestors().filter(|path| !path.as_os_str().is_empty());
    paths.any(|path| rules.matched(path, path != file).is_ignore())
}

/// Whether a request's `globs` select `file`.
fn selects(globs: &[String], file: &Path) -> bool {
    let matches = |glob: &str, path: &Path| {
        let glob = if glob.contains('/') { glob.to_owned() } else { format!("**/{glob}") };
        let glob = globset::GlobBuilder::new(&glob).literal_separator(true).build().unwrap();
        glob.compile_matcher().is_match(path)
    };
    let (excluding, including): (Vec<_>, Vec<_>) = globs.iter().partition(|it| it.starts_with('!'));
    (including.is_empty() || including.iter().any(|glob| matches(glob, file)))
        && !excluding.iter().any(|glob| file.ancestors().any(|path| matches(&glob[1..], path)))
}

proptest! {
    #![proptest_config(super::seeded(100))]

    #[test]
    fn the_walk_agrees_with_ignore(
        things in things(),
        deny in prop::collection::vec(HOST_GLOB, 0..3),
        exclude in prop::collection::vec(HOST_GLOB, 0..3),
        globs in prop::collection::vec(GLOB, 0..3),
        (offset, limit) in (0..8_usize, 1..8_usize),
    ) {
        let tree = Tree::new(&[]);
        for (dirs, thing) in &things {
            let dir: PathBuf = dirs.iter().collect();
            match thing {
                Thing::File(name) => tree.write(dir.join(name), "kiwi"),
                Thing::Rules(name, rules) => tree.write(dir.join(name), rules.join("\n") + "\n#kiwi"),
                Thing::Repository(name) => tree.write(dir.join(name).join("x"), "kiwi"),
            }
        }
        let modes = Modes::new(Config { deny: deny.clone(), exclude: exclude.clone(), ..tree.config() });
        let allowed = |start: &Path| {
            let mut files = oracle(&tree.path(""), start);
            files.retain(|file| !hides(&deny, file) && !hides(&exclude, file));
            files
        };
        // A directory that holds a file that is not hidden is not hidden itself.
        let all = allowed(Path::new(""));
        let inner = all.last().and_then(|file| file.parent()).unwrap_or(Path::new(""));
        for start in [Path::new(""), inner] {
            let mut expected = allowed(start);
            expected.retain(|file| selects(&globs, file.strip_prefix(start).unwrap()));
            let page: Vec<_> = expected.iter().skip(offset).take(limit).cloned().collect();

            let grep = Grep { paths: vec![start.into()], globs: globs.clone(), ..Grep::new("kiwi") };
            let found = |request| modes.grep(&request).unwrap().files.into_iter().map(|it| it.path);
            prop_assert_eq!(&found(grep.clone()).collect::<Vec<_>>(), &expected);
            prop_assert_eq!(&found(Grep { offset, limit: Some(limit), ..grep.clone() }).collect::<Vec<_>>(), &page);
            let absent = modes.grep(&Grep { patterns: vec!["damson".into()], ..grep }).unwrap();
            prop_assert_eq!(absent.report.searched, expected.len() as u64);

            let patterns = if globs.is_empty() { vec!["*".into()] } else { globs.clone() };
            for ignored in [Ignored::Skip, Ignored::Mixed, Ignored::Last] {
                let glob = Glob { patterns: patterns.clone(), path: start.into(), ignored, ..by_path(&[]) };
                let found = modes.glob(&glob).unwrap().files;
                let paged = modes.glob(&Glob { offset, limit: Some(limit), ..glob }).unwrap().files;
                prop_assert!(paged.iter().eq(found.iter().skip(offset).take(limit)));
                let is_last = ignored == Ignored::Last;
                prop_assert!(found.is_sorted_by_key(|it| (is_last && it.ignored, it.path.clone())));
                prop_assert!(found.iter().all(|it| !hides(&deny, &it.path) && !hides(&exclude, &it.path)));
                let kept = found.into_iter().filter(|it| !it.ignored).map(|it| it.path);
                prop_assert_eq!(&kept.collect::<Vec<_>>(), &expected);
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
    assert_eq!(listed(&tree.modes(), &Glob { ignored: Ignored::Skip, ..by_path(&["*"]) }), ["a"]);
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
    assert_eq!(listed(&tree.modes(), &by_path(&[".git/*", "**/x"])), [".git/config"]);
}
