//! The options that rg's flags need: limits, whole lines, other files and orders, and replacements.

use std::fs::{File, FileTimes};
use std::time::{Duration, UNIX_EPOCH};

use super::modes::Counts;
use super::tree::{Tree, lines, paths, within};
use crate::limits::{MATCHES_PER_LINE, TEXT_BYTES};
use crate::{
    BinaryFiles, Engine, FileChoice, FileTime, Grep, GrepOutput, MatchEnd, SkipReason, Sort,
};

fn orchard() -> Tree {
    Tree::new(&[
        (".hidden", "damson\n"),
        ("a.txt", "damson\n"),
        ("bin/blob", "\0damson\ndamson\n"),
        ("d/B.TXT", "damson\n"),
        ("d/e/c.txt", "damson\n"),
        ("d/e/plain", "greengage\n"),
    ])
}

#[test]
fn options_choose_the_files() {
    let tree = orchard();
    let (modes, damson) = (tree.modes(), || Grep::new("damson"));
    let any_case = |glob: &str| Grep { globs_any_case: vec![glob.into()], ..damson() };
    for (request, expected) in [
        (damson(), ".hidden a.txt d/B.TXT d/e/c.txt"),
        (Grep { hidden: false, ..damson() }, "a.txt d/B.TXT d/e/c.txt"),
        (Grep { max_depth: Some(1), ..damson() }, ".hidden a.txt"),
        (Grep { max_depth: Some(2), ..damson() }, ".hidden a.txt d/B.TXT"),
        (Grep { max_depth: Some(2), ..within(&["d"], "damson") }, "d/B.TXT d/e/c.txt"),
        (Grep { max_depth: Some(0), ..within(&["d", "d/e/c.txt"], "damson") }, "d/e/c.txt"),
        (
            Grep { binary: BinaryFiles::Text, ..damson() },
            ".hidden a.txt bin/blob d/B.TXT d/e/c.txt",
        ),
        (Grep { files: FileChoice::NotMatching, ..damson() }, "d/e/plain"),
        (
            Grep { files: FileChoice::All, ..Grep::new("(") },
            ".hidden a.txt bin/blob d/B.TXT d/e/c.txt d/e/plain",
        ),
        (Grep { reverse: true, ..damson() }, "d/e/c.txt d/B.TXT a.txt .hidden"),
        (any_case("*.txt"), "a.txt d/B.TXT d/e/c.txt"),
        (any_case("!*.txt"), ".hidden"),
        (any_case(&format!("{}/D/E/*.TXT", modes.cold.root().display())), "d/e/c.txt"),
    ] {
        assert_eq!(paths(&modes.grep(&request).unwrap()).join(" "), expected, "{request:?}");
    }
}

#[test]
fn a_list_of_files_touches_none_and_a_depth_lists_no_deeper() {
    let tree = orchard();
    let (engine, counts) = Counts::engine(&tree.config());
    let request =
        Grep { files: FileChoice::All, no_ignore: true, max_depth: Some(2), ..Grep::new("") };
    let (found, opened, stats) = counts.of(|| engine.grep(&request).unwrap());
    assert_eq!((found.files.len(), opened, stats), (4, 0, 0));
    assert!(!counts.listed.lock().unwrap().iter().any(|dir| dir.ends_with("e")));
}

#[test]
fn a_binary_file_can_give_only_its_first_match() {
    let request = Grep { binary: BinaryFiles::FirstMatch, ..within(&["bin"], "damson") };
    let found = orchard().grep(request);
    assert_eq!((found.files[0].first_nul, found.files[0].count), (Some(0), 1));
}

#[test]
fn files_sort_by_each_time_in_both_directions() {
    let tree = Tree::new(&[("a", "x"), ("b", "x"), ("c", "x")]);
    for (name, modified, accessed) in [("a", 2, 1), ("b", 1, 3), ("c", 2, 2)] {
        let at = |seconds| UNIX_EPOCH + Duration::from_secs(seconds);
        let times = FileTimes::new().set_modified(at(modified)).set_accessed(at(accessed));
        File::options().write(true).open(tree.path(name)).unwrap().set_times(times).unwrap();
    }
    for (sort_time, reverse, expected) in [
        (FileTime::Modified, false, "acb"),
        (FileTime::Modified, true, "bac"),
        (FileTime::Accessed, false, "bca"),
        (FileTime::Accessed, true, "acb"),
    ] {
        let files = FileChoice::All;
        let request = Grep { sort: Sort::Modified, sort_time, reverse, files, ..Grep::new("") };
        assert_eq!(paths(&tree.engine().grep(&request).unwrap()).concat(), expected);
    }
}

