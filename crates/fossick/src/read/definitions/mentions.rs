//! The lines that have a word which is not a definition, such as a field or an import.

use super::OutlinedText;
use crate::text::{MAX_NAME_BYTES, escape, shorten};

/// How many lines that mention a name are quoted. Where it comes from is usually among the first.
pub(super) const MAX_MENTIONS: usize = 3;

pub(super) struct Mention {
    pub(super) line: u64,
    /// The line's text, in backticks.
    pub(super) quote: String,
    /// Whether the word is in the code, and not in a comment or a string.
    pub(super) is_code: bool,
}

/// The first lines that have `word`: those of code, and then any others.
pub(super) fn mentions(source: &OutlinedText, word: &str) -> Vec<Mention> {
    if word.is_empty() || !source.text.contains(word) {
        return Vec::new();
    }
    let in_code = source.lines_of_code_with(word);
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let is_one_word = !word.contains(is_separator);
    let (mut code, mut others) = (Vec::new(), Vec::new());
    for (line, text) in (1..).zip(source.text.lines()) {
        if !text.contains(word) || (is_one_word && !text.split(is_separator).any(|it| it == word)) {
            continue;
        }
        let is_code = in_code.binary_search(&line).is_ok();
        let list = if is_code { &mut code } else { &mut others };
        if list.len() < MAX_MENTIONS {
            let quote = format!("`{}`", escape(&shorten(text.trim(), MAX_NAME_BYTES)));
            list.push(Mention { line, quote, is_code });
        }
        if code.len() == MAX_MENTIONS {
            break;
        }
    }
    code.into_iter().chain(others).take(MAX_MENTIONS).collect()
}
