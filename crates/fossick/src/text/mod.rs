//! The text that a model reads.
//!
//! Entries stand alone, and all that we say ourselves is in square brackets after them. Nothing
//! from a file or its name can pass for either.

mod escape;
pub(crate) mod notes;

pub(crate) use escape::{path, shorten};
pub use fossick_text::escape;

/// `1 file`, `2 files`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count if noun.ends_with("ch") => format!("{count} {noun}es"),
        count => format!("{count} {noun}s"),
    }
}
