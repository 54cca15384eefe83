//! Painting the form fields that have no stored appearance, or one that is out of date.
//!
//! A viewer draws those from their values, and hayro does not. So they are written as a small PDF
//! of one page, which is painted over the real one.

use std::fmt::Write;

use encoding_rs::WINDOWS_1252;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::Dict;
use hayro::kurbo::Rect;

use super::text::Value;

/// In points, where the field is large enough.
const TEXT_SIZE: f64 = 11.0;
/// Text is shrunk to fit, but not below this. What is cut off is given beside the picture.
const MIN_TEXT_SIZE: f64 = 5.0;
/// A little over the mean width of Helvetica's characters, in ems.
const CHARACTER_WIDTH: f64 = 0.58;
const PADDING: f64 = 2.0;
/// More cannot be made out in the picture of one page.
const MAX_CHARACTERS: usize = 100_000;

pub(super) struct FieldBox<'a> {
    /// On the page as it is shown.
    pub(super) area: Rect,
    pub(super) value: Value,
    /// The widget's colours.
    pub(super) look: Dict<'a>,
    pub(super) has_appearance: bool,
    /// Its appearance shows another value, and must be covered.
    pub(super) is_stale: bool,
    pub(super) wraps: bool,
}

/// A PDF of one page, whose own space is that of the real page as it is shown.
pub(super) fn build(fields: &[FieldBox<'_>], (width, height): (f32, f32)) -> Option<Pdf> {
    let (mut drawing, mut characters_left) = (String::new(), MAX_CHARACTERS);
    for field in fields {
        draw(field, &mut characters_left, &mut drawing).ok()?;
    }
    let file = format!(
        "%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Kids[<</Type/Page/MediaBox[0 0 {width} {height}]/Contents 3 0 R\
         /Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>\
         >>]>> endobj\n\
         3 0 obj <</Length {}>> stream\n{drawing}\nendstream endobj\n\
         trailer <</Root 1 0 R>>\n%%EOF",
        drawing.len()
    );
    Pdf::new(file.into_bytes()).ok()
}

fn draw(field: &FieldBox<'_>, characters_left: &mut usize, out: &mut String) -> std::fmt::Result {
    let Rect { x0, y0, x1, y1 } = field.area;
    let frame = format!("{x0:.2} {y0:.2} {:.2} {:.2} re", x1 - x0, y1 - y0);
    write!(out, "q {frame} W n ")?;
    if !field.has_appearance || field.is_stale {
        match colour(&field.look, "BG") {
            Some(fill) => write!(out, "{fill} {frame} f ")?,
            None if field.is_stale => write!(out, "1 g {frame} f ")?,
            None => {}
        }
        match colour(&field.look, "BC") {
            // In capitals, an operator sets the colour of lines.
            Some(border) => write!(out, "{} 2 w {frame} S ", border.to_uppercase())?,
            None if matches!(field.value, Value::Choice { .. }) => write!(out, "{frame} S ")?,
            None => {}
        }
    }
    match &field.value {
        Value::Choice { is_on: false, .. } => {}
        Value::Choice { is_on: true, .. } => {
            let Rect { x0, y0, x1, y1 } = field.area.inset(-field.area.size().min_side() / 4.0);
            write!(out, "0 G 1.5 w {x0:.2} {y0:.2} m {x1:.2} {y1:.2} l ")?;
            write!(out, "{x0:.2} {y1:.2} m {x1:.2} {y0:.2} l S ")?;
        }
        Value::Text(text) => {
            let text: String = text.chars().take(*characters_left).collect();
            *characters_left -= text.chars().count();
            draw_text(&text, field, out)?;
        }
    }
    writeln!(out, "Q")
}

fn draw_text(text: &str, field: &FieldBox<'_>, out: &mut String) -> std::fmt::Result {
    let (area, width) = (field.area, field.area.width() - 2.0 * PADDING);
    let (size, lines, baseline);
    if field.wraps {
        size = TEXT_SIZE.min(0.8 * area.height()) - 1.0;
        lines = wrap(text, (width / (CHARACTER_WIDTH * size)) as usize);
        baseline = area.y0 + 1.1 * size;
    } else {
        let fitting = width / (CHARACTER_WIDTH * text.chars().count() as f64);
        size = TEXT_SIZE.min(0.8 * area.height()).min(fitting).max(MIN_TEXT_SIZE);
        lines = vec![text.replace('\n', " ")];
        baseline = area.center().y + 0.35 * size;
    }
    let (left, leading) = (area.x0 + PADDING, 1.15 * size);
    write!(out, "0 g BT /F {size:.2} Tf {leading:.2} TL 1 0 0 -1 {left:.2} {baseline:.2} Tm ")?;
    for line in lines {
        out.push('<');
        for character in line.chars() {
            let mut buffer = [0; 4];
            let (bytes, _, is_absent) = WINDOWS_1252.encode(character.encode_utf8(&mut buffer));
            write!(out, "{:02x}", if is_absent { b'?' } else { bytes[0] })?;
        }
        out.push_str("> Tj T* ");
    }
    write!(out, "ET ")
}

fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let (mut line, mut used) = (String::new(), 0);
        for word in paragraph.split_inclusive(' ') {
            let length = word.chars().count();
            if used > 0 && used + length > columns {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line += word;
            used += length;
        }
        lines.push(line);
    }
    lines
}

/// The instruction that fills with the colour at `key`.
fn colour(look: &Dict<'_>, key: &str) -> Option<String> {
    Some(match look.get::<Vec<f32>>(key)?[..] {
        [grey] => format!("{grey} g"),
        [red, green, blue] => format!("{red} {green} {blue} rg"),
        [cyan, magenta, yellow, black] => format!("{cyan} {magenta} {yellow} {black} k"),
        _ => return None,
    })
}
