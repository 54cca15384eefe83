//! Encoding a rendered page in few bytes.
//!
//! Text and drawings have few colours, apart from the shades that smooth their edges. With those
//! rounded, a PNG is sharper than a JPEG and a third of its size. A page with a large photograph is
//! smaller as a JPEG.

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

/// Red, green, blue, and an alpha that is always opaque.
type Pixel = [u8; 4];
type Color = [u8; 3];

const WHITE: Pixel = [u8::MAX; 4];
const BLACK: Pixel = [0, 0, 0, u8::MAX];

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
    pixels.windows(2).filter(|pair| pair[0] == pair[1]).count() > pixels.len() / 2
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
    let rounded = with_rounded_edges(pixels, size.width as usize);
    let (palette, samples) = match to_indexed(&rounded) {
        Some((palette, indexes)) => (Some(palette), indexes),
        None => (None, rounded.iter().flat_map(|pixel| color_of(*pixel)).collect()),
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

/// A palette, and an index into it for each of `pixels`. `None` if over 256 of them differ.
fn to_indexed(pixels: &[Pixel]) -> Option<(Vec<Color>, Vec<u8>)> {
    let (mut palette, mut index_of) = (Vec::new(), FxHashMap::default());
    let mut indexes = vec![0; pixels.len()];
    let mut last = None;
    for (&pixel, slot) in pixels.iter().zip(&mut indexes) {
        *slot = match last {
            Some((same, index)) if same == pixel => index,
            _ => {
                let index = *index_of.entry(u32::from_ne_bytes(pixel)).or_insert_with(|| {
                    palette.push(color_of(pixel));
                    palette.len() - 1
                });
                last.insert((pixel, u8::try_from(index).ok()?)).1
            }
        };
    }
    Some((palette, indexes))
}

fn with_rounded_edges(pixels: &[Pixel], width: usize) -> Vec<Pixel> {
    let mut rounded = pixels.to_vec();
    for (at, pixel) in rounded.iter_mut().enumerate() {
        // Paper and ink, which are most of a page, are round already.
        if *pixel != WHITE && *pixel != BLACK && is_edge(pixels, at, width) {
            *pixel = pixel.map(round);
        }
    }
    rounded
}

/// Whether a neighbour of the pixel differs from it by more than rounding would change it. Fills,
/// gradients and faint lines are not edges, so they keep their exact colours.
fn is_edge(pixels: &[Pixel], at: usize, width: usize) -> bool {
    let pixel = pixels[at];
    let neighbour = |at: usize| pixels.get(at).copied().unwrap_or(pixel);
    let (left, above) = (neighbour(at.wrapping_sub(1)), neighbour(at.wrapping_sub(width)));
    if left == pixel && above == pixel {
        return false;
    }
    let differs = |other: Pixel| (0..3).any(|it| other[it].abs_diff(pixel[it]) > EDGE_STEP / 2);
    [left, above, neighbour(at + 1), neighbour(at + width)].into_iter().any(differs)
}

fn round(channel: u8) -> u8 {
    channel.saturating_add(EDGE_STEP / 2) / EDGE_STEP * EDGE_STEP
}
