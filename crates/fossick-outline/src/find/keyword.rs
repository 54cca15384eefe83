//! Definitions that start with a keyword, in languages with braces.

use super::end::{self, Body};
use super::{Head, Place, Scope, c_types, start};
use crate::Kind;
use crate::syntax::{Blocks, Form, Role};
use crate::token::{PATH, Source, TEXT, THIN_ARROW, WORD};

pub(super) fn definition(source: &Source, at: usize, kind: Kind) -> Option<Head> {
    if !source.at(at).first && matches!(source.tag(at - 1), b'.' | PATH | THIN_ARROW) {
        return None;
    }
    // As in `enum class`, `record struct` and `fun interface`.
    if let Role::Defines(second) = source.role(at + 1)
        && !source.at(at + 1).first
        && is_name(source, at + 2)
        && source.role(at + 2) != Role::BeforeType
        && source.role(at + 2) != Role::Continues
    {
        if second == Kind::Function {
            return function(source, at + 1);
        }
        return named_type(source, at, at + 1, if kind == Kind::Enum { kind } else { second });
    }
    match kind {
        Kind::Function => function(source, at),
        _ => named_type(source, at, at, kind),
    }
}

fn function(source: &Source, keyword: usize) -> Option<Head> {
    let mut at = source.after_angles(keyword + 1);
    let mut owner = 0..0;
    let has_receivers = source.syntax.has(Form::Receivers);
    if has_receivers {
        if !source.at(keyword).first && source.tag(keyword - 1) != b';' {
            return None;
        }
        if source.tag(at) == b'(' {
            let close = source.link(at);
            let last = source.previous(close);
            owner = source.span(if source.tag(last) == b'[' { last - 1 } else { last });
            at = close + 1;
        }
    }
    // A generator, or a function that returns a reference.
    if matches!(source.tag(at), b'*' | b'&') && source.tag(at + 1) == WORD {
        at += 1;
    }
    if source.at(keyword + 1).first && source.syntax.blocks == Blocks::BracesAndLines {
        return None;
    }
    if !is_name(source, at) && !is_receiver_type(source, at) {
        return operator(source, keyword);
    }
    // Kotlin's receiver, as in `List<T>?.first`.
    loop {
        let mut after = source.after_angles(source.next(at));
        after += usize::from(source.tag(after) == b'?');
        if source.tag(after) != b'.' {
            break;
        }
        owner = if source.tag(at) == WORD { source.span(at) } else { 0..0 };
        at = after + 1;
    }
    let mut parameters = source.after_angles(at + 1);
    if has_receivers && source.tag(parameters) == b'[' {
        parameters = source.next(parameters);
    }
    // As in the type `func(int) func(int)`.
    let is_result = has_receivers && matches!(source.role(at), Role::Defines(_));
    if !is_name(source, at) || is_result || source.tag(parameters) != b'(' {
        return None;
    }
    let body = end::body(source, parameters, source.at(keyword).indent)?;
    let kind = if owner.is_empty() { Kind::Function } else { Kind::Method };
    Some(Head { owner, ..Head::new(source, kind, at, body) })
}

/// As in `fun (() -> Unit).twice()`.
fn is_receiver_type(source: &Source, at: usize) -> bool {
    source.tag(at) == b'(' && source.tag(source.next(at)) == b'.'
}

/// As in `func == (a: T, b: T)`.
fn operator(source: &Source, keyword: usize) -> Option<Head> {
    let is_symbol = |at| {
        source.tag(at) != TEXT && source.bytes(at).iter().any(|it| b"=<>+-*/%!~^&|?.".contains(it))
    };
    let first = keyword + 1;
    // In a script, `function* () {` and `function &() {` have no name.
    if source.syntax.has(Form::Script)
        || source.syntax.blocks == Blocks::Braces
        || !is_symbol(first)
    {
        return None;
    }
    let mut after = first + 1;
    while is_symbol(after) && source.is_joined(after) && source.tag(after + 1) != WORD {
        after = source.next(after);
    }
    let parameters = source.after_angles(after);
    if source.tag(parameters) != b'(' {
        return None;
    }
    let body = end::body(source, parameters, source.at(keyword).indent)?;
    Some(Head {
        name: source.spans(first, after - 1),
        ..Head::new(source, Kind::Function, first, body)
    })
}

