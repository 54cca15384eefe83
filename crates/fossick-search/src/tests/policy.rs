//! Roots and deny.

use fossick_testing::has_links;
use proptest::prelude::*;
use proptest::sample::select;

use super::modes::Modes;
use super::tree::read;
use super::tree::{Tree, by_path, engine_with_hook, listed, paths, spell, within};
use crate::sys::HookPoint;
use crate::{Config, Engine, ErrorKind, Glob, Grep, GrepOutput, Ignored, SkipReason, Sort};

fn denying(tree: &Tree, globs: &[&str]) -> Modes {
    Modes::new(Config {
        deny: globs.iter().map(|it| it.to_string()).collect(),
        exclude: vec!["junk/".into()],
        ..tree.config()
    })
}

/// Every forbidden file has `secret` in its text, and a name that no request below spells out.
fn guarded() -> (Tree, Modes) {
    let tree =
        Tree::new(&[("ok/a.txt", "kiwi"), ("ok/junk/b", "kiwi"), (".gitignore", "*.vault\nhr")]);
    for name in [
        "zeta.vault",
        "ok/ZETA.VAULT",
        "hr/zeta.md",
        "hr/sub/zeta",
        "../other/zeta",
        "ok/keys/zeta",
        "ok/junk/zeta.vault",
        "ok/zeta.txt",
    ] {
        tree.write(name, "kiwi secret");
    }
    for (at, to) in [
        ("policy", "../other"),
        ("alias", "hr"),
        ("l.txt", "zeta.vault"),
        ("ok/up", ".."),
        ("dead", "hr/no"),
        ("link.vault", "ok/zeta.txt"),
        ("../via", "root"),
    ] {
        tree.link(at, to);
    }
    let keys = tree.path("ok/keys").display().to_string();
    let mut deny = vec!["*.vault", "hr/**", &keys];
    if !has_links() {
        deny.push("ok/zeta.txt");
    }
    let engine = denying(&tree, &deny);
    (tree, engine)
}

proptest! {
    #![proptest_config(super::seeded(12))]

    #[test]
    fn no_arguments_yield_a_forbidden_file(requests in prop::collection::vec((
        r"(ROOT/)?((ok|up|hr|HR|sub|policy|alias|keys|junk|via|other|root|\.\.|\.)/){0,3}(l\.txt|dead|zetb|zetb\.md|zetb\.vault)?",
        r"!?(ROOT/)?((ok|up|hr|policy|alias|keys|other|\.\.|\*|\*\*|\{hr,policy\})/){0,3}(\*|\*\*|\*\.vault|z\*|l\.txt)",
        select(&[GrepOutput::Lines, GrepOutput::Count, GrepOutput::Files][..]),
        any::<[bool; 4]>(),
        0..3_usize,
    ), 100)) {
        let (tree, engine) = guarded();
        for (path, glob, output, [a, b, c, d], offset) in requests {
            let [path, glob] = [path, glob].map(|it| it.replace("ROOT", tree.path("").to_str().unwrap()));
            let sort = if a { Sort::Path } else { Sort::Modified };
            let globs = Vec::from_iter(b.then(|| glob.clone()));
            let grep = Grep { globs, output, sort, no_ignore: c, invert: d, offset, limit: Some(2), ..within(&[&path], "secret") };
            let ignored = if c { Ignored::Last } else { Ignored::Skip };
            let (found, text) = (engine.grep(&grep), read(&engine.cold, &path));
            let listed = engine.glob(&Glob { path: path.into(), sort, ignored, offset, limit: Some(2), ..Glob::new(glob) });
            let all = format!("{found:?} {listed:?} {text:?}").to_lowercase();
            let all = all.replace("missed_secrets", "");
            prop_assert!(!all.contains("zeta") && !all.contains("secret"), "{}", all);
            prop_assert!(d || found.map_or(true, |it| it.files.is_empty()));
        }
    }
}

