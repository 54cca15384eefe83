//! Measuring every stream that a page can lead hayro to decode, before it does.

use std::collections::{HashMap, HashSet};

use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction;
use hayro::hayro_syntax::object::{Array, Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::Page;
use memchr::memmem;

use super::{corrupt, filters, image_size};
use crate::job::Stop;
use crate::{Error, ErrorKind, PdfFormat};

/// One stream of drawing, one font or one profile. Large CJK fonts have about 25 MiB.
const MAX_STREAM_BYTES: usize = 32 << 20;
/// All such streams of one call, since hayro keeps them until the call ends.
const MAX_KEPT_BYTES: usize = 128 << 20;
/// What the pages being worked on at one time may take together.
const WORKING_BYTES: usize = 256 << 20;
/// A page's pixels and the renderer's own buffers.
const BASE_PAGE_BYTES: usize = 16 << 20;
/// Drawing that is shorter than this, and calls no form, cannot draw very much.
const SHORT_DRAWING_BYTES: usize = 1 << 20;
/// Links to other pages and to attached files, which drawing never follows.
const UNDRAWN_KEYS: [&[u8]; 4] = [b"Parent", b"Metadata", b"PieceInfo", b"Ref"];

#[derive(Default)]
pub(super) struct Cost {
    working_bytes: usize,
    pub(super) may_draw_too_much: bool,
}

pub(super) fn check(
    pages: &[Page<'_>],
    numbers: &[usize],
    format: PdfFormat,
    stop: Stop<'_>,
) -> Result<Vec<Cost>, Error> {
    let mut meter = Meter { format, stop, kept_bytes: 0, measured: HashMap::new() };
    numbers.iter().map(|&number| meter.page(&pages[number - 1], number)).collect()
}

pub(super) fn affordable_threads(costs: &[Cost]) -> usize {
    let heaviest = costs.iter().map(|cost| cost.working_bytes).max().unwrap_or(0);
    WORKING_BYTES / (BASE_PAGE_BYTES + heaviest)
}

struct Meter<'a> {
    format: PdfFormat,
    stop: Stop<'a>,
    kept_bytes: usize,
    /// Pages share fonts, forms and images.
    measured: HashMap<ObjectIdentifier, Measure>,
}

#[derive(Default)]
struct Measure {
    bytes: usize,
    /// The forms and images that the stream draws.
    names: HashSet<Vec<u8>>,
}

/// The objects that one page leads to.
#[derive(Default)]
struct Walk<'a> {
    pending: Vec<MaybeRef<Object<'a>>>,
    /// Pages often share one list of all the document's images, so an entry counts only once
    /// something draws its name.
    offered: Vec<(Name<'a>, MaybeRef<Object<'a>>)>,
    drawn: HashSet<Vec<u8>>,
    seen: HashSet<ObjectIdentifier>,
}

