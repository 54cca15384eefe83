//! Decoding JPEG. The `image` crate would fill in a truncated file with grey, and cannot reduce
//! while it decodes.

use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::{DecoderOptions, JpegScale};
use zune_jpeg::{JpegDecoder, ScanlineReadStatus, ScanlineStatus};

use super::{
    Decoded, Header, Input, Profile, Scaler, Task, corrupt, exif_orientation, fit_to_limits,
    pixel_count, too_large,
};
use crate::{Error, Size};

/// Above any camera. A baseline file is reduced row by row, so this bounds time, not memory.
const MAX_PIXELS: u64 = 256_000_000;
/// A progressive file is held whole, at two bytes a sample.
const MAX_PROGRESSIVE_SAMPLES: u64 = 160_000_000;
/// The height of the tallest row of blocks, which is called a stripe here.
const STRIPE_ROWS: usize = 32;
/// The decoder keeps a stripe in several forms, at two bytes a sample.
const STRIPE_COPIES: u64 = 8;

pub(super) fn decode<'a>(input: &mut Input<'_>, task: &Task<'a>) -> Result<Decoded<'a>, Error> {
    let lenient = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(&mut *input, lenient);
    decoder.decode_headers().map_err(corrupt)?;
    let info = decoder.info().ok_or_else(|| corrupt("it has no frame header"))?;
    let size = Size { width: info.width.into(), height: info.height.into() };
    let components = u64::from(info.components.max(1));
    let is_held_whole = decoder.buffers_all_coefficients() != Some(false);
    let max_pixels = if is_held_whole { MAX_PROGRESSIVE_SAMPLES / components } else { MAX_PIXELS };
    if pixel_count(size) > max_pixels {
        return Err(too_large(size, format_args!("{} megapixels", max_pixels / 1_000_000)));
    }
    if pixel_count(size) == 0 {
        return Err(corrupt("it has no pixels"));
    }
    let color = if components > 1 { ColorSpace::RGB } else { ColorSpace::Luma };
    let orientation = exif_orientation(decoder.exif().map(Vec::as_slice));
    let header = Header { size, channels: color.num_components(), orientation };

    // The headers were read leniently, since stray bytes between them are common and harmless. The
    // picture is read strictly, so that damage is an error.
    let reduction = if task.region.is_none() { reduction(size) } else { None };
    let strict =
        lenient.set_strict_mode(true).jpeg_set_out_colorspace(color).jpeg_set_scale(reduction);
    decoder.set_options(strict);
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    let reduced = Size { width: width as u32, height: height as u32 };
    drop(decoder);

    let stripe_bytes = STRIPE_ROWS as u64 * u64::from(size.width) * components;
    let mut decoder_bytes = task.file_bytes + STRIPE_COPIES * stripe_bytes;
    if is_held_whole {
        // Two bytes a sample, and the padding of blocks.
        decoder_bytes += 2 * components * pixel_count(size) + pixel_count(size) / 4;
    }
    if reduction.is_some() {
        decoder_bytes += pixel_count(reduced) * components;
    }
    let mut scaler = task.scaler_for_reduced(header, reduced, decoder_bytes)?;

    // The decoder often steps back in its input, which is slow in a file.
    let bytes = task.load(input)?;
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&bytes[..]), lenient);
    decoder.decode_headers().map_err(corrupt)?;
    decoder.set_options(strict);
    if decoder.output_dimensions() != Some((width, height)) {
        return Err(corrupt("it changed while it was read"));
    }
    if reduction.is_some() {
        scaler.push(&decoder.decode().map_err(corrupt)?)?;
    } else {
        read_rows(&mut decoder, width * header.channels, &mut scaler)?;
    }
    Ok(Decoded {
        header,
        scaler,
        profile: Profile::from_icc(decoder.icc_profile()),
        has_more_frames: false,
        // CMYK is refused or shown inverted by many consumers.
        can_pass_through: matches!(components, 1 | 3),
    })
}

fn read_rows(
    decoder: &mut JpegDecoder<ZCursor<&[u8]>>,
    row_bytes: usize,
    scaler: &mut Scaler<'_>,
) -> Result<(), Error> {
    let mut output = decoder.scanline_output();
    let mut stripe = vec![0; STRIPE_ROWS * row_bytes];
    while let ScanlineReadStatus::RowsProcessed { rows: rows @ 1.. } =
        output.read_scanlines(&mut stripe, row_bytes).map_err(corrupt)?
    {
        scaler.push(&stripe[..rows * row_bytes])?;
    }
    match output.finish().map_err(corrupt)? {
        ScanlineStatus::Complete => Ok(()),
        _ => Err(corrupt("its end is missing")),
    }
}

/// The most that the decoder can shrink the picture without going below the final size.
fn reduction(size: Size) -> Option<JpegScale> {
    let target = fit_to_limits(size);
    use JpegScale::{Eighth, Half, Quarter, ThreeEighths};
    [Eighth, Quarter, ThreeEighths, Half].into_iter().find(|scale| {
        let reduced = |side: u32| side * scale.numerator() as u32 / scale.denominator() as u32;
        reduced(size.width) >= target.width && reduced(size.height) >= target.height
    })
}
