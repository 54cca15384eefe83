//! Roots and deny.

use proptest::prelude::*;
use proptest::sample::select;

use super::tree::{Tree, by_path, listed, meddled, paths, within};
use crate::seams::Moment;
use crate::{Config, Engine, ErrorKind, Glob, Grep, GrepOutput, Ignored, SkipReason, Sort};

fn denying(tree: &Tree, globs: &[&str]) -> Engine {
    Engine::with_config(Config {
        deny: globs.iter().map(|it| it.to_string()).collect(),
        ..tree.config()
    })
    .unwrap()
}

/// Every forbidden file has `secret` in its text, and a name that no request below spells out.
fn guarded() -> (Tree, Engine) {
    let tree = Tree::new(&[("ok/a.txt", "kiwi"), (".gitignore", "*.vault\nhr")]);
    for name in [
        "zeta.vault",
        "ok/ZETA.VAULT",
        "hr/zeta.md",
        "hr/sub/zeta",
        "../other/zeta",
        "ok/keys/zeta",
    ] {
        tree.write(name, "kiwi secret");
    }
    for (at, to) in [
        ("door", "../other"),
        ("alias", "hr"),
        ("l.txt", "zeta.vault"),
        ("ok/up", ".."),
        ("dead", "hr/no"),
    ] {
        tree.link(at, to);
    }
    let keys = tree.path("ok/keys").display().to_string();
    let engine = denying(&tree, &["*.vault", "hr/**", &keys]);
    (tree, engine)
}

proptest! {
    #![proptest_config(super::seeded(12))]

    #[test]
    fn no_arguments_yield_a_forbidden_file(requests in prop::collection::vec((
        r"(ROOT/)?((ok|up|hr|HR|sub|door|alias|keys|other|root|\.\.|\.)/){0,3}(l\.txt|dead|zetb|zetb\.md|zetb\.vault)?",
        r"!?(ROOT/)?((ok|up|hr|door|alias|keys|other|\.\.|\*|\*\*|\{hr,door\})/){0,3}(\*|\*\*|\*\.vault|z\*|l\.txt)",
        select(&[GrepOutput::Lines, GrepOutput::Count, GrepOutput::Files][..]),
        any::<[bool; 4]>(),
    ), 100)) {
        let (tree, engine) = guarded();
        for (path, glob, output, [a, b, c, d]) in requests {
            let [path, glob] = [path, glob].map(|it| it.replace("ROOT", tree.path("").to_str().unwrap()));
            let sort = if a { Sort::Path } else { Sort::Modified };
            let globs = Vec::from_iter(b.then(|| glob.clone()));
            let grep = Grep { globs, output, sort, no_ignore: c, invert: d, ..within(&[&path], "secret") };
            let ignored = if c { Ignored::Last } else { Ignored::Skip };
            let (found, mut text) = (engine.grep(&grep), String::new());
            let work = |file, context: &crate::FileContext<_>| {
                context.send(std::io::read_to_string(file).unwrap());
                Ok(())
            };
            let read = engine.with_file(path.as_ref(), None, None, work, |it| text = it);
            let listed = engine.glob(&Glob { path: path.into(), sort, ignored, ..Glob::new(glob) });
            let all = format!("{found:?} {listed:?} {read:?} {text}").to_lowercase();
            prop_assert!(!all.contains("zeta") && !all.contains("secret"), "{}", all);
            prop_assert!(d || found.map_or(true, |it| it.files.is_empty()));
        }
    }
}

#[test]
fn a_refusal_does_not_tell_whether_the_path_exists() {
    let (_tree, engine) = guarded();
    let paths = [
        "hr/zeta.md",
        "hr/no",
        "door/zeta",
        "door/no",
        "../no",
        "alias/no",
        "dead",
        "l.txt",
        "hr/sub/../../ok",
        "door/../root/ok",
        "ok/keys/no",
    ];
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
    let engine = Engine::with_config(config).unwrap();
    let expected = [other.join("a").display().to_string()];
    assert_eq!(paths(&engine.grep(&within(&["../other"], "k")).unwrap()), expected);
    assert_eq!(
        paths(&engine.grep(&Grep { globs: vec!["../other/*".into()], ..Grep::new("k") }).unwrap()),
        expected
    );
    assert_eq!(listed(&engine, &by_path(&[&format!("{}/*", other.display())])), expected);
}

#[test]
fn a_root_that_is_given_through_a_link_takes_both_spellings() {
    let tree = Tree::new(&[("a", "k"), ("b", "k")]);
    tree.link("../via", "root");
    let via = tree.path("").with_file_name("via");
    let deny = vec![via.join("b").display().to_string()];
    let engine = Engine::with_config(Config { deny, ..Config::new(&via) }).unwrap();
    for root in [via, tree.path("").canonicalize().unwrap()] {
        assert_eq!(paths(&engine.grep(&within(&[root.to_str().unwrap()], "k")).unwrap()), ["a"]);
    }
}

#[test]
fn a_path_that_is_swapped_for_a_link_after_the_check_leads_nowhere() {
    let swaps =
        [(Moment::OpenFile, "d/e/f", "../../../other/e/f"), (Moment::OpenDir, "d", "../other")];
    for ((at, swapped, target), named) in
        swaps.iter().flat_map(|it| [".", "d/e/f"].map(|named| (*it, named)))
    {
        let tree = Tree::new(&[("d/e/f", "kiwi"), ("../other/e/f", "secret")]);
        let (swapped, aside) = (tree.path(swapped), tree.path("../aside"));
        let engine = meddled(&tree.config(), move |moment, path| {
            if moment == at && path.to_string_lossy().contains("/d/e") && !swapped.is_symlink() {
                std::fs::rename(&swapped, &aside)?;
                std::os::unix::fs::symlink(target, &swapped)?;
            }
            Ok(())
        });
        let found = engine.grep(&within(&[named], "secret")).unwrap();
        assert_eq!((found.files.len(), found.report.skipped.iter().count()), (0, 1));
    }
}

#[test]
fn an_ignore_file_cannot_be_a_link_to_what_is_forbidden() {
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
        assert!(error.to_string().contains(&format!("Did you mean \"{near}")), "{error}");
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
        let deny = vec![glob.replace("ROOT", root.to_str().unwrap())];
        let engine = Engine::with_config(Config { deny, ..Config::new(&root) }).unwrap();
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
