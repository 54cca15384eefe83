//! PDF pages, rendered or as text.
//!
//! hayro caps neither what a stream inflates to nor how much a page draws. So `structure` checks
//! what it decodes while loading, `page_cost` what it decodes for a page, and `paint_cost` what
//! painting it keeps, each before hayro allocates for it.

mod columns;
mod decrypt;
mod drawing;
mod dry_run;
mod filters;
mod fonts;
mod glyphs;
mod image_size;
mod lines;
mod page_cost;
mod paint_cost;
mod parallel;
mod resources;
mod structure;
mod text_budget;

use std::cell::OnceCell;
use std::fs::File;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use jpeg_encoder::ColorType;

use crate::job::Job;
use crate::model_limits::{encode_jpeg, scale_to_limits, scaled};
use crate::{
    Error, ErrorKind, Gaps, Image, Kind, NextPages, Outcome, Page, Pages, Part, PdfFormat, Size,
};
use dry_run::Run;
use fonts::Fonts;
use text_budget::{Fit, TextBudget};

/// The file is in memory beside what its pages need.
const MAX_FILE_BYTES: u64 = 200 << 20;
/// A longer document is read only by its `pages`, so that one call cannot flood a context.
const MAX_PAGES_UNASKED: usize = 10;
/// Pages that take more than this to paint are painted one at a time.
const HEAVY_PAGE_BYTES: usize = 8 << 20;

pub(crate) fn read(file: &File, job: &mut Job<'_>) -> Result<Outcome, Error> {
    let mut outcome = job.begin(Kind::Pdf);
    let (stop, format) = (job.stop, job.request.format);
    let bytes = job.load(file, MAX_FILE_BYTES)?;
    structure::check(&bytes, stop)?;
    let pdf = Pdf::new(bytes).map_err(explain)?;
    let pages = pdf.pages();
    let total = pages.len();
    let numbers = select(job.request.pages.as_ref(), total)?;
    let affordable_threads = page_cost::check(pages, &numbers, format, stop)?;

    let fonts = Arc::new(Fonts::default());
    let settings = fonts.settings(format);
    let heavy_turn = Mutex::new(());
    let new_worker = || {
        let (cache, render_cache) = (InterpreterCache::new(), RenderCache::new());
        let (numbers, settings, heavy_turn) = (&numbers, &settings, &heavy_turn);
        move |index: usize| {
            stop.check()?;
            let (number, failure) = (numbers[index], OnceCell::new());
            let run =
                Run { page: &pages[number - 1], number, cache: &cache, settings, stop, failure };
            Ok(match format {
                PdfFormat::Text => (index, columns::in_reading_order(glyphs::collect(&run)?), None),
                PdfFormat::Image => {
                    (index, String::new(), Some(render(&run, &render_cache, heavy_turn)?))
                }
            })
        }
    };

    let column = if format == PdfFormat::Text { job.request.column } else { 1 };
    let (mut budget, mut told) = (TextBudget::new(column), Gaps::default());
    let threads = job.request.threads.min(affordable_threads);
    parallel::in_order(numbers.len(), threads, new_worker, |(index, text, image)| {
        let rest = |column| Some(NextPages { pages: Pages::of(&numbers[index..]), column });
        let shown;
        (shown, outcome.next_pages) = match budget.fit(&text)? {
            Fit::Whole(text) => (Some(text), None),
            Fit::Cut(text, column) => (Some(text), rest(column)),
            Fit::Later => (None, rest(1)),
        };
        if let Some(shown) = shown {
            let gaps = fonts.gaps();
            if gaps != told {
                told.clone_from(&gaps);
                (job.emit)(Part::Gaps(gaps));
            }
            let (number, no_text) = (numbers[index], image.is_none() && text.is_empty());
            let line_end = if shown.is_empty() || shown.ends_with('\n') { "" } else { "\n" };
            let text = format!("--- Page {number} of {total} ---\n{shown}{line_end}");
            (job.emit)(Part::Page(Page { number, text, image, no_text }));
        }
        Ok(if outcome.next_pages.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    })?;

    outcome.total_pages = Some(total);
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
    run: &Run<'_, 'a>,
    cache: &RenderCache<'a>,
    heavy_turn: &Mutex<()>,
) -> Result<Image, Error> {
    let (width, height) = run.page.render_dimensions();
    if !(width.is_normal() && height.is_normal()) {
        return Err(corrupt("a page has no size"));
    }
    let points = (f64::from(width), f64::from(height));
    let scale = scale_to_limits(points.0, points.1);
    let target = scaled(points.0, points.1, scale);
    let is_heavy = paint_cost::check(run, target, scale)? > HEAVY_PAGE_BYTES;
    let _turn = is_heavy.then(|| fonts::lock(heavy_turn));
    run.stop.check()?;
    // hayro rounds down: aim just past the last pixel.
    let canvas = PixmapSettings {
        x_scale: (target.width as f32 + 0.01) / width,
        y_scale: (target.height as f32 + 0.01) / height,
        bg_color: WHITE,
    };
    let pixmap = hayro::render(run.page, cache, run.settings, &RenderSettings::default(), &canvas);
    let size = Size { width: pixmap.width().into(), height: pixmap.height().into() };
    // Most pages have no colour, and grey is encoded in half the time.
    // As whole words and with no early exit, both passes use vector instructions.
    let pixels =
        || pixmap.data_as_u8_slice().as_chunks().0.iter().map(|it| u32::from_le_bytes(*it));
    let data = if pixels().fold(0, |unlike, pixel| unlike | (pixel ^ pixel >> 8)) & 0xFFFF == 0 {
        let grey: Vec<u8> = pixels().map(|pixel| pixel as u8).collect();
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
