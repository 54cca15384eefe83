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
use crate::{Error, Kind, Outcome, window};
use package::Package;

pub(crate) fn read(file: File, job: &mut Job<'_>) -> Result<Outcome, Error> {
    let mut package = Package::open(file, job.stop)?;
    let relations = package.relations("")?;
    let Some(main) = relations.of_type("officeDocument") else {
        return Ok(job.begin(Kind::Binary));
    };
    let mut outcome;
    match package.root_name(main)?.as_str() {
        "document" => {
            outcome = job.begin(Kind::Docx);
            window::show(job, &mut outcome, |window| docx::write(&mut package, main, window))?;
        }
        "workbook" => {
            outcome = job.begin(Kind::Xlsx);
            let workbook = xlsx::Workbook::open(&mut package, main)?;
            window::show(job, &mut outcome, |window| workbook.write(&mut package, window))?;
        }
        "presentation" => {
            outcome = job.begin(Kind::Pptx);
            let slides = pptx::slide_parts(&mut package, main)?;
            outcome.total_pages = Some(slides.len());
            let numbers = match &job.request.pages {
                Some(pages) => pages.resolve(slides.len())?,
                None => (1..=slides.len()).collect(),
            };
            window::show(job, &mut outcome, |window| {
                let write = |&number| pptx::write(&mut package, &slides, number, window);
                numbers.iter().try_for_each(write)
            })?;
        }
        _ => outcome = job.begin(Kind::Binary),
    }
    Ok(outcome)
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
