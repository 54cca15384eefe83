//! Comments, highlights, links and whatever else is laid over a page, each as a line of text.

use std::collections::HashSet;

use hayro::hayro_interpret::{RectExt, TransformExt};
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Point, Rect};

use super::columns;
use super::glyphs::{self, Glyph};
use super::layers::Layers;
use crate::Error;
use crate::pdf::budget::PdfBudget;
use crate::pdf::strings::{self, on_one_line};
use crate::pdf::too_large;

/// An index has about a thousand links on a page.
const MAX_ANNOTATIONS: usize = 20_000;
/// The lines of one highlight.
const MAX_AREAS: usize = 256;
/// A longer quotation from the page loses its middle.
const MAX_QUOTED_CHARACTERS: usize = 120;
/// The flags Hidden and NoView.
const NOT_SHOWN: u32 = 1 << 1 | 1 << 5;

pub(super) struct Annotation<'a> {
    pub(super) dict: Dict<'a>,
    subtype: Name<'a>,
    /// In the page's own space.
    pub(super) rect: Rect,
    /// From there to the page as it is shown.
    to_shown: Affine,
    /// Its appearance has drawn text that can be read.
    pub(super) has_drawn_text: bool,
}

/// Those that a viewer shows, but for links within the document.
pub(super) fn of_page<'a>(page: &Page<'a>, layers: &Layers) -> Result<Vec<Annotation<'a>>, Error> {
    let to_shown = page.initial_transform(true).to_kurbo();
    let mut annotations = Vec::new();
    let listed = page.raw().get::<Array<'a>>("Annots").unwrap_or_default();
    for (index, dict) in listed.filter_iter::<Dict<'a>>().enumerate() {
        if index == MAX_ANNOTATIONS {
            return Err(too_large(format_args!("has over {MAX_ANNOTATIONS} annotations")));
        }
        let Some(subtype) = dict.get::<Name<'a>>("Subtype") else { continue };
        let is_shown = match &*subtype {
            // It repeats the text of its parent.
            b"Popup" => false,
            b"Link" if link_target(&dict).is_none() => false,
            _ => !is_flagged_hidden(&dict) && !layers.hides(&dict, b"OC"),
        };
        if is_shown {
            let rect = dict.get::<object::Rect>("Rect").map_or(Rect::ZERO, |it| it.to_kurbo());
            annotations.push(Annotation { dict, subtype, rect, to_shown, has_drawn_text: false });
        }
    }
    Ok(annotations)
}

pub(super) fn is_flagged_hidden(annotation: &Dict<'_>) -> bool {
    annotation.get::<u32>("F").unwrap_or(0) & NOT_SHOWN != 0
}

impl<'a> Annotation<'a> {
    pub(super) fn is_field(&self) -> bool {
        &*self.subtype == b"Widget"
    }

    /// Its place on the page as it is shown.
    pub(super) fn area(&self) -> Rect {
        self.to_shown.transform_rect_bbox(self.rect)
    }

    /// The drawing that hayro picks for it.
    pub(super) fn appearance(&self) -> Option<Stream<'a>> {
        let appearances = self.dict.get::<Dict<'a>>("AP")?;
        if let Some(only) = appearances.get::<Stream<'a>>("N") {
            return Some(only);
        }
        let states = appearances.get::<Dict<'a>>("N")?;
        let state = self.dict.get::<Name<'a>>("AS");
        state.and_then(|state| states.get(state)).or_else(|| states.get("Off"))
    }

    /// The stretches of text that it covers.
    fn areas(&self) -> Vec<Rect> {
        let corners = self.dict.get::<Array<'_>>("QuadPoints").unwrap_or_default();
        let corners: Vec<(f64, f64)> = corners.iter().take(4 * MAX_AREAS).collect();
        let mut areas = Vec::new();
        for &[a, b, c, d] in corners.as_chunks().0 {
            let bounds = Rect::from_points(a, b).union_pt(Point::from(c)).union_pt(Point::from(d));
            areas.push(self.to_shown.transform_rect_bbox(bounds));
        }
        if areas.is_empty() {
            areas.push(self.area());
        }
        areas
    }

    /// What it says, or nothing if it is only a shape that the caller's picture shows.
    fn describe(&self, glyphs: &[Glyph], is_rendered: bool) -> Option<String> {
        let comment = comment(&self.dict);
        let covered = || quotation(&text_in(glyphs, &self.areas()));
        let mut line = match &*self.subtype {
            b"Widget" | b"Link" => return None,
            b"FreeText" | b"Watermark" if self.has_drawn_text => return None,
            b"Text" | b"FreeText" if comment.is_empty() => return None,
            b"Text" if self.dict.contains_key("IRT") => "reply".into(),
            b"Text" | b"FreeText" => format!("comment{}", self.beside(glyphs)),
            b"Highlight" => format!("highlighted{}", covered()),
            b"Underline" | b"Squiggly" => format!("underlined{}", covered()),
            b"StrikeOut" => format!("struck out{}", covered()),
            b"Redact" => format!("marked for redaction{}", covered()),
            b"Caret" => format!("insertion{}", self.beside(glyphs)),
            b"FileAttachment" => {
                let name = strings::file_name(&self.dict, "FS").unwrap_or_default();
                format!("attached file{}, not shown", quotation(&name))
            }
            b"Sound" | b"Movie" | b"Screen" | b"RichMedia" | b"3D" => "media, not shown".into(),
            _ if is_rendered && comment.is_empty() && self.appearance().is_some() => return None,
            b"Stamp" => {
                let name = self.dict.get::<Name<'_>>("Name");
                format!("stamp{}", quotation(name.as_ref().map_or("", Name::as_str)))
            }
            _ => format!("drawn mark{}", self.beside(glyphs)),
        };
        let author = on_one_line(&strings::text(&self.dict, "T").unwrap_or_default());
        if !author.is_empty() {
            line += &format!(" by {author}");
        }
        if !comment.is_empty() {
            line += &format!(": {comment}");
        }
        Some(line)
    }

    /// Names the line of text that is nearest, if one is level with it.
    fn beside(&self, glyphs: &[Glyph]) -> String {
        let area = self.area();
        let level = glyphs_in(glyphs, &[area.inflate(f64::MAX, 0.0)]);
        let distance = |glyph: &Glyph| {
            let Point { x, y } = glyph.centre();
            (x - area.center().x).abs() / 10.0 + (y - area.center().y).abs()
        };
        let Some(nearest) = level.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            return String::new();
        };
        let line = Rect::from_center_size(nearest.centre(), (f64::MAX, f64::from(nearest.size)));
        format!(" beside{}", quotation(&text_in(&level, &[line])))
    }
}

