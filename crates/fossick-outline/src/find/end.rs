//! Where a definition's body starts, and where it ends.

use crate::syntax::{Blocks, Form, Role};
use crate::token::{ARROW, EDGE, Source, THIN_ARROW, UNMATCHED, UNREADABLE, WORD};

#[derive(Clone, Copy)]
pub(super) struct Body {
    /// The token after the signature.
    pub open: usize,
    /// The last token of the definition.
    pub last: usize,
}

impl Body {
    pub(super) fn braces(source: &Source, open: usize) -> Self {
        Self { open, last: source.link(open) }
    }

    pub(super) fn is_braces(self, source: &Source) -> bool {
        source.tag(self.open) == b'{' && self.open < self.last
    }
}

/// Reads the rest of a signature, from `at`, and finds its body: braces, an expression, or nothing.
/// `indent` is that of the definition's first line.
pub(super) fn body(source: &Source, mut at: usize, indent: u8) -> Option<Body> {
    let by_lines = source.syntax.blocks == Blocks::BracesAndLines;
    loop {
        let token = source.at(at);
        if source.is_end(at) || (token.first && by_lines && !continues(source, at, indent)) {
            return (by_lines && !is_unfinished(source, at))
                .then_some(Body { open: at, last: at - 1 });
        }
        if starts_statement(source, at, indent) {
            return None;
        }
        match token.tag {
            b'{' if !is_type_literal(source, at) => return Some(Body::braces(source, at)),
            b';' => return Some(Body { open: at, last: at }),
            b'=' => return Some(Body { open: at, last: expression(source, at + 1, indent)? }),
            b'<' => at = source.after_angles(at).max(at + 1) - 1,
            b',' if source.syntax.has(Form::Script) && !follows_supertype(source, at) => {
                return Some(Body { open: at, last: at - 1 });
            }
            UNMATCHED | UNREADABLE => return None,
            _ => {}
        }
        at = source.next(at);
    }
}

/// The last token of the expression or type that starts at `from`.
pub(super) fn expression(source: &Source, from: usize, indent: u8) -> Option<usize> {
    let by_lines = source.syntax.blocks == Blocks::BracesAndLines;
    // The next member follows a body that is not written yet.
    let start = source.at(from);
    if start.indent <= indent && start.line > source.at(from - 1).last_line() + 1 {
        return None;
    }
    let mut at = from;
    loop {
        let token = source.at(at);
        let ends = match token.tag {
            b';' if !(token.first && by_lines) => return Some(at),
            b';' => true,
            UNMATCHED | UNREADABLE => return None,
            b',' => source.syntax.has(Form::Script),
            _ => source.is_end(at) || (token.first && by_lines && !continues(source, at, indent)),
        };
        if ends {
            return (by_lines && !is_unfinished(source, at)).then_some(at - 1);
        }
        if starts_statement(source, at, indent) {
            return None;
        }
        // `a < b` has spaces, and `A<B, C>` has none.
        if token.tag == b'<' && (source.is_joined(at) || source.tag(at - 1) != WORD) {
            at = source.after_angles(at).max(at + 1) - 1;
        }
        at = source.next(at);
    }
}

/// The line on which a definition ends. Where indentation makes blocks, comments can be the last.
pub(super) fn last_line(source: &Source, first: usize, last: usize) -> u32 {
    let mut line = source.at(last).last_line();
    if source.syntax.blocks == Blocks::Indentation {
        let next_code = source.tokens.get(last + 1).map_or(u32::MAX, |token| token.line);
        let after = source.comments.partition_point(|comment| comment.line <= line);
        for comment in &source.comments[after..] {
            if comment.line >= next_code || comment.indent <= source.at(first).indent {
                break;
            }
            line = comment.line;
        }
    }
    line
}

/// Whether indentation agrees that the definition at `at` ends with this body. Where a bracket is
/// missing, that is the only evidence.
pub(super) fn is_well_indented(source: &Source, at: usize, body: Body) -> bool {
    let indent = source.at(at).indent;
    let (last, next) = (source.at(body.last), source.at(body.last + 1));
    if source.syntax.blocks == Blocks::Indentation {
        return !matches!(last.tag, b',' | UNMATCHED) && matches!(next.tag, WORD | b'@' | EDGE);
    }
    let is_left_open =
        next.first && (next.indent > indent || (next.indent == indent && next.tag == UNMATCHED));
    // Such a brace is more likely that of a namespace whose content is not indented.
    let stands_apart =
        source.syntax.has(Form::Prototypes) && last.line > source.at(body.last - 1).last_line() + 1;
    last.indent == indent && !is_left_open && !stands_apart
}

/// Whether the line that starts with this token goes on with the statement above.
pub(super) fn continues(source: &Source, at: usize, indent: u8) -> bool {
    let token = source.at(at);
    token.indent > indent
        || matches!(token.tag, b'{' | b'.' | b'?' | b':' | b'|' | b'&' | b'=' | ARROW | THIN_ARROW)
        || matches!(token.role, Role::Continues | Role::BeforeType)
        || is_unfinished(source, at)
}

/// Whether the token before this one needs something after it.
fn is_unfinished(source: &Source, at: usize) -> bool {
    matches!(source.tag(at - 1), b'=' | b',' | b':' | b'.' | b'|' | b'&' | ARROW | THIN_ARROW)
}

/// Whether another definition or variable starts here, which shows that this one was not finished.
fn starts_statement(source: &Source, at: usize, indent: u8) -> bool {
    let token = source.at(at);
    if !token.first || token.indent > indent {
        return false;
    }
    let keyword = super::start::after_modifiers(source, at);
    matches!(source.role(keyword), Role::Defines(_) | Role::Alias | Role::Variable)
}

pub(super) fn is_type_literal(source: &Source, at: usize) -> bool {
    let before = source.at(at - 1);
    let after_operator = matches!(before.tag, b':' | b'|' | b'&' | b'?' | ARROW);
    before.role == Role::BeforeType || (after_operator && source.syntax.has(Form::Script))
}

/// Whether this token follows a type in a list such as `extends A` or `implements A, B`.
pub(super) fn follows_supertype(source: &Source, mut at: usize) -> bool {
    loop {
        at = source.before_angles(source.previous(at));
        if source.role(at) != Role::Name {
            return matches!(source.bytes(at), b"extends" | b"implements");
        }
        // A line that starts with a name does not go on with the line above, unless that is unfinished.
        if source.at(at).first
            && !is_unfinished(source, at.max(1))
            && source.role(at.max(1) - 1) != Role::BeforeType
        {
            return false;
        }
        let is_mixin = source.tag(at) == b'(' && source.role(at - 1) == Role::Name;
        if !matches!(source.tag(at), WORD | b'.' | b',') && !is_mixin {
            return false;
        }
    }
}
