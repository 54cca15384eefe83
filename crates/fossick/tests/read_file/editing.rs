//! What a host's edit tool needs of a read: to write the file back, and to learn that it has changed.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};

use fossick::{Budget, FileInfo, LineEnding, ReadFile, ReadFormat, has_stamp, read_file};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::{Project, data};

/// A little more than the largest file that is stamped by its bytes.
const LARGE: usize = (1 << 20) + 1;

fn encode(text: &str, encoding: &str, has_bom: bool) -> Vec<u8> {
    let text = if has_bom { format!("\u{feff}{text}") } else { text.to_owned() };
    match encoding {
        "UTF-8" => text.into_bytes(),
        "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        "UTF-32LE" => text.chars().flat_map(|it| u32::from(it).to_le_bytes()).collect(),
        other => panic!("{other}"),
    }
}

fn info(project: &Project) -> FileInfo {
    read_file(project.tools.engine(), &ReadFile::new(project.name)).unwrap().file.unwrap()
}

fn texts() -> impl Strategy<Value = String> {
    let pieces = [
        "a", " ", "é", "🦀", "\n", "\r\n", "\r", "\t", "\x1b", "\u{2028}", "\u{fffd}", "1→",
        r"\x1b",
    ];
    let long = format!("data:image/png;base64,{}", "A".repeat(1200));
    let piece = prop_oneof![30 => prop::sample::select(pieces.to_vec()).prop_map(String::from), 1 => Just(long)];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

fn ways_of_saving() -> impl Strategy<Value = (&'static str, bool)> {
    let ways = [
        ("UTF-8", false),
        ("UTF-8", true),
        ("UTF-16LE", true),
        ("UTF-16BE", true),
        ("UTF-32LE", true),
    ];
    prop::sample::select(ways.to_vec())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(24),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn raw_pages_give_the_file_back_byte_for_byte(text in texts(), (encoding, has_bom) in ways_of_saving(), limit in 1..20_u64) {
        let bytes = encode(&text, encoding, has_bom);
        let project = Project::new("a", &bytes);
        let budget = Budget { chars: 500, ..Budget::default() };
        let mut request = ReadFile { format: Some(ReadFormat::Raw), limit, budget, ..ReadFile::new("a") };
        let mut joined = String::new();
        let file = loop {
            let page = read_file(project.tools.engine(), &request).unwrap();
            joined.extend(page.lines.iter().flat_map(|line| [&*line.text, line.line_end]));
            let file = page.file.unwrap();
            prop_assert!(!file.lossy);
            let Some(offset) = page.next_offset else { break file };
            prop_assert_eq!(file.ends_with_newline, None);
            (request.offset, request.column) = (offset as i64, page.next_column.unwrap_or(1));
        };
        prop_assert_eq!(file.ends_with_newline, Some(text.ends_with('\n')));
        prop_assert_eq!(encode(&joined, file.encoding.unwrap(), file.bom.unwrap()), bytes);
    }

    #[test]
    fn a_tool_calls_data_gives_the_file_back_byte_for_byte(text in texts(), (encoding, has_bom) in ways_of_saving()) {
        let bytes = encode(&text, encoding, has_bom);
        let data = json!(Project::new("a", &bytes).read(json!({"format": "raw"})).data.to_form(true));
        let (file, lines) = (&data["file"], data["lines"].as_array().unwrap());
        let mut joined = String::new();
        for (index, line) in lines.iter().enumerate() {
            joined += line["text"].as_str().unwrap();
            if index + 1 < lines.len() || file["ends_with_newline"] == true {
                joined += match file["line_ending"].as_str().unwrap() {
                    "lf" => "\n",
                    "crlf" => "\r\n",
                    _ => line["line_end"].as_str().unwrap(),
                };
            }
        }
        prop_assert_eq!(encode(&joined, file["encoding"].as_str().unwrap(), file["bom"] == true), bytes);
    }

    #[test]
    fn any_edit_shows_at_once_though_it_keeps_the_size_and_the_time(
        size in prop_oneof![6 => 1..5000_usize, 1 => LARGE - 2..LARGE + 2],
        place: prop::sample::Index,
        replaces_file: bool,
    ) {
        let mut bytes: Vec<u8> = b"kiwi\n".iter().copied().cycle().take(size).collect();
        let project = Project::new("a", &bytes);
        let (engine, before) = (project.tools.engine(), info(&project));
        prop_assert!(has_stamp(engine, "a", &before.stamp).unwrap());

        let (at, path) = (place.index(size), engine.root().join("a"));
        bytes[at] = b'x';
        if replaces_file {
            fs::write(path.with_extension("new"), &bytes).unwrap();
            fs::rename(path.with_extension("new"), &path).unwrap();
        }
        let mut file = File::options().write(true).open(&path).unwrap();
        file.seek(SeekFrom::Start(at as u64)).unwrap();
        file.write_all(b"x").unwrap();
        file.set_modified(before.modified.unwrap()).unwrap();

        prop_assert!(!has_stamp(engine, "a", &before.stamp).unwrap());
        let after = info(&project);
        prop_assert_eq!((after.size, after.modified), (before.size, before.modified));
        prop_assert!(has_stamp(engine, "a", &after.stamp).unwrap());
    }
}

#[test]
fn the_data_names_the_file_however_it_was_spelled_and_the_lines_that_are_shown() {
    let project = Project::new("a.py", "\u{feff}x = 1\r\ndef peel():\r\n    pass\r\ny = 2");
    let absolute = project.tools.engine().root().join("a.py");
    for (arguments, lines, ends) in [
        (json!({"target_file": "./a.py:2-3"}), [2, 3], None),
        (json!({"target_file": absolute, "symbol": "peel"}), [2, 3], None),
        (json!({"offset": -2}), [3, 4], Some(false)),
    ] {
        let data = data(&project.read(arguments));
        assert_eq!([&data["first_line"], &data["last_line"]], lines);
        let file = &data["file"];
        assert_eq!((&file["path"], &file["size"]), (&json!("a.py"), &json!(38)));
        assert_eq!((&file["bom"], &file["line_ending"]), (&json!(true), &json!("crlf")));
        assert_eq!(file.get("ends_with_newline").map(|it| it == true), ends);
        assert_eq!(file["stamp"], info(&project).stamp);
    }
    assert_eq!(data(&project.read(json!({"target_file": "."}))).get("file"), None);
}

#[test]
fn replaced_bytes_are_lossy_and_a_binary_file_has_no_encoding() {
    let lossy = info(&Project::new("a", b"caf\xe9"));
    assert_eq!((lossy.lossy, lossy.line_ending), (true, Some(LineEnding::None)));
    let binary = info(&Project::new("a", b"\0\x01\x02"));
    assert_eq!(
        (binary.size, binary.encoding, binary.bom, binary.line_ending),
        (3, None, None, None)
    );
}

#[test]
fn a_change_during_a_read_shows() {
    for size in [20_000, LARGE] {
        let project = Project::new("a", "kiwi\n".repeat(size / 5 + 1));
        let (engine, mut has_changed) = (project.tools.engine(), false);
        let content = fossick::read_file_streaming(engine, &ReadFile::new("a"), |_| {
            if !std::mem::replace(&mut has_changed, true) {
                File::options()
                    .write(true)
                    .open(engine.root().join("a"))
                    .unwrap()
                    .write_all(b"x")
                    .unwrap();
            }
        });
        assert!(!has_stamp(engine, "a", &content.unwrap().file.unwrap().stamp).unwrap());
    }
}

#[test]
fn a_file_that_is_gone_has_no_stamp_and_one_outside_is_refused() {
    let project = Project::new("a", "kiwi");
    let (engine, stamp) = (project.tools.engine(), info(&project).stamp);
    assert_eq!(
        [has_stamp(engine, "b", &stamp), has_stamp(engine, "", &stamp)],
        [Ok(false), Ok(false)]
    );
    assert_eq!(has_stamp(engine, "../a", &stamp).unwrap_err().kind(), fossick::ErrorKind::Denied);
}

#[test]
fn the_data_marks_a_line_that_is_folded() {
    let project = Project::new("a", format!("data:image/png;base64,{}\nkiwi", "A".repeat(2000)));
    let lines = &json!(project.read(json!({})).data.to_form(true))["lines"];
    assert_eq!([lines[0].get("folded"), lines[1].get("folded")], [Some(&json!(true)), None]);
}
