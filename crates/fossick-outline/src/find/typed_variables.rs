//! Variables and properties that start with their type.

use super::c_types::{is_capitals, is_macro};
use super::end::{self, Body};
use super::type_first::{is_declaration, path_before, return_type};
use super::{Head, Place, start, variables};
use crate::Kind;
use crate::syntax::{Form, Role};
use crate::token::{ARROW, LexedPart, NUMBER, TEXT, WORD};

/// Types that can follow another word of their type, as in `unsigned int`.
const BASIC_TYPES: &str = "int long short char double";

/// The variable that this word names, as in `static int a[2], *b;`, or is the type of, as in
/// `void (*hook)(int);`.
pub(super) fn variable(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    if part.role(at) != Role::Name || part.tag(at) != WORD {
        return None;
    }
    let is_c = part.syntax.has(Form::Prototypes);
    if is_c && let Some(head) = in_brackets(part, at, place).or_else(|| by_macro(part, at)) {
        return Some(head);
    }
    let mut after = at + 1;
    // As in `__read_mostly` and `GUARDED_BY(lock)`.
    while is_c && is_attribute(part, after) {
        after = part.next(after + usize::from(part.tag(after + 1) == b'('));
    }
    let fits = match part.tag(after) {
        b'=' | b';' | b',' => true,
        _ if !is_c => false,
        b'[' => part.tag(after + 1) != b'[',
        b'{' => !part.at(after).first && matches!(part.tag(part.next(after)), b';' | b','),
        b'(' => {
            matches!(part.tag(after + 1), NUMBER | TEXT)
                && part.tag(part.next(after)) == b';'
                && !is_macro(part, at)
        }
        _ => false,
    };
    if !fits || part.is_one_of(at, BASIC_TYPES) {
        return None;
    }
    let (path, owner) = path_before(part, at);
    let lead = match part.tag(path - 1) {
        // As in `struct {…} table[] = …`.
        b'}' if !part.at(path).first && !is_macro(part, at) => {
            start::line_start(part, part.previous(path), place.from)
        }
        _ => return_type(part, path, place.from).filter(|&it| has_type(part, it, path))?,
    };
    let is_import = !is_c && part.is_one_of(lead, "import export library part package show hide");
    if is_import || variables::has_word(part, lead..path, "typedef using") {
        return None;
    }
    let last = end::statement(part, after, part.at(lead).indent)?;
    let mut names = vec![at];
    while after < last {
        let name = after + 1 + usize::from(part.tag(after + 1) == b'*');
        let is_name = part.tag(name) == WORD && b",;=[".contains(&part.tag(name + 1));
        if part.tag(after) == b',' && is_name {
            names.push(name);
        }
        after = part.after_angles(part.next(after));
    }
    let owner = owner.map_or(0..0, |owner| part.span(owner));
    Some(Head { owner, ..declared(part, lead, names, last)? })
}

fn is_attribute(part: &LexedPart, at: usize) -> bool {
    match part.tag(at + 1) {
        b'(' => part.role(at) == Role::Modifier || is_capitals(part, at),
        _ => part.tag(at) == WORD && part.bytes(at).starts_with(b"__"),
    }
}

/// Whether the tokens from `lead` to `name` are a whole type, and not only `static` or `struct`.
fn has_type(part: &LexedPart, lead: usize, name: usize) -> bool {
    let is_tag = matches!(part.role(name - 1), Role::Defines(_))
        || (name > lead + 1 && part.role(name - 2) == Role::Defines(Kind::Class));
    // As in Dart's `final name = 1`.
    let is_implied =
        part.syntax.has(Form::Constructors) && part.is_one_of(name - 1, part.syntax.constants);
    !is_tag
        && part.tag(lead - 1) != b'<'
        && (start::after_modifiers(part, lead) < name || is_implied)
        && is_declaration(part, lead, name)
}

fn declared(part: &LexedPart, lead: usize, names: Vec<usize>, last: usize) -> Option<Head> {
    let mut head = variables::head(part, lead, names, last)?;
    if part.tag(head.body.open) == b';' && variables::has_word(part, lead..head.at, "extern") {
        head.kind = Kind::Declaration;
    }
    Some(head)
}

