//! `outline`, `symbol`, and the short outline that ends a cut read.

use fossick::{Budget, ReadFile, read_file};
use serde_json::{Value, json};

use crate::{Project, assert_says, data, next_call};

const CODE: &str = "\
LIMIT = 3

class Conn:
    # Answers.
    def serve(self, port):
        return port

    def close(self):
        pass

def serve():
    pass";

/// Functions of ten lines each.
fn functions(count: usize) -> String {
    (0..count).map(|it| format!("def step_{it}():\n{}", "    work()\n".repeat(9))).collect()
}

fn numbers(text: &str) -> Vec<u64> {
    text.lines().filter_map(|line| line.split_once('→')?.0.parse().ok()).collect()
}

#[test]
fn an_outline_is_nested_in_the_text_and_flat_in_the_data() {
    let utf16 = format!("\u{feff}{}", CODE.replace('\n', "\r\n"));
    for bytes in [CODE.into(), utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()]
    {
        let result = Project::new("a.py", bytes).read(json!({"outline": true}));
        let expected = [
            "1-1 LIMIT = 3",
            "3-9 class Conn",
            "  4-6 def serve(self, port)",
            "  8-9 def close(self)",
            "11-12 def serve()",
            "",
            "[12 lines in all.]",
        ];
        assert_eq!(result.text, expected.join("\n"));
        let serve = json!({"name": "serve", "kind": "method", "line": 5, "start": 4, "end": 6});
        assert_eq!(data(&result)["outline"][2], serve);
    }
    let inside = Project::new("a.py", CODE).read(json!({"outline": true, "symbol": "Conn"}));
    assert_eq!(inside.summary, "Outlined 3 definitions");
    let unknown = Project::new("a.txt", CODE).read(json!({"outline": true}));
    assert_says(&unknown, "It has 12 lines, but this kind of file has no outline");
    assert_eq!(data(&unknown)["outline"], json!([]));
}

#[test]
fn a_script_is_known_by_its_first_line_and_a_long_signature_is_cut_after_its_name() {
    let (name, parameters) = ("n".repeat(70), "port, ".repeat(19));
    let script = format!("#!/usr/bin/env python3\n\ndef {name}({parameters}x):\n    pass\n");
    let result = Project::new("tool", script).read(json!({"outline": true}));
    assert_says(&result, &format!("3-4 def {name}({}…\n", &parameters[..99]));
}

#[test]
fn a_symbol_is_a_bare_name_a_qualified_one_or_a_line() {
    let project = Project::new("a.py", CODE);
    let method =
        "[4-6 Conn.serve]\n4→    # Answers.\n5→    def serve(self, port):\n6→        return port";
    for symbol in
        [json!("Conn.serve"), json!("Conn::serve"), json!("conn.serve()"), json!(6), json!("4")]
    {
        assert_eq!(project.read(json!({"symbol": symbol})).text, method, "{symbol}");
    }
    assert_eq!(project.read(json!({"target_file": "a.py::Conn::serve"})).text, method);
    let both = project.read(json!({"symbol": "serve"})).text;
    assert_eq!(both, format!("{method}\n[11-12 serve]\n11→def serve():\n12→    pass"));
    for several in [json!("close, 11"), json!(["11", "close"])] {
        assert_eq!(numbers(&project.read(json!({"symbol": several})).text), [8, 9, 11, 12]);
    }
    assert_eq!(numbers(&project.read(json!({"symbol": "close,Conn"})).text), [3, 4, 5, 6, 7, 8, 9]);
    let outside = project.read(json!({"symbol": 2}));
    assert!(outside.text.starts_with("[Line 2 is in no known definition. Around it:]\n1→LIMIT"));
}

