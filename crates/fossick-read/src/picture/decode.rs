//! Decoding PNG, GIF, WebP, BMP and TIFF within a memory limit.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use memchr::memmem;

use super::{Decoded, corrupt, too_large};
use crate::{Error, ErrorKind, Size};

/// 50 megapixels of RGBA. Some decoders hold a second copy, and both must fit in 512 MB.
const MAX_DECODED_BYTES: u64 = 192 << 20;
/// The scaler's weights grow with the length of a side, however thin the image is.
const MAX_SIDE: u32 = 65_535;
/// The last chunk of every PNG, with its checksum.
const PNG_END: &[u8] = b"IEND\xae\x42\x60\x82";

pub(super) fn decode(bytes: &[u8], format: ImageFormat) -> Result<Decoded, Error> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits(2 * MAX_DECODED_BYTES));
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let size = Size { width, height };
    check_size(size, decoder.total_bytes())?;
    let has_more_frames = inspect_rest(bytes, format)?;
    Ok(Decoded {
        size,
        orientation: decoder.orientation().unwrap_or(Orientation::NoTransforms),
        pixels: DynamicImage::from_decoder(decoder).map_err(explain)?,
        has_more_frames,
        is_accepted_type: matches!(format, ImageFormat::Png | ImageFormat::Gif | ImageFormat::WebP),
    })
}

pub(super) fn check_size(size: Size, decoded_bytes: u64) -> Result<(), Error> {
    if size.width.max(size.height) > MAX_SIDE || decoded_bytes > MAX_DECODED_BYTES {
        let limit =
            format_args!("{MAX_SIDE} a side and {} MiB once decoded", MAX_DECODED_BYTES >> 20);
        return Err(too_large(size, limit));
    }
    if size.width == 0 || size.height == 0 { Err(corrupt("it has no pixels")) } else { Ok(()) }
}

/// Says whether more pictures follow the first, and fails if the file is cut short: a decoder
/// stops at the end of the first picture and would not notice.
fn inspect_rest(bytes: &[u8], format: ImageFormat) -> Result<bool, Error> {
    let cursor = Cursor::new(bytes);
    match format {
        ImageFormat::Png => {
            memmem::rfind(bytes, PNG_END).ok_or_else(|| corrupt("its end is missing"))?;
            let decoder = PngDecoder::with_limits(cursor, limits(MAX_DECODED_BYTES));
            decoder.and_then(|decoder| decoder.is_apng()).map_err(explain)
        }
        ImageFormat::WebP => {
            let stated = bytes.get(4..).and_then(<[u8]>::first_chunk).copied();
            if stated.is_none_or(|length| u32::from_le_bytes(length) as usize > bytes.len() - 8) {
                return Err(corrupt("its end is missing"));
            }
            Ok(WebPDecoder::new(cursor).map_err(explain)?.has_animation())
        }
        ImageFormat::Gif => {
            let mut options = gif::DecodeOptions::new();
            options.skip_frame_decoding(true);
            let mut decoder = options.read_info(cursor).map_err(corrupt)?;
            let mut frames = 0_usize;
            while decoder.next_frame_info().map_err(corrupt)?.is_some() {
                frames += 1;
            }
            Ok(frames > 1)
        }
        ImageFormat::Tiff => {
            Ok(tiff::decoder::Decoder::new(cursor).map_err(corrupt)?.more_images())
        }
        _ => Ok(false),
    }
}

fn limits(max_bytes: u64) -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(max_bytes);
    limits
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::Limits(_) => ErrorKind::TooLarge.because(format_args!(
            "the image needs more than the limit of {} MiB to decode",
            MAX_DECODED_BYTES >> 20
        )),
        ImageError::Unsupported(error) => ErrorKind::Unsupported.because(error),
        error => corrupt(error),
    }
}
