//! Image files. Each is decoded to its end, which checks it, and then either returned unchanged or
//! scaled and encoded again.
//!
//! A decoder reads its header, asks the [`Task`] for a [`Scaler`], which reserves the memory of
//! both, and feeds it rows. So a read has allocated almost nothing while it waits for memory, and
//! most formats never hold all their pixels.

mod flatten;
mod ico;
mod jpeg;
mod png;
mod profile;
mod region;
mod scaler;
mod tiff;
mod whole;

use std::io::{BufRead, BufReader, Read, Seek};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};
use jpeg_encoder::ColorType;

use fossick_text::FileSource;

use crate::job::Job;
use crate::model_limits::{self, PICTURE_QUALITIES, encode_jpeg, scale_to_limits, scaled};
use crate::{
    CheckedImage, Error, ErrorKind, Halt, Host, Image, Kind, Region, Remark, Request, Size,
};
use profile::Profile;
use scaler::Scaler;

/// Above any camera's files. It bounds the time that a read takes.
const MAX_FILE_BYTES: u64 = 100 << 20;
/// 50 megapixels of RGBA. Some decoders hold them all, and a second copy.
const MAX_DECODED_BYTES: u64 = 192 << 20;
/// The scaler's weights grow with the length of a side, however thin the image is.
const MAX_SIDE: u32 = 65_535;
/// Few enough system calls, and it stays in the processor's cache.
const READ_BUFFER_BYTES: usize = 64 << 10;
/// A decoder's tables and metadata, a colour transform, and the encoder's state.
const FIXED_BYTES: u64 = 4 << 20;

trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

/// One type for a file and for bytes, so that each decoder is compiled once.
type Input<'a> = BufReader<&'a mut dyn ReadSeek>;

/// One image to convert, and the limits on the result.
struct Task<'a> {
    file_bytes: u64,
    /// Memory that the caller holds meanwhile, which is added to the reservation.
    held_bytes: u64,
    region: Option<Region>,
    max_bytes: usize,
    /// A file of up to this size is returned unchanged if the APIs accept it, even where scaling
    /// or turning would improve it.
    keep_bytes: usize,
    host: &'a dyn Host,
}

/// What a file's header says of its first picture.
#[derive(Clone, Copy)]
struct Header {
    /// As stored, before `orientation` is applied.
    size: Size,
    /// The 8-bit samples in each decoded pixel: 1 for grey or 3 for RGB, and one more for alpha.
    channels: usize,
    orientation: Orientation,
}

/// The first picture of a file.
struct Decoded<'a> {
    header: Header,
    /// Every row has been pushed into it.
    scaler: Scaler<'a>,
    profile: Profile,
    has_more_frames: bool,
    /// Whether models accept this format, so that a small file can be returned unchanged.
    can_pass_through: bool,
}

pub(crate) fn read(file: &FileSource, job: &mut Job<'_>) -> Result<(), Halt> {
    job.out.start(Kind::Image)?;
    let file_bytes = file.size().map_err(Error::from)?;
    if file_bytes > MAX_FILE_BYTES {
        return Err(Halt::Failed(ErrorKind::TooLarge.because(format_args!(
            "the file has {file_bytes} bytes; the limit for its format is {} MiB",
            MAX_FILE_BYTES >> 20
        ))));
    }
    let (region, max_bytes) = (job.request.region, job.request.max_image_bytes);
    let task = Task { file_bytes, held_bytes: 0, region, max_bytes, keep_bytes: 0, host: job.host };
    let image = task.run(&mut file.reader(0), &mut |remark| job.out.remark(remark))?;
    job.out.image(image)
}

/// Makes an encoded image fit for a model. What it reserves with `host` is for this image alone.
#[cfg(feature = "notebook")]
pub(crate) fn prepare(bytes: Vec<u8>, max_bytes: usize, host: &dyn Host) -> Result<Image, Error> {
    let file_bytes = bytes.len() as u64;
    let task =
        Task { file_bytes, held_bytes: file_bytes, region: None, max_bytes, keep_bytes: 0, host };
    task.run(&mut std::io::Cursor::new(bytes), &mut drop)
}

