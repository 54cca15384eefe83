//! The types of C and C++, where macros may stand on either side of a name.

use super::Head;
use super::end::{self, Body};
use crate::Kind;
use crate::syntax::Role;
use crate::token::{PATH, Source, UNMATCHED, WORD};

/// A word that starts with this many capitals is not read to its end.
const CAPITALS: usize = 64;

/// As in `class EXPORT a::Name<T> final : Base {`.
pub(super) fn tagged(source: &Source, keyword: usize, kind: Kind) -> Option<Head> {
    let mut name = None;
    let mut at = keyword + 1;
    while !matches!(source.tag(at), b'{' | b':') {
        match source.tag(at) {
            WORD if source.tag(at + 1) == b'(' => {
                // Else it is a function that returns the struct.
                if name.is_some() || !(is_macro(source, at) || source.role(at) == Role::Modifier) {
                    return None;
                }
                at += 1;
            }
            WORD if source.role(at) == Role::Modifier => {}
            WORD => match name {
                Some(earlier) if source.tag(at - 1) != PATH && !is_macro(source, earlier) => {
                    // Else it is a variable, as in `struct stat info {}`.
                    if !is_macro(source, at) {
                        return None;
                    }
                }
                _ => name = Some(at),
            },
            PATH => {}
            b'[' if source.tag(at + 1) == b'[' => {}
            _ => return None,
        }
        at = source.after_angles(source.next(at));
    }
    let name = name?;
    let body = end::body(source, at, source.at(keyword).indent)?;
    let owner = if source.tag(name - 1) == PATH {
        source.span(source.before_angles(name - 2))
    } else {
        0..0
    };
    body.is_braces(source).then(|| Head { owner, ..Head::new(source, kind, name, body) })
}

/// As in `typedef struct {…} name;` and `typedef void (*name)(int);`.
pub(super) fn typedef(source: &Source, keyword: usize) -> Option<Head> {
    let (mut name, mut braces) = (None, None);
    let mut is_settled = false;
    let mut at = keyword + 1;
    while source.tag(at) != b';' {
        if source.is_end(at) || source.tag(at) == UNMATCHED || source.role(at) == Role::Typedef {
            return None;
        }
        match source.tag(at) {
            b'{' if is_settled || braces.is_some() => return None,
            _ if is_settled => {}
            b'{' => (name, braces) = (None, Some(at)),
            WORD if is_attribute(source, at) => at += 1,
            WORD if source.role(at) == Role::Name => name = Some(at),
            b'(' if is_declarator(source, at) => {
                let last = source.previous(source.link(at));
                name = Some(if source.tag(last) == WORD { last } else { last.saturating_sub(1) });
                is_settled = true;
            }
            b'(' if source.role(at - 1) == Role::Modifier => {}
            b'(' | b',' => is_settled = true,
            _ => {}
        }
        at = source.after_angles(source.next(at));
    }
    let name = name.filter(|&name| source.tag(name) == WORD && name > keyword + 1)?;
    let kind = match braces.map(|braces| braces - 1) {
        Some(keyword) if let Role::Defines(kind) = source.role(keyword) => kind,
        // The struct is found by itself, under the same name.
        Some(tag) if source.bytes(tag) == source.bytes(name) => return None,
        _ => Kind::Type,
    };
    Some(Head::new(source, kind, name, Body { open: at, last: at }))
}

/// Whether this is a macro with arguments, and not the name of a function type.
fn is_attribute(source: &Source, at: usize) -> bool {
    if !is_macro(source, at) || source.tag(at + 1) != b'(' || is_declarator(source, at + 1) {
        return false;
    }
    !is_capitals(source, at) || source.tag(source.next(at + 1)) != b';'
}

/// Whether these brackets hold a name, as in `(*name)(int)`, and not parameters.
fn is_declarator(source: &Source, at: usize) -> bool {
    matches!(source.tag(at + 1), b'*' | b'&' | b'^') || source.tag(source.next(at)) == b'('
}

/// Whether this word is written as macros and compilers' extensions are.
pub(super) fn is_macro(source: &Source, at: usize) -> bool {
    is_capitals(source, at) || source.bytes(at).starts_with(b"__")
}

pub(super) fn is_capitals(source: &Source, at: usize) -> bool {
    let word = source.bytes(at);
    source.tag(at) == WORD
        && word.len() > 1
        && !word.iter().take(CAPITALS).any(u8::is_ascii_lowercase)
}