#[test]
fn a_refusal_does_not_tell_whether_the_path_exists() {
    let (_tree, engine) = guarded();
    let mut paths = vec!["hr/zeta.md", "hr/no", "../no", "ok/keys/no"];
    // Windows takes `..` out of a path before it looks at any name.
    if cfg!(unix) {
        paths.extend(["hr/sub/../../ok", "policy/../root/ok"]);
    }
    if has_links() {
        paths.extend(["policy/zeta", "policy/no", "alias/no", "dead", "l.txt"]);
    }
    for path in paths {
        assert_eq!(
            engine.grep(&within(&[path], "k")).unwrap_err().kind(),
            ErrorKind::Denied,
            "{path}"
        );
    }
}

#[test]
fn the_count_of_denied_paths_does_not_depend_on_their_names() {
    let tree = Tree::new(&[("m", "kiwi\nkiwi"), ("z.vault", "kiwi")]);
    let engine = denying(&tree, &["*.vault"]);
    let count = |request| engine.grep(&request).unwrap().report.skipped.count(SkipReason::Denied);
    for glob in ["z*", "y*"] {
        assert_eq!(count(Grep { globs: vec![glob.into()], ..Grep::new("kiwi") }), 1);
    }
    assert_eq!(count(Grep { limit: Some(1), ..Grep::new("kiwi") }), 1);
}

#[test]
fn deny_ignores_case_and_unicode_form_and_takes_exceptions() {
    let names = ["HR/a", "cafe\u{301}/b", "#x", "top", "d/top", "a.env", "ok.env"];
    let tree = Tree::new(&names.map(|name| (name, "")));
    let engine = denying(&tree, &["hr/", "CAFÉ", "#x", "/top", "*.env", "!ok.env"]);
    assert_eq!(listed(&engine, &by_path(&["*"])), ["d/top", "ok.env"]);
    let broken = Engine::with_config(Config { deny: vec!["{a".into()], ..tree.config() });
    assert_eq!(broken.unwrap_err().kind(), ErrorKind::InvalidPattern);
}

#[test]
fn deny_holds_for_the_path_through_a_link_as_well() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[("store/a", "k"), ("store/b", "k")]);
    tree.link("view", "store");
    let engine = denying(&tree, &["view/a"]);
    assert_eq!(paths(&engine.grep(&within(&["view"], "k")).unwrap()), ["view/b"]);
    assert_eq!(listed(&engine, &by_path(&["view/*", "store/*"])), ["store/b", "view/b"]);
}

#[test]
fn a_further_root_gives_absolute_paths_and_obeys_deny() {
    let tree = Tree::new(&[("../other/a", "k"), ("../other/b.vault", "k")]);
    let other = tree.path("../other").canonicalize().unwrap();
    let config =
        Config { allow: vec![other.clone()], deny: vec!["*.vault".into()], ..tree.config() };
    let engine = Modes::new(config);
    let expected = [spell(&other.join("a"))];
    assert_eq!(paths(&engine.grep(&within(&["../other"], "k")).unwrap()), expected);
    assert_eq!(
        paths(&engine.grep(&Grep { globs: vec!["../other/*".into()], ..Grep::new("k") }).unwrap()),
        expected
    );
    assert_eq!(listed(&engine, &by_path(&[&format!("{}/*", spell(&other))])), expected);
}

#[test]
fn a_root_that_is_given_through_a_link_takes_both_spellings() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[("a", "k"), ("b", "k")]);
    tree.link("../via", "root");
    let via = tree.path("").with_file_name("via");
    let deny = vec![via.join("b").display().to_string()];
    let engine = Modes::new(Config { deny, ..Config::new(&via) });
    for root in [via, tree.path("").canonicalize().unwrap()] {
        assert_eq!(paths(&engine.grep(&within(&[root.to_str().unwrap()], "k")).unwrap()), ["a"]);
    }
}

