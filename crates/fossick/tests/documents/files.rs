//! Small documents of each format.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

pub(crate) struct File {
    pub(crate) name: &'static str,
    pub(crate) bytes: Vec<u8>,
}

/// What a test adds to a PDF. Its `objects` are numbered from 100.
#[derive(Default)]
pub(crate) struct Pdf {
    pub(crate) catalog: String,
    pub(crate) page: String,
    pub(crate) drawing: String,
    pub(crate) objects: Vec<String>,
}

impl Pdf {
    pub(crate) fn with_pages(self, pages: &[&str]) -> File {
        let Self { catalog, page, drawing, objects } = self;
        let (mut kids, mut rest) = (String::new(), String::new());
        for (text, number) in pages.iter().zip(3..) {
            kids += &format!("<</Type/Page/Contents {number} 0 R{page}>>");
            let lines: String = text.lines().map(|line| format!("({line}) Tj T* ")).collect();
            let content = stream(&format!("BT /F 10 Tf 12 TL 20 700 Td {lines} ET {drawing}"));
            rest += &format!("{number} 0 obj {content} endobj\n");
        }
        for (object, number) in objects.iter().zip(100..) {
            rest += &format!("{number} 0 obj {object} endobj\n");
        }
        let text = format!(
            "%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R{catalog}>> endobj\n\
             2 0 obj <</Type/Pages/Kids[{kids}]/MediaBox[0 0 600 800]/Resources<</Properties<</L 100 0 R>>\
             /Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n\
             {rest}trailer <</Root 1 0 R>>\n%%EOF"
        );
        File { name: "a.pdf", bytes: text.into() }
    }
}

pub(crate) fn stream(data: &str) -> String {
    format!("<</Length {}>> stream\n{data}\nendstream", data.len())
}

pub(crate) fn notebook(json: Value) -> File {
    File { name: "a.ipynb", bytes: serde_json::to_vec_pretty(&json).unwrap() }
}

pub(crate) fn markdown_cell(source: &str) -> File {
    notebook(json!({"cells": [{"cell_type": "markdown", "source": source}]}))
}

pub(crate) fn zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(*name, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A part: its name, which is also its id; how the main part relates to it; and its bytes.
pub(crate) type Part<'a> = (&'a str, &'a str, &'a [u8]);

fn office(name: &'static str, main: &str, parts: &[Part<'_>]) -> File {
    let relations = |parts: &[Part<'_>]| {
        let one = |(name, kind, _): &Part<'_>| {
            format!(r#"<Relationship Id="{name}" Type="x/{kind}" Target="{name}"/>"#)
        };
        format!("<Relationships>{}</Relationships>", parts.iter().map(one).collect::<String>())
    };
    let (top, own) = (relations(&[("main.xml", "officeDocument", b"")]), relations(parts));
    let mut all = vec![
        ("_rels/.rels", top.as_bytes()),
        ("_rels/main.xml.rels", own.as_bytes()),
        ("main.xml", main.as_bytes()),
    ];
    all.extend(parts.iter().map(|&(name, _, bytes)| (name, bytes)));
    File { name, bytes: zip(&all) }
}

pub(crate) fn paragraph(text: &str) -> String {
    format!("<p><r><t>{text}</t></r></p>")
}

pub(crate) fn docx(body: &str, parts: &[Part<'_>]) -> File {
    office("a.docx", &format!("<document>{body}</document>"), parts)
}

pub(crate) fn pptx(shapes: &str, parts: &[Part<'_>]) -> File {
    let slide = format!("<sld><cSld><spTree>{shapes}</spTree></cSld></sld>");
    let main = r#"<presentation><sldIdLst><sldId r:id="slide.xml"/></sldIdLst></presentation>"#;
    office("a.pptx", main, &[&[("slide.xml", "slide", slide.as_bytes())], parts].concat())
}

/// A sheet whose first cell has `text`, and then `cells`. `after` follows its rows.
pub(crate) fn xlsx(text: &str, cells: &str, after: &str, parts: &[Part<'_>]) -> File {
    let first = format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let sheet =
        format!("<worksheet><sheetData><row>{first}{cells}</row></sheetData>{after}</worksheet>");
    let main = r#"<workbook><sheets><sheet name="One" r:id="sheet.xml"/></sheets></workbook>"#;
    office("a.xlsx", main, &[&[("sheet.xml", "worksheet", sheet.as_bytes())], parts].concat())
}
