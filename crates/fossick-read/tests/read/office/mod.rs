#[path = "../../builders/office.rs"]
mod build;
mod docx;
mod equations;
mod number_formats;
mod pptx;
mod xlsx;

use fossick_read::{ErrorKind, Kind};
use zip::CompressionMethod::Deflated;

use crate::{assert_refused, read, reservations};
use build::relations;

/// An office file whose main part relates to each of `parts`: its name (also its id), type and XML.
fn package(main: &str, parts: &[(&str, &str, &str)]) -> Vec<u8> {
    build::package(Deflated, main, parts)
}

fn lines(body: &str) -> Vec<&str> {
    body.lines().collect()
}

#[track_caller]
fn assert_lines(bytes: &[u8], expected: &[&str]) {
    assert_eq!(lines(&read(bytes, |_| {}).body), expected);
}

#[test]
fn bombs_and_damage_are_refused() {
    let document = |body: String| package(&format!("<document>{body}</document>"), &[]);
    assert_refused(&document(" ".repeat(9 << 20)), ErrorKind::TooLarge, "inflates");
    assert_refused(&document("<p>".repeat(100_000)), ErrorKind::TooLarge, "nested");
    assert_refused(&document("<p>&lol;</p>".into()), ErrorKind::Corrupt, "lol");
    assert_refused(&package("<document><p>", &[]), ErrorKind::Corrupt, "ends inside");
    assert_refused(&document(String::new())[..200], ErrorKind::Corrupt, "zip");
    assert_eq!(read(&package("<drawing/>", &[]), |_| {}).kind, Some(Kind::Binary));
}

#[test]
fn a_part_that_is_repeated_without_end_is_left_out() {
    let main = format!("<document>{}</document>", r#"<altChunk r:id="a"/>"#.repeat(1000));
    let rtf = format!("{{\\rtf {}}}", "x".repeat(7 << 20));
    let body = read(&package(&main, &[("a", "aFChunk", &rtf)]), |_| {}).body;
    assert_eq!(body.matches("RTF document").count(), 10);
    assert_eq!(body.matches("repeats over 64 MiB").count(), 990);
}

#[test]
fn memory_is_reserved_for_what_is_held_and_not_for_what_is_streamed() {
    let peak = |body: String| {
        let bytes = package(&format!("<document>{body}</document>"), &[]);
        reservations("a", &bytes).into_iter().max().unwrap()
    };
    let run = "<r><t>kiwi</t></r>";
    assert!(peak(format!("<p>{run}</p>").repeat(20_000)) < 2 << 20);
    assert!(peak(format!("<p>{}</p>", run.repeat(20_000))) > 40_000 * 100);
}
