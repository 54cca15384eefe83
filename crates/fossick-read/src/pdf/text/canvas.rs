//! What a page's drawing leaves: its glyphs in their places, and a count of all else.

use hayro::kurbo::{Affine, Point, Rect, Vec2};

use super::characters;
use super::font::{Code, Font};
use super::glyphs::{self, Direction, GUTTER_GAP, Glyph, SAME_LINE, SPACE_GAP, Spacing};
use super::lines;
use crate::Error;
use crate::pdf::budget::{Held, PdfBudget};
use crate::pdf::too_large;

/// A dense page has 20,000.
const MAX_GLYPHS: usize = 1_000_000;
/// A glyph, its copy while overlaps are resolved, and at worst a fragment and a row of its own.
const GLYPH_BYTES: usize = 192;
/// Memory is held for this many glyphs at a time.
const STEP_GLYPHS: usize = 8192;
/// What is kept of a page's text that cannot be seen. The budget's spare room covers it.
pub(super) const MAX_UNSEEN_BYTES: usize = 512 << 10;
/// Letter spacing is up to this many ems. Producers use wider for the gaps between words or cells.
const MAX_LETTER_SPACING: f64 = 0.2;
/// A glyph that kerning leaves fewer ems past the start of the last one is drawn over it.
const MIN_KERNED_ADVANCE: f64 = 0.06;
/// Text along a curve turns by up to this many degrees from glyph to glyph.
const MAX_BEND: u16 = 20;
/// An image that is narrower, in points, is a rule, a bullet or an icon.
const MIN_PICTURE_SIDE: f64 = 16.0;
/// The size of a field's text, in points, if the field is high enough.
const FIELD_TEXT_SIZE: f64 = 10.0;

/// The settings with which text is shown.
#[derive(Clone)]
pub(super) struct Pen {
    pub(super) size: f64,
    pub(super) character_spacing: f64,
    pub(super) word_spacing: f64,
    pub(super) stretch: f64,
    pub(super) rise: f64,
    pub(super) is_invisible: bool,
}

impl Default for Pen {
    fn default() -> Self {
        Self {
            size: 1.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            rise: 0.0,
            is_invisible: false,
        }
    }
}

