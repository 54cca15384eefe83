use std::io::Cursor;
use std::sync::Mutex;

use fossick_read::{Error, ErrorKind, Host, Image, Remark, Request, Size};
use image::ImageFormat::{Bmp, Gif, Ico, Png, Tiff, WebP};
use image::metadata::Orientation;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use jpeg_encoder::{ColorType, Encoder};

use crate::{Answer, assert_fails, assert_refused, read, try_read};

fn encode(pixels: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn jpeg(pixels: &RgbImage, exif: Option<&[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 90);
    if let Some(exif) = exif {
        encoder.add_exif_metadata(exif).unwrap();
    }
    encoder.encode(pixels, pixels.width() as u16, pixels.height() as u16, ColorType::Rgb).unwrap();
    bytes
}

fn noise(width: u32, height: u32) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(width, height, |_, _| Rgb([(); 3].map(|()| random.u8(..))))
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
    for bytes in
        [Png, WebP].map(|it| encode(pixels.clone(), it)).into_iter().chain([jpeg(&pixels, None)])
    {
        assert_eq!(shown(&bytes).data, bytes);
    }
    for format in [Bmp, Tiff] {
        assert_eq!(png_pixel(&shown(&encode(pixels.clone(), format)), 7), pixels[(7, 0)].0);
    }
    assert_eq!(shown(&encode(pixels, Gif)).media_type, "image/png");
}

#[test]
fn a_truncated_file_never_becomes_an_image() {
    let pixels = noise(64, 64);
    let files = [Png, Gif, WebP, Bmp, Tiff, Ico].map(|format| encode(pixels.clone(), format));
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
    assert_refused(&tiff(1, 32, 1, &[0; 8], &[]), ErrorKind::Unsupported, "cannot be read");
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

fn region_of(bytes: &[u8], region: [u32; 4]) -> Image {
    read(bytes, |request| request.region = Some(region.into())).images.remove(0)
}

fn pixels_of(image: &Image) -> RgbImage {
    image::load_from_memory_with_format(&image.data, Png).unwrap().into_rgb8()
}

fn crop(pixels: &RgbImage, [x, y, width, height]: [u32; 4]) -> RgbImage {
    image::imageops::crop_imm(pixels, x, y, width, height).to_image()
}

#[test]
fn a_region_of_a_long_screenshot_has_its_very_pixels() {
    let pixels = noise(24, 2400);
    for format in [Png, WebP, Bmp, Tiff] {
        let image = region_of(&encode(pixels.clone(), format), [3, 2300, 20, 50]);
        assert_eq!(pixels_of(&image), crop(&pixels, [3, 2300, 20, 50]), "{format:?}");
        assert_eq!(image.original_size, Size { width: 24, height: 2400 });
    }
    let photo = jpeg(&noise(4100, 40), None);
    let samples = zune_jpeg::JpegDecoder::new(Cursor::new(&photo)).decode().unwrap();
    let decoded = RgbImage::from_raw(4100, 40, samples).unwrap();
    assert_eq!(pixels_of(&region_of(&photo, [4000, 9, 50, 30])), crop(&decoded, [4000, 9, 50, 30]));
    assert_eq!(region_of(&photo, [100, 0, 4000, 40]).size, Size { width: 2000, height: 20 });
}

#[test]
fn a_region_is_in_the_upright_picture() {
    let stored = noise(7, 9);
    for turn in 1..=8 {
        let mut exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0?\0\0\0\0\0\0\0".to_vec();
        exif[18] = turn;
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        encoder.set_exif_metadata(exif).unwrap();
        stored.write_with_encoder(encoder).unwrap();
        let mut upright = DynamicImage::from(stored.clone());
        upright.apply_orientation(Orientation::from_exif(turn).unwrap());
        let expected = crop(&upright.into_rgb8(), [1, 2, 3, 4]);
        assert_eq!(pixels_of(&region_of(&bytes, [1, 2, 3, 4])), expected, "{turn}");
    }
}

#[test]
fn a_region_is_clamped_to_the_picture_or_refused() {
    let bytes = encode(noise(40, 30), Png);
    let image = region_of(&bytes, [30, 10, u32::MAX, 100]);
    assert_eq!(image.region, Some([30, 10, 10, 20].into()));
    assert_eq!(image.size, Size { width: 10, height: 20 });
    for region in [[40, 0, 5, 5], [0, 30, 5, 5], [0, 0, 0, 5]] {
        let result = try_read("a", &bytes, |request| request.region = Some(region.into()));
        assert_fails(result, ErrorKind::InvalidArgument, "40×30");
    }
}

/// An icon file of these pictures, each with its side.
fn icon(pictures: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = vec![0, 0, 1, 0, pictures.len() as u8, 0];
    let mut offset = 6 + 16 * pictures.len() as u32;
    for (side, picture) in pictures {
        bytes.extend([*side, *side, 0, 0, 1, 0, 24, 0]);
        bytes.extend([picture.len() as u32, offset].map(u32::to_le_bytes).concat());
        offset += picture.len() as u32;
    }
    bytes.extend(pictures.iter().flat_map(|(_, picture)| picture));
    bytes
}

#[test]
fn an_icon_gives_its_largest_picture() {
    let large = noise(32, 32);
    let sizes = [(32, encode(large.clone(), Png)), (16, encode(noise(16, 16), Png))];
    assert_eq!(pixels_of(&shown(&icon(&sizes))), large);
    // A bitmap has no file header, and its height counts its mask too.
    let mut bitmap = encode(large.clone(), Bmp).split_off(14);
    bitmap[8] = 64;
    bitmap.extend([0; 4 * 32]);
    assert_eq!(pixels_of(&shown(&icon(&[(32, bitmap)]))), large);
}

fn with_profile(pixels: impl Into<DynamicImage>, icc: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    encoder.set_icc_profile(icc).unwrap();
    pixels.into().write_with_encoder(encoder).unwrap();
    bytes
}

#[test]
fn a_colour_profile_is_applied_or_named() {
    let red = RgbImage::from_pixel(2, 2, Rgb([255, 0, 0]));
    let mut profile = moxcms::ColorProfile::new_srgb();
    let ordinary = with_profile(red.clone(), profile.encode().unwrap());
    assert_eq!(shown(&ordinary).data, ordinary);

    profile.cicp = None;
    std::mem::swap(&mut profile.red_colorant, &mut profile.blue_colorant);
    let [r, g, b] = png_pixel(&shown(&with_profile(red.clone(), profile.encode().unwrap())), 0);
    assert!(r < 8 && g < 8 && b > 247, "{r} {g} {b}");

    let linear = moxcms::ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    let half = image::GrayImage::from_pixel(2, 2, [128].into());
    assert!(png_pixel(&shown(&with_profile(half, linear)), 0)[0].abs_diff(188) <= 1);

    let remarks = read(&with_profile(red, vec![7; 200]), |_| {}).remarks;
    assert!(
        matches!(&remarks[..], [Remark::Note(note)] if note.contains("profile")),
        "{remarks:?}"
    );
}

#[test]
fn a_pngs_gamma_is_applied() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    encoder.write_header().unwrap().write_image_data(&[128; 3]).unwrap();
    assert!(png_pixel(&shown(&bytes), 0).iter().all(|level| level.abs_diff(188) <= 1));
}

