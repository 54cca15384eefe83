//! The keys and blocks of files that hold settings: JSON, TOML and Terraform, and those written as code.

use super::end::{self, Body};
use super::{Head, Place, Scope, unquoted, variables};
use crate::Kind;
use crate::syntax::Form;
use crate::token::{ARROW, LexedPart, NUMBER, TEXT, UNMATCHED, WORD};

/// `"key": value`, `key = value` and `[table]`.
pub(super) fn key(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    if part.tag(at) == b'[' {
        return table(part, at, place);
    }
    let mut sign = at + 1;
    // As in `a."b".c`.
    while matches!(part.tag(sign), WORD | TEXT | NUMBER) && part.is_joined(sign) {
        sign = part.next(sign);
    }
    let starts = part.at(at).first || matches!(part.tag(at - 1), b'{' | b',');
    if !starts || !matches!(part.tag(sign), b':' | b'=') || part.is_end(sign + 1) {
        return None;
    }
    let mut after = part.next(sign + 1);
    while !part.is_end(after) && !part.at(after).first && part.tag(after) != b',' {
        after = part.next(after);
    }
    let is_object = part.tag(sign + 1) == b'{' && place.parent_head.is_none();
    let is_one_line = part.at(at).line == part.at(after - 1).last_line();
    let open = if is_object || !is_one_line { sign + 1 } else { after };
    let name = if sign > at + 1 { part.spans(at, sign - 1) } else { unquoted(part, at) };
    let head = Head::new(part, Kind::Property, at, Body { open, last: after - 1 });
    (part.tag(after - 1) != UNMATCHED).then_some(Head { name, ..head })
}

fn table(part: &LexedPart, open: usize, place: &Place) -> Option<Head> {
    let starts_table = |at: usize| part.at(at).first && matches!(part.tag(at), b'[' | UNMATCHED);
    // A JSON text that is an array has no keys at its top.
    if !starts_table(open) || place.scope != Scope::Top || !part.syntax.has(Form::Tables) {
        return None;
    }
    let mut after = part.next(open);
    while !part.is_end(after) && !starts_table(after) {
        after = part.next(after);
    }
    let inner = open + usize::from(part.tag(open + 1) == b'[');
    let body = Body { open: part.link(open) + 1, last: after - 1 };
    let name = part.spans(inner + 1, part.link(inner) - 1);
    Some(Head { name, ..Head::new(part, Kind::Property, inner + 1, body) })
}

/// Whether this bracket opens the table that a PHP or Lua file returns.
pub(super) fn is_returned(part: &LexedPart, open: usize, place: &Place) -> bool {
    let keyword = open - 1 - usize::from(part.bytes(open - 1) == b"array");
    place.scope == Scope::Top && part.bytes(keyword) == b"return" && part.at(keyword).indent == 0
}

/// `"key" => value` or `key = value` in that table.
pub(super) fn returned_key(part: &LexedPart, at: usize, place: &Place) -> Option<Head> {
    let starts = at == place.from || part.tag(at - 1) == b',';
    if !starts || !matches!(part.tag(at + 1), ARROW | b'=') {
        return None;
    }
    Some(Head::new(part, Kind::Property, at, Body { open: at + 1, last: end::list_item(part, at) }))
}

/// `dependencies {` in a Gradle script.
pub(super) fn build_block(part: &LexedPart, at: usize) -> Option<Head> {
    let token = part.at(at);
    let is_block = token.first && token.indent == 0 && part.tag(at + 1) == b'{';
    (is_block && token.tag == WORD)
        .then(|| Head::new(part, Kind::Property, at, Body::braces(part, at + 1)))
}

/// `resource "type" "name" {`, and an attribute at the top or in `locals`. Each is qualified as
/// expressions refer to it.
pub(super) fn block(part: &LexedPart, word: usize, place: &Place) -> Option<Head> {
    if !part.at(word).first || part.tag(word) != WORD || place.parent_head.is_some() {
        return None;
    }
    let first_letters = |at: usize, count: usize| part.span(at).start..part.span(at).start + count;
    if part.tag(word + 1) == b'=' {
        let locals = place.from.saturating_sub(2);
        let owner = if part.bytes(locals) == b"locals" { first_letters(locals, 5) } else { 0..0 };
        return Some(Head { owner, ..variables::assignment(part, word)? });
    }
    let open = (word + 1..=word + 3).find(|&at| !matches!(part.tag(at), WORD | TEXT))?;
    if part.tag(open) != b'{' || part.bytes(word) == b"locals" {
        return None;
    }
    let name = open - 1;
    let (kind, owner) = match part.bytes(word) {
        _ if name == word => (Kind::Declaration, 0..0),
        b"variable" => (Kind::Variable, first_letters(word, 3)),
        b"output" => (Kind::Variable, part.span(word)),
        b"module" => (Kind::Module, part.span(word)),
        _ => (Kind::Declaration, unquoted(part, name - 1)),
    };
    Some(Head { owner, lead: word, ..Head::new(part, kind, name, Body::braces(part, open)) })
}