pub(super) struct Canvas<'a> {
    /// In the order of drawing.
    pub(super) glyphs: Vec<Glyph>,
    pub(super) invisible_glyphs: usize,
    /// The characters that have no glyph here, in the order of drawing.
    pub(super) unseen_text: String,
    /// Where the last of those ended.
    unseen_end: Point,
    pub(super) pictures: usize,
    /// The sum of all images' visible areas.
    picture_area: f64,
    /// Curves and slanted lines, which tables and frames have few of.
    pub(super) curves: usize,
    area: Rect,
    /// What is known of the gap before the next glyph.
    spacing: Spacing,
    /// Where the last glyph ended on the page, and its own direction.
    last_end: (Point, Direction),
    last_path_point: [f64; 2],
    /// The area of images that are too narrow to count alone. Some pictures are drawn in strips.
    strip_area: f64,
    held: Held<'a>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(area: Rect, budget: &'a PdfBudget<'a>) -> Self {
        Self {
            glyphs: Vec::new(),
            invisible_glyphs: 0,
            unseen_text: String::new(),
            unseen_end: Point::ZERO,
            pictures: 0,
            picture_area: 0.0,
            curves: 0,
            area,
            spacing: Spacing::Unknown,
            last_end: (Point::ZERO, Direction::default()),
            last_path_point: [0.0; 2],
            strip_area: 0.0,
            held: budget.hold_nothing(),
        }
    }

    pub(super) fn add_picture(&mut self, transform: Affine) {
        let bounds = transform.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        let visible = bounds.intersect(self.area);
        self.picture_area += visible.area();
        if visible.width().min(visible.height()) >= MIN_PICTURE_SIDE {
            self.pictures += 1;
        } else {
            self.strip_area += visible.area();
            if self.strip_area > self.area.area() / 50.0 {
                self.pictures = self.pictures.max(1);
            }
        }
    }

    pub(super) fn is_mostly_picture(&self) -> bool {
        self.picture_area > self.area.area() / 2.0
    }

    /// As is the text that OCR lays over a scan.
    pub(super) fn is_text_invisible(&self) -> bool {
        2 * self.invisible_glyphs > self.glyphs.len()
    }

    pub(super) fn add_path_point(&mut self, point: [f64; 2], is_line: bool) {
        let last = std::mem::replace(&mut self.last_path_point, point);
        if is_line && last[0] != point[0] && last[1] != point[1] {
            self.curves += 1;
        }
    }

    /// `matrix` leads from the pen's place in text space to the page.
    pub(super) fn start_text<'c, 'f>(
        &'c mut self,
        font: &'c Font<'f>,
        pen: &'c Pen,
        matrix: Affine,
        is_hidden: bool,
    ) -> TextLine<'c, 'a, 'f> {
        let [a, b, c, d, ..] = matrix.as_coeffs();
        let (across, up) = (Vec2::new(a, b) * pen.stretch, Vec2::new(c, d));
        // `along` is one unit of advance. A vertical font's advances are below zero.
        let (along, heading) = if font.is_vertical { (up, -up) } else { (across, across) };
        let direction = Direction::of(heading * pen.size.signum());
        // Measured square to the line, so that slanting does not change it.
        let height = across.cross(up).abs() / heading.length();
        let size = height * pen.size.abs() * font.scale;
        TextLine {
            is_shown: !is_hidden && size.is_normal(),
            bounds: self.area.inflate(size, size),
            canvas: self,
            font,
            pen,
            origin: matrix * Point::new(0.0, pen.rise),
            along,
            direction,
            to_frame: direction.to_page().inverse(),
            size: size as f32,
            advance: 0.0,
            last_start: None,
        }
    }

    /// Makes room for `count` more glyphs.
    fn make_room(&mut self, count: usize) -> Result<(), Error> {
        let total = self.glyphs.len() + count;
        if total * GLYPH_BYTES <= self.held.bytes() {
            return Ok(());
        }
        if total > MAX_GLYPHS {
            return Err(too_large(format_args!("has over {MAX_GLYPHS} characters")));
        }
        self.held.add((count + STEP_GLYPHS) * GLYPH_BYTES)
    }

    /// Adds `text`, whose characters share the width of `place` equally.
    fn add(&mut self, text: &[char], place: Glyph) -> Result<(), Error> {
        self.make_room(text.len())?;
        let width = (place.right - place.left) / text.len() as f32;
        for (index, &character) in text.iter().enumerate() {
            if character == ' ' {
                self.spacing = Spacing::Space;
                continue;
            }
            let left = place.left + width * index as f32;
            let spacing = std::mem::replace(&mut self.spacing, Spacing::Unknown);
            let glyph = Glyph { character, spacing, left, right: left + width, ..place };
            if let Some(last) = self.glyphs.last_mut()
                && let Some(accented) = glyphs::accented(last, &glyph)
            {
                *last = accented;
            } else {
                self.glyphs.push(glyph);
            }
        }
        Ok(())
    }

    /// Puts the text that the document gives for the glyphs from `start` on in their place. Plain
    /// glyphs stay, as they are what a person sees, unless small capitals have confused their case.
    pub(super) fn replace_from(&mut self, start: usize, text: &str) -> Result<(), Error> {
        let drawn = self.glyphs.get(start..).unwrap_or_default();
        let Some(&first) = drawn.first() else { return Ok(()) };
        let is_on_one_line = drawn.iter().all(|glyph| {
            glyph.direction == first.direction
                && (glyph.baseline - first.baseline).abs() < SAME_LINE * first.size
        });
        let is_plain = drawn.iter().all(|glyph| glyph.character.is_ascii());
        let letters = drawn.iter().map(|glyph| glyph.character.to_ascii_lowercase());
        let differs_only_in_case = letters.eq(text.chars().map(|it| it.to_ascii_lowercase()));
        if is_plain && !differs_only_in_case || !is_on_one_line || text.trim().is_empty() {
            return Ok(());
        }
        let text = characters::as_seen(text, None);
        if text.contains(&char::REPLACEMENT_CHARACTER) {
            return Ok(());
        }
        let left = drawn.iter().map(|glyph| glyph.left).fold(first.left, f32::min);
        let right = drawn.iter().map(|glyph| glyph.right).fold(first.right, f32::max);
        self.glyphs.truncate(start);
        let spacing_after = std::mem::replace(&mut self.spacing, first.spacing);
        self.add(&text, Glyph { left, right, ..first })?;
        self.spacing = spacing_after;
        Ok(())
    }

    /// Sets the next glyph apart as the start of a form field, and gives its index.
    pub(super) fn start_field(&mut self) -> usize {
        self.spacing = Spacing::Field;
        self.glyphs.len()
    }

    /// Writes the value of a form field within `area`.
    pub(super) fn write_field(&mut self, value: &str, area: Rect) -> Result<(), Error> {
        let line_height = area.height() / value.lines().count() as f64;
        let size = FIELD_TEXT_SIZE.min(0.9 * line_height).max(1.0);
        // One line is level with its label. Several start at the top.
        let line_height = if value.contains('\n') { size * 1.1 } else { line_height };
        for (index, line) in value.lines().enumerate() {
            let line = lines::reorder_right_to_left(line).unwrap_or_else(|| line.to_owned());
            let text: Vec<char> = line.trim().chars().collect();
            let width = area.width().min(size / 2.0 * text.len() as f64);
            let place = Glyph {
                character: ' ',
                direction: Direction::default(),
                spacing: Spacing::Field,
                continues_string: false,
                left: area.x0 as f32,
                right: (area.x0 + width) as f32,
                baseline: (area.y0 + line_height * (index as f64 + 0.5) + 0.35 * size) as f32,
                size: size as f32,
            };
            self.spacing = Spacing::Field;
            self.add(&text, place)?;
        }
        Ok(())
    }
}