#[test]
fn a_tiff_in_strips_of_16_bits_says_that_it_has_more_pages() {
    use tiff::encoder::{TiffEncoder, colortype::RGB16};
    let pixels = noise(5, 7);
    let samples = DynamicImage::from(pixels.clone()).into_rgb16();
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    for _ in 0..2 {
        let mut page = encoder.new_image::<RGB16>(5, 7).unwrap();
        page.rows_per_strip(3).unwrap();
        page.write_data(&samples).unwrap();
    }
    let answer = read(bytes.get_ref(), |_| {});
    assert_eq!(pixels_of(&answer.images[0]), pixels);
    assert!(matches!(&answer.remarks[..], [Remark::LeftOut(what)] if what.contains("pages")));
}

/// Notes each reservation, and refuses it.
#[derive(Default)]
struct NoRoom(Mutex<Vec<usize>>);

impl Host for NoRoom {
    fn should_stop(&self) -> bool {
        false
    }

    fn reserve(&self, bytes: usize) -> Result<(), Error> {
        self.0.lock().unwrap().push(bytes);
        Err(Error::stopped())
    }
}

#[test]
fn memory_for_the_pixels_is_reserved_from_the_header() {
    let mut bitmap = encode(noise(4, 4), Bmp);
    bitmap[18..26].copy_from_slice(&[6000_u32, 4000].map(u32::to_le_bytes).concat());
    let (host, request) = (NoRoom::default(), Request::default());
    let result = Answer::default().of("a", &bitmap, request, &host);
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Stopped);
    assert!(matches!(host.0.lock().unwrap()[..], [72_000_000..110_000_000]));
}
