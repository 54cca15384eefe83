//! Measuring every stream that rendering a page can lead hayro to decode, before it does.

use std::collections::HashMap;
use std::rc::Rc;

use hayro::hayro_syntax::object::{Dict, Name, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::Page;

use super::budget::{Held, PdfBudget};
use super::drawing::{self, Calls};
use super::resources::{Role, Walk};
use super::{catch_panic, filters, image_size, too_large};
use crate::{Error, ErrorKind};

/// One stream of drawing, one font or one profile. Large CJK fonts have about 25 MiB.
pub(super) const MAX_STREAM_BYTES: usize = 32 << 20;
/// All such streams of one page of text, or of all the pages that one call renders, since hayro
/// keeps those until the call ends.
pub(super) const MAX_KEPT_BYTES: usize = 128 << 20;
/// A page's drawing, counting a form each time it is called: several seconds of work.
pub(super) const MAX_RUN_BYTES: usize = 512 << 20;
/// Calling a form takes about as long as running this much drawing.
pub(super) const CALL_BYTES: usize = 512;
/// hayro calls no form from deeper than this.
pub(super) const MAX_FORM_DEPTH: usize = 50;

/// What rendering some pages takes.
pub(super) struct Cost<'a> {
    /// For each page, whether it may be rendered.
    pub(super) verdicts: Vec<Result<(), Error>>,
    /// The most that decoding any one image takes.
    pub(super) working_bytes: usize,
    /// The fonts, forms and profiles that the pages use.
    pub(super) data_bytes: usize,
    /// For the pages' own drawing, which is decoded by now.
    _held: Held<'a>,
}

pub(super) fn check<'p>(
    pages: impl Iterator<Item = &'p Page<'p>>,
    budget: &'p PdfBudget<'p>,
) -> Result<Cost<'p>, Error> {
    let mut meter = Meter {
        budget,
        held: budget.hold_nothing(),
        kept_bytes: 0,
        data_bytes: 0,
        working_bytes: 0,
        measured: HashMap::new(),
        images: HashMap::new(),
        run_bytes: HashMap::new(),
    };
    let mut verdicts = Vec::new();
    for page in pages {
        match catch_panic(|| meter.page(page)) {
            Err(error) if error.kind() == ErrorKind::Stopped => return Err(error),
            verdict => verdicts.push(verdict),
        }
    }
    let Meter { working_bytes, data_bytes, held, .. } = meter;
    Ok(Cost { verdicts, working_bytes, data_bytes, _held: held })
}

pub(super) fn too_much_drawing() -> Error {
    too_large(format_args!(
        "has forms that call each other for over {} MiB of drawing",
        MAX_RUN_BYTES >> 20
    ))
}

pub(super) fn too_much_kept() -> Error {
    ErrorKind::TooLarge.because(format_args!(
        "the PDF's drawing and fonts inflate past the limit of {} MiB",
        MAX_KEPT_BYTES >> 20
    ))
}

struct Meter<'a> {
    budget: &'a PdfBudget<'a>,
    held: Held<'a>,
    kept_bytes: usize,
    data_bytes: usize,
    working_bytes: usize,
    /// The streams that are not used as images. Pages share fonts, forms and images.
    measured: HashMap<ObjectIdentifier, Measure>,
    /// What decoding each image takes.
    images: HashMap<ObjectIdentifier, usize>,
    /// What calling a form runs, by the depth of the call.
    run_bytes: HashMap<(ObjectIdentifier, usize), usize>,
}

#[derive(Default)]
struct Measure {
    bytes: usize,
    calls: Rc<Calls>,
}

