//! Git says which files its rules ignore, in real repositories with an index.

use std::path::Path;
use std::process::Command;

use fossick_testing::has_git;
use fossick_text::shown_path;
use proptest::prelude::*;
use proptest::sample::select;

use super::tree::{Tree, by_path, listed, paths, within};
use crate::{Config, Glob, Grep, Ignored, SkipReason};

/// No two differ only in case, which git would take for one under `core.ignoreCase`.
const DIRS: &[&str] = &["a", "b", "a-b", "Out", "x y"];
const FILES: &[&str] = &["f", "f.c", "g.O", "README", ".e", "é.c"];
const RULE: &str = r"!?(/|\*\*/|a/|\*/|OUT/)?(a|b|B|out|Out|f|\*|\*\*|\*\.c|\*\.o|\*\.O|readme|\.\*|\?|x y|\[A-F\]|\{a,f\}|\[A-z\]\.c)/?";

/// Where rules are written, and the commands that make git read them there.
const RULE_FILES: &[(&str, &[&[&str]])] = &[
    (".gitignore", &[]),
    ("a/.gitignore", &[]),
    ("Out/.gitignore", &[]),
    (".git/info/exclude", &[]),
    ("../my rules", &[&["config", "core.excludesFile", "ROOT/../my rules"]]),
    (".git/near", &[&["config", "core.excludesFile", ".git/near"]]),
    (
        "../included",
        &[
            &["config", "--file", ".git/more", "core.excludesFile", "ROOT/../included"],
            &["config", "include.path", "more"],
        ],
    ),
    (
        "../by dir",
        &[
            &["config", "--file", "../dir.conf", "core.excludesFile", "../by dir"],
            &["config", "includeIf.gitdir/i:ROOT/.path", "../../dir.conf"],
            &["config", "includeIf.gitdir:/elsewhere/.path", "../../remote.conf"],
        ],
    ),
    (
        "../by branch",
        &[
            &["config", "--file", "../branch.conf", "core.excludesFile", "../by branch"],
            &["config", "includeIf.onbranch:topic/.path", "../../branch.conf"],
        ],
    ),
    (
        "../by remote",
        &[
            &["config", "--file", "../remote.conf", "core.excludesFile", "../by remote"],
            &["config", "includeIf.hasconfig:remote.*.url:/srv/**.path", "../../remote.conf"],
            &["config", "remote.origin.url", "/srv/a/b"],
        ],
    ),
];

/// Ways to store an index.
const INDEX_FORMS: &[&[&str]] = &[
    &["update-index", "--index-version=2"],
    &["update-index", "--index-version=4"],
    &["update-index", "--split-index"],
    &["update-index", "--index-version=4", "--split-index"],
];

fn git(tree: &Tree, args: &[&str]) -> String {
    let root = shown_path(&tree.path("").canonicalize().unwrap()).into_owned();
    let mut command = Command::new("git");
    command.current_dir(&root).args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
    ]);
    for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        command.env_remove(name);
    }
    command.args(args.iter().map(|arg| arg.replace("ROOT", root.to_str().unwrap())));
    let output = command.output().expect("these tests need git");
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A repository in which all of `files` hold `kiwi`, and `tracked` are committed.
fn repository(rules: &str, files: &[&str], tracked: &[&str]) -> Tree {
    let tree = Tree::bare();
    git(&tree, &["init", "--quiet"]);
    tree.write(".git/info/exclude", rules);
    files.iter().for_each(|file| tree.write(file, "kiwi"));
    git(&tree, &[&["add", "--force", "--"], tracked].concat());
    git(&tree, &["commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=first"]);
    tree
}

fn path() -> impl Strategy<Value = String> {
    let dirs = prop::collection::vec(select(DIRS), 0..3);
    (dirs, select(FILES)).prop_map(|(dirs, name)| [dirs, vec![name]].concat().join("/"))
}