#[test]
fn a_symbol_may_be_written_as_in_code_or_as_in_the_outline() {
    let go = "package g\nfunc (s *Set[T]) Add(x T) {}\nfunc Add() {}\n";
    let rust = "impl<T> Set<T> {\n    fn add() {}\n}\n";
    let markdown = "# Errors\n## Gone, or moved\n## 404\n";
    for (file, text, symbol, expected) in [
        ("a.py", CODE, "self.close", &[8, 9][..]),
        ("a.py", CODE, "def close", &[8, 9]),
        ("a.py", CODE, "def serve(self, port)", &[4, 5, 6]),
        ("a.py", CODE, "Conn::close[tcp-1.2]", &[8, 9]),
        ("a.py", CODE, "def clos", &[]),
        ("a.py", CODE, "self, port", &[]),
        ("a.go", go, "(*Set[T]).Add", &[2]),
        ("a.go", go, "func (s *Set[T]) Add", &[2]),
        ("a.rs", rust, "Set<Vec<T>>::add", &[2]),
        ("a.md", markdown, "## Gone, or moved", &[2]),
        ("a.md", markdown, "404", &[3]),
    ] {
        let result = Project::new(file, text).read(json!({"symbol": symbol}));
        assert_eq!(numbers(&result.text), expected, "{symbol}: {}", result.text);
    }
}

#[test]
fn a_last_line_is_refused_beside_outline_or_symbol() {
    let project = Project::new("a.py", CODE);
    for arguments in
        [json!({"outline": true, "view_range": [3, 5]}), json!({"symbol": "serve", "end_line": 6})]
    {
        assert_says(&project.read(arguments), "take no last line");
    }
    let to_the_end = project.read(json!({"outline": true, "view_range": [8, -1]}));
    assert_eq!(to_the_end.summary, "Outlined 2 definitions");
}

#[test]
fn a_cut_symbol_offers_only_what_is_inside_it() {
    let project = Project::new("a.py", CODE);
    let class = project.read(json!({"symbol": "Conn", "limit": 4}));
    assert!(class.text.ends_with("reads by name: 8-9 close.]"), "{}", class.text);
    let method = project.read(json!({"symbol": "close", "limit": 1}));
    assert!(method.text.ends_with("offset=9.]"), "{}", method.text);
}

#[test]
fn an_outline_says_how_many_it_left_out_of_a_crowded_line() {
    let crowded = "function a(){} function b(){} function c(){}\n";
    let arguments = json!({"outline": true, "limit": 2});
    let alone = Project::new("a.js", crowded).read(arguments.clone());
    assert_says(&alone, "Left out 1 more on line 1");
    assert_eq!(data(&alone).get("next_offset"), None);
    let followed = Project::new("a.js", format!("{crowded}\nfunction d(){{}}")).read(arguments);
    assert_says(&followed, "Left out 1 more on line 1");
    assert_eq!(data(&followed)["next_offset"], 3);
}

#[test]
fn a_string_at_the_margin_does_not_hide_a_methods_steps() {
    let body = "        work()\n".repeat(130);
    let code = format!("class A:\n    def run(self):\n        q = '''\nSELECT\n'''\n{body}");
    let steps = Project::new("a.py", code).read(json!({"outline": true, "symbol": "run"}));
    assert!(
        steps.text.starts_with("[2-135 A.run]\n2→def run(self):\n3→ q = '''\n6→ work()"),
        "{}",
        steps.text
    );
}

#[test]
fn a_miss_gives_near_names_and_the_lines_that_have_the_word() {
    let project = Project::new("a.py", CODE);
    for (symbol, words) in [
        ("clsoe", "Near names: 8-9 Conn.close."),
        ("Pool.close", "Near names: 8-9 Conn.close."),
        ("port", "line 6 `return port`"),
        ("zzz", "It has 1-1 LIMIT, 3-9 Conn, 4-6 serve, 8-9 close, 11-12 serve."),
        ("13", "no line 13: it has 12 lines"),
    ] {
        let missed = project.read(json!({"symbol": symbol}));
        assert_says(&missed, words);
        assert_eq!(data(&missed)["error"], "not_found");
    }
    let partly = project.read(json!({"symbol": "close,open"}));
    assert_says(&partly, "9→        pass\n\n[There is no definition \"open\"");
}

