//! For any regex, flags and bytes, neither the ASCII matcher nor the line filter changes a match.
#![no_main]

use fossick_search::{Case, Grep};

libfuzzer_sys::fuzz_target!(|input: (u8, &str, &[u8])| {
    let (flags, pattern, bytes) = input;
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let request = Grep {
        case: if flag(0) { Case::Insensitive } else { Case::Sensitive },
        literal: flag(1) && flag(2),
        word: flag(3),
        multiline: flag(4),
        dot_all: flag(5),
        ..Grep::new(pattern)
    };
    // The pattern's own text makes a match likely, and the filter needs several lines to run.
    let text = [bytes, b"\n", pattern.as_bytes(), b"\r\n", bytes].concat().repeat(3);
    let ascii: Vec<u8> = text.iter().map(|byte| byte & 0x7F).collect();
    fossick_search::fuzzing::check_regex(&request, &[&ascii, &text]);
});
