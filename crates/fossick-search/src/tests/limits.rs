//! Past a limit, the call is refused or the file is reported.

use std::io::Write;

use super::tree::{Tree, by_path, lines, paths};
use crate::limits::{IGNORE_FILE_BYTES, PATTERN_BYTES, SMALL_BUFFER_BYTES, TEXT_BYTES};
use crate::{ErrorKind, Grep, SkipReason};

#[test]
fn oversized_requests_are_refused() {
    let tree = Tree::new(&[]);
    let engine = tree.engine();
    let long = Grep::new("a".repeat(PATTERN_BYTES + 1));
    for request in [
        long,
        Grep::new(r"\w{5000}"),
        Grep::new(r"\w".repeat(1000)),
        Grep { after: 1 << 30, ..Grep::new("a") },
    ] {
        assert_eq!(engine.grep(&request).unwrap_err().kind(), ErrorKind::TooLarge);
    }
    for glob in [
        "a".repeat(5000),
        "{a,b}".repeat(40),
        "{a/,b/}".repeat(40),
        "{".repeat(2000) + &"}".repeat(2000),
    ] {
        assert_eq!(engine.glob(&by_path(&[&glob])).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn long_lines_and_large_multiline_files_are_searched_in_any_number() {
    let tree = Tree::new(&[]);
    let text = format!("{}kiwi\nfig\n", "x".repeat(SMALL_BUFFER_BYTES));
    (0..4).for_each(|name| tree.write(name.to_string(), &text));
    for request in [Grep::new("kiwi|fig"), Grep { multiline: true, ..Grep::new(r"kiwi\nfig") }] {
        let found = tree.engine().grep(&Grep { max_line_chars: Some(5), ..request }).unwrap();
        assert_eq!((lines(&found).len(), &*lines(&found)[6]), (8, "3:1:xkiwi"));
    }
}

#[test]
fn a_line_or_a_multiline_file_past_the_limit_is_reported_and_earlier_matches_are_kept() {
    let tree = Tree::new(&[("z", "kiwi\n")]);
    let mut sparse = std::fs::File::create(tree.path("huge")).unwrap();
    write!(sparse, "kiwi\n{}", "x".repeat(9000)).unwrap();
    sparse.set_len(2 * TEXT_BYTES as u64).unwrap();
    let spanning = Grep { multiline: true, ..Grep::new(r"kiwi\n") };
    for (request, expected) in [(Grep::new("kiwi"), &["huge", "z"][..]), (spanning, &["z"])] {
        let found = tree.engine().grep(&request).unwrap();
        assert_eq!(paths(&found), expected);
        assert!(found.report.skipped.examples(SkipReason::TooLarge).eq(["huge"]));
    }
}

#[test]
fn a_large_file_that_lacks_a_needed_text_is_not_held_for_a_multiline_search() {
    let tree = Tree::new(&[("log", &format!("{}\n", "x".repeat(999)).repeat(TEXT_BYTES / 990))]);
    let found = tree.engine().grep(&Grep { multiline: true, ..Grep::new(r"kiwi\s+fig") }).unwrap();
    assert_eq!((found.report.searched, found.report.skipped.iter().count()), (1, 0));
}

#[test]
fn an_ignore_file_past_the_limit_is_reported_and_not_applied() {
    for rules in [
        "a\n".repeat(50_001),
        "{a,b}\n".repeat(1000),
        format!("a\n#{}", "x".repeat(IGNORE_FILE_BYTES)),
    ] {
        let found = Tree::new(&[(".gitignore", &rules), ("a", "kiwi")]).grep(Grep::new("kiwi"));
        assert_eq!(paths(&found), ["a"]);
        assert!(found.report.skipped.examples(SkipReason::IgnoreFile).eq([".gitignore"]));
    }
}

#[test]
fn streams_that_nobody_reads_do_not_keep_the_large_buffers() {
    let long = format!("{}kiwi\n", "x".repeat(SMALL_BUFFER_BYTES));
    let tree = Tree::new(&[("a", &(long + &"kiwi\n".repeat(300_000)))]);
    let (engine, request) = (tree.engine(), Grep { max_line_chars: Some(9), ..Grep::new("kiwi") });
    let mut idle = [(); 3].map(|()| engine.grep_stream(&request));
    assert!(idle.iter_mut().all(|stream| stream.next().unwrap().is_ok()));
}
