//! The lines of plain text: decoding, numbering, escaping and cuts.

use fossick::{Budget, Config, Engine, ErrorKind, FileContent, ReadFile, read_file};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::{Project, assert_says, data};

fn try_read(bytes: &[u8], set: impl FnOnce(&mut ReadFile)) -> Result<FileContent, fossick::Error> {
    let mut request = ReadFile::new("a");
    set(&mut request);
    read_file(Project::new("a", bytes).tools.engine(), &request)
}

fn read(bytes: &[u8], set: impl FnOnce(&mut ReadFile)) -> FileContent {
    try_read(bytes, set).unwrap()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn utf32(text: &str, to_bytes: fn(u32) -> [u8; 4]) -> Vec<u8> {
    format!("\u{feff}{text}").chars().flat_map(|c| to_bytes(c.into())).collect()
}

#[test]
fn every_way_of_saving_reads_the_same_and_a_bom_beats_the_encoding() {
    let text = "kiwi\r\nné";
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        utf32(text, u32::to_le_bytes),
        utf32(text, u32::to_be_bytes),
        b"kiwi\nn\xe9\n".into(),
    ] {
        let content = read(&bytes, |it| it.encoding = Some("latin1".into()));
        assert_eq!((&*content.text, content.total_lines), ("1→kiwi\n2→né", Some(2)));
    }
}

#[test]
fn control_characters_are_escaped_in_the_text_but_not_in_the_lines() {
    let first = "a\r2→\x1b[0m\t\u{85}\u{2028}\r";
    let content = read(format!("{first}\r\nb\r").as_bytes(), |_| {});
    assert!(content.text.starts_with("1→a\\x0d2→\\x1b[0m\t\\u{85}\\u{2028}\\x0d\n2→b\\x0d\n\n["));
    assert_eq!((content.lines[0].number, &*content.lines[0].text), (Some(1), first));
}

#[test]
fn invalid_bytes_are_reported_only_when_shown() {
    let is_reported = |bytes, limit| read(bytes, |it| it.limit = limit).text.contains("not valid");
    assert!(is_reported(b"a\n\xe9\n", 2));
    assert!(!is_reported(b"a\n\xe9\n", 1));
    assert!(!is_reported("\u{fffd}".as_bytes(), 1));
}

#[test]
fn an_encoding_is_advised_only_where_it_would_help() {
    assert!(read(b"k\0i\0w\0i\0", |_| {}).text.contains("encoding=\"utf-16le\""));
    assert!(read(b"\0k\0i\0w\0i", |_| {}).text.contains("encoding=\"utf-16be\""));
    assert!(!read(b"kiwi\x02\x01\0\0\0\0>\0", |_| {}).text.contains("utf-16"));
}

#[test]
fn empty_and_past_the_end_differ_by_their_total() {
    for (bytes, offset, total) in [(&b""[..], 1, 0), (b"", -1, 0), (b"a\nb\n", 3, 2), (b"a", 9, 1)]
    {
        let content = read(bytes, |it| it.offset = offset);
        assert_eq!((content.lines_read, content.next_offset), (0, None));
        assert_eq!(content.total_lines, Some(total));
    }
}

#[test]
fn a_large_file_opens_at_any_line() {
    let text: String = (1..=200_000).map(|number| format!("line {number}\n")).collect();
    let project = Project::new("a", text);
    let first = data(&project.read(json!({"limit": 5000})));
    assert_eq!((&first["next_offset"], &first["total_lines"]), (&json!(1001), &json!(200_000)));
    assert_eq!(data(&project.read(json!({"limit": 50}))).get("total_lines"), None);
    for (offset, line) in [(150_000, 150_000), (-2, 199_999), (i64::MIN, 1)] {
        let result = project.read(json!({"offset": offset, "limit": 1}));
        assert!(result.text.starts_with(&format!("{line}→line {line}\n\n")));
    }
}

