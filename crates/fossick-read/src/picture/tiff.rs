//! Decoding TIFF, a strip or a row of tiles at a time.
//!
//! This also covers what the `image` crate refuses: a palette, grey of 2 or 4 bits or with alpha,
//! and the YCbCr of a scanner's JPEG. Planar, CMYK and floating-point files are left to that crate.

use std::io::{Cursor, Seek};

use image::ImageFormat;
use image::metadata::Orientation;
use memchr::memmem;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{
    Decoded, Header, Input, MAX_DECODED_BYTES, MAX_FILE_BYTES, Profile, Scaler, Task, check_size,
    corrupt, needs_too_much_memory, pixel_count, unsupported, whole,
};
use crate::{Error, Size};

/// The directory entry "photometric interpretation: palette" in each byte order, and where its
/// value is.
const PALETTE_ENTRY_LE: (&[u8], usize) = (b"\x06\x01\x03\0\x01\0\0\0\x03\0", 8);
const PALETTE_ENTRY_BE: (&[u8], usize) = (b"\x01\x06\0\x03\0\0\0\x01\0\x03", 9);
const BLACK_IS_ZERO: u8 = 1;
const PALETTE: u32 = 3;
const UNSIGNED_SAMPLES: u16 = 1;
const JPEG_COMPRESSION: u32 = 7;
/// For the value of one tag, at 32 bytes a number: a colour profile, or the strips' offsets.
const MAX_TAG_BYTES: usize = 32 << 20;

type TiffDecoder<'a, 'i> = Decoder<&'a mut Input<'i>>;

/// How a row's bytes become samples of 8 bits.
enum Samples {
    Bytes,
    Words,
    YCbCr,
    /// Numbers of this many bits, which stand for these colours.
    Indexed(usize, Vec<[u8; 3]>),
}

/// The form of a file's pixels.
struct Layout {
    samples: Samples,
    bits_per_pixel: usize,
    /// The samples in a pixel, after conversion.
    channels: usize,
}

pub(super) fn decode<'a>(input: &mut Input<'_>, task: &Task<'a>) -> Result<Decoded<'a>, Error> {
    let mut decoder = open(input)?;
    let has_more_frames = decoder.more_images();
    let Some(layout) = layout(&mut decoder)? else {
        return Ok(Decoded { has_more_frames, ..whole::decode(input, ImageFormat::Tiff, task)? });
    };
    let (width, height) = decoder.dimensions().map_err(convert_error)?;
    let size = Size { width, height };
    check_size(size, layout.channels.max(layout.bits_per_pixel / 8))?;
    let exif_value = decoder.find_tag_unsigned(Tag::Orientation).ok().flatten();
    let orientation =
        exif_value.and_then(Orientation::from_exif).unwrap_or(Orientation::NoTransforms);
    let header = Header { size, channels: layout.channels, orientation };

    let has_palette = has_palette(&mut decoder);
    let file_bytes = if has_palette { task.file_bytes } else { 0 };
    let mut scaler = task.scaler(header, file_bytes + chunk_bytes(&mut decoder, size, &layout)?)?;
    let profile = Profile::from_icc(icc_profile(&mut decoder));
    if has_palette {
        let directory = decoder.ifd_pointer().map_or(0, |pointer| pointer.0);
        let mut relabelled = Cursor::new(relabel_palette_as_grey(task.load(input)?, directory)?);
        read_rows(&mut open(&mut Input::new(&mut relabelled))?, size, &layout, &mut scaler)?;
    } else {
        read_rows(&mut decoder, size, &layout, &mut scaler)?;
    }
    Ok(Decoded { header, scaler, profile, has_more_frames, can_pass_through: false })
}

fn open<'a, 'i>(input: &'a mut Input<'i>) -> Result<TiffDecoder<'a, 'i>, Error> {
    input.rewind()?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_TAG_BYTES;
    limits.intermediate_buffer_size = MAX_FILE_BYTES as usize;
    Ok(Decoder::new(input).map_err(convert_error)?.with_limits(limits))
}

fn has_palette(decoder: &mut TiffDecoder<'_, '_>) -> bool {
    decoder.get_tag_u32(Tag::PhotometricInterpretation).is_ok_and(|kind| kind == PALETTE)
}

fn icc_profile(decoder: &mut TiffDecoder<'_, '_>) -> Option<Vec<u8>> {
    decoder.get_tag_u8_vec(Tag::IccProfile).ok()
}

/// `None` for the kinds that are left to the `image` crate.
fn layout(decoder: &mut TiffDecoder<'_, '_>) -> Result<Option<Layout>, Error> {
    if has_palette(decoder) {
        let bits = decoder.get_tag_u32(Tag::BitsPerSample).unwrap_or(1) as usize;
        if !matches!(bits, 1 | 2 | 4 | 8) {
            return Err(unsupported("the TIFF's palette has over 256 colours"));
        }
        let palette = decoder.get_tag_u16_vec(Tag::ColorMap).map_err(convert_error)?;
        let samples = Samples::Indexed(bits, colors(Some(palette), 1 << bits)?);
        return Ok(Some(Layout { samples, bits_per_pixel: bits, channels: 3 }));
    }
    let (channels, bits) = match decoder.colortype().map_err(convert_error)? {
        ColorType::Gray(bits) => (1, bits),
        ColorType::GrayA(bits) | ColorType::Multiband { bit_depth: bits, num_samples: 2 } => {
            (2, bits)
        }
        ColorType::RGB(bits) | ColorType::YCbCr(bits @ 8) => (3, bits),
        ColorType::RGBA(bits) => (4, bits),
        _ => return Ok(None),
    };
    let is_planar = decoder.get_tag_u32(Tag::PlanarConfiguration).is_ok_and(|layout| layout != 1);
    let formats = decoder.find_tag_unsigned_vec::<u16>(Tag::SampleFormat).map_err(convert_error)?;
    let is_unsigned = formats.iter().flatten().all(|&format| format == UNSIGNED_SAMPLES);
    if (is_planar && channels > 1) || !is_unsigned {
        return Ok(None);
    }
    let samples = match usize::from(bits) {
        bits @ (1 | 2 | 4) if channels == 1 => Samples::Indexed(bits, colors(None, 1 << bits)?),
        8 if matches!(decoder.colortype(), Ok(ColorType::YCbCr(_))) => Samples::YCbCr,
        8 => Samples::Bytes,
        16 => Samples::Words,
        _ => return Ok(None),
    };
    Ok(Some(Layout { samples, bits_per_pixel: channels * usize::from(bits), channels }))
}

