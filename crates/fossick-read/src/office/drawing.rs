//! What all three formats draw alike: shapes with text, tables, pictures, charts and SmartArt.

use std::collections::{HashMap, HashSet};

use super::chart::chart;
use super::element::Element;
use super::equation::InlineEquations;
use super::memory::TEXT_COPIES;
use super::numerals::numeral;
use super::package::Package;
use super::relations::Relations;
use super::symbols::SymbolFont;
use crate::markup::{MERGED_LEFT, MERGED_UP, Script, Style, StyledText};
use crate::markup::{link_suffix, one_line, placeholder, table_row};
use crate::{Error, ErrorKind};

/// A paragraph has one of nine levels.
const LEVELS: usize = 9;

pub(super) struct Drawing<'a, 'p> {
    pub(super) package: &'a mut Package<'p>,
    /// Those of the part that holds the shapes.
    pub(super) relations: &'a Relations,
    pub(super) is_in_workbook: bool,
}

impl Drawing<'_, '_> {
    /// The lines of a shape, or of all the shapes inside an element.
    pub(super) fn text(&mut self, shape: &Element) -> Result<String, Error> {
        let mut text = match &*shape.name {
            "sp" => paragraphs(shape, self.relations),
            "tr" => table_row(shape.all("tc").into_iter().map(|cell| self.cell(cell))),
            "pic" => picture(shape) + "\n",
            "oleObj" => placeholder("embedded object", shape.attribute("progId")) + "\n",
            "chart" => self.chart(shape)?,
            "relIds" => self.smart_art(shape)?,
            _ => shape.children.iter().map(|child| self.text(child)).collect::<Result<_, _>>()?,
        };
        if !text.is_empty()
            && let Some(address) =
                properties(shape).and_then(|it| self.relations.link(it.child("hlinkClick")?))
        {
            text = format!("{}{}\n", text.trim_end(), link_suffix(&text, address));
        }
        let is_hidden = properties(shape).is_some_and(|it| it.flag("hidden"));
        if is_hidden && !text.is_empty() {
            return Ok(format!("[hidden: {}]\n", text.trim_end()));
        }
        Ok(text)
    }

    fn cell(&self, cell: &Element) -> String {
        if cell.flag("vMerge") {
            MERGED_UP.to_owned()
        } else if cell.flag("hMerge") {
            MERGED_LEFT.to_owned()
        } else {
            paragraphs(cell, self.relations)
        }
    }

    fn chart(&mut self, reference: &Element) -> Result<String, Error> {
        let Some(part) = self.relations.target(reference, "id") else { return Ok(String::new()) };
        let text = self.package.tree(part).and_then(|space| {
            let mut text = chart(&space, self.is_in_workbook);
            if space.child("userShapes").is_some() {
                let relations = self.package.relations(part)?;
                let shapes = self.package.optional_tree(relations.of_type("chartUserShapes"))?;
                text += &paragraphs(&shapes, &Relations::default());
            }
            Ok(text)
        });
        self.keep(or_left_out("chart", text)?)
    }

    fn smart_art(&mut self, reference: &Element) -> Result<String, Error> {
        let Some(part) = self.relations.target(reference, "dm") else { return Ok(String::new()) };
        let text = self.package.tree(part).map(|model| diagram(&model));
        self.keep(or_left_out("diagram", text)?)
    }

    /// Makes room for the text of another part, which outlives that part's tree.
    fn keep(&self, text: String) -> Result<String, Error> {
        self.package.memory.keep(text.len() * TEXT_COPIES)?;
        Ok(text)
    }
}

/// One damaged or huge part of a document costs the rest nothing.
pub(super) fn or_left_out(kind: &str, text: Result<String, Error>) -> Result<String, Error> {
    match text {
        Err(error) if matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::TooLarge) => {
            Ok(format!("[{kind} not shown: {}]\n", one_line(&error.to_string())))
        }
        text => text,
    }
}

/// A shape's name, description and visibility.
fn properties(shape: &Element) -> Option<&Element> {
    shape.children.first().filter(|first| first.name.starts_with("nv"))?.child("cNvPr")
}

fn picture(shape: &Element) -> String {
    let has = |name| !shape.all(name).is_empty();
    let kind = if has("videoFile") {
        "video"
    } else if has("audioFile") {
        "audio"
    } else {
        "picture"
    };
    placeholder(kind, properties(shape).and_then(|it| it.attribute("descr")))
}