impl<'a> Walk<'a> {
    fn next(&mut self, page: &Page<'a>) -> Option<Object<'a>> {
        loop {
            if self.pending.is_empty() {
                let drawn = self.offered.extract_if(.., |(name, _)| self.drawn.contains(&**name));
                self.pending.extend(drawn.map(|(_, object)| object));
            }
            match self.pending.pop()? {
                MaybeRef::NotRef(object) => return Some(object),
                MaybeRef::Ref(id) if self.seen.insert(id.into()) => {
                    self.pending.extend(page.xref().get(id.into()).map(MaybeRef::NotRef));
                }
                MaybeRef::Ref(_) => {}
            }
        }
    }

    fn enter(&mut self, dict: &Dict<'a>) {
        for (key, value) in dict.entries() {
            if *key == *b"XObject" {
                if value.as_obj_ref().is_none_or(|id| self.seen.insert(id.into())) {
                    self.offered.extend(dict.get::<Dict<'a>>(&key).unwrap_or_default().entries());
                }
            } else if !UNDRAWN_KEYS.contains(&&*key) {
                self.pending.push(value);
            }
        }
    }
}

impl Meter<'_> {
    fn page(&mut self, page: &Page<'_>, number: usize) -> Result<Cost, Error> {
        let mut cost = Cost::default();
        let content = self.content(page, number)?;
        let mut walk = Walk { drawn: self.drawing(content, &mut cost)?, ..Walk::default() };
        cost.may_draw_too_much = content.len() > SHORT_DRAWING_BYTES;

        let resources = page.resources();
        walk.offered.extend(resources.x_objects.entries());
        let lists = [&resources.fonts, &resources.ext_g_states, &resources.color_spaces];
        for list in lists.into_iter().chain([&resources.patterns, &resources.shadings]) {
            walk.pending.extend(list.entries().map(|(_, value)| value));
        }
        let annotations = page.raw().get::<Array<'_>>("Annots").unwrap_or_default();
        let appearances = annotations.filter_iter::<Dict<'_>>().filter_map(|it| it.get_raw("AP"));
        walk.pending.extend(appearances.chain(page.raw().get_raw("Group")));

        while let Some(object) = walk.next(page) {
            self.stop.check()?;
            match object {
                Object::Array(array) => walk.pending.extend(array.raw_iter()),
                Object::Dict(dict) => walk.enter(&dict),
                Object::Stream(stream) => {
                    walk.enter(stream.dict());
                    cost.may_draw_too_much |= stream.dict().contains_key("BBox");
                    let measure = self.stream(&stream, &mut cost)?;
                    walk.drawn.extend(measure.names.iter().cloned());
                    cost.working_bytes = cost.working_bytes.max(measure.bytes);
                }
                _ => {}
            }
        }
        Ok(cost)
    }

    /// The page's own drawing. It may list one stream many times, and each time counts.
    fn content<'p>(&mut self, page: &'p Page<'_>, number: usize) -> Result<&'p [u8], Error> {
        let only = page.raw().get::<Stream<'_>>("Contents");
        let list = page.raw().get::<Array<'_>>("Contents").unwrap_or_default();
        for stream in only.into_iter().chain(list.filter_iter()) {
            let unpacked =
                filters::unpack(&stream, stream.raw_data(), MAX_STREAM_BYTES, self.stop)?;
            if unpacked.is_damaged {
                return Err(corrupt(format_args!("page {number} cannot be decompressed")));
            }
            self.keep(unpacked.data.len())?;
        }
        Ok(page.page_stream().unwrap_or_default())
    }

    fn stream(&mut self, stream: &Stream<'_>, cost: &mut Cost) -> Result<&Measure, Error> {
        let (id, dict) = (stream.obj_id(), stream.dict());
        if !self.measured.contains_key(&id) {
            let mut measure = Measure::default();
            let subtype = dict.get::<Name<'_>>("Subtype");
            if subtype.as_deref() == Some(b"Image") {
                measure.bytes = self.image(stream)?;
            } else {
                let unpacked =
                    filters::unpack(stream, stream.raw_data(), MAX_STREAM_BYTES, self.stop)?;
                measure.bytes = unpacked.data.len();
                self.keep(measure.bytes)?;
                if unpacked.codec.is_some() || dict.contains_key("Width") {
                    measure.bytes = self.image(stream)?;
                }
                let is_font = dict.contains_key("Length1") || subtype.is_some();
                if !is_font || dict.contains_key("BBox") {
                    measure.names =
                        self.drawing(&stream.decoded_data().unwrap_or_default(), cost)?;
                }
            }
            self.measured.insert(id, measure);
        }
        Ok(&self.measured[&id])
    }

    /// Checks the images that are inline in `drawing`, and gives the names of what else it draws.
    fn drawing(&self, drawing: &[u8], cost: &mut Cost) -> Result<HashSet<Vec<u8>>, Error> {
        let mut names = HashSet::new();
        if memmem::find(drawing, b"Do").or_else(|| memmem::find(drawing, b"BI")).is_none() {
            return Ok(names);
        }
        let mut instructions = TypedIter::new(drawing);
        while let Some(instruction) = instructions.next() {
            match instruction {
                TypedInstruction::XObject(name) => drop(names.insert(name.0.to_vec())),
                TypedInstruction::InlineImage(image) => {
                    cost.working_bytes = cost.working_bytes.max(self.image(image.0)?);
                }
                _ => {}
            }
            if names.len() > super::glyphs::MAX_MARKS {
                return Err(ErrorKind::TooLarge.because("a page of the PDF draws too many images"));
            }
        }
        Ok(names)
    }

    fn image(&self, stream: &Stream<'_>) -> Result<usize, Error> {
        match self.format {
            PdfFormat::Image => image_size::check(stream, self.stop),
            // Text needs no image decoded, but a font could be labelled as one.
            PdfFormat::Text if stream.dict().contains_key("Width") => Ok(0),
            PdfFormat::Text => {
                filters::unpack(stream, stream.raw_data(), MAX_STREAM_BYTES, self.stop)
                    .map(|unpacked| unpacked.data.len())
            }
        }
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
