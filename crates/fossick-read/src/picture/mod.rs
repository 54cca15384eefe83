//! Image files: decoded in full, then passed on or made to fit.

mod decode;
mod flatten;
mod jpeg;
mod tiff;

use std::fs::File;

use fast_image_resize::images::{Image as Canvas, ImageRef};
use fast_image_resize::{PixelType, Resizer};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageFormat, RgbImage};
use jpeg_encoder::ColorType;

use crate::job::Job;
use crate::model_limits::{encode_jpeg, scale_to_limits, scaled};
use crate::{Error, Halt, Host, Image, Kind, Size};

/// The file is in memory beside its pixels.
const MAX_FILE_BYTES: u64 = 100 << 20;

/// The first picture of a file.
struct Decoded {
    /// Not yet upright, and perhaps already reduced.
    pixels: DynamicImage,
    /// The full size, before turning.
    size: Size,
    orientation: Orientation,
    has_more_frames: bool,
    /// Whether models take the file's own bytes, were they small enough.
    is_accepted_type: bool,
}

pub(crate) fn read(file: &File, job: &mut Job<'_>) -> Result<(), Halt> {
    job.out.start(Kind::Image)?;
    let image = prepare(job.load(file, MAX_FILE_BYTES)?, job.request.max_image_bytes, job.host)?;
    job.out.image(image)
}

/// Makes an encoded image fit for a model.
pub(crate) fn prepare(
    mut bytes: Vec<u8>,
    max_bytes: usize,
    host: &dyn Host,
) -> Result<Image, Error> {
    let format = match *bytes {
        // BigTIFF, which the `image` crate decodes but does not recognise.
        [b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..] => ImageFormat::Tiff,
        _ => image::guess_format(&bytes).map_err(corrupt)?,
    };
    let decoded = match format {
        ImageFormat::Jpeg => jpeg::decode(&bytes)?,
        ImageFormat::Tiff => tiff::decode(&mut bytes)?,
        _ => decode::decode(&bytes, format)?,
    };
    host.check_stop()?;
    let Decoded { pixels, size: full, orientation, has_more_frames, is_accepted_type } = decoded;
    let target = fitted(full);
    let image = |format: ImageFormat, data| Image {
        media_type: format.to_mime_type(),
        data,
        size: turned(target, orientation),
        original_size: turned(full, orientation),
        first_frame_only: has_more_frames,
        region: None,
    };
    let is_ready = is_accepted_type && !has_more_frames && orientation == Orientation::NoTransforms;
    if is_ready && target == full && bytes.len() <= max_bytes {
        return Ok(image(format, bytes));
    }
    drop(bytes);

    let mut pixels = resize(flatten::flatten(pixels), target)?;
    pixels.apply_orientation(orientation);
    host.check_stop()?;
    if format != ImageFormat::Jpeg {
        // Screenshots and drawings keep sharper edges without JPEG.
        let mut png = Vec::new();
        let encoder =
            PngEncoder::new_with_quality(&mut png, CompressionType::Level(2), FilterType::Adaptive);
        pixels.write_with_encoder(encoder).map_err(corrupt)?;
        if png.len() <= max_bytes {
            return Ok(image(ImageFormat::Png, png));
        }
    }
    let color = if pixels.color().has_color() { ColorType::Rgb } else { ColorType::Luma };
    let data = encode_jpeg(pixels.as_bytes(), turned(target, orientation), color, max_bytes)?;
    Ok(image(ImageFormat::Jpeg, data))
}

/// The size within the limits; never an enlargement.
fn fitted(size: Size) -> Size {
    let (width, height) = (f64::from(size.width), f64::from(size.height));
    scaled(width, height, scale_to_limits(width, height).min(1.0))
}

fn turned(size: Size, orientation: Orientation) -> Size {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    match orientation {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => {
            Size { width: size.height, height: size.width }
        }
        _ => size,
    }
}

/// Scales 8-bit grey or RGB, with the Lanczos filter that keeps small text legible.
fn resize(pixels: DynamicImage, target: Size) -> Result<DynamicImage, Error> {
    if (pixels.width(), pixels.height()) == (target.width, target.height) {
        return Ok(pixels);
    }
    let has_color = pixels.color().has_color();
    let layout = if has_color { PixelType::U8x3 } else { PixelType::U8 };
    let source = ImageRef::new(pixels.width(), pixels.height(), pixels.as_bytes(), layout)
        .map_err(corrupt)?;
    let mut canvas = Canvas::new(target.width, target.height, layout);
    Resizer::new().resize(&source, &mut canvas, None).map_err(corrupt)?;
    from_samples(target, has_color, canvas.into_vec())
}

fn from_samples(size: Size, has_color: bool, samples: Vec<u8>) -> Result<DynamicImage, Error> {
    let pixels = if has_color {
        RgbImage::from_raw(size.width, size.height, samples).map(DynamicImage::from)
    } else {
        GrayImage::from_raw(size.width, size.height, samples).map(DynamicImage::from)
    };
    pixels.ok_or_else(|| corrupt("it has too few pixels"))
}

fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::corrupt("image", cause)
}

fn too_large(size: Size, limit: impl std::fmt::Display) -> Error {
    crate::ErrorKind::TooLarge.because(format_args!(
        "the image is {}×{} pixels; the limit is {limit}",
        size.width, size.height
    ))
}
