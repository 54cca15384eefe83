//! What globs select, and the order of glob's answer.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use fossick_testing::has_links;
use proptest::prelude::*;

use super::modes::Modes;
use super::tree::{Tree, by_path, engine_with_hook, listed, paths, within};
use crate::{Config, End, Engine, ErrorKind, Glob, Grep, Ignored, SkipReason, Sort};

fn tree_of(names: &[&str]) -> Tree {
    Tree::new(&names.iter().map(|name| (*name, "k")).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(super::seeded(20))]

    #[test]
    fn globs_select_what_globset_matches(globs in prop::collection::vec(
        r"((a|b|\*|\?|\*\*|[ab]\*|\{a,b/a\}|\[!b\]\*)/){0,3}(x|\*|\*\.c|\?\.\{c,h\}|\[x-y\]\*|\{x,\{y,z\}\.c\})", 40,
    ), ) {
        let files = ["a/a/x", "a/b/a/y.c", "a/x.h", "ab/x", "b/a/z.c", "b/x", "x", "y.c"];
        let tree = tree_of(&files);
        let engine = tree.modes();
        // In globset a negated class can match a `/`.
        for glob in globs {
            let full = if glob.contains('/') { glob.replace("[!b]", "[!b/]") } else { format!("**/{glob}") };
            let matcher = globset::GlobBuilder::new(&full).literal_separator(true).build().unwrap().compile_matcher();
            let expected: Vec<_> = files.into_iter().filter(|file| matcher.is_match(file)).collect();
            prop_assert_eq!(listed(&engine, &by_path(&[&glob])), expected, "{}", glob);
        }
    }
}

#[test]
fn each_form_of_glob_selects_its_files() {
    let tree = tree_of(&["[user-id]/p.ts", "a.rs", "s/b.rs", "s/t/c.md", "{{n}}/é.txt", "9.c"]);
    let (engine, root) = (tree.modes(), tree.path("").to_string_lossy().into_owned());
    let cases: &[(&[&str], &[&str])] = &[
        (&["./*.rs"], &["a.rs"]),
        (&["s/**.md"], &["s/t/c.md"]),
        (&["[user-i*]/p.{ts,js}"], &["[user-id]/p.ts"]),
        (&["s/"], &["s/b.rs", "s/t/c.md"]),
        (&["!s", "*.rs"], &["a.rs"]),
        (&["s/**", "!*.md"], &["s/b.rs"]),
        (&["*.rs", "s/*.rs"], &["a.rs", "s/b.rs"]),
        (&["[user-id]/*"], &["[user-id]/p.ts"]),
        (&["{{n}}/?.txt"], &["{{n}}/é.txt"]),
        (&["[[:digit:]].c"], &["9.c"]),
        (&["s/../*.rs"], &["a.rs"]),
        (&[&format!("{root}/s/**/*.md")], &["s/t/c.md"]),
        (&[&format!("{root}/a.rs"), "*.md", &format!("{root}/s/t/*")], &["a.rs", "s/t/c.md"]),
    ];
    for (globs, expected) in cases {
        assert_eq!(listed(&engine, &by_path(globs)), *expected, "{globs:?}");
        let globs = globs.iter().map(|it| it.to_string()).collect();
        assert_eq!(paths(&engine.grep(&Grep { globs, ..Grep::new("k") }).unwrap()), *expected);
    }
    assert_eq!(listed(&engine, &Glob { path: "s/t".into(), ..by_path(&["../*.rs"]) }), ["s/b.rs"]);
}

#[test]
fn a_malformed_glob_is_an_error_unless_it_is_a_real_name() {
    let tree = tree_of(&["a[b"]);
    assert_eq!(listed(&tree.modes(), &by_path(&["a[b"])), ["a[b"]);
    for glob in ["x[y", "{a,b", "*.{ts", "*/../a", "", "!"] {
        let error = tree.engine().glob(&by_path(&[glob])).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidPattern, "{glob}");
    }
}