proptest! {
    #![proptest_config(super::seeded(60))]

    #[test]
    fn the_files_that_are_not_ignored_are_gits(
        files in prop::collection::btree_map(path(), 0..6, 10..40),
        rules in prop::collection::vec((select(RULE_FILES), prop::collection::vec(RULE, 1..4)), 1..4),
        index_form in select(INDEX_FORMS),
        [ignores_case, uses_sha256] in any::<[bool; 2]>(),
    ) {
        if !has_git() {
            return Ok(());
        }
        let tree = Tree::bare();
        let format = if uses_sha256 { "--object-format=sha256" } else { "--object-format=sha1" };
        git(&tree, &["init", "--quiet", "--initial-branch=topic/one", format]);
        git(&tree, &["config", "core.ignoreCase", &ignores_case.to_string()]);
        git(&tree, &["config", "splitIndex.maxPercentChange", "100"]);
        files.keys().for_each(|path| tree.write(path, "kiwi"));
        for ((file, commands), lines) in &rules {
            tree.write(file, lines.join("\n"));
            commands.iter().for_each(|command| drop(git(&tree, command)));
        }
        // Some files are added or removed after the index is split, so that both parts matter.
        let git_on = |command: &[&str], fates: &[i32]| {
            let chosen = files.iter().filter(|(_, fate)| fates.contains(fate));
            git(&tree, &[command, &chosen.map(|(path, _)| &**path).collect::<Vec<_>>()].concat());
        };
        git_on(&["add", "--force", "--"], &[0, 1]);
        git(&tree, index_form);
        git_on(&["update-index", "--force-remove", "--"], &[1]);
        git_on(&["add", "--force", "--intent-to-add", "--"], &[2]);

        let all = git(&tree, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
        let mut expected: Vec<_> = all.split_terminator('\0').collect();
        expected.sort_by_key(|path| Path::new(*path));
        let modes = tree.modes();
        prop_assert_eq!(&paths(&modes.grep(&Grep::new("")).unwrap()), &expected);
        for dir in ["", "Out", "a/b"].into_iter().filter(|dir| tree.path(dir).exists()) {
            let found = modes.glob(&Glob { path: dir.into(), ignored: Ignored::Last, ..by_path(&["*"]) });
            for file in found.unwrap().files {
                // Below an ignored start, the rules above it no longer apply.
                prop_assert_eq!(file.ignored, !expected.contains(&file.path.to_str().unwrap()), "{:?}", file);
            }
        }
    }
}

#[test]
fn an_ignore_file_that_is_not_gits_still_hides_what_git_tracks() {
    if !has_git() {
        return;
    }
    let tree = repository(
        "out\n*.cfg",
        &["a.cfg", "b.cfg", "out/c", "out/d", "out/e"],
        &["a.cfg", "b.cfg", "out/c", "out/d"],
    );
    tree.write(".ignore", "b.cfg\nd");
    let found = tree.grep(Grep::new("kiwi"));
    assert_eq!(paths(&found), ["a.cfg", "out/c"]);
    assert_eq!(found.report.skipped.count(SkipReason::Ignored), 3);
    assert_eq!(paths(&tree.grep(within(&["out"], "kiwi"))), ["out/c", "out/d", "out/e"]);
    let absolute = tree.path("out/*").display().to_string();
    assert_eq!(paths(&tree.grep(Grep { globs: vec![absolute], ..Grep::new("kiwi") })), ["out/c"]);
}

#[test]
fn an_engine_sees_each_change_to_the_index() {
    if !has_git() {
        return;
    }
    for skips_hash in ["false", "true"] {
        let tree = repository("*.cfg", &["a.cfg", "b.cfg", "c"], &["c"]);
        git(&tree, &["config", "index.skipHash", skips_hash]);
        let engine = tree.engine();
        for (added, removed) in [("a.cfg", "b.cfg"), ("b.cfg", "a.cfg"), ("a.cfg", "b.cfg")] {
            git(&tree, &["update-index", "--add", added, "--force-remove", removed]);
            // As on a file system whose clock is too coarse to tell the writes apart.
            let index = std::fs::File::options().write(true).open(tree.path(".git/index")).unwrap();
            index
                .set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 32))
                .unwrap();
            assert_eq!(paths(&engine.grep(&Grep::new("kiwi")).unwrap()), [added, "c"]);
        }
    }
}

#[test]
fn a_submodule_is_searched_by_its_own_rules_even_where_it_is_ignored() {
    if !has_git() {
        return;
    }
    let (tree, library) = (repository("vendor", &["a"], &["a"]), repository("", &["l"], &["l"]));
    let source = library.path("").display().to_string();
    git(
        &tree,
        &["-c", "protocol.file.allow=always", "submodule", "add", "--force", &source, "vendor/lib"],
    );
    ["vendor/lib/new", "vendor/stray"].iter().for_each(|file| tree.write(file, "kiwi"));
    let found = tree.grep(Grep { skip_worktrees: true, ..Grep::new("kiwi") });
    assert_eq!(paths(&found), ["a", "vendor/lib/l", "vendor/lib/new"]);
}