/// A line in brackets for each annotation that says something.
pub(super) fn describe(
    annotations: &[Annotation<'_>],
    glyphs: &[Glyph],
    is_rendered: bool,
    budget: &PdfBudget<'_>,
) -> Result<String, Error> {
    let (mut out, mut written) = (String::new(), HashSet::new());
    // A link that wraps is one annotation for each of its lines.
    let is_same_link = |a: &Annotation<'_>, b: &Annotation<'_>| {
        &*a.subtype == b"Link"
            && &*b.subtype == b"Link"
            && link_target(&a.dict) == link_target(&b.dict)
    };
    for group in annotations.chunk_by(is_same_link) {
        budget.check_stop()?;
        let line = match &*group[0].subtype {
            b"Link" => describe_link(group, glyphs),
            _ => group[0].describe(glyphs, is_rendered),
        };
        if let Some(line) = line
            && !written.contains(&line)
        {
            out += &format!("[{line}]\n");
            written.insert(line);
        }
        strings::check_length(out.len())?;
    }
    Ok(out)
}

/// Gives nothing for a link whose text is its target.
fn describe_link(parts: &[Annotation<'_>], glyphs: &[Glyph]) -> Option<String> {
    let target = on_one_line(&link_target(&parts[0].dict)?);
    let areas: Vec<Rect> = parts.iter().flat_map(Annotation::areas).take(MAX_AREAS).collect();
    let text = text_in(glyphs, &areas);
    let without_scheme = target.split_once(':').map_or(&*target, |(_, rest)| rest);
    if text.replace(' ', "").contains(without_scheme.trim_matches('/')) {
        return None;
    }
    Some(format!("link{}: {target}", quotation(&text)))
}

fn link_target(link: &Dict<'_>) -> Option<String> {
    let action = link.get::<Dict<'_>>("A")?;
    match &*action.get::<Name<'_>>("S")? {
        // The standard says ASCII, and producers write UTF-8.
        b"URI" => Some(String::from_utf8_lossy(&action.get::<object::String<'_>>("URI")?).into()),
        b"GoToR" | b"Launch" => strings::file_name(&action, "F"),
        _ => None,
    }
}

fn comment(annotation: &Dict<'_>) -> String {
    let plain = on_one_line(&strings::text(annotation, "Contents").unwrap_or_default());
    if !plain.is_empty() {
        return plain;
    }
    // Some have only their rich text, which is XHTML.
    let rich = strings::text(annotation, "RC").unwrap_or_default().replace("</p>", " ");
    let text: String =
        rich.split('<').map(|piece| piece.split_once('>').map_or(piece, |it| it.1)).collect();
    on_one_line(&quick_xml::escape::unescape(&text).unwrap_or_else(|_| text.as_str().into()))
}

fn glyphs_in(glyphs: &[Glyph], areas: &[Rect]) -> Vec<Glyph> {
    let is_covered = |glyph: &&Glyph| {
        let centre = glyph.centre();
        areas.iter().any(|area| area.contains(centre))
    };
    glyphs.iter().filter(is_covered).copied().collect()
}

fn text_in(glyphs: &[Glyph], areas: &[Rect]) -> String {
    on_one_line(&columns::in_reading_order(&glyphs::fragments(&glyphs_in(glyphs, areas))).text)
}

/// A space and `text` in quotes, or nothing.
fn quotation(text: &str) -> String {
    let characters: Vec<char> = on_one_line(text).chars().collect();
    match characters.len() {
        0 => String::new(),
        1..=MAX_QUOTED_CHARACTERS => format!(" \"{}\"", String::from_iter(characters)),
        length => {
            let start = String::from_iter(&characters[..MAX_QUOTED_CHARACTERS / 2]);
            let end = String::from_iter(&characters[length - MAX_QUOTED_CHARACTERS / 2..]);
            format!(" \"{start}…{end}\"")
        }
    }
}
