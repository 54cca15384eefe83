//! Constants, variables and properties that start with a keyword or with their name.

use std::ops::Range;

use super::end::{self, Body};
use super::{Head, Place, Scope, c_types, indented, keyword, script, start};
use crate::Kind;
use crate::syntax::{Blocks, Exports, Form, Role};
use crate::token::{EDGE, LexedPart, PATH, TEXT, THIN_ARROW, WORD};

/// How many tokens of a declaration are searched for a modifier. Each name in a long list would
/// otherwise search all before it.
const MAX_MODIFIERS: usize = 24;

/// A variable of these names, whose statement starts at `lead` and ends at `last`.
pub(super) fn head(
    part: &LexedPart,
    lead: usize,
    mut names: Vec<usize>,
    last: usize,
) -> Option<Head> {
    // Where a bracket is missing, an indented variable is more likely a local one.
    if part.damaged && part.at(lead).indent > 0 {
        return None;
    }
    let before = lead..*names.first()?;
    let blank = names[0];
    names.retain(|&name| part.bytes(name) != b"_");
    let is_exported = names.iter().any(|&name| is_exported(part, before.clone(), name));
    let at = names.pop().unwrap_or(blank);
    let is_constant = match part.syntax.constants {
        "" if matches!(part.syntax.exports, Exports::Capitalized) => is_exported,
        "" => c_types::is_capitals(part, at),
        words => has_word(part, before, words),
    };
    let kind = if is_constant { Kind::Constant } else { Kind::Variable };
    let mut open = at + 1;
    while open <= last && !matches!(part.tag(open), b'=' | b';' | b'{' | EDGE) {
        open = part.after_angles(part.next(open));
    }
    let head = Head::new(part, kind, at, Body { open: open.min(last + 1), last });
    Some(Head { lead, earlier_names: names, is_exported, ..head })
}

fn is_exported(part: &LexedPart, before: Range<usize>, name: usize) -> bool {
    let first = part.bytes(name).first();
    match part.syntax.exports {
        Exports::With(words) => has_word(part, before, words),
        Exports::Without(words) => !has_word(part, before, words),
        Exports::Capitalized => first.is_some_and(u8::is_ascii_uppercase),
        Exports::NoUnderscore => first != Some(&b'_') && part.at(before.start).indent == 0,
    }
}

/// Whether one of `words` is among these tokens, outside brackets.
pub(super) fn has_word(part: &LexedPart, tokens: Range<usize>, words: &str) -> bool {
    let mut at = tokens.start;
    while at < tokens.end.min(tokens.start + MAX_MODIFIERS) {
        if part.is_one_of(at, words) {
            return true;
        }
        at = part.after_angles(part.next(at));
    }
    false
}

/// The first token of the declaration with this keyword, if the keyword starts one.
pub(super) fn declaration_start(part: &LexedPart, keyword: usize, floor: usize) -> Option<usize> {
    // As in Swift's `class var`.
    let first = keyword - usize::from(part.role(keyword - 1) == Role::Defines(Kind::Class));
    let is_cut_off = part.at(keyword + 1).first && !part.at(keyword).first;
    let starts = (first == floor || keyword::starts_declaration(part, first)) && !is_cut_off;
    starts.then(|| start::line_start(part, keyword, floor))
}

