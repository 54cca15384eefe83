//! Workbooks: each sheet as its rows that have values. No grid is ever built, so a far-away cell
//! costs no more than a near one.

use super::cell_format::CellFormats;
use super::package::Package;
use super::table_cell;
use super::xml::Element;
use crate::writer::Writer;
use crate::{Error, ErrorKind, Halt, Remark, Section, SectionKind};

/// The shared strings are held in memory, each with its end.
const MAX_SHARED_BYTES: usize = 128 << 20;
/// A longer run of empty cells is replaced by the address of the cell after it.
const MAX_EMPTY_CELLS: usize = 8;

pub(super) struct Workbook {
    tree: Element,
    relations: super::package::Relations,
    formats: CellFormats,
    shared_text: String,
    shared_ends: Vec<usize>,
}

impl Workbook {
    pub(super) fn open(package: &mut Package<'_>, main: &str) -> Result<Self, Error> {
        let relations = package.relations(main)?;
        let (mut shared_text, mut shared_ends) = (String::new(), Vec::new());
        if let Some(part) = relations.of_type("sharedStrings") {
            let mut xml = package.stream(part)?;
            while let Some(item) = xml.next_element(|name| name == "si")? {
                shared_text += &rich_text(&item);
                shared_ends.push(shared_text.len());
                if shared_text.len() + size_of_val(&*shared_ends) > MAX_SHARED_BYTES {
                    return Err(ErrorKind::TooLarge.because(format_args!(
                        "the workbook's strings are over the limit of {} MiB",
                        MAX_SHARED_BYTES >> 20
                    )));
                }
            }
        }
        let tree = package.tree(main)?;
        let dates_from_1904 = tree.child("workbookPr").and_then(|it| it.attribute("date1904"));
        let formats = CellFormats::read(
            package,
            relations.of_type("styles"),
            matches!(dates_from_1904, Some("1" | "true")),
        )?;
        Ok(Self { tree, relations, formats, shared_text, shared_ends })
    }

    pub(super) fn write(
        &self,
        package: &mut Package<'_>,
        out: &mut Writer<'_>,
    ) -> Result<(), Halt> {
        let sheets = self.tree.all("sheet");
        let name = |sheet: &Element| sheet.attribute("name").unwrap_or_default().to_owned();
        out.remark(Remark::SheetNames(sheets.iter().map(|sheet| name(sheet)).collect()));
        for number in out.select(SectionKind::Sheet, sheets.len())? {
            let sheet = sheets[number - 1];
            let mut section = Section::new(SectionKind::Sheet, number, sheets.len());
            section.name = Some(name(sheet));
            if sheet.attribute("state").is_some_and(|state| state != "visible") {
                section.detail = Some("hidden".into());
            }
            out.section(&section)?;
            // A macro module is listed as a sheet, with no part.
            let Some(part) = self.relations.target(sheet, "id") else { continue };
            let mut xml = package.stream(part)?;
            let mut row_number = 0_u64;
            while let Some(row) = xml.next_element(|name| name == "row")? {
                let stated = row.attribute("r").and_then(|number| number.parse().ok());
                row_number = stated.unwrap_or(row_number.saturating_add(1));
                self.write_row(&row, row_number, out)?;
            }
            drop(xml);
            write_comments(package, part, out)?;
        }
        Ok(())
    }

    /// Writes `row 3: a |  | c | [XFD3] far`, a cell at a time.
    fn write_row(&self, row: &Element, number: u64, out: &mut Writer<'_>) -> Result<(), Halt> {
        let (mut column, mut last_written) = (0_usize, None);
        for cell in row.children.iter().filter(|child| &*child.name == "c") {
            let address = cell.attribute("r").unwrap_or_default();
            column = column_number(address).unwrap_or(column + 1);
            let value = self.value(cell)?;
            if value.is_empty() {
                continue;
            }
            let lead =
                if last_written.is_some() { " | ".into() } else { format!("row {number}: ") };
            let gap = match column.saturating_sub(last_written.unwrap_or(0) + 1) {
                empty if empty > MAX_EMPTY_CELLS && !address.is_empty() => format!("[{address}] "),
                empty => " | ".repeat(empty),
            };
            out.write(&format!("{lead}{gap}{}", table_cell(&value)))?;
            last_written = Some(column);
        }
        if last_written.is_some() { out.write("\n") } else { Ok(()) }
    }

    fn value(&self, cell: &Element) -> Result<String, Error> {
        let value = cell.child("v").map_or("", |value| &value.text);
        Ok(match (cell.attribute("t"), value) {
            (Some("inlineStr"), _) => cell.child("is").map(rich_text).unwrap_or_default(),
            (Some("str"), _) if cell.child("v").is_some() => unescape(value),
            // A library wrote this formula, and no spreadsheet has calculated it yet.
            (_, "") => cell.child("f").map(|it| format!("={}", it.text)).unwrap_or_default(),
            (Some("s"), index) => self.shared(index).map(str::to_owned).ok_or_else(|| {
                Error::corrupt("workbook", format_args!("there is no shared string {index}"))
            })?,
            (Some("b"), value) => {
                if matches!(value, "0" | "false") { "FALSE" } else { "TRUE" }.into()
            }
            (None | Some("n"), number) => self.formats.show(number, cell.attribute("s")),
            (_, value) => value.to_owned(),
        })
    }

    fn shared(&self, index: &str) -> Option<&str> {
        let index: usize = index.trim().parse().ok()?;
        let end = *self.shared_ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.shared_ends[before]);
        Some(&self.shared_text[start..end])
    }
}

fn write_comments(
    package: &mut Package<'_>,
    sheet: &str,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let relations = package.relations(sheet)?;
    let Some(part) = relations.of_type("comments") else { return Ok(()) };
    let mut xml = package.stream(part)?;
    while let Some(comment) = xml.next_element(|name| name == "comment")? {
        let cell = comment.attribute("ref").unwrap_or_default();
        let text = comment.child("text").map(rich_text).unwrap_or_default();
        out.write(&format!("{}\n", table_cell(&format!("[comment on {cell}]: {}", text.trim()))))?;
    }
    Ok(())
}

/// From 1, for an address such as `AB12`.
fn column_number(address: &str) -> Option<usize> {
    let letters = address.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_column =
        (1..=3).contains(&letters.len()) && letters.bytes().all(|it| it.is_ascii_uppercase());
    is_column
        .then(|| letters.bytes().fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1))
}

/// The runs of a string, without its phonetic guide.
fn rich_text(item: &Element) -> String {
    let runs = item.children.iter().filter_map(|child| match &*child.name {
        "t" => Some(child),
        "r" => child.child("t"),
        _ => None,
    });
    runs.map(|run| unescape(&run.text)).collect()
}

/// Excel writes a character that XML cannot hold as `_x000D_`.
fn unescape(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once("_x") {
        plain += before;
        let code =
            after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
        if let Some(character) = code.and_then(char::from_u32) {
            plain.push(character);
            text = &after[5..];
        } else {
            plain += "_x";
            text = after;
        }
    }
    plain + text
}
