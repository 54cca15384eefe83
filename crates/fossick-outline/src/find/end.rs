//! Where a definition's body starts, and where it ends.

use crate::syntax::{Blocks, Form, Role};
use crate::token::{ARROW, EDGE, LexedPart, THIN_ARROW, UNMATCHED, UNREADABLE, WORD};

#[derive(Clone, Copy)]
pub(super) struct Body {
    /// The token after the signature.
    pub open: usize,
    /// The last token of the definition.
    pub last: usize,
}

impl Body {
    pub(super) fn braces(part: &LexedPart, open: usize) -> Self {
        Self { open, last: part.link(open) }
    }

    pub(super) fn is_braces(self, part: &LexedPart) -> bool {
        part.tag(self.open) == b'{' && self.open < self.last
    }
}

/// Reads the rest of a signature, from `at`, and finds its body: braces, an expression, or nothing.
/// `indent` is that of the definition's first line.
pub(super) fn body(part: &LexedPart, mut at: usize, indent: u8) -> Option<Body> {
    let by_lines = part.syntax.blocks == Blocks::BracesAndLines;
    loop {
        let token = part.at(at);
        if part.is_end(at) || (token.first && by_lines && !continues(part, at, indent)) {
            return (by_lines && !is_unfinished(part, at))
                .then_some(Body { open: at, last: at - 1 });
        }
        if starts_statement(part, at, indent) {
            return None;
        }
        match token.tag {
            b'{' if !is_type_literal(part, at) => return Some(Body::braces(part, at)),
            b';' => return Some(Body { open: at, last: at }),
            b'=' => return Some(Body { open: at, last: expression(part, at + 1, indent)? }),
            b':' if part.at(at + 1).first && part.syntax.has(Form::OptionalBrackets) => {
                return Some(Body { open: at, last: expression(part, at + 1, indent)? });
            }
            b'<' => at = part.after_angles(at).max(at + 1) - 1,
            b',' if part.syntax.has(Form::Script) && !follows_supertype(part, at) => {
                return Some(Body { open: at, last: at - 1 });
            }
            UNMATCHED | UNREADABLE => return None,
            _ => {}
        }
        at = part.next(at);
    }
}

/// The last token of the expression or type that starts at `from`.
pub(super) fn expression(part: &LexedPart, from: usize, indent: u8) -> Option<usize> {
    // The next member follows a body that is not written yet.
    let start = part.at(from);
    if start.indent <= indent && start.line > part.at(from - 1).last_line() + 1 {
        return None;
    }
    statement(part, from, indent)
}

/// The last token of the statement that `at` is in or follows.
pub(super) fn statement(part: &LexedPart, mut at: usize, indent: u8) -> Option<usize> {
    let by_lines = match part.syntax.blocks {
        Blocks::Indentation | Blocks::End => return super::indented::statement(part, at, indent),
        blocks => blocks == Blocks::BracesAndLines,
    };
    loop {
        let token = part.at(at);
        let ends = match token.tag {
            b';' if !(token.first && by_lines) => return Some(at),
            b';' => true,
            UNMATCHED | UNREADABLE => return None,
            b',' => part.syntax.has(Form::Script),
            _ => part.is_end(at) || (token.first && by_lines && !continues(part, at, indent)),
        };
        if ends {
            return (by_lines && !is_unfinished(part, at)).then_some(at - 1);
        }
        if starts_statement(part, at, indent) {
            return None;
        }
        // `a < b` has spaces, and `A<B, C>` has none.
        if token.tag == b'<' && (part.is_joined(at) || part.tag(at - 1) != WORD) {
            at = part.after_angles(at).max(at + 1) - 1;
        }
        at = part.next(at);
    }
}

/// The last token before the next comma, or before the end of the list that `at` is in.
pub(super) fn list_item(part: &LexedPart, mut at: usize) -> usize {
    while !part.is_end(at) && part.tag(at) != b',' {
        at = part.next(at);
    }
    at - 1
}