/// `static DEFINE_MUTEX(name);` and `static DEFINE_PER_CPU(int, name);`.
fn by_macro(part: &LexedPart, at: usize) -> Option<Head> {
    if part.tag(at + 1) != b'(' || part.bytes(at - 1) != b"static" {
        return None;
    }
    let word = part.bytes(at);
    if !(word.starts_with(b"DEFINE_")
        || word.starts_with(b"DECLARE_")
        || word.ends_with(b"LIST_HEAD"))
    {
        return None;
    }
    let name = if word.starts_with(b"DEFINE_PER_CPU") { part.link(at + 1) - 1 } else { at + 2 };
    if part.tag(name) != WORD || !matches!(part.tag(name + 1), b',' | b')') {
        return None;
    }
    variables::head(part, at - 1, vec![name], end::statement(part, at + 1, part.at(at).indent)?)
}

/// A name in the braces of an enum, which C has in the scope around them. Outlines list it only if
/// the enum has no name to list.
pub(super) fn enumerator(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let follows = matches!(part.tag(at - 1), b'{' | b',') && part.tag(at) == WORD;
    if !follows || !matches!(part.tag(at + 1), b'=' | b',' | b'}') || part.damaged {
        return None;
    }
    let head =
        Head::new(part, Kind::Constant, at, Body { open: at + 1, last: end::list_item(part, at) });
    let has_name = matches!(place.parent_head, Some((Kind::Enum | Kind::Type, _)));
    Some(Head { is_exported: !has_name, ..head })
}

/// `void (*hook)(int);`, and the function `int (name)(int)`. `at` is the last word of the type.
fn in_brackets(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let mut open = at + 1;
    while part.tag(open) == b'*' {
        open = part.next(open);
    }
    if part.tag(open) != b'(' || part.tag(part.next(open)) != b'(' {
        return None;
    }
    let (name, parameters) = (part.link(open) - 1, part.next(open));
    let is_pointer = part.tag(open + 1) == b'*';
    let lead = start::line_start(part, at, place.from);
    if part.tag(name) != WORD || !is_declaration(part, lead, at) {
        return None;
    }
    let body = end::body(part, parameters, part.at(lead).indent)?;
    if is_pointer {
        return declared(part, lead, vec![name], body.last);
    }
    let kind = if body.is_braces(part) { Kind::Function } else { Kind::Declaration };
    (name == open + 1).then(|| Head { lead, ..Head::new(part, kind, name, body) })
}

/// `int Size { get; } = 1;`, `int Size => 1;` `int this[int at] {` and `int get size {`.
pub(super) fn property(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    if !part.syntax.has(Form::Properties) {
        return None;
    }
    let is_indexer = part.tag(at + 1) == b'[' && part.bytes(at) == b"this";
    let mut open = if is_indexer { part.next(at + 1) } else { at + 1 };
    let is_getter = part.syntax.has(Form::Constructors);
    if is_getter && part.role(open) == Role::Clause {
        open += 1 + usize::from(part.tag(open + 1) == b'*');
    }
    let has_body = matches!(part.tag(open), b'{' | ARROW) || (is_getter && part.tag(open) == b';');
    if !has_body || part.role(at) != Role::Name || (is_getter && part.bytes(at - 1) != b"get") {
        return None;
    }
    // Where a brace is missing, it is more likely `get {`.
    if part.damaged && part.at(at).first {
        return None;
    }
    let (path, owner) = path_before(part, at);
    let lead = return_type(part, path, place.from).filter(|&it| has_type(part, it, path))?;
    let indent = part.at(at).indent;
    let last = match (part.tag(open), part.tag(part.next(open))) {
        (ARROW, _) => end::expression(part, open + 1, indent)?,
        (b';', _) => open,
        (_, b'=') => end::expression(part, part.next(open) + 1, indent)?,
        _ => part.link(open),
    };
    let owner = owner.map_or(0..0, |owner| part.span(owner));
    Some(Head { lead, owner, ..Head::new(part, Kind::Property, at, Body { open, last }) })
}
