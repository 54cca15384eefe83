//! `read_file`, driven with JSON as a model drives it.

#[cfg(feature = "pdf")]
mod bookmarks;
mod definitions;
mod editing;
#[cfg(feature = "image")]
mod images;
mod lines;
#[cfg(feature = "office")]
mod office;
mod other_formats;
#[cfg(feature = "pdf")]
mod pdf;

use std::sync::{Arc, Mutex};

use fossick::{Budget, CallOptions, CancelToken, Engine, Progress, ToolResult, Tools};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// A root that holds one file.
struct Project {
    _dir: tempfile::TempDir,
    name: &'static str,
    tools: Tools,
}

impl Project {
    fn new(name: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join(name), bytes).unwrap();
        Self { name, tools: Tools::new(Engine::new(dir.path()).unwrap()), _dir: dir }
    }

    fn with(self, budget: Budget) -> Self {
        Self { tools: self.tools.with_budget(budget), ..self }
    }

    fn read(&self, arguments: Value) -> ToolResult {
        self.read_with(arguments, &CallOptions::default())
    }

    fn read_with(&self, mut arguments: Value, options: &CallOptions) -> ToolResult {
        arguments.as_object_mut().unwrap().entry("target_file").or_insert(self.name.into());
        self.tools.call_with("read_file", &arguments, options)
    }
}

fn data(result: &ToolResult) -> Value {
    serde_json::to_value(result).unwrap()["data"].take()
}

/// The arguments that an answer's note says to go on with, and no others.
#[track_caller]
fn next_call(result: &ToolResult) -> Value {
    let (_, note) = result.text.split_once("To go on, use ").expect(&result.text);
    let arguments = note.split_once(".]").unwrap().0.split(" and ").map(|argument| {
        let (name, value) = argument.split_once('=').unwrap();
        (name.to_owned(), serde_json::from_str(value).unwrap())
    });
    Value::Object(arguments.collect())
}

#[track_caller]
fn assert_says(result: &ToolResult, words: &str) {
    assert!(result.text.contains(words), "no {words:?} in:\n{}", result.text);
}

#[test]
fn the_line_number_of_a_grep_hit_opens_that_line() {
    let text = "a\rb\r\n\n\u{c}\u{85}\u{2028}\u{a0a}\r\nkiwi\r\nz";
    let marked = format!("\u{feff}{text}");
    let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let far = format!("{}kiwi", "filler\n".repeat(100_000));
    for bytes in [
        Vec::from(text),
        marked.clone().into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        far.into(),
    ] {
        let project = Project::new("a.txt", bytes);
        let found =
            project.tools.call("grep", &json!({"pattern": "kiwi", "output_mode": "content"}));
        let number = &data(&found)["files"][0]["lines"][0]["number"];
        let result = project.read(json!({"offset": number, "limit": 1}));
        assert_eq!(result.text.lines().next().unwrap(), format!("{number}→kiwi"));
    }
}

#[test]
fn a_name_does_not_make_an_image() {
    let result = Project::new("pic.png", "<svg/>").read(json!({}));
    assert_eq!((&*result.text, result.images.len()), ("1→<svg/>", 0));
    assert_eq!(data(&result)["kind"], "text");
}

#[cfg(feature = "image")]
#[test]
fn a_png_signature_followed_by_zeros_is_corrupt() {
    let result =
        Project::new("a.png", [&b"\x89PNG\r\n\x1a\n"[..], &[0; 99]].concat()).read(json!({}));
    assert!(result.is_error && result.images.is_empty());
    assert_eq!(data(&result)["error"], "corrupt");
}