/// The line on which a definition ends. Where indentation makes blocks, comments can be the last.
pub(super) fn last_line(part: &LexedPart, first: usize, last: usize) -> u32 {
    let mut line = part.at(last).last_line();
    if part.syntax.blocks == Blocks::Indentation {
        let next_code = part.tokens.get(last + 1).map_or(u32::MAX, |token| token.line);
        let after = part.comments.partition_point(|comment| comment.line <= line);
        for comment in &part.comments[after..] {
            if comment.line >= next_code || comment.indent <= part.at(first).indent {
                break;
            }
            line = comment.line;
        }
    }
    line
}

/// Whether indentation agrees that the definition at `at` ends with this body. Where a bracket is
/// missing, that is the only evidence.
pub(super) fn is_well_indented(part: &LexedPart, at: usize, body: Body) -> bool {
    let indent = part.at(at).indent;
    let (last, next) = (part.at(body.last), part.at(body.last + 1));
    if part.syntax.blocks == Blocks::Indentation {
        return !matches!(last.tag, b',' | UNMATCHED) && matches!(next.tag, WORD | b'@' | EDGE);
    }
    let is_left_open =
        next.first && (next.indent > indent || (next.indent == indent && next.tag == UNMATCHED));
    // Such a brace is more likely that of a namespace whose content is not indented.
    let stands_apart =
        part.syntax.has(Form::Prototypes) && last.line > part.at(body.last - 1).last_line() + 1;
    last.indent == indent && !is_left_open && !stands_apart
}

/// Whether the line that starts with this token goes on with the statement above.
pub(super) fn continues(part: &LexedPart, at: usize, indent: u8) -> bool {
    let token = part.at(at);
    token.indent > indent
        || matches!(token.tag, b'{' | b'.' | b'?' | b':' | b'|' | b'&' | b'=' | ARROW | THIN_ARROW)
        || matches!(token.role, Role::Continues | Role::BeforeType)
        || is_unfinished(part, at)
}

/// Whether the token before this one needs something after it.
fn is_unfinished(part: &LexedPart, at: usize) -> bool {
    matches!(part.tag(at - 1), b'=' | b',' | b':' | b'.' | b'|' | b'&' | ARROW | THIN_ARROW)
}

/// Whether another definition or variable starts here, which shows that this one was not finished.
fn starts_statement(part: &LexedPart, at: usize, indent: u8) -> bool {
    let token = part.at(at);
    if !token.first || token.indent > indent {
        return false;
    }
    let keyword = super::start::after_modifiers(part, at);
    matches!(part.role(keyword), Role::Defines(_) | Role::Alias | Role::Variable)
}

pub(super) fn is_type_literal(part: &LexedPart, at: usize) -> bool {
    let before = part.at(at - 1);
    let after_operator = matches!(before.tag, b':' | b'|' | b'&' | b'?' | ARROW);
    // As in Zig's `union(enum) {`.
    let has_tag = before.tag == b')'
        && part.role(part.link(at - 1).saturating_sub(1)) == Role::BeforeType
        && part.syntax.has(Form::TypeValues);
    has_tag || before.role == Role::BeforeType || (after_operator && part.syntax.has(Form::Script))
}

/// Whether this token follows a type in a list such as `extends A` or `implements A, B`.
pub(super) fn follows_supertype(part: &LexedPart, mut at: usize) -> bool {
    loop {
        at = part.before_angles(part.previous(at));
        if part.role(at) != Role::Name {
            return matches!(part.bytes(at), b"extends" | b"implements");
        }
        // A line that starts with a name does not go on with the line above, unless that is unfinished.
        if part.at(at).first
            && !is_unfinished(part, at.max(1))
            && part.role(at.max(1) - 1) != Role::BeforeType
        {
            return false;
        }
        let is_mixin = part.tag(at) == b'(' && part.role(at - 1) == Role::Name;
        if !matches!(part.tag(at), WORD | b'.' | b',') && !is_mixin {
            return false;
        }
    }
}
