//! Functions that have no keyword, and start with their return type.

use super::c_types::{is_capitals, is_macro};
use super::end::{self, Body};
use super::{Head, Place, Scope, start};
use crate::Kind;
use crate::syntax::{Form, Role};
use crate::token::{ARROW, EDGE, LexedPart, NUMBER, PATH, TEXT, THIN_ARROW, UNMATCHED, WORD};

/// Real signatures end with a few macros. Without a limit, each line of a list of macro calls would
/// be read to the list's end, in search of a body.
const MAX_TRAILING_MACROS: usize = 12;

/// The longest declaration of an old-style parameter. The limit has the same reason.
const MAX_OLD_PARAMETER_TOKENS: usize = 32;

/// The function whose name starts at this token.
pub(super) fn function(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let is_operator = part.role(at) == Role::Operator;
    let is_c = part.syntax.has(Form::Prototypes);
    let is_wrapped = is_c && has_wrapped_parameters(part, at);
    if !is_operator && !is_wrapped && !matches!(part.tag(at + 1), b'(' | b'<' | b'{') {
        return None;
    }
    // C has no nested functions, but has macros that look like them.
    if place.scope == Scope::List || (is_c && place.scope == Scope::Block) || part.tag(at) != WORD {
        return None;
    }
    let parameters = match part.role(at) {
        Role::Operator => operator_parameters(part, at)?,
        Role::Name if is_wrapped => at + 2,
        Role::Name | Role::Defines(Kind::Class) => part.after_angles(at + 1),
        _ => return None,
    };
    let named_as = |other: usize| part.bytes(other) == part.bytes(at);
    let named_as_type =
        place.scope == Scope::Members && place.parent_head.is_some_and(|it| named_as(it.1));
    let body = match part.tag(parameters) {
        // As in `__attribute__((cold))` and `__printf(1, 2)`.
        b'(' if matches!(part.tag(parameters + 1), NUMBER | TEXT) => return None,
        b'(' if is_c && !is_wrapped && part.tag(parameters + 1) == b'(' => return None,
        b'(' if is_c && let Some(body) = after_old_parameters(part, parameters) => body,
        b'(' => body(part, at, parameters, place)?,
        // The constructor of a Java record.
        b'{' if named_as_type && !is_c => Body::braces(part, parameters),
        _ => return None,
    };

    let name = at - usize::from(part.tag(at - 1) == b'~');
    let (path, owner) = path_before(part, name);
    let is_dart = part.syntax.has(Form::Constructors);
    // Only a constructor has a path in Dart, and it is the name of the class around it.
    let is_constructor = named_as_type
        || owner.is_some_and(named_as)
        || (is_dart
            && owner
                .zip(place.parent_head)
                .is_some_and(|(owner, (_, class))| part.bytes(owner) == part.bytes(class))
            && place.scope == Scope::Members);
    let owner = owner.filter(|_| !(is_dart && is_constructor));
    let lacks_type =
        is_dart && part.at(at).first && place.scope != Scope::Block && part.tag(body.open) != b';';
    let lead = if is_constructor || lacks_type || (is_operator && !follows_type(part, path)) {
        start::line_start(part, path, place.from)
    } else {
        return_type(part, path, place.from)?
    };
    if !is_declaration(part, lead, path) {
        return None;
    }
    // Without a body, only its place tells a method from a call.
    let is_declared = is_c && part.tag(body.last) == b';';
    if is_declared {
        // As in `int count GUARDED_BY(lock);`.
        let is_attribute =
            place.scope == Scope::Members && is_capitals(part, at) && !is_constructor;
        if is_attribute || (part.damaged && part.at(lead).indent > 0) {
            return None;
        }
    } else if part.tag(body.open) == b';' && !(is_dart && is_constructor) {
        let first = start::first_token(part, lead, place.from);
        if part.damaged
            || is_constructor
            || owner.is_some()
            || !matches!(part.tag(first - 1), b';' | b'{' | b'}')
        {
            return None;
        }
    }
    let is_member = owner.is_some() || place.scope == Scope::Members;
    let kind = if is_declared {
        Kind::Declaration
    } else if is_member {
        Kind::Method
    } else {
        Kind::Function
    };
    let mut last = if is_operator { parameters - 1 } else { at };
    // An attribute, as in `operator()[[nodiscard]]`.
    if part.tag(last) == b']' && part.tag(last - 1) == b']' {
        last = part.link(last) - 1;
    }
    let owner = owner.map_or(0..0, |owner| part.span(owner));
    Some(Head { name: part.spans(name, last), owner, lead, ..Head::new(part, kind, at, body) })
}

