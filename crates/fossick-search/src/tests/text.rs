//! Encodings, line ends, binary files, ranges and long lines.

use proptest::prelude::*;
use proptest::sample::select;

use super::tree::{Tree, lines, paths, within};
use crate::{Case, ErrorKind, Grep, GrepOutput, SkipReason};

fn search(bytes: impl AsRef<[u8]>, request: Grep) -> crate::GrepResult {
    let tree = Tree::new(&[]);
    tree.write("f", bytes);
    tree.grep(request)
}

fn spanning(pattern: &str) -> Grep {
    Grep { multiline: true, ..Grep::new(pattern) }
}

#[test]
fn a_file_matches_the_same_however_it_was_saved() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        "\u{FEFF}kiwi\r\nfigé".encode_utf16().flat_map(to_bytes).collect()
    };
    let utf32 = "\u{FEFF}kiwi\nfigé".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    let saved = ["kiwi\nfigé\n", "kiwi\r\nfigé\r\n", "\u{FEFF}kiwi\nfigé"].map(Vec::from);
    for bytes in saved.into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), utf32])
    {
        for request in [
            Grep::new("^(kiwi|figé)$"),
            spanning(r"^kiwi\nf"),
            spanning(r"i\r?\nf"),
            spanning(r"i(\r\n|\n)figé$"),
            Grep::new(r"z\r|[ié]$"),
        ] {
            assert_eq!(lines(&search(&bytes, request)), ["f:1:kiwi", "f:2:figé"]);
        }
    }
}

#[test]
fn a_pattern_that_asks_for_a_cr_finds_it() {
    assert_eq!(lines(&search("a\r\nb\n", Grep::new(r"\r$"))), ["f:1:a"]);
    assert_eq!(lines(&search("a\r\nb\n", spanning(r"a\r\nb"))), ["f:1:a", "f:2:b"]);
}

#[test]
fn every_way_to_spell_a_cr_finds_the_same_lines() {
    for pattern in [r"\r", r"\r|\t", r"[\r\t]", r"\x0d|zzz", r"[\t-\r]", r"(?i)\r|\s\s"] {
        let found = search("a\r\nb\nc\rd\n", Grep::new(pattern));
        assert_eq!(lines(&found), ["f:1:a", "f:3:c\rd"], "{pattern}");
    }
    // An optional CR makes no class match a line end.
    assert_eq!(lines(&search("a;\r\nb\r\n", Grep::new(r"[^;]\r?$"))), ["f:2:b"]);
    assert_eq!(lines(&search("a\r\nb\n", Grep { invert: true, ..Grep::new(r"\r|z") })), ["f:2:b"]);
}

proptest! {
    #![proptest_config(super::seeded(30))]

    #[test]
    fn an_alternation_matches_the_lines_of_its_alternatives(
        text in "([ab \t\r]{0,3}\r?\n){12}",
        pairs in prop::collection::vec([select(ALTERNATIVES), select(ALTERNATIVES)], 10),
    ) {
        let tree = Tree::new(&[("f", &text)]);
        let engine = tree.engine();
        let numbers = |pattern: &str| -> std::collections::BTreeSet<u64> {
            let found = engine.grep(&Grep::new(pattern)).unwrap();
            found.files.iter().flat_map(|file| file.lines().map(|line| line.number)).collect()
        };
        for [one, other] in pairs {
            let either = &numbers(one) | &numbers(other);
            prop_assert_eq!(numbers(&format!("{one}|{other}")), either, "{}|{}", one, other);
        }
    }
}

const ALTERNATIVES: &[&str] = &[
    r"\r",
    r"a\r$",
    r"b\r?$",
    r"[\r\t]{2}",
    r"\r\r",
    "a$",
    "^$",
    r"\s$",
    "a.",
    "[^a]$",
    r"b\W",
    r"a.b",
    "^.{2}$",
    r"a\z",
    r"^b\B",
    r"\B$",
];

