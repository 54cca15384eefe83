//! The TIFFs that the `image` crate refuses: with a palette, in grey of 2 or 4 bits or with alpha,
//! and in the YCbCr of a scanner's JPEG.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, GrayAlphaImage, ImageFormat};
use memchr::memmem;
use tiff::ColorType;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::{Decoded, corrupt, decode, from_samples};
use crate::{Error, ErrorKind, Size};

/// The directory entry "photometric interpretation: palette" in each byte order, and where its
/// value is.
const PALETTE_ENTRIES: [(&[u8], usize); 2] =
    [(b"\x06\x01\x03\0\x01\0\0\0\x03\0", 8), (b"\x01\x06\0\x03\0\0\0\x01\0\x03", 9)];
const BLACK_IS_ZERO: u8 = 1;

pub(super) fn decode(bytes: &mut [u8]) -> Result<Decoded, Error> {
    let has_palette = relabel_palette_as_grey(bytes).is_some();
    let refusal = match (!has_palette).then(|| decode::decode(bytes, ImageFormat::Tiff)) {
        Some(Err(error)) if error.kind() == ErrorKind::Unsupported => error,
        Some(decoded) => return decoded,
        None => ErrorKind::Unsupported.because("the TIFF's palette has over 256 colours"),
    };
    let mut decoder = Decoder::new(Cursor::new(&*bytes)).map_err(|_| refusal.clone())?;
    let (width, height) = decoder.dimensions().map_err(corrupt)?;
    let size = Size { width, height };
    decode::check_size(size, (u64::from(width) * u64::from(height)).saturating_mul(3))?;
    let (color, bits) = match decoder.colortype() {
        Ok(color @ ColorType::Gray(bits @ (1 | 2 | 4 | 8))) => (color, usize::from(bits)),
        Ok(color @ ColorType::Multiband { bit_depth: 8, num_samples: 2 }) => (color, 16),
        Ok(color @ ColorType::YCbCr(8)) => (color, 24),
        _ => return Err(refusal),
    };
    let is_planar = decoder.get_tag_u32(Tag::PlanarConfiguration).is_ok_and(|layout| layout != 1);
    if is_planar && bits > 8 {
        return Err(refusal);
    }
    let row_bytes = (width as usize * bits).div_ceil(8);
    let mut samples = vec![0; row_bytes * height as usize];
    decoder.read_image_bytes(&mut samples).map_err(|error| match error {
        tiff::TiffError::UnsupportedError(cause) => ErrorKind::Unsupported.because(cause),
        error => corrupt(error),
    })?;

    let pixels = match color {
        ColorType::Gray(_) => {
            let palette = has_palette.then(|| decoder.get_tag_u16_vec(Tag::ColorMap));
            let colors = colors(palette.transpose().map_err(corrupt)?, 1 << bits)?;
            let index = |row: &[u8], x: usize| {
                usize::from(row[x * bits / 8] << (x * bits % 8) >> (8 - bits))
            };
            let mut rgb = Vec::with_capacity(3 * width as usize * height as usize);
            for row in samples.chunks_exact(row_bytes) {
                rgb.extend((0..width as usize).flat_map(|x| colors[index(row, x)]));
            }
            from_samples(size, true, rgb)?
        }
        ColorType::YCbCr(_) => {
            samples.as_chunks_mut().0.iter_mut().for_each(ycbcr_to_rgb);
            from_samples(size, true, samples)?
        }
        _ => GrayAlphaImage::from_raw(width, height, samples)
            .map(DynamicImage::from)
            .ok_or(refusal)?,
    };
    let turn = decoder.find_tag_unsigned(Tag::Orientation).ok().flatten();
    Ok(Decoded {
        pixels,
        size,
        orientation: turn.and_then(Orientation::from_exif).unwrap_or(Orientation::NoTransforms),
        has_more_frames: decoder.more_images(),
        is_accepted_type: false,
    })
}

/// The `tiff` crate decodes no palette image, but gives its indices if they are called grey.
fn relabel_palette_as_grey(bytes: &mut [u8]) -> Option<()> {
    let mut decoder = Decoder::new(Cursor::new(&*bytes)).ok()?;
    decoder.get_tag_u32(Tag::PhotometricInterpretation).ok().filter(|&kind| kind == 3)?;
    let start = usize::try_from(decoder.ifd_pointer()?.0).ok()?;
    let (entry, value) = PALETTE_ENTRIES[usize::from(bytes[0] == b'M')];
    let at = start + memmem::find(bytes.get(start..)?, entry)?;
    bytes[at + value] = BLACK_IS_ZERO;
    Some(())
}

/// A palette lists all its reds, then its greens, then its blues. Without one, these are greys.
fn colors(palette: Option<Vec<u16>>, count: usize) -> Result<Vec<[u8; 3]>, Error> {
    let Some(palette) = palette else {
        return Ok((0..count).map(|level| [(level * 255 / (count - 1)) as u8; 3]).collect());
    };
    if palette.len() != 3 * count {
        return Err(corrupt("its palette has the wrong length"));
    }
    // Some old programs write 8 bits where 16 are due.
    let shift = if palette.iter().all(|&value| value < 256) { 0 } else { 8 };
    let color = |index| [0, 1, 2].map(|channel| (palette[channel * count + index] >> shift) as u8);
    Ok((0..count).map(color).collect())
}

/// By the coefficients of JFIF, which are also TIFF's default.
fn ycbcr_to_rgb(pixel: &mut [u8; 3]) {
    let [y, blue, red] = pixel.map(f32::from);
    let (y, blue, red) = (y + 0.5, blue - 128.0, red - 128.0);
    *pixel = [y + 1.402 * red, y - 0.344_136 * blue - 0.714_136 * red, y + 1.772 * blue]
        .map(|it| it as u8);
}
