//! The index by itself: it never rules out a match, and no stored bytes can make it panic.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use proptest::prelude::*;
use proptest::sample::select;

use crate::{Case, Grep};

const PIECE: &str = r"(ab|abc|kelp|KELP|Sk|ſ|K|é|É|潮汐|_a| |\\n|\\r|\.|\\w|\\s|\[a-c\]|\[ks\]|\[\^a\]|\(\?-u:\\xE2\)|\\b|\$)";

fn regexes() -> impl Strategy<Value = String> {
    PIECE.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.concat()),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("(?:{a}|{b})")),
            1 => (inner.clone(), select(&["?", "*", "+", "{2}"][..])).prop_map(|(a, op)| format!("(?:{a}){op}")),
            1 => inner.prop_map(|a| format!("(?i:{a})")),
        ]
    })
}

/// A regex, with a text that is made from it, so that most cases have a match to miss.
fn matching_pairs() -> impl Strategy<Value = (String, Vec<u8>)> {
    (regexes(), any::<bool>()).prop_flat_map(|(regex, folds)| {
        let sample = format!(
            "{}{}",
            if folds { "(?i)" } else { "" },
            regex.replace(r"\b", "").replace('$', "")
        );
        (Just(regex), prop::string::bytes_regex(&sample).unwrap())
    })
}

#[test]
fn the_index_never_rules_out_a_file_that_matches() {
    let (file, matched) = (tempfile::tempfile().unwrap(), AtomicUsize::new(0));
    let cases = select(&[Case::Sensitive, Case::Insensitive, Case::Smart][..]);
    let strategy = (matching_pairs(), cases, any::<[bool; 3]>(), 0..4);
    let mut runner = proptest::test_runner::TestRunner::new(super::seeded(300));
    let outcome =
        runner.run(&strategy, |((regex, text), case, [multiline, dot_all, word], saved)| {
            let lossy = String::from_utf8_lossy(&text);
            let bytes = match saved {
                0 => lossy.replace('\n', "\r\n").into(),
                1 => format!("\u{FEFF}{lossy}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => text,
            };
            let request =
                Grep { case, multiline, dot_all, word: word && dot_all, ..Grep::new(regex) };
            matched.fetch_add(
                usize::from(crate::fuzzing::check_index(&request, &bytes, &file)),
                SeqCst,
            );
            Ok(())
        });
    outcome.unwrap();
    assert!(matched.into_inner() > 50);
}

proptest! {
    #![proptest_config(super::seeded(300))]

    #[test]
    fn no_stored_bytes_make_the_reader_panic(
        bytes in prop::collection::vec(any::<u8>(), 0..64),
        blocks in prop::collection::vec((0..4_u64, prop::collection::vec(small_bytes(), 0..24)), 0..3),
        ids in prop::collection::vec(0..4_u8, 0..70),
    ) {
        let blocks: Vec<_> = blocks.iter().map(|(key, block)| (*key, &block[..])).collect();
        let header = [vec![ids.len() as u8], ids].concat();
        crate::fuzzing::check_stored_index("aaa|aaab", &bytes, &blocks, &header);
    }
}

/// Generates bytes that are mostly small, so that they often make sense as lengths.
fn small_bytes() -> impl Strategy<Value = u8> {
    prop_oneof![4 => 0..20_u8, 1 => any::<u8>()]
}
