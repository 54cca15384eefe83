//! Decoding a stream of bytes to UTF-8.

use std::io::{self, Read};

use encoding_rs::CoderResult;

use crate::Encoding;
use crate::encoding::Family;

/// One read of the source. It holds most files whole.
const BLOCK_BYTES: usize = 64 << 10;

/// Decodes a source that is positioned after its BOM. Invalid bytes become U+FFFD.
///
/// Take the text either through [`Read`], or without a copy through [`advance`](Self::advance)
/// and [`text`](Self::text).
pub struct Decoder<R> {
    source: R,
    state: State,
    block: Vec<u8>,
    /// The bytes at the start of `block` that began a UTF-32 character.
    carried: usize,
    text: String,
    /// How much of `text` has been taken through `Read`.
    taken: usize,
    at_end: bool,
    met_invalid: bool,
}

enum State {
    Whatwg(encoding_rs::Decoder),
    Utf32 { big_endian: bool },
}

impl<R: Read> Decoder<R> {
    /// Decodes `source` from `encoding`.
    pub fn new(source: R, encoding: Encoding) -> Self {
        let state = match encoding.0 {
            Family::Whatwg(encoding) => State::Whatwg(encoding.new_decoder_without_bom_handling()),
            Family::Utf32 { big_endian } => State::Utf32 { big_endian },
        };
        Self {
            source,
            state,
            block: vec![0; BLOCK_BYTES],
            carried: 0,
            text: String::new(),
            taken: 0,
            at_end: false,
            met_invalid: false,
        }
    }

    /// Decodes the next block. Returns false once the source has ended.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.text.clear();
        self.taken = 0;
        if self.at_end {
            return Ok(false);
        }
        let count = self.source.read(&mut self.block[self.carried..])?;
        self.at_end = count == 0;
        let mut bytes = &self.block[..self.carried + count];
        match &mut self.state {
            State::Whatwg(decoder) => loop {
                // The decoder writes only into spare capacity, and needs room for one character.
                self.text.reserve(bytes.len() + 4);
                let (result, used, invalid) =
                    decoder.decode_to_string(bytes, &mut self.text, self.at_end);
                self.met_invalid |= invalid;
                bytes = &bytes[used..];
                if result == CoderResult::InputEmpty {
                    break;
                }
            },
            State::Utf32 { big_endian } => {
                self.carried = if self.at_end { 0 } else { bytes.len() % 4 };
                let whole = bytes.len() - self.carried;
                self.met_invalid |= decode_utf32(&bytes[..whole], *big_endian, &mut self.text);
                self.block.copy_within(whole..whole + self.carried, 0);
            }
        }
        Ok(true)
    }

    /// The text of the current block. It may be empty.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether any bytes so far were invalid.
    pub fn met_invalid(&self) -> bool {
        self.met_invalid
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.text.len() {
            if !self.advance()? {
                return Ok(0);
            }
        }
        let count = (&self.text.as_bytes()[self.taken..]).read(buffer)?;
        self.taken += count;
        Ok(count)
    }
}

/// Appends to `text`, and says whether any bytes were invalid.
pub(crate) fn decode_utf32(bytes: &[u8], big_endian: bool, text: &mut String) -> bool {
    let (units, rest) = bytes.as_chunks();
    let mut met_invalid = false;
    for &unit in units {
        let code = if big_endian { u32::from_be_bytes(unit) } else { u32::from_le_bytes(unit) };
        let character = char::from_u32(code);
        met_invalid |= character.is_none();
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    if !rest.is_empty() {
        text.push(char::REPLACEMENT_CHARACTER);
        met_invalid = true;
    }
    met_invalid
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_may_be_split_between_reads() {
        let text = "a語🦀\n";
        let wide: Vec<u8> = text.chars().flat_map(|it| u32::from(it).to_be_bytes()).collect();
        let narrow: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (label, mut bytes) in [("utf-32be", wide), ("utf-16le", narrow)] {
            bytes.push(0);
            for split in 1..bytes.len() {
                let source = bytes[..split].chain(&bytes[split..]);
                let mut decoder = Decoder::new(source, Encoding::for_label(label).unwrap());
                let mut decoded = String::new();
                decoder.read_to_string(&mut decoded).unwrap();
                assert_eq!(decoded, format!("{text}\u{fffd}"), "{label} at {split}");
                assert!(decoder.met_invalid());
            }
        }
    }
}
