//! An `envFile`: lines of `NAME=value`.
//!
//! Values are taken as written, as hosts take them. dotenvy would expand `$X`, and turn an unset
//! one into nothing, which can widen a path or spoil a password.

use std::path::Path;

use fossick_text::{Encoding, decode_file};

pub(super) fn read(path: &Path) -> Result<Vec<(String, String)>, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))?;
    let text = decode_file(&bytes, Encoding::UTF_8);
    let mut pairs = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if !line.is_empty() && !line.starts_with('#') {
            pairs.push(parse_line(line).ok_or(format!("is not NAME=value at line {number}"))?);
        }
    }
    Ok(pairs)
}

fn parse_line(line: &str) -> Option<(String, String)> {
    let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let (name, value) = (name.trim(), value.trim());
    if name.is_empty() || name.contains(char::is_whitespace) {
        return None;
    }
    let value = match value.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let (quoted, rest) = value[1..].split_once(quote)?;
            if !rest.is_empty() && !rest.trim_start().starts_with('#') {
                return None;
            }
            if quote == '"' { quoted.replace("\\n", "\n") } else { quoted.to_owned() }
        }
        Some('#') => String::new(),
        _ => value.split(" #").next()?.trim_end().to_owned(),
    };
    Some((name.to_owned(), value))
}
