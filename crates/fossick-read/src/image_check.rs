//! Checking an image that another program made, before a model is given it.

use std::path::Path;

use fossick_text::{Encoding, HEAD_BYTES};

use crate::sniff::{Signature, sniff};
use crate::{Error, ErrorKind, Host, Image};

/// What [`check_image`] made of an image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckedImage {
    /// Every model's API takes the image as it is, under this media type.
    Accepted(&'static str),
    /// The image was too large, or of a format that some API refuses. This takes its place.
    Converted(Image),
}

/// Decodes `bytes` to their end, and converts them unless they are a still PNG, JPEG or WebP of at
/// most `max_bytes` and 2,000 pixels a side. Without the `image` feature, only the format and the
/// length are checked.
///
/// # Errors
///
/// As for [`Input::read`](crate::Input::read) of an image.
///
/// # Panics
///
/// As for [`Input::read`](crate::Input::read).
pub fn check_image(bytes: &[u8], max_bytes: usize, host: &dyn Host) -> Result<CheckedImage, Error> {
    host.check_stop()?;
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    if !matches!(sniff(head, Path::new(""), Encoding::UTF_8), Signature::Image) {
        let problem = "the data is no PNG, JPEG, GIF, WebP, BMP, TIFF or ICO";
        return Err(ErrorKind::Unsupported.because(problem));
    }
    #[cfg(feature = "image")]
    return crate::picture::check(bytes, max_bytes, host);
    #[cfg(not(feature = "image"))]
    match infer::get(head).map(|format| format.mime_type()) {
        Some(media_type @ ("image/png" | "image/jpeg" | "image/webp"))
            if bytes.len() <= max_bytes =>
        {
            Ok(CheckedImage::Accepted(media_type))
        }
        _ => Err(Error::missing_feature("an image", "image")),
    }
}
