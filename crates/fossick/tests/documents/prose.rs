//! A pattern that is typed plainly finds text that is hyphenated, wrapped or typeset.

use fossick::{ALL_DOCUMENTS, Case, Grep, GrepOutput};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::files::{File, Pdf, docx, markdown_cell, paragraph, xlsx};
use crate::{Project, seeded};

/// The numbers of the matching lines, each of which read_file must show as grep does.
#[track_caller]
fn hits(project: &Project, arguments: Value) -> Vec<u64> {
    let found = project.grep(arguments);
    assert!(!found.is_error, "{}", found.text);
    let mut numbers = Vec::new();
    for (number, text) in found.text.lines().filter_map(|line| line.split_once(':')) {
        let Ok(number) = number.parse::<u64>() else { continue };
        let read = project.read(json!({"offset": number, "limit": 1}));
        assert_eq!(read.text.lines().next().unwrap(), format!("{number}→{text}"));
        numbers.push(number);
    }
    numbers
}

/// A Word document whose lines are those of `text`.
fn wrapped(text: &str) -> File {
    docx(&paragraph(&text.replace('\n', "</t><br/><t>")), &[])
}

fn tides() -> Project {
    Project::new(Pdf::default().with_pages(&[
        "The har-\nbour at low\nwater is well-\nknown to\nall\npilots, and to ship-",
        "owners.",
    ]))
}

#[test]
fn a_pdfs_line_ends_hide_no_word_or_phrase() {
    let project = tides();
    for (pattern, lines) in [
        ("harbour", &[2, 3][..]),
        ("harbou?r|port", &[2, 3]),
        (r"\bhar\w+", &[2, 3]),
        ("low water", &[3, 4]),
        (r"(high|low)\s+water", &[3, 4]),
        ("well-known", &[4, 5]),
        ("well[- ]?known", &[4, 5]),
        ("harbour at low water is well-known to all pilots", &[2, 3, 4, 5, 6, 7]),
        ("shipowners", &[7, 8, 9]),
        ("^bour", &[3]),
        (r"\Abour", &[3]),
        ("har-$", &[2]),
        ("The.*water", &[]),
        (r"The[\s\S]*water", &[]),
        (r"^\S+\s$", &[]),
        (r"all\s", &[]),
        (" water", &[]),
        ("lowwater", &[]),
        ("x?bour", &[3]),
    ] {
        assert_eq!(hits(&project, json!({"pattern": pattern})), lines, "{pattern}");
    }
}

#[test]
fn the_options_apply_to_a_wrapped_match() {
    let project = tides();
    let text = |arguments| project.grep(arguments).text;
    for arguments in [
        json!({"pattern": "HARBOUR", "ignore_case": true}),
        json!({"pattern": "harbour", "word": true}),
        json!({"pattern": "The harbour", "literal": true}),
        json!({"pattern": "harbour.*?at", "multiline": true}),
    ] {
        assert_eq!(hits(&project, arguments), [2, 3]);
    }
    assert!(hits(&project, json!({"pattern": "arbour", "word": true})).is_empty());
    assert_eq!(
        text(json!({"pattern": "harbour|low water", "only_matching": true})),
        "a.pdf\n[page 1]\n2:har-\n3:bour\n3:low\n4:water"
    );
    assert_eq!(
        text(json!({"pattern": "low water", "context": 1})),
        "a.pdf\n[page 1]\n2-The har-\n3:bour at low\n4:water is well-\n5-known to"
    );
    let others = json!({"pattern": "harbour|low water", "invert_match": true});
    assert_eq!(hits(&project, others), [1, 5, 6, 7, 8, 9]);
}

