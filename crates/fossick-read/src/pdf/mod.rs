//! PDF pages, rendered or as text.
//!
//! hayro caps neither what a stream inflates to nor how much a page draws. So `structure` checks
//! what it decodes while loading, `page_cost` what it decodes for a page, and `glyphs` what a page
//! draws, each before hayro allocates for it.

mod columns;
mod filters;
mod fonts;
mod glyphs;
mod image_size;
mod lines;
mod page_cost;
mod parallel;
mod structure;

use std::fs::File;
use std::sync::Arc;

use hayro::hayro_interpret::{InterpreterCache, InterpreterSettings};
use hayro::hayro_syntax::page::Page as PdfPage;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use jpeg_encoder::ColorType;

use crate::job::Job;
use crate::model_limits::{encode_jpeg, scale_to_limits, scaled};
use crate::{Error, ErrorKind, Image, Kind, Outcome, Page, Pages, Part, PdfFormat, Size};
use fonts::Fonts;

/// The file is in memory beside what its pages need.
const MAX_FILE_BYTES: u64 = 200 << 20;
/// A longer document is read only by its `pages`, so that one call cannot flood a context.
const MAX_PAGES_UNASKED: usize = 10;

pub(crate) fn read(file: &File, job: &mut Job<'_>) -> Result<Outcome, Error> {
    let mut outcome = job.begin(Kind::Pdf);
    let (stop, format) = (job.stop, job.request.format);
    let bytes = job.load(file, MAX_FILE_BYTES)?;
    structure::check(&bytes, stop)?;
    let pdf = Pdf::new(bytes).map_err(explain)?;
    let pages = pdf.pages();
    let total = pages.len();
    let numbers = select(job.request.pages.as_ref(), total)?;
    let costs = page_cost::check(pages, &numbers, format, stop)?;

    let fonts = Arc::new(Fonts::default());
    let settings = fonts.settings(format);
    let new_worker = || {
        let (text_cache, render_cache) = (InterpreterCache::new(), RenderCache::new());
        let (numbers, costs, settings) = (&numbers, &costs, &settings);
        move |index: usize| {
            stop.check()?;
            let number = numbers[index];
            let source = &pages[number - 1];
            let text = format!("--- Page {number} of {total} ---\n");
            let mut page = Page { number, text, image: None, no_text: false };
            if format == PdfFormat::Text {
                let fragments = glyphs::collect(source, number, &text_cache, settings, stop)?;
                let text = columns::in_reading_order(fragments);
                page.no_text = text.is_empty();
                page.text += &text;
            } else {
                if costs[index].may_draw_too_much {
                    glyphs::collect(source, number, &text_cache, settings, stop)?;
                }
                page.image = Some(render(source, &render_cache, settings)?);
            }
            Ok(page)
        }
    };
    let threads = job.request.threads.min(page_cost::affordable_threads(&costs));
    parallel::in_order(numbers.len(), threads, new_worker, |page| (job.emit)(Part::Page(page)))?;

    outcome.total_pages = Some(total);
    fonts.report(&mut outcome);
    Ok(outcome)
}

fn select(pages: Option<&Pages>, total: usize) -> Result<Vec<usize>, Error> {
    match pages {
        _ if total == 0 => Err(corrupt("it has no pages")),
        Some(pages) => pages.resolve(total),
        None if total <= MAX_PAGES_UNASKED => Ok((1..=total).collect()),
        None => Err(ErrorKind::InvalidArgument.because(format_args!(
            "the PDF has {total} pages, and one of over {MAX_PAGES_UNASKED} needs `pages`, such \
             as 1-{MAX_PAGES_UNASKED}"
        ))),
    }
}

fn render<'a>(
    page: &'a PdfPage<'a>,
    cache: &RenderCache<'a>,
    settings: &InterpreterSettings,
) -> Result<Image, Error> {
    let (width, height) = page.render_dimensions();
    if !(width.is_normal() && height.is_normal()) {
        return Err(corrupt("a page has no size"));
    }
    let points = (f64::from(width), f64::from(height));
    let target = scaled(points.0, points.1, scale_to_limits(points.0, points.1));
    // hayro rounds down: aim just past the last pixel.
    let canvas = PixmapSettings {
        x_scale: (target.width as f32 + 0.01) / width,
        y_scale: (target.height as f32 + 0.01) / height,
        bg_color: WHITE,
    };
    let pixmap = hayro::render(page, cache, settings, &RenderSettings::default(), &canvas);
    let size = Size { width: pixmap.width().into(), height: pixmap.height().into() };
    // Most pages have no colour, and grey is encoded in half the time.
    let data = if pixmap.data().iter().all(|pixel| pixel.r == pixel.g && pixel.g == pixel.b) {
        let grey: Vec<u8> = pixmap.data().iter().map(|pixel| pixel.g).collect();
        encode_jpeg(&grey, size, ColorType::Luma)?
    } else {
        encode_jpeg(pixmap.data_as_u8_slice(), size, ColorType::Rgba)?
    };
    let original_size = Size { width: width.round() as u32, height: height.round() as u32 };
    Ok(Image { media_type: "image/jpeg", data, size, original_size, first_frame_only: false })
}

fn explain(error: LoadPdfError) -> Error {
    match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            ErrorKind::Encrypted.because("the PDF is encrypted and needs a password")
        }
        LoadPdfError::Decryption(cause) => {
            ErrorKind::Encrypted.because(format_args!("the PDF is encrypted: {cause}"))
        }
        LoadPdfError::Invalid => corrupt("its pages cannot be found"),
    }
}

fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::corrupt("PDF", cause)
}