#[test]
fn a_bom_overrides_the_encoding_that_was_asked_for() {
    let request = || Grep { encoding: Some("latin1".into()), ..Grep::new("é") };
    assert_eq!(lines(&search(b"caf\xE9", request())), ["f:1:café"]);
    assert_eq!(lines(&search("\u{FEFF}café", request())), ["f:1:café"]);
    let unknown = Grep { encoding: Some("klingon".into()), ..Grep::new("a") };
    assert_eq!(
        Tree::new(&[]).engine().grep(&unknown).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}

#[test]
fn invalid_text_is_counted_only_when_it_could_hide_a_match() {
    assert_eq!(search(b"caf\xE9", Grep::new("é")).report.not_utf8, 1);
    assert_eq!(search(b"caf\xE9", Grep::new(r"\x{e9}")).report.not_utf8, 1);
    assert_eq!(search(b"caf\xE9", Grep::new("tea")).report.not_utf8, 0);
}

#[test]
fn binary_means_a_nul_in_the_first_8_kib_in_every_mode() {
    let with_nul_at = |at: usize| format!("kiwi\n{}\0", "x".repeat(at - 5));
    let tree = Tree::new(&[("early", &with_nul_at(8191)), ("late", &with_nul_at(8192))]);
    for output in [GrepOutput::Lines, GrepOutput::Count, GrepOutput::Files] {
        for request in [Grep::new("kiwi"), spanning(r"kiwi\n")] {
            let found = tree.grep(Grep { output, ..request });
            assert_eq!(paths(&found), ["late"]);
            assert_eq!(found.report.skipped.count(SkipReason::Binary), 1);
        }
    }
    assert_eq!(paths(&tree.grep(within(&["early"], "kiwi"))), ["early"]);
}

#[test]
fn ranges_and_offsets_point_into_the_file() {
    let found = search("\u{FEFF}x\r\né ab ab\r\n", Grep::new("ab"));
    let line = found.files[0].lines().next().unwrap();
    assert_eq!((line.number, line.byte_offset, line.is_crlf), (2, 6, true));
    assert_eq!(line.matches, [3..5, 6..8]);

    let found = search("xa\nb a\nby", spanning(r"a\nb"));
    let ranges: Vec<_> = found.files[0].lines().flat_map(|line| line.matches.to_vec()).collect();
    assert_eq!(ranges, [1..2, 0..1, 2..3, 0..1]);
}

#[test]
fn only_matching_gives_and_counts_each_match() {
    let request = Grep { only_matching: true, ..Grep::new(r"a\d") };
    assert_eq!(lines(&search("a1 a2\n-\na3", request.clone())), ["f:1:a1", "f:1:a2", "f:3:a3"]);
    assert_eq!(
        search("a1 a2\na3", Grep { output: GrepOutput::Count, ..request }).files[0].count,
        3
    );
    let count = Grep { output: GrepOutput::Count, ..spanning(r"a\nb") };
    assert_eq!(search("a\nb a\nb", count).files[0].count, 2);
}

#[test]
fn an_inverted_multiline_search_gives_the_untouched_lines() {
    let found = search("x\na\nb\ny\n", Grep { invert: true, ..spanning(r"a\nb") });
    assert_eq!(lines(&found), ["f:1:x", "f:4:y"]);
}

#[test]
fn a_long_line_is_cut_to_a_window_of_characters_around_its_match() {
    let text = format!("{}kiwi{}\n{}", "é".repeat(100), "y".repeat(50), "z".repeat(11));
    let found = search(text, Grep { max_line_chars: Some(10), after: 1, ..Grep::new("kiwi") });
    let shown: Vec<_> =
        found.files[0].lines().map(|it| (it.cut_before, it.text(), it.cut_after)).collect();
    assert_eq!(shown, [(97, "ééékiwiyyy".into(), 47), (0, "zzzzzzzzzz".into(), 1)]);
    let line = found.files[0].lines().next().unwrap();
    assert_eq!((line.byte_offset, &line.bytes[line.matches[0].clone()]), (194, &b"kiwi"[..]));
}

#[test]
fn smart_case_minds_case_only_for_a_capital() {
    let smart = |pattern| Grep { case: Case::Smart, ..Grep::new(pattern) };
    assert_eq!(lines(&search("Ab\nab", smart("ab"))).len(), 2);
    assert_eq!(lines(&search("Ab\nab", smart("Ab"))), ["f:1:Ab"]);
}

#[test]
fn a_bad_pattern_is_refused_with_its_fix() {
    let engine = Tree::new(&[]).engine();
    for (pattern, advice) in [
        ("peel(", r"`peel\(`"),
        ("a.*interface{}", r"`a.*interface\{\}`"),
        ("foo)|(bar", "`literal`"),
        ("(?<=a)b", "no look-around"),
        (r"(a)\1", "backreferences"),
        (r"a\nb", "`multiline`"),
    ] {
        let error = engine.grep(&Grep::new(pattern)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidPattern);
        assert!(error.to_string().contains(advice), "{error}");
    }
}
