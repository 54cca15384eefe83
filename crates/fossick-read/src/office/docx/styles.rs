//! Word's styles: what makes a paragraph a heading or a list item, and a run hidden or raised.

use std::collections::HashMap;

use super::numbering::LEVELS;
use crate::Error;
use crate::markup::{Script, Style};
use crate::office::element::Element;
use crate::office::package::Package;
use crate::office::symbols::SymbolFont;

/// Styles are based on styles, perhaps in a circle.
const MAX_INHERITANCE: usize = 16;
/// Word's font size where a document states none, in half points.
const DEFAULT_SIZE: f32 = 20.0;
/// Smaller text is a script if it is moved by this share of the size of the text before it.
const MIN_SHIFT_OF_SMALLER_TEXT: f32 = 0.08;
/// Text of full size is often moved a little to align it, so it must move further.
const MIN_SHIFT: f32 = 0.3;

#[derive(Default)]
pub(super) struct Styles {
    /// Each style's formats, with what it inherits.
    by_id: HashMap<String, (ParagraphFormat, RunFormat)>,
    default_size: Option<f32>,
}

/// How far text is raised, and its font size, in half points.
#[derive(Clone, Copy)]
pub(super) struct Baseline {
    position: f32,
    size: f32,
}

/// `None` leaves a property to the style beneath.
#[derive(Clone, Copy, Default)]
pub(super) struct ParagraphFormat {
    outline_level: Option<usize>,
    pub(super) list: Option<u32>,
    pub(super) list_level: Option<usize>,
}

/// `None` leaves a property to the style beneath.
#[derive(Clone, Copy, Default)]
pub(super) struct RunFormat {
    script: Option<Script>,
    is_struck: Option<bool>,
    is_hidden: Option<bool>,
    font: Option<Font>,
    position: Option<f32>,
    size: Option<f32>,
}

#[derive(Clone, Copy)]
enum Font {
    Ordinary,
    Symbols(&'static SymbolFont),
}

impl Styles {
    pub(super) fn read(package: &mut Package<'_>, part: Option<&str>) -> Result<Self, Error> {
        let Some(mut xml) = package.optional_stream_to_keep(part)? else {
            return Ok(Self::default());
        };
        let mut stated = HashMap::new();
        let mut default_size = None;
        while let Some(style) = xml.next_element(|name| matches!(name, "style" | "rPrDefault"))? {
            if &*style.name == "rPrDefault" {
                default_size = RunFormat::new(style.child("rPr")).size;
                continue;
            }
            let mut paragraph = ParagraphFormat::new(style.child("pPr"));
            paragraph.outline_level =
                paragraph.outline_level.or(heading_level(style.property("name")));
            let based_on = style.property("basedOn").map(str::to_owned);
            let id = style.attribute("styleId").unwrap_or_default().to_owned();
            stated.insert(id, (paragraph, RunFormat::new(style.child("rPr")), based_on));
        }
        let inherit = |id: &String| {
            let chain = std::iter::successors(stated.get(id), |it| stated.get(it.2.as_ref()?));
            let (mut paragraph, mut run) = <(ParagraphFormat, RunFormat)>::default();
            for beneath in chain.take(MAX_INHERITANCE) {
                (paragraph, run) = (paragraph.over(beneath.0), run.over(beneath.1));
            }
            (id.clone(), (paragraph, run))
        };
        Ok(Self { by_id: stated.keys().map(inherit).collect(), default_size })
    }

    /// A paragraph's format, and what its style gives its runs.
    pub(super) fn paragraph(&self, properties: Option<&Element>) -> (ParagraphFormat, RunFormat) {
        let id = properties.and_then(|it| it.property("pStyle"));
        let (paragraph, mut run) =
            id.and_then(|id| self.by_id.get(id)).copied().unwrap_or_default();
        run.size = run.size.or(self.default_size);
        let mut paragraph = ParagraphFormat::new(properties).over(paragraph);
        paragraph.outline_level = paragraph.outline_level.or_else(|| heading_level(id));
        (paragraph, run)
    }

