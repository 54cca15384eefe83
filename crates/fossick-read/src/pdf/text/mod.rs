//! The text of a page: what it draws, what its form fields hold, and what its annotations say.
//!
//! `interpreter` runs the drawing onto a `canvas` of glyphs. These form fragments, `overlaps`
//! drops those that are drawn again, `columns` finds their order, and `lines` writes them,
//! with cells in the columns that `tables` finds.

mod annotations;
mod canvas;
mod characters;
mod columns;
mod fields;
mod font;
mod glyphs;
mod interpreter;
mod layers;
mod lines;
mod math_fonts;
mod overlaps;
mod scripts;
mod tables;

use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::page::Page;

use super::PageContent;
use super::budget::PdfBudget;
use super::overlay::FieldBox;
use super::strings::{self, on_one_line};
use crate::{Cause, Error, Remark};
use annotations::Annotation;
use canvas::{Canvas, MAX_UNSEEN_BYTES};
use fields::Field;
pub(super) use fields::Value;

use interpreter::{Cache, Interpreter};
use layers::Layers;
pub(super) use lines::LinePlace;
use lines::Lines;

/// A page with this many curves and slanted lines has a chart, a diagram or outlined letters.
const MIN_DRAWING_CURVES: usize = 100;
/// The stamps, headers and page numbers that are added to a scan have up to this many characters.
const MAX_STAMP_GLYPHS: usize = 400;

/// What a page's picture does not show by itself.
#[derive(Default)]
pub(super) struct Additions<'a> {
    pub(super) text: String,
    pub(super) fields: Vec<FieldBox<'a>>,
}

/// What a page has besides its text.
#[derive(Default)]
pub(super) struct Unseen {
    /// What is drawn outside the page, at no size, or in a layer that is off.
    pub(super) text: String,
    /// Why words on it may be in neither text.
    pub(super) causes: Vec<Cause>,
}

pub(super) struct TextReader<'a> {
    /// That of the last page whose [`text`](Self::text) was read.
    pub(super) unseen: Unseen,
    cache: Cache<'a>,
    layers: Layers,
    redraws_fields: bool,
    budget: &'a PdfBudget<'a>,
}

impl<'a> TextReader<'a> {
    pub(super) fn new(catalog: &Dict<'_>, budget: &'a PdfBudget<'a>) -> Self {
        let form = catalog.get::<Dict<'_>>("AcroForm").unwrap_or_default();
        Self {
            unseen: Unseen::default(),
            cache: Cache::new(budget),
            layers: Layers::new(catalog),
            redraws_fields: form.get("NeedAppearances") == Some(true),
            budget,
        }
    }

    /// The text is empty if the page has none that can be read, as in a scan.
    pub(super) fn text(&mut self, page: &'a Page<'a>) -> Result<PageContent, Error> {
        let mut annotations = annotations::of_page(page, &self.layers)?;
        let mut interpreter = Interpreter::new(page, &mut self.cache, &self.layers);
        interpreter.draw_page()?;
        for annotation in &mut annotations {
            if annotation.is_field() {
                let field = Field::new(annotation, self.redraws_fields);
                draw_field(&mut interpreter, annotation, &field, self.budget)?;
            } else {
                annotation.has_drawn_text = !draw(&mut interpreter, annotation)?.is_empty();
            }
        }
        let Interpreter { mut canvas, met_hidden_layer, .. } = interpreter;

        let mut fragments = glyphs::fragments(&canvas.glyphs);
        if let Some(resolved) = overlaps::resolve(&fragments) {
            canvas.glyphs = resolved;
            fragments = glyphs::fragments(&canvas.glyphs);
        }
        let unknown = canvas.glyphs.iter().filter(|glyph| !glyph.is_known()).count();
        let Lines { mut text, places } = if unknown < canvas.glyphs.len() {
            columns::in_reading_order(&fragments)
        } else {
            Lines::default()
        };
        let mut notes = annotations::describe(&annotations, &canvas.glyphs, false, self.budget)?;
        // The caller has its own words for a page with no text at all.
        if !text.is_empty() || !notes.is_empty() || unknown > 0 || met_hidden_layer {
            notes += &not_shown(&canvas, unknown, met_hidden_layer);
        }
        if !text.is_empty() && !notes.is_empty() {
            text.push('\n');
        }
        let (mut remarks, mut causes) = (Vec::new(), Vec::new());
        if unknown > 0 {
            causes.push(Cause::UnmappedCharacters);
            remarks
                .push(Remark::LeftOut("characters that their fonts do not map to Unicode".into()));
        }
        if is_like_scan(&canvas) {
            causes.push(Cause::Scan);
            remarks.push(Remark::ScannedPage);
        }
        if met_hidden_layer {
            causes.push(Cause::HiddenLayer);
        }
        if canvas.unseen_text.len() >= MAX_UNSEEN_BYTES {
            causes.push(Cause::Unreadable);
        }
        self.unseen = Unseen { text: canvas.unseen_text, causes };
        Ok(PageContent { text: text + &notes, places, image: None, remarks })
    }

