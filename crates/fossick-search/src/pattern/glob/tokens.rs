//! The syntax of one component of a glob that has no braces, such as `*.[ch]`.

/// The smallest unit of a glob: a literal byte, a `*`, or a wildcard for one character.
#[derive(Debug)]
pub(super) enum GlobToken {
    /// One byte of a character that stands for itself.
    Byte(u8),
    Star,
    /// A class such as `[a-z]`. A `?` is the negation of no ranges.
    Class {
        negated: bool,
        ranges: Box<[(char, char)]>,
    },
}

impl GlobToken {
    pub(super) fn as_byte(&self) -> Option<u8> {
        if let Self::Byte(byte) = self { Some(*byte) } else { None }
    }
}

/// Splits `text` into tokens. `None` if a class is not closed or is backwards, or if a `\` escapes
/// nothing.
pub(super) fn tokenize(text: &str) -> Option<Vec<GlobToken>> {
    let mut tokens = Vec::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '*' if matches!(tokens.last(), Some(GlobToken::Star)) => {}
            '*' => tokens.push(GlobToken::Star),
            '?' => tokens.push(GlobToken::Class { negated: true, ranges: Box::default() }),
            '[' => {
                let (class, rest) = split_class(chars.as_str())?;
                tokens.push(parse_class(class)?);
                chars = rest.chars();
            }
            _ => {
                let c = if c == '\\' { chars.next()? } else { c };
                tokens.extend(c.encode_utf8(&mut [0; 4]).bytes().map(GlobToken::Byte));
            }
        }
    }
    Some(tokens)
}

/// The text that `tokens` spell out, if none of them is a wildcard.
pub(super) fn as_literal(tokens: &[GlobToken]) -> Option<String> {
    String::from_utf8(tokens.iter().map(GlobToken::as_byte).collect::<Option<_>>()?).ok()
}

/// The text of a class without the `!` or `^` that negates it.
fn without_negation(class: &str) -> &str {
    class.strip_prefix(['!', '^']).unwrap_or(class)
}

/// Splits the text after a `[` into the class and what follows its `]`.
pub(super) fn split_class(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    // A `]` that comes first is a member.
    let first = text.len() - without_negation(text).len();
    let mut at = first;
    while *bytes.get(at)? != b']' || at == first {
        at += text.get(at..).and_then(posix_class).map_or(1, |(_, len)| len);
    }
    Some((&text[..at], &text[at + 1..]))
}

fn parse_class(text: &str) -> Option<GlobToken> {
    let negated = text.starts_with(['!', '^']);
    let mut rest = without_negation(text);
    let mut ranges = Vec::new();
    while let Some(low) = rest.chars().next() {
        if let Some((members, len)) = posix_class(rest) {
            let members = (0..=0x7F).filter(members).map(char::from);
            ranges.extend(members.map(|c| (c, c)));
            rest = &rest[len..];
            continue;
        }
        rest = &rest[low.len_utf8()..];
        let mut high = low;
        if let Some(after) = rest.strip_prefix('-')
            && let Some(end) = after.chars().next()
        {
            high = end;
            rest = &after[end.len_utf8()..];
        }
        if low > high {
            return None;
        }
        ranges.push((low, high));
    }
    Some(GlobToken::Class { negated, ranges: ranges.into() })
}

type Members = fn(&u8) -> bool;

/// The members and the length of a class such as `[:digit:]` at the start of `text`.
fn posix_class(text: &str) -> Option<(Members, usize)> {
    const CLASSES: [(&str, Members); 12] = [
        ("[:alnum:]", u8::is_ascii_alphanumeric),
        ("[:alpha:]", u8::is_ascii_alphabetic),
        ("[:blank:]", |byte| b" \t".contains(byte)),
        ("[:cntrl:]", u8::is_ascii_control),
        ("[:digit:]", u8::is_ascii_digit),
        ("[:graph:]", u8::is_ascii_graphic),
        ("[:lower:]", u8::is_ascii_lowercase),
        ("[:print:]", |byte| (b' '..=b'~').contains(byte)),
        ("[:punct:]", u8::is_ascii_punctuation),
        ("[:space:]", |byte| b" \t\n\x0B\x0C\r".contains(byte)),
        ("[:upper:]", u8::is_ascii_uppercase),
        ("[:xdigit:]", u8::is_ascii_hexdigit),
    ];
    let (name, members) = CLASSES.iter().find(|(name, _)| text.starts_with(name))?;
    Some((*members, name.len()))
}
