//! Encoding a rendered page in few bytes.
//!
//! Text and drawings have few colours, apart from the shades that smooth their edges. With those
//! rounded, a PNG is sharper than a JPEG and a third of its size. A page with a large photograph is
//! smaller as a JPEG.

use std::hint::select_unpredictable;

use jpeg_encoder::ColorType;
use png::{DeflateCompression, Encoder, EncodingError, Filter};
use rustc_hash::FxHashMap;

use crate::model_limits::{PAGE_QUALITIES, encode_jpeg};
use crate::{Error, Size};

/// The edges of shapes are rounded to multiples of this, which leaves six shades to a channel.
const EDGE_STEP: u8 = 51;
/// Text in black has fewer colours than this. More may be a photograph, so a JPEG is tried too.
const MAX_PLAIN_COLORS: usize = 64;
/// Higher levels are slower, and save under a fifth.
const DEFLATE_LEVEL: u8 = 3;
/// The table of recent colours has four slots for each that a palette can hold.
const RECENT_BITS: u32 = 10;

/// Red, green, blue, and an alpha that is always opaque.
type Pixel = [u8; 4];
type Color = [u8; 3];

/// The media type and the file for the pixels in `rgba`.
pub(super) fn encode(
    rgba: &[u8],
    size: Size,
    max_bytes: usize,
) -> Result<(&'static str, Vec<u8>), Error> {
    let pixels: &[Pixel] = rgba.as_chunks().0;
    let mut png = None;
    if is_mostly_flat(pixels) {
        let (file, is_plain) = to_png(pixels, size).map_err(|it| Error::corrupt("image", it))?;
        if file.len() <= max_bytes {
            if is_plain {
                return Ok(("image/png", file));
            }
            png = Some(file);
        }
    }
    match (png, to_jpeg(rgba, size, max_bytes)) {
        (Some(png), Ok(jpeg)) if jpeg.len() < png.len() => Ok(("image/jpeg", jpeg)),
        (Some(png), _) => Ok(("image/png", png)),
        (None, jpeg) => Ok(("image/jpeg", jpeg?)),
    }
}

/// Whether most pixels repeat the one before, as even in dense text. If not, a PNG is not worth a try.
fn is_mostly_flat(pixels: &[Pixel]) -> bool {
    let words = pixels.iter().map(|pixel| u32::from_ne_bytes(*pixel));
    words.clone().zip(words.skip(1)).filter(|(pixel, next)| pixel == next).count()
        > pixels.len() / 2
}

fn to_jpeg(rgba: &[u8], size: Size, max_bytes: usize) -> Result<Vec<u8>, Error> {
    // Grey is encoded in half the time.
    // As whole words and with no early exit, both passes use vector instructions.
    let pixels = || rgba.as_chunks().0.iter().map(|it| u32::from_le_bytes(*it));
    if pixels().fold(0, |unlike, pixel| unlike | (pixel ^ pixel >> 8)) & 0xFFFF == 0 {
        let grey: Vec<u8> = pixels().map(|pixel| pixel as u8).collect();
        return encode_jpeg(&grey, size, ColorType::Luma, PAGE_QUALITIES, max_bytes);
    }
    encode_jpeg(rgba, size, ColorType::Rgba, PAGE_QUALITIES, max_bytes)
}

/// The PNG, and whether it has at most [`MAX_PLAIN_COLORS`].
fn to_png(pixels: &[Pixel], size: Size) -> Result<(Vec<u8>, bool), EncodingError> {
    let width = size.width as usize;
    let rows = || (0..size.height as usize).map(|row| with_rounded_edges(pixels, width, row));
    let (palette, samples) = match to_indexed(rows(), pixels.len()) {
        Some((palette, indexes)) => (Some(palette), indexes),
        None => (None, rows().flatten().flat_map(color_of).collect()),
    };

    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size.width, size.height);
    encoder.set_deflate_compression(DeflateCompression::Level(DEFLATE_LEVEL));
    // Filters would hide the repeated shapes of letters from the compressor.
    encoder.set_filter(Filter::NoFilter);
    match &palette {
        Some(palette) => {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette.as_flattened());
        }
        None => encoder.set_color(png::ColorType::Rgb),
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok((file, palette.is_some_and(|palette| palette.len() <= MAX_PLAIN_COLORS)))
}

fn color_of([red, green, blue, _]: Pixel) -> Color {
    [red, green, blue]
}

/// A palette, and an index into it for each of the `count` pixels. `None` if over 256 of them differ.
fn to_indexed(
    rows: impl Iterator<Item = Vec<Pixel>>,
    count: usize,
) -> Option<(Vec<Color>, Vec<u8>)> {
    let (mut palette, mut index_of) = (Vec::new(), FxHashMap::default());
    let mut indexes = Vec::with_capacity(count);
    // In small print the colour changes every few pixels, and the map alone would take longer than
    // the painting did. No opaque pixel is zero.
    let mut recent = [(0, 0); 1 << RECENT_BITS];
    for row in rows {
        let start = indexes.len();
        indexes.resize(start + row.len(), 0);
        for (&pixel, index) in row.iter().zip(&mut indexes[start..]) {
            let word = u32::from_ne_bytes(pixel);
            let slot = &mut recent[(word.wrapping_mul(0x9E37_79B1) >> (32 - RECENT_BITS)) as usize];
            if slot.0 != word {
                let index = *index_of.entry(word).or_insert_with(|| {
                    palette.push(color_of(pixel));
                    palette.len() - 1
                });
                *slot = (word, u8::try_from(index).ok()?);
            }
            *index = slot.1;
        }
    }
    Some((palette, indexes))
}

/// One row, in which each pixel is rounded if a neighbour differs from it by more than rounding would
/// change it. Fills, gradients and faint lines are not edges, so they keep their exact colours.
fn with_rounded_edges(pixels: &[Pixel], width: usize, row: usize) -> Vec<Pixel> {
    let start = row * width;
    let own = &pixels[start..start + width];
    if row == 0 || start + width == pixels.len() {
        return own.to_vec();
    }
    let [left, right, above, below] = [start - 1, start + 1, start - width, start + width]
        .map(|start| &pixels[start..start + width]);
    if own == above && own == left {
        return own.to_vec();
    }
    // The loops have no branches, so that they use vector instructions.
    let mut is_far = vec![[0; 4]; width];
    for neighbours in [left, right, above, below] {
        let pairs = own.as_flattened().iter().zip(neighbours.as_flattened());
        for (is_far, (own, other)) in is_far.as_flattened_mut().iter_mut().zip(pairs) {
            *is_far |= u8::from(own.abs_diff(*other) > EDGE_STEP / 2);
        }
    }
    let mut result = own.to_vec();
    for channel in result.as_flattened_mut() {
        *channel = round(*channel);
    }
    let word = u32::from_ne_bytes;
    for at in 0..width {
        let is_fill = (word(left[at]) == word(own[at])) & (word(above[at]) == word(own[at]));
        let is_edge = (word(is_far[at]) != 0) & !is_fill;
        result[at] = select_unpredictable(is_edge, word(result[at]), word(own[at])).to_ne_bytes();
    }
    result
}

fn round(channel: u8) -> u8 {
    channel.saturating_add(EDGE_STEP / 2) / EDGE_STEP * EDGE_STEP
}
