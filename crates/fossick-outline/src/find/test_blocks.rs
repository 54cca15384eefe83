//! Tests that are written as calls, and are named by an argument.

use super::end::Body;
use super::{Head, indented};
use crate::Kind;
use crate::syntax::{Blocks, Form, Role};
use crate::token::{ARROW, LexedPart, PATH, TEXT, WORD};

/// What test libraries let follow `it.` and `test.`.
const VARIANTS: &str = "only skip todo each for concurrent sequential serial parallel describe step \
                        failing fails fail fixme skipIf runIf if";

pub(super) fn test(part: &LexedPart, at: usize) -> Option<Head> {
    // `t.test(…)` is a test, and `a.b.test(…)` is more likely something else.
    let is_member = part.tag(at - 1) == b'.';
    if is_member && (part.tag(at - 2) != WORD || part.tag(at.saturating_sub(3)) == b'.') {
        return None;
    }
    if part.syntax.blocks == Blocks::End && !part.syntax.has(Form::Fields) {
        with_block(part, at)
    } else if part.syntax.has(Form::Prototypes) {
        with_macro(part, at)
    } else {
        with_function(part, at)
    }
}

/// As in `it.each(cases)("title", () => {…})`.
fn with_function(part: &LexedPart, word: usize) -> Option<Head> {
    let mut open = word + 1;
    loop {
        open = match (part.tag(open), part.tag(part.next(open))) {
            (b'.', WORD) if part.is_one_of(open + 1, VARIANTS) => open + 2,
            (b'(' | TEXT, b'(') if !part.at(part.next(open)).first => part.next(open),
            (b'(', _) => break,
            _ => return None,
        };
    }
    let title = open + 1;
    if !is_string(part, title) || part.tag(title + 1) != b',' {
        return None;
    }
    let mut at = title;
    while !is_function(part, at) {
        if part.is_end(at) {
            return None;
        }
        at = part.next(at);
    }
    let body = Body { open: title + 1, last: part.link(open) };
    Some(Head::new(part, Kind::Test, title, body))
}

/// As in `describe Conn do` and `it("title") { … }`.
fn with_block(part: &LexedPart, word: usize) -> Option<Head> {
    let title = word + 1 + usize::from(part.tag(word + 1) == b'(');
    let is_subject = matches!(part.tag(title), WORD | b':' | PATH) && part.bytes(title) != b"do";
    if part.at(word + 1).first
        || !(is_string(part, title) || is_subject)
        || !(part.at(word).first || part.tag(word - 1) == b'.')
    {
        return None;
    }
    let mut last = title;
    while is_subject
        && part.is_joined(last + 1)
        && !part.is_end(last + 1)
        && part.tag(last + 1) != b','
    {
        last = part.next(last + 1) - 1;
    }
    let mut at = part.next(word + 1);
    let body = if part.tag(at) == b'{' && title > word + 1 {
        Body::braces(part, at)
    } else {
        while part.bytes(at) != b"do" {
            let goes_on = matches!(part.tag(at - 1), b',' | b':');
            if part.is_end(at) || (part.at(at).first && !goes_on) {
                return None;
            }
            at = part.next(at);
        }
        Body { open: at, ..indented::ended_body(part, at, part.at(word).indent)? }
    };
    let head = Head::new(part, Kind::Test, title, body);
    Some(if is_subject { Head { name: part.spans(title, last), ..head } } else { head })
}

/// As in `task :moor do` and `get "/boats" do`.
pub(super) fn titled_block(part: &LexedPart, word: usize) -> Option<Head> {
    let mut head = with_block(part, word).filter(|_| part.at(word).first)?;
    // A name that is a variable says nothing.
    if part.tag(head.at) == WORD && !part.text[head.name.clone()].ends_with(b":") {
        return None;
    }
    head.name.start += usize::from(part.tag(head.at) == b':');
    head.name.end -= usize::from(part.tag(head.at) == WORD);
    Some(Head { kind: Kind::Function, owner: part.span(word), is_callback: true, ..head })
}

/// As in `TEST(Suite, Name) {` and `TEST_CASE("title") {`.
fn with_macro(part: &LexedPart, word: usize) -> Option<Head> {
    let (first, open) = (word + 2, part.next(word + 1));
    if part.tag(word + 1) != b'(' || part.tag(open) != b'{' {
        return None;
    }
    let body = Body::braces(part, open);
    if is_string(part, first) {
        return Some(Head::new(part, Kind::Test, first, body));
    }
    let name = open - 2;
    let owner = if name > first { part.span(first) } else { 0..0 };
    (part.tag(name) == WORD).then(|| Head { owner, ..Head::new(part, Kind::Test, name, body) })
}

/// Whether this token shows that the argument which holds it is a function.
pub(super) fn is_function(part: &LexedPart, at: usize) -> bool {
    // As in Dart's `() async {`.
    let is_body =
        part.tag(at) == b'{' && (part.tag(at - 1) == b')' || part.role(at - 1) == Role::Clause);
    is_body || part.tag(at) == ARROW || part.role(at) == Role::Defines(Kind::Function)
}

pub(super) fn is_string(part: &LexedPart, at: usize) -> bool {
    part.tag(at) == TEXT && matches!(part.bytes(at), [b'"' | b'\'' | b'`', ..])
}
