//! DOCX, PPTX and XLSX: zip archives of XML, read as a stream and shown as lines.

mod cell_format;
mod docx;
mod docx_styles;
mod notation;
mod package;
mod pptx;
mod xlsx;
mod xml;

use std::fs::File;

use crate::job::Job;
use crate::{Halt, Kind, SectionKind};
use package::Package;

pub(crate) fn read(file: &File, job: &mut Job<'_>) -> Result<(), Halt> {
    let out = &mut job.out;
    let mut package = Package::open(file, job.host)?;
    let relations = package.relations("")?;
    let Some(main) = relations.of_type("officeDocument") else {
        return out.start(Kind::Binary);
    };
    match package.root_name(main)?.as_str() {
        "document" => {
            out.start(Kind::Docx)?;
            docx::write(&mut package, main, out)
        }
        "workbook" => {
            out.start(Kind::Xlsx)?;
            xlsx::Workbook::open(&mut package, main)?.write(&mut package, out)
        }
        "presentation" => {
            out.start(Kind::Pptx)?;
            let slides = pptx::slide_parts(&mut package, main)?;
            for number in out.select(SectionKind::Slide, slides.len())? {
                pptx::write(&mut package, &slides, number, out)?;
            }
            Ok(())
        }
        _ => out.start(Kind::Binary),
    }
}

/// A table row on one line, as `| a | b |`.
fn table_row(cells: impl Iterator<Item = String>) -> String {
    let cells: Vec<String> = cells.map(|cell| table_cell(cell.trim())).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn table_cell(text: &str) -> String {
    text.replace('|', "\\|").replace("\r\n", "\n").replace('\n', "<br>")
}

/// Stands for a picture, by its alternative text.
fn picture_mark(properties: &xml::Element) -> String {
    match properties.attribute("descr").map(str::trim) {
        None | Some("") => "[picture]".to_owned(),
        Some(text) => format!("[picture: {}]", text.replace(['\r', '\n'], " ")),
    }
}
