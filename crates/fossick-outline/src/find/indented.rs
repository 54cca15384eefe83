//! Definitions whose extent shows in their indentation: those of Python, and of the languages with
//! `end`.

use super::Head;
use super::end::Body;
use crate::Kind;
use crate::syntax::{Blocks, Form, Role};
use crate::token::{LexedPart, PATH, UNMATCHED, UNREADABLE, WORD};

pub(super) fn definition(part: &LexedPart, keyword: usize, kind: Kind) -> Option<Head> {
    let starts = part.at(keyword).first
        || matches!(part.role(keyword - 1), Role::Modifier | Role::Variable)
        || matches!(part.tag(keyword - 1), b'{' | b';');
    if !starts || part.at(keyword + 1).first {
        return None;
    }
    match part.syntax.blocks {
        Blocks::End => ended(part, keyword, kind),
        _ => python(part, keyword, kind),
    }
}

fn python(part: &LexedPart, keyword: usize, kind: Kind) -> Option<Head> {
    let name = keyword + 1;
    let mut open = name + 1;
    while part.tag(open) != b':' {
        if part.at(open).first || part.is_end(open) || part.tag(open) == UNMATCHED {
            return None;
        }
        open = part.next(open);
    }
    let last = after_block(part, open, part.at(keyword).indent)? - 1;
    (part.tag(name) == WORD).then(|| Head::new(part, kind, name, Body { open, last }))
}

fn ended(part: &LexedPart, keyword: usize, kind: Kind) -> Option<Head> {
    let mut at = keyword + 1;
    let mut owner = 0..0;
    at += usize::from(part.tag(at) == PATH);
    let path = at;
    let has_fields = part.syntax.has(Form::Fields);
    let is_joint = |at| matches!(part.tag(at), b'.' | PATH) || (has_fields && part.tag(at) == b':');
    while part.tag(at) == WORD
        && is_joint(at + 1)
        && (part.is_joined(at + 1) || part.is_joined(at + 2))
    {
        if part.bytes(at) != b"self" {
            owner = part.spans(path, at);
        }
        at = part.next(at + 1);
    }
    if (part.tag(at) != WORD && kind != Kind::Function) || part.tag(at) == b'(' {
        return None;
    }
    // Elixir works out such a name when it compiles.
    if part.bytes(at) == b"unquote" && part.syntax.has(Form::OptionalEnd) {
        return None;
    }
    // A method's name can be several tokens, as in `size=` and `[]=`.
    let mut after = part.next(at);
    while kind == Kind::Function
        && part.is_joined(after)
        && !part.is_end(after)
        && !matches!(part.tag(after), b'(' | b';' | b',')
    {
        after = part.next(after);
    }
    let name = part.spans(at, after - 1);
    let indent = part.at(keyword).indent;
    let sign = if part.tag(after) == b'(' { part.next(after) } else { after };
    let body = if part.syntax.has(Form::OptionalEnd) {
        let last = statement(part, after, indent)?;
        let mut open = after;
        while open <= last && part.bytes(open) != b"do" {
            open = part.next(open);
        }
        Body { open: open.min(last + 1), last }
    } else if part.tag(sign) == b'=' && !part.at(sign).first {
        Body { open: sign, last: after_block(part, sign, indent)? - 1 }
    } else {
        ended_body(part, after, indent)?
    };
    Some(Head { name, owner, ..Head::new(part, kind, at, body) })
}

/// Lua's `a.name = function(…)`.
pub(super) fn assigned_function(part: &LexedPart, at: usize) -> Option<Head> {
    if part.tag(at + 1) != b'=' || part.role(at + 2) != Role::Defines(Kind::Function) {
        return None;
    }
    let body = ended_body(part, at + 2, part.at(at).indent)?;
    let owner = if part.tag(at - 1) == b'.' { part.span(at - 2) } else { 0..0 };
    Some(Head { owner, ..Head::new(part, Kind::Function, at, body) })
}

/// The body that follows the line with this token, through its `end`.
pub(super) fn ended_body(part: &LexedPart, at: usize, indent: u8) -> Option<Body> {
    let mut next_line = at;
    let mut semicolon = None;
    while !part.at(next_line).first && !part.is_end(next_line) {
        if part.tag(next_line) == b';' {
            semicolon = semicolon.or(Some(next_line));
        }
        next_line = part.next(next_line);
    }
    let open = semicolon.unwrap_or(next_line);
    let last = next_line - 1 - usize::from(part.tag(next_line - 1) == b',');
    if part.role(last) == Role::End && part.tag(last - 1) != b'.' && next_line > at {
        return Some(Body { open: open.min(last), last });
    }
    let mut last = after_block(part, next_line, indent)?;
    while part.at(last).indent == indent
        && matches!(part.role(last), Role::Continues | Role::Modifier)
    {
        last = after_block(part, last + 1, indent)?;
    }
    (part.role(last) == Role::End && part.at(last).indent == indent).then_some(Body { open, last })
}

/// The first token from `at` on that starts a line with no more than this indentation.
pub(super) fn after_block(part: &LexedPart, mut at: usize, indent: u8) -> Option<usize> {
    loop {
        let token = part.at(at);
        if part.is_end(at) || (token.first && token.indent <= indent && token.tag != UNMATCHED) {
            return (part.tag(at - 1) != UNREADABLE).then_some(at);
        }
        at = part.next(at);
    }
}

/// The last token of the statement that `at` is in or follows, with the `end` of its block.
pub(super) fn statement(part: &LexedPart, at: usize, indent: u8) -> Option<usize> {
    let mut after = after_block(part, at, indent)?;
    while part.at(after).indent == indent && part.role(after) == Role::Continues {
        after = after_block(part, after + 1, indent)?;
    }
    if part.at(after).indent == indent && part.role(after) == Role::End {
        return Some(after_block(part, after + 1, indent)? - 1);
    }
    // A block that has lost its `end` has no known end.
    let mut next_line = at;
    while next_line < after && !part.at(next_line).first {
        next_line = part.next(next_line);
    }
    (part.bytes(next_line - 1) != b"do" || part.syntax.blocks != Blocks::End).then_some(after - 1)
}
