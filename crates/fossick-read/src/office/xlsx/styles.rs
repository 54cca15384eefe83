//! The parts of a cell's style that bear on its meaning: its number format and its font.

use std::collections::HashMap;

use crate::Error;
use crate::markup::Style;
use crate::office::element::Element;
use crate::office::number_format::NumberFormat;
use crate::office::package::Package;
use crate::office::script;
use crate::office::symbols::SymbolFont;

/// The built-in formats have lower ids.
const FIRST_CUSTOM_ID: u32 = 164;

#[derive(Default)]
pub(super) struct CellStyles {
    /// For each style, the id of its number format and the index of its font.
    styles: Vec<(u32, usize)>,
    formats: HashMap<u32, NumberFormat>,
    fonts: Vec<Font>,
    general: NumberFormat,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Font {
    pub(super) style: Style,
    symbols: Option<&'static SymbolFont>,
}

impl CellStyles {
    pub(super) fn read(package: &mut Package<'_>, part: Option<&str>) -> Result<Self, Error> {
        let mut this = Self::default();
        let Some(mut xml) = package.optional_stream_to_keep(part)? else { return Ok(this) };
        // Other lists have items of the same names, for named styles and conditional formats.
        let is_wanted = |parent: &str, name: &str| {
            matches!((parent, name), ("numFmts", "numFmt") | ("fonts", "font") | ("cellXfs", "xf"))
        };
        while let Some(item) = xml.next_child(is_wanted)? {
            let id = item.number("numFmtId").unwrap_or(0);
            match &*item.name {
                "numFmt" => {
                    let code = item.attribute("formatCode").unwrap_or_default();
                    this.formats.insert(id, NumberFormat::parse(code));
                }
                "font" => this.fonts.push(Font::new(&item)),
                _ => {
                    if id < FIRST_CUSTOM_ID {
                        this.formats.entry(id).or_insert_with(|| NumberFormat::built_in(id));
                    }
                    this.styles.push((id, item.number("fontId").unwrap_or(0)));
                }
            }
        }
        Ok(this)
    }

    pub(super) fn of(&self, cell: &Element) -> (&NumberFormat, Font) {
        let Some((format, font)) = self.styles.get(cell.number("s").unwrap_or(0_usize)) else {
            return (&self.general, Font::default());
        };
        let font = self.fonts.get(*font).copied().unwrap_or_default();
        (self.formats.get(format).unwrap_or(&self.general), font)
    }
}

impl Font {
    /// From a cell's font, or the properties of a run.
    pub(super) fn new(font: &Element) -> Self {
        let style = Style {
            script: font.property("vertAlign").map(script).unwrap_or_default(),
            is_struck: font.switch("strike") == Some(true),
            is_hidden: false,
        };
        let name = font.property("name").or(font.property("rFont"));
        Self { style, symbols: name.and_then(SymbolFont::named) }
    }

    pub(super) fn decode(self, text: String) -> String {
        match self.symbols {
            Some(font) => font.decode(&text),
            None => text,
        }
    }
}
