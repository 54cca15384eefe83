#![allow(dead_code, reason = "each test file uses some of this")]

pub(crate) mod invariants;

use std::fs;
use std::path::Path;

use fossick_outline::Language;

pub(crate) struct Sample {
    pub language: Language,
    pub text: String,
    pub outline: String,
}

/// The files in `tests/samples`. Each has `.txt` after its extension, which keeps formatters off it.
pub(crate) fn samples() -> Vec<Sample> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let mut paths: Vec<_> = directory.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().unwrap() == "txt");
    paths.sort();
    let read = |path: &Path| fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let sample = |path: &Path| Sample {
        language: Language::of_path(&path.with_extension("")).unwrap(),
        text: read(path),
        outline: read(&path.with_extension("outline")),
    };
    paths.iter().map(|path| sample(path)).collect()
}