/// SmartArt as an outline, since its meaning is in which box is under which.
fn diagram(model: &Element) -> String {
    let mut children = HashMap::<&str, Vec<(u32, &str)>>::new();
    for link in model.all("cxn") {
        if matches!(link.attribute("type"), None | Some("parOf"))
            && let (Some(parent), Some(child)) = (link.attribute("srcId"), link.attribute("destId"))
        {
            children.entry(parent).or_default().push((link.number("srcOrd").unwrap_or(0), child));
        }
    }
    let points = model.all("pt");
    let ids = points.iter().map(|point| point.attribute("modelId").unwrap_or_default());
    let by_id: HashMap<&str, &Element> = ids.clone().zip(points.iter().copied()).collect();
    // The first point is the root. One that it does not lead to is written after the rest.
    let mut pending: Vec<(&str, usize)> = ids.rev().map(|id| (id, 0)).collect();
    let (mut text, mut written) = (String::from("[diagram]\n"), HashSet::new());
    while let Some((id, mut depth)) = pending.pop() {
        let Some(point) = by_id.get(id) else { continue };
        if !written.insert(id) {
            continue;
        }
        let label = one_line(&paragraphs(point, &Relations::default()));
        if !label.is_empty() {
            text += &format!("{}- {label}\n", "  ".repeat(depth.min(LEVELS)));
            depth += 1;
        }
        let mut below = children.remove(id).unwrap_or_default();
        below.sort_unstable();
        pending.extend(below.into_iter().rev().map(|(_, child)| (child, depth)));
    }
    text
}

/// One line for each paragraph that has text, indented by its level.
pub(super) fn paragraphs(parent: &Element, relations: &Relations) -> String {
    let mut lines = String::new();
    // For each level, the numbering in progress and how many items it has had.
    let mut counts: [Option<(&Element, u32)>; LEVELS] = [None; LEVELS];
    for paragraph in parent.all("p") {
        let text = runs(paragraph, relations);
        if text.trim().is_empty() {
            continue;
        }
        let properties = paragraph.child("pPr");
        let level = properties.and_then(|it| it.number("lvl")).unwrap_or(0).min(LEVELS - 1);
        lines += &"  ".repeat(level);
        let previous = counts[level];
        counts[level..].fill(None);
        if let Some(numbering) = properties.and_then(|it| it.child("buAutoNum")) {
            let is_same = |other: &Element| {
                ["type", "startAt"].iter().all(|it| other.attribute(it) == numbering.attribute(it))
            };
            let count = previous.filter(|it| is_same(it.0)).map_or(0, |it| it.1 + 1);
            counts[level] = Some((numbering, count));
            let number = count.saturating_add(numbering.number("startAt").unwrap_or(1));
            lines += &label(number, numbering.attribute("type").unwrap_or_default());
        }
        lines.extend([text.trim_end(), "\n"]);
    }
    lines
}

/// For a scheme such as `alphaLcParenR`.
fn label(number: u32, scheme: &str) -> String {
    let format = match scheme.get(..7) {
        Some("alphaLc") => "lowerLetter",
        Some("alphaUc") => "upperLetter",
        Some("romanLc") => "lowerRoman",
        Some("romanUc") => "upperRoman",
        _ => "decimal",
    };
    let numeral = numeral(number, format);
    if scheme.ends_with("ParenBoth") {
        format!("({numeral}) ")
    } else if scheme.ends_with("ParenR") {
        format!("{numeral}) ")
    } else {
        format!("{numeral}. ")
    }
}

fn runs(paragraph: &Element, relations: &Relations) -> String {
    let (mut line, mut equations) = (StyledText::default(), InlineEquations::default());
    let link_of = |run: &'_ Element| {
        Some(run.child("rPr")?.child("hlinkClick")?.prefixed_attribute("id")?.to_owned())
    };
    // One link is often several runs.
    for linked in paragraph.children.chunk_by(|left, right| link_of(left) == link_of(right)) {
        let start = line.unmarked().len();
        for run in linked {
            push_run(run, &mut line, &mut equations);
        }
        let link = linked[0].child("rPr").and_then(|it| it.child("hlinkClick"));
        if let Some(address) = link.and_then(|link| relations.link(link)) {
            line.end_link(start, address);
        }
    }
    line.finish()
}

fn push_run(run: &Element, line: &mut StyledText, equations: &mut InlineEquations) {
    match &*run.name {
        "br" => line.push_plain("\n"),
        "oMath" | "oMathPara" => equations.push(run, line, Style::default()),
        "r" | "fld" => {
            let text = run.child("t").map_or("", |it| &it.text);
            equations.separate_from(text, line, Style::default());
            let Some(format) = run.child("rPr") else { return line.push_plain(text) };
            let script = match format.number::<i32>("baseline").unwrap_or(0) {
                ..0 => Script::Lowered,
                0 => Script::Normal,
                1.. => Script::Raised,
            };
            let is_struck = format.attribute("strike").is_some_and(|kind| kind != "noStrike");
            let style = Style { script, is_struck, is_hidden: false };
            let font = |name| SymbolFont::named(format.child(name)?.attribute("typeface")?);
            match (font("latin"), font("sym")) {
                (Some(font), _) => line.push(&font.decode(text), style),
                (None, Some(font)) => line.push(&font.decode_private_use(text), style),
                (None, None) => line.push(text, style),
            }
        }
        _ => {
            for child in &run.children {
                push_run(child, line, equations);
            }
        }
    }
}
