//! Tests that are written as calls, and are named by an argument.

use super::end::Body;
use super::{Head, indented};
use crate::Kind;
use crate::syntax::{Blocks, Form, Role};
use crate::token::{ARROW, PATH, Source, TEXT, WORD};

/// What test libraries let follow `it.` and `test.`.
const VARIANTS: &str = "only skip todo each for concurrent sequential serial parallel describe step \
                        failing fails fail fixme skipIf runIf if";

pub(super) fn test(source: &Source, at: usize) -> Option<Head> {
    // `t.test(…)` is a test, and `a.b.test(…)` is more likely something else.
    let is_member = source.tag(at - 1) == b'.';
    if is_member && (source.tag(at - 2) != WORD || source.tag(at.saturating_sub(3)) == b'.') {
        return None;
    }
    if source.syntax.blocks == Blocks::End {
        with_block(source, at)
    } else if source.syntax.has(Form::Prototypes) {
        with_macro(source, at)
    } else {
        with_function(source, at)
    }
}

/// As in `it.each(cases)("title", () => {…})`.
fn with_function(source: &Source, word: usize) -> Option<Head> {
    let mut open = word + 1;
    loop {
        open = match (source.tag(open), source.tag(source.next(open))) {
            (b'.', WORD)
                if VARIANTS.split(' ').any(|it| it.as_bytes() == source.bytes(open + 1)) =>
            {
                open + 2
            }
            (b'(' | TEXT, b'(') if !source.at(source.next(open)).first => source.next(open),
            (b'(', _) => break,
            _ => return None,
        };
    }
    let title = open + 1;
    if !is_string(source, title) || source.tag(title + 1) != b',' {
        return None;
    }
    let mut at = title;
    while source.tag(at) != ARROW && source.role(at) != Role::Defines(Kind::Function) {
        if source.is_end(at) {
            return None;
        }
        at = source.next(at);
    }
    let body = Body { open: title + 1, last: source.link(open) };
    Some(Head::new(source, Kind::Test, title, body))
}

/// As in `describe Conn do` and `it("title") { … }`.
fn with_block(source: &Source, word: usize) -> Option<Head> {
    let title = word + 1 + usize::from(source.tag(word + 1) == b'(');
    let is_subject =
        matches!(source.tag(title), WORD | b':' | PATH) && source.bytes(title) != b"do";
    if source.at(word + 1).first
        || !(is_string(source, title) || is_subject)
        || !(source.at(word).first || source.tag(word - 1) == b'.')
    {
        return None;
    }
    let mut last = title;
    while is_subject
        && source.is_joined(last + 1)
        && !source.is_end(last + 1)
        && source.tag(last + 1) != b','
    {
        last = source.next(last + 1) - 1;
    }
    let mut at = source.next(word + 1);
    let body = if source.tag(at) == b'{' && title > word + 1 {
        Body::braces(source, at)
    } else {
        while source.bytes(at) != b"do" {
            let goes_on = matches!(source.tag(at - 1), b',' | b':');
            if source.is_end(at) || (source.at(at).first && !goes_on) {
                return None;
            }
            at = source.next(at);
        }
        Body { open: at, ..indented::ended_body(source, at, source.at(word).indent)? }
    };
    let head = Head::new(source, Kind::Test, title, body);
    Some(if is_subject { Head { name: source.spans(title, last), ..head } } else { head })
}

/// As in `TEST(Suite, Name) {` and `TEST_CASE("title") {`.
fn with_macro(source: &Source, word: usize) -> Option<Head> {
    let (first, open) = (word + 2, source.next(word + 1));
    if source.tag(word + 1) != b'(' || source.tag(open) != b'{' {
        return None;
    }
    let body = Body::braces(source, open);
    if is_string(source, first) {
        return Some(Head::new(source, Kind::Test, first, body));
    }
    let name = open - 2;
    let owner = if name > first { source.span(first) } else { 0..0 };
    (source.tag(name) == WORD).then(|| Head { owner, ..Head::new(source, Kind::Test, name, body) })
}

fn is_string(source: &Source, at: usize) -> bool {
    source.tag(at) == TEXT && matches!(source.bytes(at), [b'"' | b'\'' | b'`', ..])
}