/// A type or a module, whose keywords run from `first` to `keyword`.
fn named_type(source: &Source, first: usize, keyword: usize, kind: Kind) -> Option<Head> {
    if source.syntax.has(Form::Prototypes) && kind != Kind::Module {
        return c_types::tagged(source, keyword, kind);
    }
    let is_expression = kind == Kind::Class && source.syntax.has(Form::Script);
    if !is_expression && !starts_declaration(source, first) {
        return None;
    }
    let indent = source.at(first).indent;
    let mut at = keyword + 1;
    match kind {
        Kind::Impl => return implementation(source, keyword),
        Kind::Macro
            if source.tag(at) == b'!' && matches!(source.tag(at + 2), b'(' | b'[' | b'{') =>
        {
            return Some(Head::new(source, kind, at + 1, Body::braces(source, at + 2)));
        }
        Kind::Macro => return None,
        Kind::Type if source.syntax.has(Form::Receivers) => return go_type(source, at),
        Kind::Type if source.syntax.has(Form::TypeFirst) => at = delegate_name(source, at)?,
        _ => {}
    }
    let is_quoted_module = kind == Kind::Module && source.tag(at) == TEXT;
    let is_keyword = matches!(source.role(at), Role::Variable | Role::BeforeType | Role::Reserved)
        || (source.role(at) == Role::Modifier && source.tag(at + 1) == WORD);
    if !(is_name(source, at) || is_quoted_module) || is_keyword || source.at(at).first {
        return None;
    }
    let mut last = at;
    while kind == Kind::Module && matches!(source.tag(last + 1), b'.' | PATH) {
        last = source.next(last + 1);
    }
    let rest = primary_constructor(source, last + 1);
    let body = end::body(source, rest, indent)?;
    // `record` and `module` are also ordinary names.
    let may_lack_body = match kind {
        Kind::Module => false,
        _ if source.syntax.has(Form::Script) => false,
        _ if source.syntax.has(Form::TypeFirst) => {
            source.tag(source.after_angles(rest)) == b'('
                || source.role(first - 1) == Role::Modifier
        }
        _ => true,
    };
    if !body.is_braces(source) && !may_lack_body {
        return None;
    }
    let head = Head { lead: first, ..Head::new(source, kind, at, body) };
    Some(if last > at { Head { name: source.spans(at, last), ..head } } else { head })
}

/// The parameters of Kotlin's `class A @Inject constructor(…)`, which may start a line. Else `at`.
fn primary_constructor(source: &Source, at: usize) -> usize {
    let keyword = start::after_modifiers(source, source.after_angles(at));
    if source.role(keyword) == Role::Constructor { keyword + 1 } else { at }
}

/// The name in `delegate int Name<T>(…)`.
fn delegate_name(source: &Source, mut at: usize) -> Option<usize> {
    while !source.is_end(at) && !matches!(source.tag(at), b';' | b'{') {
        at = source.after_angles(source.next(at));
        if source.tag(at) == WORD && source.tag(source.after_angles(at + 1)) == b'(' {
            return Some(at);
        }
    }
    None
}

/// `impl<T> Trait for a::Name<T>` and `extension A.Name` are named after the type.
fn implementation(source: &Source, keyword: usize) -> Option<Head> {
    let body = end::body(source, keyword + 1, source.at(keyword).indent)?;
    let mut first = source.after_angles(keyword + 1);
    let mut at = first;
    let mut name = None;
    while at < body.open && source.tag(at) != b':' && source.bytes(at) != b"where" {
        match source.bytes(at) {
            b"for" if source.tag(at + 1) != b'<' => (first, name) = (at + 1, None),
            b"mut" | b"dyn" | b"const" => {}
            b"+" => break,
            _ if matches!(source.tag(at), WORD | b'(' | b'[') => name = Some(at),
            _ => {}
        }
        at = source.after_angles(source.next(at));
    }
    let at = name.unwrap_or(first);
    let name = source.spans(at, source.next(at) - 1);
    let head = Head { name, ..Head::new(source, Kind::Impl, at, body) };
    (body.is_braces(source) && at < body.open).then_some(head)
}

