//! Telling text from binary data.

use crate::Encoding;

/// A NUL within this much decoded text makes a file binary.
pub const BINARY_PROBE_BYTES: usize = 8 << 10;
/// Enough of a file's start to fill the probe from UTF-32 with a BOM.
pub const HEAD_BYTES: usize = 4 * BINARY_PROBE_BYTES + 4;

/// Whether a file is binary, given the start of its decoded text.
#[inline]
pub fn is_binary(text: &[u8]) -> bool {
    memchr::memchr(0, &text[..text.len().min(BINARY_PROBE_BYTES)]).is_some()
}

/// [`is_binary`], given the first [`HEAD_BYTES`] of the file itself.
pub fn is_binary_file(head: &[u8], fallback: Encoding) -> bool {
    let (encoding, bom_length) = Encoding::select(head, fallback);
    let head = &head[bom_length..];
    if encoding == Encoding::UTF_8 {
        is_binary(head)
    } else {
        is_binary(encoding.decode(head).0.as_bytes())
    }
}

/// A private or an invalid character, as about one in eight is when other bytes are read as UTF-16.
fn is_junk(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}'..='\u{ffff}')
}

/// The form of UTF-16 in which a file that seems binary would be plausible text: free of control
/// characters, with some ASCII, and with nothing but real characters unless a quarter is ASCII. It is
/// for advice, never for decoding unasked.
pub fn guess_utf16(head: &[u8]) -> Option<Encoding> {
    [Encoding::UTF_16LE, Encoding::UTF_16BE].into_iter().find(|encoding| {
        let text = encoding.decode(head).0;
        let has_controls = text.contains(|c: char| c.is_control() && !"\t\n\r\x0c\x1b".contains(c));
        let ascii = text.bytes().filter(u8::is_ascii).count();
        // The head may end inside a character.
        let has_junk = text.trim_end_matches('\u{fffd}').contains(is_junk);
        !has_controls && ascii >= 2 && (!has_junk || ascii * 4 >= text.chars().count())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_is_guessed_in_any_script() {
        for text in ["low tide\n", "Прилив дважды накрывает отмели\n", "潮は一日に二度満ちる\r\n"]
        {
            let little = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
            let big = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
            assert!(guess_utf16(&little) == Some(Encoding::UTF_16LE), "{text}");
            assert!(guess_utf16(&big) == Some(Encoding::UTF_16BE), "{text}");
        }
        let noise = (1..2000_u32).flat_map(|it| it.wrapping_mul(0x9E37_79B1).to_le_bytes());
        assert!(guess_utf16(&Vec::from_iter(noise)).is_none());
    }
}
