//! Gathering a page's glyphs into fragments of text.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
};
use hayro::kurbo::{Affine, BezPath, Point, Rect, Vec2};

use super::dry_run::Run;
use crate::Error;

/// One glyph can stand for a string of any length.
const MAX_TEXT_BYTES: usize = 1 << 20;
/// hayro scales every glyph to this many units to the em.
pub(super) const EM: f64 = 1000.0;
/// A gap of this many ems is a space: wider than kerning, narrower than the thinnest space.
pub(super) const SPACE_GAP: f64 = 0.13;
/// A gap of this many ems may be the gutter between columns, so it ends a fragment.
pub(super) const GUTTER_GAP: f64 = 0.8;
/// A superscript is within this many ems of its line.
pub(super) const SAME_LINE: f64 = 0.5;

/// Text drawn in one stretch along one line, in a frame turned so that it runs left to right.
pub(super) struct Fragment {
    pub(super) text: String,
    /// Quarter turns clockwise from upright.
    pub(super) turns: u8,
    pub(super) left: f64,
    pub(super) right: f64,
    /// Grows downwards.
    pub(super) baseline: f64,
    pub(super) size: f64,
    /// Its place in the order of drawing.
    pub(super) order: usize,
}

pub(super) fn collect(run: &Run<'_, '_>) -> Result<Vec<Fragment>, Error> {
    let (width, height) = run.page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let mut collector = Collector {
        run,
        fragments: Vec::new(),
        area,
        space_is_due: false,
        marks: 0,
        text_bytes: 0,
    };
    run.on(&mut collector, area, 1.0)?;
    Ok(collector.fragments)
}

struct Collector<'r, 'a> {
    run: &'r Run<'r, 'a>,
    fragments: Vec<Fragment>,
    area: Rect,
    space_is_due: bool,
    marks: usize,
    text_bytes: usize,
}

impl Collector<'_, '_> {
    fn count(&mut self, marks: usize) {
        self.marks += marks;
        self.run.check(self.marks);
    }

    fn add(&mut self, text: &str, transform: Affine, advance: f64, is_vertical: bool) {
        if text.chars().all(char::is_whitespace) {
            self.space_is_due = true;
            return;
        }
        let (start, end) = if is_vertical {
            (Point::new(advance / 2.0, EM), Point::new(advance / 2.0, 0.0))
        } else {
            (Point::ZERO, Point::new(advance, 0.0))
        };
        let (start, end) = (transform * start, transform * end);
        let [a, b, c, d, ..] = transform.as_coeffs();
        let size = (c * c + d * d).sqrt() * EM;
        if !size.is_normal() || !self.area.inflate(size, size).contains(start) {
            return;
        }
        let heading = if is_vertical { Vec2::new(-c, -d) } else { Vec2::new(a, b) };
        let (turns, left, right, baseline) = match heading {
            Vec2 { x, y } if x >= y.abs() => (0, start.x, end.x, start.y),
            Vec2 { x, y } if y >= x.abs() => (1, start.y, end.y, -start.x),
            Vec2 { x, y } if -x >= y.abs() => (2, -start.x, -end.x, -start.y),
            _ => (3, -start.y, -end.y, start.x),
        };
        let space_is_due = std::mem::take(&mut self.space_is_due);
        self.text_bytes += text.len();
        if self.text_bytes > MAX_TEXT_BYTES {
            return self.run.refuse(format_args!("has over {} MiB of text", MAX_TEXT_BYTES >> 20));
        }
        if let Some(last) = self.fragments.last_mut() {
            let (gap, em) = (left - last.right, last.size.max(size));
            let on_line = last.turns == turns && (baseline - last.baseline).abs() < SAME_LINE * em;
            // Bold is sometimes faked by drawing a glyph again, a hair to the side.
            let is_redrawn = (right - last.right).abs() < 0.2 * (right - left);
            if on_line && is_redrawn && last.text.ends_with(text) {
                return;
            }
            if on_line && (-em..GUTTER_GAP * em).contains(&gap) && left >= last.left {
                if space_is_due || gap > SPACE_GAP * em && !joins_unspaced(&last.text, text) {
                    last.text.push(' ');
                }
                push_text(&mut last.text, text);
                last.right = last.right.max(right);
                if size > last.size {
                    (last.size, last.baseline) = (size, baseline);
                }
                return;
            }
        }
        let order = self.fragments.len();
        let mut fragment =
            Fragment { text: String::new(), turns, left, right, baseline, size, order };
        push_text(&mut fragment.text, text);
        self.fragments.push(fragment);
    }
}

/// Chinese and Japanese have no spaces between words, however far apart they are set.
fn joins_unspaced(before: &str, after: &str) -> bool {
    let is_unspaced = |it: char| matches!(it, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    after.starts_with(is_unspaced) && before.ends_with(is_unspaced)
}

fn push_text(out: &mut String, text: &str) {
    const LIGATURES: [&str; 7] = ["ff", "fi", "fl", "ffi", "ffl", "st", "st"];
    for character in text.chars() {
        match character {
            'ﬀ'..='ﬆ' => *out += LIGATURES[character as usize - 'ﬀ' as usize],
            // Lines come from where the glyphs stand.
            '\n' | '\r' => out.push(' '),
            _ => out.push(character),
        }
    }
}

impl<'a> Device<'a> for Collector<'_, 'a> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        self.count(run.glyphs().len());
        if self.run.has_failed() {
            return;
        }
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        for glyph in run.glyphs() {
            let advance = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let (unicode, mut buffer) = (glyph.as_unicode(), [0; 4]);
            let text = match &unicode {
                Some(BfString::Char('\0')) | None => "\u{fffd}",
                Some(BfString::Char(character)) => character.encode_utf8(&mut buffer),
                Some(BfString::String(text)) => text,
            };
            let advance = advance.map_or(EM / 2.0, f64::from);
            self.add(text, props.transform * glyph.transform(), advance, is_vertical);
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.count(1);
    }

    fn draw_rect(&mut self, _: &Rect, _: DrawProps<'a>, _: &DrawMode) {
        self.count(1);
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.count(1);
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.count(1);
    }

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
        self.count(1);
    }

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}
