//! Making a file's text safe to show.

use std::borrow::Cow;
use std::fmt::Write;

/// Shows as escapes the characters that would start a line or drive a terminal. Tabs are kept.
///
/// ```
/// # use fossick_text::escape;
/// assert_eq!(escape("a\x1b[2J\tb\n"), "a\\x1b[2J\tb\\x0a");
/// assert_eq!(escape("\u{85}\u{2028}"), "\\u{85}\\u{2028}");
/// ```
pub fn escape(text: &str) -> Cow<'_, str> {
    // With no early exit, this pass over plain ASCII uses vector instructions.
    let is_plain = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\t'));
    if is_plain || !text.contains(needs_escape) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if !needs_escape(c) {
            escaped.push(c);
        } else if c.is_ascii() {
            // Writing to a `String` cannot fail.
            let _ = write!(escaped, "\\x{:02x}", u32::from(c));
        } else {
            escaped.extend(c.escape_unicode());
        }
    }
    escaped.into()
}

/// Whether [`escape`] changes `c`.
#[inline]
pub fn needs_escape(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}')
}