    pub(super) fn additions(&mut self, page: &'a Page<'a>) -> Result<Additions<'a>, Error> {
        let mut annotations = annotations::of_page(page, &self.layers)?;
        let mut interpreter = Interpreter::new(page, &mut self.cache, &self.layers);
        if !self.layers.are_all_on() || annotations.iter().any(|it| !it.is_field()) {
            interpreter.draw_page()?;
        }
        let (mut additions, mut field_bytes) = (Additions::default(), 0);
        for annotation in &mut annotations {
            if !annotation.is_field() {
                annotation.has_drawn_text = !draw(&mut interpreter, annotation)?.is_empty();
                continue;
            }
            let field = Field::new(annotation, self.redraws_fields);
            let Some(missing) = draw_field(&mut interpreter, annotation, &field, self.budget)?
            else {
                continue;
            };
            let value = on_one_line(missing.value.as_text());
            if !value.is_empty() {
                additions.text += &format!("[field \"{}\": {value}]\n", field.name());
            }
            field_bytes += missing.value.as_text().len();
            strings::check_length(field_bytes.max(additions.text.len()))?;
            additions.fields.push(missing);
        }
        let glyphs = &interpreter.canvas.glyphs;
        let resolved = overlaps::resolve(&glyphs::fragments(glyphs));
        let glyphs = resolved.as_ref().unwrap_or(glyphs);
        additions.text += &annotations::describe(&annotations, glyphs, true, self.budget)?;
        if interpreter.met_hidden_layer {
            additions.text += "[not shown: a layer that is off]\n";
        }
        Ok(additions)
    }
}

/// Whether `dict` is an annotation or a field whose text no page shows.
pub(super) fn is_hidden_annotation(dict: &Dict<'_>) -> bool {
    (dict.contains_key("Rect") && annotations::is_flagged_hidden(dict)) || fields::is_password(dict)
}

/// Draws an annotation's appearance, and gives those of its characters that are known.
fn draw<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    annotation: &Annotation<'a>,
) -> Result<String, Error> {
    let Some(appearance) = annotation.appearance() else { return Ok(String::new()) };
    let Canvas { pictures, curves, ref glyphs, .. } = interpreter.canvas;
    let start = glyphs.len();
    interpreter.draw_appearance(&appearance, annotation.rect)?;
    // An annotation has a line of its own. Only a field's picture, a signature, has none.
    interpreter.canvas.curves = curves;
    if !annotation.is_field() {
        interpreter.canvas.pictures = pictures;
    }
    let drawn = interpreter.canvas.glyphs.get(start..).unwrap_or_default();
    Ok(drawn.iter().filter(|it| it.is_known()).map(|it| it.character).collect())
}

/// Puts a field's text in its place. Gives what to paint, if its appearance does not show it.
fn draw_field<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    widget: &Annotation<'a>,
    field: &Field<'a>,
    budget: &PdfBudget<'_>,
) -> Result<Option<FieldBox<'a>>, Error> {
    budget.check_stop()?;
    let (value, area) = (field.value(budget)?, widget.area());
    if area.is_zero_area() {
        return Ok(None);
    }
    let has_appearance = widget.appearance().is_some();
    let (mut is_missing, mut is_stale) = (!has_appearance, false);
    match &value {
        Value::Choice { is_on, .. } => {
            interpreter.canvas.write_field(value.as_text(), area)?;
            let is_drawn_on = has_appearance && field.is_drawn_on() == Some(true);
            is_missing |= *is_on && !is_drawn_on;
            is_stale = is_drawn_on && !is_on;
        }
        Value::Text(text) => {
            let start = interpreter.canvas.start_field();
            let drawn = draw(interpreter, widget)?;
            if !text.is_empty() {
                // Glyphs whose characters are not known still show the value in a picture.
                is_missing |= interpreter.canvas.glyphs.len() == start && !field.is_signature();
                is_stale = !drawn.is_empty() && field.replaces(&drawn, text);
                if drawn.is_empty() || is_stale || field.is_clearer_as_value() {
                    interpreter.canvas.glyphs.truncate(start);
                    interpreter.canvas.write_field(text, area)?;
                }
            }
        }
    }
    if !is_missing && !is_stale {
        return Ok(None);
    }
    let look = widget.dict.get("MK").unwrap_or_default();
    Ok(Some(FieldBox { area, value, look, has_appearance, is_stale, wraps: field.is_multiline() }))
}

/// Whether what the page says is likely in a picture or a drawing, and not in its text.
fn is_like_scan(canvas: &Canvas<'_>) -> bool {
    if canvas.glyphs.is_empty() {
        return canvas.pictures > 0 || canvas.curves > 0;
    }
    canvas.is_mostly_picture()
        && canvas.glyphs.len() <= MAX_STAMP_GLYPHS
        && !canvas.is_text_invisible()
}

/// A line on what a person sees on the page besides its text, if there is anything.
fn not_shown(canvas: &Canvas<'_>, unknown: usize, met_hidden_layer: bool) -> String {
    let mut absent = Vec::new();
    match canvas.pictures {
        0 => {}
        1 => absent.push("1 picture".to_owned()),
        count => absent.push(format!("{count} pictures")),
    }
    if canvas.curves >= MIN_DRAWING_CURVES {
        absent.push("drawings".into());
    }
    match unknown {
        0 => {}
        1 => absent.push("1 character with no Unicode mapping".into()),
        count => absent.push(format!("{count} characters with no Unicode mapping")),
    }
    if met_hidden_layer {
        absent.push("a layer that is off".into());
    }
    let mut line = String::new();
    if !absent.is_empty() {
        line = format!("[not shown: {}]\n", absent.join(", "));
    }
    if canvas.is_text_invisible() {
        line += "[this page's text is invisible, as from OCR, and may differ from its picture]\n";
    }
    line
}
