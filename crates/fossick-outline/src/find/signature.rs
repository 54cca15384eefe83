//! A definition's signature, as one line.

use std::ops::Range;

use crate::list::MAX_TEXT_BYTES;
use crate::syntax::Form;
use crate::token::{Source, TEXT};

/// Replaces `line` with the text of these tokens, without the comments between them.
pub(super) fn write(source: &Source, tokens: Range<usize>, line: &mut Vec<u8>) {
    line.clear();
    let mut at = tokens.start;
    while at < tokens.end && line.len() <= MAX_TEXT_BYTES {
        let token = source.at(at);
        if token.first && matches!(token.tag, b')' | b']' | b'>') {
            line.pop_if(|last| *last == b',');
        } else if at > tokens.start && !source.is_joined(at) {
            let follows_opener = token.first && matches!(source.tag(at - 1), b'(' | b'[' | b'<');
            if !follows_opener {
                line.push(b' ');
            }
        }
        // The members of a struct in a typedef.
        if token.tag == b'{' && source.at(at + 1).first && source.syntax.has(Form::Prototypes) {
            line.extend_from_slice("{…}".as_bytes());
            at = source.link(at);
        } else {
            let bytes = source.bytes(at);
            line.extend_from_slice(&bytes[..bytes.len().min(2 * MAX_TEXT_BYTES)]);
        }
        at += 1;
    }
    line.pop_if(|last| *last == b',');
    // A test's signature ends at its title, inside the call.
    if source.tag(at - 1) == TEXT && source.tag(at) == b',' && source.tag(at - 2) == b'(' {
        line.extend_from_slice(", …)".as_bytes());
    }
}