/// As in `deflate OF((int level))`, which old compilers read without the parameters.
fn has_wrapped_parameters(part: &LexedPart, name: usize) -> bool {
    part.tag(name + 2) == b'('
        && part.tag(name + 3) == b'('
        && part.link(name + 3) + 1 == part.link(name + 2)
        && part.is_one_of(name + 1, "OF Z_ARG __P _P P_ PARAMS ARGS _ANSI_ARGS_ PROTO _")
}

/// The body in `f(a, b) int a; char *b; {`.
fn after_old_parameters(part: &LexedPart, parameters: usize) -> Option<Body> {
    let (close, mut at) = (part.link(parameters), part.next(parameters));
    if part.tag(at) != WORD || !matches!(part.tag(parameters + 2), b',' | b')') {
        return None;
    }
    // Each statement declares at least one of the parameters.
    for _ in 0..(close - parameters) / 2 {
        let first = at;
        while part.tag(at) != b';' {
            if part.is_end(at) || part.tag(at) == b'{' || at > first + MAX_OLD_PARAMETER_TOKENS {
                return None;
            }
            at = part.next(at);
        }
        at += 1;
        if part.tag(at) == b'{' {
            return Some(Body::braces(part, at));
        }
    }
    None
}

/// A body after a macro call that starts a line. `SYSCALL_DEFINE3(msync, …) {` is named `msync`.
pub(super) fn macro_body(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    if part.tag(at + 1) != b'(' || !is_capitals(part, at) {
        return None;
    }
    let (lead, name, open) = (start::line_start(part, at, place.from), at + 2, part.next(at + 1));
    if part.tag(open) != b'{' || part.tag(lead - 1) == b',' || !part.at(lead).first {
        return None;
    }
    if lead < at && (lead + 1 < at || part.role(lead) != Role::Modifier) {
        return None;
    }
    // Else it follows the parameters of a function.
    let follows_signature = part.at(lead).indent > 0 && part.tag(lead - 1) == b')';
    let is_name = matches!(part.tag(name), WORD | TEXT) && b",)".contains(&part.tag(name + 1));
    let head =
        Head::new(part, Kind::Function, if is_name { name } else { at }, Body::braces(part, open));
    (!follows_signature).then_some(Head { lead, ..head })
}

/// Whether these braces follow `new Name(…)`, and so may hold a class with no name.
pub(super) fn follows_new(part: &LexedPart, open: usize) -> bool {
    let arguments = part.previous(open);
    if part.tag(arguments) != b'(' {
        return false;
    }
    let name = part.before_angles(arguments - 1);
    part.tag(name) == WORD && part.bytes(path_before(part, name).0 - 1) == b"new"
}

fn operator_parameters(part: &LexedPart, keyword: usize) -> Option<usize> {
    // The first token is part of the name, even in `operator()`.
    let mut at = part.next(keyword + 1);
    while part.tag(at) != b'(' {
        if part.is_end(at) || matches!(part.tag(at), b';' | b'{') {
            return None;
        }
        at = part.next(at);
    }
    Some(at)
}

/// The first token of `A::B<T>::` before a name, and that of `B`.
pub(super) fn path_before(part: &LexedPart, name: usize) -> (usize, Option<usize>) {
    let (mut first, mut owner) = (name, None);
    while matches!(part.tag(first - 1), PATH | b'.') {
        let qualifier = part.before_angles(part.previous(first - 1));
        if part.tag(qualifier) != WORD {
            break;
        }
        first = qualifier;
        owner = owner.or(Some(qualifier));
    }
    (first, owner)
}

fn follows_type(part: &LexedPart, at: usize) -> bool {
    let before = part.at(at - 1);
    match before.tag {
        WORD => before.role != Role::Reserved && part.tag(at - 2) != b'@',
        b'>' | b'*' | b'&' | b']' | b'?' => true,
        // A tuple, or a macro around the type.
        b')' => {
            let open = part.previous(at);
            let is_attribute =
                part.tag(open + 1) == NUMBER && !part.at(open.saturating_sub(1)).first;
            !part.at(at).first || is_attribute || is_macro(part, open.saturating_sub(1))
        }
        _ => false,
    }
}

/// The first token of the line on which the type before `name` starts.
pub(super) fn return_type(part: &LexedPart, name: usize, floor: usize) -> Option<usize> {
    if name <= floor || !follows_type(part, name) {
        return None;
    }
    if is_macro(part, name) && part.syntax.has(Form::Prototypes) {
        // It may be a macro that follows a signature, or that stands for one.
        let ends_signature = part.tag(name - 1) == b')' || part.role(name - 1) == Role::Modifier;
        let apart = part.at(name).first && is_capitals(part, name) && is_capitals(part, name - 1);
        if ends_signature || apart {
            return None;
        }
    }
    let last = part.before_angles(part.previous(name));
    let first = start::line_start(part, last, floor);
    // An annotation with arguments is not a type.
    (first >= floor && start::after_attributes(part, first) < name).then_some(first)
}