#[test]
fn a_partial_or_empty_answer_says_why() {
    let long = "x".repeat(120_000);
    for (bytes, arguments, note) in [
        (
            &b"a\nb\nc\n"[..],
            json!({"limit": 2}),
            "2→b\n\n[Showing lines 1-2 of 3. To go on, use offset=3.]",
        ),
        (b"a\nb\n", json!({"offset": 9}), "has 2 lines; offset 9 is past the end"),
        (b"", json!({}), "The file is empty"),
        (b"a\0b", json!({}), "binary file"),
        (b"caf\xe9", json!({}), "Set encoding"),
        (long.as_bytes(), json!({}), "use offset=1 and column="),
    ] {
        assert_says(&Project::new("a", bytes).read(arguments), note);
    }
}

#[test]
fn a_cancelled_read_does_not_claim_an_empty_file() {
    let options = CallOptions { cancel: Some(CancelToken::new()), ..CallOptions::default() };
    options.cancel.as_ref().unwrap().cancel();
    assert_eq!(data(&Project::new("a", "a").read_with(json!({}), &options))["error"], "cancelled");
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let units = ["a", "é", "語", "🦀", "\n", "\r\n", "\r", "\x1b", "line\n"].map(str::as_bytes);
    let unit = prop::sample::select([&units[..], &[b"\xff"]].concat());
    (unit, prop_oneof![4 => 0..9_usize, 2 => 0..3000_usize, 1 => 0..40_000_usize])
        .prop_map(|(unit, count)| unit.repeat(count))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn streamed_chunks_add_up_to_the_final_text(
        pieces in prop::collection::vec(piece(), 0..10),
        offset in -5..5_i64,
        limit in 0..1200_u64,
    ) {
        let project = Project::new("a", pieces.concat());
        let chunks = Arc::new(Mutex::new(Vec::new()));
        let told = Arc::clone(&chunks);
        let progress = move |news: Progress<'_>| {
            if let Progress::Text(chunk) = news {
                told.lock().unwrap().push(chunk.to_owned());
            }
        };
        let options = CallOptions { progress: Some(Arc::new(progress)), ..CallOptions::default() };
        let arguments = json!({"offset": offset, "limit": limit});
        let result = project.read_with(arguments.clone(), &options);
        let chunks = chunks.lock().unwrap();
        prop_assert!(chunks.iter().all(|chunk| (1..=4096).contains(&chunk.len())));
        prop_assert!(chunks.concat() == result.text);
        prop_assert!(project.read(arguments).text == result.text);
    }
}

#[test]
#[cfg(feature = "notebook")]
fn grep_searches_a_notebooks_cells_as_read_file_shows_them() {
    let cell = json!({"cell_type": "code", "source": ["x = 1\n", "import kiwi"], "outputs": []});
    let project = Project::new("a.ipynb", json!({"nbformat": 4, "cells": [cell]}).to_string());
    let found =
        project.tools.call("grep", &json!({"pattern": "^import kiwi", "output_mode": "content"}));
    assert_eq!(found.text, "a.ipynb\n3:import kiwi");
    assert_says(&project.read(json!({"offset": 3})), "3→import kiwi");

    let cut = Project::new("a.ipynb", r#"{"cells": [{"source": "import kiwi"#);
    assert_eq!(cut.tools.call("grep", &json!({"pattern": "kiwi"})).text, "a.ipynb");
}

#[test]
fn the_note_to_go_on_keeps_the_format_and_the_encoding() {
    let project = Project::new("a", b"tea\ncaf\xe9");
    let next = next_call(&project.read(json!({"limit": 1, "format": "raw", "encoding": "latin1"})));
    assert_eq!(next, json!({"offset": 2, "format": "raw", "encoding": "latin1"}));
    assert_eq!(project.read(next).text, "2→café");
}

#[test]
#[cfg(feature = "notebook")]
fn a_notebook_with_invalid_json_offers_its_raw_lines() {
    let project = Project::new("a.ipynb", r#"{"cells": ["#);
    assert_says(&project.read(json!({})), r#"use format="raw""#);
    assert_eq!(project.read(json!({"format": "raw"})).text, r#"1→{"cells": ["#);
}
