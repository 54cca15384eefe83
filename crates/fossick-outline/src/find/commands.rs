//! The functions of a shell. Its round brackets have the tags `<` and `>`, and are not linked.

use super::end::Body;
use super::{Head, indented};
use crate::Kind;
use crate::token::{LexedPart, WORD};

/// `name() {`
pub(super) fn function(part: &LexedPart, at: usize) -> Option<Head> {
    if !has_parameters(part, at) || !starts_command(part, at) {
        return None;
    }
    with_body(part, at, at + 3)
}

/// `function name {`
pub(super) fn after_keyword(part: &LexedPart, keyword: usize) -> Option<Head> {
    let at = keyword + 1;
    if !starts_command(part, keyword) {
        return None;
    }
    with_body(part, at, if has_parameters(part, at) { at + 3 } else { at + 1 })
}

fn has_parameters(part: &LexedPart, name: usize) -> bool {
    part.bytes(name + 1) == b"(" && part.bytes(name + 2) == b")"
}

fn starts_command(part: &LexedPart, at: usize) -> bool {
    part.at(at).first
        || matches!(part.bytes(at - 1), b";" | b"&" | b"|" | b"{" | b"then" | b"else" | b"do")
}

fn with_body(part: &LexedPart, name: usize, open: usize) -> Option<Head> {
    let body = match part.bytes(open) {
        _ if part.tag(open) == b'{' => Body::braces(part, open),
        b"(" => {
            let after = indented::after_block(part, open + 1, part.at(name).indent)?;
            let last = [after, after - 1].into_iter().find(|&at| part.bytes(at) == b")")?;
            Body { open, last }
        }
        _ => return None,
    };
    (part.tag(name) == WORD).then(|| Head::new(part, Kind::Function, name, body))
}
