//! What grep says of the binary files that a call named. Only their bytes were searched.

use fossick_search::NamedBinaries;

use crate::text::{self, COMPRESSED_ADVICE, is_compressed, short_path};

/// The notes on the binary files that a call named. Compressed or UTF-16 text is missed whatever
/// else was found, so those files are always mentioned; others only if nothing was found.
pub(super) fn notes(
    binaries: &NamedBinaries,
    has_encoding: bool,
    found_nothing: bool,
) -> Vec<String> {
    let (mut notes, mut compressed, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for file in &binaries.first {
        let path = short_path(&file.path);
        // With an encoding, the guess was made of the decoded text.
        if let Some(encoding) = file.probable_encoding
            && !has_encoding
        {
            notes.push(format!(
                "{path} looks like {encoding} with no BOM. To search its text, use encoding=\"{}\".",
                encoding.to_ascii_lowercase()
            ));
        } else if is_compressed(&file.path) {
            compressed.push(path);
        } else if found_nothing {
            others.push(path);
        }
    }
    if !compressed.is_empty() {
        let names = compressed.join(", ");
        notes.push(format!("The compressed text in {names} was not searched. {COMPRESSED_ADVICE}"));
    }
    let unnamed = binaries.count as usize - binaries.first.len();
    if !others.is_empty() || unnamed > 0 {
        let total = others.len() + unnamed;
        let names = if others.is_empty() {
            text::counted(unnamed, "more binary file")
        } else {
            format!("the binary {}", text::list(others, total))
        };
        notes.push(format!(
            "Only the bytes of {names} were searched, and no text that is compressed or encoded there."
        ));
    }
    notes
}
