//! Finding a region of the upright picture among the pixels as the file stores them.

use image::metadata::Orientation::{
    self, FlipHorizontal, FlipVertical, Rotate90, Rotate90FlipH, Rotate180, Rotate270,
    Rotate270FlipH,
};

use crate::{Error, ErrorKind, Region, Size};

pub(super) fn upright_size(size: Size, orientation: Orientation) -> Size {
    if swaps_axes(orientation) { Size { width: size.height, height: size.width } } else { size }
}

/// The part of `region` that lies within the picture.
pub(super) fn clamp(region: Region, size: Size) -> Result<Region, Error> {
    let Region { x, y, width, height } = region;
    if width == 0 || height == 0 || x >= size.width || y >= size.height {
        return Err(ErrorKind::InvalidArgument.because(format_args!(
            "the region [{x}, {y}, {width}, {height}] holds no pixel of the image, which is \
             {}×{}; give [x, y, width, height], from its top left corner",
            size.width, size.height
        )));
    }
    Ok(Region { x, y, width: width.min(size.width - x), height: height.min(size.height - y) })
}

/// Clamps an upright `region`, and gives its place in a picture of the `stored` size.
pub(super) fn as_stored(
    region: Region,
    stored: Size,
    orientation: Orientation,
) -> Result<Region, Error> {
    let mut region = clamp(region, upright_size(stored, orientation))?;
    if swaps_axes(orientation) {
        region = Region { x: region.y, y: region.x, width: region.height, height: region.width };
    }
    if matches!(orientation, FlipHorizontal | Rotate180 | Rotate270 | Rotate270FlipH) {
        region.x = stored.width - region.x - region.width;
    }
    if matches!(orientation, FlipVertical | Rotate180 | Rotate90 | Rotate270FlipH) {
        region.y = stored.height - region.y - region.height;
    }
    Ok(region)
}

fn swaps_axes(orientation: Orientation) -> bool {
    matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH)
}
