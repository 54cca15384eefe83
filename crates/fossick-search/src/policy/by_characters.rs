//! Rewriting a host's glob so that a `?` or a class matches a whole character.
//!
//! A gitignore matcher gives each of those one byte, so `cl?s` and `cl[eé]s` would not deny `clés`.
//! The rewritten glob is one more reading, beside the glob as written. Where it cannot be exact, it
//! matches more, never less.

/// Alternatives in braces that match any character beyond ASCII: a byte that is not ASCII, and then
/// one to three more. globset reads `[\u{80}-\u{bf}]` as a class of the bytes that continue a character.
const ANY_NON_ASCII: &str = "[!\x01-\x7f][\u{80}-\u{bf}]{[\u{80}-\u{bf}][\u{80}-\u{bf}],[\u{80}-\u{bf}]},\
    [!\x01-\x7f][\u{80}-\u{bf}]";
/// The longest range in a class whose characters are listed one by one: more than any alphabet has.
const LISTED_CHARS: usize = 512;

/// One component of a glob, with each `?` and each class widened to the characters beyond ASCII.
pub(super) fn by_characters(part: &str) -> String {
    let (mut widened, mut rest) = (String::new(), part);
    while let Some(c) = rest.chars().next() {
        let length = match c {
            '\\' => rest.ceil_char_boundary(2),
            '[' => class_length(rest).unwrap_or(1),
            _ => c.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        match non_ascii_matches(token) {
            Some(others) => widened += &format!("{{{token},{others}}}"),
            None => widened += token,
        }
        rest = after;
    }
    widened
}

/// The length of the class that `text` starts with, if it is closed. A `]` that comes first is a member.
fn class_length(text: &str) -> Option<usize> {
    let first_member = if text[1..].starts_with(['!', '^']) { 2 } else { 1 };
    let after_first = text.ceil_char_boundary(first_member + 1);
    Some(after_first + text[after_first..].find(']')? + 1)
}

/// The characters beyond ASCII that `token` stands for, as alternatives in braces. `None` unless it
/// is a `?`, or a class that has any.
fn non_ascii_matches(token: &str) -> Option<String> {
    if token == "?" || token.starts_with("[!") || token.starts_with("[^") {
        return Some(ANY_NON_ASCII.to_owned());
    }
    let members: Vec<char> = token.strip_prefix('[')?.strip_suffix(']')?.chars().collect();
    let mut listed = members.clone();
    for range in members.windows(3).filter(|three| three[1] == '-') {
        if (range[0]..=range[2]).nth(LISTED_CHARS).is_some() {
            return Some(ANY_NON_ASCII.to_owned());
        }
        listed.extend(range[0]..=range[2]);
    }
    let listed: Vec<_> = listed.iter().filter(|c| !c.is_ascii()).map(char::to_string).collect();
    if listed.is_empty() { None } else { Some(listed.join(",")) }
}
