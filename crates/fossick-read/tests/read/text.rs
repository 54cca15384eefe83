use fossick_read::{ErrorKind, Kind, Position, Request, chunks};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_fails, file, read, try_read};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_way_of_saving_reads_the_same_and_a_bom_beats_the_encoding() {
    let text = "kiwi\r\nné";
    let marked = format!("\u{feff}{text}").into_bytes();
    for bytes in [
        marked,
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        b"kiwi\nn\xe9\n".into(),
    ] {
        let answer = read(&bytes, |it| it.encoding = Some("latin1".into()));
        assert_eq!((&*answer.body, answer.outcome.total_lines), ("1→kiwi\n2→né\n", Some(2)));
    }
}

#[test]
fn control_characters_are_shown() {
    let answer = read("a\r2→\x1b[0m\t\u{9b}\r\r\nb\r".as_bytes(), |_| {});
    assert_eq!(answer.body, "1→a\\x0d2→\\x1b[0m\t\\x9b\\x0d\n2→b\\x0d\n");
}

#[test]
fn invalid_bytes_are_reported_only_when_shown() {
    let invalid = |bytes, limit| read(bytes, |it| it.limit = limit).outcome.invalid_in_encoding;
    assert_eq!(invalid(b"a\n\xe9\n", 2), Some("UTF-8"));
    assert_eq!(invalid(b"a\n\xe9\n", 1), None);
    assert_eq!(invalid("\u{fffd}".as_bytes(), 1), None);
}

#[test]
fn kind_comes_from_the_bytes() {
    let kind = |name, bytes: &[u8]| try_read(name, bytes, |_| {}).unwrap().outcome.kind;
    assert_eq!(kind("pic.png", b"<svg/>"), Kind::Text);
    assert_eq!(kind("a.bmp", b"BMW makes cars and motorcycles"), Kind::Text);
    assert_eq!(kind("a.pdf", b"files begin with\n%PDF-1.7"), Kind::Text);
    assert_eq!(kind("a.txt", &[&[b'a'; 8191][..], b"\0"].concat()), Kind::Binary);
    assert_eq!(kind("a.txt", &[&[b'a'; 8192][..], b"\0"].concat()), Kind::Text);
}

#[test]
fn empty_and_past_the_end_differ_by_their_total() {
    for (bytes, offset, total) in [(&b""[..], 1, 0), (b"", -1, 0), (b"a\nb\n", 3, 2), (b"a", 9, 1)]
    {
        let outcome = read(bytes, |it| it.offset = offset).outcome;
        assert_eq!((outcome.lines, outcome.next, outcome.total_lines), (None, None, Some(total)));
    }
}

#[test]
fn a_large_file_opens_at_any_line() {
    let text: String = (1..=200_000).map(|number| format!("line {number}\n")).collect();
    let first = read(text.as_bytes(), |it| it.limit = 5000).outcome;
    assert_eq!((first.next, first.total_lines), (Some(Position { offset: 1001, column: 1 }), None));
    for (offset, line) in [(150_000, 150_000), (-2, 199_999), (i64::MIN, 1)] {
        let answer = read(text.as_bytes(), |it| (it.offset, it.limit) = (offset, 1));
        assert_eq!(answer.body, format!("{line}→line {line}\n"));
    }
}

#[test]
fn threads_that_share_the_count_find_the_same_lines() {
    let text: String = (1..=13_000).map(|number| format!("{number:999}\n")).collect();
    for (threads, back) in [(1, 1), (3, 1), (3, 4_400), (3, 8_700), (3, 13_000)] {
        let answer = read(text.trim_end().as_bytes(), |it| {
            (it.offset, it.limit, it.threads) = (-back, 1, threads)
        });
        let line = 13_001 - back;
        assert_eq!(
            (answer.body, answer.outcome.total_lines),
            (format!("{line}→{line:999}\n"), Some(13_000))
        );
    }
}

#[test]
fn bad_arguments_are_named() {
    let fails = |set: fn(&mut Request), cause| {
        assert_fails(try_read("a", b"abc", set), ErrorKind::InvalidArgument, cause);
    };
    fails(|it| it.offset = 0, "offset");
    fails(|it| it.limit = 0, "limit");
    fails(|it| it.column = 9, "has 3 characters");
    fails(|it| it.encoding = Some("klingon".into()), "klingon");
}

#[test]
fn a_stop_keeps_whole_lines() {
    let line = format!("{}\n", "x".repeat(89));
    let body = std::sync::Mutex::new(String::new());
    let should_stop = || !body.lock().unwrap().is_empty();
    let emit = &mut |part: fossick_read::Part| *body.lock().unwrap() += part.text();
    let source = file(line.repeat(1000).as_bytes());
    let result = fossick_read::read(source, "a".as_ref(), &Request::default(), &should_stop, emit);
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Stopped);
    assert!(body.into_inner().unwrap().ends_with(&line));
}

fn line() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec!["a", "é", "語", "🦀", "x\ry", " "]);
    let count =
        prop_oneof![12 => 0..40_usize, 1 => 24_990..25_010_usize, 1 => 99_990..100_010_usize];
    (piece, count).prop_map(|(piece, count)| piece.repeat(count))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paging_yields_every_line_once(
        lines in prop::collection::vec(line(), 1..12),
        limit in 1..6_u64,
        (crlf, wide, last_end) in any::<(bool, bool, bool)>(),
    ) {
        let end = if crlf { "\r\n" } else { "\n" };
        let text = lines.join(end) + if last_end { end } else { "" };
        let bytes = if wide { utf16(&text, u16::to_le_bytes) } else { text.clone().into_bytes() };
        let (mut seen, mut next) = (Vec::<String>::new(), Some(Position { offset: 1, column: 1 }));
        while let Some(Position { offset, column }) = next {
            let answer =
                read(&bytes, |it| (it.offset, it.column, it.limit) = (offset as i64, column, limit));
            prop_assert!(answer.body.len() < 101_000);
            for (index, shown) in answer.body.lines().enumerate() {
                let (number, shown) = shown.split_once('→').unwrap();
                if index > 0 || column == 1 {
                    seen.push(String::new());
                }
                prop_assert_eq!(number, seen.len().to_string());
                *seen.last_mut().unwrap() += &shown.replace("\\x0d", "\r");
            }
            next = answer.outcome.next;
        }
        prop_assert!(seen.iter().eq(text.lines()));
        let last = read(&bytes, |it| it.offset = -1).outcome.lines;
        prop_assert_eq!(last.map_or(0, |lines| *lines.start()), seen.len() as u64);
    }

    #[test]
    fn chunks_add_up(lines in prop::collection::vec(line(), 0..8)) {
        let text = lines.concat();
        prop_assert!(chunks(&text).all(|chunk| (1..=4096).contains(&chunk.len())));
        prop_assert!(chunks(&text).collect::<String>() == text);
    }
}
