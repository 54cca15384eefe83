//! Replaces each lone half of a surrogate pair in a server's JSON with U+FFFD.
//!
//! JavaScript writes one whenever it cuts a string inside an emoji. rmcp would drop the whole
//! message, and leave its request to time out.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

/// The length of `\ud83d`.
const ESCAPE_BYTES: usize = 6;

pub(super) struct SurrogateFilter<R> {
    json: R,
    buffer: Vec<u8>,
    /// How much of `buffer` can be passed on.
    checked: usize,
}

impl<R> SurrogateFilter<R> {
    pub(super) fn new(json: R) -> Self {
        Self { json, buffer: Vec::new(), checked: 0 }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for SurrogateFilter<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { json, buffer, checked } = self.get_mut();
        while *checked == 0 {
            let mut chunk = ReadBuf::new(out.initialize_unfilled());
            ready!(Pin::new(&mut *json).poll_read(context, &mut chunk))?;
            if chunk.filled().is_empty() {
                *checked = buffer.len();
                break;
            }
            buffer.extend_from_slice(chunk.filled());
            *checked = replace_lone_surrogates(buffer);
        }
        let length = out.remaining().min(*checked);
        out.put_slice(buffer.drain(..length).as_slice());
        *checked -= length;
        Poll::Ready(Ok(()))
    }
}

/// Returns how many bytes are checked. It stops at an escape that cannot be judged without more input.
fn replace_lone_surrogates(json: &mut [u8]) -> usize {
    let mut at = 0;
    while let Some(plain) = json[at..].iter().position(|&byte| byte == b'\\') {
        at += plain;
        let rest = &mut json[at..];
        if rest.len() < 2 * ESCAPE_BYTES && !rest.contains(&b'\n') {
            return at;
        }
        at += match (code_unit(rest), rest.get(ESCAPE_BYTES..).and_then(code_unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE_BYTES,
            (Some(0xD800..=0xDFFF), _) => {
                rest[..ESCAPE_BYTES].copy_from_slice(br"\ufffd");
                ESCAPE_BYTES
            }
            // Its second byte may be another backslash, which starts nothing.
            _ => 2,
        };
    }
    json.len()
}

fn code_unit(json: &[u8]) -> Option<u16> {
    let digits = json.get(..ESCAPE_BYTES)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    #[tokio::test]
    async fn only_halves_are_replaced_wherever_a_read_ends() {
        let given = r#""\ud83d\ude00 \ud83d\ud83d\ude00 \uDE00 \\ud83d \u00e9 \ud83d""#;
        let wanted = r#""\ud83d\ude00 \ufffd\ud83d\ude00 \ufffd \\ud83d \u00e9 \ufffd""#;
        let (given, wanted) = (format!("{given}\n\\u"), format!("{wanted}\n\\u"));
        for split in 0..given.len() {
            let (start, end) = given.as_bytes().split_at(split);
            let mut filtered = String::new();
            SurrogateFilter::new(start.chain(end)).read_to_string(&mut filtered).await.unwrap();
            assert_eq!(filtered, wanted, "{split}");
        }
    }
}
