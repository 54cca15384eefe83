//! The ASCII matcher, the deferred compile and the line filter, against grep-regex by itself.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::tree::{Tree, lines};
use crate::exec::{Semaphore, Stop};
use crate::fuzzing::check_regex;
use crate::pattern::{Matchers, Regex};
use crate::{Case, ErrorKind, Grep};

#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "a", "b", "ab", "k", "S", "ks", "\u{17F}", "\u{212A}", "é", "1", " ", "", ".", r"\n", r"\d",
    r"\s", r"\S", "[ks]", "[^a]", "[aé]", r"[é\n]", "[éü]", r"(?-u:\xE2)", r"(?-u:[^b])",
    r"(?-u:\w)", r"\b", r"\B", r"\<", r"\>", r"(?-u:\b)", "^", "$", "(?R:$)", "(?R:^)", r"\A", r"\z",
];

#[rustfmt::skip]
const ASCII: &[&[u8]] = &[
    b"a", b"b", b"ab", b"k", b"K", b"s", b"S", b"1", b" ", b"_", b"-", b"\n", b"\n", b"\r\n", b"\r",
    b"\n--------------------------------\n",
];

/// The long s, the Kelvin sign, é, an Arabic digit, a no-break space, and bytes that are not UTF-8.
#[rustfmt::skip]
const OTHERS: &[&[u8]] = &[
    b"\xC5\xBF", b"\xE2\x84\xAA", b"\xC3\xA9", b"\xD9\xA3", b"\xC2\xA0", b"\xE2", b"\x80", b"\xFF",
];

fn regexes() -> impl Strategy<Value = String> {
    select(ATOMS).prop_map(str::to_owned).prop_recursive(3, 8, 3, |inner| {
        let repeats = select(&["?", "*", "+", "{2}", "*?", "{1,3}"][..]);
        prop_oneof![
            4 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("({a}|{b})")),
            2 => (inner, repeats).prop_map(|(a, repeat)| format!("(?:{a}){repeat}")),
        ]
    })
}

/// Texts that are less and less ASCII, since a regex keeps to its full matcher once it has needed it.
fn texts() -> impl Strategy<Value = [Vec<u8>; 4]> {
    [0, 1, 5, 30].map(|percent| {
        let piece = (0..100, select(ASCII), select(OTHERS))
            .prop_map(move |(roll, ascii, other)| if roll < percent { other } else { ascii });
        prop::collection::vec(piece, 0..150).prop_map(|pieces| pieces.concat())
    })
}

#[test]
fn no_shortcut_changes_what_a_regex_matches() {
    let (matched, ruled_out) = (Cell::new(0), Cell::new(0));
    let patterns = prop_oneof![4 => Just(1), 1 => Just(2)]
        .prop_flat_map(|count| prop::collection::vec(regexes(), count));
    let strategy = (patterns, [prop::bool::weighted(0.25); 4], texts());
    let outcome = TestRunner::new(super::seeded(250)).run(&strategy, |(patterns, flags, texts)| {
        let [ignores_case, word, multiline, dot_all] = flags;
        let case = if ignores_case { Case::Insensitive } else { Case::Sensitive };
        let request = Grep { patterns, case, word, multiline, dot_all, ..Grep::new("") };
        let (lines, bytes) = check_regex(&request, &texts.each_ref().map(Vec::as_slice));
        matched.set(matched.get() + lines);
        ruled_out.set(ruled_out.get() + bytes);
        Ok(())
    });
    outcome.unwrap();
    assert!(matched.get() > 2000 && ruled_out.get() > 20_000, "{matched:?} {ruled_out:?}");
}

#[test]
fn the_line_filter_misses_nothing_when_the_dfa_is_larger_than_its_table() {
    let line = |number: u32| format!("{:020b}\n", number.wrapping_mul(0x9E37_79B9) >> 12);
    let text = (0..500).map(line).collect::<String>() + &"-\n".repeat(500);
    let (matched, ruled_out) = check_regex(&Grep::new("1[01]{12}0$"), &[text.as_bytes()]);
    assert!(matched > 50 && ruled_out > 900);
}

#[test]
fn the_full_matcher_is_compiled_only_for_a_line_that_needs_it() {
    let request = Grep { case: Case::Insensitive, ..Grep::new(r"kiwi.*\bfig") };
    let regex = Regex::compile(&request, &Semaphore::new(1), &Stop::never()).unwrap();
    let mut matchers = Matchers::default();
    matchers.for_text(&regex, "kiwi fig\ncafé fig\n".as_bytes());
    assert!(!regex.has_full_matcher());
    matchers.for_text(&regex, "\u{212A}iwi fig\n".as_bytes());
    assert!(regex.has_full_matcher());
}

#[test]
fn a_bad_pattern_is_refused_even_if_no_text_needs_it() {
    let tree = Tree::new(&[]);
    let kind = |patterns: &[&str]| {
        let patterns = patterns.iter().map(|&pattern| pattern.to_owned()).collect();
        tree.engine().grep(&Grep { patterns, ..Grep::new("") }).unwrap_err().kind()
    };
    assert_eq!(kind(&[r"a.*\n"]), ErrorKind::InvalidPattern);
    assert_eq!(kind(&["(?<name>a).", "(?<name>b)."]), ErrorKind::InvalidPattern);
    assert_eq!(kind(&["(?x)a. # comment"]), ErrorKind::InvalidPattern);
    assert_eq!(kind(&[r"kiwi\pL{1000}"]), ErrorKind::TooLarge);
}

#[test]
fn a_repeat_of_a_repeat_keeps_its_meaning() {
    let tree = Tree::new(&[("f", "x-y\r\n")]);
    for pattern in [r"x(a+)?.y", r"x(a+)?-y\r"] {
        assert_eq!(lines(&tree.grep(Grep::new(pattern))), ["f:1:x-y"], "{pattern}");
    }
}

#[test]
fn a_line_that_starts_with_a_stray_byte_is_in_the_answer_or_in_its_inverse() {
    let tree = Tree::new(&[]);
    // The second file is searched with the line filter.
    for name in ["f", "g"] {
        tree.write(name, b"ab\n\x80foo\n\xFF a\xC3\nb\n\xA9\n");
    }
    let engine = crate::Engine::with_config(crate::Config { threads: 1, ..tree.config() }).unwrap();
    for (invert, expected) in [(false, &[1, 2, 5][..]), (true, &[3, 4])] {
        for file in engine.grep(&Grep { invert, ..Grep::new(r"\B") }).unwrap().files {
            assert_eq!(file.lines().map(|line| line.number).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn groups_do_not_change_which_alternative_matches() {
    let tree = Tree::new(&[("f", "get_id_name")]);
    let request = Grep { only_matching: true, ..Grep::new(r"(\w+)_id|(\w+)_name") };
    assert_eq!(lines(&tree.grep(request))[0], "f:1:get_id");
}
