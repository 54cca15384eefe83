//! Definitions whose extent shows in their indentation: those of Python and Ruby.

use super::Head;
use super::end::Body;
use crate::Kind;
use crate::syntax::{Blocks, Role};
use crate::token::{PATH, Source, UNMATCHED, UNREADABLE, WORD};

pub(super) fn definition(source: &Source, keyword: usize, kind: Kind) -> Option<Head> {
    let starts = source.at(keyword).first
        || source.role(keyword - 1) == Role::Modifier
        || matches!(source.tag(keyword - 1), b'{' | b';');
    if !starts || source.at(keyword + 1).first {
        return None;
    }
    match source.syntax.blocks {
        Blocks::End => ruby(source, keyword, kind),
        _ => python(source, keyword, kind),
    }
}

fn python(source: &Source, keyword: usize, kind: Kind) -> Option<Head> {
    let name = keyword + 1;
    let mut open = name + 1;
    while source.tag(open) != b':' {
        if source.at(open).first || source.is_end(open) || source.tag(open) == UNMATCHED {
            return None;
        }
        open = source.next(open);
    }
    let last = after_block(source, open, source.at(keyword).indent)? - 1;
    (source.tag(name) == WORD).then(|| Head::new(source, kind, name, Body { open, last }))
}

fn ruby(source: &Source, keyword: usize, kind: Kind) -> Option<Head> {
    let mut at = keyword + 1;
    let mut owner = 0..0;
    at += usize::from(source.tag(at) == PATH);
    while source.tag(at) == WORD && matches!(source.tag(at + 1), b'.' | PATH) {
        if source.bytes(at) != b"self" {
            owner = source.span(at);
        }
        at = source.next(at + 1);
    }
    if source.tag(at) != WORD && kind != Kind::Function {
        return None;
    }
    // A method's name can be several tokens, as in `size=` and `[]=`.
    let mut after = source.next(at);
    while kind == Kind::Function
        && source.is_joined(after)
        && !source.is_end(after)
        && !matches!(source.tag(after), b'(' | b';')
    {
        after = source.next(after);
    }
    let name = source.spans(at, after - 1);
    let indent = source.at(keyword).indent;
    let sign = if source.tag(after) == b'(' { source.next(after) } else { after };
    let body = if source.tag(sign) == b'=' && !source.at(sign).first {
        Body { open: sign, last: after_block(source, sign, indent)? - 1 }
    } else {
        ended_body(source, after, indent)?
    };
    Some(Head { name, owner, ..Head::new(source, kind, at, body) })
}

/// The body that follows the line with this token, through its `end`.
pub(super) fn ended_body(source: &Source, at: usize, indent: u8) -> Option<Body> {
    let mut next_line = at;
    let mut semicolon = None;
    while !source.at(next_line).first && !source.is_end(next_line) {
        if source.tag(next_line) == b';' {
            semicolon = semicolon.or(Some(next_line));
        }
        next_line = source.next(next_line);
    }
    let open = semicolon.unwrap_or(next_line);
    if source.role(next_line - 1) == Role::End
        && source.tag(next_line - 2) != b'.'
        && next_line > at
    {
        return Some(Body { open: open.min(next_line - 1), last: next_line - 1 });
    }
    let mut last = after_block(source, next_line, indent)?;
    while source.at(last).indent == indent
        && matches!(source.role(last), Role::Continues | Role::Modifier)
    {
        last = after_block(source, last + 1, indent)?;
    }
    (source.role(last) == Role::End && source.at(last).indent == indent)
        .then_some(Body { open, last })
}

/// The first token from `at` on that starts a line with no more than this indentation.
pub(super) fn after_block(source: &Source, mut at: usize, indent: u8) -> Option<usize> {
    loop {
        let token = source.at(at);
        if source.is_end(at) || (token.first && token.indent <= indent && token.tag != UNMATCHED) {
            return (source.tag(at - 1) != UNREADABLE).then_some(at);
        }
        at = source.next(at);
    }
}
