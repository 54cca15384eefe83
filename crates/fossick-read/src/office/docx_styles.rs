//! What makes a Word paragraph a heading or a list item, and which number an item has.

use std::collections::HashMap;

use super::package::{Package, Relations};
use super::xml::Element;
use crate::Error;

/// Word has nine levels of headings and of lists.
const LEVELS: usize = 9;
/// Styles are based on styles, perhaps in a circle.
const MAX_INHERITANCE: usize = 16;
/// A pattern such as `Article %1.%2` is repeated for each item.
const MAX_PATTERN_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Styles {
    styles: HashMap<String, Role>,
    /// Each list's definition, and the levels whose count it has yet to restart.
    lists: HashMap<String, (String, [Option<u32>; LEVELS])>,
    definitions: HashMap<String, [Level; LEVELS]>,
}

/// What a style or a paragraph states itself; the rest comes from the style it is based on.
#[derive(Default)]
struct Role {
    based_on: Option<String>,
    outline_level: Option<usize>,
    list: Option<String>,
    list_level: Option<usize>,
}

#[derive(Default)]
struct Level {
    format: String,
    pattern: String,
    start: u32,
    current: Option<u32>,
}

impl Role {
    fn new(based_on: Option<&str>, properties: Option<&Element>) -> Self {
        let numbering = properties.and_then(|it| it.child("numPr"));
        Self {
            based_on: based_on.map(str::to_owned),
            outline_level: properties.and_then(|it| it.property("outlineLvl")?.parse().ok()),
            list: numbering.and_then(|it| it.property("numId")).map(str::to_owned),
            list_level: numbering.and_then(|it| it.property("ilvl")?.parse().ok()),
        }
    }
}

impl Styles {
    pub(super) fn read(package: &mut Package<'_>, relations: &Relations) -> Result<Self, Error> {
        let mut this = Self::default();
        let id = |element: &Element, name| element.attribute(name).unwrap_or_default().to_owned();
        for style in package.optional_tree(relations.of_type("styles"))?.all("style") {
            let mut role = Role::new(style.property("basedOn"), style.child("pPr"));
            role.outline_level = role.outline_level.or(heading_level(style.property("name")));
            this.styles.insert(id(style, "styleId"), role);
        }
        let numbering = package.optional_tree(relations.of_type("numbering"))?;
        for definition in
            numbering.all("abstractNum").into_iter().filter(|it| !it.children.is_empty())
        {
            let levels = by_level(definition, "lvl").map(|level| level.map(Level::new));
            this.definitions
                .insert(id(definition, "abstractNumId"), levels.map(Option::unwrap_or_default));
        }
        for list in numbering.all("num") {
            let definition = list.property("abstractNumId").unwrap_or_default().to_owned();
            let restarts =
                by_level(list, "lvlOverride").map(|it| it?.property("startOverride")?.parse().ok());
            this.lists.insert(id(list, "numId"), (definition, restarts));
        }
        Ok(this)
    }

    /// What goes before a paragraph's text, such as `## ` or `  3. `. It counts the paragraph.
    pub(super) fn prefix(&mut self, properties: Option<&Element>) -> String {
        let own = Role::new(properties.and_then(|it| it.property("pStyle")), properties);
        let roles = || {
            std::iter::successors(Some(&own), |role| self.styles.get(role.based_on.as_ref()?))
                .take(MAX_INHERITANCE)
        };
        let heading = roles()
            .find_map(|role| role.outline_level)
            .or(heading_level(own.based_on.as_deref()))
            .filter(|&level| level < LEVELS);
        let level = roles().find_map(|role| role.list_level).unwrap_or(0).min(LEVELS - 1);
        // List 0 takes a paragraph out of its style's list.
        let list = roles().find_map(|role| role.list.clone()).filter(|list| list != "0");
        let label = list.map(|list| self.next_label(&list, level).unwrap_or("-".into()) + " ");
        match (heading, label) {
            (Some(depth), label) => "#".repeat(depth + 1) + " " + &label.unwrap_or_default(),
            (None, Some(label)) => "  ".repeat(level) + &label,
            (None, None) => String::new(),
        }
    }

    /// `None` for a bullet.
    fn next_label(&mut self, list: &str, index: usize) -> Option<String> {
        let (definition, restarts) = self.lists.get_mut(list)?;
        let levels = self.definitions.get_mut(definition)?;
        let level = &mut levels[index];
        let following = level.current.map_or(level.start, |number| number.saturating_add(1));
        level.current = Some(restarts[index].take().unwrap_or(following));
        levels[index + 1..].iter_mut().for_each(|deeper| deeper.current = None);
        let level = &levels[index];
        if level.format == "bullet" || !(1..=MAX_PATTERN_BYTES).contains(&level.pattern.len()) {
            return None;
        }
        Some(levels.iter().zip(1..).fold(level.pattern.clone(), |label, (level, place)| {
            label.replace(&format!("%{place}"), &level.numeral())
        }))
    }
}

impl Level {
    fn new(level: &Element) -> Self {
        Self {
            format: level.property("numFmt").unwrap_or_default().to_owned(),
            pattern: level.property("lvlText").unwrap_or_default().to_owned(),
            start: level.property("start").and_then(|start| start.parse().ok()).unwrap_or(1),
            current: None,
        }
    }

    fn numeral(&self) -> String {
        const ROMAN_UNITS: [&str; 10] =
            ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
        let number = self.current.unwrap_or(self.start);
        let numeral = match (self.format.as_str(), number) {
            ("lowerLetter" | "upperLetter", 1..=26) => char::from(b'a' + number as u8 - 1).into(),
            ("lowerRoman" | "upperRoman", 1..40) => {
                "x".repeat(number as usize / 10) + ROMAN_UNITS[number as usize % 10]
            }
            _ => number.to_string(),
        };
        if self.format.starts_with("upper") { numeral.to_uppercase() } else { numeral }
    }
}

fn by_level<'e>(parent: &'e Element, name: &str) -> [Option<&'e Element>; LEVELS] {
    let elements = parent.all(name);
    std::array::from_fn(|index| {
        let index = index.to_string();
        elements.iter().copied().find(|element| element.attribute("ilvl") == Some(&index))
    })
}

/// From 0, for the built-in style names, which are English in every language of Word.
fn heading_level(name: Option<&str>) -> Option<usize> {
    match name?.to_ascii_lowercase().as_str() {
        "title" => Some(0),
        name => name.strip_prefix("heading")?.trim().parse::<usize>().ok()?.checked_sub(1),
    }
}
