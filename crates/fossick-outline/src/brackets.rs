//! Gives each bracket its partner.

use crate::syntax::{Form, Syntax};
use crate::token::{Token, UNMATCHED, WORD};

/// Links the brackets, and says whether they balance. If they do not, indentation decides which
/// belong together.
pub(crate) fn link(tokens: &mut [Token], syntax: &Syntax) -> bool {
    if syntax.has(Form::Commands) {
        // In a shell, `)` also ends a pattern, and `[` is a command.
        for token in tokens.iter_mut() {
            token.tag = match token.tag {
                b'(' | b'[' => b'<',
                b')' | b']' => b'>',
                tag => tag,
            };
        }
    }
    let balanced = link_by_nesting(tokens);
    if !balanced {
        link_by_indentation(tokens);
    }
    balanced
}

pub(crate) fn closer_of(opener: u8) -> u8 {
    match opener {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        other => other,
    }
}

fn link_by_nesting(tokens: &mut [Token]) -> bool {
    let mut open = Vec::new();
    for at in 0..tokens.len() {
        match tokens[at].tag {
            b'(' | b'[' | b'{' => open.push(at),
            tag @ (b')' | b']' | b'}') => match open.pop() {
                Some(opener) if closer_of(tokens[opener].tag) == tag => pair(tokens, opener, at),
                _ => return false,
            },
            _ => {}
        }
    }
    open.is_empty()
}

/// A bracket holds only lines that are indented further than its statement. A closer that starts
/// a line is indented as that statement is.
fn link_by_indentation(tokens: &mut [Token]) {
    let mut open: Vec<(usize, u8)> = Vec::new();
    let mut indent = 0;
    for at in 0..tokens.len() {
        let token = tokens[at];
        let closes = matches!(token.tag, b')' | b']' | b'}');
        if token.first && !is_label(tokens, at) {
            indent = token.indent;
            while let Some(&(opener, outer)) = open.last() {
                let fits = outer == indent && closer_of(tokens[opener].tag) == token.tag;
                if outer < indent || fits {
                    break;
                }
                unmatch(tokens, opener, at - 1);
                open.pop();
            }
        }
        if matches!(token.tag, b'(' | b'[' | b'{') {
            open.push((at, indent));
        } else if closes {
            let partner = open.pop_if(|&mut (opener, outer)| {
                // A brace at the end of a line is closed by one at the start of a line.
                let is_block = token.tag == b'}' && tokens[opener + 1].first;
                let aligned = outer == indent || !(token.first || is_block);
                aligned && closer_of(tokens[opener].tag) == token.tag && (token.first || !is_block)
            });
            match partner {
                Some((opener, outer)) => {
                    pair(tokens, opener, at);
                    indent = outer;
                }
                None => unmatch(tokens, at, at),
            }
        }
    }
    for (opener, _) in open {
        unmatch(tokens, opener, tokens.len() - 1);
    }
}

/// Labels such as `public:` stand further left than their block.
fn is_label(tokens: &[Token], at: usize) -> bool {
    matches!(&tokens[at..], [name, colon, next, ..] if name.tag == WORD && colon.tag == b':' && next.first)
}

fn pair(tokens: &mut [Token], opener: usize, closer: usize) {
    tokens[opener].link = closer as u32;
    tokens[closer].link = opener as u32;
}

fn unmatch(tokens: &mut [Token], at: usize, last: usize) {
    tokens[at].tag = UNMATCHED;
    tokens[at].link = last as u32;
}
