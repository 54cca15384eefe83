mod docx;
mod equations;
mod number_formats;
mod pptx;
mod xlsx;

use std::io::{Cursor, Write};

use fossick_read::{ErrorKind, Kind};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{assert_refused, read, reservations};

/// An office file whose main part relates to each of `parts`: its name (also its id), type and XML.
fn package(main: &str, parts: &[(&str, &str, &str)]) -> Vec<u8> {
    let relations = |parts: &[(&str, &str, &str)]| {
        let list = parts.iter().map(|(name, kind, _)| {
            format!(r#"<Relationship Id="{name}" Type="http://x/{kind}" Target="{name}"/>"#)
        });
        format!("<Relationships>{}</Relationships>", list.collect::<String>())
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: &str| {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    add("_rels/.rels", &relations(&[("main", "officeDocument", "")]));
    add("_rels/main.rels", &relations(parts));
    add("main", main);
    for (name, _, xml) in parts {
        add(name, xml);
    }
    zip.finish().unwrap().into_inner()
}

fn lines(body: &str) -> Vec<&str> {
    body.lines().collect()
}

/// The relations of a part other than the main one, each as its id, type and target.
fn relations(list: &[(&str, &str, &str)]) -> String {
    let relation = |(id, kind, target): &(&str, &str, &str)| {
        format!(r#"<Relationship Id="{id}" Type="x/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", list.iter().map(relation).collect::<String>())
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