/// The memory for a row of chunks, which are strips or tiles, and for decoding one of them.
fn chunk_bytes(
    decoder: &mut TiffDecoder<'_, '_>,
    size: Size,
    layout: &Layout,
) -> Result<u64, Error> {
    let (width, height) = decoder.chunk_dimensions();
    let chunk = Size { width, height: height.min(size.height) };
    if pixel_count(chunk) == 0 {
        return Err(corrupt("its strips or tiles are empty"));
    }
    let row_bytes = (u64::from(width) * layout.bits_per_pixel as u64).div_ceil(8);
    let one_chunk = row_bytes * u64::from(chunk.height);
    if one_chunk > MAX_DECODED_BYTES {
        return Err(needs_too_much_memory());
    }
    let is_jpeg = decoder.get_tag_u32(Tag::Compression).is_ok_and(|it| it == JPEG_COMPRESSION);
    // JPEG is read whole, and decoded into a buffer of its own.
    let copies = u64::from(size.width.div_ceil(width)) + if is_jpeg { 2 } else { 0 };
    Ok(copies * one_chunk)
}

fn read_rows(
    decoder: &mut TiffDecoder<'_, '_>,
    size: Size,
    layout: &Layout,
    scaler: &mut Scaler<'_>,
) -> Result<(), Error> {
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let across = size.width.div_ceil(chunk_width);
    let mut chunks = vec![(0, Vec::new()); across as usize];
    let mut row = Vec::new();
    for band in 0..size.height.div_ceil(chunk_height) {
        let rows = chunk_height.min(size.height - band * chunk_height) as usize;
        for (index, (width, bytes)) in (band * across..).zip(&mut chunks) {
            let layout_of_chunk =
                decoder.image_chunk_buffer_layout(index).map_err(convert_error)?;
            *width = decoder.chunk_data_dimensions(index).0 as usize;
            if layout_of_chunk.len != (*width * layout.bits_per_pixel).div_ceil(8) * rows {
                return Err(corrupt("a strip or tile has the wrong size"));
            }
            bytes.resize(layout_of_chunk.len, 0);
            decoder.read_chunk_bytes(index, bytes).map_err(convert_error)?;
        }
        for y in 0..rows {
            row.clear();
            for (width, bytes) in &chunks {
                let stride = bytes.len() / rows;
                layout.convert(&bytes[y * stride..][..stride], *width, &mut row);
            }
            scaler.push(&row)?;
        }
    }
    Ok(())
}

impl Layout {
    /// Appends the `width` pixels in `bytes` to `row`.
    fn convert(&self, bytes: &[u8], width: usize, row: &mut Vec<u8>) {
        match &self.samples {
            Samples::Bytes => row.extend_from_slice(bytes),
            Samples::Words => {
                let words = bytes.as_chunks().0.iter();
                row.extend(words.map(|&word| (u16::from_ne_bytes(word) >> 8) as u8));
            }
            Samples::YCbCr => {
                row.extend(bytes.as_chunks().0.iter().flat_map(|&pixel| ycbcr_to_rgb(pixel)));
            }
            Samples::Indexed(bits, colors) => {
                let index = |x: usize| bytes[x * bits / 8] << (x * bits % 8) >> (8 - bits);
                let pixels = (0..width).map(|x| colors[usize::from(index(x))]);
                if self.channels == 1 {
                    row.extend(pixels.map(|[grey, ..]| grey));
                } else {
                    row.extend(pixels.flatten());
                }
            }
        }
    }
}

/// The `tiff` crate decodes no palette image, but gives its indices if they are called grey.
fn relabel_palette_as_grey(mut bytes: Vec<u8>, directory: u64) -> Result<Vec<u8>, Error> {
    let is_big_endian = bytes.starts_with(b"M");
    let (entry, value) = if is_big_endian { PALETTE_ENTRY_BE } else { PALETTE_ENTRY_LE };
    let directory = bytes.get_mut(directory as usize..).unwrap_or_default();
    let Some(at) = memmem::find(directory, entry) else {
        return Err(unsupported("a BigTIFF with a palette cannot be read"));
    };
    directory[at + value] = BLACK_IS_ZERO;
    Ok(bytes)
}

fn convert_error(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(cause) => unsupported(cause),
        TiffError::LimitsExceeded => needs_too_much_memory(),
        error => corrupt(error),
    }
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
fn ycbcr_to_rgb(pixel: [u8; 3]) -> [u8; 3] {
    let [y, blue, red] = pixel.map(f32::from);
    let (y, blue, red) = (y + 0.5, blue - 128.0, red - 128.0);
    [y + 1.402 * red, y - 0.344_136 * blue - 0.714_136 * red, y + 1.772 * blue].map(|it| it as u8)
}
