//! A definition's signature, as one line.

use std::ops::Range;

use crate::list::MAX_TEXT_BYTES;
use crate::syntax::Form;
use crate::token::{Define, LexedPart, TEXT};

/// Replaces `line` with the text of these tokens, without the comments between them.
pub(super) fn write(part: &LexedPart, tokens: Range<usize>, line: &mut Vec<u8>) {
    line.clear();
    let mut at = tokens.start;
    while at < tokens.end && line.len() <= MAX_TEXT_BYTES {
        let token = part.at(at);
        if token.first && matches!(token.tag, b')' | b']' | b'>') {
            line.pop_if(|last| *last == b',');
        } else if at > tokens.start && !part.is_joined(at) {
            let follows_opener = token.first && matches!(part.tag(at - 1), b'(' | b'[' | b'<');
            if !follows_opener {
                line.push(b' ');
            }
        }
        // The members of a struct in a typedef.
        if token.tag == b'{' && part.at(at + 1).first && part.syntax.has(Form::Prototypes) {
            line.extend_from_slice("{…}".as_bytes());
            at = part.link(at);
        } else {
            let bytes = part.bytes(at);
            line.extend_from_slice(&bytes[..bytes.len().min(2 * MAX_TEXT_BYTES)]);
        }
        at += 1;
    }
    line.pop_if(|last| *last == b',');
    // The signature of a test or a callback ends at its title, inside the call.
    if part.tag(at - 1) == TEXT && part.tag(at - 2) == b'(' {
        match part.tag(at) {
            b',' => line.extend_from_slice(", …)".as_bytes()),
            b')' => line.push(b')'),
            _ => {}
        }
    }
}

/// The first line of a `#define`.
pub(super) fn of_define<'a>(part: &LexedPart<'a>, define: &Define) -> &'a [u8] {
    let text = &part.text[define.start as usize..define.end as usize];
    let line = text[..memchr::memchr(b'\n', text).unwrap_or(text.len())].trim_ascii_end();
    line.strip_suffix(b"\\").unwrap_or(line).trim_ascii_end()
}
