//! Paths as shells, editors and terminals write them.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::quoted::unquoted;
use crate::pattern::glob::path_from_bytes;

const HOME_NAMES: [&str; 3] = ["~", "$HOME", "${HOME}"];
/// The characters that a shell escapes with `\`. Before any other, a `\` is likely a Windows separator.
const SHELL_SPECIALS: &str = " ()[]{}&;'\"$!#*?<>|`";

/// What else `given` may stand for, most likely first. These count only if nothing has that name.
pub(super) fn other_spellings(given: &Path) -> Vec<PathBuf> {
    let Some(text) = given.to_str() else { return Vec::new() };
    let bare = without_quotes(text.trim());
    let mut spellings = Vec::new();
    // On Windows, `\` separates in `src\new` and in `app\[id]`. Only an answer's `\u{…}` is an escape.
    if !cfg!(windows) || text.contains(r"\u{") {
        spellings.extend(unquoted(given));
    }
    spellings.extend(from_file_url(bare));
    let unescaped = if cfg!(windows) { bare.to_owned() } else { without_shell_escapes(bare) };
    for text in [bare, &unescaped] {
        spellings.push(from_home(text).unwrap_or_else(|| text.into()));
    }
    // An editor's chat writes a file as `@src/a.ts`.
    spellings.extend(bare.strip_prefix('@').filter(|it| !it.starts_with('/')).map(PathBuf::from));
    spellings.retain(|path| path != given && !path.as_os_str().is_empty());
    spellings.dedup();
    spellings
}

/// `text` without a pair of quotes or backticks around it.
pub fn without_quotes(text: &str) -> &str {
    for quote in ['\'', '"', '`'] {
        if let Some(inside) = text.strip_prefix(quote).and_then(|it| it.strip_suffix(quote)) {
            return inside;
        }
    }
    text
}

fn without_shell_escapes(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|&next| c == '\\' && SHELL_SPECIALS.contains(next));
        plain.push(escaped.unwrap_or(c));
    }
    plain
}

/// The path that `text` stands for, if it starts with `~` or `$HOME`.
fn from_home(text: &str) -> Option<PathBuf> {
    let (first, rest) = text.split_once(std::path::is_separator).unwrap_or((text, ""));
    if !HOME_NAMES.contains(&first) {
        return None;
    }
    Some(std::env::home_dir()?.join(rest.trim_start_matches(std::path::is_separator)))
}

/// The path that a `file://` URL stands for, unless the URL names another machine.
fn from_file_url(text: &str) -> Option<PathBuf> {
    let rest = text.strip_prefix("file://")?;
    let path = rest.strip_prefix("localhost").unwrap_or(rest);
    let after_slash = path.strip_prefix('/')?;
    // On Windows, the URL of `C:\a` is `file:///C:/a`.
    let path = if cfg!(windows) { after_slash } else { path };
    let bytes: Vec<u8> = percent_decode_str(path).collect();
    Some(path_from_bytes(&bytes).into_owned())
}