#[test]
fn a_linked_worktree_is_passed_over_unless_it_is_named() {
    if !has_git() {
        return;
    }
    let tree = repository("*.cfg\nw3", &["m.cfg"], &["m.cfg"]);
    for dir in ["w2", "deep/w3"] {
        git(&tree, &["worktree", "add", "--quiet", "--detach", dir]);
    }
    let modes = tree.modes();
    let skipping = |request| modes.grep(&Grep { skip_worktrees: true, ..request }).unwrap();
    let found = skipping(Grep { no_ignore: true, ..Grep::new("kiwi") });
    assert_eq!(paths(&found), ["m.cfg"]);
    assert!(found.report.skipped.examples(SkipReason::Worktree).eq(["deep/w3", "w2"]));
    assert_eq!(paths(&skipping(within(&["w2"], "kiwi"))), ["w2/m.cfg"]);
    assert_eq!(paths(&modes.grep(&Grep::new("kiwi")).unwrap()), ["m.cfg", "w2/m.cfg"]);
    std::fs::rename(tree.path(""), tree.path("").with_file_name("moved")).unwrap();
    let moved = crate::Engine::new(tree.path("").with_file_name("moved")).unwrap();
    let found = moved.grep(&Grep { skip_worktrees: true, ..Grep::new("kiwi") }).unwrap();
    assert_eq!(paths(&found), ["m.cfg"]);
    std::fs::rename(moved.root(), tree.path("")).unwrap();
    let modes = tree.modes();
    for (glob, expected) in [("*.cfg", "m.cfg"), ("w2/**", "w2/m.cfg")] {
        assert_eq!(listed(&modes, &Glob { skip_worktrees: true, ..by_path(&[glob]) }), [expected]);
    }
}

#[test]
fn a_worktree_of_a_submodule_is_a_second_copy_while_the_submodule_is_checked_out() {
    if !has_git() {
        return;
    }
    let (tree, library) = (repository("", &["a"], &["a"]), repository("", &["l"], &["l"]));
    let source = library.path("").display().to_string();
    git(&tree, &["-c", "protocol.file.allow=always", "submodule", "add", &source, "deps/lib"]);
    git(&tree, &["clone", "--quiet", "--no-hardlinks", &source, "clone"]);
    git(&tree, &["-C", "deps/lib", "worktree", "add", "--quiet", "--detach", "ROOT/lib-fix"]);
    git(&tree, &["-C", "clone", "worktree", "add", "--quiet", "--detach", "ROOT/clone-fix"]);
    let request = Grep { skip_worktrees: true, ..Grep::new("^kiwi") };
    let found = tree.grep(request.clone());
    assert_eq!(paths(&found), ["a", "clone/l", "deps/lib/l"]);
    assert!(found.report.skipped.examples(SkipReason::Worktree).eq(["clone-fix", "lib-fix"]));
    std::fs::remove_dir_all(tree.path("deps/lib")).unwrap();
    assert_eq!(paths(&tree.grep(request)), ["a", "clone/l", "lib-fix/l"]);
}

#[test]
fn the_branch_of_a_reftable_repository_is_the_one_that_git_sees() {
    if !has_git() {
        return;
    }
    let version = git(&Tree::bare(), &["version"]);
    let minor: u32 = version.split('.').nth(1).unwrap().parse().unwrap();
    if version.starts_with("git version 2.") && minor < 45 {
        return eprintln!("reftables were NOT tested, since {version} has none");
    }
    for hash in ["--object-format=sha1", "--object-format=sha256"] {
        let tree = Tree::bare();
        git(&tree, &["init", "--quiet", "--ref-format=reftable", "--initial-branch=topic/a", hash]);
        ["a.log", "b"].iter().for_each(|file| tree.write(file, "kiwi"));
        tree.write("../rules", "*.log");
        git(&tree, &["config", "--file", ".git/more", "core.excludesFile", "ROOT/../rules"]);
        git(&tree, &["config", "includeIf.onbranch:topic/.path", "more"]);
        git(&tree, &["config", "reftable.blockSize", "300"]);
        let mut commands = vec!["commit --quiet --no-gpg-sign --allow-empty -m a".to_owned()];
        // These sort before `HEAD`, and push it out of the first block.
        commands.extend(('A'..='Z').map(|letter| format!("update-ref A{letter}_HEAD HEAD")));
        let moves =
            ["pack-refs", "switch -qc main", "switch -qc topic/b", "tag t", "switch -q --detach"];
        commands.extend(moves.map(str::to_owned));
        let mut answers = std::collections::BTreeSet::new();
        for command in commands {
            git(&tree, &command.split(' ').collect::<Vec<_>>());
            let expected = git(&tree, &["ls-files", "--others", "--exclude-standard"]);
            let found = tree.engine().grep(&Grep::new("kiwi")).unwrap();
            assert_eq!(paths(&found), Vec::from_iter(expected.lines()), "{hash}: {command}");
            assert_eq!(found.report.skipped.count(SkipReason::IgnoreFile), 0);
            answers.insert(expected);
        }
        assert_eq!(answers.len(), 2);

        let list = std::fs::read_to_string(tree.path(".git/reftable/tables.list")).unwrap();
        let newest = format!(".git/reftable/{}", list.lines().last().unwrap());
        let table = std::fs::read(tree.path(&newest)).unwrap();
        tree.write(&newest, &table[..31]);
        let found = tree.engine().grep(&Grep::new("kiwi")).unwrap();
        assert!(found.report.skipped.examples(SkipReason::IgnoreFile).eq([".git/reftable"]));
    }
}

