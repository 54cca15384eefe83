//! A Word document's headers and footers.

use std::collections::{BTreeSet, HashSet};

use super::body::Body;
use super::write_text;
use crate::Halt;
use crate::office::drawing::or_left_out;
use crate::office::element::Element;
use crate::office::relations::Relations;
use crate::writer::Writer;

/// The headers and footers that a document's sections name.
#[derive(Default)]
pub(super) struct Margins {
    /// In the order of their sections.
    list: Vec<Margin>,
    parts: BTreeSet<String>,
    has_title_page: bool,
}

struct Margin {
    kind: &'static str,
    pages: Pages,
    part: String,
}

enum Pages {
    All,
    First,
    Even,
}

impl Margins {
    /// Takes the references of a section's properties. Any other element has none.
    pub(super) fn add(&mut self, section: &Element, relations: &Relations) {
        self.has_title_page |= section.switch("titlePg") == Some(true);
        for (name, kind) in [("headerReference", "header"), ("footerReference", "footer")] {
            for reference in section.children_named(name) {
                let pages = match reference.attribute("type") {
                    Some("first") => Pages::First,
                    Some("even") => Pages::Even,
                    _ => Pages::All,
                };
                if let Some(part) = relations.target(reference, "id")
                    && self.parts.insert(part.to_owned())
                {
                    self.list.push(Margin { kind, pages, part: part.to_owned() });
                }
            }
        }
    }

    /// Writes each text once. Word keeps those of first and even pages when they are turned off.
    pub(super) fn write(
        &self,
        relations: &Relations,
        body: &mut Body<'_>,
        out: &mut Writer<'_>,
    ) -> Result<(), Halt> {
        let mut has_even_pages = false;
        if self.list.iter().any(|margin| matches!(margin.pages, Pages::Even)) {
            let settings = body.package.optional_tree(relations.of_type("settings"))?;
            has_even_pages = settings.switch("evenAndOddHeaders") == Some(true);
        }
        let mut written = HashSet::new();
        for Margin { kind, pages, part } in &self.list {
            let pages = match pages {
                Pages::All => "",
                Pages::First if self.has_title_page => ", first page",
                Pages::Even if has_even_pages => ", even pages",
                _ => continue,
            };
            body.relations = body.package.relations(part)?;
            let text = or_left_out(kind, body.package.tree(part).and_then(|it| body.blocks(&it)))?;
            let line = format!("[{kind}{pages}]: {}\n", text.trim());
            if !text.trim().is_empty() && !written.contains(&line) {
                write_text(&line, body, out)?;
                body.package.memory.keep(line.len())?;
                written.insert(line);
            }
        }
        Ok(())
    }
}