/// The strings of one instruction, as they are shown one after the other.
pub(super) struct TextLine<'c, 'a, 'f> {
    canvas: &'c mut Canvas<'a>,
    font: &'c Font<'f>,
    pen: &'c Pen,
    is_shown: bool,
    /// Glyphs that start outside this are off the page.
    bounds: Rect,
    origin: Point,
    along: Vec2,
    direction: Direction,
    to_frame: Affine,
    size: f32,
    /// How far the pen has moved, in text space before it is stretched.
    advance: f64,
    /// What `advance` was at the start of the last glyph.
    last_start: Option<f64>,
}

impl TextLine<'_, '_, '_> {
    pub(super) fn show(&mut self, string: &[u8]) -> Result<(), Error> {
        let (font, pen) = (self.font, self.pen);
        let spacing_in_ems = pen.character_spacing / (pen.size * font.scale);
        let is_letter_spaced = spacing_in_ems > 0.0 && spacing_in_ems <= MAX_LETTER_SPACING;
        let (mut result, mut is_first, mut follows_space) = (Ok(()), true, false);
        font.decode(string, |code, takes_word_spacing| {
            let width = code.advance * pen.size;
            if !self.is_shown || !self.bounds.contains(self.origin + self.along * self.advance) {
                self.keep_unseen(code, width);
            }
            if self.is_shown && result.is_ok() {
                if is_letter_spaced && !is_first && self.canvas.spacing == Spacing::Unknown {
                    self.canvas.spacing = Spacing::Letter;
                }
                let is_kerned = self.last_start.is_some_and(|start| {
                    (self.advance - start) / (pen.size * font.scale) > MIN_KERNED_ADVANCE
                });
                // Tight spacing closes up the gaps between words too, but they stay words.
                if follows_space && spacing_in_ems < 0.0 && pen.word_spacing >= 0.0 {
                    self.canvas.spacing = Spacing::Space;
                }
                result = self.place(code, width, !is_first || is_kerned);
            }
            follows_space = *code.text == [' '] && code.advance / font.scale > f64::from(SPACE_GAP);
            self.last_start = Some(self.advance);
            is_first = false;
            self.advance += width + pen.character_spacing;
            if takes_word_spacing {
                self.advance += pen.word_spacing;
            }
        });
        result
    }

    fn keep_unseen(&mut self, code: &Code, width: f64) {
        let Canvas { unseen_text: text, unseen_end, .. } = &mut *self.canvas;
        if text.len() >= MAX_UNSEEN_BYTES {
            return;
        }
        let start = self.origin + self.along * self.advance;
        let end = start + self.along * (width + self.pen.character_spacing);
        let gap = std::mem::replace(unseen_end, end).distance(start);
        if gap > f64::from(SPACE_GAP * self.size) && !text.ends_with(' ') {
            text.push(' ');
        }
        text.extend(code.text.iter());
    }

    fn place(&mut self, code: &Code, width: f64, continues_string: bool) -> Result<(), Error> {
        let canvas = &mut *self.canvas;
        if *code.text == [' '] {
            // The boxes of a scan's words can touch, and a font may give no widths.
            let is_certain = self.pen.is_invisible || width == 0.0 && self.advance == 0.0;
            canvas.spacing = if is_certain { Spacing::Space } else { Spacing::DrawnSpace };
            return Ok(());
        }
        let start = self.origin + self.along * self.advance;
        if code.text.is_empty() || !self.bounds.contains(start) {
            return Ok(());
        }
        let end = start + self.along * width;
        let (from, to) = (self.to_frame * start, self.to_frame * end);
        let mut place = Glyph {
            character: ' ',
            direction: self.direction,
            spacing: Spacing::Unknown,
            continues_string,
            left: from.x.min(to.x) as f32,
            right: from.x.max(to.x) as f32,
            baseline: from.y as f32,
            size: self.size,
        };
        // Text along a curve is laid out straight, in the direction in which it started.
        let (last_end, last_direction) =
            std::mem::replace(&mut canvas.last_end, (end, self.direction));
        if let Some(last) = canvas.glyphs.last()
            && last.direction != self.direction
            && last_direction.degrees_from(self.direction) <= MAX_BEND
            && last_end.distance(start) < f64::from(GUTTER_GAP * self.size)
        {
            let left = last.right + (from.x - (self.to_frame * last_end).x) as f32;
            let right = left + (place.right - place.left);
            place = Glyph { left, right, size: self.size, ..*last };
        }
        if self.pen.is_invisible {
            canvas.invisible_glyphs += 1;
        }
        canvas.add(&code.text, place)
    }

    pub(super) fn move_back(&mut self, thousandths: f64) {
        self.advance -= thousandths / 1000.0 * self.pen.size;
    }

    /// How far the pen has moved, in text space.
    pub(super) fn moved(&self) -> Vec2 {
        if self.font.is_vertical {
            Vec2::new(0.0, self.advance)
        } else {
            Vec2::new(self.advance * self.pen.stretch, 0.0)
        }
    }
}
