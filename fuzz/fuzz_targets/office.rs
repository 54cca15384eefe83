//! The parts of an office file, zipped here so that a mutation reaches the XML.
//!
//! Each part starts with a line `=== its/name`.
#![no_main]

use std::io::{Cursor, Write};

use fossick_fuzz::reading::{file, read_and_extract};
use zip::CompressionMethod::Stored;
use zip::write::{SimpleFileOptions, ZipWriter};

libfuzzer_sys::fuzz_target!(|parts: &[u8]| {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(Stored);
    let mut is_in_part = false;
    for line in parts.split_inclusive(|&byte| byte == b'\n') {
        if let Some(name) = line.strip_prefix(b"=== ") {
            // It fails for a name that is taken.
            is_in_part = zip.start_file(String::from_utf8_lossy(name).trim(), options).is_ok();
        } else if is_in_part {
            zip.write_all(line).unwrap();
        }
    }
    read_and_extract(&file(zip.finish().unwrap().get_ref()), "a");
});
