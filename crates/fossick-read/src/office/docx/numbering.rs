//! The numbers of Word's list items and headings, which a file does not store but has counted.

use std::collections::HashMap;

use crate::Error;
use crate::office::element::Element;
use crate::office::numerals::numeral;
use crate::office::package::Package;
use crate::office::symbols::SymbolFont;

/// Word has nine levels of headings and of lists.
pub(super) const LEVELS: usize = 9;
/// A pattern such as `Article %1.%2` is repeated for each item.
const MAX_PATTERN_BYTES: usize = 128;

#[derive(Default)]
pub(super) struct Numbering {
    lists: HashMap<u32, List>,
    definitions: HashMap<u32, Definition>,
}

/// Lists of one definition share its count, unless one restarts it.
struct List {
    definition: u32,
    own_levels: Vec<Level>,
    /// The levels that have yet to restart, and at which number.
    restarts: Vec<(usize, u32)>,
}

struct Definition {
    levels: Vec<Level>,
    counts: [Option<u32>; LEVELS],
}

struct Level {
    index: usize,
    format: String,
    pattern: String,
    start: u32,
    /// Only an item of a level below this one starts the count again.
    restarted_below: usize,
    /// Whether the levels above are written in digits here, whatever their own form.
    is_legal: bool,
    /// The paragraph style that has this level.
    style: Option<String>,
}

impl Numbering {
    pub(super) fn read(package: &mut Package<'_>, part: Option<&str>) -> Result<Self, Error> {
        let mut this = Self::default();
        let Some(mut xml) = package.optional_stream_to_keep(part)? else { return Ok(this) };
        // A definition may only name a list style, which another definition fills in.
        let (mut style_of_definition, mut definition_of_style) = (HashMap::new(), HashMap::new());
        while let Some(element) = xml.next_element(|name| matches!(name, "abstractNum" | "num"))? {
            let levels = element.all("lvl").into_iter().take(LEVELS).map(Level::new).collect();
            if let Some(id) = element.number("numId") {
                let definition = element.child("abstractNumId").and_then(|it| it.number("val"));
                let restart = |it: &Element| {
                    Some((it.number("ilvl")?, it.child("startOverride")?.number("val")?))
                };
                let restarts = element.children.iter().filter_map(restart).take(LEVELS).collect();
                let definition = definition.unwrap_or(u32::MAX);
                this.lists.insert(id, List { definition, own_levels: levels, restarts });
            } else if let Some(id) = element.number::<u32>("abstractNumId") {
                if let Some(style) = element.property("numStyleLink") {
                    style_of_definition.insert(id, style.to_owned());
                }
                if let Some(style) = element.property("styleLink") {
                    definition_of_style.insert(style.to_owned(), id);
                }
                this.definitions.insert(id, Definition { levels, counts: [None; LEVELS] });
            }
        }
        for list in this.lists.values_mut() {
            let style = style_of_definition.get(&list.definition);
            if let Some(&linked) = style.and_then(|style| definition_of_style.get(style)) {
                list.definition = linked;
            }
        }
        Ok(this)
    }

    /// The level of a list that belongs to a paragraph style.
    pub(super) fn level_of_style(&self, list: u32, style: &str) -> Option<usize> {
        let levels = &self.definitions.get(&self.lists.get(&list)?.definition)?.levels;
        levels.iter().find(|level| level.style.as_deref() == Some(style)).map(|level| level.index)
    }

    /// Counts an item, and gives what stands before it, such as `3.` or `-`.
    pub(super) fn next_label(&mut self, list: u32, index: usize) -> Option<String> {
        let list = self.lists.get_mut(&list)?;
        let Definition { levels, counts } = self.definitions.get_mut(&list.definition)?;
        let level_at = |index| list.own_levels.iter().chain(&*levels).find(|it| it.index == index);
        let level = level_at(index)?;
        for (other, count) in counts.iter_mut().enumerate() {
            let Some(other_level) = level_at(other) else { continue };
            let restart = list.restarts.iter().position(|it| it.0 == other);
            if other > index {
                if index < other_level.restarted_below {
                    *count = None;
                }
            } else if let Some(restart) = restart {
                *count = Some(list.restarts.swap_remove(restart).1);
            } else if let Some(number) = count {
                if other == index {
                    *number = number.saturating_add(1);
                }
            } else {
                *count = Some(other_level.start);
            }
        }
        let mut label = level.pattern.clone();
        for (above, count) in counts.iter().enumerate().take(index + 1) {
            if let (Some(above_level), Some(count)) = (level_at(above), count) {
                let format = if level.is_legal { "decimal" } else { &above_level.format };
                label = label.replace(&format!("%{}", above + 1), &numeral(*count, format));
            }
        }
        label.truncate(label.floor_char_boundary(MAX_PATTERN_BYTES));
        Some(label)
    }
}

impl Level {
    fn new(level: &Element) -> Self {
        let index = level.number("ilvl").unwrap_or(0);
        // A custom form is wrapped in a choice for newer programs.
        let format = level.all("numFmt").first().and_then(|it| it.attribute("val"));
        let pattern = level.property("lvlText").filter(|it| it.len() <= MAX_PATTERN_BYTES);
        let pattern = match pattern {
            Some(pattern) if format == Some("bullet") => bullet(pattern, level),
            Some(pattern) => pattern.to_owned(),
            None => "-".to_owned(),
        };
        Self {
            index,
            format: format.unwrap_or_default().to_owned(),
            pattern,
            start: level.child("start").and_then(|it| it.number("val")).unwrap_or(0),
            restarted_below: level
                .child("lvlRestart")
                .and_then(|it| it.number("val"))
                .unwrap_or(index),
            is_legal: level.switch("isLgl") == Some(true),
            style: level.property("pStyle").map(str::to_owned),
        }
    }
}

/// A dash, with the bullet itself if that is a box or a tick.
fn bullet(sign: &str, level: &Element) -> String {
    let font = level.child("rPr").and_then(|it| it.child("rFonts")?.attribute("ascii"));
    let sign = font.and_then(SymbolFont::named).map_or(sign.to_owned(), |font| font.decode(sign));
    if ["☐", "☑", "☒", "✓", "✗"].contains(&&*sign) {
        format!("- {sign}")
    } else {
        "-".to_owned()
    }
}
