//! Presentations: each slide's title, text, tables, charts and speaker notes.

use std::collections::{BTreeMap, BTreeSet};

use super::notation::{equation, styled};
use super::package::{Package, Relations};
use super::xml::Element;
use super::{picture_mark, table_row};
use crate::writer::Writer;
use crate::{Error, Halt, Section, SectionKind};

/// PowerPoint indents a paragraph by at most eight levels.
const MAX_INDENT: usize = 8;

/// The slides in the presentation's order, which their file names need not follow.
pub(super) fn slide_parts(package: &mut Package<'_>, main: &str) -> Result<Vec<String>, Error> {
    let relations = package.relations(main)?;
    let presentation = package.tree(main)?;
    let slides = presentation.child("sldIdLst").into_iter().flat_map(|list| &list.children);
    // No zip entry has a longer name, and a long one could be repeated without end.
    let part = |slide| relations.target(slide, "id").filter(|part| part.len() < 256);
    slides
        .map(|slide| part(slide).map(str::to_owned))
        .collect::<Option<_>>()
        .ok_or_else(|| Error::corrupt("presentation", "a listed slide is missing"))
}

pub(super) fn write(
    package: &mut Package<'_>,
    slides: &[String],
    number: usize,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let part = &slides[number - 1];
    let relations = package.relations(part)?;
    let slide = package.tree(part)?;
    let mut section = Section::new(SectionKind::Slide, number, slides.len());
    if matches!(slide.attribute("show"), Some("0" | "false")) {
        section.detail = Some("hidden".into());
    }
    out.section(&section)?;
    for title in slide.all("sp").into_iter().filter(|shape| is_title(shape)) {
        let text = paragraphs(title);
        if !text.is_empty() {
            out.write(&format!("# {}\n", text.trim().replace('\n', " ")))?;
        }
    }
    write_shapes(&slide, package, &relations, out)?;
    drop(slide);

    let notes = package.optional_tree(relations.of_type("notesSlide"))?;
    let bodies = notes.all("sp").into_iter().filter(|shape| placeholder(shape) == Some("body"));
    let text: String = bodies.map(paragraphs).collect();
    if !text.is_empty() {
        out.write(&format!("Notes:\n{text}"))?;
    }
    Ok(())
}

fn write_shapes(
    parent: &Element,
    package: &mut Package<'_>,
    relations: &Relations,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    for shape in &parent.children {
        let text = match &*shape.name {
            "sp" if is_title(shape) || placeholder(shape) == Some("sldNum") => continue,
            "sp" => paragraphs(shape),
            "tr" => table_row(shape.all("tc").into_iter().map(paragraphs)),
            "pic" => shape.all("cNvPr").into_iter().map(|it| picture_mark(it) + "\n").collect(),
            "chart" => chart(&package.optional_tree(relations.target(shape, "id"))?),
            // SmartArt keeps its text in a part of its own.
            "relIds" => paragraphs(&package.optional_tree(relations.target(shape, "dm"))?),
            _ => {
                write_shapes(shape, package, relations, out)?;
                continue;
            }
        };
        out.write(&text)?;
    }
    Ok(())
}

fn placeholder(shape: &Element) -> Option<&str> {
    shape.child("nvSpPr")?.child("nvPr")?.child("ph")?.attribute("type")
}

fn is_title(shape: &Element) -> bool {
    matches!(placeholder(shape), Some("title" | "ctrTitle"))
}

/// One line for each paragraph that has text, indented by its level.
fn paragraphs(parent: &Element) -> String {
    let line = |paragraph: &Element| {
        let text: String = (paragraph.children.iter())
            .map(|run| match &*run.name {
                "br" => "\n".to_owned(),
                _ => run_text(run),
            })
            .collect();
        let level = paragraph.child("pPr").and_then(|it| it.attribute("lvl")?.parse().ok());
        let indent = "  ".repeat(level.unwrap_or(0).min(MAX_INDENT));
        (!text.trim().is_empty()).then(|| format!("{indent}{}\n", text.trim_end()))
    };
    parent.all("p").into_iter().filter_map(line).collect()
}

fn run_text(run: &Element) -> String {
    let equations = run.all("oMath");
    if !equations.is_empty() {
        return equations.into_iter().map(equation).collect();
    }
    let text: String = run.all("t").into_iter().map(|text| &*text.text).collect();
    let format = |name| run.child("rPr")?.attribute(name);
    let is_raised =
        format("baseline").is_some_and(|rise| rise.starts_with(|it| matches!(it, '1'..='9')));
    styled(&text, is_raised, format("strike").is_some_and(|kind| kind != "noStrike"))
}

/// A chart as a table of the values that it was last drawn from.
fn chart(space: &Element) -> String {
    let title = space.child("chart").and_then(|chart| chart.child("title")).map(paragraphs);
    let mut text = match title.as_deref().map(str::trim) {
        None | Some("") => "[chart]\n".to_owned(),
        Some(title) => format!("[chart: {}]\n", title.replace('\n', " ")),
    };
    let mut last_categories = Vec::new();
    for series in space.all("ser") {
        let source = |names: &[&str]| names.iter().find_map(|name| series.child(name));
        let categories = points(source(&["cat", "xVal"]));
        let values = points(source(&["val", "yVal"]));
        // An empty cell has no point, so values meet their categories by index.
        let indices: BTreeSet<_> = categories.keys().chain(values.keys()).collect();
        let cells = |points: &BTreeMap<u32, String>| -> Vec<String> {
            indices.iter().map(|index| points.get(index).cloned().unwrap_or_default()).collect()
        };
        let header = cells(&categories);
        if !categories.is_empty() && header != last_categories {
            text += &table_row([String::new()].into_iter().chain(header.iter().cloned()));
            last_categories = header;
        }
        let name = source(&["tx"]).map(|it| it.all("v")).unwrap_or_default();
        let name: Vec<&str> = name.iter().map(|part| &*part.text).collect();
        text += &table_row([name.join(" ")].into_iter().chain(cells(&values)));
    }
    text
}

/// By their index. Categories of several levels list the innermost first.
fn points(source: Option<&Element>) -> BTreeMap<u32, String> {
    let mut points = BTreeMap::<u32, String>::new();
    for (point, place) in source.into_iter().flat_map(|it| it.all("pt")).zip(0..) {
        let index = point.attribute("idx").and_then(|index| index.parse().ok()).unwrap_or(place);
        let value = point.child("v").map_or("", |value| &value.text);
        let join = |inner: &mut String| *inner = format!("{value} {inner}");
        points.entry(index).and_modify(join).or_insert_with(|| value.to_owned());
    }
    points
}
