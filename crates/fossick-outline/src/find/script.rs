//! The functions of JavaScript and TypeScript that no keyword names: methods, and functions that
//! are given to a variable or a property.

use super::end::{self, Body};
use super::{Head, Place, Scope, script_values};
use crate::Kind;
use crate::syntax::Role;
use crate::token::{ARROW, EDGE, LexedPart, NUMBER, TEXT, UNMATCHED, WORD};

/// The function that this token names.
pub(super) fn function(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let after = at + 1 + usize::from(matches!(part.tag(at + 1), b'?' | b'!'));
    if !matches!(part.tag(after), b'(' | b'<' | b':' | b'=') {
        return None;
    }
    if part.tag(at) == TEXT && !matches!(part.bytes(at), [b'"' | b'\'', ..]) {
        return None;
    }
    match part.tag(after) {
        b'(' | b'<' => method(part, at, after, place),
        _ => binding(part, at, after, place),
    }
}

/// What a brace that is no definition's body opens.
pub(super) fn scope_inside(part: &LexedPart, at: usize, place: &Place) -> Scope {
    let before = part.at(at - 1);
    if in_type(place)
        || before.role == Role::Defines(Kind::Class)
        || end::follows_supertype(part, at)
    {
        return Scope::Members;
    }
    let is_object = match before.tag {
        b':' => {
            place.scope == Scope::Object
                || at == place.from
                || is_second_branch(part, at - 1, place)
        }
        b',' => !is_type_argument(part, at),
        b'=' | b'(' | b'[' | b'?' | b'.' => true,
        // `||` and `&&` join values, and `|` and `&` join types.
        b'|' | b'&' => part.tag(at - 2) == before.tag,
        // As in `<a style={{…}}>`.
        b'{' => part.is_joined(at),
        WORD => {
            before.role == Role::Variable
                || matches!(part.bytes(at - 1), b"return" | b"default" | b"yield")
        }
        _ => false,
    };
    if is_object { Scope::Object } else { Scope::Block }
}

fn in_type(place: &Place) -> bool {
    matches!(place.parent_head, Some((Kind::Interface | Kind::Type, _)))
}

/// Whether this colon belongs to `a ? b : c`, and not to a type or a label.
fn is_second_branch(part: &LexedPart, colon: usize, place: &Place) -> bool {
    colon > place.from && !part.is_joined(colon)
}

/// Whether the braces here are followed by the `>` of `A<B, {…}>`.
fn is_type_argument(part: &LexedPart, at: usize) -> bool {
    matches!(part.tag(part.next(at)), b'>' | b'&')
}

/// The token before the modifiers of the member with this name, if a member can start there.
fn before_member(part: &LexedPart, name: usize) -> Option<u8> {
    let mut at = name;
    while !part.at(at).first && (part.role(at - 1) == Role::Modifier || part.tag(at - 1) == b'*') {
        at = part.previous(at).max(1);
    }
    match part.tag(at - 1) {
        tag @ (b'{' | b'}' | b',' | b';' | EDGE) => Some(tag),
        // The end of a decorator, or of a line with no semicolon.
        b')' => Some(b';'),
        WORD if part.tag(at - 2) == b'@' => Some(b';'),
        WORD | TEXT | NUMBER | b']' | b'>' if part.at(at).first => Some(b';'),
        _ => None,
    }
}

fn method(part: &LexedPart, at: usize, after: usize, place: &Place) -> Option<Head> {
    let is_keyword = matches!(part.role(at), Role::Reserved | Role::Defines(Kind::Function));
    match place.scope {
        _ if is_keyword && part.damaged => return None,
        Scope::Members | Scope::Object => {}
        // An object or a type can be taken for a block, where `f(x) {` and `f(x): T` mean nothing else.
        Scope::Block if !is_keyword => {}
        _ => return None,
    }
    before_member(part, at)?;
    let parameters = part.after_angles(after);
    if part.tag(parameters) != b'(' || (in_type(place) && part.bytes(at) == b"new") {
        return None;
    }
    let next = part.at(part.next(parameters));
    let has_more = matches!(next.tag, b':' | b'{') && (place.scope != Scope::Block || !next.first);
    let is_signature = match place.scope {
        Scope::Members => true,
        _ => next.tag == b':' && part.is_joined(part.next(parameters)),
    };
    let may_lack_body = is_signature && !part.damaged;
    if !has_more && !(may_lack_body && (next.first || matches!(next.tag, b';' | b',' | b'}'))) {
        return None;
    }
    let body = end::body(part, parameters, part.at(at).indent)?;
    let is_method = body.is_braces(part) || (may_lack_body && part.tag(body.open) != b'=');
    is_method.then(|| Head::new(part, Kind::Method, at, body))
}

