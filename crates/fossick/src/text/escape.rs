//! Making a file's name safe to show.

use std::borrow::Cow;
use std::path::Path;

use fossick_text::needs_escape;

/// A path as an entry. One that could be taken for anything else is quoted, with escapes.
pub(crate) fn path(path: &Path) -> Cow<'_, str> {
    let is_doubtful = |text: &str| {
        let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
        text.contains(needs_escape)
            || text.trim() != text
            || text.starts_with(['"', '-'])
            || unnumbered.starts_with(':')
            || (text.starts_with('[') && text.ends_with(']'))
            || text.ends_with(" (ignored)")
    };
    match path.to_str().filter(|text| !is_doubtful(text)) {
        Some(text) if cfg!(windows) => text.replace('\\', "/").into(),
        Some(text) => text.into(),
        None => format!("{path:?}").into(),
    }
}

/// `text`, with its middle left out if it is over `most` bytes.
pub(crate) fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return text.into();
    }
    let (start, end) =
        (text.floor_char_boundary(most / 2), text.ceil_char_boundary(text.len() - most / 2));
    format!("{}…{}", &text[..start], &text[end..]).into()
}
