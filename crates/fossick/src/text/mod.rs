//! The text that a model reads.
//!
//! Entries stand alone, and all that we say ourselves is in square brackets after them. Nothing
//! from a file or its name can pass for either.

mod escape;
pub(crate) mod notes;
pub(crate) mod tokens;

pub(crate) use escape::{path, shorten};
pub use fossick_text::escape;

/// Room that a text's budget keeps for its notes.
pub(crate) const NOTES_BYTES: usize = 2500;

/// `1 file`, `2 files`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count if noun.ends_with("ch") => format!("{count} {noun}es"),
        count => format!("{count} {noun}s"),
    }
}

/// Joins the entries, each of which ends its line, and the notes.
pub(crate) fn with_notes(mut body: String, notes: &[String]) -> String {
    if !body.is_empty() && !notes.is_empty() {
        body.push('\n');
    }
    notes.iter().for_each(|note| body.extend(["[", note, "]\n"]));
    body.pop();
    body
}
