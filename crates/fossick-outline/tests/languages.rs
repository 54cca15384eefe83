//! Each sample has its outline in a file beside it: `start line end kind qualified | signature`.

mod common;

use fossick_outline::{Language, Outline};

fn render(outline: &Outline) -> String {
    let mut text = String::new();
    for it in outline.definitions() {
        let (indent, kind) = ("  ".repeat(it.depth), it.kind.as_str());
        let lines = format!("{} {} {}", it.start, it.line, it.end);
        let unlisted = if it.is_listed { "" } else { "unlisted " };
        text += &format!("{indent}{lines} {unlisted}{kind} {} | {}\n", it.qualified, it.signature);
    }
    text
}

#[test]
fn each_sample_has_the_expected_outline() {
    for sample in common::samples() {
        let outline = Outline::new(sample.language, sample.text.as_bytes());
        assert_eq!(render(&outline), sample.outline, "{:?}", sample.language);
    }
}

#[test]
fn each_language_has_a_sample() {
    let samples = common::samples();
    for language in Language::all() {
        assert!(samples.iter().any(|sample| sample.language == language), "{language:?}");
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for sample in common::samples() {
        let text = &sample.text;
        let clean = Outline::new(sample.language, text.as_bytes());
        for saved in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.trim_end().into()]
        {
            assert_eq!(Outline::new(sample.language, saved.as_bytes()), clean);
        }
    }
}

#[test]
fn a_yaml_text_that_ends_at_the_margin_does_not_hide_the_keys_after_it() {
    let outline = Outline::new(Language::Yaml, b"en:\n  a:\n    b: 'Hello\n\n'\n  c: 1\n");
    let keys = outline.definitions().iter().map(|it| (it.qualified.as_str(), it.line, it.end));
    assert_eq!(Vec::from_iter(keys), [("en", 1, 6), ("en.a", 2, 5), ("en.c", 6, 6)]);
}

#[test]
fn a_backslash_in_sql_escapes_a_quote_only_as_mysql_writes_it() {
    for text in [r"'\'", r"'C:\'", r"'C:\tmp\'", r"'it\'s'", r"'\''", r"'boats\' dock'", r"'\\'"] {
        let sql = format!("CREATE TABLE a (x text DEFAULT {text});\nCREATE TABLE b (id int);\n");
        let outline = Outline::new(Language::Sql, sql.as_bytes());
        assert_eq!(
            Vec::from_iter(outline.definitions().iter().map(|it| &it.name)),
            ["a", "b"],
            "{text}"
        );
    }
}
