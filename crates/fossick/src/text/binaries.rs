//! What a binary file's name says of the text that it may hold.

use std::path::Path;

use fossick_outline::Language;

pub(crate) const COMPRESSED_ADVICE: &str = "Use zgrep, or unpack it, in a shell.";

const COMPRESSED: [&str; 14] =
    ["7z", "br", "bz2", "gz", "jar", "lz4", "rar", "tbz2", "tgz", "txz", "whl", "xz", "zip", "zst"];

/// The extensions of text files that are not source code. Windows programs often write these in
/// UTF-16, which looks binary.
const PLAIN_TEXT: [&str; 14] = [
    "cfg", "conf", "csv", "html", "ini", "json", "log", "ps1", "sql", "tsv", "txt", "xml", "yaml",
    "yml",
];

pub(crate) fn is_compressed(path: &Path) -> bool {
    has_extension(path, &COMPRESSED)
}

/// Whether the name in `path` is that of source code or other text, so that a person would not
/// expect a binary file.
pub(super) fn is_named_as_text(path: &Path) -> bool {
    Language::of_path(path).is_some() || has_extension(path, &PLAIN_TEXT)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let Some(extension) = path.extension() else { return false };
    extensions.iter().any(|it| extension.eq_ignore_ascii_case(it))
}
