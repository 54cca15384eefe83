//! Converting colours to sRGB. A model treats every image as sRGB, whatever profile it carries.

use image::DynamicImage;
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

/// A smaller mean change, in levels of 255, is not worth encoding a file again for.
const VISIBLE_CHANGE: u64 = 2;

/// The colour space that a file declares.
pub(super) enum Profile {
    Srgb,
    Icc(Vec<u8>),
    /// sRGB's primaries with this exponent.
    Gamma(f32),
    /// High dynamic range, which needs tone mapping.
    Hdr,
}

impl Profile {
    pub(super) fn from_icc(icc: Option<Vec<u8>>) -> Self {
        icc.map_or(Self::Srgb, Self::Icc)
    }

    /// Converts 8-bit pixels, and says whether that visibly changed them. An error names what
    /// could not be applied.
    pub(super) fn convert_to_srgb(self, pixels: &mut DynamicImage) -> Result<bool, &'static str> {
        const UNUSABLE: &str = "the image's colour profile";
        let has_color = pixels.color().has_color();
        let source = match self {
            Self::Srgb => return Ok(false),
            Self::Hdr => return Err("the image's HDR encoding"),
            Self::Icc(icc) => ColorProfile::new_from_slice(&icc).map_err(|_| UNUSABLE)?,
            Self::Gamma(gamma) if has_color => {
                let mut profile = ColorProfile::new_srgb();
                profile.cicp = None;
                for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc] {
                    *curve = Some(moxcms::curve_from_gamma(gamma));
                }
                profile
            }
            Self::Gamma(gamma) => ColorProfile::new_gray_with_gamma(gamma),
        };
        match source.color_space {
            DataColorSpace::Rgb if has_color => {}
            DataColorSpace::Gray if !has_color => {}
            DataColorSpace::Cmyk => return Err("the image's CMYK profile"),
            // Viewers also ignore a profile that is for another kind of picture.
            _ => return Ok(false),
        }
        let (layout, samples): (_, &mut [u8]) = match pixels {
            DynamicImage::ImageLuma8(pixels) => (Layout::Gray, pixels),
            DynamicImage::ImageLumaA8(pixels) => (Layout::GrayAlpha, pixels),
            DynamicImage::ImageRgb8(pixels) => (Layout::Rgb, pixels),
            DynamicImage::ImageRgba8(pixels) => (Layout::Rgba, pixels),
            _ => return Err(UNUSABLE),
        };
        let mut target = ColorProfile::new_srgb();
        if !has_color {
            target.color_space = DataColorSpace::Gray;
            target.gray_trc = target.red_trc.clone();
        }
        let transform = source
            .create_transform_8bit(layout, &target, layout, TransformOptions::default())
            .map_err(|_| UNUSABLE)?;
        let mut converted = vec![0; samples.len()];
        transform.transform(samples, &mut converted).map_err(|_| UNUSABLE)?;
        let changes =
            samples.iter().zip(&converted).map(|(old, new)| u64::from(old.abs_diff(*new)));
        let is_visible = changes.sum::<u64>() >= VISIBLE_CHANGE * samples.len() as u64;
        samples.copy_from_slice(&converted);
        Ok(is_visible)
    }
}