#[test]
fn a_path_that_is_swapped_for_a_link_after_the_check_leads_nowhere() {
    if !has_links() {
        return;
    }
    let swaps = [
        (HookPoint::OpenFile, "d/e/f", "../../../other/e/f"),
        (HookPoint::OpenDir, "d", "../other"),
    ];
    for ((at, swapped, target), named) in
        swaps.iter().flat_map(|it| [".", "d/e/f"].map(|named| (*it, named)))
    {
        let tree = Tree::new(&[("d/e/f", "kiwi"), ("../other/e/f", "secret")]);
        let (swapped, aside) = (tree.path(swapped), tree.path("../aside"));
        let engine = engine_with_hook(&tree.config(), move |point, path| {
            if point == at && spell(path).contains("/d/e") && !swapped.is_symlink() {
                std::fs::rename(&swapped, &aside)?;
                fossick_testing::link(target, &swapped);
            }
            Ok(())
        });
        let found = engine.grep(&within(&[named], "secret")).unwrap();
        // Where the real directory was still open, its own file is searched.
        let accounted = found.report.searched + found.report.skipped.iter().count() as u64;
        assert_eq!((found.files.len(), accounted), (0, 1));
    }
}

#[test]
fn an_ignore_file_cannot_be_a_link_to_what_is_forbidden() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[("a.vault", "guess"), ("guess", "k")]);
    tree.link(".ignore", "a.vault");
    assert_eq!(paths(&denying(&tree, &["*.vault"]).grep(&Grep::new("k")).unwrap()), ["guess"]);
}

#[test]
fn a_missing_path_suggests_near_names() {
    let tree =
        Tree::new(&[("src/main.rs", ""), ("Shot 9\u{202F}PM.png", ""), ("cafe\u{301}.md", "")]);
    for (given, near) in [
        ("scr/mian.rs", "src/main.rs"),
        ("src/main.py", "src/main.rs"),
        ("Shot 9 PM.png", "Shot 9"),
        ("café.md", "cafe"),
    ] {
        let error = tree.engine().grep(&within(&[given], "k")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        let Some(crate::Hint::NearPaths(paths)) = error.hint() else { panic!("{error:?}") };
        assert!(spell(&paths[0]).starts_with(near), "{error:?}");
    }
}

#[test]
fn deny_holds_however_the_host_spelled_the_path() {
    let tree = Tree::new(&[("p [1]/app/[id]/a.ts", "k"), ("p [1]/b", "k")]);
    tree.link("p [1]/view", "app");
    let root = tree.path("p [1]");
    for glob in [
        "ROOT/app",
        "ROOT/app/**",
        "app/[id]/*.{ts,js}",
        "[id]",
        "app//[id]/./a.ts",
        "ROOT/app/.",
        "ROOT/view",
        "view/*/a.ts",
    ] {
        if glob.contains("view") && !has_links() {
            continue;
        }
        let deny = vec![glob.replace("ROOT", root.to_str().unwrap())];
        let engine = Modes::new(Config { deny, ..Config::new(&root) });
        assert_eq!(paths(&engine.grep(&Grep::new("k")).unwrap()), ["b"], "{glob}");
    }
    let config = Config {
        allow: vec![root.clone()],
        deny: vec!["**/p [1]/**".into()],
        ..Config::new(tree.path(".git"))
    };
    let read = Engine::with_config(config)
        .unwrap()
        .grep(&within(&[root.join("b").to_str().unwrap()], "k"));
    assert_eq!(read.unwrap_err().kind(), ErrorKind::Denied);
    let missing = denying(&tree, &["zz/"]).grep(&within(&["zz"], "k"));
    assert_eq!(missing.unwrap_err().kind(), ErrorKind::Denied);
}

#[test]
fn deny_covers_what_a_denied_link_leads_to() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[("conf/prod.txt", "k"), ("conf/other.txt", "k"), ("z", "k")]);
    for (link, target) in [
        (".env", "conf/prod.txt"),
        ("keys", "conf"),
        ("d/k.pem", "../conf/prod.txt"),
        ("loop", "."),
    ] {
        tree.link(link, target);
    }
    let cases: &[(&[&str], &[&str])] = &[
        (&[".env"], &["conf/other.txt", "z"]),
        (&["/.env"], &["conf/other.txt", "z"]),
        (&["/.ENV"], &["conf/other.txt", "z"]),
        (&["D/K.pem"], &["conf/other.txt", "z"]),
        (&["**/.EN?"], &["conf/other.txt", "z"]),
        (&["d/*.pem"], &["conf/other.txt", "z"]),
        (&["keys/"], &["z"]),
        (&["**/keys/**"], &["z"]),
        (&["keys", "!conf"], &["conf/other.txt", "conf/prod.txt", "z"]),
        (&[".*", "!.env", "loop", "d/**"], &["conf/other.txt", "conf/prod.txt", "z"]),
    ];
    for (deny, expected) in cases {
        assert_eq!(
            paths(&denying(&tree, deny).grep(&Grep::new("k")).unwrap()),
            *expected,
            "{deny:?}"
        );
    }
}

