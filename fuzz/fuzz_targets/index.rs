//! For any regex, flags and bytes, the index never rules out a file that matches.
#![no_main]

use std::fs::File;
use std::sync::LazyLock;

use fossick_search::{Case, Grep};

static FILE: LazyLock<File> = LazyLock::new(|| tempfile::tempfile().unwrap());

libfuzzer_sys::fuzz_target!(|input: (u8, &str, &[u8])| {
    let (flags, pattern, bytes) = input;
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let case = [Case::Sensitive, Case::Insensitive, Case::Smart][usize::from(flags >> 6) % 3];
    let request = Grep {
        case,
        literal: flag(0),
        word: flag(1),
        multiline: flag(2),
        dot_all: flag(3),
        ..Grep::new(pattern)
    };
    // The pattern's own text makes a match likely.
    let text = [bytes, if flag(4) { pattern.as_bytes() } else { b"" }].concat();
    let utf16 = || {
        format!("\u{FEFF}{}", String::from_utf8_lossy(&text))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    fossick_search::fuzzing::check_index(&request, &if flag(5) { utf16() } else { text }, &FILE);
});
