//! Presentations: each slide's title and shapes, the text behind them, its notes and comments.

use std::collections::HashMap;

use super::drawing::{Drawing, or_left_out, paragraphs};
use super::element::Element;
use super::package::Package;
use super::relations::Relations;
use crate::writer::Writer;
use crate::{Error, Halt, Section, SectionKind};

/// The text of a layout is repeated on each of its slides, so it is cut here.
const MAX_BACKGROUND_BYTES: usize = 500;

pub(super) fn write(
    package: &mut Package<'_>,
    main: &str,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let relations = package.relations(main)?;
    let presentation = package.tree(main)?;
    // The presentation's order, which the slides' file names need not follow.
    let slides = presentation.child("sldIdLst").map_or(&[][..], |list| &list.children);
    let mut backgrounds = Backgrounds::default();
    let numbers = out.select(SectionKind::Slide, slides.len())?;
    out.each_section(numbers, |number, out| {
        let Some(part) = relations.target(&slides[number - 1], "id") else {
            return Err(Error::corrupt("presentation", "a listed slide is missing").into());
        };
        let section = Section::new(SectionKind::Slide, number, slides.len());
        write_slide(package, part, section, &mut backgrounds, out)
    })
}

fn write_slide(
    package: &mut Package<'_>,
    part: &str,
    mut section: Section,
    backgrounds: &mut Backgrounds,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let relations = package.relations(part)?;
    let slide = package.tree(part)?;
    if is_off(&slide, "show") {
        section.detail = Some("hidden".into());
    }
    out.section(&section)?;
    let content = slide.child("cSld").and_then(|it| it.child("spTree")).unwrap_or(&slide);
    let (titles, shapes): (Vec<_>, Vec<_>) = content
        .children
        .iter()
        .partition(|shape| matches!(role(shape), Some("title" | "ctrTitle")));
    for title in titles {
        let text = paragraphs(title, &relations);
        if !text.is_empty() {
            out.write(&format!("# {}\n", text.trim().replace('\n', " ")))?;
        }
    }
    for shape in shapes.into_iter().filter(|shape| role(shape) != Some("sldNum")) {
        out.write(&Drawing { package, relations: &relations, is_in_workbook: false }.text(shape)?)?;
    }
    if !is_off(&slide, "showMasterSp") {
        let text = or_left_out("layout", backgrounds.text(package, &relations, "slideLayout"))?;
        if !text.is_empty() {
            out.lines(&format!("[layout]: {text}"))?;
        }
    }
    drop(slide);
    write_notes(package, &relations, out)?;
    for comment in package.optional_tree(relations.of_type("comments"))?.all("cm") {
        // An old comment is plain text; a new one has paragraphs, and replies.
        let bodies = comment.child("txBody").into_iter().chain(comment.all("reply"));
        let texts = bodies.map(|body| paragraphs(body, &Relations::default()));
        for text in texts.chain(comment.child("text").map(|it| it.text.clone())) {
            out.write(&format!("[comment]: {}\n", text.trim()))?;
        }
    }
    Ok(())
}

fn write_notes(
    package: &mut Package<'_>,
    slide: &Relations,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let Some(part) = slide.of_type("notesSlide") else { return Ok(()) };
    let (notes, relations) = (package.optional_tree(Some(part))?, package.relations(part)?);
    let bodies =
        notes.all("sp").into_iter().filter(|shape| matches!(role(shape), Some("body") | None));
    let text: String = bodies.map(|body| paragraphs(body, &relations)).collect();
    if text.is_empty() { Ok(()) } else { out.write(&format!("Notes:\n{text}")) }
}

/// The fixed text of each layout and master, such as "Confidential", by its part.
#[derive(Default)]
struct Backgrounds(HashMap<String, String>);

impl Backgrounds {
    /// Of the layout or the master that `relations` names.
    fn text(
        &mut self,
        package: &mut Package<'_>,
        relations: &Relations,
        kind: &str,
    ) -> Result<String, Error> {
        let Some(part) = relations.of_type(kind) else { return Ok(String::new()) };
        if let Some(text) = self.0.get(part) {
            return Ok(text.clone());
        }
        let (tree, relations) = (package.optional_tree(Some(part))?, package.relations(part)?);
        // A placeholder's text is only a prompt.
        let shapes = tree.all("sp").into_iter().filter(|shape| role(shape).is_none());
        let mut text: String = shapes.map(|shape| paragraphs(shape, &relations)).collect();
        let shows_master = kind == "slideLayout" && !is_off(&tree, "showMasterSp");
        drop(tree);
        if shows_master {
            text += &self.text(package, &relations, "slideMaster")?;
        }
        // The slide's number stands there as `‹#›`.
        let words =
            text.split_whitespace().filter(|word| !word.starts_with('‹') || !word.ends_with('›'));
        let mut text = words.collect::<Vec<_>>().join(" ");
        if text.len() > MAX_BACKGROUND_BYTES {
            text = format!(
                "{} [the rest not shown]",
                &text[..text.floor_char_boundary(MAX_BACKGROUND_BYTES)]
            );
        }
        self.0.insert(part.to_owned(), text.clone());
        Ok(text)
    }
}

/// What a placeholder is for, such as `title`. `None` for any other shape.
fn role(shape: &Element) -> Option<&str> {
    let placeholder = shape.child("nvSpPr")?.child("nvPr")?.child("ph")?;
    Some(placeholder.attribute("type").unwrap_or("obj"))
}

/// For an attribute that is true when absent.
fn is_off(element: &Element, attribute: &str) -> bool {
    matches!(element.attribute(attribute), Some("0" | "false"))
}
