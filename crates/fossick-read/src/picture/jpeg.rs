//! Decoding JPEG. The `image` crate would fill in a truncated file with grey, and cannot reduce
//! while it decodes.

use image::metadata::Orientation;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::{DecoderOptions, JpegScale};

use super::{Decoded, corrupt, fitted, from_samples, too_large};
use crate::{Error, Size};

/// Above any camera. A baseline file is reduced row by row, so this bounds time, not memory.
const MAX_PIXELS: usize = 256_000_000;
/// A progressive file is held whole, at two bytes a sample.
const MAX_PROGRESSIVE_SAMPLES: usize = 160_000_000;

pub(super) fn decode(bytes: &[u8]) -> Result<Decoded, Error> {
    let lenient = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), lenient);
    decoder.decode_headers().map_err(corrupt)?;
    let info = decoder.info().ok_or_else(|| corrupt("it has no frame header"))?;
    let size = Size { width: info.width.into(), height: info.height.into() };
    let max_pixels = match decoder.buffers_all_coefficients() {
        Some(false) => MAX_PIXELS,
        _ => MAX_PROGRESSIVE_SAMPLES / usize::from(info.components.max(1)),
    };
    if usize::from(info.width) * usize::from(info.height) > max_pixels {
        return Err(too_large(size, format_args!("{} megapixels", max_pixels / 1_000_000)));
    }

    // Stray bytes between headers are common and harmless; damage to the picture is neither.
    let has_color = info.components > 1;
    let strict = lenient
        .set_strict_mode(true)
        .jpeg_set_out_colorspace(if has_color { ColorSpace::RGB } else { ColorSpace::Luma })
        .jpeg_set_scale(reduction(size));
    decoder.set_options(strict);
    let samples = decoder.decode().map_err(corrupt)?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    Ok(Decoded {
        pixels: from_samples(
            Size { width: width as u32, height: height as u32 },
            has_color,
            samples,
        )?,
        size,
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        has_more_frames: false,
        // CMYK is refused or shown inverted by many consumers.
        is_accepted_type: matches!(info.components, 1 | 3),
    })
}

/// The strongest reduction that still leaves the scaler at least the pixels it returns.
fn reduction(size: Size) -> Option<JpegScale> {
    let target = fitted(size);
    use JpegScale::{Eighth, Half, Quarter, ThreeEighths};
    [Eighth, Quarter, ThreeEighths, Half].into_iter().find(|scale| {
        let reduced = |side: u32| side * scale.numerator() as u32 / scale.denominator() as u32;
        reduced(size.width) >= target.width && reduced(size.height) >= target.height
    })
}
