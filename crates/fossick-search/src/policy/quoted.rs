//! Reading back a path that an answer had to show with escapes.

use std::path::{Path, PathBuf};

use crate::pattern::glob::path_from_bytes;

/// The path that `shown` stands for, if it is written as Rust's `Debug` writes paths. A model may
/// have left the quotes out.
pub(super) fn unquoted(shown: &Path) -> Option<PathBuf> {
    let shown = shown.to_str()?;
    let mut rest = shown.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(shown);
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        rest = unescape(escape, &mut bytes)?;
    }
    bytes.extend_from_slice(rest.as_bytes());
    if bytes == shown.as_bytes() { None } else { Some(path_from_bytes(&bytes).into_owned()) }
}

/// Adds what the text after a `\` stands for to `bytes`, and gives what follows it.
fn unescape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    if let Some(text) = text.strip_prefix("u{") {
        let (digits, rest) = text.split_once('}')?;
        let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
        bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
        return Some(rest);
    }
    if let Some(text) = text.strip_prefix('x') {
        let (digits, rest) = text.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        return Some(rest);
    }
    bytes.push(match *text.as_bytes().first()? {
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        byte @ (b'\\' | b'"' | b'\'') => byte,
        _ => return None,
    });
    Some(&text[1..])
}
