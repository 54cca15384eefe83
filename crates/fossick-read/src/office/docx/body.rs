//! Word's paragraphs and tables as lines, in the body, a note or a header.

use std::collections::HashMap;

use super::field::{Field, form_value};
use super::imported;
use super::numbering::{LEVELS, Numbering};
use super::styles::{Baseline, ParagraphFormat, RunFormat, Styles};
use crate::Error;
use crate::markup::{
    MERGED_LEFT, MERGED_UP, Script, Style, StyledText, link_suffix, placeholder, table_row,
};
use crate::office::drawing::{Drawing, or_left_out};
use crate::office::element::Element;
use crate::office::equation::{InlineEquations, equation};
use crate::office::memory::TABLE_ENTRY_BYTES;
use crate::office::package::Package;
use crate::office::relations::Relations;
use crate::office::symbols::symbol_of;

/// The widest table that Word makes.
const MAX_COLUMNS: usize = 63;
/// Fields nest a few deep. One that is never ended must not be kept for ever.
const MAX_OPEN_FIELDS: usize = 32;

pub(super) struct Body<'p> {
    pub(super) package: Package<'p>,
    /// Those of the part that is being read.
    pub(super) relations: Relations,
    pub(super) styles: Styles,
    pub(super) numbering: Numbering,
    pub(super) found: Found,
}

/// What the text has referred to so far.
#[derive(Default)]
pub(super) struct Found {
    /// The number of each note, by its id. Notes are counted in the order of their marks.
    pub(super) footnotes: HashMap<i64, usize>,
    pub(super) endnotes: HashMap<i64, usize>,
    pub(super) has_tracked_changes: bool,
}

/// A paragraph that is being written.
#[derive(Default)]
struct Paragraph {
    line: StyledText,
    open_fields: Vec<Field>,
    equations: InlineEquations,
    /// That of the last text that was neither raised nor lowered.
    baseline: Option<Baseline>,
}

