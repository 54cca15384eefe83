//! Text in plain files that a search or an outline does not see gives a remark that says why.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::Project;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// What a compressor makes: a header, and none of the text's own bytes.
fn compressed(text: &str) -> Vec<u8> {
    b"\x1f\x8b\x08\0\0\0\0\0".iter().copied().chain(text.bytes().map(|byte| !byte)).collect()
}

/// A file's name, how it holds a text, and the words of a remark that would explain a miss.
type Place = (&'static str, fn(&str) -> Vec<u8>, &'static str);

const PLACES: [Place; 10] = [
    ("plain.txt", |text| text.into(), "never missed"),
    ("crlf.txt", |text| text.replace('\n', "\r\n").into(), "never missed"),
    ("bom.txt", |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes), "never missed"),
    ("long.js", |text| format!("{}\n{text}", "x".repeat(100_000)).into(), "never missed"),
    ("little.log", |text| utf16(text, u16::to_le_bytes), "encoding"),
    ("big.csv", |text| utf16(text, u16::to_be_bytes), "encoding"),
    ("wide.dat", |text| text.bytes().flat_map(|it| [it, 0, 0, 0]).collect(), "binary"),
    ("app.log.1.gz", compressed, "zgrep"),
    ("stray.py", |text| format!("\0\n{text}").into(), "binary"),
    ("classic.txt", |text| text.replace('\n', "\r").into(), "lone CR"),
];

#[test]
fn a_planted_word_gives_a_hit_or_a_remark() {
    let config = Config {
        cases: 6,
        rng_seed: RngSeed::Fixed(21),
        failure_persistence: None,
        ..Config::default()
    };
    let cases = ("[a-z]{8}", "([A-Z ]{1,30}\n){1,5}", any::<bool>());
    let outcome = TestRunner::new(config).run(&cases, |(word, around, is_anchored)| {
        let pattern = if is_anchored { format!("^{word}$") } else { word.clone() };
        for (name, encode, remark) in PLACES {
            let project = Project::new(&[("other.md", "nothing here")]);
            project.write(name, encode(&format!("{around}{word}\n{around}")));
            for path in ["", name] {
                let answer = project.grep(json!({"pattern": pattern, "path": path}));
                if answer.paths().is_empty() {
                    answer.says(name).says(remark);
                }
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_named_file_whose_text_was_missed_is_named_beside_other_matches() {
    let project = Project::new(&[("a.log", "kiwi"), ("b.bin", "\0\x01\x02")]);
    project.write("a.log.1.gz", compressed("kiwi"));
    project.write("c.log", utf16("kiwi", u16::to_be_bytes));
    let paths = ["a.log", "a.log.1.gz", "b.bin", "c.log"];
    let answer = project.grep(json!({"pattern": "kiwi", "path": paths}));
    answer.says("compressed text in a.log.1.gz").says(r#"encoding="utf-16be""#);
    assert!(!answer.text.contains("b.bin"), "{}", answer.text);
}

#[test]
fn an_outline_and_a_symbol_say_where_definitions_may_be_missing() {
    let many = "def f(): 1\n".repeat(100_000) + "def moor(): 1\n";
    for (code, cause) in [
        ("def a():\n    \"\"\"Lost\n\ndef moor(): 1\n", "from line 2 on: a string"),
        ("def a(): 1\r\rdef moor(): 1\r", "lone CR"),
        (&many, "from line 100001 on: only the first 100000"),
    ] {
        let project = Project::new(&[("a.py", code)]);
        project.call("read_file", json!({"target_file": "a.py", "outline": true})).says(cause);
        project.call("read_file", json!({"target_file": "a.py", "symbol": "moor"})).says(cause);
    }
    let project = Project::new(&[("a.rs", "fn a() {\n    (]\n}\n\nfn moor() {\n}\n")]);
    let read = |arguments| project.call("read_file", arguments);
    read(json!({"target_file": "a.rs", "outline": true})).says("in lines 1-3: the brackets");
    assert!(!read(json!({"target_file": "a.rs", "symbol": "moor"})).text.contains("missing"));
}

#[test]
fn a_real_control_character_is_told_from_its_spelling() {
    let project = Project::new(&[("a", "kiwi \\x1b\nkiwi \x1b\x0c\n")]);
    let read = |limit| project.call("read_file", json!({"target_file": "a", "limit": limit}));
    read(2).says(r"the escapes \x0c, \x1b in line 2.");
    assert!(!read(1).text.contains("control"));
    project.grep(json!({"pattern": "kiwi"})).says(r"the escapes \x0c, \x1b in a:2.");
    let raw = project.call("read_file", json!({"target_file": "a", "format": "raw"}));
    assert_eq!(raw.text, "1→kiwi \\x1b\n2→kiwi \x1b\x0c");
}

#[test]
fn a_pattern_that_is_written_as_code_would_write_it_is_explained() {
    let project = Project::new(&[("a", "a Kiwi pie")]);
    for (pattern, change) in [
        ("\"Kiwi pie\"", "no quotes"),
        ("'Kiwi pie'", "no quotes"),
        (r"r'Kiwi\s'", "no quotes"),
        ("\u{8}Kiwi\u{8}", "is a backspace"),
        ("/Kiwi/", "no slashes around the pattern, there"),
        ("/kiwi/gi", "and ignore_case=true"),
    ] {
        project.grep(json!({"pattern": pattern})).says(change).says("as in a.");
    }
    assert_eq!(
        project.grep(json!({"pattern": "/Kiwi/pie"})).text,
        "[No matches in 1 file searched.]"
    );
}

#[cfg(unix)]
#[test]
fn a_windows_path_is_called_that_and_its_name_is_found() {
    let project = Project::new(&[("src/a.ts", "kiwi")]);
    for path in [r"C:\proj\a.ts", "d:/proj/a.ts", r"\\host\proj\a.ts"] {
        let read = project.call("read_file", json!({"target_file": path}));
        let grep = project.grep(json!({"pattern": "kiwi", "path": path}));
        for answer in [read, grep] {
            answer.says("a Windows path").says(r#"at "src/a.ts""#);
        }
    }
}
