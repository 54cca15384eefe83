//! Telling formats apart by their first bytes. Whether the rest is sound is for each reader to say.

use std::path::Path;

use fossick_text::{Encoding, decode_file, is_binary_file};
use memchr::memmem;

use crate::{Error, ErrorKind, Kind};

/// PDF viewers accept this much junk before the header.
const PDF_HEADER_SLACK: usize = 1024;

#[derive(Debug)]
pub(crate) enum Signature {
    Text,
    Binary,
    Image,
    Pdf {
        /// Neither its name nor its bytes rule out a text that quotes a PDF. Only loading it tells.
        may_be_text: bool,
    },
    Zip,
    /// The container of old Office files, and of new ones that have a password.
    CompoundFile,
    Notebook,
}

impl Signature {
    /// Whether the file may be a document. Only a zip archive's directory tells if it is one.
    pub(crate) fn may_be_document(&self) -> bool {
        matches!(self, Self::Pdf { .. } | Self::Zip | Self::Notebook)
    }
}

pub(crate) fn sniff(head: &[u8], name: &Path, encoding: Encoding) -> Signature {
    if is_image(head) {
        return Signature::Image;
    }
    let is_named_as_document = Kind::of_document_name(name).is_some();
    if is_pdf(head) && (is_named_as_document || has_pdf_body(head)) {
        let has_other_extension = name.extension().is_some() && !is_named_as_document;
        return Signature::Pdf { may_be_text: has_other_extension && is_plain_text(head) };
    }
    if head.starts_with(b"PK\x03\x04") && (is_named_as_document || !is_plain_text(head)) {
        return Signature::Zip;
    }
    if head.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1") {
        return Signature::CompoundFile;
    }
    if is_binary_file(head, encoding) {
        Signature::Binary
    } else if is_notebook(head, name, encoding) {
        Signature::Notebook
    } else {
        Signature::Text
    }
}

/// Whether `head` is UTF-8 with no NUL, as no archive is, and hardly any PDF.
/// It may end inside a character.
fn is_plain_text(head: &[u8]) -> bool {
    !head.contains(&0) && str::from_utf8(head).err().is_none_or(|it| it.error_len().is_none())
}

fn is_notebook(head: &[u8], name: &Path, encoding: Encoding) -> bool {
    Kind::of_document_name(name) == Some(Kind::Notebook)
        && decode_file(head, encoding).trim_ascii_start().starts_with('{')
}

/// `BM`, `GIF89a` and `RIFF` can also begin a sentence in any encoding, so those need more evidence.
fn is_image(head: &[u8]) -> bool {
    match head {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'I', b'I', 42 | 43, 0, ..]
        | [b'M', b'M', 0, 42 | 43, ..] => true,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]
        | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => head.contains(&0),
        [b'B', b'M', ..] => {
            matches!(head.get(14..18), Some([12 | 40 | 52 | 56 | 64 | 108 | 124, 0, 0, 0]))
        }
        // An icon's mark is weak, so its first picture must also lie past its directory.
        [0, 0, 1, 0, count @ 1..=u8::MAX, 0, entry @ ..] => match entry.get(12..16) {
            Some(&[low, middle, high, 0]) => {
                u32::from_le_bytes([low, middle, high, 0]) >= 6 + 16 * u32::from(*count)
            }
            _ => false,
        },
        _ => false,
    }
}

/// Source code mentions `%PDF-` too, so a late header counts only in a file that is not text.
fn is_pdf(head: &[u8]) -> bool {
    let start = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    let has_late_header =
        || memmem::find(&head[..head.len().min(PDF_HEADER_SLACK)], b"\n%PDF-").is_some();
    start.starts_with(b"%PDF-") || (has_late_header() && head.contains(&0))
}

/// Whether more than a header speaks for a PDF: an object, their table, or a byte that no text has.
fn has_pdf_body(head: &[u8]) -> bool {
    [" 0 obj", "\nxref", "\0"].iter().any(|mark| memmem::find(head, mark.as_bytes()).is_some())
}

pub(crate) fn refuse_compound_file(head: &[u8]) -> Error {
    let stream_name: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
    if memmem::find(head, &stream_name).is_some() {
        ErrorKind::Encrypted.because("the Office file is encrypted and needs a password")
    } else {
        ErrorKind::Unsupported.because(
            "this is a binary compound file, such as an old .doc, .xls or .ppt or an encrypted \
             Office file; only DOCX, XLSX and PPTX without a password are read",
        )
    }
}
