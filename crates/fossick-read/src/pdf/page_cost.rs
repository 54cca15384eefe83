//! Measuring every stream that a page can lead hayro to decode, before it does.

use std::collections::HashMap;
use std::rc::Rc;

use hayro::hayro_syntax::object::{Array, Dict, Name, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::Page;

use super::drawing::{self, Calls};
use super::resources::{Role, Walk};
use super::{corrupt, dry_run, filters, image_size};
use crate::{Error, ErrorKind, Host, PdfFormat};

/// One stream of drawing, one font or one profile. Large CJK fonts have about 25 MiB.
const MAX_STREAM_BYTES: usize = 32 << 20;
/// All such streams of one call, since hayro keeps them until the call ends.
const MAX_KEPT_BYTES: usize = 128 << 20;
/// What the pages being worked on at one time may take together.
const WORKING_BYTES: usize = 256 << 20;
/// A page's pixels, the renderer's own buffers, and the marks of a page that is not heavy.
const BASE_PAGE_BYTES: usize = 24 << 20;
/// A page's drawing, counting a form each time it is called: several seconds of work.
const MAX_RUN_BYTES: usize = 512 << 20;
/// Calling a form takes about as long as running this much drawing.
const CALL_BYTES: usize = 512;
/// hayro calls no form from deeper than this.
const MAX_FORM_DEPTH: usize = 50;

/// Gives how many of these pages can be worked on at once, or refuses them.
pub(super) fn check(
    pages: &[Page<'_>],
    numbers: &[usize],
    format: PdfFormat,
    host: &dyn Host,
) -> Result<usize, Error> {
    let (kept_bytes, working_bytes, measured, run_bytes) = Default::default();
    let mut meter = Meter { format, host, kept_bytes, working_bytes, measured, run_bytes };
    numbers.iter().try_for_each(|&number| meter.page(&pages[number - 1], number))?;
    Ok(WORKING_BYTES / (BASE_PAGE_BYTES + meter.working_bytes))
}

struct Meter<'a> {
    format: PdfFormat,
    host: &'a dyn Host,
    kept_bytes: usize,
    /// The most that decoding any one stream takes.
    working_bytes: usize,
    /// By whether it is used as an image. Pages share fonts, forms and images.
    measured: HashMap<(ObjectIdentifier, bool), Measure>,
    /// What calling a form runs, by the depth of the call.
    run_bytes: HashMap<(ObjectIdentifier, usize), usize>,
}

#[derive(Default)]
struct Measure {
    bytes: usize,
    calls: Rc<Calls>,
}

impl Meter<'_> {
    fn page(&mut self, page: &Page<'_>, number: usize) -> Result<(), Error> {
        let content = self.content(page, number)?;
        let calls = self.drawing(content)?;
        let mut walk = Walk::new(page);
        walk.draw(&calls);
        while let Some((stream, role)) = walk.next(self.host)? {
            let subtype = stream.dict().get::<Name<'_>>("Subtype");
            let is_image = role == Role::Drawn
                && (subtype.as_deref() == Some(b"Image")
                    || subtype.is_none() && stream.dict().contains_key("Width"));
            let key = (stream.obj_id(), is_image);
            if !self.measured.contains_key(&key) {
                let measure = if is_image {
                    self.image(&stream).map(|()| Measure::default())
                } else {
                    self.data(&stream)
                };
                self.measured.insert(key, measure?);
            }
            walk.draw(&self.measured[&key].calls);
        }
        if self.run(&calls, &page.resources().x_objects, 0) > MAX_RUN_BYTES {
            return Err(dry_run::too_large(
                number,
                format_args!(
                    "has forms that call each other for over {} MiB of drawing",
                    MAX_RUN_BYTES >> 20
                ),
            ));
        }
        Ok(())
    }

    /// The page's own drawing. It may list one stream many times, and each time counts.
    fn content<'p>(&mut self, page: &'p Page<'_>, number: usize) -> Result<&'p [u8], Error> {
        let only = page.raw().get::<Stream<'_>>("Contents");
        let list = page.raw().get::<Array<'_>>("Contents").unwrap_or_default();
        for stream in only.into_iter().chain(list.filter_iter()) {
            let unpacked =
                filters::unpack(&stream, stream.raw_data(), MAX_STREAM_BYTES, self.host)?;
            if unpacked.is_damaged || unpacked.codec.is_some() {
                return Err(corrupt(format_args!("page {number} cannot be decompressed")));
            }
            self.keep(unpacked.data.len())?;
        }
        Ok(page.page_stream().unwrap_or_default())
    }

    /// Any stream that is not used as an image.
    fn data(&mut self, stream: &Stream<'_>) -> Result<Measure, Error> {
        let unpacked = filters::unpack(stream, stream.raw_data(), MAX_STREAM_BYTES, self.host)?;
        let bytes = match unpacked.codec {
            Some(_) => image_size::check(stream, self.host)?,
            None => unpacked.data.len(),
        };
        drop(unpacked);
        self.keep(bytes)?;
        self.working_bytes = self.working_bytes.max(bytes);
        let dict = stream.dict();
        let is_font = dict.contains_key("Length1") || dict.contains_key("Subtype");
        if is_font && !dict.contains_key("BBox") {
            return Ok(Measure::default());
        }
        Ok(Measure {
            bytes,
            calls: self.drawing(&stream.decoded_data().unwrap_or_default())?.into(),
        })
    }

    fn drawing(&mut self, drawing: &[u8]) -> Result<Calls, Error> {
        drawing::scan(drawing, self.host, |image| self.image(image))
    }

    fn image(&mut self, stream: &Stream<'_>) -> Result<(), Error> {
        // Text needs no image decoded.
        if self.format == PdfFormat::Image {
            self.working_bytes = self.working_bytes.max(image_size::check(stream, self.host)?);
        }
        Ok(())
    }

    /// The bytes of drawing that `calls` run, when their names are looked up in `forms`.
    fn run(&mut self, calls: &Calls, forms: &Dict<'_>, depth: usize) -> usize {
        let mut total = 0_usize;
        for (name, times) in calls.iter().filter(|_| depth < MAX_FORM_DEPTH) {
            let Some(form) = forms.get::<Stream<'_>>(name) else { continue };
            let Some(measure) = self.measured.get(&(form.obj_id(), false)) else { continue };
            let key = (form.obj_id(), depth);
            if !self.run_bytes.contains_key(&key) {
                let (own, calls) = (CALL_BYTES + measure.bytes, Rc::clone(&measure.calls));
                let listed = form
                    .dict()
                    .get::<Dict<'_>>("Resources")
                    .and_then(|it| it.get::<Dict<'_>>("XObject"));
                let inner = self.run(&calls, listed.as_ref().unwrap_or(forms), depth + 1);
                self.run_bytes.insert(key, own.saturating_add(inner));
            }
            total = total.saturating_add(self.run_bytes[&key].saturating_mul(*times));
        }
        total
    }

    fn keep(&mut self, bytes: usize) -> Result<(), Error> {
        self.kept_bytes += bytes;
        if self.kept_bytes > MAX_KEPT_BYTES {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the drawing and fonts of these PDF pages inflate past the limit of {} MiB",
                MAX_KEPT_BYTES >> 20
            )));
        }
        Ok(())
    }
}