#[test]
fn options_that_contradict_each_other_are_refused_by_name() {
    let (tree, plain) = (Tree::new(&[("f", "kiwi")]), || Grep::new("kiwi"));
    for (request, name) in [
        (Grep { word: true, whole_line: true, ..plain() }, "`whole_line`"),
        (Grep { dot_all: true, ..plain() }, "`multiline`"),
        (Grep { sort_time: crate::FileTime::Created, ..plain() }, "`sort_time`"),
        (Grep { files: FileChoice::All, output: GrepOutput::Count, ..plain() }, "`files`"),
        (Grep { files: FileChoice::NotMatching, lines_of_one_file: true, ..plain() }, "`files`"),
    ] {
        let error = tree.engine().grep(&request).unwrap_err();
        assert_eq!(error.kind(), crate::ErrorKind::InvalidArgument);
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_whole_line_matches_however_it_ends() {
    let tree = Tree::new(&[("f", "kiwi\r\nkiwis\na kiwi\nfigé\nkiwi")]);
    let modes = tree.modes();
    for pattern in ["kiwi|figé", r"kiwi\r?|figé", r"k\w{3}|f\w+"] {
        let found = modes.grep(&Grep { whole_line: true, ..Grep::new(pattern) });
        assert_eq!(lines(&found.unwrap()), ["f:1:kiwi", "f:4:figé", "f:5:kiwi"], "{pattern}");
    }
}

#[test]
fn max_count_ends_a_file_after_the_last_context() {
    let tree = Tree::new(&[("f", "a\nb\na\nb\na\nb\n")]);
    let modes = tree.modes();
    let most = |count, pattern| Grep { max_count: Some(count), ..Grep::new(pattern) };
    for (request, expected) in [
        (most(0, "a"), ""),
        (most(2, "a"), "f:1:a f:3:a"),
        (Grep { after: 2, ..most(1, "a") }, "f:1:a f-2-b f:3:a"),
        (Grep { invert: true, ..most(1, "a") }, "f:2:b"),
        (Grep { multiline: true, ..most(1, r"a\nb") }, "f:1:a f:2:b"),
    ] {
        assert_eq!(lines(&modes.grep(&request).unwrap()).join(" "), expected, "{request:?}");
    }
    for pattern in ["a", r"a\nb"] {
        let request = Grep { output: GrepOutput::Count, multiline: true, ..most(2, pattern) };
        assert_eq!(modes.grep(&request).unwrap().files[0].count, 2);
    }
}

#[test]
fn max_count_stops_reading() {
    let request = Grep { max_count: Some(3), after: 1, ..Grep::new("^") };
    let stream = Tree::new(&[]).engine().grep_reader(&request, "endless", std::io::repeat(b'\n'));
    assert_eq!(stream.take(2).map(|found| found.unwrap().lines().len()).sum::<usize>(), 4);
}

#[test]
fn each_match_gets_its_replacement() {
    let tree = Tree::new(&[("f", "k=1 fig=é\r\nend\r\n")]);
    let modes = tree.modes();
    let replaced = |patterns: &[&str], text: &str| {
        let patterns = patterns.iter().map(|it| it.to_string()).collect();
        let replacement = Some(text.to_owned());
        let found = modes.grep(&Grep { patterns, replacement, multiline: true, ..Grep::new("") });
        let show = |line: crate::Line<'_>| {
            (String::from_utf8(line.replacements.join(&b'|')).unwrap(), line.match_end)
        };
        found.unwrap().files[0].lines().map(show).collect::<Vec<_>>()
    };
    let in_text = |text: &str| (text.to_owned(), MatchEnd::InText);
    assert_eq!(replaced(&[r"(\w+)=(?<v>\w)"], "${v}$$$1"), [in_text("1$k|é$fig")]);
    assert_eq!(replaced(&["(k)", "(fig)"], "<$2>"), [in_text("<>|<fig>")]);
    assert_eq!(
        replaced(&[r"(é)\ne"], "$1"),
        [("é".to_owned(), MatchEnd::InLaterLine), in_text("")]
    );
    assert_eq!(replaced(&[r"d\n"], "x"), [("x".to_owned(), MatchEnd::AfterLineEnd)]);
    assert_eq!(replaced(&[r"(d)\r"], "$1"), [("d".to_owned(), MatchEnd::AfterCr)]);
}

#[test]
fn replacements_past_a_limit_skip_the_file() {
    let long_line = ",".repeat(MATCHES_PER_LINE + 1);
    let tree = Tree::new(&[("line", &long_line), ("lines", &",\n".repeat(70))]);
    let engine = Engine::new(tree.path("")).unwrap();
    for (path, text) in [("line", ";".to_owned()), ("lines", ";".repeat(TEXT_BYTES / 64))] {
        let found = engine.grep(&Grep { replacement: Some(text), ..within(&[path], ",") }).unwrap();
        let skipped: Vec<_> = found.report.skipped.iter().collect();
        assert_eq!(skipped, [(SkipReason::TooLarge, 1)], "{path}");
    }
}
