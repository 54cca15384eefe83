//! What is said of a binary file whose format is not read.

use serde_json::json;

use crate::{Project, assert_says, data};

#[track_caller]
fn assert_named(bytes: &[u8], name: &str, advice: &str) {
    let result = Project::new("file", bytes).read(json!({}));
    assert_eq!(data(&result)["kind"], "binary");
    assert_says(&result, name);
    assert_says(&result, advice);
}

#[test]
fn a_format_that_is_not_read_is_named_with_advice() {
    let cases: [(&[u8], _, _); 12] = [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC", "PNG"),
        (b"\0\0\0\x18ftypavif\0\0\0\0mif1avif", "AVIF", "PNG"),
        (b"\xff\x0a", "JPEG XL", "PNG"),
        (b"\0\0\0\x0cjP  \r\n\x87\n\0\0\0\x14ftypjp2 ", "JPEG 2000", "PNG"),
        (b"8BPS\0\x01", "Photoshop", "PNG"),
        (b"\0\0\0\x18ftypisom\0\0\0\0isomiso2", "video (.mp4)", "ffmpeg"),
        (b"RIFF\0\0\0\0WAVE", "audio", "ffprobe"),
        (b"\x1f\x8b\x08", "compressed data (.gz)", "Decompress"),
        (b"7z\xbc\xaf\x27\x1c", "archive (.7z)", "unpack"),
        (b"SQLite format 3\0", "SQLite", "sqlite3"),
        (b"\x7fELF", "ELF", "source"),
        (b"PAR1", "Parquet", "script"),
    ];
    for (signature, name, advice) in cases {
        assert_named(&[signature, &[0; 100]].concat(), name, advice);
    }
}

#[cfg(feature = "office")]
#[test]
fn a_zip_that_is_no_office_file_is_named() {
    use std::io::{Cursor, Write};
    use zip::write::{SimpleFileOptions, ZipWriter};

    for (part, text, name, advice) in [
        ("mimetype", "application/vnd.oasis.opendocument.text", "OpenDocument", "soffice"),
        ("mimetype", "application/epub+zip", "EPUB", "Unzip"),
        ("a.txt", "kiwi", "ZIP", "unpack"),
    ] {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let stored =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(part, stored).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
        assert_named(zip.finish().unwrap().get_ref(), name, advice);
    }
}

#[test]
fn text_that_starts_like_a_signature_is_text() {
    for text in ["MZ is a code\n", "ID3 tags\n", "BZh\n", "8BPS\n", "PAR1,PAR2\n", "fLaC\n"] {
        let result = Project::new("file", text).read(json!({}));
        assert_eq!(result.text, format!("1→{}", text.trim_end()));
    }
}
