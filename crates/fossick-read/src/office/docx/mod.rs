//! Word documents: the body, then headers and footers, notes and comments.

mod body;
mod field;
mod imported;
mod margins;
mod numbering;
mod styles;

use std::mem::take;

use super::package::Package;
use crate::markup::one_line;
use crate::writer::Writer;
use crate::{Halt, Remark};
use body::{Body, Found};
use margins::Margins;
use numbering::Numbering;
use styles::Styles;

pub(super) fn write(
    package: &mut Package<'_>,
    main: &str,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let relations = package.relations(main)?;
    let mut body = Body {
        styles: Styles::read(package, relations.of_type("styles"))?,
        numbering: Numbering::read(package, relations.of_type("numbering"))?,
        package: package.reopen()?,
        relations,
        found: Found::default(),
    };
    let margins = write_body(package, main, &mut body, out)?;
    let relations = take(&mut body.relations);
    margins.write(&relations, &mut body, out)?;
    for kind in ["footnotes", "endnotes", "comments"] {
        if let Some(part) = relations.of_type(kind) {
            write_notes(package, part, &mut body, out)?;
        }
    }
    Ok(())
}

fn write_body(
    package: &mut Package<'_>,
    main: &str,
    body: &mut Body<'_>,
    out: &mut Writer<'_>,
) -> Result<Margins, Halt> {
    let is_wanted =
        |name: &str| matches!(name, "p" | "tr" | "tblPr" | "altChunk" | "oMathPara" | "sectPr");
    let mut xml = package.stream(main)?;
    let (mut margins, mut follows_row) = (Margins::default(), false);
    while let Some(block) = xml.next_element(is_wanted)? {
        let text = match &*block.name {
            // Two tables with nothing between them would read as one.
            "tblPr" if follows_row => "\n".to_owned(),
            _ => body.block(&block)?,
        };
        if !text.is_empty() {
            follows_row = &*block.name == "tr";
        }
        write_text(&text, body, out)?;
        let section = block.child("pPr").and_then(|it| it.child("sectPr"));
        margins.add(section.unwrap_or(&block), &body.relations);
    }
    Ok(margins)
}

fn write_text(text: &str, body: &mut Body<'_>, out: &mut Writer<'_>) -> Result<(), Halt> {
    if take(&mut body.found.has_tracked_changes) {
        out.remark(Remark::Note("Tracked changes are shown as if accepted.".into()));
    }
    out.write(text)
}

/// Footnotes, endnotes or comments.
fn write_notes(
    package: &mut Package<'_>,
    part: &str,
    body: &mut Body<'_>,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    body.relations = package.relations(part)?;
    let Some(mut xml) = package.optional_stream(Some(part))? else { return Ok(()) };
    while let Some(note) =
        xml.next_element(|name| matches!(name, "footnote" | "endnote" | "comment"))?
    {
        let id = note.number::<i64>("id").unwrap_or(0);
        // Word does not show a note that nothing refers to.
        let label = match (&*note.name, note.attribute("author").map(one_line)) {
            ("footnote", _) => body.found.footnotes.get(&id).map(|number| format!("[^{number}]:")),
            ("endnote", _) => {
                body.found.endnotes.get(&id).map(|number| format!("[^end {number}]:"))
            }
            (_, Some(author)) if !author.is_empty() => Some(format!("[comment {id}]: ({author})")),
            _ => Some(format!("[comment {id}]:")),
        };
        let Some(label) = label else { continue };
        let text = body.blocks(&note)?;
        if !text.trim().is_empty() {
            write_text(&format!("{label} {}\n", text.trim()), body, out)?;
        }
    }
    Ok(())
}