/// A line of Go's `type (…)`.
pub(super) fn grouped_type(source: &Source, at: usize) -> Option<Head> {
    if source.at(at).first { go_type(source, at) } else { None }
}

fn go_type(source: &Source, at: usize) -> Option<Head> {
    if source.tag(at) != WORD || source.at(at + 1).first {
        return None;
    }
    let last = end::expression(source, at + 1, source.at(at).indent)?;
    let has_parameters = source.tag(at + 1) == b'[' && source.is_joined(at + 1);
    let keyword = if has_parameters { source.next(at + 1) } else { at + 1 };
    let (kind, open) = match source.bytes(keyword) {
        b"struct" => (Kind::Struct, keyword + 1),
        b"interface" => (Kind::Interface, keyword + 1),
        _ => (Kind::Type, last + 1),
    };
    Some(Head::new(source, kind, at, Body { open, last }))
}

/// As in `type A<T> = B`.
pub(super) fn alias(source: &Source, keyword: usize) -> Option<Head> {
    let at = keyword + 1;
    let open = source.after_angles(at + 1);
    if source.tag(at) != WORD || source.at(at).first || source.tag(open) != b'=' {
        return None;
    }
    let last = end::expression(source, open + 1, source.at(keyword).indent)?;
    // What fits on the line says more than the name alone.
    let is_short = source.at(last).line == source.at(at).line && source.tag(open + 1) != b'{';
    let open = if is_short { last + usize::from(source.tag(last) != b';') } else { open };
    Some(Head::new(source, Kind::Type, at, Body { open, last }))
}

/// As in `init?(…) {` and `deinit {`.
pub(super) fn constructor(source: &Source, at: usize, place: &Place) -> Option<Head> {
    let after = at + 1 + usize::from(matches!(source.tag(at + 1), b'?' | b'!'));
    let fits = matches!(source.tag(source.after_angles(after)), b'(' | b'{');
    if place.scope != Scope::Members || !fits || !starts_declaration(source, at) {
        return None;
    }
    // Kotlin's first constructor follows the name of its class, and is part of that signature.
    let before = source.before_angles(start::first_token(source, at, place.from) - 1);
    if source.tag(before) == WORD && source.role(before - 1) == Role::Defines(Kind::Class) {
        return None;
    }
    let body = end::body(source, after, source.at(at).indent)?;
    Some(Head::new(source, Kind::Method, at, body))
}

/// Whether only modifiers and attributes stand before this keyword.
fn starts_declaration(source: &Source, at: usize) -> bool {
    let before = source.at(at - 1);
    // As in a return type `impl Trait` on a line of its own.
    if matches!(before.tag, b',' | b':' | b'=' | b'+' | b'<' | THIN_ARROW) && source.at(at).first {
        return source.syntax.has(Form::Script) || source.syntax.has(Form::Receivers);
    }
    source.at(at).first
        || matches!(before.tag, b';' | b'{' | b'}' | b']' | b')' | b'@')
        || matches!(before.role, Role::Modifier | Role::Variable)
        || (matches!(source.bytes(at - 1), b"default" | b"new")
            && source.role(at - 2) == Role::Modifier)
        || start::after_modifiers(source, start::line_start(source, at, 1)) == at
}

fn is_name(source: &Source, at: usize) -> bool {
    let is_quoted = source.bytes(at).starts_with(b"`") && !source.syntax.has(Form::Script);
    source.tag(at) == WORD || is_quoted
}
