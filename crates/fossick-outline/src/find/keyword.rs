//! Definitions that start with a keyword, in languages with braces.

use std::ops::Range;

use super::end::{self, Body};
use super::{Head, Place, Scope, c_types, start};
use crate::Kind;
use crate::syntax::{Blocks, Form, Role};
use crate::token::{LexedPart, PATH, TEXT, THIN_ARROW, WORD};

pub(super) fn definition(part: &LexedPart, at: usize, kind: Kind) -> Option<Head> {
    if !part.at(at).first && matches!(part.tag(at - 1), b'.' | PATH | THIN_ARROW) {
        return None;
    }
    // As in `enum class`, `record struct` and `fun interface`.
    if let Role::Defines(second) = part.role(at + 1)
        && !part.at(at + 1).first
        && is_name(part, at + 2)
        && part.role(at + 2) != Role::BeforeType
        && part.role(at + 2) != Role::Continues
    {
        if second == Kind::Function {
            return function(part, at + 1);
        }
        return named_type(part, at, at + 1, if kind == Kind::Enum { kind } else { second });
    }
    match kind {
        Kind::Function if part.syntax.has(Form::OptionalBrackets) => bare_function(part, at),
        Kind::Function => function(part, at),
        _ => named_type(part, at, at, kind),
    }
}

fn function(part: &LexedPart, keyword: usize) -> Option<Head> {
    let mut at = part.after_angles(keyword + 1);
    let mut owner = 0..0;
    let has_receivers = part.syntax.has(Form::Receivers);
    if has_receivers {
        if !part.at(keyword).first && part.tag(keyword - 1) != b';' {
            return None;
        }
        if part.tag(at) == b'(' {
            let close = part.link(at);
            let last = part.previous(close);
            owner = part.span(if part.tag(last) == b'[' { last - 1 } else { last });
            at = close + 1;
        }
    }
    // A generator, or a function that returns a reference.
    if matches!(part.tag(at), b'*' | b'&') && part.tag(at + 1) == WORD {
        at += 1;
    }
    if part.at(keyword + 1).first && part.syntax.blocks == Blocks::BracesAndLines {
        return None;
    }
    if !is_name(part, at) && !is_receiver_type(part, at) {
        return operator(part, keyword);
    }
    if !has_receivers {
        (owner, at) = after_receiver(part, at);
    }
    let mut parameters = part.after_angles(at + 1);
    if has_receivers && part.tag(parameters) == b'[' {
        parameters = part.next(parameters);
    }
    // As in the type `func(int) func(int)`.
    let is_result = has_receivers && matches!(part.role(at), Role::Defines(_));
    if !is_name(part, at) || is_result || part.tag(parameters) != b'(' {
        return None;
    }
    let body = end::body(part, parameters, part.at(keyword).indent)?;
    let kind = if owner.is_empty() { Kind::Function } else { Kind::Method };
    Some(Head { owner, ..Head::new(part, kind, at, body) })
}

/// A function that needs no parameters, and whose name may be an operator, as in `def +:`.
fn bare_function(part: &LexedPart, keyword: usize) -> Option<Head> {
    let at = keyword + 1;
    let ends_name = |at| !part.is_joined(at) || part.is_end(at) || b"([".contains(&part.tag(at));
    let mut after = at + 1;
    while (!is_name(part, at) || part.bytes(at).ends_with(b"_")) && !ends_name(after) {
        after = part.next(after);
    }
    if part.at(at).first || part.is_end(at) {
        return None;
    }
    let head =
        Head::new(part, Kind::Function, at, end::body(part, after, part.at(keyword).indent)?);
    Some(if after > at + 1 { Head { name: part.spans(at, after - 1), ..head } } else { head })
}

/// The receiver and the name in `List<T>?.first`. With no receiver, the name is `at`.
pub(super) fn after_receiver(part: &LexedPart, mut at: usize) -> (Range<usize>, usize) {
    let mut owner = 0..0;
    loop {
        let mut after = part.after_angles(part.next(at));
        after += usize::from(part.tag(after) == b'?');
        if part.tag(after) != b'.' {
            return (owner, at);
        }
        owner = if part.tag(at) == WORD { part.span(at) } else { 0..0 };
        at = after + 1;
    }
}

/// As in `fun (() -> Unit).twice()`.
fn is_receiver_type(part: &LexedPart, at: usize) -> bool {
    part.tag(at) == b'(' && part.tag(part.next(at)) == b'.'
}

