//! Making a file's text, and its name, safe to show.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

/// Shows as escapes the characters that would start a line or drive a terminal. Tabs are kept.
///
/// ```
/// assert_eq!(fossick::escape("a\x1b[2J\tb\n"), "a\\x1b[2J\tb\\x0a");
/// ```
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        let _ = match c {
            _ if !is_unsafe(c) => escaped.write_char(c),
            _ if c.is_ascii() => write!(escaped, "\\x{:02x}", u32::from(c)),
            _ => write!(escaped, "{}", c.escape_unicode()),
        };
    }
    escaped.into()
}

fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}')
}

/// A path as an entry. One that could be taken for anything else is quoted, with escapes.
pub(crate) fn path(path: &Path) -> Cow<'_, str> {
    let is_doubtful = |text: &str| {
        let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
        text.contains(is_unsafe)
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
