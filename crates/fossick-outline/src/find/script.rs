//! The functions of JavaScript and TypeScript that no keyword names: methods, and functions that
//! are given to a variable or a property.

use super::end::{self, Body};
use super::{Head, Place, Scope};
use crate::Kind;
use crate::syntax::Role;
use crate::token::{ARROW, EDGE, NUMBER, Source, TEXT, UNMATCHED, WORD};

/// The function that this token names.
pub(super) fn function(source: &Source, at: usize, place: &Place) -> Option<Head> {
    let after = at + 1 + usize::from(matches!(source.tag(at + 1), b'?' | b'!'));
    if !matches!(source.tag(after), b'(' | b'<' | b':' | b'=') {
        return None;
    }
    if source.tag(at) == TEXT && !matches!(source.bytes(at), [b'"' | b'\'', ..]) {
        return None;
    }
    match source.tag(after) {
        b'(' | b'<' => method(source, at, after, place),
        _ => binding(source, at, after, place),
    }
}

/// What a brace that is no definition's body opens.
pub(super) fn scope_inside(source: &Source, at: usize, place: &Place) -> Scope {
    let before = source.at(at - 1);
    if in_type(place)
        || before.role == Role::Defines(Kind::Class)
        || end::follows_supertype(source, at)
    {
        return Scope::Members;
    }
    let is_object = match before.tag {
        b':' => place.scope == Scope::Object || is_second_branch(source, at - 1, place),
        b',' => !is_type_argument(source, at),
        b'=' | b'(' | b'[' | b'?' | b'.' => true,
        // `||` and `&&` join values, and `|` and `&` join types.
        b'|' | b'&' => source.tag(at - 2) == before.tag,
        // As in `<a style={{…}}>`.
        b'{' => source.is_joined(at),
        WORD => {
            before.role == Role::Variable
                || matches!(source.bytes(at - 1), b"return" | b"default" | b"yield")
        }
        _ => false,
    };
    if is_object { Scope::Object } else { Scope::Block }
}

fn in_type(place: &Place) -> bool {
    matches!(place.parent_head, Some((Kind::Interface | Kind::Type, _)))
}

/// Whether this colon belongs to `a ? b : c`, and not to a type or a label.
fn is_second_branch(source: &Source, colon: usize, place: &Place) -> bool {
    colon > place.from && !source.is_joined(colon)
}

/// Whether the braces here are followed by the `>` of `A<B, {…}>`.
fn is_type_argument(source: &Source, at: usize) -> bool {
    matches!(source.tag(source.next(at)), b'>' | b'&')
}

/// The token before the modifiers of the member with this name, if a member can start there.
fn before_member(source: &Source, name: usize) -> Option<u8> {
    let mut at = name;
    while !source.at(at).first
        && (source.role(at - 1) == Role::Modifier || source.tag(at - 1) == b'*')
    {
        at = source.previous(at).max(1);
    }
    match source.tag(at - 1) {
        tag @ (b'{' | b'}' | b',' | b';' | EDGE) => Some(tag),
        // The end of a decorator, or of a line with no semicolon.
        b')' => Some(b';'),
        WORD if source.tag(at - 2) == b'@' => Some(b';'),
        WORD | TEXT | NUMBER | b']' | b'>' if source.at(at).first => Some(b';'),
        _ => None,
    }
}

fn method(source: &Source, at: usize, after: usize, place: &Place) -> Option<Head> {
    let is_keyword = matches!(source.role(at), Role::Reserved | Role::Defines(Kind::Function));
    match place.scope {
        _ if is_keyword && source.damaged => return None,
        Scope::Members | Scope::Object => {}
        // An object or a type can be taken for a block, where `f(x) {` and `f(x): T` mean nothing else.
        Scope::Block if !is_keyword => {}
        _ => return None,
    }
    before_member(source, at)?;
    let parameters = source.after_angles(after);
    if source.tag(parameters) != b'(' || (in_type(place) && source.bytes(at) == b"new") {
        return None;
    }
    let next = source.at(source.next(parameters));
    let has_more = matches!(next.tag, b':' | b'{') && (place.scope != Scope::Block || !next.first);
    let is_signature = match place.scope {
        Scope::Members => true,
        _ => next.tag == b':' && source.is_joined(source.next(parameters)),
    };
    let may_lack_body = is_signature && !source.damaged;
    if !has_more && !(may_lack_body && (next.first || matches!(next.tag, b';' | b',' | b'}'))) {
        return None;
    }
    let body = end::body(source, parameters, source.at(at).indent)?;
    let is_method = body.is_braces(source) || (may_lack_body && source.tag(body.open) != b'=');
    is_method.then(|| Head::new(source, Kind::Method, at, body))
}

