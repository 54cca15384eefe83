//! The size of image that models accept, and encoding a JPEG to fit.

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use crate::{Error, ErrorKind, Size};

/// Models scale anything larger down themselves, after it has been paid for.
const MAX_AREA: f64 = 1024.0 * 1024.0;
/// Some APIs refuse a longer side when a request holds many images.
pub(crate) const MAX_SIDE: u32 = 2000;
/// The JPEG qualities to try, in order. Even noise of the largest area fits by the last.
#[cfg(feature = "image")]
pub(crate) const PICTURE_QUALITIES: &[u8] = &[85, 75, 60, 45, 30, 15];
/// Several pages share an answer, and small print is still clear at the first of these.
#[cfg(feature = "pdf")]
pub(crate) const PAGE_QUALITIES: &[u8] = &[65, 45, 30, 15];

/// The factor that takes a rectangle exactly to the limits.
pub(crate) fn scale_to_limits(width: f64, height: f64) -> f64 {
    (MAX_AREA / (width * height)).sqrt().min(f64::from(MAX_SIDE) / width.max(height))
}

/// A scaled rectangle in whole pixels, rounded down so that it stays within the limits.
pub(crate) fn scaled(width: f64, height: f64, scale: f64) -> Size {
    // A side that is exactly at its limit must not lose a pixel to a rounding error.
    let pixels = |length: f64| ((length * scale + 1e-9) as u32).max(1);
    Size { width: pixels(width), height: pixels(height) }
}

/// Encodes at the first of `qualities` that fits `max_bytes`. `size` is within the limits.
pub(crate) fn encode_jpeg(
    pixels: &[u8],
    size: Size,
    color: ColorType,
    qualities: &[u8],
    max_bytes: usize,
) -> Result<Vec<u8>, Error> {
    let mut data = Vec::new();
    for &quality in qualities {
        data.clear();
        let mut encoder = Encoder::new(&mut data, quality);
        encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
        encoder.set_chroma_subsampling_method(jpeg_encoder::ChromaSubsamplingMethod::Average);
        let encoded = encoder.encode(pixels, size.width as u16, size.height as u16, color);
        encoded.map_err(|error| Error::corrupt("image", error))?;
        if data.len() <= max_bytes {
            return Ok(data);
        }
    }
    Err(ErrorKind::TooLarge.because(format_args!(
        "the `bytes` budget leaves {max_bytes} bytes for the image, too few at any JPEG quality"
    )))
}
