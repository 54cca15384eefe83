//! Bringing any pixel layout to opaque 8-bit grey or RGB.

use image::{DynamicImage, ImageBuffer, Pixel};

const WHITE: u8 = 255;
/// Behind artwork that was drawn for a dark theme.
const CHARCOAL: u8 = 48;
/// A colour whose every channel is at least this can hardly be seen on white.
const PALE: u8 = 208;

pub(super) fn flatten(pixels: DynamicImage) -> DynamicImage {
    match (pixels.color().has_color(), pixels.color().has_alpha()) {
        (false, false) => pixels.into_luma8().into(),
        (true, false) => pixels.into_rgb8().into(),
        (false, true) => DynamicImage::ImageLuma8(blend::<2, _, _>(pixels.into_luma_alpha8())),
        (true, true) => DynamicImage::ImageRgb8(blend::<4, _, _>(pixels.into_rgba8())),
    }
}

/// Lays pixels of `N` channels, the last being alpha, on a backdrop. It works in place, as the
/// image may be large.
fn blend<const N: usize, Clear: Pixel<Subpixel = u8>, Opaque: Pixel<Subpixel = u8>>(
    pixels: ImageBuffer<Clear, Vec<u8>>,
) -> ImageBuffer<Opaque, Vec<u8>> {
    let (width, height) = pixels.dimensions();
    let mut samples = pixels.into_raw();
    let backdrop = u32::from(backdrop(samples.as_chunks::<N>().0));
    let count = samples.len() / N;
    for index in 0..count {
        let alpha = u32::from(samples[index * N + N - 1]);
        for channel in 0..N - 1 {
            let value = u32::from(samples[index * N + channel]);
            samples[index * (N - 1) + channel] =
                ((value * alpha + backdrop * (255 - alpha) + 127) / 255) as u8;
        }
    }
    samples.truncate(count * (N - 1));
    ImageBuffer::from_raw(width, height, samples).expect("one channel fewer for each pixel")
}

/// White, unless everything visible would vanish on it.
fn backdrop<const N: usize>(pixels: &[[u8; N]]) -> u8 {
    let mut visible = pixels.iter().filter(|pixel| pixel[N - 1] >= 128).peekable();
    let is_pale = |pixel: &[u8; N]| pixel[..N - 1].iter().all(|&value| value >= PALE);
    if visible.peek().is_some() && visible.all(is_pale) { CHARCOAL } else { WHITE }
}
