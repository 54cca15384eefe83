//! Writing a glob so that globset, which matches bytes, matches characters.
//!
//! In globset a `?` or a class takes one byte, and only ASCII has case. So each class is written as
//! braces that list its characters. To keep the list short, the characters beyond ASCII are cut into
//! runs that the glob treats alike, and the first of each run stands in for the others, in names too.
//! With `?.txt` there is one run. To ignore case, the glob and the names are put in lower case.

use std::borrow::Cow;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::budget::GlobBudget;
use super::tokens::GlobToken;
use crate::error::Error;

const FIRST_NON_ASCII: char = '\u{80}';
/// How many characters of a range such as `А-Я` also match in lower case, when case is ignored:
/// more than any alphabet has.
const FOLDED_CHARS: usize = 512;

/// A caller's glob, rewritten in globset's syntax.
#[derive(Debug)]
pub(super) struct Translation {
    pub(super) glob: String,
    /// The non-ASCII characters that the glob lists, in order. Each also stands for all characters
    /// up to the next. Empty if the glob has no `?` and no class.
    stand_ins: Vec<char>,
}

/// A run of literal text, a `*` or a class, in the case in which it is matched.
enum GlobPiece {
    Text(String),
    Star,
    Class(ClassUnicode),
}

impl Translation {
    /// Translates the `tokens` of a glob from its first wildcard on, and charges `budget` for them.
    pub(super) fn new(
        tokens: &[GlobToken],
        ignores_case: bool,
        budget: &mut GlobBudget,
    ) -> Result<Self, Error> {
        let pieces = pieces(tokens, ignores_case);
        let mut translation = Self { glob: String::new(), stand_ins: stand_ins(&pieces) };
        for (index, piece) in pieces.iter().enumerate() {
            let (text, needs_regex) = match piece {
                // globset finds no extension in `..`, which is what `a*.` leaves of the name `a..`.
                GlobPiece::Text(text) if text.ends_with('.') && index + 1 == pieces.len() => {
                    (format!("{{{}}}", escape(text)), true)
                }
                GlobPiece::Text(text) => (escape(text), false),
                GlobPiece::Star => ("*".to_owned(), index > 0),
                GlobPiece::Class(class) => (translation.braces_for(class), true),
            };
            budget.spend_on_compiling(usize::from(needs_regex), text.len())?;
            translation.glob += &text;
        }
        Ok(translation)
    }

    /// Prepares `name` for the translated glob: each non-ASCII character, and each byte that is not
    /// UTF-8, becomes the listed character that stands for it.
    #[inline]
    pub(super) fn respell<'a>(&self, name: &'a [u8]) -> Cow<'a, [u8]> {
        if self.stand_ins.is_empty() || name.is_ascii() {
            return name.into();
        }
        let mut respelled = String::new();
        for chunk in name.utf8_chunks() {
            let invalid = chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER);
            respelled.extend(chunk.valid().chars().chain(invalid).map(|c| self.stand_in(c)));
        }
        respelled.into_bytes().into()
    }

    fn stand_in(&self, c: char) -> char {
        let run = self.stand_ins.partition_point(|&first| first <= c);
        if c.is_ascii() { c } else { self.stand_ins[run - 1] }
    }

    /// Writes `class` as braces that match one character: a class of its ASCII members, and then
    /// its listed others.
    fn braces_for(&self, class: &ClassUnicode) -> String {
        let has = |c: char| class.iter().any(|range| (range.start()..=range.end()).contains(&c));
        // A `]` must come first, and a `-` last. The NUL, which no name has, keeps a `!` from being first.
        let mut text = if has(']') { "{[]\0" } else { "{[\0" }.to_owned();
        let mut others = class_of([('\x01', ','), ('.', '\\'), ('^', '\x7F')]);
        others.intersect(class);
        for range in others.iter() {
            text.extend([range.start(), '-', range.end()]);
        }
        text += if has('-') { "-]" } else { "]" };
        for &stand_in in self.stand_ins.iter().filter(|&&c| has(c)) {
            text.extend([',', stand_in]);
        }
        text + "}"
    }
}

fn pieces(tokens: &[GlobToken], ignores_case: bool) -> Vec<GlobPiece> {
    let mut pieces = Vec::new();
    for run in tokens.chunk_by(|a, b| a.as_byte().is_some() && b.as_byte().is_some()) {
        pieces.push(match &run[0] {
            GlobToken::Star => GlobPiece::Star,
            GlobToken::Byte(_) => {
                let mut bytes: Vec<u8> = run.iter().filter_map(GlobToken::as_byte).collect();
                if ignores_case {
                    bytes = lowercase(&bytes);
                }
                GlobPiece::Text(String::from_utf8(bytes).expect("a wildcard splits no character"))
            }
            GlobToken::Class { negated, ranges } => {
                let mut class = class_of(ranges.iter().copied());
                if ignores_case {
                    let members = ranges.iter().flat_map(|it| (it.0..=it.1).take(FOLDED_CHARS));
                    let capitals = members.filter(|c| c.is_uppercase());
                    class.union(&class_of(capitals.flat_map(char::to_lowercase).map(|c| (c, c))));
                }
                if *negated {
                    class.negate();
                }
                GlobPiece::Class(class)
            }
        });
    }
    pieces
}

/// Cuts the non-ASCII characters into runs that all of `pieces` treat alike, and gives the first of
/// each run. Empty if no piece is a class.
fn stand_ins(pieces: &[GlobPiece]) -> Vec<char> {
    if !pieces.iter().any(|piece| matches!(piece, GlobPiece::Class(_))) {
        return Vec::new();
    }
    let mut firsts = vec![FIRST_NON_ASCII];
    let mut add_run = |first: char, last: char| {
        firsts.push(first);
        firsts.extend((last..=char::MAX).nth(1));
    };
    for piece in pieces {
        match piece {
            GlobPiece::Text(text) => text.chars().for_each(|c| add_run(c, c)),
            GlobPiece::Class(class) => class.iter().for_each(|it| add_run(it.start(), it.end())),
            GlobPiece::Star => {}
        }
    }
    firsts.retain(|c| !c.is_ascii());
    firsts.sort_unstable();
    firsts.dedup();
    firsts
}

fn class_of(ranges: impl IntoIterator<Item = (char, char)>) -> ClassUnicode {
    ClassUnicode::new(ranges.into_iter().map(|(low, high)| ClassUnicodeRange::new(low, high)))
}

/// Escapes `text` for globset with backslashes. `globset::escape` writes classes, which would need
/// a regex.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if r"\*?[]{},".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Puts `bytes` in lower case one character at a time, so that a part of a name comes out as it does
/// in the whole.
pub(super) fn lowercase(bytes: &[u8]) -> Vec<u8> {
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
