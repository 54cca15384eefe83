//! Each module imports only those that `lib.rs` declares before it.

use std::path::{Path, PathBuf};

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.with_extension("rs")];
    }
    let entries = path.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|entry| rust_files(&entry)).collect()
}

/// What follows each `crate::` in the code of `source`. A path that climbs out of its module with
/// `super` is given whole, since it would get round the check.
fn imports(source: &str, depth: usize) -> Vec<String> {
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let escape = "super::".repeat(depth);
    let mut imports = Vec::new();
    for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
        for after in line.split("crate::").skip(1) {
            imports.push(after.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect());
        }
        if line.contains(&escape) {
            imports.push(escape.clone());
        }
    }
    imports
}

#[test]
fn modules_import_in_one_direction() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = std::fs::read_to_string(src.join("lib.rs")).unwrap();
    let layers = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let layers: Vec<_> = layers.filter(|layer| !["tests", "fuzzing"].contains(layer)).collect();
    assert_eq!(layers.last(), Some(&"api"));
    for (index, layer) in layers.iter().enumerate() {
        for file in rust_files(&src.join(layer)).iter().filter(|it| !it.ends_with("tests.rs")) {
            let module = file.strip_prefix(&src).unwrap();
            let depth = module.iter().filter(|name| *name != "mod.rs").count();
            for import in imports(&std::fs::read_to_string(file).unwrap(), depth) {
                assert!(layers[..=index].contains(&&*import), "{module:?} imports `{import}`");
            }
        }
    }
}
