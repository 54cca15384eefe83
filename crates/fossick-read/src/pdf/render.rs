//! Pages as images.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex};

use hayro::hayro_interpret::{InterpreterCache, InterpreterSettings, TransformExt};
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};

use super::budget::PdfBudget;
use super::dry_run::Run;
use super::encode::encode;
use super::fonts::Fonts;
use super::overlay::{self, FieldBox};
use super::text::TextReader;
use super::{PageContent, catalog_of, catch_panic, corrupt, lock, page_cost, paint_cost};
use crate::model_limits::{scale_to_limits, scaled};
use crate::parallel::{self, Pieces};
use crate::{Error, Halt, Host, Image, Request, Size};

/// What the pages being worked on at one time may take together, unless one alone takes more.
const WORKING_BYTES: usize = 192 << 20;
/// A page's pixels, their PNG and JPEG, and the renderer's own buffers and caches.
const BASE_PAGE_BYTES: usize = 14 << 20;
/// Pages that take more than this to paint are painted one at a time.
const HEAVY_PAGE_BYTES: usize = 8 << 20;

/// Renders the pages with these numbers, and delivers them in order.
pub(super) fn pages(
    pdf: &Arc<Pdf>,
    numbers: &[usize],
    request: &Request,
    budget: &PdfBudget<'_>,
    mut deliver: impl FnMut(usize, Result<PageContent, Error>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let cost = page_cost::check(numbers.iter().map(|number| &pdf.pages()[number - 1]), budget)?;
    // A thread keeps each font twice: for its dry runs, and for painting.
    let thread_bytes = BASE_PAGE_BYTES + cost.working_bytes + 2 * cost.data_bytes;
    let threads = request.threads.min(numbers.len()).min(WORKING_BYTES / thread_bytes).max(1);
    // Images that are done wait for the pages before them.
    let waiting = if threads > 1 { numbers.len() } else { 0 };
    let _held = budget.hold(threads * thread_bytes + waiting * request.max_image_bytes)?;

    let fonts = Arc::new(Fonts::default());
    let set = Arc::new(PageSet {
        pdf: Arc::clone(pdf),
        numbers: numbers.to_vec(),
        verdicts: cost.verdicts,
        max_image_bytes: request.max_image_bytes,
        settings: fonts.settings(),
        fonts,
        heavy_page: Mutex::new(()),
    });
    let help = {
        let (set, usage) = (Arc::clone(&set), Arc::clone(&budget.usage));
        move |host: &dyn Host, pieces: &Pieces<_>| {
            let budget = PdfBudget { host, usage: Arc::clone(&usage) };
            let mut renderer = Renderer::new(&set, &budget);
            pieces.compute_with(|index| catch_panic(|| renderer.render(index)));
        }
    };
    let mut renderer = Renderer::new(&set, budget);
    let compute = |index| catch_panic(|| renderer.render(index));
    parallel::in_order(budget.host, numbers.len(), threads, compute, help, |index, page| {
        deliver(numbers[index], page)
    })
}

/// The pages that one read renders, and what its threads share for that.
struct PageSet {
    pdf: Arc<Pdf>,
    numbers: Vec<usize>,
    /// For each of `numbers`, whether the page may be rendered.
    verdicts: Vec<Result<(), Error>>,
    max_image_bytes: usize,
    fonts: Arc<Fonts>,
    settings: InterpreterSettings,
    /// Locked while a page of over [`HEAVY_PAGE_BYTES`] is painted.
    heavy_page: Mutex<()>,
}

/// One thread's caches, which it keeps from page to page.
struct Renderer<'a> {
    set: &'a PageSet,
    budget: &'a PdfBudget<'a>,
    interpreter_cache: InterpreterCache<'a>,
    render_cache: RenderCache<'a>,
    text_reader: TextReader<'a>,
}

impl<'a> Renderer<'a> {
    fn new(set: &'a PageSet, budget: &'a PdfBudget<'a>) -> Self {
        Self {
            set,
            budget,
            interpreter_cache: InterpreterCache::new(),
            render_cache: RenderCache::new(),
            text_reader: TextReader::new(&catalog_of(&set.pdf), budget),
        }
    }

    /// `index` is a position in [`PageSet::numbers`].
    fn render(&mut self, index: usize) -> Result<PageContent, Error> {
        let Self { set, budget, .. } = *self;
        budget.check_stop()?;
        set.verdicts[index].clone()?;
        let page = &set.pdf.pages()[set.numbers[index] - 1];
        let (cache, settings) = (&self.interpreter_cache, &set.settings);
        let run = Run { page, cache, settings, budget, failure: OnceCell::new() };
        let (size, scale) = size_of(page)?;
        let paint_bytes = paint_cost::check(&run, size, scale)?;
        let additions = self.text_reader.additions(page)?;

        let is_heavy = paint_bytes > HEAVY_PAGE_BYTES;
        let _guard = if is_heavy { Some(lock(&set.heavy_page)) } else { None };
        let _held = budget.hold(paint_bytes + set.fonts.loaded_bytes())?;
        budget.check_stop()?;
        let pixmap = paint(&run, &self.render_cache, &additions.fields, size);
        let (media_type, data) = encode(pixmap.data_as_u8_slice(), size, set.max_image_bytes)?;
        let (width, height) = page.render_dimensions();
        let original_size = Size { width: width.round() as u32, height: height.round() as u32 };
        let image =
            Image { media_type, data, size, original_size, first_frame_only: false, region: None };
        Ok(PageContent {
            text: additions.text,
            places: Vec::new(),
            image: Some(image),
            remarks: set.fonts.remarks(),
        })
    }
}

/// The size of the page's image, and its pixels to a point.
fn size_of(page: &Page<'_>) -> Result<(Size, f64), Error> {
    let (width, height) = page.render_dimensions();
    if !(width.is_normal() && height.is_normal()) {
        return Err(corrupt("the page has no size"));
    }
    let scale = scale_to_limits(width.into(), height.into());
    Ok((scaled(width.into(), height.into(), scale), scale))
}

fn paint<'a>(
    run: &Run<'_, 'a>,
    cache: &RenderCache<'a>,
    fields: &[FieldBox<'_>],
    size: Size,
) -> Pixmap {
    let (width, height) = run.page.render_dimensions();
    let scale = Affine::scale_non_uniform(
        f64::from(size.width) / f64::from(width),
        f64::from(size.height) / f64::from(height),
    );
    let mut context = RenderContext::new(size.width as u16, size.height as u16);
    let (transform, options) =
        (scale * run.page.initial_transform(true).to_kurbo(), RenderSettings::default());
    hayro::render_into(run.page, cache, run.settings, &options, &mut context, transform);
    if !fields.is_empty()
        && let Some(overlay) = overlay::build(fields, (width, height))
        && let Some(page) = overlay.pages().first()
    {
        hayro::render_into(page, &RenderCache::new(), run.settings, &options, &mut context, scale);
    }
    context.flush();
    let mut pixmap = Pixmap::new(context.width(), context.height());
    let on_white =
        RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
    context.render_with(&mut pixmap, &mut Resources::default(), on_white);
    pixmap
}
