//! Estimating the memory that painting a page takes. The renderer keeps the edges of every shape
//! and the pixels of every image and pattern until the page is done, and caps none of it.

use std::collections::HashSet;

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::pattern::{Pattern, TilingPattern};
use hayro::hayro_interpret::shading::ShadingType;
use hayro::hayro_interpret::util::x_y_advances;
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint,
    SoftMask,
};
use hayro::hayro_syntax::object::Stream;
use hayro::kurbo::{Affine, BezPath, PathEl, Point, Rect};

use super::dry_run::Run;
use crate::{Error, Size};

/// Leaves room, within 512 MB, to decode a large photograph beside it.
const MAX_BYTES: usize = 192 << 20;
/// An image is decoded each time it is drawn, and painting cannot be stopped: about ten seconds.
const MAX_DECODED_PIXELS: f64 = 2e9;
/// Edges are kept in strips four pixels high: a column of coverage for each pixel across.
const BYTES_ACROSS: f64 = 4.0;
/// Each strip that an edge crosses adds a tile of coverage and a command.
const BYTES_DOWN: f64 = 12.0;
/// A segment or a dash, outlined and flattened, while its path is being drawn.
const SEGMENT_BYTES: f64 = 128.0;
/// The table of colours of a straight or round gradient.
const GRADIENT_BYTES: f64 = 1024.0;
/// An ordinary glyph has about this many edges as long as its em.
const GLYPH_EDGES: f64 = 4.0;
/// hayro scales every glyph to this many units to the em.
const EM: f64 = 1000.0;
/// RGBA.
const PIXEL_BYTES: f64 = 4.0;

/// Gives the bytes that painting at `size` will take, or refuses the page.
pub(super) fn check(run: &Run<'_, '_>, size: Size, scale: f64) -> Result<usize, Error> {
    let canvas = Rect::new(0.0, 0.0, size.width.into(), size.height.into());
    let (marks, kept, peak, decoded_pixels, masks, clips) = Default::default();
    let mut gauge =
        Gauge { run, canvas, copies: 1.0, marks, kept, peak, decoded_pixels, masks, clips };
    run.on(&mut gauge, canvas, scale)?;
    Ok(gauge.peak as usize)
}

struct Gauge<'r, 'a> {
    run: &'r Run<'r, 'a>,
    /// The page, or the tile of the pattern being drawn.
    canvas: Rect,
    /// How many times the renderer will draw what is drawn here once.
    copies: f64,
    marks: f64,
    /// Bytes that stay until the canvas is done.
    kept: f64,
    peak: f64,
    decoded_pixels: f64,
    /// A soft mask is drawn once for each canvas.
    masks: HashSet<u128>,
    clips: Vec<Clip>,
}

/// An open clip. Its edges are dropped when it is popped, but each shape within it keeps a copy
/// of those that it covers.
struct Clip {
    bytes: f64,
    /// Within those around it.
    bounds: Rect,
    /// Bytes for each pixel, of this clip or of the most intricate around it.
    density: f64,
}

