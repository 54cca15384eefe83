//! The memory that hayro takes to decode an image. Its dictionary states one size, and its codec
//! may state another.

use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Array, Dict, Name, Stream};
use memchr::memmem;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{ImageInfo, JpegDecoder};

use super::budget::PdfBudget;
use super::filters::{self, Want};
use crate::{Error, ErrorKind};

/// Enough for a 50-megapixel photograph in any common coding, and leaves room within 512 MB.
const MAX_BYTES: usize = 352 << 20;
/// hayro inflates a longer stream into a buffer of twice this size.
const MAX_INFLATED_BYTES: usize = 255 << 20;
/// A JBIG2 image's regions and symbols, at one bit a pixel: twice the largest page.
const MAX_JBIG2_BYTES: usize = 32 << 20;
/// A sample of JPEG 2000 is a float among the coefficients, in the transform and in the result.
const JPEG_2000_SAMPLE_BYTES: u64 = 14;
/// JPEG 2000 is decoded at the lowest resolution that is as sharp as the page's image: at most
/// twice as sharp each way.
const JPEG_2000_DECODED_PIXELS: u64 = 4 << 20;

/// Gives the memory that drawing the image will take, or refuses it.
pub(super) fn check(image: &Stream<'_>, budget: &PdfBudget<'_>) -> Result<usize, Error> {
    let dict = image.dict();
    let stated = stated_size(dict);
    let space = ColourSpace::of(dict);
    let mut layout = Layout {
        pixels: pixels(stated),
        components: space.components.unwrap_or(1),
        bits: largest(dict, ["BPC", "BitsPerComponent"]).unwrap_or(1),
    };
    // Most that are too large are refused here, before they are inflated.
    if stated.0.max(stated.1) > u16::MAX.into() {
        return within_limit(image, usize::MAX);
    }
    within_limit(image, layout.pixels as usize)?;

    let unpacked = filters::measure(image, MAX_INFLATED_BYTES, budget)?;
    let data = &*unpacked.data;
    let parameters = filters::parameters(image, image.filters().len().saturating_sub(1));
    let decoder_bytes = match unpacked.codec {
        Some(Filter::DctDecode) => {
            let info = jpeg_info(data).unwrap_or_default();
            let pixels = pixels((info.width.into(), info.height.into()));
            layout = Layout { pixels, components: info.components.into(), bits: 8 };
            layout.samples() + jpeg_coefficient_bytes(&info, pixels) + data.len() as u64
        }
        Some(Filter::JpxDecode) => {
            let full = jpeg_2000_layout(data).unwrap_or(layout);
            within_limit(image, full.pixels as usize)?;
            let lowest = full.pixels >> (2 * jpeg_2000_levels(data).unwrap_or(0));
            layout =
                Layout { pixels: full.pixels.min(JPEG_2000_DECODED_PIXELS).max(lowest), ..full };
            layout.samples().saturating_mul(JPEG_2000_SAMPLE_BYTES) + 2 * data.len() as u64
        }
        Some(Filter::Jbig2Decode) => {
            let size = jbig2_size(data, parameters.get("JBIG2Globals"), budget)?;
            layout.pixels = layout.pixels.max(pixels(size));
            layout.pixels + MAX_JBIG2_BYTES as u64
        }
        Some(Filter::CcittFaxDecode) => {
            let rows = stated.1.max(parameters.get("Rows").unwrap_or(0));
            let size = (parameters.get("Columns").unwrap_or(1728), rows);
            layout.pixels = layout.pixels.max(pixels(size));
            layout.pixels / 4
        }
        _ => {
            if space.components.is_none() && layout.bits > 0 {
                let bits = layout.pixels.max(1) * u64::from(layout.bits);
                layout.components = (8 * unpacked.length as u64 / bits).max(1);
            }
            0
        }
    };
    let bytes = decoder_bytes.saturating_add(layout.conversion_bytes(dict, &space));
    let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
    within_limit(image, bytes.saturating_add(unpacked.buffer_bytes))
}

/// Refuses an image that takes these `bytes`, if they are too many.
pub(super) fn within_limit(image: &Stream<'_>, bytes: usize) -> Result<usize, Error> {
    if bytes <= MAX_BYTES {
        return Ok(bytes);
    }
    let (width, height) = stated_size(image.dict());
    Err(ErrorKind::TooLarge.because(format_args!(
        "an image of {width}×{height} pixels in the PDF is over the limit of {} MiB to decode or \
         {} pixels a side",
        MAX_BYTES >> 20,
        u16::MAX
    )))
}

#[derive(Clone, Copy)]
struct Layout {
    pixels: u64,
    components: u64,
    /// To a component.
    bits: u32,
}

impl Layout {
    fn samples(self) -> u64 {
        self.pixels.saturating_mul(self.components)
    }