impl Meter<'_> {
    fn page(&mut self, page: &Page<'_>) -> Result<(), Error> {
        let content = self.content(page)?;
        let calls = self.drawing(content)?;
        let mut walk = Walk::new(page);
        walk.draw(&calls);
        while let Some((stream, role)) = walk.next(self.budget)? {
            let subtype = stream.dict().get::<Name<'_>>("Subtype");
            let is_image = role == Role::Drawn
                && (subtype.as_deref() == Some(b"Image")
                    || subtype.is_none() && stream.dict().contains_key("Width"));
            if is_image {
                self.image_with_mask(&stream)?;
                continue;
            }
            if !self.measured.contains_key(&stream.obj_id()) {
                let measure = self.data(&stream)?;
                self.measured.insert(stream.obj_id(), measure);
            }
            walk.draw(&self.measured[&stream.obj_id()].calls);
        }
        if self.run(&calls, &page.resources().x_objects, 0) > MAX_RUN_BYTES {
            return Err(too_much_drawing());
        }
        Ok(())
    }

    fn content<'p>(&mut self, page: &'p Page<'_>) -> Result<&'p [u8], Error> {
        let (mut bytes, mut buffer_bytes) = (0, 0);
        for stream in filters::content_streams(page) {
            let unpacked = filters::measure(&stream, MAX_STREAM_BYTES, self.budget)?;
            unpacked.check_is_sound()?;
            bytes += unpacked.length;
            buffer_bytes = buffer_bytes.max(unpacked.buffer_bytes);
            if bytes > MAX_KEPT_BYTES {
                break;
            }
        }
        self.keep(bytes)?;
        self.held.add(bytes)?;
        let _buffer = self.budget.hold(buffer_bytes)?;
        Ok(page.page_stream().unwrap_or_default())
    }

    /// Any stream that is not used as an image.
    fn data(&mut self, stream: &Stream<'_>) -> Result<Measure, Error> {
        let dict = stream.dict();
        let is_font = (dict.contains_key("Length1") || dict.contains_key("Subtype"))
            && !dict.contains_key("BBox");
        let unpacked = if is_font {
            filters::measure(stream, MAX_STREAM_BYTES, self.budget)?
        } else {
            filters::decode(stream, self.budget)?
        };
        let (bytes, buffer_bytes) = match unpacked.codec {
            Some(_) => {
                let bytes = image_size::check(stream, self.budget)?;
                (bytes, bytes)
            }
            None => (unpacked.length, unpacked.buffer_bytes),
        };
        self.keep(bytes)?;
        self.data_bytes += buffer_bytes;
        if is_font {
            return Ok(Measure::default());
        }
        Ok(Measure { bytes, calls: self.drawing(&unpacked.data)?.into() })
    }

    fn drawing(&mut self, drawing: &[u8]) -> Result<Calls, Error> {
        let budget = self.budget;
        drawing::scan(drawing, budget, |image| {
            self.working_bytes = self.working_bytes.max(image_size::check(image, budget)?);
            Ok(())
        })
    }

    /// An image and its mask are in memory together.
    fn image_with_mask(&mut self, image: &Stream<'_>) -> Result<(), Error> {
        let mut bytes = self.image(image)?;
        if let Some(mask) = ["SMask", "Mask"].iter().find_map(|key| image.dict().get(key)) {
            bytes += self.image(&mask)?;
        }
        self.working_bytes = self.working_bytes.max(image_size::within_limit(image, bytes)?);
        Ok(())
    }

    fn image(&mut self, image: &Stream<'_>) -> Result<usize, Error> {
        if let Some(&bytes) = self.images.get(&image.obj_id()) {
            return Ok(bytes);
        }
        let bytes = image_size::check(image, self.budget)?;
        self.images.insert(image.obj_id(), bytes);
        Ok(bytes)
    }

    /// The bytes of drawing that `calls` run, when their names are looked up in `forms`.
    fn run(&mut self, calls: &Calls, forms: &Dict<'_>, depth: usize) -> usize {
        if depth >= MAX_FORM_DEPTH {
            return 0;
        }
        let mut total = 0_usize;
        for (name, times) in calls.iter() {
            let Some(form) = forms.get::<Stream<'_>>(name) else { continue };
            let Some(measure) = self.measured.get(&form.obj_id()) else { continue };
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
        if self.kept_bytes + bytes > MAX_KEPT_BYTES {
            return Err(too_much_kept());
        }
        self.kept_bytes += bytes;
        Ok(())
    }
}
