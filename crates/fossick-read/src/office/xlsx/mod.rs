//! Workbooks: each sheet's rows that have values, then its comments and drawings. No grid is ever
//! built, so a far-away cell costs no more than a near one.

mod address;
mod formulas;
mod layout;
mod rows;
mod strings;
mod styles;

use super::dates::Epoch;
use super::drawing::{Drawing, or_left_out};
use super::element::Element;
use super::package::Package;
use super::relations::Relations;
use crate::markup::push_cell;
use crate::writer::Writer;
use crate::{Error, Halt, Remark, Section, SectionKind};
use layout::Layout;
use strings::{SharedStrings, rich_text};
use styles::CellStyles;

/// What the cells of every sheet refer to.
struct Workbook {
    strings: SharedStrings,
    styles: CellStyles,
    epoch: Epoch,
    /// Whether its writer left all formulas for the spreadsheet to calculate on opening.
    is_uncalculated: bool,
}

pub(super) fn write(
    package: &mut Package<'_>,
    main: &str,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let relations = package.relations(main)?;
    let (mut sheets, mut is_1904, mut is_uncalculated) = (Vec::new(), false, false);
    let mut xml = package.optional_stream_to_keep(Some(main))?;
    while let Some(xml) = &mut xml
        && let Some(element) =
            xml.next_element(|name| matches!(name, "sheet" | "workbookPr" | "calcPr"))?
    {
        is_1904 |= element.flag("date1904");
        is_uncalculated |= element.flag("fullCalcOnLoad");
        if &*element.name == "sheet" {
            sheets.push(element);
        }
    }
    drop(xml);
    let name = |sheet: &Element| strings::unescape(sheet.attribute("name").unwrap_or_default());
    out.remark(Remark::SheetNames(sheets.iter().map(name).collect()));
    let numbers = out.select(SectionKind::Sheet, sheets.len())?;
    let workbook = Workbook {
        strings: SharedStrings::read(package, relations.of_type("sharedStrings"))?,
        styles: CellStyles::read(package, relations.of_type("styles"))?,
        epoch: Epoch::new(is_1904),
        is_uncalculated,
    };
    out.each_section(numbers, |number, out| {
        let sheet = &sheets[number - 1];
        let mut section = Section::new(SectionKind::Sheet, number, sheets.len());
        section.name = Some(name(sheet));
        if sheet.attribute("state").is_some_and(|state| state != "visible") {
            section.detail = Some("hidden".into());
        }
        out.section(&section)?;
        // A macro module is listed as a sheet, with no part.
        if let Some(part) = relations.target(sheet, "id") {
            write_sheet(package, part, &workbook, out)?;
        }
        Ok(())
    })
}

fn write_sheet(
    package: &mut Package<'_>,
    part: &str,
    workbook: &Workbook,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let relations = package.relations(part)?;
    let layout = Layout::read(package, part, &relations)?;
    package.forget(part);
    if !layout.hidden_columns.is_empty() {
        out.write(&format!("[hidden columns: {}]\n", layout.hidden_columns.join(", ")))?;
    }
    let memory = package.memory;
    rows::write(package.stream(part)?, workbook, &layout, memory, out)?;
    write_comments(package, &relations, out)?;
    if let Some(part) = relations.of_type("drawing") {
        out.write(&or_left_out("drawings", drawings(package, part))?)?;
    }
    out.write(&layout.objects)
}

fn write_comments(
    package: &mut Package<'_>,
    relations: &Relations,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let Some(mut xml) = package.optional_stream(relations.of_type("comments"))? else {
        return Ok(());
    };
    while let Some(comment) = xml.next_element(|name| name == "comment")? {
        let cell = comment.attribute("ref").unwrap_or_default();
        let text = comment.child("text").map(rich_text).unwrap_or_default();
        // A thread is also stored as a plain comment, after a notice for old programs.
        let thread =
            text.strip_prefix("[Threaded comment]").and_then(|it| it.split_once("Comment:"));
        let mut line = String::new();
        push_cell(
            &mut line,
            &format!("[comment on {cell}]: {}", thread.map_or(&*text, |it| it.1).trim()),
        );
        out.lines(&line)?;
    }
    Ok(())
}

/// Text boxes, pictures, charts and SmartArt, each after the cell at its top left corner.
fn drawings(package: &mut Package<'_>, part: &str) -> Result<String, Error> {
    let (tree, relations) = (package.tree(part)?, package.relations(part)?);
    let mut lines = String::new();
    for anchor in &tree.children {
        let text = Drawing { package, relations: &relations, is_in_workbook: true }.text(anchor)?;
        if text.is_empty() {
            continue;
        }
        let corner = anchor.all("from").first().copied();
        let from_one = |name| corner?.child(name)?.text.trim().parse::<u32>().ok()?.checked_add(1);
        if let (Some(row), Some(column)) = (from_one("row"), from_one("col")) {
            lines += &format!("[drawing at {}]: ", address::Address { row, column });
        }
        lines += &text;
    }
    Ok(lines)
}