impl Body<'_> {
    /// Whole lines, or nothing for an empty paragraph.
    pub(super) fn block(&mut self, element: &Element) -> Result<String, Error> {
        match &*element.name {
            "p" => self.paragraph(element),
            "tr" => self.row(element),
            "oMathPara" => Ok(equation(element) + "\n"),
            "altChunk" => match self.relations.target(element, "id") {
                Some(part) => or_left_out("embedded text", imported::text(&mut self.package, part)),
                None => Ok(String::new()),
            },
            _ => self.blocks(element),
        }
    }

    pub(super) fn blocks(&mut self, parent: &Element) -> Result<String, Error> {
        parent.children.iter().map(|child| self.block(child)).collect()
    }

    fn row(&mut self, row: &Element) -> Result<String, Error> {
        let properties = row.child("trPr");
        if properties.is_some_and(|it| it.child("del").is_some()) {
            self.found.has_tracked_changes = true;
            return Ok(String::new());
        }
        let skipped = properties.and_then(|it| it.child("gridBefore")?.number("val"));
        let mut cells = vec![String::new(); skipped.unwrap_or(0).min(MAX_COLUMNS)];
        for cell in row.all("tc") {
            let property = |name| cell.child("tcPr")?.child(name);
            let continues =
                |name| property(name).is_some_and(|it| it.attribute("val") != Some("restart"));
            let (mut text, mut filler) = (self.blocks(cell)?, MERGED_LEFT);
            if text.is_empty() && continues("vMerge") {
                (text, filler) = (MERGED_UP.to_owned(), MERGED_UP);
            } else if text.is_empty() && continues("hMerge") {
                text = MERGED_LEFT.to_owned();
            } else if text.is_empty() {
                filler = "";
            }
            let span = property("gridSpan").and_then(|it| it.number("val")).unwrap_or(1);
            let end = cells.len().saturating_add(span).min(MAX_COLUMNS);
            cells.push(text);
            cells.resize(end.max(cells.len()), filler.to_owned());
        }
        Ok(table_row(cells))
    }

    fn paragraph(&mut self, element: &Element) -> Result<String, Error> {
        let properties = element.child("pPr");
        let (format, run_format) = self.styles.paragraph(properties);
        let mut paragraph = Paragraph::default();
        self.inline(element, run_format, &mut paragraph)?;
        let text = paragraph.line.finish();
        // A text box or a chart starts a line, which is not needed at the top.
        let text = text.trim_start_matches('\n');
        let is_empty = text.trim().is_empty();
        let mark = properties.and_then(|it| it.child("rPr"));
        let is_removed = |name| mark.is_some_and(|mark| mark.child(name).is_some());
        let ends_section = properties.is_some_and(|it| it.child("sectPr").is_some());
        if is_empty && (ends_section || ["del", "moveFrom", "vanish"].into_iter().any(is_removed)) {
            return Ok(String::new());
        }
        // An empty item takes a number too, and in a table that may be all that a cell shows.
        let prefix = self.prefix(format, properties.and_then(|it| it.property("pStyle")));
        if is_empty && !prefix.contains(char::is_alphanumeric) {
            return Ok(String::new());
        }
        Ok(format!("{}\n", (prefix + text).trim_end()))
    }

    /// What goes before a paragraph's text, such as `## ` or `  3. `. It counts the paragraph.
    fn prefix(&mut self, format: ParagraphFormat, style: Option<&str>) -> String {
        let mut prefix =
            format.heading_level().map(|it| "#".repeat(it + 1) + " ").unwrap_or_default();
        // List 0 takes a paragraph out of its style's list.
        let Some(list) = format.list.filter(|&list| list != 0) else { return prefix };
        let level = format.list_level.or_else(|| self.numbering.level_of_style(list, style?));
        let level = level.unwrap_or(0).min(LEVELS - 1);
        if prefix.is_empty() {
            prefix = "  ".repeat(level);
        }
        match self.numbering.next_label(list, level) {
            Some(label) if label.trim().is_empty() => prefix,
            Some(label) => format!("{prefix}{} ", label.trim()),
            None => prefix + "- ",
        }
    }

    fn inline(
        &mut self,
        parent: &Element,
        format: RunFormat,
        paragraph: &mut Paragraph,
    ) -> Result<(), Error> {
        let style = format.style();
        // A mark of ours is never raised, but may be hidden.
        let mark_style = Style { script: Script::Normal, ..style };
        for element in &parent.children {
            let line = &mut paragraph.line;
            let start = line.unmarked().len();
            match &*element.name {
                "r" => {
                    self.inline(element, self.styles.run(element.child("rPr"), format), paragraph)?
                }
                "t" => match format.symbol_font() {
                    Some(font) => paragraph.push_text(&font.decode(&element.text), format),
                    None => paragraph.push_text(&element.text, format),
                },
                "sym" => paragraph.push_text(&symbol_of(element), format),
                "tab" | "ptab" => line.push("\t", style),
                "br" | "cr" => line.push("\n", mark_style),
                "noBreakHyphen" => line.push("-", style),
                "oMath" | "oMathPara" => paragraph.equations.push(element, line, mark_style),
                "footnoteReference" => {
                    let number = self.note_number(element)?;
                    line.push(&format!("[^{number}]"), mark_style);
                }
                "endnoteReference" => {
                    let number = self.note_number(element)?;
                    line.push(&format!("[^end {number}]"), mark_style);
                }
                "commentReference" => {
                    line.push_plain(&format!(
                        "[comment {}]",
                        element.attribute("id").unwrap_or_default()
                    ));
                }
                "inline" | "anchor" | "pict" | "object" => {
                    line.push(&self.graphic(element)?, mark_style)
                }
                "pPr" | "rPr" | "sdtPr" => {}
                "del" | "moveFrom" => self.found.has_tracked_changes = true,
                "ins" | "moveTo" => {
                    self.found.has_tracked_changes = true;
                    self.inline(element, format, paragraph)?;
                }
                "hyperlink" => {
                    self.inline(element, format, paragraph)?;
                    // A link within the document, as in its table of contents, has no address.
                    if element.prefixed_attribute("id").is_some() {
                        let address =
                            self.relations.link_with_place(element, element.attribute("anchor"));
                        paragraph.line.end_link(start, &address);
                    }
                }
                "fldSimple" => {
                    self.inline(element, format, paragraph)?;
                    let instruction = element.attribute("instr").unwrap_or_default().to_owned();
                    Field { instruction, start }.end(&mut paragraph.line);
                }
                "fldChar" | "instrText" => paragraph.field_part(element),
                "ruby" => self.ruby(element, format, paragraph)?,
                _ => self.inline(element, format, paragraph)?,
            }
        }
        Ok(())
    }

    fn note_number(&mut self, reference: &Element) -> Result<usize, Error> {
        self.package.memory.keep(TABLE_ENTRY_BYTES)?;
        let is_footnote = &*reference.name == "footnoteReference";
        let numbers =
            if is_footnote { &mut self.found.footnotes } else { &mut self.found.endnotes };
        let next = numbers.len() + 1;
        Ok(*numbers.entry(reference.number("id").unwrap_or(0)).or_insert(next))
    }

    /// Text with its pronunciation above it, as `text(pronunciation)`.
    fn ruby(
        &mut self,
        ruby: &Element,
        format: RunFormat,
        paragraph: &mut Paragraph,
    ) -> Result<(), Error> {
        for (name, after) in [("rubyBase", "("), ("rt", ")")] {
            if let Some(part) = ruby.child(name) {
                self.inline(part, format, paragraph)?;
            }
            paragraph.line.push_plain(after);
        }
        Ok(())
    }

    /// A picture's mark within the line, or the lines of text boxes, charts and diagrams.
    fn graphic(&mut self, graphic: &Element) -> Result<String, Error> {
        if &*graphic.name == "object" {
            let program = graphic.child("OLEObject").and_then(|it| it.attribute("ProgID"));
            return Ok(placeholder("embedded object", program));
        }
        let mut lines = String::new();
        self.graphic_lines(graphic, &mut lines)?;
        if !lines.is_empty() {
            return Ok(format!("\n{lines}"));
        }
        if let Some(properties) = graphic.child("docPr") {
            let link = properties.child("hlinkClick").and_then(|it| self.relations.link(it));
            let mark = placeholder("picture", properties.attribute("descr"));
            return Ok(mark + &link_suffix("", link.unwrap_or_default()));
        }
        if graphic.all("imagedata").is_empty() {
            return Ok(String::new());
        }
        Ok(placeholder("picture", graphic.child("shape").and_then(|it| it.attribute("alt"))))
    }

    fn graphic_lines(&mut self, parent: &Element, lines: &mut String) -> Result<(), Error> {
        for element in &parent.children {
            match &*element.name {
                "txbxContent" => *lines += &self.blocks(element)?,
                // WordArt, which is also how a watermark is made.
                "textpath" => lines.extend(element.attribute("string").map(|it| format!("{it}\n"))),
                "chart" | "relIds" | "sp" => {
                    let (package, relations) = (&mut self.package, &self.relations);
                    *lines +=
                        &Drawing { package, relations, is_in_workbook: false }.text(element)?;
                }
                _ => self.graphic_lines(element, lines)?,
            }
        }
        Ok(())
    }
}

impl Paragraph {
    fn push_text(&mut self, text: &str, format: RunFormat) {
        let mut style = format.style();
        if style.script == Script::Normal {
            if let Some(baseline) = self.baseline {
                style.script = format.baseline().script_beside(baseline);
            }
            if style.script == Script::Normal && !text.trim().is_empty() {
                self.baseline = Some(format.baseline());
            }
        }
        if style.script == Script::Normal {
            self.equations.separate_from(text, &mut self.line, style);
        }
        self.line.push(text, style);
    }

    /// A field is spread over runs: a beginning, pieces of its instruction, its text, and an end.
    fn field_part(&mut self, element: &Element) {
        match element.attribute("fldCharType") {
            Some("begin") if self.open_fields.len() < MAX_OPEN_FIELDS => {
                self.line.push_plain(form_value(element).unwrap_or_default());
                self.open_fields
                    .push(Field { start: self.line.unmarked().len(), ..Field::default() });
            }
            Some("end") => {
                if let Some(field) = self.open_fields.pop() {
                    field.end(&mut self.line);
                }
            }
            _ => {
                if let Some(field) = self.open_fields.last_mut() {
                    field.instruction += &element.text;
                }
            }
        }
    }
}
