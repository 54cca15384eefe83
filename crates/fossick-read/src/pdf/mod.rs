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

use std::cell::OnceCell;
use std::fs::File;
use std::sync::{Arc, Mutex};

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use jpeg_encoder::ColorType;

use crate::job::Job;
use crate::model_limits::{encode_jpeg, scale_to_limits, scaled};
use crate::{Error, ErrorKind, Halt, Image, Kind, PdfFormat, Section, SectionKind, Size};
use dry_run::Run;
use fonts::Fonts;

/// The file is in memory beside what its pages need.
const MAX_FILE_BYTES: u64 = 200 << 20;
/// Pages that take more than this to paint are painted one at a time.
const HEAVY_PAGE_BYTES: usize = 8 << 20;

pub(crate) fn read(file: &File, job: &mut Job<'_>) -> Result<(), Halt> {
    job.out.start(Kind::Pdf)?;
    let max_image_bytes = job.request.max_image_bytes;
    let (host, format) = (job.host, job.request.format);
    let bytes = job.load(file, MAX_FILE_BYTES)?;
    structure::check(&bytes, host)?;
    let pdf = Pdf::new(bytes).map_err(explain)?;
    let pages = pdf.pages();
    let total = pages.len();
    if total == 0 {
        return Err(corrupt("it has no pages").into());
    }
    let numbers = job.out.select(SectionKind::Page, total)?;
    let affordable_threads = page_cost::check(pages, &numbers, format, host)?;

    let fonts = Arc::new(Fonts::default());
    let settings = fonts.settings(format);
    let heavy_turn = Mutex::new(());
    let new_worker = || {
        let (cache, render_cache) = (InterpreterCache::new(), RenderCache::new());
        let (numbers, settings, heavy_turn) = (&numbers, &settings, &heavy_turn);
        move |index: usize| {
            host.check_stop()?;
            let (number, failure) = (numbers[index], OnceCell::new());
            let run =
                Run { page: &pages[number - 1], number, cache: &cache, settings, host, failure };
            Ok(match format {
                PdfFormat::Text => {
                    (number, columns::in_reading_order(glyphs::collect(&run)?), None)
                }
                PdfFormat::Image => (
                    number,
                    String::new(),
                    Some(render(&run, &render_cache, heavy_turn, max_image_bytes)?),
                ),
            })
        }
    };

    let threads = job.request.threads.min(affordable_threads);
    parallel::in_order(numbers.len(), threads, new_worker, |(number, text, image)| {
        for remark in fonts.remarks() {
            job.out.remark(remark);
        }
        job.out.section(&Section::new(SectionKind::Page, number, total))?;
        job.out.lines(&text)?;
        if let Some(image) = image {
            job.out.image(image)?;
        }
        job.out.end_section()
    })
}

fn render<'a>(
    run: &Run<'_, 'a>,
    cache: &RenderCache<'a>,
    heavy_turn: &Mutex<()>,
    max_bytes: usize,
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
    run.host.check_stop()?;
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
        encode_jpeg(&grey, size, ColorType::Luma, max_bytes)?
    } else {
        encode_jpeg(pixmap.data_as_u8_slice(), size, ColorType::Rgba, max_bytes)?
    };
    let original_size = Size { width: width.round() as u32, height: height.round() as u32 };
    Ok(Image {
        media_type: "image/jpeg",
        data,
        size,
        original_size,
        first_frame_only: false,
        region: None,
    })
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
