//! The functions and variables of a shell. Its round brackets have the tags `<` and `>`, and are not linked.

use super::end::Body;
use super::{Head, indented, variables};
use crate::Kind;
use crate::token::{EDGE, LexedPart, WORD};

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

/// `name=value` and `declare -r name=(…)`.
pub(super) fn variable(part: &LexedPart, at: usize) -> Option<Head> {
    if part.tag(at + 1) != b'=' || !part.is_joined(at + 1) {
        return None;
    }
    let mut lead = at;
    while !part.at(lead).first && part.bytes(lead - 1).starts_with(b"-") {
        lead = part.previous(lead).max(1);
    }
    if !part.at(lead).first && part.is_one_of(lead - 1, "export readonly declare typeset") {
        lead -= 1;
    } else if lead < at {
        return None;
    }
    let is_name = part.bytes(at).iter().all(|&it| it.is_ascii_alphanumeric() || it == b'_');
    if !is_name || !starts_command(part, lead) {
        return None;
    }
    let (mut after, mut depth) = (at + 2, 0_usize);
    while depth > 0 || (part.is_joined(after) && part.tag(after) != b';') {
        match part.bytes(after) {
            _ if part.tag(after) == EDGE && depth > 0 => return None,
            _ if part.tag(after) == EDGE => break,
            b"(" => depth += 1,
            b")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        after = part.next(after);
    }
    // `name=value command` sets it only for that command.
    if lead == at && part.tag(after) == WORD && !part.at(after).first {
        return None;
    }
    variables::head(part, lead, vec![at], after - 1)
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