#[test]
fn the_worktrees_around_a_bare_repository_are_searched() {
    if !has_git() {
        return;
    }
    let (tree, source) = (Tree::bare(), repository("", &["m"], &["m"]));
    git(
        &tree,
        &[
            "clone",
            "--quiet",
            "--bare",
            "--no-hardlinks",
            source.path("").to_str().unwrap(),
            ".bare",
        ],
    );
    tree.write(".git", "gitdir: ./.bare\n");
    git(&tree, &["worktree", "add", "--quiet", "--detach", "one"]);
    assert_eq!(paths(&tree.grep(Grep { skip_worktrees: true, ..Grep::new("^kiwi") })), ["one/m"]);
}

#[test]
fn a_damaged_index_is_reported_once_and_the_rules_stand() {
    if !has_git() {
        return;
    }
    let tree = repository("*.cfg", &["a.cfg", "d/b.cfg", "c"], &["a.cfg"]);
    let index = std::fs::read(tree.path(".git/index")).unwrap();
    for len in [0, 10, 30, 76] {
        tree.write(".git/index", &index[..len]);
        let found = tree.grep(Grep::new("kiwi"));
        assert_eq!(paths(&found), ["c"]);
        assert_eq!(found.report.skipped.count(SkipReason::IgnoreFile), 1);
        assert!(found.report.skipped.examples(SkipReason::IgnoreFile).eq([".git/index"]));
    }
}

#[test]
fn includes_that_never_end_are_reported() {
    let tree =
        Tree::new(&[(".git/config", &"[include]\npath = config\n".repeat(10)), ("a", "kiwi")]);
    let found = tree.grep(Grep::new("kiwi"));
    assert!(found.report.skipped.examples(SkipReason::IgnoreFile).eq([".git/config"]));
}

#[test]
fn a_denied_file_is_never_used_as_rules() {
    let files = [("a.vault", "guess"), ("guess", "k")];
    let denying = |tree: &Tree| Config { deny: vec!["*.vault".into()], ..tree.config() };
    let found =
        |tree| paths(&super::modes::Modes::new(denying(tree)).grep(&Grep::new("k")).unwrap());

    let named = Tree::new(&files);
    named.write(".git/config", "[core]\nexcludesFile = a.vault");
    assert_eq!(found(&named), ["guess"]);
    assert!(named.grep(Grep::new("k")).files.is_empty());

    let (included, by_dir, outside) = (Tree::new(&files), Tree::new(&files), Tree::new(&files));
    included.write("c.vault", "[core]\nexcludesFile = ../rules");
    included.write("../rules", "guess");
    included.write(".git/config", "[include]\npath = ../c.vault");
    by_dir.write("d.vault/exclude", "guess");
    by_dir.link(".git/info", "../d.vault");
    outside.write("../rules", "guess");
    outside.link("rules", "../rules");
    outside.write(".git/config", "[core]\nexcludesFile = rules");
    for tree in [&included, &by_dir, &outside] {
        assert_eq!(found(tree), ["guess"]);
    }

    for git_dir in ["../via/meta", "../elsewhere"] {
        let linked = Tree::bare();
        files.iter().for_each(|(path, text)| linked.write(path, text));
        linked.link("../via", "root");
        linked.write(".git", format!("gitdir: {git_dir}"));
        linked.link(&format!("{git_dir}/info/exclude"), linked.path("a.vault"));
        let engine = super::modes::Modes::new(denying(&linked));
        assert_eq!(paths(&engine.grep(&Grep::new("k")).unwrap()), ["guess"], "{git_dir}");
    }
}
