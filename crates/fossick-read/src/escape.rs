//! Showing control characters, so that a file can neither drive a terminal nor forge a line.

use std::fmt::Write;

/// Appends `character`, as `\x1b` if it is a control character other than a tab.
pub(crate) fn push_escaped(out: &mut String, character: char) {
    if character.is_control() && character != '\t' {
        // Writing to a `String` cannot fail.
        let _ = write!(out, "\\x{:02x}", u32::from(character));
    } else {
        out.push(character);
    }
}

/// `text` on one line, with its control characters shown.
pub(crate) fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|character| push_escaped(&mut out, character));
    out
}
