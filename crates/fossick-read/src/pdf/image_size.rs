//! The size of an image inside a PDF. Its dictionary states one, and its codec may state another.

use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::Stream;
use memchr::memmem;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::filters;
use crate::{Error, ErrorKind, Host};

/// An A4 page in colour at 600 dots to the inch.
const MAX_PIXELS: u64 = 36_000_000;
/// Those pixels in RGB.
const MAX_INFLATED_BYTES: usize = 108 << 20;
/// The samples, their conversion to RGB, and the scaler's copy.
const WORKING_BYTES_PER_PIXEL: u64 = 8;
/// A JBIG2 image's regions and symbols, at one bit a pixel: twice the largest page.
const MAX_JBIG2_BYTES: usize = 32 << 20;

/// Gives the memory that drawing the image will take, or refuses it.
pub(super) fn check(image: &Stream<'_>, host: &dyn Host) -> Result<usize, Error> {
    let dict = image.dict();
    let number = |keys: [&str; 2]| keys.iter().filter_map(|key| dict.get::<u32>(key)).max();
    let stated = (number(["W", "Width"]).unwrap_or(0), number(["H", "Height"]).unwrap_or(0));
    // One bit becomes one byte rather than three.
    let is_bilevel = number(["BPC", "BitsPerComponent"]) == Some(1)
        && dict.get::<hayro::hayro_syntax::object::Array<'_>>("ColorSpace").is_none();
    let weigh = |(width, height): (u32, u32), share: u64| {
        let pixels = u64::from(width) * u64::from(height) / share;
        if pixels > MAX_PIXELS || width.max(height) > u16::MAX.into() {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "an image in the PDF is {width}×{height} pixels; the limit is {} megapixels",
                MAX_PIXELS * share / 1_000_000
            )));
        }
        Ok((pixels * WORKING_BYTES_PER_PIXEL) as usize)
    };
    let stated_bytes = weigh(stated, if is_bilevel { 3 } else { 1 })?;

    let unpacked = filters::unpack(image, image.raw_data(), MAX_INFLATED_BYTES, host)?;
    let data = &*unpacked.data;
    let coded_bytes = match unpacked.codec {
        Some(Filter::DctDecode) => weigh(jpeg_size(data).unwrap_or_default(), 1)?,
        Some(Filter::JpxDecode) => weigh(jpeg_2000_size(data).unwrap_or_default(), 1)?,
        Some(Filter::Jbig2Decode) => {
            let parameters = filters::parameters(image, image.filters().len() - 1);
            let globals = parameters.get::<Stream<'_>>("JBIG2Globals");
            weigh(jbig2_size(data, globals, host)?, 3)?.max(MAX_JBIG2_BYTES)
        }
        Some(Filter::CcittFaxDecode) => {
            let parameters = filters::parameters(image, image.filters().len() - 1);
            let rows = stated.1.max(parameters.get("Rows").unwrap_or(0));
            weigh((parameters.get("Columns").unwrap_or(1728), rows), 3)?
        }
        _ => 2 * data.len(),
    };
    Ok(stated_bytes.max(coded_bytes))
}

fn jpeg_size(data: &[u8]) -> Option<(u32, u32)> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(data), options);
    decoder.decode_headers().ok()?;
    decoder.info().map(|info| (info.width.into(), info.height.into()))
}

/// From the segment that opens the codestream: the far corner, less the near one.
fn jpeg_2000_size(data: &[u8]) -> Option<(u32, u32)> {
    let corners = memmem::find(data, b"\xff\x4f\xff\x51")? + 8;
    let (far, near) = (pair(data, corners)?, pair(data, corners + 8)?);
    Some((far.0.saturating_sub(near.0), far.1.saturating_sub(near.1)))
}

/// Any segment can be large, and symbols state their sizes only in compressed data. So the image
/// is decoded once under a cap, which hayro does not set.
fn jbig2_size(
    data: &[u8],
    globals: Option<Stream<'_>>,
    host: &dyn Host,
) -> Result<(u32, u32), Error> {
    use hayro_jbig2::{DecodeError, DecodeSettings, Globals, Page};
    let settings =
        DecodeSettings { memory_limit: Some(MAX_JBIG2_BYTES), ..DecodeSettings::default() };
    let unpack = |it: &_| filters::unpack(it, Stream::raw_data(it), MAX_JBIG2_BYTES, host);
    let globals = globals.as_ref().map(unpack).transpose()?;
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
