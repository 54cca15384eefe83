//! What SQL's `CREATE` and `ALTER` statements name. Its keywords may be in any case.

use super::end::Body;
use super::{Head, unquoted};
use crate::Kind;
use crate::token::{LexedPart, TEXT, UNMATCHED, UNREADABLE, WORD};

const OBJECTS: [(Kind, &str); 5] = [
    (Kind::Struct, "table view"),
    (Kind::Function, "function procedure proc trigger aggregate"),
    (Kind::Type, "type domain"),
    (Kind::Module, "schema database package"),
    (Kind::Declaration, "index sequence policy rule extension"),
];

/// The most tokens before the kind of object, as in `CREATE OR REPLACE DEFINER=a@b VIEW`.
const MAX_OPTIONS: usize = 16;

pub(super) fn statement(part: &LexedPart, verb: usize) -> Option<Head> {
    if !part.at(verb).first && part.tag(verb - 1) != b';' {
        return None;
    }
    let last = last_token(part, verb)?;
    let (object, kind) = (verb + 1..last.min(verb + MAX_OPTIONS)).find_map(|at| {
        OBJECTS.iter().find(|(_, words)| is_one_of(part, at, words)).map(|it| (at, it.0))
    })?;
    let mut at = object + 1;
    while is_one_of(part, at, "if not exists only concurrently nonconcurrently body") {
        at = part.next(at);
    }
    // SQL Server quotes a name with square brackets.
    let inside = |at: usize| at + usize::from(part.tag(at) == b'[');
    let mut owner = 0..0;
    while part.tag(part.next(at)) == b'.' {
        owner = unquoted(part, inside(at));
        at = part.next(at) + 1;
    }
    if !matches!(part.tag(inside(at)), WORD | TEXT) || is_one_of(part, at, "on") {
        return None;
    }
    let mut open = part.next(at);
    if kind == Kind::Function && part.tag(open) == b'(' {
        open = part.next(open);
    }
    let kind = if is_one_of(part, verb, "alter") { Kind::Declaration } else { kind };
    let head = Head::new(part, kind, inside(at), Body { open: open.min(last + 1), last });
    Some(Head { owner, lead: verb, ..head })
}

/// The `;` outside any `BEGIN … END`, or else the last token before the next statement.
fn last_token(part: &LexedPart, verb: usize) -> Option<usize> {
    // A package holds statements with no `BEGIN` around them.
    let is_package = (verb + 1..=verb + 3).any(|at| is_one_of(part, at, "package"));
    let (mut at, mut depth) = (verb + 1, usize::from(is_package));
    loop {
        let token = part.at(at);
        let is_at_margin = token.first && token.indent <= part.at(verb).indent;
        let is_next =
            is_at_margin && (token.tag == b'/' || is_one_of(part, at, "create delimiter go"));
        match token.tag {
            UNMATCHED | UNREADABLE => return None,
            _ if is_next || part.is_end(at) => return Some(at - 1),
            b';' if depth == 0 => return Some(at),
            WORD if is_one_of(part, at, "begin case") => {
                let is_block =
                    !is_one_of(part, at - 1, "end") && !is_one_of(part, at + 1, "tran transaction");
                depth += usize::from(is_block);
            }
            WORD if is_one_of(part, at, "end")
                && !is_one_of(part, at + 1, "if loop while repeat") =>
            {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        at = part.next(at);
    }
}

fn is_one_of(part: &LexedPart, at: usize, words: &str) -> bool {
    let word = part.bytes(at);
    words.as_bytes().split(|&it| it == b' ').any(|it| it.eq_ignore_ascii_case(word))
}