#[test]
fn globs_that_would_be_slow_to_compile_are_refused() {
    let tree = tree_of(&["a.c", "é.c"]);
    let call = |glob: &str, times| tree.engine().glob(&by_path(&vec![glob; times]));
    assert_eq!(call("*.c", 4096).unwrap().total, 2);
    assert_eq!(call("?.c", 1024).unwrap().total, 2);
    assert_eq!(call("?.c", 1025).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(
        call(&format!("*{}", "a".repeat(4000)), 17).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
    // Each `?` must list all of these letters. Up to the limit, globset compiles that.
    let letters: String = ('一'..).step_by(2).take(500).collect();
    assert_eq!(call(&format!("{}{letters}*", "?".repeat(15)), 1).unwrap().total, 0);
    assert_eq!(
        call(&format!("{}{letters}", "?".repeat(17)), 1).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn globs_and_types_must_both_hold_even_for_a_named_file() {
    let tree = tree_of(&["a.rs", "a.py", "b.rs"]);
    let request = Grep { globs: vec!["a*".into()], types: vec!["rust".into()], ..Grep::new("k") };
    assert_eq!(paths(&tree.grep(request.clone())), ["a.rs"]);
    assert!(tree.grep(Grep { paths: vec!["a.py".into()], ..request }).files.is_empty());
    let error =
        tree.engine().grep(&Grep { types: vec!["tsx".into()], ..within(&[], "k") }).unwrap_err();
    assert!(error.to_string().contains("the type \"ts\""), "{error}");
}

#[test]
fn a_directory_that_cannot_hold_a_match_is_never_opened() {
    let tree = tree_of(&["deps/x/a.go", "src/a.go", "src/deep/b.go"]);
    let opened = Arc::new(Mutex::new(Vec::new()));
    let log = opened.clone();
    let engine = engine_with_hook(&tree.config(), move |_, path| {
        log.lock().unwrap().push(path.to_owned());
        Ok(())
    });
    assert_eq!(engine.glob(&by_path(&["src/*.go"])).unwrap().total, 1);
    assert!(
        !opened.lock().unwrap().iter().any(|path| path.ends_with("deps") || path.ends_with("deep"))
    );
}

#[test]
fn glob_sorts_before_it_cuts_with_ignored_files_last() {
    let tree = Tree::new(&[(".gitignore", "/0/")]);
    let names: Vec<_> = (0..900).map(|index| format!("{}/{index:03}.c", index % 3)).collect();
    let age = |name: &String| name[2..5].parse::<u64>().unwrap() * 7919 % 100;
    for name in &names {
        tree.write(name, "");
        let file = std::fs::File::options().write(true).open(tree.path(name)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1000 - age(name))).unwrap();
    }
    let mut expected = names.clone();
    expected.sort_by_key(|name| (name.starts_with('0'), age(name), name.clone()));
    let modes = tree.modes();
    for (offset, limit) in [(0, 10), (595, 10), (890, 10), (0, 900)] {
        let request = Glob { offset, limit: Some(limit), ..Glob::new("*.c") };
        assert_eq!(listed(&modes, &request), expected[offset..offset + limit]);
        let found = modes.glob(&request).unwrap();
        assert_eq!((found.total, found.report.end == End::Complete), (900, offset + limit == 900));
    }
    let newest = tree.grep(Grep { sort: Sort::Modified, ..Grep::new("0") });
    assert_eq!(newest.report.skipped.count(SkipReason::Ignored), 1);
}

#[test]
fn an_ignored_link_that_a_glob_names_is_marked_as_ignored() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[(".gitignore", "*.lnk"), ("d/z", "")]);
    tree.link("d/a.lnk", "z");
    let found = tree.modes().glob(&Glob { sort: Sort::Path, ..Glob::new("d/{a.lnk,z}") }).unwrap();
    let files: Vec<_> = found.files.into_iter().map(|file| (file.path, file.ignored)).collect();
    assert_eq!(files, [("d/z".into(), false), ("d/a.lnk".into(), true)]);
}

#[test]
fn a_stream_walks_ignored_directories_last() {
    let tree = Tree::new(&[(".gitignore", "a"), ("a/x.c", ""), ("b/y.c", "")]);
    let files = tree.engine().glob_stream(&Glob::new("*.c")).map(Result::unwrap);
    let files: Vec<_> = files.map(|file| (file.path, file.ignored)).collect();
    assert_eq!(files, [("b/y.c".into(), false), ("a/x.c".into(), true)]);
}

#[test]
fn hidden_and_excluded_paths_are_reached_only_by_name() {
    let tree = tree_of(&[".ci/a.yml", "b.yml", "cache/c.yml"]);
    let engine = Modes::new(Config { exclude: vec!["cache/**".into()], ..tree.config() });
    let visible = |glob| Glob { hidden: false, ignored: Ignored::Skip, ..by_path(&[glob]) };
    assert_eq!(listed(&engine, &visible("*.yml")), ["b.yml"]);
    assert_eq!(listed(&engine, &visible(".ci/*")), [".ci/a.yml"]);
    assert_eq!(listed(&engine, &visible("cache/*")), ["cache/c.yml"]);
    assert_eq!(paths(&engine.grep(&within(&["cache"], "k")).unwrap()), ["cache/c.yml"]);
}

#[test]
fn the_file_count_has_one_significant_digit() {
    let (tree, mut written) = (Tree::new(&[]), 0);
    for (count, rounded) in [(0, 0), (8, 8), (42, 40), (350, 400), (750, 800)] {
        (std::mem::replace(&mut written, count)..count)
            .for_each(|it| tree.write(it.to_string(), ""));
        assert_eq!(tree.engine().rounded_file_count(), Ok(Some(rounded)));
    }
    if let Some(Ok(home)) = std::env::home_dir().map(Engine::new) {
        assert_eq!(home.rounded_file_count(), Ok(None));
    }
}

#[test]
fn naming_a_further_path_takes_no_match_away() {
    let request = Grep { globs: vec!["a/*.ts".into()], ..within(&["src", "src/a"], "k") };
    assert_eq!(
        paths(&tree_of(&["src/a/x.ts", "src/a/a/y.ts"]).grep(request)),
        ["src/a/a/y.ts", "src/a/x.ts"]
    );
}

#[test]
fn another_dialects_glob_is_refused_with_ours() {
    // No name on Windows has a bar.
    let barred = if cfg!(windows) { "ab" } else { "a|b" };
    let tree = tree_of(&["a.ts", "app/(auth)/p.ts", "photo (1).png", "C++(old)/x", barred]);
    let modes = tree.modes();
    for (glob, advice) in [
        ("!(*.test).ts", "`*.ts` and `!{*.test}.ts`"),
        ("src/!(a|b)/*", "`!src/{a,b}/*`"),
        ("**/*.@(ts|tsx)", "`**/*.{ts,tsx}`"),
        ("*.ts?(x)", "`*.ts{,x}`"),
        ("*.+(js|ts)", "`*.{js,ts}`"),
        ("*.(js|ts)", "`*.{js,ts}`"),
        ("*.js|*.ts", "`{*.js,*.ts}`"),
        ("part{1..3}.txt", "`{1,2,3}`"),
    ] {
        let error = modes.glob(&by_path(&["a.ts", glob])).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidPattern);
        assert!(error.to_string().contains(advice), "{error}");
    }
    assert!(modes.glob(&by_path(&["*(x).ts"])).unwrap_err().to_string().contains("braces"));
    for glob in ["app/(auth)/*", "*(1).png", "C++(old)/*", barred, "app/[(]auth)/*"] {
        assert_eq!(listed(&modes, &by_path(&[glob])).len(), 1, "{glob}");
    }
    // Among other globs, or in the policy, a doubtful one could miss its files unnoticed.
    for glob in ["*.@(pem|key)", "+(a).ts", "*(a).ts", "a.ts|b.py"] {
        assert!(modes.glob(&by_path(&["*.ts", &format!("!{glob}")])).is_err(), "{glob}");
        let denying = Config { deny: vec![glob.into()], ..tree.config() };
        assert_eq!(Engine::with_config(denying).unwrap_err().kind(), ErrorKind::InvalidPattern);
    }
    let real_names = Config { deny: vec![barred.into(), "C++(old)/*".into()], ..tree.config() };
    assert_eq!(listed(&Modes::new(real_names), &by_path(&["*"])).len(), 3);
    assert_eq!(listed(&modes, &by_path(&["*.ts", "![(]auth)"])), ["a.ts"]);
}