#[test]
fn typography_hides_no_word() {
    for (text, typed) in [
        ("the pilot’s “boat”", r#"pilot's "boat""#),
        ("the pilot’s boat", "pilot’s"),
        ("5\u{a0}km or 6\u{202f}km", "5 km or 6 km"),
        ("low.  Water", "low. Water"),
        ("har\u{ad}bour mas\u{200b}ter", "harbour master"),
        ("1914–18 — or −3", "1914-18 -- or -3"),
        ("wait…", "wait..."),
        ("the oﬃce ﬂag", "office flag"),
        ("conﬁg", "conf"),
        ("cafe\u{301} crème", "café crème"),
        ("ＡＢ１", "AB1"),
        ("潮汐\n時刻", "潮汐時刻"),
        ("key_0123456789\nabcdefghij", "key_0123456789abcdefghij"),
        ("and/\nor", "and/or"),
    ] {
        let mut files = vec![wrapped(text), xlsx(text, "", "", &[])];
        if !text.contains('\n') {
            files.push(markdown_cell(text));
        }
        for project in files.into_iter().map(Project::new) {
            for (literal, ignore_case) in [(true, false), (false, true)] {
                let arguments =
                    json!({"pattern": typed, "literal": literal, "ignore_case": ignore_case});
                assert!(!hits(&project, arguments).is_empty(), "{typed} in {}", project.name);
            }
        }
    }
    let project = Project::new(docx(&paragraph("the pilot's oﬀ"), &[]));
    assert!(hits(&project, json!({"pattern": "’"})).is_empty());
    assert!(hits(&project, json!({"pattern": "of", "word": true})).is_empty());
}

#[test]
fn a_phrase_is_found_across_the_readers_own_marks() {
    let body = r#"<p><r><t>low</t><footnoteReference id="1"/><t> water at </t></r>
        <r><rPr><strike/></rPr><t>six</t></r><fldSimple instr="HYPERLINK https://a.example">
        <r><t> bells</t></r></fldSimple><r><t>, today</t></r></p>"#;
    let project = Project::new(docx(body, &[]));
    assert_eq!(hits(&project, json!({"pattern": "low water at six bells, today"})), [1]);
}

#[test]
fn a_replacement_that_names_a_group_gets_only_exact_matches() {
    let request = Grep { replacement: Some("<$0>".into()), ..Grep::new("harbour|pilots") };
    assert_eq!(numbers(&tides(), "a.pdf", &request), [7]);
}

#[test]
fn no_phrase_goes_on_in_a_notebooks_next_line() {
    let project = Project::new(markdown_cell("return\nvalue = b-\nc\nreturn it’s"));
    let count = |arguments| hits(&project, arguments).len();
    assert_eq!(count(json!({"pattern": r"return \w+"})), 1);
    assert_eq!(count(json!({"pattern": "return it's"})), 1);
    assert_eq!(count(json!({"pattern": "return value|return"})), 2);
    assert_eq!(count(json!({"pattern": "bc"})), 0);
    assert_eq!(count(json!({"pattern": r"return value|z\n", "multiline": true})), 0);
}

#[test]
fn a_plain_file_is_matched_exactly() {
    let project = tides();
    std::fs::write(project.dir.path().join("a.txt"), "har-\nbour pilot’s").unwrap();
    let found =
        project.tools.call("grep", &json!({"pattern": "harbour|pilot's", "documents": true}));
    assert_eq!(found.text, "a.pdf");
}

#[test]
fn a_pattern_that_is_too_large_is_exact_and_says_so() {
    let found = tides().grep(json!({"pattern": format!("harbour|pilots|{}", "x".repeat(1100))}));
    assert!(found.text.starts_with("a.pdf\n[page 1]\n7:pilots"), "{}", found.text);
    assert!(found.text.contains("too large to allow for hyphenation"), "{}", found.text);
}

#[test]
fn a_long_document_loses_no_match_between_stretches_or_pauses() {
    let project = Project::new(wrapped(&"é low\nwater\nx\n".repeat(20_000)));
    let request = Grep { word: true, ..Grep::new("low water") };
    let expected = (0..20_000).flat_map(|index| [3 * index + 1, 3 * index + 2]);
    assert!(numbers(&project, "a.docx", &request).into_iter().eq(expected));
}

fn search(project: &Project, path: &str, request: &Grep) -> fossick::GrepResult {
    let request =
        Grep { paths: vec![path.into()], documents: Some(ALL_DOCUMENTS), ..request.clone() };
    project.tools.engine().grep(&request).unwrap()
}

fn numbers(project: &Project, path: &str, request: &Grep) -> Vec<u64> {
    let found = search(project, path, request);
    found.files.iter().flat_map(|file| file.lines().map(|line| line.number)).collect()
}

fn joined(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 1..most).prop_map(|it| it.concat())
}

