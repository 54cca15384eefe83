//! Removes transparency, by blending the picture onto a plain background.

use image::{DynamicImage, ImageBuffer, Pixel};

const WHITE: u8 = 255;
/// For artwork that was drawn for a dark theme.
const DARK_GREY: u8 = 48;
/// A colour whose every channel is at least this can hardly be seen on white.
const PALE: u8 = 208;

/// Chooses the background: white, unless everything visible would vanish on it. It looks at the
/// pixels before scaling, which makes thin lines nearly transparent.
#[derive(Clone, Copy, Default)]
pub(super) struct Background {
    has_pale_pixel: bool,
    has_dark_pixel: bool,
}

impl Background {
    pub(super) fn observe(&mut self, row: &[u8], channels: usize) {
        let has_alpha = matches!(channels, 2 | 4);
        if !has_alpha || self.has_dark_pixel {
            return;
        }
        for pixel in row.chunks_exact(channels).filter(|pixel| pixel[channels - 1] >= 128) {
            if pixel[..channels - 1].iter().any(|&value| value < PALE) {
                self.has_dark_pixel = true;
                return;
            }
            self.has_pale_pixel = true;
        }
    }

    fn level(self) -> u8 {
        if self.has_pale_pixel && !self.has_dark_pixel { DARK_GREY } else { WHITE }
    }
}

/// Makes 8-bit pixels opaque.
pub(super) fn flatten(pixels: DynamicImage, background: Background) -> DynamicImage {
    use DynamicImage::{ImageLuma8, ImageLumaA8, ImageRgb8, ImageRgba8};
    match pixels {
        ImageLumaA8(pixels) => ImageLuma8(blend::<2, _, _>(pixels, background.level())),
        ImageRgba8(pixels) => ImageRgb8(blend::<4, _, _>(pixels, background.level())),
        opaque => opaque,
    }
}

/// Blends pixels of `N` channels, the last being alpha, in place.
fn blend<const N: usize, Clear: Pixel<Subpixel = u8>, Opaque: Pixel<Subpixel = u8>>(
    pixels: ImageBuffer<Clear, Vec<u8>>,
    background: u8,
) -> ImageBuffer<Opaque, Vec<u8>> {
    let (width, height) = pixels.dimensions();
    let mut samples = pixels.into_raw();
    let count = samples.len() / N;
    for index in 0..count {
        let alpha = u32::from(samples[index * N + N - 1]);
        for channel in 0..N - 1 {
            let value = u32::from(samples[index * N + channel]);
            samples[index * (N - 1) + channel] =
                ((value * alpha + u32::from(background) * (255 - alpha) + 127) / 255) as u8;
        }
    }
    samples.truncate(count * (N - 1));
    ImageBuffer::from_raw(width, height, samples).expect("one channel fewer for each pixel")
}