    /// What hayro allocates on the way from the decoded samples to the scaled image.
    fn conversion_bytes(self, image: &Dict<'_>, space: &ColourSpace) -> u64 {
        let pixels = self.pixels.min(u32::MAX.into());
        let samples = pixels * self.components;
        let is_grey = self.components == 1 && space.is_plain;
        let is_rgb = self.components == 3 && space.is_plain;
        // The scaler's rows.
        let mut bytes = pixels / 4;
        if self.bits != 8 || image.contains_key("Decode") || image.contains_key("D") {
            bytes += samples;
        }
        if !is_grey && !is_rgb {
            bytes += 3 * pixels;
        }
        // A colour that stands for transparency.
        if image.get::<Array<'_>>("Mask").is_some() {
            bytes += 2 * samples + pixels;
        }
        bytes
    }
}

struct ColourSpace {
    components: Option<u64>,
    /// With one component or three, it is converted in place.
    is_plain: bool,
}

impl ColourSpace {
    fn of(image: &Dict<'_>) -> Self {
        let key = if image.contains_key("CS") { "CS" } else { "ColorSpace" };
        let list = image.get::<Array<'_>>(key).unwrap_or_default();
        let mut items = list.flex_iter();
        let name = image.get::<Name<'_>>(key).or_else(|| items.next());
        let (components, is_plain) = match name.as_deref() {
            // A mask, or an image whose codec says.
            None => (None, true),
            Some(b"DeviceGray" | b"G" | b"CalGray") => (Some(1), true),
            Some(b"DeviceRGB" | b"RGB") => (Some(3), true),
            Some(b"ICCBased") => {
                let count = items.next::<Stream<'_>>().and_then(|it| it.dict().get::<u8>("N"));
                (count.map(u64::from), true)
            }
            Some(_) => (None, false),
        };
        Self { components, is_plain }
    }
}

fn stated_size(image: &Dict<'_>) -> (u32, u32) {
    (largest(image, ["W", "Width"]).unwrap_or(0), largest(image, ["H", "Height"]).unwrap_or(0))
}

/// A key has a short and a long spelling, and a file may give both.
fn largest(image: &Dict<'_>, keys: [&str; 2]) -> Option<u32> {
    keys.iter().filter_map(|key| image.get(key)).max()
}

fn pixels((width, height): (u32, u32)) -> u64 {
    u64::from(width) * u64::from(height)
}

fn jpeg_info(data: &[u8]) -> Option<ImageInfo> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(data), options);
    decoder.decode_headers().ok()?;
    decoder.info()
}

/// A progressive JPEG keeps two bytes for each of its samples until its last scan.
fn jpeg_coefficient_bytes(info: &ImageInfo, pixels: u64) -> u64 {
    if !info.sof.is_progressive() {
        return 0;
    }
    match info.components {
        3 => 2 * (pixels + 2 * pixels / info.sample_ratio.sample().max(1) as u64),
        components => 2 * pixels * u64::from(components),
    }
}

/// From the segment that opens the codestream: the far corner, less the near one.
fn jpeg_2000_layout(data: &[u8]) -> Option<Layout> {
    let corners = memmem::find(data, b"\xff\x4f\xff\x51")? + 8;
    let (far, near) = (pair(data, corners)?, pair(data, corners + 8)?);
    let components = u16::from_be_bytes(*data.get(corners + 32..)?.first_chunk()?);
    let size = (far.0.saturating_sub(near.0), far.1.saturating_sub(near.1));
    Some(Layout { pixels: pixels(size), components: components.into(), bits: 8 })
}

/// How often the resolution can be halved, from the segment that gives the coding style.
fn jpeg_2000_levels(data: &[u8]) -> Option<u8> {
    let codestream = &data[memmem::find(data, b"\xff\x4f\xff\x51")?..];
    let levels = codestream.get(memmem::find(codestream, b"\xff\x52")? + 9)?;
    Some(*levels.min(&16))
}

/// Any segment can be large, and symbols state their sizes only in compressed data. So the image
/// is decoded once under a cap, which hayro does not set.
fn jbig2_size(
    data: &[u8],
    globals: Option<Stream<'_>>,
    budget: &PdfBudget<'_>,
) -> Result<(u32, u32), Error> {
    use hayro_jbig2::{DecodeError, DecodeSettings, Globals, Page};
    let settings =
        DecodeSettings { memory_limit: Some(MAX_JBIG2_BYTES), ..DecodeSettings::default() };
    let globals = match &globals {
        Some(it) => Some(filters::unpack(it, it.raw_data(), Want::Data, MAX_JBIG2_BYTES, budget)?),
        None => None,
    };
    let _held = budget.hold(MAX_JBIG2_BYTES)?;
    let decode = || {
        let globals = globals.map(|it| Globals::new(&it.data, &settings)).transpose()?;
        let bitmap = Page::new_embedded(data, globals.as_ref(), &settings)?.decode()?;
        Ok((bitmap.width(), bitmap.height()))
    };
    match decode() {
        Err(DecodeError::MemoryLimitExceeded) => Err(ErrorKind::TooLarge.because(format_args!(
            "a JBIG2 image in the PDF needs over {} MiB to decode",
            MAX_JBIG2_BYTES >> 20
        ))),
        // hayro will fail in the same place, and report it.
        size => Ok(size.unwrap_or_default()),
    }
}

fn pair(data: &[u8], at: usize) -> Option<(u32, u32)> {
    let number = |at: usize| data.get(at..)?.first_chunk().copied().map(u32::from_be_bytes);
    Some((number(at)?, number(at + 4)?))
}
