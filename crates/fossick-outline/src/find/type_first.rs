//! Functions that have no keyword, and start with their return type.

use super::c_types::{is_capitals, is_macro};
use super::end::{self, Body};
use super::{Head, Place, Scope, start};
use crate::Kind;
use crate::syntax::{Form, Role};
use crate::token::{ARROW, EDGE, NUMBER, PATH, Source, TEXT, THIN_ARROW, UNMATCHED, WORD};

/// Real signatures end with a few macros. Without a limit, each line of a list of macro calls would
/// be read to the list's end, in search of a body.
const MAX_TRAILING_MACROS: usize = 12;

/// The function whose name starts at this token.
pub(super) fn function(source: &Source, at: usize, place: &Place) -> Option<Head> {
    let is_operator = source.role(at) == Role::Operator;
    if !is_operator && !matches!(source.tag(at + 1), b'(' | b'<' | b'{') {
        return None;
    }
    let is_c = source.syntax.has(Form::Prototypes);
    // C has no nested functions, but has macros that look like them.
    if place.scope == Scope::List || (is_c && place.scope == Scope::Block) || source.tag(at) != WORD
    {
        return None;
    }
    let parameters = match source.role(at) {
        Role::Operator => operator_parameters(source, at)?,
        Role::Name | Role::Defines(Kind::Class) => source.after_angles(at + 1),
        _ => return None,
    };
    let named_as = |other: usize| source.bytes(other) == source.bytes(at);
    let named_as_type =
        place.scope == Scope::Members && place.parent_head.is_some_and(|it| named_as(it.1));
    let body = match source.tag(parameters) {
        b'(' => body(source, at, parameters, place)?,
        // The constructor of a Java record.
        b'{' if named_as_type && !is_c => Body::braces(source, parameters),
        _ => return None,
    };

    let name = at - usize::from(source.tag(at - 1) == b'~');
    let (path, owner) = path_before(source, name);
    let is_constructor = named_as_type || owner.is_some_and(named_as);
    let lead = if is_constructor || (is_operator && !follows_type(source, path)) {
        start::line_start(source, path, place.from)
    } else {
        return_type(source, path, place.from)?
    };
    if !is_declaration(source, lead, path) {
        return None;
    }
    // Without a body, only its place tells a method from a call.
    if source.tag(body.open) == b';' {
        let first = start::first_token(source, lead, place.from);
        if source.damaged
            || is_constructor
            || owner.is_some()
            || !matches!(source.tag(first - 1), b';' | b'{' | b'}')
        {
            return None;
        }
    }
    let is_member = owner.is_some() || place.scope == Scope::Members;
    let kind = if is_member { Kind::Method } else { Kind::Function };
    let mut last = if is_operator { parameters - 1 } else { at };
    // An attribute, as in `operator()[[nodiscard]]`.
    if source.tag(last) == b']' && source.tag(last - 1) == b']' {
        last = source.link(last) - 1;
    }
    let owner = owner.map_or(0..0, |owner| source.span(owner));
    Some(Head { kind, at, name: source.spans(name, last), owner, lead, body })
}

/// Whether these braces follow `new Name(…)`, and so may hold a class with no name.
pub(super) fn follows_new(source: &Source, open: usize) -> bool {
    let arguments = source.previous(open);
    if source.tag(arguments) != b'(' {
        return false;
    }
    let name = source.before_angles(arguments - 1);
    source.tag(name) == WORD && source.bytes(path_before(source, name).0 - 1) == b"new"
}

fn operator_parameters(source: &Source, keyword: usize) -> Option<usize> {
    // The first token is part of the name, even in `operator()`.
    let mut at = source.next(keyword + 1);
    while source.tag(at) != b'(' {
        if source.is_end(at) || matches!(source.tag(at), b';' | b'{') {
            return None;
        }
        at = source.next(at);
    }
    Some(at)
}

/// The first token of `A::B<T>::` before a name, and that of `B`.
fn path_before(source: &Source, name: usize) -> (usize, Option<usize>) {
    let (mut first, mut owner) = (name, None);
    while matches!(source.tag(first - 1), PATH | b'.') {
        let part = source.before_angles(source.previous(first - 1));
        if source.tag(part) != WORD {
            break;
        }
        first = part;
        owner = owner.or(Some(part));
    }
    (first, owner)
}

