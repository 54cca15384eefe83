//! DOCX, PPTX and XLSX: zip archives of XML, read as a stream and shown as lines.

mod chart;
mod dates;
mod docx;
mod drawing;
mod element;
mod equation;
mod memory;
mod number_format;
mod numerals;
mod package;
mod pptx;
mod relations;
mod symbols;
mod unshown;
mod xlsx;
mod xml;

use fossick_text::FileSource;

use crate::job::Job;
use crate::markup::Script;
use crate::{Halt, Kind};
use memory::Memory;
use package::Package;

pub(crate) fn read(file: &FileSource, head: &[u8], job: &mut Job<'_>) -> Result<(), Halt> {
    let out = &mut job.out;
    let memory = Memory::new(job.host);
    let mut package = Package::open(file, &memory)?;
    let relations = package.relations("")?;
    let Some(main) = relations.of_type("officeDocument") else {
        return out.binary(head);
    };
    match package.root_name(main)?.as_str() {
        "document" => {
            out.start(Kind::Docx)?;
            docx::write(&mut package, main, out)?;
        }
        "workbook" => {
            out.start(Kind::Xlsx)?;
            xlsx::write(&mut package, main, out)?;
        }
        "presentation" => {
            out.start(Kind::Pptx)?;
            pptx::write(&mut package, main, out)?;
        }
        _ => return out.binary(head),
    }
    if job.request.unshown { unshown::write(&mut package, out) } else { Ok(()) }
}

/// From the `vertAlign` of a run in Word or Excel.
fn script(alignment: &str) -> Script {
    match alignment {
        "superscript" => Script::Raised,
        "subscript" => Script::Lowered,
        _ => Script::Normal,
    }
}