#[test]
fn a_glob_whose_directory_is_missing_costs_the_others_nothing() {
    let tree = tree_of(&["s/a.c", "f"]);
    let [there, missing, file] =
        ["s/*", "t/*", "f/*"].map(|it| tree.path(it).display().to_string());
    assert_eq!(listed(&tree.modes(), &by_path(&[&missing, &there, &file])), ["s/a.c"]);
    assert_eq!(listed(&tree.modes(), &by_path(&["*.c", &missing])), ["s/a.c"]);
    assert_eq!(tree.modes().glob(&by_path(&[&missing])).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn naming_an_excluded_directory_lifts_only_the_globs_that_hide_it() {
    let tree = tree_of(&["a", "cache/b", "cache/c.log", "cache/junk/d", "junk/e", "src/f"]);
    let above = tree.path("").parent().unwrap().display().to_string();
    let cases: &[(&[&str], &str, &[&str])] = &[
        (&[&above, "junk/", "cache"], "", &["a", "src/f"]),
        (&[&format!("{above}/**"), "junk/", "cache"], "", &["a", "src/f"]),
        (&["*", "!src", "!f"], "", &["src/f"]),
        (&["*", "!src"], "junk", &["junk/e"]),
        (&["*", "!src"], "src", &["src/f"]),
        (&[&format!("{above}/root/*"), &format!("!{above}/root/src")], "", &["src/f"]),
        (&[&format!("{above}/root/*/")], "", &["a"]),
        (&["cache/*/"], "cache", &["cache/b", "cache/c.log"]),
        (&["cache/[!b]*"], "cache", &["cache/b"]),
        (&["*", "!*/", "!*.log"], "cache", &["cache/c.log"]),
        (&["cache/**", "*.log", "junk/"], "cache", &["cache/b"]),
        (&["cache/", "*.log", "junk/"], "cache", &["cache/b"]),
    ];
    for (exclude, path, expected) in cases {
        let exclude = exclude.iter().map(|it| it.to_string()).collect();
        let modes = Modes::new(Config { exclude, ..tree.config() });
        assert_eq!(paths(&modes.grep(&within(&[path], "k")).unwrap()), *expected, "{path}");
    }
}

#[test]
fn every_file_type_of_ripgrep_is_known() {
    let tree = tree_of(&["a.rs", "b.unheard_of"]);
    let known = ignore::types::TypesBuilder::new().add_defaults().definitions();
    let every_name = known.iter().map(|definition| definition.name().to_owned()).collect();
    for types in [every_name, vec!["all".into()]] {
        let found = tree.engine().grep(&Grep { types, invert: true, ..Grep::new("kiwi") });
        assert_eq!(super::tree::paths(&found.unwrap()), ["a.rs"]);
    }
}

#[test]
fn a_glob_can_ignore_case() {
    let tree = tree_of(&["Docs/PLAN.md", "ÉTÉ.txt", "ΟΔΟΣ.txt", "b1.c", "B2.c"]);
    let engine = tree.modes();
    let cases: &[(&[&str], &[&str])] = &[
        (&["docs/plan.MD"], &["Docs/PLAN.md"]),
        (&["été.*", "οδος.*"], &["ÉTÉ.txt", "ΟΔΟΣ.txt"]),
        (&["[A-C]?.c"], &["B2.c", "b1.c"]),
        (&["*.c", "![b]2*"], &["b1.c"]),
    ];
    for (globs, expected) in cases {
        assert_eq!(listed(&engine, &Glob { ignore_case: true, ..by_path(globs) }), *expected);
    }
    assert!(listed(&engine, &by_path(&["plan.md"])).is_empty());
}

#[test]
fn a_glob_reports_the_directories_that_match() {
    let tree = tree_of(&["p/one/s/a.js", "p/two/b.js", "p/out/c.js", "p/key/d", "p/notes.md"]);
    tree.write(".gitignore", "out/");
    let engine = Modes::new(Config { deny: vec!["key".into()], ..tree.config() });
    let directories = |globs: &[&str]| {
        let found = engine.glob(&Glob { directories: true, ..by_path(globs) }).unwrap();
        let show = |(path, is_ignored): (&std::path::Path, bool)| {
            format!("{}{}", path.file_name().unwrap().display(), if is_ignored { "!" } else { "" })
        };
        found.report.directories.iter().map(show).collect::<Vec<_>>()
    };
    assert_eq!(directories(&["p/*"]), ["one", "two", "out!"]);
    assert_eq!(directories(&["p/*/"]), ["one", "two", "out!"]);
    assert_eq!(directories(&["p/*", "!t*"]), ["one", "out!"]);
    assert_eq!(directories(&["**/one"]), ["one"]);
    assert_eq!(directories(&["*"]), ["p", "one", "two", "s", "out!"]);
    assert_eq!(engine.glob(&by_path(&["*"])).unwrap().report.directories.count(), 0);
}

#[test]
fn the_report_names_the_ignored_directories_nearest_the_root() {
    let tree = tree_of(&["z/x", "a.log"]);
    for package in 0..10 {
        tree.write(format!("p{package}/z/x"), "k");
    }
    tree.write(".gitignore", "z/\n*.log");
    let skipped = tree.grep(Grep::new("k")).report.skipped;
    let directories = skipped.ignored_directories();
    assert_eq!((skipped.count(SkipReason::Ignored), directories.count()), (12, 11));
    let kept: Vec<_> = directories.iter().map(|(path, _)| path).collect();
    assert_eq!((kept.len(), kept[0], kept[7]), (8, "z".as_ref(), "p6/z".as_ref()));
}

#[test]
fn a_walk_can_be_limited_to_a_number_of_entries() {
    // The root holds `.git` and `a`.
    let tree = tree_of(&["a/b", "a/c"]);
    let within = |most| tree.modes().glob(&Glob { max_entries: Some(most), ..Glob::new("x") });
    assert_eq!(within(4).unwrap().total, 0);
    assert_eq!(within(3).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn an_extension_with_its_dot_is_a_type() {
    let tree = tree_of(&["a.ts", "b.tsx", "c.rs", "d.d.ts"]);
    let (types, types_not) = (vec![".ts".into(), "rust".into()], vec![".d.ts".into()]);
    assert_eq!(paths(&tree.grep(Grep { types, types_not, ..Grep::new("k") })), ["a.ts", "c.rs"]);
}

#[test]
fn a_cut_glob_says_where_the_other_files_are() {
    let tree = tree_of(&["s/a/1", "s/a/2", "s/a/3", "s/top"]);
    (0..20).for_each(|index| tree.write(format!("s/b/{index}/x"), ""));
    let request = Glob { directories: true, limit: Some(2), ..by_path(&["*"]) };
    let mut found = tree.modes().glob(&request).unwrap();
    let remaining = |found: &crate::GlobResult| {
        let counts = found.remaining.iter().flatten();
        counts.map(|it| (it.directory.clone(), it.files)).collect::<Vec<_>>()
    };
    assert_eq!(remaining(&found), [("s/b".into(), 20), ("s".into(), 1), ("s/a".into(), 1)]);
    found.truncate(1);
    assert_eq!(remaining(&found), [("s/b".into(), 20), ("s/a".into(), 2), ("s".into(), 1)]);
}
