//! Generated inputs that are as hard as we know how to make them, each with the calls to make of it.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::lab::{Lab, command, output};

pub(super) type ToolCall = (&'static str, Value);

pub(super) struct Input {
    pub(super) name: String,
    /// Writes the input into a directory, at one or ten times its size, and gives the calls.
    pub(super) write: Box<Writer>,
}

type Writer = dyn Fn(&Lab, &Path, usize) -> Result<Vec<ToolCall>>;

/// Ten times this is just under the largest file that any worker outlines.
const QUICK: usize = 13_000;
/// Ten times this is just under the largest file that grep labels.
const LABELLED: usize = 170_000;
/// Ten times this is just under the largest file that a cut read outlines.
const CLOSED: usize = 400_000;
/// Ten times this is just under the largest file that can be outlined.
const OUTLINED: usize = 1_500_000;

/// A file's name and size, its start, and a piece that fills it.
const SOURCES: [(&str, usize, &str, &str); 29] = [
    ("quick.md", QUICK, "", "# a\n"),
    ("quick.py", QUICK, "", "def a():1\n"),
    ("decorators.py", LABELLED, "", "@a\n"),
    ("decorators.java", LABELLED, "", "@a\n"),
    ("decorators.ts", LABELLED, "", "@a\n"),
    ("decorators.kt", LABELLED, "", "@a\n"),
    ("decorators.swift", LABELLED, "", "@a\n"),
    ("attributes.rs", LABELLED, "", "#[a]\n"),
    ("modifiers.cs", LABELLED, "", "public\n"),
    ("macros.h", LABELLED, "", "OPCODE(A, 1, \"a\")\n"),
    ("minified.js", LABELLED, "", "function a(b){return b<c?[1,{d:2}]:e=>f}"),
    ("dense.js", LABELLED, "(function(){", "function a(b){return b<c?[1,{d:2}]:e=>f}\n"),
    ("angles.ts", LABELLED, "", "a<\n"),
    ("unclosed.go", LABELLED, "", "func a(){\n"),
    ("elements.tsx", LABELLED, "a=", "<a>{b}\n"),
    ("nested.rb", LABELLED, "", "def a\n"),
    ("heredocs.sh", LABELLED, "", "a(){ <<A\n"),
    ("headings.md", LABELLED, "", "# a\n"),
    ("controls.txt", LABELLED, "", "a\x1b\x0c\r\x01\n"),
    ("closed-table.c", CLOSED, "int a[] = {\n", "{1,2},{3,4},\n"),
    ("closed-functions.py", CLOSED, "", "def a(): 1\n"),
    ("numbers.c", OUTLINED, "int a[] = {\n", "1,2,3,4,5,6,7,8,\n"),
    ("pairs.c", OUTLINED, "int a[] = {\n", "{1,2},{3,4},\n"),
    ("brackets.js", OUTLINED, "", "((((((((\n"),
    ("comments.py", OUTLINED, "", "#\n"),
    ("conditions.c", OUTLINED, "", "#if\n"),
    ("methods.java", OUTLINED, "class Aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa {\n", "a b(){}\n"),
    ("one-line.js", OUTLINED, "", "a=1;"),
    ("data-uris.html", OUTLINED, "", ";base64,AAAA"),
];

pub(super) fn all() -> Vec<Input> {
    let mut inputs = Vec::new();
    for (name, bytes, start, piece) in SOURCES {
        inputs.push(input(name, move |_, dir, scale| {
            let text = piece.repeat(bytes * scale / piece.len());
            fs::write(dir.join(name), format!("{start}{text}\nkiwi\n"))?;
            Ok(calls_of_file(name))
        }));
    }
    for name in ["wrapped.pdf", "typographic.docx", "cells.ipynb"] {
        inputs.push(input(name, move |lab, dir, scale| {
            let mut python = command(lab.python(), dir, &[]);
            output(python.arg(Lab::peer_script("worst.py")).args([name, &scale.to_string()]))?;
            Ok(calls_of_file(name))
        }));
    }
    inputs.push(input("many-bundles", many_bundles));
    inputs.push(input("wide-directory", wide_directory));
    inputs.push(input("long-arguments", long_arguments));
    inputs
}

fn input(
    name: &str,
    write: impl Fn(&Lab, &Path, usize) -> Result<Vec<ToolCall>> + 'static,
) -> Input {
    Input { name: name.to_owned(), write: Box::new(write) }
}

fn calls_of_file(name: &str) -> Vec<ToolCall> {
    let missing = Vec::from_iter((0..20).map(|number| format!("missing_name_{number}")));
    vec![
        ("grep", json!({"pattern": "kiwi", "path": name})),
        ("grep", json!({"pattern": ".", "path": name, "context": 3, "head_limit": 0})),
        ("grep", json!({"pattern": r"\s+kiwi", "path": name, "multiline": true})),
        ("grep", json!({"pattern": "^/low water\\|é/", "path": name})),
        ("read_file", json!({"target_file": name, "offset": 1, "limit": 1000, "format": "text"})),
        ("read_file", json!({"target_file": name, "offset": -5})),
        ("read_file", json!({"target_file": name, "outline": true})),
        ("read_file", json!({"target_file": name, "symbol": "a", "outline": true})),
        ("read_file", json!({"target_file": name, "symbol": missing})),
    ]
}

/// Minified files, and as many that have lines and so are labelled.
fn many_bundles(_: &Lab, dir: &Path, scale: usize) -> Result<Vec<ToolCall>> {
    for (kind, end) in [("min", ""), ("all", "\n")] {
        for number in 0..32 {
            let piece = format!("function a{number}(b){{return b<c?[1,{{d:2}}]:e=>f}}{end}");
            let text = piece.repeat(LABELLED * scale / piece.len());
            fs::write(dir.join(format!("{number}.{kind}.js")), format!("(()=>{{{text}kiwi}})"))?;
        }
    }
    let grep = |glob| ("grep", json!({"pattern": "kiwi", "glob": glob, "output_mode": "content"}));
    Ok(vec![grep("*.min.js"), grep("*.all.js")])
}

fn wide_directory(_: &Lab, dir: &Path, scale: usize) -> Result<Vec<ToolCall>> {
    for number in 0..10_000 * scale {
        let path = dir.join(format!("name-{number}"));
        if number % 10 == 0 { fs::create_dir(path)? } else { fs::write(path, "")? }
    }
    Ok(vec![
        ("read_file", json!({"target_file": "."})),
        ("read_file", json!({"target_file": "lost/name-1"})),
        ("read_file", json!({"target_file": "name-x"})),
        ("glob", json!({"pattern": "**"})),
        ("glob", json!({"pattern": "lost/*.rs"})),
        ("grep", json!({"pattern": "kiwi", "sort": "modified"})),
    ])
}

fn long_arguments(_: &Lab, dir: &Path, scale: usize) -> Result<Vec<ToolCall>> {
    fs::write(dir.join("a.txt"), "kiwi\n")?;
    let list = |item: &str, count: usize| vec![item.to_owned(); count * scale];
    let text = |piece: &str, count: usize| piece.repeat(count * scale);
    Ok(vec![
        ("grep", json!({"pattern": "kiwi", "path": list("a.txt:1", 600)})),
        ("grep", json!({"pattern": "kiwi", "path": list(&":".repeat(1000), 40)})),
        ("grep", json!({"pattern": "kiwi", "glob": list("/a/*.b", 400)})),
        ("grep", json!({"pattern": "kiwi", "glob": text("*a b,", 300)})),
        ("grep", json!({"pattern": "kiwi", "glob": text("a ", 800)})),
        ("grep", json!({"pattern": "kiwi", "type": text("rust,zz,", 4000)})),
        ("grep", json!({"pattern": text("é", 1000)})),
        ("glob", json!({"pattern": list("*.zz", 400)})),
        ("read_file", json!({"target_file": text("a/", 1500)})),
        ("read_file", json!({"target_file": text(":", 40_000)})),
        ("read_file", json!({"target_file": "a.txt", "pages": text("1,", 20_000)})),
        ("search_tool", json!({"query": text("list tides ", 4000)})),
        ("search_tool", json!({"query": format!("select:{}", text("sea__nothing,", 10))})),
        ("use_tool", json!({"tool_name": text("a", 40_000)})),
    ])
}
