//! The objects of a PDF, put together here so that a mutation leaves numbers and lengths right.
//!
//! A line `===` parts the objects, which are numbered from 1, the catalog first. In a stream, a
//! line `---` parts the entries of its dictionary from its data. Input that starts with `%PDF-` is
//! taken as the whole file.
#![no_main]

use std::io::Write;

use fossick_fuzz::reading::{Wanted, file, read, read_and_extract};
use fossick_read::Request;
use memchr::memmem;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = if input.starts_with(b"%PDF-") { file(input) } else { file(&assemble(input)) };
    read_and_extract(&file, "a.pdf");
    // Painting takes far longer than the rest, and most of it is not our code.
    if input.len().is_multiple_of(8) {
        read(&file, "a.pdf", &Request::default(), Wanted { first_line: 1, renders_pages: true });
    }
});

fn assemble(objects: &[u8]) -> Vec<u8> {
    let mut pdf = b"%PDF-1.7\n".to_vec();
    let mut rest = objects;
    let mut number = 0;
    while !rest.is_empty() {
        let object;
        (object, rest) = split_once(rest, b"\n===\n").unwrap_or((rest, &[]));
        number += 1;
        writeln!(pdf, "{number} 0 obj").unwrap();
        if let Some((entries, data)) = split_once(object, b"\n---\n") {
            let length = format!("/Length {}>>\nstream\n", data.len());
            pdf.extend([b"<<", entries, length.as_bytes(), data, b"\nendstream"].concat());
        } else {
            pdf.extend(object);
        }
        pdf.extend(b"\nendobj\n");
    }
    pdf.extend(b"trailer\n<</Root 1 0 R>>\n%%EOF\n");
    pdf
}

fn split_once<'a>(bytes: &'a [u8], separator: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = memmem::find(bytes, separator)?;
    Some((&bytes[..at], &bytes[at + separator.len()..]))
}
