//! One component of a glob, such as `*.[ch]`, matched against one name.
//!
//! globset compiles such a glob to a regex, which takes longer than a small search does, and
//! wants the whole path built for each file. This takes no compiling and only the name.

/// A name, with a digest that rules out most wildcards in one instruction.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) digest: Digest,
}

/// A bit for each pair of neighbouring bytes. A `/` stands before and after the name.
pub(crate) type Digest = u64;

#[inline]
fn pair(first: u8, second: u8) -> Digest {
    1 << ((u32::from(first) << 8 | u32::from(second)).wrapping_mul(0x9E37_79B1) >> 26)
}

impl<'a> Name<'a> {
    #[inline]
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let (mut digest, mut last) = (0, b'/');
        for &byte in bytes {
            digest |= pair(last, byte);
            last = byte;
        }
        Self { bytes, digest: digest | pair(last, b'/') }
    }
}

/// What `?` and a class consume: a byte, as in git, or a character, as people expect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Byte,
    Char,
}

#[derive(Debug)]
enum Token {
    Byte(u8),
    Star,
    /// `?` is the negation of no ranges.
    Class {
        negated: bool,
        ranges: Box<[(char, char)]>,
    },
}

#[derive(Debug)]
pub(super) struct Wildcard {
    tokens: Vec<Token>,
    unit: Unit,
    ignores_case: bool,
}

impl Wildcard {
    /// `None` if a class is not closed or is backwards, or if a `\` escapes nothing.
    pub(super) fn parse(text: &str, unit: Unit) -> Option<Self> {
        let mut tokens = Vec::with_capacity(text.len());
        let mut chars = text.chars();
        while let Some(c) = chars.next() {
            match c {
                '*' if matches!(tokens.last(), Some(Token::Star)) => {}
                '*' => tokens.push(Token::Star),
                '?' => tokens.push(Token::Class { negated: true, ranges: Box::default() }),
                '[' => {
                    let (class, rest) = split_class(chars.as_str())?;
                    tokens.push(parse_class(class)?);
                    chars = rest.chars();
                }
                _ => {
                    let c = if c == '\\' { chars.next()? } else { c };
                    tokens.extend(c.encode_utf8(&mut [0; 4]).bytes().map(Token::Byte));
                }
            }
        }
        Some(Self { tokens, unit, ignores_case: false })
    }

    /// Makes it match names in any case.
    pub(super) fn ignore_case(&mut self) {
        self.ignores_case = true;
        let mut text = Vec::new();
        for token in std::mem::take(&mut self.tokens) {
            if let Token::Byte(byte) = token {
                text.push(byte);
                continue;
            }
            self.tokens.extend(lowercase(&text).into_iter().map(Token::Byte));
            self.tokens.push(token);
            text.clear();
        }
        self.tokens.extend(lowercase(&text).into_iter().map(Token::Byte));
    }

    /// The one name that this matches, if it has no wildcard.
    pub(super) fn as_literal(&self) -> Option<String> {
        let byte = |token: &Token| if let Token::Byte(byte) = token { Some(*byte) } else { None };
        String::from_utf8(self.tokens.iter().map(byte).collect::<Option<_>>()?).ok()
    }

    /// The bits that the digest of every matching name has.
    pub(super) fn digest(&self) -> Digest {
        let (mut digest, mut last) = (0, Some(b'/'));
        for token in self.tokens.iter().chain([&Token::Byte(b'/')]) {
            let byte = if let Token::Byte(byte) = token { Some(*byte) } else { None };
            if let (Some(last), Some(byte)) = (last, byte) {
                digest |= pair(last, byte);
            }
            last = byte;
        }
        digest
    }

    #[inline]
    pub(super) fn matches(&self, name: &[u8]) -> bool {
        if self.ignores_case {
            self.match_tokens(&lowercase(name))
        } else {
            self.match_tokens(name)
        }
    }

    /// Only the latest star is ever retried, so the time is at most tokens × bytes.
    fn match_tokens(&self, mut name: &[u8]) -> bool {
        let mut tokens = self.tokens.as_slice();
        // Most globs end in plain bytes, and most names fail on those.
        while let [before @ .., Token::Byte(byte)] = tokens {
            let Some(shorter) = name.strip_suffix(&[*byte]) else { return false };
            (tokens, name) = (before, shorter);
        }
        let mut retry = None;
        loop {
            let consumed = match tokens {
                [Token::Star] => return true,
                [] if name.is_empty() => return true,
                [Token::Star, after @ ..] => {
                    retry = Some((after, name));
                    Some(0)
                }
                [Token::Byte(byte), ..] if name.first() == Some(byte) => Some(1),
                [Token::Class { negated, ranges }, ..] => match self.first(name) {
                    Some((c, len)) if self.is_in(ranges, c) != *negated => Some(len),
                    _ => None,
                },
                _ => None,
            };
            if let Some(len) = consumed {
                (tokens, name) = (&tokens[1..], &name[len..]);
                continue;
            }
            let Some((after_star, from)) = retry else { return false };
            let Some((_, len)) = self.first(from) else { return false };
            (tokens, name) = (after_star, &from[len..]);
            retry = Some((tokens, name));
        }
    }

    /// The first unit of `name`, and its length.
    #[inline]
    fn first(&self, name: &[u8]) -> Option<(char, usize)> {
        let byte = *name.first()?;
        if byte.is_ascii() || self.unit == Unit::Byte {
            return Some((char::from(byte), 1));
        }
        let c = name[..name.len().min(4)].utf8_chunks().next()?.valid().chars().next();
        Some(c.map_or((char::REPLACEMENT_CHARACTER, 1), |c| (c, c.len_utf8())))
    }

    fn is_in(&self, ranges: &[(char, char)], c: char) -> bool {
        let has = |c: char| ranges.iter().any(|&(low, high)| (low..=high).contains(&c));
        has(c) || (self.ignores_case && c.to_uppercase().any(has))
    }
}

/// Converts one character at a time, so that a part of a name comes out as it does in the whole.
fn lowercase(bytes: &[u8]) -> Vec<u8> {
    if bytes.is_ascii() {
        return bytes.to_ascii_lowercase();
    }
    let mut lower = Vec::new();
    for chunk in bytes.utf8_chunks() {
        let text: String = chunk.valid().chars().flat_map(char::to_lowercase).collect();
        // Greek has two small forms of one capital.
        lower.extend(text.replace('ς', "σ").bytes());
        lower.extend(chunk.invalid());
    }
    lower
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

fn parse_class(text: &str) -> Option<Token> {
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
    Some(Token::Class { negated, ranges: ranges.into() })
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