/// Whether the tokens from `first` to `name` can all be modifiers and a type.
pub(super) fn is_declaration(part: &LexedPart, first: usize, name: usize) -> bool {
    let mut at = first;
    while at < name {
        let token = part.at(at);
        let fits = match token.tag {
            WORD => token.role != Role::Reserved || (part.bytes(at) == b"new" && at + 1 < name),
            b'*' | b'&' | b'.' | b'?' | b'@' | b'(' | b'[' | b':' | PATH | TEXT => true,
            b'<' => part.after_angles(at) > at,
            _ => false,
        };
        if !fits {
            return false;
        }
        at = if token.tag == b'<' { part.after_angles(at) } else { part.next(at) };
    }
    at == name && !matches!(part.tag(first - 1), b'=' | b',' | ARROW)
}

/// Reads what follows the parameters. Anything that a function cannot have there gives `None`.
fn body(part: &LexedPart, name: usize, parameters: usize, place: &Place) -> Option<Body> {
    let is_c = part.syntax.has(Form::Prototypes);
    let (mut in_clause, mut macros) = (false, 0);
    let mut at = part.next(parameters);
    loop {
        let token = part.at(at);
        match token.tag {
            b'{' if in_clause && part.bytes(at - 1) == b"default" => {}
            b'{' => return Some(Body::braces(part, at)),
            b';' if !is_c && place.scope != Scope::Members => return None,
            // As in `= 0;` and `= default;`.
            b'=' if is_c && part.tag(at + 2) == b';' && is_pure_or_implied(part, at + 1) => {
                return Some(Body { open: at + 2, last: at + 2 });
            }
            b';' => return Some(Body { open: at, last: at }),
            b'=' if part.syntax.has(Form::Constructors) && place.scope == Scope::Members => {
                return Some(Body {
                    open: at,
                    last: end::expression(part, at + 1, part.at(name).indent)?,
                });
            }
            b':' if part.syntax.has(Form::Constructors) => {
                return after_assignments(part, at, place);
            }
            ARROW if !is_c => {
                let last = end::expression(part, at + 1, part.at(name).indent)?;
                return Some(Body { open: at, last });
            }
            b':' if !in_clause => return after_initializers(part, at, name),
            THIN_ARROW if is_c => in_clause = true,
            WORD if token.role == Role::Clause && part.tag(at + 1) != b'<' => in_clause = true,
            b'=' | b')' | b']' | b'}' | EDGE | UNMATCHED => return None,
            _ if in_clause => {}
            WORD if is_c && (token.role == Role::Modifier || is_macro(part, at)) => {
                macros += 1;
                if macros > MAX_TRAILING_MACROS {
                    return None;
                }
                at += usize::from(part.tag(at + 1) == b'(');
            }
            b'&' | b'[' if !token.first => {}
            _ => return None,
        }
        at = part.after_angles(part.next(at));
    }
}

fn is_pure_or_implied(part: &LexedPart, value: usize) -> bool {
    matches!(part.bytes(value), b"0" | b"default" | b"delete")
}

/// The body, or else the `;`, after a constructor's `: a = {}, super(b)`.
fn after_assignments(part: &LexedPart, colon: usize, place: &Place) -> Option<Body> {
    let mut at = colon + 1;
    while place.scope == Scope::Members && !part.is_end(at) && part.tag(at) != UNMATCHED {
        let is_value = b"=?:>".contains(&part.tag(at - 1)) || part.role(at - 1) == Role::Modifier;
        if part.tag(at) == b';' || (part.tag(at) == b'{' && !is_value) {
            return Some(Body { open: colon, last: part.next(at) - 1 });
        }
        at = part.next(at);
    }
    None
}

/// The body after a constructor's `: a(1), b{2}`.
fn after_initializers(part: &LexedPart, colon: usize, name: usize) -> Option<Body> {
    let mut at = colon + 1;
    loop {
        let after_item = matches!(part.tag(at - 1), b')' | b'}' | b'.');
        match part.tag(at) {
            b'{' if after_item => return Some(Body { open: at, last: part.link(at) }),
            ARROW if after_item && matches!(part.bytes(colon + 1), b"base" | b"this") => {
                let last = end::expression(part, at + 1, part.at(name).indent)?;
                return Some(Body { open: at, last });
            }
            WORD | PATH | b'(' | b'{' | b',' | b'.' => {}
            _ => return None,
        }
        at = part.after_angles(part.next(at));
    }
}