#[test]
fn a_long_outline_or_symbol_is_paged_within_the_budget() {
    let members = functions(60).replace("\n    ", "\n        ").replace("def", "    def");
    let budget = Budget { chars: 900, ..Budget::default() };
    let project = Project::new("a.py", format!("class Big:\n{members}")).with(budget);
    let pages = |mut arguments: Value| {
        let mut pages = Vec::new();
        loop {
            let page = project.read(arguments);
            assert!(page.text.chars().count() <= budget.chars);
            pages.push(page.clone());
            if data(&page)["end"] == "complete" {
                assert!(pages.len() > 1);
                return pages;
            }
            arguments = next_call(&page);
        }
    };
    let lines: Vec<_> =
        pages(json!({"symbol": "Big"})).iter().flat_map(|it| numbers(&it.text)).collect();
    assert_eq!(lines, Vec::from_iter(1..=601));
    let outlines = pages(json!({"outline": true}));
    let entries = outlines.iter().flat_map(|it| data(it)["outline"].as_array().unwrap().clone());
    let starts: Vec<_> = entries.map(|entry| entry["start"].as_u64().unwrap()).collect();
    assert_eq!(starts, Vec::from_iter([1].into_iter().chain((2..600).step_by(10))));
}

#[test]
fn a_cut_read_ends_with_a_short_outline_unless_its_own_limit_cut_it() {
    let project = Project::new("a.py", functions(102));
    let ending = "[Showing lines 1-1000 of 1020. To go on, use offset=1001.]\n\
        [The rest, which symbol reads by name: 1001-1010 step_100, 1011-1020 step_101.]";
    assert!(project.read(json!({})).text.ends_with(ending));
    assert!(!project.read(json!({"limit": 20})).text.contains("The rest"));
    let typed = read_file(project.tools.engine(), &ReadFile::new("a.py")).unwrap();
    assert!(!typed.text.contains("The rest"));

    let short_names: String = (0..800).map(|n| format!("def f{n}():\n    pass\n")).collect();
    let text = Project::new("a.py", short_names).read(json!({})).text;
    assert!(text.ends_with("shorter, which outline=true lists.]"), "{text}");

    let longest = format!("def longest():\n{}", "    work()\n".repeat(50));
    let result = Project::new("a.py", functions(12_000) + &longest).read(json!({}));
    assert_says(&result, "of 120051.");
    assert_says(&result, "120001-120051 longest; and ");
    assert!(result.text.lines().last().unwrap().len() < 1400);
}

#[test]
#[cfg(feature = "notebook")]
fn a_notebooks_outline_has_its_cells() {
    let cells = json!([
        {"cell_type": "markdown", "source": "# Tides\nAt Brest"},
        {"cell_type": "code", "source": "import kiwi", "outputs": []},
    ]);
    let project = Project::new("a.ipynb", json!({"nbformat": 4, "cells": cells}).to_string());
    let outline = project.read(json!({"outline": true}));
    assert_says(&outline, "1-3 Cell 1 (markdown): Tides\n4-5 Cell 2 (code): import kiwi");
    assert_eq!(data(&outline)["outline"][0]["kind"], "cell");
    for symbol in [json!("Tides"), json!("cell 1"), json!(3)] {
        assert_eq!(numbers(&project.read(json!({"symbol": symbol})).text), [1, 2, 3]);
    }
}

#[test]
fn the_outline_of_a_long_function_is_its_steps() {
    let details = "            detail()\n".repeat(200);
    let code =
        format!("def run():\n    if ready:\n        for job in jobs:\n{details}\n    finish()\n");
    let steps = Project::new("a.py", &code).read(json!({"outline": true, "symbol": "run"}));
    let expected =
        "[1-205 run]\n1→def run():\n2→ if ready:\n3→  for job in jobs:\n205→ finish()\n\n[Only";
    assert!(steps.text.starts_with(expected), "{}", steps.text);
}
