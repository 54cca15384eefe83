//! The definitions around some lines are those of the whole outline, however much is skimmed.

mod common;

use common::invariants::check_around;
use fossick_outline::{Language, Outline};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// What a skim could misread, separated by `|`. Each is valid in some language and damage in others.
const PIECES: &str = "\n|\n\n|\r\n| |\\\n|\\|{|}|(|)|[|]|;|a|1|\"|'|`|\"\"\"|'''|/*|*/|//|#|/|<|>|${|\
    \n}\n\n|\n})\n\n|\n)\n\n|\n#if A\n|\n#else\n|\n#endif\n|\n#define A |/* a */|return |= /[`{]/|\
    r\"|r#\"|\"#|r#|'a|'{'|1'0|R\"(|)\"|@\"|$\"|#\"|<a>|</a>|namespace |extern \"C\" {\n|\"{\"|\
    const |AS $$|s\"${|r'|--|\\\\|</script>\n|\n<script>";

fn check_each_line(language: Language, text: &[u8]) {
    let whole = Outline::new(language, text);
    let lines = text.split(|&byte| byte == b'\n').count() as u64;
    for line in 0..=lines + 1 {
        check_around(language, text, &whole, &[line]);
    }
}

fn name_at(language: Language, text: &str, line: u64) -> Option<String> {
    check_each_line(language, text.as_bytes());
    let outline = Outline::around(language, text.as_bytes(), [line]);
    outline.innermost(line).map(|it| it.qualified.clone())
}

#[test]
fn each_line_of_the_samples_agrees_however_they_are_saved() {
    for sample in common::samples() {
        let text = format!("{0}\n{0}", sample.text);
        for text in [text.replace('\n', "\r\n"), format!("\u{feff}{}", text.trim_end()), text] {
            check_each_line(sample.language, text.as_bytes());
        }
    }
}

#[test]
fn damaged_samples_agree() {
    let samples = common::samples();
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let config =
        Config { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() };
    let edit = (any::<Index>(), prop::collection::vec(any::<Index>(), 1..5));
    let cases = (prop::collection::vec(edit, 1..5), any::<[Index; 3]>());
    let outcome = TestRunner::new(config).run(&cases, |(edits, lines)| {
        for sample in &samples {
            let mut text = format!("{}\n", sample.text).repeat(3).into_bytes();
            for (at, chosen) in &edits {
                let at = at.index(text.len());
                text.splice(at..at, chosen.iter().flat_map(|it| it.get(&pieces).bytes()));
            }
            let whole = Outline::new(sample.language, &text);
            let count = text.split(|&byte| byte == b'\n').count();
            let lines = lines.map(|it| it.index(count) as u64 + 1);
            check_around(sample.language, &text, &whole, &lines);
            check_around(sample.language, &text, &whole, &lines[..1]);
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn code_in_a_string_or_a_comment_starts_no_part() {
    let go = "func real() {\n\ts := `\n}\n\nfunc fake() {\n}\n`\n}\n";
    assert_eq!(name_at(Language::Go, go, 5).unwrap(), "real");
    let c = "int a;\n/*\nint b;\n\nint fake() {\n}\n*/\n\nint c;\n";
    assert_eq!(name_at(Language::C, c, 5), None);
    let rust = "const A: &str = r#\"\"\n}\n\nfn fake() {}\n\"#;\n";
    assert_eq!(name_at(Language::Rust, rust, 4).unwrap(), "A");
    let python = "def real():\n    '''\n    a\n\ndef fake():\n    b\n    '''\n";
    assert_eq!(name_at(Language::Python, python, 6).unwrap(), "real");
}

#[test]
fn a_slash_is_read_by_the_token_before_it() {
    let rest = "\nlet b;\n\nfunction f() {\n}\n// `\n";
    let regex = format!("let a = /* c */\n  /`/;{rest}");
    assert_eq!(name_at(Language::TypeScript, &regex, 5).unwrap(), "f");
    let division = format!("let a = b /* c */\n  /`/;{rest}");
    assert_eq!(name_at(Language::TypeScript, &division, 5).unwrap(), "a");
}

#[test]
fn content_that_is_not_indented_keeps_its_parent() {
    let text = "namespace a {\nvoid b() {\n}\n\nvoid c() {\n}\n}\n";
    assert_eq!(name_at(Language::Cpp, text, 5).unwrap(), "a.c");
    assert_eq!(name_at(Language::CSharp, text, 5).unwrap(), "a.c");
}

#[test]
fn only_one_branch_of_a_condition_opens_a_bracket() {
    let text =
        "int x;\n#if A\nvoid a() {\n#else\nint y;\n\nvoid b() {\n#endif\n}\n\nvoid c() {\n}\n";
    assert_eq!(name_at(Language::C, text, 7).unwrap(), "a");
    assert_eq!(name_at(Language::C, text, 11).unwrap(), "c");
}

#[test]
fn lines_may_be_none_repeated_or_past_the_end() {
    let text = b"fn a() {\n}\n\nfn b() {\n}\n";
    let whole = Outline::new(Language::Rust, text);
    for lines in [&[][..], &[4, 4, 1], &[u64::MAX, 5]] {
        check_around(Language::Rust, text, &whole, lines);
    }
}
