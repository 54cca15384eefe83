//! A sheet's rows, each as `row 3: a |  | c | [XFD3] far`.

use super::Workbook;
use super::address::Address;
use super::formulas::{Formulas, link_of};
use super::layout::Layout;
use super::strings::{is_rich, rich_text, unescape};
use crate::markup::{StyledText, link_suffix, push_cell};
use crate::office::element::Element;
use crate::office::memory::Memory;
use crate::office::xml::Xml;
use crate::writer::Writer;
use crate::{Error, Halt, Remark};

/// A longer run of empty cells is replaced by the address of the cell after it.
const MAX_EMPTY_CELLS: u32 = 8;
/// A row can repeat a long shared string in each cell, so it is written in pieces of this size.
const PIECE_BYTES: usize = 16 << 10;

pub(super) fn write(
    mut xml: Xml<'_>,
    workbook: &Workbook,
    layout: &Layout,
    memory: &Memory<'_>,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let mut sheet =
        Sheet { workbook, layout, memory, out, formulas: Formulas::default(), has_remarked: false };
    let mut number = 0_u32;
    while let Some(row) = xml.next_element(|name| name == "row")? {
        number = row.number("r").unwrap_or(number.saturating_add(1));
        sheet.write_row(&row, number)?;
    }
    Ok(())
}

struct Sheet<'a, 'w> {
    workbook: &'a Workbook,
    layout: &'a Layout,
    memory: &'a Memory<'a>,
    out: &'a mut Writer<'w>,
    formulas: Formulas,
    has_remarked: bool,
}

impl Sheet<'_, '_> {
    fn write_row(&mut self, row: &Element, number: u32) -> Result<(), Halt> {
        let (mut line, mut column, mut last_written) = (String::new(), 0, None);
        for cell in row.children_named("c") {
            column =
                cell.attribute("r").and_then(Address::parse).map_or(column + 1, |it| it.column);
            let address = Address { row: number, column };
            let text = self.text(cell, address)?;
            if text.is_empty() {
                continue;
            }
            match last_written {
                Some(_) => line += " | ",
                None if row.flag("hidden") => line += &format!("row {number} (hidden): "),
                None => line += &format!("row {number}: "),
            }
            match column.checked_sub(last_written.unwrap_or(0) + 1) {
                Some(empty @ ..=MAX_EMPTY_CELLS) => line += &" | ".repeat(empty as usize),
                _ => line += &format!("[{address}] "),
            }
            push_cell(&mut line, &text);
            last_written = Some(column);
            if line.len() > PIECE_BYTES {
                self.out.write(&line)?;
                line.clear();
            }
        }
        if last_written.is_some() {
            self.out.write(&(line + "\n"))?;
        }
        Ok(())
    }

    /// A cell's value or formula, with its link and its merge.
    fn text(&mut self, cell: &Element, address: Address) -> Result<String, Error> {
        let mut text = match self.uncalculated_formula(cell, address)? {
            Some(formula) => formula,
            None => {
                let value = self.value(cell)?;
                let link = link_of(cell).map(|link| link_suffix(&value, link));
                value + &link.unwrap_or_default()
            }
        };
        if text.is_empty() {
            return Ok(text);
        }
        let merge_end = self.layout.merges.get(&address);
        if let Some((last, link)) = self.layout.links.get(&address) {
            text += &link_suffix(&text, link);
            if *last != address && Some(last) != merge_end {
                text += &format!(" [link on {address}:{last}]");
            }
        }
        if let Some(last) = merge_end {
            text += &format!(" [merged {address}:{last}]");
        }
        Ok(text)
    }

    fn uncalculated_formula(
        &mut self,
        cell: &Element,
        address: Address,
    ) -> Result<Option<String>, Error> {
        let has_value = match (cell.child("v").map(|value| &*value.text), cell.attribute("t")) {
            (_, Some("inlineStr" | "s")) => true,
            (None, _) => false,
            (Some(""), Some("str")) | (Some("0"), _) => !self.workbook.is_uncalculated,
            (Some(value), _) => !value.is_empty(),
        };
        if has_value {
            return Ok(None);
        }
        let formula = self.formulas.show(cell, address, self.memory)?;
        if formula.is_some() && !self.has_remarked {
            self.has_remarked = true;
            let note = "Cells that start with = are formulas that have not been calculated.";
            self.out.remark(Remark::Note(note.into()));
        }
        Ok(formula)
    }

    fn value(&self, cell: &Element) -> Result<String, Error> {
        let (format, font) = self.workbook.styles.of(cell);
        let stored = cell.child("v").map_or("", |value| &value.text);
        // A string in runs has fonts of its own.
        let mut has_runs = false;
        let mut as_text = |text: String, is_rich: bool| {
            has_runs = is_rich;
            match text {
                text if text.is_empty() => text,
                text if is_rich => format.show_text(text),
                text => format.show_text(font.decode(text)),
            }
        };
        let value = match (cell.attribute("t"), stored) {
            (Some("inlineStr"), "") => match cell.child("is") {
                Some(item) => as_text(rich_text(item), is_rich(item)),
                None => String::new(),
            },
            (_, "") => String::new(),
            (Some("str"), text) => as_text(unescape(text), false),
            (Some("s"), index) => match self.workbook.strings.get(index) {
                Some((text, is_rich)) => as_text(text.to_owned(), is_rich),
                None => {
                    return Err(Error::corrupt(
                        "workbook",
                        format_args!("there is no shared string {index}"),
                    ));
                }
            },
            (Some("b"), "0" | "false") => "FALSE".to_owned(),
            (Some("b"), _) => "TRUE".to_owned(),
            // The error is what old programs show in its place.
            (Some("e"), "#VALUE!") if cell.attribute("vm").is_some() => {
                "[picture or linked data]".to_owned()
            }
            (None | Some("n"), number) => format.show_number(number, self.workbook.epoch),
            (_, other) => other.to_owned(),
        };
        if has_runs || !font.style.is_struck {
            return Ok(value);
        }
        let mut struck = StyledText::default();
        struck.push(&value, font.style);
        Ok(struck.finish())
    }
}
