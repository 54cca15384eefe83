//! Where a definition starts: its modifiers, attributes and comments.

use crate::syntax::{Blocks, Form, Role};
use crate::token::{EDGE, LexedPart, TEXT, UNMATCHED, WORD};

/// The first token of the definition that holds `at`. It is `floor` or later.
pub(super) fn first_token(part: &LexedPart, at: usize, floor: usize) -> usize {
    let mut first = line_start(part, at, floor);
    // In Ruby, `private` on a line of its own is a statement.
    while first > floor && part.at(first).first && part.syntax.blocks != Blocks::End {
        let last = part.previous(first);
        let above = line_start(part, part.before_angles(last), floor);
        if above < floor || after_modifiers_until(part, above, first) < first {
            break;
        }
        first = above;
    }
    first
}

/// The first token on this line, or after the last statement on it. Brackets count as one line.
pub(super) fn line_start(part: &LexedPart, mut at: usize, floor: usize) -> usize {
    while at > floor && !part.at(at).first {
        let previous = part.previous(at);
        match part.tag(previous) {
            b';' | b'{' | UNMATCHED | EDGE => break,
            b',' if part.syntax.has(Form::Script) => break,
            _ => at = previous,
        }
    }
    at
}

/// The line of this token, or the first of the comments directly above it.
pub(super) fn first_line(part: &LexedPart, mut at: usize) -> u32 {
    if part.syntax.has(Form::OptionalEnd) {
        at = first_annotation(part, at);
    }
    let token = part.at(at);
    if !token.first {
        return token.line;
    }
    with_comments(part, token.line, token.indent, part.at(at - 1).last_line())
}

/// The first of the statements such as `@doc` that are directly above this one, or else `at`.
fn first_annotation(part: &LexedPart, mut at: usize) -> usize {
    let indent = part.at(at).indent;
    while part.at(at).first {
        let mut above = part.previous(at);
        while !part.at(above).first || part.at(above).indent > indent {
            above = part.previous(above);
        }
        if part.role(above) != Role::Annotation {
            break;
        }
        at = above;
    }
    at
}

/// The first line of the comments that are directly above `line` and below `code_above`, or `line`.
pub(super) fn with_comments(part: &LexedPart, mut line: u32, indent: u8, code_above: u32) -> u32 {
    let above = part.comments.partition_point(|comment| comment.line < line);
    for comment in part.comments[..above].iter().rev() {
        // One that is indented further ends the block above.
        let ends_block = part.syntax.blocks == Blocks::Indentation && comment.indent > indent;
        if comment.last_line + 1 < line || comment.last_line <= code_above || ends_block {
            break;
        }
        line = comment.line;
    }
    line
}

/// The first token from `at` on that is not part of an attribute or a decorator.
pub(super) fn after_attributes(part: &LexedPart, mut at: usize) -> usize {
    while let Some(next) = after_attribute(part, at) {
        at = next;
    }
    at
}

/// The token after the attribute or the decorator that starts here, if one does.
fn after_attribute(part: &LexedPart, at: usize) -> Option<usize> {
    match (part.tag(at), part.tag(at + 1)) {
        (b'#', b'[') => Some(part.next(at + 1)),
        (b'[', _) if part.syntax.has(Form::TypeFirst) => Some(part.next(at)),
        (b'@', WORD) if part.bytes(at + 1) != b"interface" => {
            Some(after_decorator(part, part.next(at + 1)))
        }
        _ => None,
    }
}

fn after_decorator(part: &LexedPart, mut at: usize) -> usize {
    while !part.at(at).first {
        at = match (part.tag(at), part.tag(at + 1)) {
            (b'.' | b':', WORD) => part.next(at + 1),
            (b'(' | b'[', _) => part.next(at),
            _ => break,
        };
    }
    at
}

/// The first token from `at` on that is part of neither an attribute nor a modifier.
pub(super) fn after_modifiers(part: &LexedPart, at: usize) -> usize {
    after_modifiers_until(part, at, usize::MAX)
}

/// [`after_modifiers`], which looks no further once it has reached `end`.
fn after_modifiers_until(part: &LexedPart, mut at: usize, end: usize) -> usize {
    while at < end {
        if let Some(next) = after_attribute(part, at) {
            at = next;
            continue;
        }
        at = match (part.role(at), part.tag(at + 1)) {
            // As in `pub(crate)` and `extern "C"`. In a script, `get(x)` is a call.
            (Role::Modifier, b'(' | TEXT) if part.syntax.has(Form::Script) => return at,
            (Role::Modifier, b'(' | TEXT) => part.next(at + 1),
            (Role::Modifier, _) => part.next(at),
            (Role::Clause, b'<') => part.after_angles(part.next(at)),
            _ => return at,
        };
    }
    at
}
