//! Decoding with the `image` crate, which gives a picture only whole: GIF, WebP, BMP, icons, and
//! the rarer kinds of TIFF.

use std::io::{BufRead, Seek};

use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{
    Decoded, Header, Input, MAX_DECODED_BYTES, Profile, Task, check_size, corrupt,
    needs_too_much_memory, pixel_count, unsupported,
};
use crate::{Error, Size};

/// What is learned about a file before its first picture is decoded.
#[derive(Default)]
struct FileInfo {
    has_more_frames: bool,
    /// The decoder's own buffers, in bytes for each pixel.
    scratch_per_pixel: u64,
}

pub(super) fn decode<'a>(
    input: &mut Input<'_>,
    format: ImageFormat,
    task: &Task<'a>,
) -> Result<Decoded<'a>, Error> {
    let info = match format {
        ImageFormat::WebP => inspect_webp(input, task.file_bytes)?,
        ImageFormat::Gif => inspect_gif(input)?,
        _ => FileInfo::default(),
    };
    input.rewind()?;
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * MAX_DECODED_BYTES);
    let mut reader = ImageReader::with_format(input, format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(convert_error)?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let size = Size { width, height };
    check_size(size, color.bytes_per_pixel().into())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let header = Header { size, channels: color.channel_count().into(), orientation };

    let scratch_bytes = match format {
        // It copies the samples, of which CMYK has a third more.
        ImageFormat::Tiff => decoder.total_bytes() * 4 / 3,
        // It holds the compressed picture.
        ImageFormat::WebP => info.scratch_per_pixel * pixel_count(size) + task.file_bytes,
        _ => info.scratch_per_pixel * pixel_count(size),
    };
    let mut scaler = task.scaler(header, decoder.total_bytes() + scratch_bytes)?;
    let profile = Profile::from_icc(decoder.icc_profile().unwrap_or(None));
    let pixels = DynamicImage::from_decoder(decoder).map_err(convert_error)?;
    scaler.push(&match header.channels {
        1 => pixels.into_luma8().into_raw(),
        2 => pixels.into_luma_alpha8().into_raw(),
        3 => pixels.into_rgb8().into_raw(),
        _ => pixels.into_rgba8().into_raw(),
    })?;
    Ok(Decoded {
        header,
        scaler,
        profile,
        has_more_frames: info.has_more_frames,
        // Not a GIF, which Gemini refuses.
        can_pass_through: format == ImageFormat::WebP,
    })
}

/// It fails if the file is cut short, which a decoder of the first picture would not notice.
fn inspect_webp(input: &mut Input<'_>, file_bytes: u64) -> Result<FileInfo, Error> {
    let head = input.fill_buf()?;
    let stated = head.get(4..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
    if stated.is_none_or(|length| u64::from(length) + 8 > file_bytes) {
        return Err(corrupt("its end is missing"));
    }
    let is_plain_lossy = head.get(12..16) == Some(b"VP8 ");
    let decoder = WebPDecoder::new(input).map_err(convert_error)?;
    let scratch_per_pixel = if decoder.has_animation() {
        // A canvas, a frame, and the frame's planes.
        15
    } else if is_plain_lossy {
        // Planes of YUV 4:2:0.
        2
    } else if decoder.color_type().has_alpha() {
        // Those, and an alpha plane that is decoded as RGBA.
        7
    } else {
        // Lossless pixels are decoded as RGBA.
        5
    };
    Ok(FileInfo { has_more_frames: decoder.has_animation(), scratch_per_pixel })
}

/// It also fails if the file is cut short.
fn inspect_gif(input: &mut Input<'_>) -> Result<FileInfo, Error> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(input).map_err(corrupt)?;
    let size = Size { width: decoder.width().into(), height: decoder.height().into() };
    check_size(size, 4)?;
    let mut first_frame = None;
    let mut has_more_frames = false;
    while let Some(frame) = decoder.next_frame_info().map_err(corrupt)? {
        if first_frame.is_none() {
            first_frame = Some(Size { width: frame.width.into(), height: frame.height.into() });
        } else {
            has_more_frames = true;
        }
    }
    let frame = first_frame.ok_or_else(|| corrupt("it has no picture"))?;
    check_size(frame, 4)?;
    // A frame of another size than the picture's is decoded apart, as RGBA.
    let frame_bytes = pixel_count(frame) * if frame == size { 1 } else { 5 };
    Ok(FileInfo { has_more_frames, scratch_per_pixel: frame_bytes.div_ceil(pixel_count(size)) })
}

fn convert_error(error: ImageError) -> Error {
    match error {
        ImageError::Limits(_) => needs_too_much_memory(),
        ImageError::Unsupported(error) => unsupported(error),
        error => corrupt(error),
    }
}