#[test]
fn threads_that_share_the_count_find_the_same_lines() {
    let text: String = (1..=13_000).map(|number| format!("{number:999}\n")).collect();
    let project = Project::new("a", text.trim_end());
    for (threads, back) in [(1, 1), (3, 1), (3, 4_400), (3, 8_700), (3, 13_000)] {
        let config = Config { threads, ..Config::new(project.tools.engine().root()) };
        let request = ReadFile { offset: -back, limit: 1, ..ReadFile::new("a") };
        let content = read_file(&Engine::with_config(config).unwrap(), &request).unwrap();
        let line = 13_001 - back;
        assert!(content.text.starts_with(&format!("{line}→{line:999}")));
        assert_eq!(content.total_lines, Some(13_000));
    }
}

#[test]
fn bad_arguments_are_named() {
    let fails = |set: fn(&mut ReadFile), cause| {
        let error = try_read(b"abc", set).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(cause));
    };
    fails(|it| it.offset = 0, "offset");
    fails(|it| it.limit = 0, "limit");
    fails(|it| it.column = 9, "has 3 characters");
    fails(|it| it.encoding = Some("klingon".into()), "klingon");
    fails(|it| it.pages = Some("6-4".into()), "6-4");
    let project = Project::new("a", "abc");
    assert_says(&project.read(json!({"region": [1, 2, 3]})), "four numbers");
    assert_says(&project.read(json!({"region": "1, 2, 3, 4"})), "region had no effect");
    assert_says(&project.read(json!({"pages": 2})), "pages had no effect");
}

#[test]
fn a_data_uri_is_folded_and_can_be_reached() {
    let payload = "QUJD".repeat(100_000);
    let uri = "<img src=\"data:image/png;base64,";
    let project = Project::new("a.html", format!("<p>\n{uri}{payload}\" alt=\"kiwi\">\n</p>"));
    let folded = format!("1→<p>\n2→{uri}[… 400000 chars of base64]\" alt=\"kiwi\">\n3→</p>\n\n");
    assert_eq!(project.read(json!({})).text.split_once("[Long").unwrap().0, folded);
    assert_says(&project.read(json!({"offset": 2, "format": "raw"})), &payload[..9000]);
}

#[test]
fn a_typed_read_of_a_missing_file_has_the_near_paths_in_words_and_as_data() {
    let project = Project::new("tides.rs", "");
    let error = read_file(project.tools.engine(), &ReadFile::new("tide.rs")).unwrap_err();
    assert_eq!(error.hint(), Some(&fossick::Hint::NearPaths(vec!["tides.rs".into()])));
    let text = project.read(json!({"target_file": "tide.rs"})).text;
    assert_eq!((text.matches("Did you mean").count(), text), (1, format!("Error: {error}")));
}

#[test]
fn a_typed_read_folds_only_if_it_asks_to() {
    let line = format!("url(data:image/png;base64,{})", "QUJD".repeat(500));
    let plain = read(line.as_bytes(), |_| {});
    assert_eq!((&plain.lines[0].text, plain.text), (&line, format!("1→{line}")));
    let folded = read(line.as_bytes(), |it| it.fold_base64 = true);
    assert_eq!(folded.lines[0].text, "url(data:image/png;base64,[… 2000 chars of base64])");
}

#[test]
fn a_typed_read_gives_as_many_lines_as_it_asks_for() {
    let text = "a\n".repeat(3000);
    assert_eq!(read(text.as_bytes(), |_| {}).next_offset, Some(1001));
    assert_eq!(read(text.as_bytes(), |it| it.limit = 2500).next_offset, Some(2501));
    assert_eq!(read(text.as_bytes(), |it| it.limit = u64::MAX).lines.len(), 3000);
}

