//! Searching documents with the tools: a word that is there is found, or the answer says why not.

#![cfg(all(feature = "notebook", feature = "office", feature = "pdf"))]

mod files;
mod in_memory;
mod prose;
mod unshown;

use fossick::{Engine, ToolResult, Tools};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use files::File;

/// A root that holds one file.
struct Project {
    dir: tempfile::TempDir,
    name: &'static str,
    tools: Tools,
}

impl Project {
    fn new(File { name, bytes }: File) -> Self {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join(name), bytes).unwrap();
        Self { name, tools: Tools::new(Engine::new(dir.path()).unwrap()), dir }
    }

    /// Names the file, so the answer is of lines unless the arguments say otherwise.
    fn grep(&self, mut arguments: Value) -> ToolResult {
        arguments["path"] = self.name.into();
        self.tools.call("grep", &arguments)
    }

    fn read(&self, mut arguments: Value) -> ToolResult {
        arguments["target_file"] = self.name.into();
        self.tools.call("read_file", &arguments)
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(21);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

#[test]
fn text_that_starts_as_a_format_does_is_read_and_searched_as_text() {
    let starts: [&[u8]; 10] = [
        b"%PDF-1.4 is the header",
        b"%PDF-1.4 caf\xe9",
        b"%PDF-1.4\n1 0 obj << >> endobj is an object",
        b"%PDF-1.4\n1 0 obj << >> endobj\n%%EOF",
        b"GIF89a",
        b"BM",
        b"PK\x03\x04",
        b"RIFF or WEBP",
        b"{\"cells\": []}",
        b"{\\rtf1",
    ];
    for start in starts {
        let project = Project::new(File { name: "a.md", bytes: [start, b"\n# kiwi\n"].concat() });
        let arguments = json!({"pattern": "kiwi"});
        assert!(project.read(json!({})).text.contains("→# kiwi"), "{start:?}");
        assert!(project.read(json!({"outline": true})).text.contains("# kiwi"));
        assert!(project.grep(arguments).text.contains(":# kiwi"), "{start:?}");
    }
}

#[test]
fn a_pdf_is_known_by_its_bytes_and_a_damaged_one_is_corrupt() {
    let whole = files::Pdf::default().with_pages(&["kiwi"]).bytes;
    let read = |name, bytes| Project::new(File { name, bytes }).read(json!({"format": "text"}));
    assert!(read("download", whole.clone()).text.contains("2→kiwi"));
    for (name, bytes) in [
        ("x.pdf", whole[..200].to_vec()),
        ("x.pdf", b"%PDF-1.4 is the header".to_vec()),
        ("download", [&whole[..200], b"\x9c\xff"].concat()),
    ] {
        let result = read(name, bytes);
        assert!(result.is_error && result.text.contains("corrupt"), "{}", result.text);
    }
}
