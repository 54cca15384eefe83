//! Choosing an encoding, by a BOM or by a label.

use std::borrow::Cow;
use std::fmt;

use crate::decoder::decode_utf32;

/// An encoding of the WHATWG standard, or UTF-32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) Family);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Whatwg(&'static encoding_rs::Encoding),
    Utf32 { big_endian: bool },
}

impl Encoding {
    /// The default.
    pub const UTF_8: Self = Self(Family::Whatwg(&encoding_rs::UTF_8_INIT));
    pub(crate) const UTF_16LE: Self = Self(Family::Whatwg(&encoding_rs::UTF_16LE_INIT));
    pub(crate) const UTF_16BE: Self = Self(Family::Whatwg(&encoding_rs::UTF_16BE_INIT));
    const UTF_32LE: Self = Self(Family::Utf32 { big_endian: false });
    const UTF_32BE: Self = Self(Family::Utf32 { big_endian: true });

    /// Looks up a WHATWG label such as `latin1`, or `utf-32le` or `utf-32be`.
    pub fn for_label(label: &str) -> Result<Self, UnknownEncoding> {
        if let Some(encoding) = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
            return Ok(Self(Family::Whatwg(encoding)));
        }
        match label.trim().to_ascii_lowercase().as_str() {
            "utf-32" | "utf-32le" => Ok(Self::UTF_32LE),
            "utf-32be" => Ok(Self::UTF_32BE),
            _ => Err(UnknownEncoding(label.to_owned())),
        }
    }

    /// The encoding of a file that starts with `head`, and the length of its BOM. A BOM overrides
    /// `fallback`.
    #[inline]
    pub fn select(head: &[u8], fallback: Self) -> (Self, usize) {
        match head {
            [0xef, 0xbb, 0xbf, ..] => (Self::UTF_8, 3),
            [0xff, 0xfe, 0, 0, ..] => (Self::UTF_32LE, 4),
            [0, 0, 0xfe, 0xff, ..] => (Self::UTF_32BE, 4),
            [0xff, 0xfe, ..] => (Self::UTF_16LE, 2),
            [0xfe, 0xff, ..] => (Self::UTF_16BE, 2),
            _ => (fallback, 0),
        }
    }

    /// Such as `UTF-8`. It is also a label.
    pub fn name(self) -> &'static str {
        match self.0 {
            Family::Whatwg(encoding) => encoding.name(),
            Family::Utf32 { big_endian: false } => "UTF-32LE",
            Family::Utf32 { big_endian: true } => "UTF-32BE",
        }
    }

    /// Decodes `bytes`, which have no BOM, and says whether some were invalid and became U+FFFD.
    /// Valid UTF-8 is not copied.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        match self.0 {
            Family::Whatwg(encoding) => encoding.decode_without_bom_handling(bytes),
            Family::Utf32 { big_endian } => {
                let mut text = String::new();
                let met_invalid = decode_utf32(bytes, big_endian, &mut text);
                (text.into(), met_invalid)
            }
        }
    }
}

/// The text of a whole file. A BOM selects the encoding and is dropped; without one, the encoding
/// is `fallback`. Invalid bytes become U+FFFD.
///
/// ```
/// # use fossick_text::{Encoding, decode_file};
/// assert_eq!(decode_file(b"\xff\xfeo\0k\0", Encoding::UTF_8), "ok");
/// assert_eq!(decode_file(b"ok\xff", Encoding::UTF_8), "ok\u{fffd}");
/// ```
pub fn decode_file(bytes: &[u8], fallback: Encoding) -> Cow<'_, str> {
    let (encoding, bom_length) = Encoding::select(bytes, fallback);
    encoding.decode(&bytes[bom_length..]).0
}

/// A label that names no encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEncoding(String);

impl fmt::Display for UnknownEncoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown encoding `{}`: give a WHATWG label, such as latin1 or shift_jis", self.0)
    }
}

impl std::error::Error for UnknownEncoding {}