#[test]
fn an_offset_from_the_end_finds_the_same_lines_in_any_encoding_and_language() {
    let text: String = (1..=30_000).map(|number| format!("# line {number}\n")).collect();
    let wide = utf16(text.trim_end(), u16::to_le_bytes);
    // Only the first is counted before it is read. The others are read once, from the top.
    let projects =
        [Project::new("a.log", &text), Project::new("a.log", wide), Project::new("a.py", &text)];
    for (back, line) in [(1, 30_000), (7000, 23_001), (30_000, 1), (99_999, 1)] {
        for project in &projects {
            let result = project.read(json!({"offset": -back, "limit": 1}));
            assert!(result.text.starts_with(&format!("{line}→# line {line}")), "{}", result.text);
            assert_eq!(data(&result)["total_lines"], 30_000);
        }
    }
}

#[test]
fn an_offset_too_far_from_the_end_of_a_decoded_file_names_the_line() {
    let text = format!("{}\n", "é".repeat(49_999)).repeat(200);
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let project = Project::new("a", latin1);
    let from = |offset: i64| project.read(json!({"offset": offset, "encoding": "latin1"}));
    assert!(from(-20).text.starts_with("181→éé"));
    assert_says(&from(-190), "use offset=11");
}

#[test]
fn a_line_that_fits_no_answer_starts_in_this_one() {
    let second = |length| {
        let content =
            read(format!("{}\n{}", "=".repeat(9000), "-".repeat(length)).as_bytes(), |_| {});
        (content.lines_read, content.next_offset, content.next_column.is_some())
    };
    assert_eq!(second(45_000), (1, Some(2), false));
    assert_eq!(second(55_000), (2, Some(2), true));
}

#[test]
fn a_table_of_ids_ends_by_its_tokens() {
    // cl100k makes 40 tokens of each of these lines, with its number.
    let row = "4821,907315526,3f2b8c1e-77a0-4d19-b6e2-0c9d51aa84f3\n";
    let shown = read(row.repeat(1000).as_bytes(), |it| it.budget.chars = usize::MAX).lines_read;
    assert!((18_000..=25_000).contains(&(40 * shown)), "{shown} lines");
}

fn line() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec!["a", "é", "語", "🦀", "x\ry", " ", "\"", "\x1b"]);
    let count = prop_oneof![20 => 0..40_usize, 6 => 900..2500_usize, 1 => 33_000..34_000_usize];
    (piece, count).prop_map(|(piece, count)| piece.repeat(count))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paging_yields_every_line_once_within_the_budget(
        lines in prop::collection::vec(line(), 1..12),
        limit in 1..6_u64,
        chars in 2000..9000_usize,
        (crlf, wide, last_end) in any::<(bool, bool, bool)>(),
    ) {
        let end = if crlf { "\r\n" } else { "\n" };
        let text = lines.join(end) + if last_end { end } else { "" };
        let bytes = if wide { utf16(&text, u16::to_le_bytes) } else { text.clone().into_bytes() };
        let budget = Budget { chars, ..Budget::default() };
        let project = Project::new("a", bytes).with(budget);
        let mut request = ReadFile { limit, budget, ..ReadFile::new("a") };
        let mut seen = Vec::<String>::new();
        loop {
            let content = read_file(project.tools.engine(), &request).unwrap();
            prop_assert!(content.text.chars().count() <= chars);
            for (index, line) in content.lines.iter().enumerate() {
                if index > 0 || request.column == 1 {
                    seen.push(String::new());
                }
                prop_assert_eq!(line.number, Some(seen.len() as u64));
                *seen.last_mut().unwrap() += &line.text;
            }
            let Some(offset) = content.next_offset else { break };
            (request.offset, request.column) = (offset as i64, content.next_column.unwrap_or(1));
        }
        prop_assert!(seen.iter().eq(text.lines()));
        let last = project.read(json!({"offset": -1})).text;
        let number = format!("{}→", seen.len());
        prop_assert!(seen.is_empty() || last.starts_with(&number));
    }
}