/// What is declared at `at`, after a keyword such as `const`, or after a comma in its list. An import
/// and `_` get an empty name.
pub(super) fn declarator(
    part: &LexedPart,
    lead: usize,
    mut at: usize,
    place: &Place,
) -> Option<Head> {
    let is_script = part.syntax.has(Form::Script);
    if is_script && let Some(function) = script::function(part, at, place) {
        return Some(function);
    }
    if part.syntax.has(Form::Fields)
        && let Some(function) = indented::assigned_function(part, at)
    {
        return Some(function);
    }
    let is_grouped = part.syntax.has(Form::Receivers) && part.at(at).first;
    let indent = part.at(if is_grouped { at } else { lead }).indent;
    // As in `static mut A` and `const fn a`.
    let is_keyword = |at: usize| matches!(part.tag(at + 1), WORD | TEXT) && !part.at(at + 1).first;
    if part.is_one_of(at, "mut ref") && is_keyword(at) {
        at += 1;
    }
    if matches!(part.role(at), Role::Defines(_) | Role::Modifier) && is_keyword(at) {
        return None;
    }
    // As in PHP's `const ?int A`.
    if part.syntax.has(Form::Assignments) && part.syntax.blocks == Blocks::Braces {
        while matches!(part.tag(at), WORD | b'?' | b'|') && part.tag(at + 1) != b'=' {
            at = part.next(at);
        }
    }
    // As in Scala's `given [T]: Show[T]`, which has no name.
    if part.tag(at) == b'[' && !is_script {
        return None;
    }
    let (owner, mut at) = keyword::after_receiver(part, part.after_angles(at));
    let mut names = Vec::new();
    add_names(part, at, &mut names)?;
    while !is_script && part.tag(part.next(at)) == b',' {
        at = part.next(at) + 1;
        add_names(part, at, &mut names)?;
    }
    let after = part.next(at);
    // As in Zig's type `[]const u8`.
    if part.syntax.has(Form::TypeValues) && !matches!(part.tag(after), b':' | b'=') {
        return None;
    }
    let last = match end::statement(part, after, indent) {
        // As in `thread_local!(static A: u8 = 0)`.
        None if part.tag(place.from.saturating_sub(2)) == b'!' && !part.damaged => {
            part.link(place.from - 1) - 1
        }
        last => last?,
    };
    let mut head = Head { owner, ..head(part, lead, names, last)? };
    if part.syntax.has(Form::Properties) && has_accessors(part, after..last) {
        head.kind = Kind::Property;
    } else if let Some((kind, open)) = type_value(part, head.body.open + 1) {
        (head.kind, head.body.open) = (kind, open);
    } else if place.scope == Scope::Members {
        head = member_constant(part, head)?;
    } else if place.scope != Scope::Top || (part.syntax.blocks == Blocks::End && indent > 0) {
        return None;
    }
    if is_import(part, head.body.open + 1) || part.bytes(head.at) == b"_" {
        head.name = 0..0;
    }
    Some(head)
}

/// Of a type's variables, only the constants that belong to no instance count. Outlines do not list
/// those of one line.
pub(super) fn member_constant(part: &LexedPart, head: Head) -> Option<Head> {
    // In C, `const` only says that a field does not change.
    let words = if part.syntax.has(Form::Prototypes) { "static" } else { "const static" };
    let is_shared = part.syntax.constants.is_empty() || has_word(part, head.lead..head.at, words);
    (head.kind == Kind::Constant && is_shared).then_some(Head { is_exported: false, ..head })
}

/// The kind and the brace of Zig's `packed struct(u8) {`, if that is the value which starts here.
fn type_value(part: &LexedPart, value: usize) -> Option<(Kind, usize)> {
    if !part.syntax.has(Form::TypeValues) {
        return None;
    }
    let keyword = start::after_modifiers(part, value);
    let open = if part.tag(keyword + 1) == b'(' { part.next(keyword + 1) } else { keyword + 1 };
    let kind = if part.is_one_of(keyword, "enum error") { Kind::Enum } else { Kind::Struct };
    (part.role(keyword) == Role::BeforeType && part.tag(open) == b'{').then_some((kind, open))
}

/// Adds the name at `at`, or the names that the pattern there binds, as in `{ a, b: [c] }`.
fn add_names(part: &LexedPart, at: usize, names: &mut Vec<usize>) -> Option<()> {
    if keyword::is_name(part, at) {
        names.push(at);
        return Some(());
    }
    if !matches!(part.tag(at), b'(' | b'[' | b'{') {
        return None;
    }
    let mut next = at + 1;
    while next < part.link(at) {
        if part.tag(next) == b'=' {
            // A default value binds nothing.
            next = end::list_item(part, next).max(next);
        } else if part.tag(next) == WORD
            && matches!(part.tag(next + 1), b',' | b'=' | b')' | b']' | b'}')
        {
            names.push(next);
        }
        next += 1;
    }
    Some(())
}

