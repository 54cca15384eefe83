//! Crops and scales a picture as its rows arrive.
//!
//! The result is made in bands. Each is scaled from a window of source rows that reaches as far
//! past the band as the filter does, so the bands join without a seam. The filter is Lanczos,
//! which keeps small text legible.

use std::ops::Range;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8, U8x2, U8x3, U8x4};
use fast_image_resize::{PixelTrait, ResizeOptions, Resizer};
use image::{DynamicImage, ImageBuffer};

use super::flatten::Background;
use super::{corrupt, pixel_count};
use crate::{Error, Host, Region, Size};

/// How far the filter reaches to each side, in rows of the result.
const FILTER_RADIUS: f64 = 3.0;
/// Each band computes the filter's weights anew, so more and smaller bands would be slower.
const WINDOW_BYTES: usize = 4 << 20;
/// Keeps bands from getting small in a picture so wide that a few rows fill a window.
const MIN_BAND_ROWS: usize = 8;

pub(super) struct Scaler<'a> {
    host: &'a dyn Host,
    channels: usize,
    source_width: usize,
    crop: Region,
    target: Size,
    band_rows: usize,
    rows_received: usize,
    /// Cropped rows, from the crop's row `window_start` on.
    window: Vec<u8>,
    window_start: usize,
    result: Vec<u8>,
    resizer: Resizer,
    background: Background,
}

impl<'a> Scaler<'a> {
    /// It allocates nothing until the first rows come.
    pub(super) fn new(
        source_width: u32,
        channels: usize,
        crop: Region,
        target: Size,
        host: &'a dyn Host,
    ) -> Self {
        let window_rows = WINDOW_BYTES / (crop.width as usize * channels);
        let scale = f64::from(crop.height) / f64::from(target.height);
        let band_rows = (window_rows as f64 / scale - 2.0 * FILTER_RADIUS) as usize;
        Self {
            host,
            channels,
            source_width: source_width as usize,
            crop,
            target,
            band_rows: band_rows.max(MIN_BAND_ROWS).min(target.height as usize),
            rows_received: 0,
            window: Vec::new(),
            window_start: 0,
            result: Vec::new(),
            resizer: Resizer::new(),
            background: Background::default(),
        }
    }

    /// An upper bound on the memory for scaling, and for rotating and encoding the result.
    pub(super) fn peak_bytes(&self) -> u64 {
        // The resizer copies the window to multiply it by alpha, and keeps a half-scaled band.
        let window_bytes = 3 * self.window_bytes() as u64;
        // A weight is a double and a short, and each source pixel has six.
        let weight_bytes = 64 * u64::from(self.crop.width + self.crop.height);
        window_bytes + weight_bytes + 3 * pixel_count(self.target) * self.channels as u64
    }

    /// Takes the next whole rows of the source.
    pub(super) fn push(&mut self, rows: &[u8]) -> Result<(), Error> {
        self.host.check_stop()?;
        if self.rows_received == 0 {
            self.result.reserve_exact(pixel_count(self.target) as usize * self.channels);
        }
        let wanted = self.crop.y as usize..(self.crop.y + self.crop.height) as usize;
        for row in rows.chunks_exact(self.source_width * self.channels) {
            if wanted.contains(&self.rows_received) {
                self.push_cropped(
                    &row[self.crop.x as usize * self.channels..][..self.row_bytes()],
                )?;
            }
            self.rows_received += 1;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(DynamicImage, Background), Error> {
        let (Size { width, height }, samples) = (self.target, self.result);
        let pixels = match self.channels {
            1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
            2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA8),
            3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
            _ => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8),
        };
        Ok((pixels.ok_or_else(|| corrupt("it has too few pixels"))?, self.background))
    }

    fn push_cropped(&mut self, row: &[u8]) -> Result<(), Error> {
        self.background.observe(row, self.channels);
        if !self.is_scaling() {
            self.result.extend_from_slice(row);
            return Ok(());
        }
        self.window.reserve_exact(self.window_bytes() - self.window.len());
        self.window.extend_from_slice(row);
        self.scale_bands()?;
        let next_start = self.source_rows(self.next_band()).start;
        self.window.drain(..(next_start - self.window_start) * self.row_bytes());
        self.window_start = next_start;
        Ok(())
    }