fn follows_type(source: &Source, at: usize) -> bool {
    let before = source.at(at - 1);
    match before.tag {
        WORD => before.role != Role::Reserved && source.tag(at - 2) != b'@',
        b'>' | b'*' | b'&' | b']' | b'?' => true,
        // A tuple, or a macro around the type.
        b')' => !source.at(at).first || is_macro(source, source.previous(at).saturating_sub(1)),
        _ => false,
    }
}

/// The first token of the line on which the type before `name` starts.
fn return_type(source: &Source, name: usize, floor: usize) -> Option<usize> {
    if name <= floor || !follows_type(source, name) {
        return None;
    }
    if is_macro(source, name) && source.syntax.has(Form::Prototypes) {
        // It may be a macro that follows a signature, or that stands for one.
        let ends_signature =
            source.tag(name - 1) == b')' || source.role(name - 1) == Role::Modifier;
        let apart =
            source.at(name).first && is_capitals(source, name) && is_capitals(source, name - 1);
        if ends_signature || apart {
            return None;
        }
    }
    let last = source.before_angles(source.previous(name));
    let first = start::line_start(source, last, floor);
    // An annotation with arguments is not a type.
    (first >= floor && start::after_attributes(source, first) < name).then_some(first)
}

/// Whether the tokens from `first` to `name` can all be modifiers and a type.
fn is_declaration(source: &Source, first: usize, name: usize) -> bool {
    let mut at = first;
    while at < name {
        let token = source.at(at);
        let fits = match token.tag {
            WORD => token.role != Role::Reserved || (source.bytes(at) == b"new" && at + 1 < name),
            b'*' | b'&' | b'.' | b'?' | b'@' | b'(' | b'[' | b':' | PATH | TEXT => true,
            b'<' => source.after_angles(at) > at,
            _ => false,
        };
        if !fits {
            return false;
        }
        at = if token.tag == b'<' { source.after_angles(at) } else { source.next(at) };
    }
    !matches!(source.tag(first - 1), b'=' | b',' | ARROW)
}

/// Reads what follows the parameters. Anything that a function cannot have there gives `None`.
fn body(source: &Source, name: usize, parameters: usize, place: &Place) -> Option<Body> {
    let is_c = source.syntax.has(Form::Prototypes);
    // As in `__attribute__((cold))` and `__printf(1, 2)`.
    if matches!(source.tag(parameters + 1), NUMBER | TEXT)
        || (is_c && source.tag(parameters + 1) == b'(')
    {
        return None;
    }
    let (mut in_clause, mut macros) = (false, 0);
    let mut at = source.next(parameters);
    loop {
        let token = source.at(at);
        match token.tag {
            b'{' if in_clause && source.bytes(at - 1) == b"default" => {}
            b'{' => return Some(Body::braces(source, at)),
            b';' if is_c || place.scope != Scope::Members => return None,
            b';' => return Some(Body { open: at, last: at }),
            ARROW if !is_c => {
                let last = end::expression(source, at + 1, source.at(name).indent)?;
                return Some(Body { open: at, last });
            }
            b':' if !in_clause => return after_initializers(source, at, name),
            THIN_ARROW if is_c => in_clause = true,
            WORD if token.role == Role::Clause && source.tag(at + 1) != b'<' => in_clause = true,
            b'=' | b')' | b']' | b'}' | EDGE | UNMATCHED => return None,
            _ if in_clause => {}
            WORD if is_c && (token.role == Role::Modifier || is_macro(source, at)) => {
                macros += 1;
                if macros > MAX_TRAILING_MACROS {
                    return None;
                }
                at += usize::from(source.tag(at + 1) == b'(');
            }
            b'&' | b'[' if !token.first => {}
            _ => return None,
        }
        at = source.after_angles(source.next(at));
    }
}

/// The body after a constructor's `: a(1), b{2}`.
fn after_initializers(source: &Source, colon: usize, name: usize) -> Option<Body> {
    let mut at = colon + 1;
    loop {
        let after_item = matches!(source.tag(at - 1), b')' | b'}' | b'.');
        match source.tag(at) {
            b'{' if after_item => return Some(Body { open: at, last: source.link(at) }),
            ARROW if after_item && matches!(source.bytes(colon + 1), b"base" | b"this") => {
                let last = end::expression(source, at + 1, source.at(name).indent)?;
                return Some(Body { open: at, last });
            }
            WORD | PATH | b'(' | b'{' | b',' | b'.' => {}
            _ => return None,
        }
        at = source.after_angles(source.next(at));
    }
}
