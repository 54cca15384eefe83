//! Where a definition starts: its modifiers, attributes and comments.

use crate::syntax::{Blocks, Form, Role};
use crate::token::{EDGE, Source, TEXT, UNMATCHED, WORD};

/// The first token of the definition that holds `at`. It is `floor` or later.
pub(super) fn first_token(source: &Source, at: usize, floor: usize) -> usize {
    let mut first = line_start(source, at, floor);
    // In Ruby, `private` on a line of its own is a statement.
    while first > floor && source.at(first).first && source.syntax.blocks != Blocks::End {
        let last = source.previous(first);
        let above = line_start(source, source.before_angles(last), floor);
        if above < floor || after_modifiers_until(source, above, first) < first {
            break;
        }
        first = above;
    }
    first
}

/// The first token on this line, or after the last statement on it. Brackets count as one line.
pub(super) fn line_start(source: &Source, mut at: usize, floor: usize) -> usize {
    while at > floor && !source.at(at).first {
        let previous = source.previous(at);
        match source.tag(previous) {
            b';' | b'{' | UNMATCHED | EDGE => break,
            b',' if source.syntax.has(Form::Script) => break,
            _ => at = previous,
        }
    }
    at
}

/// The line of this token, or the first of the comments directly above it.
pub(super) fn first_line(source: &Source, at: usize) -> u32 {
    let token = source.at(at);
    let mut line = token.line;
    if !token.first {
        return line;
    }
    let code_above = source.at(at - 1).last_line();
    let above = source.comments.partition_point(|comment| comment.line < line);
    for comment in source.comments[..above].iter().rev() {
        // One that is indented further ends the block above.
        let ends_block =
            source.syntax.blocks == Blocks::Indentation && comment.indent > token.indent;
        if comment.last_line + 1 < line || comment.last_line <= code_above || ends_block {
            break;
        }
        line = comment.line;
    }
    line
}

/// The first token from `at` on that is not part of an attribute or a decorator.
pub(super) fn after_attributes(source: &Source, mut at: usize) -> usize {
    while let Some(next) = after_attribute(source, at) {
        at = next;
    }
    at
}

/// The token after the attribute or the decorator that starts here, if one does.
fn after_attribute(source: &Source, at: usize) -> Option<usize> {
    match (source.tag(at), source.tag(at + 1)) {
        (b'#', b'[') => Some(source.next(at + 1)),
        (b'[', _) if source.syntax.has(Form::TypeFirst) => Some(source.next(at)),
        (b'@', WORD) if source.bytes(at + 1) != b"interface" => {
            Some(after_decorator(source, source.next(at + 1)))
        }
        _ => None,
    }
}

fn after_decorator(source: &Source, mut at: usize) -> usize {
    while !source.at(at).first {
        at = match (source.tag(at), source.tag(at + 1)) {
            (b'.' | b':', WORD) => source.next(at + 1),
            (b'(' | b'[', _) => source.next(at),
            _ => break,
        };
    }
    at
}

/// The first token from `at` on that is part of neither an attribute nor a modifier.
pub(super) fn after_modifiers(source: &Source, at: usize) -> usize {
    after_modifiers_until(source, at, usize::MAX)
}

/// [`after_modifiers`], which looks no further once it has reached `end`.
fn after_modifiers_until(source: &Source, mut at: usize, end: usize) -> usize {
    while at < end {
        if let Some(next) = after_attribute(source, at) {
            at = next;
            continue;
        }
        at = match (source.role(at), source.tag(at + 1)) {
            // As in `pub(crate)` and `extern "C"`. In a script, `get(x)` is a call.
            (Role::Modifier, b'(' | TEXT) if source.syntax.has(Form::Script) => return at,
            (Role::Modifier, b'(' | TEXT) => source.next(at + 1),
            (Role::Modifier, _) => source.next(at),
            (Role::Clause, b'<') => source.after_angles(source.next(at)),
            _ => return at,
        };
    }
    at
}
