//! Replaces each half of a surrogate pair in a server's JSON with U+FFFD.
//!
//! JavaScript writes one whenever it cuts a string inside an emoji. rmcp would drop the whole
//! message, and leave its request to time out.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

/// The length of `\ud83d`.
const ESCAPE: usize = 6;

pub(super) struct Mended<R> {
    json: R,
    held: Vec<u8>,
    /// How much of `held` can be passed on.
    settled: usize,
}

impl<R> Mended<R> {
    pub(super) fn new(json: R) -> Self {
        Self { json, held: Vec::new(), settled: 0 }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Mended<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        out: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { json, held, settled } = self.get_mut();
        while *settled == 0 {
            let mut chunk = ReadBuf::new(out.initialize_unfilled());
            ready!(Pin::new(&mut *json).poll_read(context, &mut chunk))?;
            if chunk.filled().is_empty() {
                *settled = held.len();
                break;
            }
            held.extend_from_slice(chunk.filled());
            *settled = mend(held);
        }
        let length = out.remaining().min(*settled);
        out.put_slice(held.drain(..length).as_slice());
        *settled -= length;
        Poll::Ready(Ok(()))
    }
}

/// Mends `json` up to the first escape that needs more input to judge, and says where that is.
fn mend(json: &mut [u8]) -> usize {
    let mut at = 0;
    while let Some(plain) = json[at..].iter().position(|&byte| byte == b'\\') {
        at += plain;
        let rest = &mut json[at..];
        if rest.len() < 2 * ESCAPE && !rest.contains(&b'\n') {
            return at;
        }
        at += match (code_unit(rest), rest.get(ESCAPE..).and_then(code_unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE,
            (Some(0xD800..=0xDFFF), _) => {
                rest[..ESCAPE].copy_from_slice(br"\ufffd");
                ESCAPE
            }
            // Its second byte may be another backslash, which starts nothing.
            _ => 2,
        };
    }
    json.len()
}

fn code_unit(json: &[u8]) -> Option<u16> {
    let digits = json.get(..ESCAPE)?.strip_prefix(br"\u")?;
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
            let mut mended = String::new();
            Mended::new(start.chain(end)).read_to_string(&mut mended).await.unwrap();
            assert_eq!(mended, wanted, "{split}");
        }
    }
}