    /// Makes every band whose rows are all in the window.
    fn scale_bands(&mut self) -> Result<(), Error> {
        // `Resizer::resize` would link the code for every pixel type, which takes 3 MB.
        match self.channels {
            1 => self.scale_bands_of::<U8>(),
            2 => self.scale_bands_of::<U8x2>(),
            3 => self.scale_bands_of::<U8x3>(),
            _ => self.scale_bands_of::<U8x4>(),
        }
    }

    fn scale_bands_of<P: PixelTrait>(&mut self) -> Result<(), Error> {
        loop {
            let band = self.next_band();
            let rows = self.source_rows(band.clone());
            let start = (rows.start - self.window_start) * self.row_bytes();
            let Some(source) = self.window.get(start..start + rows.len() * self.row_bytes()) else {
                return Ok(());
            };
            if band.is_empty() {
                return Ok(());
            }
            self.host.check_stop()?;
            let top = band.start as f64 * self.scale() - rows.start as f64;
            // A rounding error must not take the band past its rows.
            let height = (band.len() as f64 * self.scale()).min(rows.len() as f64 - top - 1e-9);
            let options = ResizeOptions::new().crop(0.0, top, f64::from(self.crop.width), height);

            let done = self.result.len();
            self.result.resize(band.end * self.target.width as usize * self.channels, 0);
            let source =
                TypedImageRef::<P>::from_buffer(self.crop.width, rows.len() as u32, source);
            let scaled = &mut self.result[done..];
            let scaled = TypedImage::<P>::from_buffer(self.target.width, band.len() as u32, scaled);
            let (source, mut scaled) = (source.map_err(corrupt)?, scaled.map_err(corrupt)?);
            self.resizer.resize_typed(&source, &mut scaled, &options).map_err(corrupt)?;
        }
    }

    fn next_band(&self) -> Range<usize> {
        let start = self.result.len() / (self.target.width as usize * self.channels);
        start..(start + self.band_rows).min(self.target.height as usize)
    }

    /// The rows of the crop that the filter reads for a band.
    fn source_rows(&self, band: Range<usize>) -> Range<usize> {
        let start = (band.start as f64 - FILTER_RADIUS) * self.scale();
        let end = (band.end as f64 + FILTER_RADIUS) * self.scale();
        start as usize..(end.ceil() as usize).min(self.crop.height as usize)
    }

    fn window_bytes(&self) -> usize {
        if !self.is_scaling() {
            return 0;
        }
        let rows = ((self.band_rows as f64 + 2.0 * FILTER_RADIUS) * self.scale()) as usize + 2;
        rows.min(self.crop.height as usize) * self.row_bytes()
    }

    fn is_scaling(&self) -> bool {
        (self.crop.width, self.crop.height) != (self.target.width, self.target.height)
    }

    /// Source rows for each row of the result.
    fn scale(&self) -> f64 {
        f64::from(self.crop.height) / f64::from(self.target.height)
    }

    fn row_bytes(&self) -> usize {
        self.crop.width as usize * self.channels
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Unlimited;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn bands_join_without_a_seam(
            rows in prop::collection::vec(any::<u8>(), 2..200),
            height in 1..200_u32,
            band_rows in 1..20_usize,
        ) {
            let crop = Region::from([0, 0, 1, rows.len() as u32]);
            let target = Size { width: 1, height: height.min(crop.height) };
            let scale = |band_rows| {
                let mut scaler = Scaler { band_rows, ..Scaler::new(1, 1, crop, target, &Unlimited) };
                for row in rows.chunks(band_rows) {
                    scaler.push(row).unwrap();
                }
                scaler.finish().unwrap().0.into_bytes()
            };
            for (banded, whole) in scale(band_rows).into_iter().zip(scale(rows.len())) {
                prop_assert!(banded.abs_diff(whole) <= 1);
            }
        }
    }
}