/// Whether the value that starts here only loads another file.
fn is_import(part: &LexedPart, mut at: usize) -> bool {
    at += usize::from(part.tag(at) == b'@' || part.bytes(at) == b"await");
    if !part.is_one_of(at, "require import") || !matches!(part.tag(at + 1), b'(' | TEXT) {
        return false;
    }
    at = part.next(at + 1);
    while part.tag(at) == b'.' {
        at = part.next(at + 1);
    }
    part.tag(at) != b'(' || part.at(at).first
}

/// Whether these tokens, which follow a property's name, hold code that gets or sets it.
fn has_accessors(part: &LexedPart, tokens: Range<usize>) -> bool {
    let (mut at, mut has_value) = (tokens.start, false);
    while at < tokens.end {
        let is_accessor = match part.tag(at) {
            b'=' => {
                has_value = true;
                false
            }
            b'{' => !has_value || part.is_one_of(at + 1, "didSet willSet"),
            WORD if part.tag(at + 1) == b'(' && part.is_one_of(at, "get set") => {
                matches!(part.tag(part.next(at + 1)), b'=' | b'{' | b':')
            }
            _ => false,
        };
        if is_accessor {
            return true;
        }
        at = part.next(at);
    }
    false
}

/// `a = 1`, `a, b = f()` and `a: int = 1`, where nothing declares a variable.
pub(super) fn assignment(part: &LexedPart, first: usize) -> Option<Head> {
    if part.role(first) != Role::Name || !(part.at(first).first || part.tag(first - 1) == b';') {
        return None;
    }
    let (owner, name) = if part.syntax.has(Form::Fields) {
        keyword::after_receiver(part, first)
    } else {
        (0..0, first)
    };
    let mut at = name + 1;
    if !matches!(part.tag(at), b',' | b':' | b'=') || part.tag(name) != WORD {
        return None;
    }
    let mut names = vec![name];
    while part.tag(at) == b',' && part.tag(at + 1) == WORD && !part.at(at + 1).first {
        names.push(at + 1);
        at = part.next(at + 1);
    }
    let blocks = part.syntax.blocks;
    let is_typed = blocks == Blocks::Indentation && part.tag(at) == b':' && !part.at(at + 1).first;
    if !(is_typed || part.tag(at) == b'=') || part.at(at).first {
        return None;
    }
    // Ruby's `=~` is a comparison, and its blocks have variables of their own.
    let is_constant = name == first && part.bytes(name)[0].is_ascii_uppercase();
    let is_local = part.at(first).indent > 0 && !is_constant;
    if blocks == Blocks::End && (is_local || part.tag(at + 1) == b'~') {
        return None;
    }
    while part.tag(at + 1) == WORD && part.tag(at + 2) == b'=' && !is_typed {
        if part.at(at + 1).first {
            break;
        }
        names.push(at + 1);
        at = part.next(at + 1);
    }
    let last = end::statement(part, at, part.at(first).indent)?;
    if part.role(at + 1) == Role::Defines(Kind::Function)
        || (owner.is_empty() && is_import(part, at + 1))
        || matches!(names[..], [name] if part.bytes(name) == b"_")
    {
        return None;
    }
    Some(Head { owner, ..head(part, first, names, last)? })
}

/// Elixir's `@name value`.
pub(super) fn attribute(part: &LexedPart, at: usize) -> Option<Head> {
    let token = part.at(at);
    let has_value = !part.at(at + 1).first && !part.is_joined(at + 1);
    if !token.first || token.role != Role::Name || !part.bytes(at).starts_with(b"@") || !has_value {
        return None;
    }
    let body = Body { open: at + 1, last: end::statement(part, at + 1, token.indent)? };
    Some(Head { is_exported: false, ..Head::new(part, Kind::Constant, at, body) })
}

/// PHP's `define("NAME", 1);`.
pub(super) fn defined_by_call(part: &LexedPart, word: usize) -> Option<Head> {
    let name = word + 2;
    if part.tag(word + 1) != b'(' || part.tag(name) != TEXT || part.tag(name + 1) != b',' {
        return None;
    }
    if matches!(part.tag(word - 1), PATH | THIN_ARROW) {
        return None;
    }
    let body = Body { open: name + 1, last: part.link(word + 1) };
    Some(Head { lead: word, ..Head::new(part, Kind::Constant, name, body) })
}
