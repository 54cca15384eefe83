//! The literal text that every match of a regex must contain.
//!
//! This can only ever rule text out, so each step may forget what it knows, and none may claim
//! more. A small letter in a text stands for either case; a capital stands for itself.

use std::borrow::Cow;

use regex_syntax::hir::{Class, Hir, HirKind};

/// The most strings into which a run of literals and small classes is spelled out, as `gr[ae]y` is
/// into two. A run with more is cut in two.
const SPELLINGS: usize = 16;

/// The literal text that every match of a regex contains.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum RequiredLiterals {
    /// This text is required. It has no line end in it.
    Text(String),
    /// Every member is required. With no members, nothing is.
    All(Vec<RequiredLiterals>),
    /// At least one member is required.
    OneOf(Vec<RequiredLiterals>),
}

/// The ASCII letters whose case a regex leaves open, as `[Aa]` does, with a bit for each. In the
/// required literals, such a letter is small but may be a capital in the file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OpenLetters(u32);

impl OpenLetters {
    pub(super) fn of(hirs: &[Hir]) -> Self {
        let mut letters = 0;
        for hir in hirs {
            if let HirKind::Class(class) = hir.kind() {
                let capitals =
                    few_members(class).into_iter().flatten().filter(char::is_ascii_uppercase);
                letters |= capitals.fold(0, |bits, letter| bits | 1 << (letter as u8 - b'A'));
            }
            letters |= Self::of(hir.kind().subs()).0;
        }
        Self(letters)
    }

    /// The capital of `byte` if it is a letter whose case is open, or else `byte` itself.
    pub(crate) fn to_capital(self, byte: u8) -> u8 {
        let is_open = byte.is_ascii_lowercase() && self.0 >> (byte - b'a') & 1 == 1;
        if is_open { byte.to_ascii_uppercase() } else { byte }
    }
}

/// What a part of a regex matches: exactly one of a few strings, or text that holds some literals.
enum LiteralShape {
    Exact(Vec<String>),
    Inexact(RequiredLiterals),
}

const NOTHING: RequiredLiterals = RequiredLiterals::All(Vec::new());

/// The only letters outside ASCII that match one inside it when case is ignored: the Kelvin sign
/// and the long s.
const ASCII_LOOKALIKES: [(&str, u8); 2] = [("\u{212A}", b'k'), ("\u{17F}", b's')];

/// Replaces the Kelvin sign with `k`, and the long s with `s`. Once that is done to both a pattern
/// and a file, only ASCII case is left to ignore.
pub(crate) fn fold_ascii_lookalikes(text: &[u8]) -> Cow<'_, [u8]> {
    let mut text = Cow::Borrowed(text);
    for (lookalike, letter) in ASCII_LOOKALIKES {
        let (mut plain, mut copied) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(&text, lookalike) {
            plain.extend(text[copied..at].iter().chain([&letter]));
            copied = at + lookalike.len();
        }
        if copied > 0 {
            plain.extend(&text[copied..]);
            text = plain.into();
        }
    }
    text
}

fn folded(text: &str) -> String {
    String::from_utf8_lossy(&fold_ascii_lookalikes(text.as_bytes())).into_owned()
}

impl RequiredLiterals {
    pub(crate) fn of(hir: &Hir) -> Self {
        shape(hir).into_required()
    }

    /// Whether `text` holds these literals, in any ASCII case.
    pub(super) fn may_be_in(&self, text: &[u8]) -> bool {
        self.is_in_lowercase(&fold_ascii_lookalikes(text).to_ascii_lowercase())
    }

    fn is_in_lowercase(&self, text: &[u8]) -> bool {
        match self {
            Self::Text(it) => {
                memchr::memmem::find(text, it.to_ascii_lowercase().as_bytes()).is_some()
            }
            Self::All(all) => all.iter().all(|it| it.is_in_lowercase(text)),
            Self::OneOf(options) => options.iter().any(|it| it.is_in_lowercase(text)),
        }
    }

    /// A set of texts of which every match holds one, chosen so that its shortest is long.
    pub(crate) fn best_texts(&self) -> Option<Vec<&str>> {
        match self {
            Self::Text(text) => Some(vec![text]),
            Self::All(all) => {
                let shortest = |texts: &Vec<&str>| texts.iter().map(|text| text.trim().len()).min();
                all.iter().filter_map(Self::best_texts).max_by_key(shortest)
            }
            Self::OneOf(options) => {
                Some(options.iter().map(Self::best_texts).collect::<Option<Vec<_>>>()?.concat())
            }
        }
    }
}