impl<'a> Gauge<'_, 'a> {
    /// Counts one mark, which needs `passing` bytes only while it is drawn.
    fn spend(&mut self, kept: f64, passing: f64) {
        self.marks += self.copies;
        // `max` also turns NaN into 0.
        self.kept += (kept * self.copies).max(0.0);
        self.peak = self.peak.max(self.kept + passing.max(0.0));
        self.run.check(self.marks as usize);
        if self.peak > MAX_BYTES as f64 {
            self.run.refuse(format_args!(
                "needs over {} MiB to render; its text may still be read",
                MAX_BYTES >> 20
            ));
        }
    }

    /// Runs `draw` on a canvas of its own, of which only the pixels are kept.
    fn aside(&mut self, canvas: Rect, copies: f64, draw: impl FnOnce(&mut Self)) {
        if !self.run.has_failed() {
            let outer = (self.canvas, self.copies, self.kept, std::mem::take(&mut self.masks));
            let outer_clips = std::mem::take(&mut self.clips);
            (self.canvas, self.copies) = (canvas, self.copies * copies.max(1.0));
            draw(self);
            (self.canvas, self.copies, self.kept, self.masks) = outer;
            self.clips = outer_clips;
        }
    }

    /// Gives the visible part of the path's bounds.
    fn path(&mut self, path: &BezPath, transform: Affine, mode: Option<&DrawMode>) -> Rect {
        let stroke = match mode {
            Some(DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke)) => Some(stroke),
            _ => None,
        };
        let (mut edges, mut length, mut pen) = (0.0, 0.0, Point::ZERO);
        for element in path {
            // A curve is no longer than the lines between its control points.
            let points: &[Point] = match element {
                PathEl::MoveTo(point) => {
                    pen = point;
                    continue;
                }
                PathEl::LineTo(end) => &[end],
                PathEl::QuadTo(control, end) => &[control, end],
                PathEl::CurveTo(first, second, end) => &[first, second, end],
                PathEl::ClosePath => continue,
            };
            for &point in points {
                let span = Rect::from_points(transform * pen, transform * point);
                edges += outline(span.intersect(self.canvas));
                length += std::mem::replace(&mut pen, point).distance(point);
            }
        }
        let (mut bounds, mut segments) = (path.control_box(), path.elements().len() as f64);
        if let Some(stroke) = stroke {
            let period: f32 = stroke.dash_array.iter().sum();
            segments += if period > 0.0 { length / f64::from(period) } else { 0.0 };
            bounds = bounds.inflate(stroke.line_width.into(), stroke.line_width.into());
            edges *= 2.0;
        }
        let bounds = transform.transform_rect_bbox(bounds).intersect(self.canvas);
        // Edges that overlap share their strips.
        let kept = edges.max(outline(bounds)).min(coverage(bounds));
        self.spend(kept + self.clipped(bounds), edges + segments * SEGMENT_BYTES);
        bounds
    }

    fn clipped(&self, bounds: Rect) -> f64 {
        self.clips.last().map_or(0.0, |clip| clip.density * clip.bounds.intersect(bounds).area())
    }

    fn paint(&mut self, paint: &Paint<'a>, bounds: Rect) {
        let Paint::Pattern(pattern) = paint else { return };
        match &**pattern {
            Pattern::Tiling(tiling) => self.tile(tiling, bounds),
            Pattern::Shading(it) => match *it.shading.shading_type {
                ShadingType::RadialAxial { .. } => self.spend(GRADIENT_BYTES, 0.0),
                _ => self.spend(bounds.area() * PIXEL_BYTES, 0.0),
            },
        }
    }

    /// One step of the pattern is drawn for each shape, with every cell that reaches into it.
    fn tile(&mut self, tiling: &TilingPattern<'a>, bounds: Rect) {
        let visible = tiling.matrix.inverse().transform_rect_bbox(bounds);
        let (across, down) = x_y_advances(&tiling.matrix);
        let axis = |scale: f64, step: f32, cell: f64, visible: f64| {
            let step = f64::from(step.abs());
            ((visible.min(step) * scale).ceil().max(1.0), (cell / step).ceil())
        };
        let (width, columns) =
            axis(across.length(), tiling.x_step, tiling.bbox.width(), visible.width());
        let (height, rows) =
            axis(down.length(), tiling.y_step, tiling.bbox.height(), visible.height());
        self.spend(width * height * PIXEL_BYTES, 0.0);
        let scale = Affine::scale_non_uniform(across.length(), down.length());
        let cell = scale.transform_rect_bbox(tiling.bbox);
        self.aside(cell, columns * rows, |gauge| {
            tiling.interpret(gauge, scale);
        });
    }

    fn mask(&mut self, mask: Option<&SoftMask<'a>>) {
        if let Some(mask) = mask.filter(|mask| self.masks.insert(mask.cache_key())) {
            self.spend(self.canvas.area(), self.canvas.area() * PIXEL_BYTES);
            self.aside(self.canvas, 1.0, |gauge| mask.interpret(gauge));
        }
    }
}

