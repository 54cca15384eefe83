//! What the parts of a regex match, as far as that decides what may come between them in prose.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

use super::typography;

/// The most members of a class that counts as a list of characters, as `[-_ ]` or a letter in any
/// case does. A larger class, such as `\w`, is a kind of character.
const MAX_LISTED: usize = 8;

/// The parts that `hir` matches one after the other, with each character of a literal apart.
pub(super) fn sequence(hir: &Hir) -> Vec<Hir> {
    match hir.kind() {
        HirKind::Concat(subs) => subs.iter().flat_map(sequence).collect(),
        HirKind::Capture(group) => sequence(&group.sub),
        HirKind::Literal(literal) => match str::from_utf8(&literal.0) {
            Ok(text) => text.chars().map(|it| Hir::literal(it.to_string().into_bytes())).collect(),
            Err(_) => vec![hir.clone()],
        },
        _ => vec![hir.clone()],
    }
}

/// The characters that one part of a regex can match, if it matches exactly one character.
fn class_of(part: &Hir) -> Option<ClassUnicode> {
    match part.kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class.clone()),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class(),
        HirKind::Literal(literal) => {
            let only: char = str::from_utf8(&literal.0).ok()?.parse().ok()?;
            Some(ClassUnicode::new([ClassUnicodeRange::new(only, only)]))
        }
        _ => None,
    }
}

fn members(class: &ClassUnicode) -> impl Iterator<Item = char> {
    class.iter().flat_map(|range| range.start()..=range.end())
}

fn contains(class: &ClassUnicode, character: char) -> bool {
    class.iter().any(|range| (range.start()..=range.end()).contains(&character))
}

/// The characters that one part of a regex lists, as `a` and `[ab]` do. Empty for any other part.
pub(super) fn listed(part: &Hir) -> Vec<char> {
    let Some(class) = class_of(part) else { return Vec::new() };
    let listed: Vec<char> = members(&class).take(MAX_LISTED + 1).collect();
    if listed.len() > MAX_LISTED { Vec::new() } else { listed }
}

/// Whether `part` of a regex is how a person types `character`. A full stop is seldom escaped, so
/// `.` counts.
pub(super) fn spells(part: &Hir, character: char) -> bool {
    if character == '.' {
        return class_of(part).is_some_and(|class| contains(&class, '.'));
    }
    listed(part).contains(&character)
}

/// Whether `part` stands for the space between words, as ` `, `\s+` and `[- ]?` do. `.` does not.
pub(super) fn is_space(part: &Hir) -> bool {
    match part.kind() {
        HirKind::Repetition(repeat) => is_space(&repeat.sub),
        HirKind::Capture(group) => is_space(&group.sub),
        _ => class_of(part).is_some_and(|class| {
            contains(&class, ' ') && (spells(part, ' ') || members(&class).all(char::is_whitespace))
        }),
    }
}

/// Whether every match of `hir` has something besides spaces.
pub(super) fn needs_text(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => false,
        HirKind::Literal(literal) => !literal.0.trim_ascii().is_empty(),
        HirKind::Class(_) => !is_space(hir),
        HirKind::Repetition(repeat) => repeat.min > 0 && needs_text(&repeat.sub),
        HirKind::Capture(group) => needs_text(&group.sub),
        HirKind::Concat(subs) => subs.iter().any(needs_text),
        HirKind::Alternation(subs) => subs.iter().all(needs_text),
    }
}

/// What kinds of character can be first, or last, in a match of one part of a regex.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) is_letter: bool,
    pub(super) is_digit: bool,
    /// The character is of a script with no spaces between words, such as Chinese.
    pub(super) is_unspaced: bool,
    /// A line may end after the character, as after `-` or `/`.
    pub(super) allows_break_after: bool,
}

impl Edge {
    pub(super) fn first(hir: &Hir) -> Self {
        Self::of(hir, <[Hir]>::first)
    }

    pub(super) fn last(hir: &Hir) -> Self {
        Self::of(hir, <[Hir]>::last)
    }

    pub(super) fn is_alphanumeric(self) -> bool {
        self.is_letter || self.is_digit
    }

    fn of(hir: &Hir, end: fn(&[Hir]) -> Option<&Hir>) -> Self {
        match hir.kind() {
            HirKind::Repetition(repeat) => Self::of(&repeat.sub, end),
            HirKind::Capture(group) => Self::of(&group.sub, end),
            HirKind::Concat(subs) => end(subs).map_or_else(Self::default, |it| Self::of(it, end)),
            HirKind::Alternation(subs) => {
                subs.iter().map(|sub| Self::of(sub, end)).fold(Self::default(), Self::or)
            }
            _ => end(&sequence(hir)).map_or_else(Self::default, Self::of_character),
        }
    }

    fn of_character(part: &Hir) -> Self {
        let allows_break_after = listed(part).into_iter().any(typography::allows_break_after);
        match class_of(part) {
            Some(class) if !contains(&class, ' ') => {
                let starts = || class.iter().map(ClassUnicodeRange::start);
                Self {
                    is_letter: starts().any(char::is_alphabetic),
                    is_digit: starts().any(char::is_numeric),
                    is_unspaced: starts().all(typography::is_unspaced),
                    allows_break_after,
                }
            }
            _ => Self { allows_break_after, ..Self::default() },
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            is_letter: self.is_letter || other.is_letter,
            is_digit: self.is_digit || other.is_digit,
            is_unspaced: self.is_unspaced || other.is_unspaced,
            allows_break_after: self.allows_break_after || other.allows_break_after,
        }
    }
}
