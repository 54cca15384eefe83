//! Small documents of each format.

#[path = "../../../fossick-read/tests/builders/office.rs"]
mod build;

use serde_json::{Value, json};
use zip::CompressionMethod::Stored;

pub(crate) use build::zip;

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

/// A part: its name, which is also its id; how the main part relates to it; and its bytes.
pub(crate) type Part<'a> = (&'a str, &'a str, &'a [u8]);

fn office(name: &'static str, main: &str, parts: &[Part<'_>]) -> File {
    File { name, bytes: build::package(Stored, main, parts) }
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