/// `name = function`, `name: Type = function`, or `name: function` in an object.
fn binding(part: &LexedPart, at: usize, after: usize, place: &Place) -> Option<Head> {
    let indent = part.at(at).indent;
    let is_property = part.tag(at - 1) == b'.';
    let is_variable = part.role(at - 1) == Role::Variable;
    let is_field = place.scope == Scope::Members && before_member(part, at).is_some();
    let sign = match (part.tag(after), place.scope) {
        _ if in_type(place) => return None,
        (b':', Scope::Object) if after == at + 1 && matches!(part.tag(at - 1), b'{' | b',') => {
            after
        }
        (b':', _) if is_variable || is_field => after_type(part, after, b'=', indent)?,
        (b'=', _) if is_property || is_variable || is_field => after,
        (b'=', Scope::Top | Scope::Block) if part.tag(at - 1) != b':' => after,
        _ => return None,
    };
    let (mut kind, body, own_name) = match value(part, sign + 1, indent) {
        Some(value) => value,
        None => {
            let body = script_values::wrapped_function(part, at, sign + 1, place.scope)?;
            (Kind::Function, body, false)
        }
    };
    // `module.exports = function serve() {` is known by its own name.
    if own_name && part.bytes(at) == b"exports" {
        return None;
    }
    let mut owner = 0..0;
    if is_property && part.tag(at - 2) == WORD {
        let object = if part.bytes(at - 2) == b"prototype" { at.saturating_sub(4) } else { at - 2 };
        if !matches!(part.bytes(object), b"this" | b"exports" | b"module")
            && part.tag(object) == WORD
        {
            owner = part.span(object);
        }
    }
    if kind == Kind::Function && (place.scope == Scope::Object || !owner.is_empty()) {
        kind = Kind::Method;
    }
    Some(Head { owner, ..Head::new(part, kind, at, body) })
}

/// The function or class that starts here, and whether it has a name of its own.
pub(super) fn value(part: &LexedPart, mut at: usize, indent: u8) -> Option<(Kind, Body, bool)> {
    at += usize::from(part.bytes(at) == b"async" && part.tag(at + 1) != ARROW);
    if let Role::Defines(kind @ (Kind::Function | Kind::Class)) = part.role(at) {
        let name = at + 1 + usize::from(part.tag(at + 1) == b'*');
        let has_name = part.tag(name) == WORD && part.role(name) != Role::BeforeType;
        let body = end::body(part, name, indent).filter(|body| body.is_braces(part))?;
        // Then the value is what the function returns.
        let next = part.at(body.last + 1);
        let is_called = next.tag == b'.' || (next.tag == b'(' && !next.first);
        return (!is_called).then_some((kind, body, has_name));
    }
    at = part.after_angles(at);
    if !matches!(part.tag(at), WORD | b'(') {
        return None;
    }
    let mut arrow = part.next(at);
    if part.tag(at) == b'(' && part.tag(arrow) == b':' {
        arrow = after_type(part, arrow, ARROW, indent)?;
    }
    if part.tag(arrow) != ARROW {
        return None;
    }
    let open = arrow + 1;
    let body = match part.tag(open) {
        b'{' => Body::braces(part, open),
        _ => Body { open, last: end::expression(part, open, indent)? },
    };
    Some((Kind::Function, body, false))
}

/// The token with this tag that ends the type after `colon`.
fn after_type(part: &LexedPart, colon: usize, tag: u8, indent: u8) -> Option<usize> {
    let mut at = part.after_angles(colon + 1);
    while part.tag(at) != tag {
        let is_new_statement = part.at(at).first && !end::continues(part, at, indent);
        if is_new_statement || part.is_end(at) || matches!(part.tag(at), b';' | b',' | UNMATCHED) {
            return None;
        }
        at = part.after_angles(part.next(at));
    }
    Some(at)
}
