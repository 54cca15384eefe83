use std::io::Cursor;

use fossick_read::{ErrorKind, Image, Size};
use image::ImageFormat::{Bmp, Gif, Png, Tiff, WebP};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use jpeg_encoder::{ColorType, Encoder};

use crate::{assert_refused, read};

fn encode(pixels: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn jpeg(pixels: &RgbImage, exif: Option<&[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 90);
    exif.into_iter().for_each(|exif| encoder.add_exif_metadata(exif).unwrap());
    encoder.encode(pixels, pixels.width() as u16, pixels.height() as u16, ColorType::Rgb).unwrap();
    bytes
}

fn noise(width: u32, height: u32) -> RgbImage {
    let mut state = 1_u64;
    RgbImage::from_fn(width, height, |_, _| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        Rgb([(state >> 56) as u8, (state >> 48) as u8, (state >> 40) as u8])
    })
}

fn shown(bytes: &[u8]) -> Image {
    read(bytes, |_| {}).images.pop().expect("no image")
}

fn png_pixel(image: &Image, x: u32) -> [u8; 3] {
    image::load_from_memory_with_format(&image.data, Png).unwrap().into_rgb8()[(x, 0)].0
}

#[test]
fn what_fits_is_passed_on_if_models_take_its_type() {
    let pixels = noise(40, 30);
    for bytes in [Png, Gif, WebP]
        .map(|it| encode(pixels.clone(), it))
        .into_iter()
        .chain([jpeg(&pixels, None)])
    {
        assert_eq!(shown(&bytes).data, bytes);
    }
    for format in [Bmp, Tiff] {
        assert_eq!(png_pixel(&shown(&encode(pixels.clone(), format)), 7), pixels[(7, 0)].0);
    }
}

#[test]
fn a_truncated_file_never_becomes_an_image() {
    let pixels = noise(64, 64);
    let files = [Png, Gif, WebP, Bmp, Tiff].map(|format| encode(pixels.clone(), format));
    for bytes in files.into_iter().chain([jpeg(&pixels, None)]) {
        for length in [30, bytes.len() / 2, bytes.len() - 40] {
            assert_refused(&bytes[..length], ErrorKind::Corrupt, "truncated");
        }
    }
}

#[test]
fn sides_and_bytes_are_brought_within_the_limits() {
    let wide = shown(&jpeg(&RgbImage::new(4000, 16), None));
    assert_eq!((wide.size, wide.original_size.width), (Size { width: 2000, height: 8 }, 4000));
    let heavy = shown(&encode(noise(500, 500), Bmp));
    assert_eq!(heavy.media_type, "image/jpeg");
    assert!(heavy.data.len().div_ceil(3) * 4 <= 768 << 10);
}

#[test]
fn exif_turns_a_photo_upright() {
    let turn_right = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let left_white = RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]));
    let image = shown(&jpeg(&left_white, Some(turn_right)));
    assert_eq!(image.size, Size { width: 16, height: 32 });
    let samples = zune_jpeg::JpegDecoder::new(Cursor::new(&image.data)).decode().unwrap();
    assert!(samples[0] > 240 && samples[samples.len() - 1] < 15);
}

#[test]
fn transparency_gets_a_backdrop_that_shows_the_artwork() {
    for (ink, backdrop) in [(0, 255), (255, 48)] {
        let logo = RgbaImage::from_fn(2, 1, |x, _| Rgba([ink, ink, ink, 255 * x as u8]));
        let image = shown(&encode(logo, Tiff));
        assert_eq!([png_pixel(&image, 0), png_pixel(&image, 1)], [[backdrop; 3], [ink; 3]]);
    }
}

#[test]
fn an_animation_gives_its_first_frame() {
    let frames =
        [200, 0].map(|red| image::Frame::new(RgbaImage::from_pixel(4, 4, Rgba([red, 0, 0, 255]))));
    let mut bytes = Vec::new();
    image::codecs::gif::GifEncoder::new(&mut bytes).encode_frames(frames).unwrap();
    let image = shown(&bytes);
    assert_eq!((image.first_frame_only, png_pixel(&image, 0)), (true, [200, 0, 0]));
    assert_refused(&bytes[..bytes.len() - 6], ErrorKind::Corrupt, "truncated");
}

#[test]
fn huge_dimensions_are_refused_from_the_header() {
    let mut gif = encode(noise(4, 4), Gif);
    gif[6..10].fill(0xff);
    assert_refused(&gif, ErrorKind::TooLarge, "65535×65535");
    let mut photo = jpeg(&noise(8, 8), None);
    let frame = photo.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    photo[frame + 5..frame + 9].fill(0xf0);
    assert_refused(&photo, ErrorKind::TooLarge, "megapixels");
}

/// One row of two pixels, uncompressed.
fn tiff(interpretation: u16, bits: u16, samples: u16, row: &[u8], palette: &[u16]) -> Vec<u8> {
    let mut bytes = b"II*\0\x10\0\0\0".to_vec();
    bytes.extend(row);
    bytes.resize(16, 0);
    let tags = [
        (256, 2),
        (257, 1),
        (258, bits),
        (262, interpretation),
        (273, 8),
        (277, samples),
        (279, row.len() as u16),
    ];
    let mut shorts = vec![tags.len() as u16 + 1];
    shorts.extend(tags.into_iter().flat_map(|(tag, value)| [tag, 3, 1, 0, value, 0]));
    shorts.extend([320, 3, palette.len() as u16, 0, 16 + 2 * (shorts.len() as u16 + 8), 0, 0, 0]);
    bytes.extend(shorts.iter().chain(palette).flat_map(|short| short.to_le_bytes()));
    bytes
}

#[test]
fn less_common_tiffs_keep_their_colours() {
    let palette = [0, 0xffff, 0, 0, 0, 0, 0, 0x8000, 0, 0, 0, 0xffff];
    for (bytes, expected) in [
        (tiff(3, 2, 1, &[0b0111_0000], &palette), [[255, 0, 0], [0, 128, 255]]),
        (tiff(1, 4, 1, &[0xf1], &[]), [[255; 3], [17; 3]]),
        (tiff(1, 8, 2, &[0, 0, 9, 255], &[]), [[255; 3], [9; 3]]),
    ] {
        let image = shown(&bytes);
        assert_eq!([png_pixel(&image, 0), png_pixel(&image, 1)], expected);
    }
    assert_refused(&tiff(3, 2, 1, &[0], &palette[..6]), ErrorKind::Corrupt, "palette");
}

#[test]
fn a_photo_is_right_at_every_reduction() {
    for width in [4100, 5400, 8100, 16_100] {
        let halves = RgbImage::from_fn(width, 16, |x, _| {
            Rgb(if x < width / 2 { [250, 0, 0] } else { [0, 0, 250] })
        });
        let image = shown(&jpeg(&halves, None));
        let samples = zune_jpeg::JpegDecoder::new(Cursor::new(&image.data)).decode().unwrap();
        assert!(
            image.size.width == 2000 && samples[3 * 990] > 230 && samples[3 * 1010] < 20,
            "{width}"
        );
    }
}
