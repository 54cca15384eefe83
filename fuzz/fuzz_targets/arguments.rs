//! Any value, under any of a tool's argument names.
#![no_main]

use serde_json::{Map, Value};

const NAMES: &[&str] = &[
    "pattern",
    "path",
    "glob",
    "type",
    "output_mode",
    "-A",
    "-C",
    "context",
    "-i",
    "-o",
    "literal",
    "word",
    "multiline",
    "head_limit",
    "limit",
    "offset",
    "sort",
    "encoding",
    "ignored",
    "hidden",
    "target_file",
    "column",
    "pages",
    "format",
];

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(u8, &str)>)| {
    let (tool, name, value) =
        [("grep", "pattern", "i"), ("glob", "pattern", "*"), ("read_file", "path", "x.c")]
            [usize::from(input.0) % 3];
    let mut arguments = Map::from_iter([(name.to_owned(), value.into())]);
    for (name, text) in input.1 {
        let value = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
        arguments.insert(NAMES[usize::from(name) % NAMES.len()].to_owned(), value);
    }
    fossick_fuzz::call(tool, &arguments.into());
});