#[test]
fn deny_follows_a_link_that_is_made_or_moved_while_the_engine_runs() {
    if !has_links() {
        return;
    }
    for glob in [".env", "/.env"] {
        let tree = Tree::new(&[("a", "k"), ("b", "k")]);
        let engine =
            Engine::with_config(Config { deny: vec![glob.into()], ..tree.config() }).unwrap();
        for (target, other) in [("a", "b"), ("b", "a")] {
            tree.link(".env", target);
            let read = read(&engine, target);
            assert_eq!(read.unwrap_err().kind(), ErrorKind::Denied);
            assert_eq!(paths(&engine.grep(&Grep::new("k")).unwrap()), [other]);
            std::fs::remove_file(tree.path(".env")).unwrap();
        }
    }
}

#[test]
fn a_new_link_cannot_widen_an_exception() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[("vault/a", "k"), ("b", "k")]);
    let deny = vec![tree.path("vault/*").display().to_string(), "!/open".into()];
    let engine = Engine::with_config(Config { deny, ..tree.config() }).unwrap();
    tree.link("open", "vault/a");
    assert_eq!(paths(&engine.grep(&Grep::new("k")).unwrap()), ["b"]);
}

#[test]
fn deny_holds_outside_the_roots_of_an_engine_that_is_not_confined() {
    let tree = Tree::new(&[("../other/a.pem", "k"), ("../other/hr/b", "k"), ("../other/c", "k")]);
    let deny = vec!["*.pem".into(), "hr/".into()];
    let modes = Modes::new(Config { confined: false, deny, ..tree.config() });
    assert_eq!(paths(&modes.grep(&within(&["../other"], "k")).unwrap()), ["../other/c"]);
    for path in ["../other/a.pem", "../other/hr/b"] {
        assert_eq!(modes.grep(&within(&[path], "k")).unwrap_err().kind(), ErrorKind::Denied);
    }
}

#[test]
#[cfg(any(target_vendor = "apple", feature = "portable"))]
fn deny_holds_for_a_path_through_the_data_volume_of_macos() {
    let tree = Tree::new(&[("keys/a", "k"), ("../other/b", "k")]);
    let [keys, other] = ["keys", "../other"].map(|dir| tree.path(dir).canonicalize().unwrap());
    let deny = vec!["/keys".into(), other.display().to_string()];
    let engine = Engine::with_config(Config { confined: false, deny, ..tree.config() }).unwrap();
    for path in [keys.join("a"), other.join("b")] {
        let path = format!("/System/Volumes/Data{}", path.display());
        assert_eq!(read(&engine, &path).unwrap_err().kind(), ErrorKind::Denied, "{path}");
    }
}