/// See [`check_image`](crate::check_image).
pub(crate) fn check(
    bytes: &[u8],
    max_bytes: usize,
    host: &dyn Host,
) -> Result<CheckedImage, Error> {
    let task = Task {
        file_bytes: bytes.len() as u64,
        // The caller's bytes, the base64 that they came from, and our copy of them.
        held_bytes: 4 * bytes.len() as u64,
        region: None,
        max_bytes: max_bytes.min(Request::default().max_image_bytes),
        // The image's maker may rely on its pixels, as for clicks on a screenshot.
        keep_bytes: max_bytes,
        host,
    };
    let image = task.run(&mut std::io::Cursor::new(bytes), &mut drop)?;
    if image.data == bytes {
        return Ok(CheckedImage::Accepted(image.media_type));
    }
    Ok(CheckedImage::Converted(image))
}

impl<'a> Task<'a> {
    fn run(&self, file: &mut dyn ReadSeek, remark: &mut dyn FnMut(Remark)) -> Result<Image, Error> {
        file.rewind()?;
        let input = &mut Input::with_capacity(READ_BUFFER_BYTES, file);
        let format = match *input.fill_buf()? {
            // BigTIFF, which the `image` crate decodes but does not recognise.
            [b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..] => ImageFormat::Tiff,
            ref head => image::guess_format(head).map_err(corrupt)?,
        };
        let Decoded { header, scaler, profile, has_more_frames, can_pass_through } = match format {
            ImageFormat::Ico => ico::decode(input, self)?,
            ImageFormat::Jpeg => jpeg::decode(input, self)?,
            ImageFormat::Png => png::decode(input, self)?,
            ImageFormat::Tiff => tiff::decode(input, self)?,
            _ => whole::decode(input, format, self)?,
        };
        self.host.check_stop()?;
        if has_more_frames && format == ImageFormat::Tiff {
            remark(Remark::LeftOut("the pages of this TIFF after the first".into()));
        }
        let original_size = region::upright_size(header.size, header.orientation);
        if can_pass_through
            && !has_more_frames
            && self.file_bytes <= self.keep_bytes as u64
            && header.size.width.max(header.size.height) <= model_limits::MAX_SIDE
        {
            return Ok(Image {
                media_type: format.to_mime_type(),
                data: self.load(input)?,
                size: original_size,
                original_size,
                first_frame_only: false,
                region: None,
            });
        }
        let (mut pixels, background) = scaler.finish()?;
        let has_changed_color = match profile.convert_to_srgb(&mut pixels) {
            Ok(has_changed) => has_changed,
            Err(what) => {
                remark(Remark::Note(format!("Colours are approximate: {what} is not applied.")));
                false
            }
        };

        let stored_size = Size { width: pixels.width(), height: pixels.height() };
        let size = region::upright_size(stored_size, header.orientation);
        let is_unchanged = size == original_size
            && header.orientation == Orientation::NoTransforms
            && !has_more_frames
            && !has_changed_color;
        let (format, data) =
            if is_unchanged && can_pass_through && self.file_bytes <= self.max_bytes as u64 {
                (format, self.load(input)?)
            } else {
                let mut pixels = flatten::flatten(pixels, background);
                pixels.apply_orientation(header.orientation);
                self.encode(&pixels, format)?
            };
        Ok(Image {
            media_type: format.to_mime_type(),
            data,
            size,
            original_size,
            first_frame_only: has_more_frames,
            region: self.region.map(|region| region::clamp(region, original_size)).transpose()?,
        })
    }

