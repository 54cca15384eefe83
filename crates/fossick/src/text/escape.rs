//! Making a file's name safe to show.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use fossick_text::{needs_escape, shown_path};

/// The most bytes of a path that a note to the model shows: more than nearly any path has, and few
/// enough for a note to hold several.
const MAX_NOTE_PATH_BYTES: usize = 160;

/// A path as an answer shows it. One that a model could misread is quoted, with escapes.
pub(crate) fn path(path: &Path) -> Cow<'_, str> {
    match path_text(path) {
        Some(text) if !is_ambiguous(&text) => text,
        _ => quoted_path(path).into(),
    }
}

/// A path as it is shown, with no quotes. `None` if it is not Unicode.
pub(crate) fn path_text(path: &Path) -> Option<Cow<'_, str>> {
    match shown_path(path) {
        Cow::Borrowed(path) => Some(path.to_str()?.into()),
        Cow::Owned(path) => Some(path.into_os_string().into_string().ok()?.into()),
    }
}

/// A path as a sentence holds it: always quoted, with escapes.
pub(crate) fn quoted_path(path: &Path) -> String {
    format!("{:?}", shown_path(path))
}

/// A path as a note to the model shows it: quoted if need be, and with its middle left out if it is
/// long.
pub(crate) fn short_path(whole: &Path) -> String {
    shorten(&path(whole), MAX_NOTE_PATH_BYTES).into_owned()
}

/// A directory's path, with the separator at its end that marks it as one.
pub(crate) fn with_slash(directory: &Path) -> PathBuf {
    if directory.as_os_str().is_empty() { "./".into() } else { directory.join("") }
}

/// Whether a model could misread `path`, or take it for another part of an answer.
fn is_ambiguous(path: &str) -> bool {
    let looks_like_match = path.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(':');
    let looks_like_note = path.starts_with('[') && path.ends_with(']');
    looks_like_match
        || looks_like_note
        || path.contains(needs_escape)
        || path.trim() != path
        || path.starts_with(['"', '-'])
        || path.ends_with(" (ignored)")
}

/// `text`, with its middle left out if it is longer than `max_bytes`.
pub(crate) fn shorten(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(max_bytes / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - max_bytes / 2)..];
    format!("{start}…{end}").into()
}