/// `name = function`, `name: Type = function`, or `name: function` in an object.
fn binding(source: &Source, at: usize, after: usize, place: &Place) -> Option<Head> {
    let indent = source.at(at).indent;
    let is_property = source.tag(at - 1) == b'.';
    let is_variable = source.role(at - 1) == Role::Variable;
    let is_field = place.scope == Scope::Members && before_member(source, at).is_some();
    let sign = match (source.tag(after), place.scope) {
        _ if in_type(place) => return None,
        (b':', Scope::Object) if after == at + 1 && matches!(source.tag(at - 1), b'{' | b',') => {
            after
        }
        (b':', _) if is_variable || is_field => after_type(source, after, b'=', indent)?,
        (b'=', _) if is_property || is_variable || is_field => after,
        (b'=', Scope::Top | Scope::Block) if source.tag(at - 1) != b':' => after,
        _ => return None,
    };
    let (mut kind, body, own_name) = value(source, sign + 1, indent)?;
    // `module.exports = function serve() {` is known by its own name.
    if own_name && source.bytes(at) == b"exports" {
        return None;
    }
    let mut owner = 0..0;
    if is_property && source.tag(at - 2) == WORD {
        let object =
            if source.bytes(at - 2) == b"prototype" { at.saturating_sub(4) } else { at - 2 };
        if !matches!(source.bytes(object), b"this" | b"exports" | b"module")
            && source.tag(object) == WORD
        {
            owner = source.span(object);
        }
    }
    if kind == Kind::Function && (place.scope == Scope::Object || !owner.is_empty()) {
        kind = Kind::Method;
    }
    Some(Head { owner, ..Head::new(source, kind, at, body) })
}

/// The function or class that starts here, and whether it has a name of its own.
fn value(source: &Source, mut at: usize, indent: u8) -> Option<(Kind, Body, bool)> {
    at += usize::from(source.bytes(at) == b"async" && source.tag(at + 1) != ARROW);
    if let Role::Defines(kind @ (Kind::Function | Kind::Class)) = source.role(at) {
        let name = at + 1 + usize::from(source.tag(at + 1) == b'*');
        let has_name = source.tag(name) == WORD && source.role(name) != Role::BeforeType;
        let body = end::body(source, name, indent).filter(|body| body.is_braces(source))?;
        // Then the value is what the function returns.
        let next = source.at(body.last + 1);
        let is_called = next.tag == b'.' || (next.tag == b'(' && !next.first);
        return (!is_called).then_some((kind, body, has_name));
    }
    at = source.after_angles(at);
    if !matches!(source.tag(at), WORD | b'(') {
        return None;
    }
    let mut arrow = source.next(at);
    if source.tag(at) == b'(' && source.tag(arrow) == b':' {
        arrow = after_type(source, arrow, ARROW, indent)?;
    }
    if source.tag(arrow) != ARROW {
        return None;
    }
    let open = arrow + 1;
    let body = match source.tag(open) {
        b'{' => Body::braces(source, open),
        _ => Body { open, last: end::expression(source, open, indent)? },
    };
    Some((Kind::Function, body, false))
}

/// The token with this tag that ends the type after `colon`.
fn after_type(source: &Source, colon: usize, tag: u8, indent: u8) -> Option<usize> {
    let mut at = source.after_angles(colon + 1);
    while source.tag(at) != tag {
        let is_new_statement = source.at(at).first && !end::continues(source, at, indent);
        if is_new_statement
            || source.is_end(at)
            || matches!(source.tag(at), b';' | b',' | UNMATCHED)
        {
            return None;
        }
        at = source.after_angles(source.next(at));
    }
    Some(at)
}
