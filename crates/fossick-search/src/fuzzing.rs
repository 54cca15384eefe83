//! What each shortcut promises, as checks that a property test and a fuzz target share.

use std::io::{Seek, Write};

use fossick_text::Encoding;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{SearcherBuilder, sinks};

use crate::exec::{Semaphore, Stop};
use crate::index::{Query, checks};
use crate::pattern::{Matchers, Regex};
use crate::request::{Case, Grep};
use crate::text::{Advance, Text};

/// Panics if the index rules out a file that holds `bytes`, though it has a match. Says whether there
/// is a match that the index could have missed. Each line is a piece, as in a file of long lines.
pub fn check_index(request: &Grep, bytes: &[u8], mut file: &std::fs::File) -> bool {
    let Ok(regex) = Regex::compile(request, &Semaphore::new(1), &Stop::never()) else {
        return false;
    };
    let Some(query) = Query::new(&regex) else { return false };
    file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(bytes)).unwrap();
    let mut text = Text::open(
        file.try_clone().unwrap(),
        false,
        crate::text::Decoding::new(Encoding::UTF_8, None),
        Vec::new(),
    )
    .unwrap();
    let mut decoded = Vec::new();
    while text.advance(false, &Stop::never()).unwrap() == Advance::Block {
        decoded.extend_from_slice(text.block());
    }
    let is_crlf = |at: &usize| decoded[*at..].starts_with(b"\r\n");
    let twin: Vec<_> = (0..decoded.len()).filter(|at| !is_crlf(at)).map(|at| decoded[at]).collect();
    let mut matchers = Matchers::default();
    let is_match = |text: &Vec<u8>| matchers.for_text(&regex, text).is_match(text) == Ok(true);
    let matches = [&decoded, &twin].into_iter().any(is_match);
    let pieces: Vec<_> = decoded.split_inclusive(|&byte| byte == b'\n').collect();
    assert!(!(matches && checks::rules_out(&query, &pieces)), "{request:?} {:?}", regex.literals);
    matches
}

/// Panics if reading a stored index does, whatever is in it: `bytes` as a whole file, and `blocks`
/// and `header` in a file whose checksums are right.
pub fn check_stored_index(pattern: &str, bytes: &[u8], blocks: &[(u64, &[u8])], header: &[u8]) {
    let regex = Regex::compile(&Grep::new(pattern), &Semaphore::new(1), &Stop::never());
    if let Some(query) = regex.ok().as_ref().and_then(Query::new) {
        checks::read_anything(&query, bytes, blocks, header);
    }
}

/// Panics if the matcher that is chosen for one of `texts` finds other matches than grep-regex does
/// by itself, or if the line filter rules out a line that matches. Returns the number of matching
/// lines, and of bytes that were ruled out.
pub fn check_regex(request: &Grep, texts: &[&[u8]]) -> (usize, usize) {
    let Ok(regex) = Regex::compile(request, &Semaphore::new(1), &Stop::never()) else {
        return (0, 0);
    };
    if regex.has_explicit_cr {
        return (0, 0);
    }
    let plain = RegexMatcherBuilder::new()
        .multi_line(true)
        .case_insensitive(request.case == Case::Insensitive)
        .dot_matches_new_line(request.multiline && request.dot_all)
        .fixed_strings(request.literal)
        .word(request.word)
        .line_terminator(if regex.spans_lines { None } else { Some(b'\n') })
        .build_many(&request.patterns)
        .expect("what grep-regex refuses is refused before any text is read");

    let (mut matchers, mut matched, mut ruled_out) = (Matchers::default(), 0, 0);
    for &text in texts {
        let chosen = matchers.for_text(&regex, text);
        let case = format!("{:?} in b\"{}\"", request.patterns, text.escape_ascii());
        assert_eq!(all_matches(chosen, text), all_matches(&plain, text), "{case}");
        let lines = matching_lines(&plain, text);
        assert_eq!(matching_lines(chosen, text), lines, "{case}");
        matched += lines.len();

        let Some(filter) = regex.line_filter() else { continue };
        let mut filtered = Vec::new();
        ruled_out += text.len();
        for candidates in filter.candidates(text) {
            let lines_before = fossick_text::count_line_ends(&text[..candidates.start]);
            ruled_out -= candidates.len();
            let found = matching_lines(chosen, &text[candidates]);
            filtered.extend(found.iter().map(|number| lines_before + number));
        }
        assert_eq!(filtered, lines, "{case}");
    }
    (matched, ruled_out)
}

fn all_matches(matcher: &RegexMatcher, text: &[u8]) -> Vec<grep_matcher::Match> {
    let mut matches = Vec::new();
    let _ = matcher.find_iter(text, |found| {
        matches.push(found);
        true
    });
    matches
}

fn matching_lines(matcher: &RegexMatcher, text: &[u8]) -> Vec<u64> {
    let mut numbers = Vec::new();
    let sink = sinks::Bytes(|number, line: &[u8]| {
        if matches_alone(matcher, line) {
            numbers.push(number);
        }
        Ok(true)
    });
    SearcherBuilder::new().bom_sniffing(false).build().search_slice(matcher, text, sink).unwrap();
    numbers
}

/// Whether `line`, which grep-searcher has found, also matches with no line before it.
///
/// If a line starts with a stray UTF-8 continuation byte, a word boundary after that byte looks past
/// it at the LF. A search does not use the line filter near such a line.
fn matches_alone(matcher: &RegexMatcher, line: &[u8]) -> bool {
    !matches!(line.first(), Some(0x80..=0xBF))
        || matcher.is_match(line.strip_suffix(b"\n").unwrap_or(line)) == Ok(true)
}
