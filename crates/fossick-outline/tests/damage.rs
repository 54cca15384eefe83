//! Text that is half edited, or is not code at all.

mod common;

use fossick_outline::{Language, Outline};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn spans(language: Language, text: &str) -> Vec<(String, u64, u64)> {
    let outline = Outline::new(language, text.as_bytes());
    outline.definitions().iter().map(|it| (it.name.clone(), it.line, it.end)).collect()
}

#[test]
fn any_mixture_of_the_samples_gives_a_sound_outline() {
    let samples = common::samples();
    let config =
        Config { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() };
    let edits = prop::collection::vec((any::<[Index; 3]>(), 0..12_usize, 0..30_usize), 0..12);
    let outcome = TestRunner::new(config).run(&(edits, 0..50_u64), |(edits, line)| {
        for sample in &samples {
            let mut text = sample.text.clone().into_bytes();
            for ([at, donor, from], removed, added) in &edits {
                let donor = donor.get(&samples).text.as_bytes();
                let piece = donor[from.index(donor.len())..].iter().take(*added).copied();
                let at = at.index(text.len());
                text.splice(at..text.len().min(at + removed), piece);
            }
            common::invariants::check(sample.language, &text, line);
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_lost_line_of_brackets_gives_no_wrong_definition() {
    for sample in common::samples() {
        let right = spans(sample.language, &sample.text);
        let lines: Vec<&str> = sample.text.lines().collect();
        for lost in 0..lines.len() {
            if !matches!(lines[lost].trim(), "{" | "}" | "};" | "});" | ")" | ");" | "end") {
                continue;
            }
            let text = [&lines[..lost], &[""], &lines[lost + 1..]].concat().join("\n");
            for found in spans(sample.language, &text) {
                assert!(
                    right.contains(&found),
                    "{:?} without line {}: {found:?}",
                    sample.language,
                    lost + 1
                );
            }
        }
    }
}

#[test]
fn a_lost_brace_costs_only_the_definition_that_it_closed() {
    let text = "class A {\n  void lost() {\n    if (x) {\n      run();\n    }\n\n  void kept() {\n  }\n}\n";
    assert_eq!(spans(Language::Java, text), [("A".into(), 1, 9), ("kept".into(), 7, 8)]);
}

#[test]
fn a_lost_quote_does_not_stretch_a_definition() {
    let text = "def a():\n    pass\n\ndef b():\n    '''Lost\n\ndef c():\n    '''Whole'''\n";
    assert_eq!(spans(Language::Python, text), [("a".into(), 1, 2)]);
}

#[test]
fn a_signature_with_no_body_does_not_take_the_next_one() {
    assert_eq!(
        spans(Language::Rust, "fn half(a: u8)\n\nfn whole() {\n}\n"),
        [("whole".into(), 3, 4)]
    );
    let text = "class A {\n  int Half() =>\n\n  int Whole() => 1;\n}\n";
    assert!(spans(Language::CSharp, text).iter().all(|(name, ..)| name != "Half"));
    let text = "const half = () =>\n\nconst whole = () => {\n}\n";
    assert_eq!(spans(Language::TypeScript, text), [("whole".into(), 3, 4)]);
}

/// Unbounded recursion would overflow the stack here.
#[test]
fn long_repetitions_give_a_sound_outline() {
    let pieces = [
        "(",
        "a<",
        "fn a() {",
        "def a\n",
        "class a ",
        "`${",
        "\"#{",
        "\"$(",
        "<a>{",
        "=/[",
        "a=b=>",
        "typedef a ",
        "@a\n",
        "it(\"a\",",
        "#if\n",
        "<<A ",
        "a.b=function(){}+",
        "a>b(){} ",
        "const a,",
        "const {a,",
        "a=b=",
        "#define a\n",
        "a(b)c ",
        "{\"a\":",
        "[a]\n",
        "create view a begin ",
        "<script>",
        "@doc a\ndef ",
    ];
    for language in Language::all() {
        for piece in pieces {
            common::invariants::check(language, piece.repeat(3000).as_bytes(), 1);
        }
    }
}

#[test]
fn definitions_past_the_limit_are_left_out() {
    let text = "# a\n".repeat(Outline::MAX_DEFINITIONS + 5);
    let found = spans(Language::Markdown, &text);
    assert_eq!(found.len(), Outline::MAX_DEFINITIONS);
    assert!(found.iter().all(|(_, line, end)| line == end));
}

#[test]
fn a_semicolon_that_starts_a_line_belongs_to_that_line() {
    let text = "const f = () => 1\n\n;[2].map(f)\n";
    assert_eq!(spans(Language::JavaScript, text), [("f".into(), 1, 1)]);
}

#[test]
fn a_text_past_the_limit_has_no_definitions() {
    let mut text = b"# Title\n".to_vec();
    text.resize(Outline::MAX_BYTES + 1, b'a');
    assert_eq!(Outline::new(Language::Markdown, &text).definitions(), []);
    assert_eq!(Outline::new(Language::Markdown, &text[..100]).definitions().len(), 1);
}