impl LiteralShape {
    fn exact(mut spellings: Vec<String>) -> Self {
        spellings.sort();
        spellings.dedup();
        Self::Exact(spellings)
    }

    fn into_required(self) -> RequiredLiterals {
        // A line end may be spelled otherwise in the file, so no text reaches across one.
        let lines = |text: &String| {
            let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
            RequiredLiterals::All(
                lines.map(|line| RequiredLiterals::Text(line.to_owned())).collect(),
            )
        };
        match self {
            Self::Exact(spellings) => {
                RequiredLiterals::OneOf(spellings.iter().map(lines).collect())
            }
            Self::Inexact(required) => required,
        }
    }
}

fn shape(hir: &Hir) -> LiteralShape {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => LiteralShape::Exact(vec![String::new()]),
        // Stray bytes could be part of a letter that is replaced.
        HirKind::Literal(literal) => match str::from_utf8(&literal.0) {
            Ok(text) => LiteralShape::Exact(vec![folded(text)]),
            Err(_) => LiteralShape::Inexact(NOTHING),
        },
        HirKind::Class(class) => class_shape(class).unwrap_or(LiteralShape::Inexact(NOTHING)),
        HirKind::Capture(capture) => shape(&capture.sub),
        HirKind::Repetition(repetition) => {
            match (repetition.min, repetition.max, shape(&repetition.sub)) {
                (0, Some(1), LiteralShape::Exact(once)) => {
                    LiteralShape::exact([once, vec![String::new()]].concat())
                }
                (0, ..) => LiteralShape::Inexact(NOTHING),
                (_, _, once) => LiteralShape::Inexact(once.into_required()),
            }
        }
        HirKind::Concat(parts) => concat_shape(parts),
        HirKind::Alternation(options) => {
            let (mut exact, mut loose) = (Vec::new(), Vec::new());
            for option in options {
                match shape(option) {
                    LiteralShape::Exact(spellings) => exact.extend(spellings),
                    LiteralShape::Inexact(required) => loose.push(required),
                }
            }
            if loose.is_empty() {
                return LiteralShape::exact(exact);
            }
            loose.push(LiteralShape::exact(exact).into_required());
            LiteralShape::Inexact(RequiredLiterals::OneOf(loose))
        }
    }
}

/// The characters in `class`, or `None` if it has more than a few.
fn few_members(class: &Class) -> Option<Vec<char>> {
    const MEMBERS: usize = 8;
    let class = match class {
        Class::Unicode(class) => Cow::Borrowed(class),
        Class::Bytes(class) => Cow::Owned(class.to_unicode_class()?),
    };
    let members = class.iter().flat_map(|range| range.start()..=range.end());
    let members: Vec<_> = members.take(MEMBERS + 1).collect();
    if members.len() > MEMBERS { None } else { Some(members) }
}

fn class_shape(class: &Class) -> Option<LiteralShape> {
    let spell = |member: char| folded(member.encode_utf8(&mut [0; 4])).to_ascii_lowercase();
    Some(LiteralShape::exact(few_members(class)?.into_iter().map(spell).collect()))
}

fn concat_shape(parts: &[Hir]) -> LiteralShape {
    let (mut required, mut stretch) = (Vec::new(), vec![String::new()]);
    for part in parts {
        let next = match shape(part) {
            LiteralShape::Exact(next) if stretch.len() * next.len() <= SPELLINGS => {
                let join = |a| next.iter().map(move |b| [String::as_str(a), b].concat());
                stretch = stretch.iter().flat_map(join).collect();
                continue;
            }
            LiteralShape::Exact(next) => next,
            LiteralShape::Inexact(loose) => {
                required.push(loose);
                vec![String::new()]
            }
        };
        required.push(LiteralShape::Exact(std::mem::replace(&mut stretch, next)).into_required());
    }
    if required.is_empty() {
        return LiteralShape::Exact(stretch);
    }
    required.push(LiteralShape::Exact(stretch).into_required());
    LiteralShape::Inexact(RequiredLiterals::All(required))
}
