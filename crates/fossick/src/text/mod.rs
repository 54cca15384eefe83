//! The text that a model reads.
//!
//! An answer is a list of entries, such as paths or lines, followed by our notes in square
//! brackets. File names and contents are escaped, so that they cannot imitate an entry or a note.

mod absent;
mod binaries;
mod escape;
mod escaped_lines;
pub(crate) mod notes;
mod skips;

pub(crate) use absent::{LFS_POINTER, not_checked_out, why_not_on_disk};
pub(crate) use binaries::{COMPRESSED_ADVICE, is_compressed};
pub(crate) use escape::{path, path_text, quoted_path, short_path, shorten, with_slash};
pub(crate) use escaped_lines::EscapedLines;
pub use fossick_text::escape;
pub(crate) use skips::{
    Search, agent_ignored, skipped, skipped_source, unfollowed_links, unlisted, unusable_files,
};

/// How much of a title or a qualified name is shown: enough to know it by.
pub(crate) const MAX_NAME_BYTES: usize = 120;

/// A definition's lines and name, such as `12-40 Conn.serve`.
pub(crate) fn definition_label(start: u64, end: u64, qualified: &str) -> String {
    format!("{start}-{end} {}", escape(&shorten(qualified, MAX_NAME_BYTES)))
}

/// Lists the first `names` of `total`, as in `a, b and 3 more`.
pub(crate) fn list(names: impl IntoIterator<Item = String>, total: usize) -> String {
    let names = Vec::from_iter(names);
    match total.saturating_sub(names.len()) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

/// A number with its noun, such as `1 file` or `2 files`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count if noun.ends_with("ch") => format!("{count} {noun}es"),
        count => format!("{count} {noun}s"),
    }
}