/// As in `func == (a: T, b: T)`.
fn operator(part: &LexedPart, keyword: usize) -> Option<Head> {
    let is_symbol = |at| {
        part.tag(at) != TEXT && part.bytes(at).iter().any(|it| b"=<>+-*/%!~^&|?.".contains(it))
    };
    let first = keyword + 1;
    // In a script, `function* () {` and `function &() {` have no name.
    if part.syntax.has(Form::Script) || part.syntax.blocks == Blocks::Braces || !is_symbol(first) {
        return None;
    }
    let mut after = first + 1;
    while is_symbol(after) && part.is_joined(after) && part.tag(after + 1) != WORD {
        after = part.next(after);
    }
    let parameters = part.after_angles(after);
    if part.tag(parameters) != b'(' {
        return None;
    }
    let body = end::body(part, parameters, part.at(keyword).indent)?;
    Some(Head {
        name: part.spans(first, after - 1),
        ..Head::new(part, Kind::Function, first, body)
    })
}

/// A type or a module, whose keywords run from `first` to `keyword`.
fn named_type(part: &LexedPart, first: usize, keyword: usize, kind: Kind) -> Option<Head> {
    if part.syntax.has(Form::Prototypes) && kind != Kind::Module {
        return c_types::tagged(part, keyword, kind);
    }
    let is_expression = kind == Kind::Class && part.syntax.has(Form::Script);
    if !is_expression && !starts_declaration(part, first) {
        return None;
    }
    let indent = part.at(first).indent;
    let mut at = keyword + 1;
    match kind {
        // Dart's extensions can have names of their own.
        Kind::Impl if part.syntax.has(Form::TypeFirst) && part.bytes(at) != b"on" => {
            at += usize::from(part.bytes(at) == b"type");
            at += usize::from(part.bytes(at) == b"const");
        }
        Kind::Impl => return implementation(part, keyword),
        Kind::Macro if part.tag(at) == b'!' && matches!(part.tag(at + 2), b'(' | b'[' | b'{') => {
            return Some(Head::new(part, kind, at + 1, Body::braces(part, at + 2)));
        }
        Kind::Macro => return None,
        Kind::Type if part.syntax.has(Form::Receivers) => return go_type(part, at),
        Kind::Type if part.syntax.has(Form::TypeFirst) => at = delegate_name(part, at)?,
        _ => {}
    }
    let is_quoted = matches!(kind, Kind::Module | Kind::Test) && part.tag(at) == TEXT;
    let is_keyword = matches!(part.role(at), Role::Variable | Role::BeforeType | Role::Reserved)
        || (part.role(at) == Role::Modifier && part.tag(at + 1) == WORD);
    if !(is_name(part, at) || is_quoted) || is_keyword || part.at(at).first {
        return None;
    }
    let mut last = at;
    while kind == Kind::Module && matches!(part.tag(last + 1), b'.' | PATH) {
        last = part.next(last + 1);
    }
    let rest = primary_constructor(part, last + 1);
    let body = end::body(part, rest, indent)?;
    // `record` and `module` are also ordinary names.
    let may_lack_body = match kind {
        Kind::Module => part.syntax.has(Form::OptionalBrackets),
        _ if part.syntax.has(Form::Script) => false,
        _ if part.syntax.has(Form::TypeFirst) => {
            part.tag(part.after_angles(rest)) == b'(' || part.role(first - 1) == Role::Modifier
        }
        _ => true,
    };
    if !body.is_braces(part) && !may_lack_body {
        return None;
    }
    let head = Head { lead: first, ..Head::new(part, kind, at, body) };
    Some(if last > at { Head { name: part.spans(at, last), ..head } } else { head })
}

/// The parameters of Kotlin's `class A @Inject constructor(…)`, which may start a line. Else `at`.
fn primary_constructor(part: &LexedPart, at: usize) -> usize {
    let keyword = start::after_modifiers(part, part.after_angles(at));
    if part.role(keyword) == Role::Constructor { keyword + 1 } else { at }
}

/// The name in `delegate int Name<T>(…)`.
fn delegate_name(part: &LexedPart, mut at: usize) -> Option<usize> {
    while !part.is_end(at) && !matches!(part.tag(at), b';' | b'{') {
        at = part.after_angles(part.next(at));
        if part.tag(at) == WORD && part.tag(part.after_angles(at + 1)) == b'(' {
            return Some(at);
        }
    }
    None
}

