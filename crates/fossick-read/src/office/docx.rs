//! Word documents: headings, paragraphs, lists and tables, then notes and comments.

use super::docx_styles::Styles;
use super::notation::{equation, styled};
use super::package::{Package, Relations};
use super::xml::Element;
use super::{picture_mark, table_row};
use crate::Halt;
use crate::writer::Writer;

/// A paragraph can repeat one link without end, so a longer address is left out.
const MAX_LINK_BYTES: usize = 500;
/// The widest table that Word makes.
const MAX_COLUMN_SPAN: usize = 63;
/// Each kind of note: its relation, its element, and the mark before its number.
const NOTES: [(&str, &str, &str); 3] = [
    ("footnotes", "footnote", "^"),
    ("endnotes", "endnote", "^end "),
    ("comments", "comment", "comment "),
];

pub(super) fn write(
    package: &mut Package<'_>,
    main: &str,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let relations = package.relations(main)?;
    let styles = Styles::read(package, &relations)?;
    let mut body = Body { styles, relations: &relations };
    let mut xml = package.stream(main)?;
    while let Some(block) = xml.next_element(|name| matches!(name, "p" | "tr"))? {
        out.write(&body.block(&block))?;
    }
    drop(xml);

    for (kind, name, mark) in NOTES {
        let Some(part) = relations.of_type(kind) else { continue };
        let relations = package.relations(part)?;
        let mut notes = Body { styles: Styles::default(), relations: &relations };
        let mut xml = package.stream(part)?;
        while let Some(note) = xml.next_element(|found| found == name)? {
            let text = notes.blocks(&note);
            if !text.trim().is_empty() {
                let id = note.attribute("id").unwrap_or_default();
                out.write(&format!("[{mark}{id}]: {}\n", text.trim()))?;
            }
        }
    }
    Ok(())
}

struct Body<'a> {
    styles: Styles,
    relations: &'a Relations,
}

impl Body<'_> {
    /// Whole lines, or nothing for an empty paragraph.
    fn block(&mut self, element: &Element) -> String {
        match &*element.name {
            "p" => {
                let mut text = String::new();
                self.inline(element, &mut text);
                if text.trim().is_empty() {
                    return String::new();
                }
                format!("{}{}\n", self.styles.prefix(element.child("pPr")), text.trim_end())
            }
            "tr" if element.child("trPr").is_some_and(|row| row.child("del").is_some()) => {
                String::new()
            }
            "tr" => table_row(element.all("tc").into_iter().flat_map(|cell| {
                let span = cell.child("tcPr").and_then(|it| it.property("gridSpan")?.parse().ok());
                let mut cells = vec![self.blocks(cell)];
                cells.resize(span.unwrap_or(1).clamp(1, MAX_COLUMN_SPAN), String::new());
                cells
            })),
            _ => self.blocks(element),
        }
    }

    fn blocks(&mut self, parent: &Element) -> String {
        parent.children.iter().map(|child| self.block(child)).collect()
    }

    fn inline(&mut self, parent: &Element, text: &mut String) {
        for element in &parent.children {
            let id = || element.attribute("id").unwrap_or_default();
            match &*element.name {
                "t" => *text += &run_text(parent, &element.text),
                "oMath" => *text += &equation(element),
                "tab" | "ptab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "footnoteReference" => *text += &format!("[^{}]", id()),
                "endnoteReference" => *text += &format!("[^end {}]", id()),
                "commentReference" => *text += &format!("[comment {}]", id()),
                "inline" | "anchor" if element.all("txbxContent").is_empty() => {
                    text.extend(element.child("docPr").map(picture_mark));
                }
                "txbxContent" => *text += &format!("\n{}", self.blocks(element)),
                // Tracked changes are shown as if accepted.
                "pPr" | "rPr" | "del" | "moveFrom" => {}
                "hyperlink" => {
                    let start = text.len();
                    self.inline(element, text);
                    if let Some(address) = self.relations.target(element, "id")
                        && address.len() <= MAX_LINK_BYTES
                        && address != &text[start..]
                    {
                        *text += &format!(" <{address}>");
                    }
                }
                _ => self.inline(element, text),
            }
        }
    }
}

fn run_text(run: &Element, text: &str) -> String {
    let Some(format) = run.child("rPr") else { return text.to_owned() };
    let is_on = |name| {
        format
            .child(name)
            .is_some_and(|it| !matches!(it.attribute("val"), Some("0" | "false" | "off")))
    };
    styled(
        text,
        format.property("vertAlign") == Some("superscript"),
        is_on("strike") || is_on("dstrike"),
    )
}
