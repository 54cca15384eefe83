//! The filter's promise as one check, for a property test and a fuzz target to share.

use std::io::{Seek, Write};

use fossick_text::Encoding;
use grep_matcher::Matcher;

use crate::exec::{Semaphore, Stop};
use crate::index::{FilterBuilder, Probe};
use crate::pattern::Regex;
use crate::request::Grep;
use crate::text::{Advance, Text};

/// Panics if the filter of a file that holds `bytes` rules out a match that is there. Says whether
/// there is a match that a filter could have missed.
pub fn check_filter(request: &Grep, bytes: &[u8], mut file: &std::fs::File) -> bool {
    let Ok(regex) = Regex::compile(request, &Semaphore::new(1), &Stop::never()) else {
        return false;
    };
    let Some(probe) = Probe::new(&regex.literals) else { return false };
    file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(bytes)).unwrap();
    let mut text =
        Text::open(file.try_clone().unwrap(), false, Encoding::UTF_8, Vec::new()).unwrap();
    let (mut builder, mut decoded) = (FilterBuilder::default(), Vec::new());
    builder.begin(bytes.len() as u64);
    while text.advance(false, &Stop::never()).unwrap() == Advance::Block {
        builder.add(text.block()).unwrap();
        decoded.extend_from_slice(text.block());
    }
    let is_crlf = |at: &usize| decoded[*at..].starts_with(b"\r\n");
    let twin: Vec<_> = (0..decoded.len()).filter(|at| !is_crlf(at)).map(|at| decoded[at]).collect();
    let matches = [&decoded, &twin].iter().any(|text| regex.matcher.is_match(text) == Ok(true));
    assert!(!matches || probe.may_match(&builder.finish()), "{request:?} {:?}", regex.literals);
    matches
}
