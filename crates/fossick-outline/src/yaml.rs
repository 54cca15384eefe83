//! The top two levels of keys in a YAML text. Indentation alone shows them.

use crate::list::{self, Found};
use crate::stop::{CHECK_INTERVAL, Stop};
use crate::{Kind, Outline};

/// One level of keys.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The indentation of its first line.
    indent: Option<usize>,
    /// The index of the key that the latest line belongs to.
    key: Option<usize>,
}

pub(crate) fn outline(text: &[u8], stop: &Stop) -> Outline {
    let mut outline = Outline::default();
    let mut levels = [Level::default(); 2];
    // Whether the latest top key has its value on the lines below.
    let mut has_block = false;
    // The first line of the comments directly above.
    let mut comments = None;
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    let mut start = 0;
    for (line, end) in (1..).zip(ends) {
        if (line as usize).is_multiple_of(CHECK_INTERVAL) && stop.check() {
            break;
        }
        let whole = text[start..end].trim_ascii_end();
        start = end + 1;
        let code = whole.trim_ascii_start();
        let indent = whole.len() - code.len();
        if code.starts_with(b"#") {
            comments.get_or_insert(line);
            continue;
        }
        let first = comments.take().unwrap_or(line);
        // A template's tags can stand at any indentation.
        if code.is_empty() || code.starts_with(b"{{") || code.starts_with(b"{%") {
            continue;
        }
        if matches!(whole, [b'-', b'-', b'-', ..] | [b'.', b'.', b'.'] | [b'%', ..]) {
            (levels, has_block) = Default::default();
            continue;
        }
        let is_top = indent <= *levels[0].indent.get_or_insert(indent);
        let is_second = !is_top && has_block && indent == *levels[1].indent.get_or_insert(indent);
        if (is_top || is_second)
            && let Some((name, value)) = split_key(code)
        {
            if is_top {
                (levels[1], has_block) = (Level::default(), is_block(value));
            }
            let found = Found {
                kind: Kind::Property,
                name,
                owner: b"",
                signature: code,
                start: first,
                line,
                end: line,
                parent: if is_top { None } else { levels[0].key },
                is_listed: true,
                is_callback: false,
            };
            levels[usize::from(is_second)].key = list::push(&mut outline, &found);
        } else if is_top && code.starts_with(b"-") {
            // The value is a list. Any other line there is the end of a quoted text.
            has_block = false;
        }
        for key in levels.iter().filter_map(|level| level.key) {
            outline.definitions[key].end = line.into();
        }
    }
    outline
}

/// The key that starts this line, without its quotes, and the text after its colon.
fn split_key(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let is_sign = |at: &usize| matches!(line[*at..], [b':'] | [b':', b' ' | b'\t', ..]);
    let (key, colon) = match line {
        [quote @ (b'"' | b'\''), rest @ ..] => {
            let length = memchr::memchr(*quote, rest)?;
            (&rest[..length], Some(length + 2).filter(is_sign)?)
        }
        [b'-' | b'?', b' ', ..] | [b'[' | b'{' | b'!' | b'|' | b'>', ..] => return None,
        _ => {
            let colon = memchr::memchr_iter(b':', line).find(is_sign)?;
            (line[..colon].trim_ascii_end(), colon)
        }
    };
    (!key.is_empty()).then(|| (key, &line[colon + 1..]))
}

/// Whether nothing but an anchor, a tag or a comment follows a key.
fn is_block(value: &[u8]) -> bool {
    let mut words = value.split(u8::is_ascii_whitespace).filter_map(<[u8]>::first);
    matches!(words.find(|first| !b"&!".contains(first)), None | Some(b'#'))
}