const TEXT: &[&str] =
    &["a", "a", "f", "i", "ﬁ", " ", "\u{a0}", "-", "’", "\u{ad}", "\n", "-\n", "\r\n", "é"];
#[rustfmt::skip]
const PATTERN: &[&str] = &[
    "a", "a", "f", "i", " ", "-", "'", "’", ".", ".*", "a?", "(a|fi)", "(a )+", r"\s", r"\s*", r"\w",
    r"\b", "^", "$", "|", "[^a]",
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_output_agrees_and_no_exact_match_is_lost(
        text in joined(TEXT, 40),
        pattern in joined(PATTERN, 5),
        (word, ignores_case, is_wrapped) in any::<(bool, bool, bool)>(),
    ) {
        let project = Project::new(if is_wrapped { wrapped(&text) } else { markdown_cell(&text) });
        let all = search(&project, project.name, &Grep::new("^"));
        let all = all.files.iter().flat_map(|file| file.lines());
        let as_plain = String::from_iter(all.map(|line| format!("{}\n", line.text())));
        std::fs::write(project.dir.path().join("a.txt"), &as_plain).unwrap();
        let case = if ignores_case { Case::Insensitive } else { Case::Sensitive };
        let request = Grep { word, case, ..Grep::new(pattern) };
        let lines = |request: &Grep| numbers(&project, project.name, request);

        let found = lines(&request);
        prop_assert!(found.is_sorted_by(|left, right| left < right));
        prop_assert!(numbers(&project, "a.txt", &request).iter().all(|it| found.contains(it)));

        let others = (1..=as_plain.lines().count() as u64).filter(|it| !found.contains(it));
        prop_assert_eq!(lines(&Grep { invert: true, ..request.clone() }), Vec::from_iter(others));

        let counted = search(&project, project.name, &Grep { output: GrepOutput::Count, ..request.clone() });
        prop_assert_eq!(counted.files.first().map_or(0, |file| file.count), found.len() as u64);

        let page = |offset| lines(&Grep { offset, limit: Some(1), ..request.clone() });
        prop_assert_eq!(&(0..=found.len()).flat_map(page).collect::<Vec<_>>(), &found);
    }

    #[test]
    fn a_phrase_is_found_however_it_is_set(
        phrase in joined(&["tide", "office", "it's", "low-lying", " a ", "\"", "é"], 6),
        choices in prop::collection::vec(0..4_usize, 60),
    ) {
        let (phrase, mut text) = (format!("x{phrase}x").replace("  ", " "), String::new());
        for ((character, next), choice) in phrase.chars().zip(phrase[1..].chars()).zip(choices) {
            let is_in_word = character.is_alphabetic() && next.is_alphabetic();
            text += &match (character, choice) {
                (' ', 0..3) => ["\n", "\u{2009}", " \n  "][choice].to_owned(),
                ('-', 0..2) => ["-\n", "\u{2011}"][choice].to_owned(),
                ('\'', 0..2) => "’".to_owned(),
                ('"', 0..2) => "”".to_owned(),
                ('é', 0..2) => "e\u{301}".to_owned(),
                (_, 0) if is_in_word => format!("{character}-\n"),
                (_, 1) if is_in_word => format!("{character}\u{ad}"),
                _ => character.to_string(),
            };
        }
        let text = text.replace("fi", "ﬁ") + "x";
        let found = numbers(&Project::new(wrapped(&text)), "a.docx", &Grep::new(phrase));
        prop_assert_eq!(found, Vec::from_iter(1..=text.lines().count() as u64));
    }
}