/// `impl<T> Trait for a::Name<T>` and `extension A.Name` are named after the type.
fn implementation(part: &LexedPart, keyword: usize) -> Option<Head> {
    let body = end::body(part, keyword + 1, part.at(keyword).indent)?;
    let mut first = part.after_angles(keyword + 1);
    let mut at = first;
    let mut name = None;
    while at < body.open && part.tag(at) != b':' && part.bytes(at) != b"where" {
        match part.bytes(at) {
            b"for" if part.tag(at + 1) != b'<' => (first, name) = (at + 1, None),
            b"mut" | b"dyn" | b"const" => {}
            b"+" => break,
            _ if matches!(part.tag(at), WORD | b'(' | b'[') => name = Some(at),
            _ => {}
        }
        at = part.after_angles(part.next(at));
    }
    let at = name.unwrap_or(first);
    let name = part.spans(at, part.next(at) - 1);
    let head = Head { name, ..Head::new(part, Kind::Impl, at, body) };
    (body.is_braces(part) && at < body.open).then_some(head)
}

/// A line of Go's `type (…)`.
pub(super) fn grouped_type(part: &LexedPart, at: usize) -> Option<Head> {
    if part.at(at).first { go_type(part, at) } else { None }
}

fn go_type(part: &LexedPart, at: usize) -> Option<Head> {
    if part.tag(at) != WORD || part.at(at + 1).first {
        return None;
    }
    let last = end::expression(part, at + 1, part.at(at).indent)?;
    let has_parameters = part.tag(at + 1) == b'[' && part.is_joined(at + 1);
    let keyword = if has_parameters { part.next(at + 1) } else { at + 1 };
    let (kind, open) = match part.bytes(keyword) {
        b"struct" => (Kind::Struct, keyword + 1),
        b"interface" => (Kind::Interface, keyword + 1),
        _ => (Kind::Type, last + 1),
    };
    Some(Head::new(part, kind, at, Body { open, last }))
}

/// As in `type A<T> = B`.
pub(super) fn alias(part: &LexedPart, keyword: usize) -> Option<Head> {
    let at = keyword + 1;
    let open = if part.tag(at + 1) == b'[' { part.next(at + 1) } else { part.after_angles(at + 1) };
    if part.tag(at) != WORD || part.at(at).first || part.tag(open) != b'=' {
        return None;
    }
    let last = end::expression(part, open + 1, part.at(keyword).indent)?;
    // What fits on the line says more than the name alone.
    let is_short = part.at(last).line == part.at(at).line && part.tag(open + 1) != b'{';
    let open = if is_short { last + usize::from(part.tag(last) != b';') } else { open };
    Some(Head::new(part, Kind::Type, at, Body { open, last }))
}

/// As in `init?(…) {` and `deinit {`.
pub(super) fn constructor(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let after = at + 1 + usize::from(matches!(part.tag(at + 1), b'?' | b'!'));
    let fits = matches!(part.tag(part.after_angles(after)), b'(' | b'{');
    if place.scope != Scope::Members || !fits || !starts_declaration(part, at) {
        return None;
    }
    // Kotlin's first constructor follows the name of its class, and is part of that signature.
    let before = part.before_angles(start::first_token(part, at, place.from) - 1);
    if part.tag(before) == WORD && part.role(before - 1) == Role::Defines(Kind::Class) {
        return None;
    }
    let body = end::body(part, after, part.at(at).indent)?;
    Some(Head::new(part, Kind::Method, at, body))
}

/// Whether only modifiers and attributes stand before this keyword.
pub(super) fn starts_declaration(part: &LexedPart, at: usize) -> bool {
    let before = part.at(at - 1);
    // As in a return type `impl Trait` on a line of its own.
    if matches!(before.tag, b',' | b':' | b'=' | b'+' | b'<' | THIN_ARROW) && part.at(at).first {
        let forms = [Form::Script, Form::Receivers, Form::TypeValues, Form::OptionalBrackets];
        return forms.into_iter().any(|form| part.syntax.has(form));
    }
    part.at(at).first
        || matches!(before.tag, b';' | b'{' | b'}' | b']' | b')' | b'@')
        || matches!(before.role, Role::Modifier | Role::Variable)
        || (matches!(part.bytes(at - 1), b"default" | b"new")
            && part.role(at - 2) == Role::Modifier)
        || start::after_modifiers(part, start::line_start(part, at, 1)) == at
}

pub(super) fn is_name(part: &LexedPart, at: usize) -> bool {
    let is_quoted = part.bytes(at).starts_with(b"`") && !part.syntax.has(Form::Script);
    part.tag(at) == WORD || is_quoted
}
