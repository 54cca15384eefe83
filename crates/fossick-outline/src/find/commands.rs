//! The functions of a shell. Its round brackets have the tags `<` and `>`, and are not linked.

use super::end::Body;
use super::{Head, indented};
use crate::Kind;
use crate::token::{Source, WORD};

/// `name() {`
pub(super) fn function(source: &Source, at: usize) -> Option<Head> {
    if !has_parameters(source, at) || !starts_command(source, at) {
        return None;
    }
    with_body(source, at, at + 3)
}

/// `function name {`
pub(super) fn after_keyword(source: &Source, keyword: usize) -> Option<Head> {
    let at = keyword + 1;
    if !starts_command(source, keyword) {
        return None;
    }
    with_body(source, at, if has_parameters(source, at) { at + 3 } else { at + 1 })
}

fn has_parameters(source: &Source, name: usize) -> bool {
    source.bytes(name + 1) == b"(" && source.bytes(name + 2) == b")"
}

fn starts_command(source: &Source, at: usize) -> bool {
    source.at(at).first
        || matches!(source.bytes(at - 1), b";" | b"&" | b"|" | b"{" | b"then" | b"else" | b"do")
}

fn with_body(source: &Source, name: usize, open: usize) -> Option<Head> {
    let body = match source.bytes(open) {
        _ if source.tag(open) == b'{' => Body::braces(source, open),
        b"(" => {
            let after = indented::after_block(source, open + 1, source.at(name).indent)?;
            let last = [after, after - 1].into_iter().find(|&at| source.bytes(at) == b")")?;
            Body { open, last }
        }
        _ => return None,
    };
    (source.tag(name) == WORD).then(|| Head::new(source, Kind::Function, name, body))
}