    /// Makes the scaler, and reserves memory for it and for the decoder's `decoder_bytes`.
    fn scaler(&self, header: Header, decoder_bytes: u64) -> Result<Scaler<'a>, Error> {
        self.scaler_for_reduced(header, header.size, decoder_bytes)
    }

    /// The same, for a decoder that itself shrinks the picture to the size `reduced`.
    fn scaler_for_reduced(
        &self,
        header: Header,
        reduced: Size,
        decoder_bytes: u64,
    ) -> Result<Scaler<'a>, Error> {
        let (crop, target) = match self.region {
            None => {
                (Region::from([0, 0, reduced.width, reduced.height]), fit_to_limits(header.size))
            }
            Some(region) => {
                let crop = region::as_stored(region, header.size, header.orientation)?;
                (crop, fit_to_limits(Size { width: crop.width, height: crop.height }))
            }
        };
        let scaler = Scaler::new(reduced.width, header.channels, crop, target, self.host);
        let total = self.held_bytes + FIXED_BYTES + decoder_bytes + scaler.peak_bytes();
        self.host.reserve(total as usize)?;
        Ok(scaler)
    }

    fn load(&self, input: &mut Input<'_>) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; self.file_bytes as usize];
        input.rewind()?;
        input.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn encode(
        &self,
        pixels: &DynamicImage,
        source: ImageFormat,
    ) -> Result<(ImageFormat, Vec<u8>), Error> {
        // Screenshots, drawings and details keep sharper edges without JPEG.
        if source != ImageFormat::Jpeg || self.region.is_some() {
            let (mut png, level) = (Vec::new(), CompressionType::Level(2));
            let encoder = PngEncoder::new_with_quality(&mut png, level, FilterType::Adaptive);
            pixels.write_with_encoder(encoder).map_err(corrupt)?;
            if png.len() <= self.max_bytes {
                return Ok((ImageFormat::Png, png));
            }
        }
        let size = Size { width: pixels.width(), height: pixels.height() };
        let color = if pixels.color().has_color() { ColorType::Rgb } else { ColorType::Luma };
        let jpeg = encode_jpeg(pixels.as_bytes(), size, color, PICTURE_QUALITIES, self.max_bytes)?;
        Ok((ImageFormat::Jpeg, jpeg))
    }
}

/// Scales `size` down, if it is over the limits for a model.
fn fit_to_limits(size: Size) -> Size {
    let (width, height) = (f64::from(size.width), f64::from(size.height));
    scaled(width, height, scale_to_limits(width, height).min(1.0))
}

fn pixel_count(size: Size) -> u64 {
    u64::from(size.width) * u64::from(size.height)
}

fn check_size(size: Size, bytes_per_pixel: usize) -> Result<(), Error> {
    let decoded_bytes = pixel_count(size).saturating_mul(bytes_per_pixel as u64);
    if size.width.max(size.height) > MAX_SIDE || decoded_bytes > MAX_DECODED_BYTES {
        let limit =
            format_args!("{MAX_SIDE} a side and {} MiB once decoded", MAX_DECODED_BYTES >> 20);
        return Err(too_large(size, limit));
    }
    if decoded_bytes == 0 { Err(corrupt("it has no pixels")) } else { Ok(()) }
}

fn exif_orientation(exif: Option<&[u8]>) -> Orientation {
    exif.and_then(Orientation::from_exif_chunk).unwrap_or(Orientation::NoTransforms)
}

fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::corrupt("image", cause)
}

fn unsupported(cause: impl std::fmt::Display) -> Error {
    ErrorKind::Unsupported.because(format_args!("this kind of image cannot be read ({cause})"))
}

fn too_large(size: Size, limit: impl std::fmt::Display) -> Error {
    ErrorKind::TooLarge.because(format_args!(
        "the image is {}×{} pixels; the limit is {limit}",
        size.width, size.height
    ))
}

fn needs_too_much_memory() -> Error {
    ErrorKind::TooLarge.because("the image or its metadata needs more memory than the limit allows")
}
