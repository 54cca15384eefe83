//! Builds zip and office files. The `fossick` crate's tests include this file too.

use std::io::{Cursor, Write};

use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

/// A zip of `files`, each given as its name and its bytes.
pub(crate) fn zip(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An office file with the main part `main`. Each of `parts` is a name, which is also its id; how
/// the main part relates to it; and its contents.
pub(crate) fn package<T: AsRef<[u8]>>(
    method: CompressionMethod,
    main: &str,
    parts: &[(&str, &str, T)],
) -> Vec<u8> {
    let top = relations(&[("main.xml", "officeDocument", "main.xml")]);
    let own: Vec<_> = parts.iter().map(|&(name, kind, _)| (name, kind, name)).collect();
    let own = relations(&own);
    let mut files = vec![
        ("_rels/.rels", top.as_bytes()),
        ("_rels/main.xml.rels", own.as_bytes()),
        ("main.xml", main.as_bytes()),
    ];
    files.extend(parts.iter().map(|(name, _, contents)| (*name, contents.as_ref())));
    zip(method, &files)
}

/// The XML of a part's relations, each given as its id, type and target.
pub(crate) fn relations(list: &[(&str, &str, &str)]) -> String {
    let relation = |(id, kind, target): &(&str, &str, &str)| {
        format!(r#"<Relationship Id="{id}" Type="http://x/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", list.iter().map(relation).collect::<String>())
}
