//! The strings that a PDF holds for people to read, outside its pages' drawing.

use encoding_rs::Encoding;
use hayro::hayro_syntax::object::{Dict, Object, String as PdfString};

use super::too_large;
use crate::Error;

/// The text of a page's fields and annotations. One long string can be the text of them all.
const MAX_PAGE_BYTES: usize = 1 << 20;
/// A longer string is over that limit in any encoding, so the rest of it is not decoded.
const MAX_STRING_BYTES: usize = 4 * MAX_PAGE_BYTES;

/// PDFDocEncoding from 0x80 to 0xA0. Elsewhere it is Latin-1.
const HIGH_CHARACTERS: [char; 33] = [
    '•', '†', '‡', '…', '—', '–', 'ƒ', '⁄', '‹', '›', '−', '‰', '„', '“', '”', '‘', '’', '‚', '™',
    'ﬁ', 'ﬂ', 'Ł', 'Œ', 'Š', 'Ÿ', 'Ž', 'ı', 'ł', 'œ', 'š', 'ž', '\u{fffd}', '€',
];

pub(super) fn text(dict: &Dict<'_>, key: &str) -> Option<String> {
    dict.get::<PdfString<'_>>(key).map(|string| decode(&string))
}

pub(super) fn file_name(dict: &Dict<'_>, key: &str) -> Option<String> {
    file_name_of(dict.get(key)?)
}

/// A file is given by its name, or by a dictionary that has its name.
pub(super) fn file_name_of(file: Object<'_>) -> Option<String> {
    match file {
        Object::String(name) => Some(decode(&name)),
        Object::Dict(file) => text(&file, "UF").or_else(|| text(&file, "F")),
        _ => None,
    }
}

/// Lines end in `\n`, whichever way they did.
pub(super) fn decode(bytes: &[u8]) -> String {
    let bytes = &bytes[..bytes.len().min(MAX_STRING_BYTES)];
    let text: String = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(bytes).0.into_owned(),
        None => bytes.iter().map(|&byte| character(byte)).collect(),
    };
    text.trim_end_matches('\0').replace("\r\n", "\n").replace('\r', "\n")
}

fn character(byte: u8) -> char {
    match byte {
        0x80..=0xa0 => HIGH_CHARACTERS[usize::from(byte - 0x80)],
        _ => char::from(byte),
    }
}

pub(super) fn check_length(bytes: usize) -> Result<(), Error> {
    if bytes > MAX_PAGE_BYTES {
        let limit = MAX_PAGE_BYTES >> 20;
        return Err(too_large(format_args!("has over {limit} MiB of text in fields or comments")));
    }
    Ok(())
}

/// With each stretch of white space as one space.
pub(super) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