    pub(super) fn run(&self, properties: Option<&Element>, of_paragraph: RunFormat) -> RunFormat {
        let style = properties.and_then(|it| self.by_id.get(it.property("rStyle")?));
        RunFormat::new(properties).over(style.map(|it| it.1).unwrap_or_default()).over(of_paragraph)
    }
}

impl ParagraphFormat {
    fn new(properties: Option<&Element>) -> Self {
        let numbering = properties.and_then(|it| it.child("numPr"));
        Self {
            outline_level: properties.and_then(|it| it.child("outlineLvl")?.number("val")),
            list: numbering.and_then(|it| it.child("numId")?.number("val")),
            list_level: numbering.and_then(|it| it.child("ilvl")?.number("val")),
        }
    }

    fn over(self, beneath: Self) -> Self {
        Self {
            outline_level: self.outline_level.or(beneath.outline_level),
            list: self.list.or(beneath.list),
            list_level: self.list_level.or(beneath.list_level),
        }
    }

    /// From 0. The level after the last is body text.
    pub(super) fn heading_level(self) -> Option<usize> {
        self.outline_level.filter(|&level| level < LEVELS)
    }
}

impl RunFormat {
    fn new(properties: Option<&Element>) -> Self {
        let Some(properties) = properties else { return Self::default() };
        let font = properties.child("rFonts").and_then(|it| it.attribute("ascii"));
        Self {
            script: properties.property("vertAlign").map(crate::office::script),
            is_struck: properties.switch("strike").max(properties.switch("dstrike")),
            is_hidden: properties.switch("vanish"),
            font: font.map(|name| SymbolFont::named(name).map_or(Font::Ordinary, Font::Symbols)),
            position: properties.property("position").and_then(half_points),
            size: properties.property("sz").and_then(half_points),
        }
    }

    fn over(self, beneath: Self) -> Self {
        Self {
            script: self.script.or(beneath.script),
            is_struck: self.is_struck.or(beneath.is_struck),
            is_hidden: self.is_hidden.or(beneath.is_hidden),
            font: self.font.or(beneath.font),
            position: self.position.or(beneath.position),
            size: self.size.or(beneath.size),
        }
    }

    pub(super) fn baseline(self) -> Baseline {
        Baseline { position: self.position.unwrap_or(0.0), size: self.size.unwrap_or(DEFAULT_SIZE) }
    }

    pub(super) fn style(self) -> Style {
        Style {
            script: self.script.unwrap_or_default(),
            is_struck: self.is_struck.unwrap_or(false),
            is_hidden: self.is_hidden.unwrap_or(false),
        }
    }

    pub(super) fn symbol_font(self) -> Option<&'static SymbolFont> {
        match self.font? {
            Font::Ordinary => None,
            Font::Symbols(font) => Some(font),
        }
    }
}

impl Baseline {
    /// Whether text was made a script by its position, next to the text `before` it.
    pub(super) fn script_beside(self, before: Self) -> Script {
        let share = if self.size < before.size { MIN_SHIFT_OF_SMALLER_TEXT } else { MIN_SHIFT };
        let shift = self.position - before.position;
        if self.position == 0.0 || self.size > before.size || shift.abs() < share * before.size {
            Script::Normal
        } else if shift > 0.0 {
            Script::Raised
        } else {
            Script::Lowered
        }
    }
}

/// A length is a number of half points, or has its unit.
fn half_points(length: &str) -> Option<f32> {
    match length.strip_suffix("pt") {
        Some(points) => Some(2.0 * points.parse::<f32>().ok()?),
        None => length.parse().ok(),
    }
}

/// From 0, for the built-in style names, which are English in every language of Word.
fn heading_level(name: Option<&str>) -> Option<usize> {
    match name?.to_ascii_lowercase().as_str() {
        "title" => Some(0),
        name => name.strip_prefix("heading")?.trim().parse::<usize>().ok()?.checked_sub(1),
    }
}
