//! The types of C and C++, where macros may stand on either side of a name.

use super::Head;
use super::end::{self, Body};
use crate::Kind;
use crate::syntax::Role;
use crate::token::{LexedPart, PATH, UNMATCHED, WORD};

/// A word that starts with this many capitals is not read to its end.
const CAPITALS: usize = 64;

/// As in `class EXPORT a::Name<T> final : Base {`.
pub(super) fn tagged(part: &LexedPart, keyword: usize, kind: Kind) -> Option<Head> {
    let mut name = None;
    let mut at = keyword + 1;
    while !matches!(part.tag(at), b'{' | b':') {
        match part.tag(at) {
            WORD if part.tag(at + 1) == b'(' => {
                // Else it is a function that returns the struct.
                if name.is_some() || !(is_macro(part, at) || part.role(at) == Role::Modifier) {
                    return None;
                }
                at += 1;
            }
            WORD if part.role(at) == Role::Modifier => {}
            WORD => match name {
                Some(earlier) if part.tag(at - 1) != PATH && !is_macro(part, earlier) => {
                    // Else it is a variable, as in `struct stat info {}`.
                    if !is_macro(part, at) {
                        return None;
                    }
                }
                _ => name = Some(at),
            },
            PATH => {}
            b'[' if part.tag(at + 1) == b'[' => {}
            _ => return None,
        }
        at = part.after_angles(part.next(at));
    }
    let name = name?;
    let body = end::body(part, at, part.at(keyword).indent)?;
    let owner =
        if part.tag(name - 1) == PATH { part.span(part.before_angles(name - 2)) } else { 0..0 };
    body.is_braces(part).then(|| Head { owner, ..Head::new(part, kind, name, body) })
}

/// As in `typedef struct {…} name;` and `typedef void (*name)(int);`.
pub(super) fn typedef(part: &LexedPart, keyword: usize) -> Option<Head> {
    let (mut name, mut braces) = (None, None);
    let mut is_settled = false;
    let mut at = keyword + 1;
    while part.tag(at) != b';' {
        if part.is_end(at) || part.tag(at) == UNMATCHED || part.role(at) == Role::Typedef {
            return None;
        }
        match part.tag(at) {
            b'{' if is_settled || braces.is_some() => return None,
            _ if is_settled => {}
            b'{' => (name, braces) = (None, Some(at)),
            WORD if is_attribute(part, at) => at += 1,
            WORD if part.role(at) == Role::Name => name = Some(at),
            b'(' if is_declarator(part, at) => {
                let last = part.previous(part.link(at));
                name = Some(if part.tag(last) == WORD { last } else { last.saturating_sub(1) });
                is_settled = true;
            }
            b'(' if part.role(at - 1) == Role::Modifier => {}
            b'(' | b',' => is_settled = true,
            _ => {}
        }
        at = part.after_angles(part.next(at));
    }
    let name = name.filter(|&name| part.tag(name) == WORD && name > keyword + 1)?;
    let kind = match braces.map(|braces| braces - 1) {
        Some(keyword) if let Role::Defines(kind) = part.role(keyword) => kind,
        // The struct is found by itself, under the same name.
        Some(tag) if part.bytes(tag) == part.bytes(name) => return None,
        _ => Kind::Type,
    };
    Some(Head::new(part, kind, name, Body { open: at, last: at }))
}

/// Whether this is a macro with arguments, and not the name of a function type.
fn is_attribute(part: &LexedPart, at: usize) -> bool {
    if !is_macro(part, at) || part.tag(at + 1) != b'(' || is_declarator(part, at + 1) {
        return false;
    }
    !is_capitals(part, at) || part.tag(part.next(at + 1)) != b';'
}

/// Whether these brackets hold a name, as in `(*name)(int)`, and not parameters.
fn is_declarator(part: &LexedPart, at: usize) -> bool {
    matches!(part.tag(at + 1), b'*' | b'&' | b'^') || part.tag(part.next(at)) == b'('
}

/// Whether this word is written as macros and compilers' extensions are.
pub(super) fn is_macro(part: &LexedPart, at: usize) -> bool {
    is_capitals(part, at) || part.bytes(at).starts_with(b"__")
}

pub(super) fn is_capitals(part: &LexedPart, at: usize) -> bool {
    let word = part.bytes(at);
    part.tag(at) == WORD
        && word.len() > 1
        && !word.iter().take(CAPITALS).any(u8::is_ascii_lowercase)
}