#[test]
fn a_path_may_reach_the_root_through_any_link_above_it() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[("d/a", "k"), ("b.vault", "k"), ("../other/c", "k")]);
    tree.link("../tmp", ".");
    let modes = denying(&tree, &["*.vault"]);
    let via = |path: &str| format!("{}/tmp/{path}", tree.path("").parent().unwrap().display());
    for path in ["root", "root/d/a", "root/d/../d"] {
        assert_eq!(paths(&modes.grep(&within(&[&via(path)], "k")).unwrap()), ["d/a"], "{path}");
    }
    assert_eq!(listed(&modes, &by_path(&[&via("root/d/*")])), ["d/a"]);
    for (path, kind) in [
        ("root/d/none", ErrorKind::NotFound),
        ("root/b.vault", ErrorKind::Denied),
        ("other/c", ErrorKind::Denied),
        ("other/none", ErrorKind::Denied),
        ("other/../root/d", ErrorKind::Denied),
    ] {
        assert_eq!(modes.grep(&within(&[&via(path)], "k")).unwrap_err().kind(), kind, "{path}");
    }
}

#[test]
fn a_denied_path_counts_once_wherever_a_task_ends() {
    let tree = Tree::new(&[("z/k.pem", "k")]);
    (0..508).for_each(|index| tree.write(index.to_string(), ""));
    for index in 508..514 {
        tree.write(index.to_string(), "");
        let found = denying(&tree, &["*.pem"]).grep(&Grep::new("k")).unwrap();
        assert_eq!(found.report.skipped.count(SkipReason::Denied), 1);
    }
}

#[test]
fn a_walk_passes_over_secret_files_only_when_asked_and_never_over_a_named_one() {
    let tree = Tree::new(&[(".env", "k"), (".env.example", "k"), ("d/id_rsa", "k")]);
    let modes = tree.modes();
    let skipping = |request| modes.grep(&Grep { skip_secrets: true, ..request }).unwrap();
    for sort in [Sort::Path, Sort::Modified] {
        let found =
            skipping(Grep { globs: vec!["*".into()], no_ignore: true, sort, ..Grep::new("k") });
        assert_eq!(paths(&found), [".env.example"]);
        assert!(found.report.skipped.examples(SkipReason::Secret).eq([".env", "d/id_rsa"]));
    }
    assert_eq!(paths(&skipping(within(&[".env", "d"], "k"))), [".env"]);
    assert_eq!(modes.grep(&Grep::new("k")).unwrap().files.len(), 3);
}

#[test]
fn a_root_that_is_deleted_is_said_to_be_gone() {
    let tree = Tree::new(&[("a", "k")]);
    let engine = tree.engine();
    std::fs::remove_dir_all(tree.path("")).unwrap();
    let errors = [
        engine.grep(&Grep::new("k")).unwrap_err(),
        engine.glob(&Glob::new("*")).unwrap_err(),
        read(&engine, "a").unwrap_err(),
        Engine::with_config(tree.config()).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.to_string().contains("root\" is gone"), "{error}");
    }
}

#[test]
fn a_wildcard_in_the_policy_matches_a_character_beyond_ascii() {
    for (glob, denied, allowed) in [
        ("cl[eé]s/**", "clés/a", "clès/a"),
        ("cl?s", "clés/a", "cléés/a"),
        ("{x,[сС]екрет}.txt", "секрет.txt", "декрет.txt"),
        ("[а-я][!a].key", "жé.key", "éé.key"),
        ("[一-龥].key", "密.key", "m.key"),
        ("d/?.key", "d/🔑.key", "d/密钥.key"),
        (r"\?é?", "?éé", "ééé"),
    ] {
        if cfg!(windows) && denied.contains('?') {
            continue;
        }
        let tree = Tree::new(&[(denied, "k"), (allowed, "k")]);
        let globs = vec![glob.to_owned()];
        let denying = Engine::with_config(Config { deny: globs.clone(), ..tree.config() }).unwrap();
        assert_eq!(read(&denying, denied).unwrap_err().kind(), ErrorKind::Denied, "{glob}");
        let excluding = Engine::with_config(Config { exclude: globs, ..tree.config() }).unwrap();
        for engine in [denying, excluding] {
            assert_eq!(paths(&engine.grep(&Grep::new("k")).unwrap()), [allowed], "{glob}");
        }
    }
}