/// An edge from one corner of `span` to the opposite one.
fn outline(span: Rect) -> f64 {
    span.width() * BYTES_ACROSS + span.height() * BYTES_DOWN
}

/// The most that one shape keeps, however many edges it has.
fn coverage(bounds: Rect) -> f64 {
    bounds.area() + outline(bounds)
}

/// A mask that does not match its image pixel for pixel is drawn on a canvas of its own.
fn has_separate_mask(image: &Stream<'_>) -> bool {
    let layout = |it: &Stream<'_>| {
        let dict = it.dict();
        (dict.get::<u32>("Width"), dict.get::<u32>("Height"), dict.get("Interpolate") == Some(true))
    };
    let mask = ["SMask", "Mask"].iter().find_map(|key| image.dict().get::<Stream<'_>>(key));
    mask.is_some_and(|mask| layout(&mask) != layout(image))
}

impl<'a> Device<'a> for Gauge<'_, 'a> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let bounds = self.path(path, props.transform, Some(mode));
        self.paint(&props.paint, bounds);
        self.mask(props.soft_mask.as_ref());
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        self.mask(props.soft_mask.as_ref());
        for glyph in run.glyphs() {
            match &**glyph {
                _ if self.run.has_failed() => return,
                Glyph::Type3(program) => {
                    self.spend(0.0, 0.0);
                    program.interpret(self, props.transform, glyph.transform(), &props.paint);
                }
                Glyph::Outline(_) => {
                    let square = (props.transform * glyph.transform())
                        .transform_rect_bbox(Rect::new(0.0, 0.0, EM, EM));
                    let bounds = square.intersect(self.canvas);
                    self.spend(coverage(bounds).min(GLYPH_EDGES * outline(bounds)), 0.0);
                    self.paint(&props.paint, bounds);
                }
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let (width, height) = (f64::from(image.width()), f64::from(image.height()));
        let bounds = props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, width, height));
        if !bounds.overlaps(self.canvas) {
            return self.spend(0.0, 0.0);
        }
        // The whole image is kept, at its own size or at the size drawn if that is smaller.
        let (across, down) = x_y_advances(&props.transform);
        let pixels =
            (width * across.length().min(1.0)).ceil() * (height * down.length().min(1.0)).ceil();
        let is_masked =
            matches!(&image, Image::Raster(raster) if has_separate_mask(raster.stream()));
        let mask = if is_masked { self.canvas.area() } else { 0.0 };
        let edges = 2.0 * outline(bounds.intersect(self.canvas)) + self.clipped(bounds);
        self.spend(pixels * PIXEL_BYTES + mask + edges, 0.0);
        self.mask(props.soft_mask.as_ref());
        self.decoded_pixels += width * height * self.copies;
        if self.decoded_pixels > MAX_DECODED_PIXELS {
            self.run.refuse(format_args!(
                "draws over {} megapixels of images",
                MAX_DECODED_PIXELS / 1e6
            ));
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let before = self.kept;
        let own = self.path(&clip.path, Affine::IDENTITY, None);
        let (bytes, outer) = (self.kept - before, self.clips.last());
        let own_bytes = bytes / self.copies - self.clipped(own);
        self.clips.push(Clip {
            bytes,
            bounds: outer.map_or(own, |outer| outer.bounds.intersect(own)),
            density: (own_bytes / own.area().max(1.0))
                .max(outer.map_or(0.0, |outer| outer.density)),
        });
    }

    fn pop_clip(&mut self) {
        self.kept -= self.clips.pop().map_or(0.0, |clip| clip.bytes);
    }

    fn push_transparency_group(
        &mut self,
        _: f32,
        mask: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
        self.spend(0.0, 0.0);
        self.mask(mask.as_ref());
    }

    fn pop_transparency_group(&mut self) {}
}
