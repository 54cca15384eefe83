//! Decoding one picture of an icon file, which holds the same artwork in several sizes.

use std::io::{BufRead, Read, Seek, SeekFrom};

use image::ImageFormat;

use super::{Decoded, Input, Task, corrupt, png, whole};
use crate::Error;

pub(super) fn decode<'a>(input: &mut Input<'_>, task: &Task<'a>) -> Result<Decoded<'a>, Error> {
    let offset = largest_picture(input)?;
    input.seek(SeekFrom::Start(offset.into()))?;
    // The `image` crate refuses a PNG in an icon unless it is RGBA, but browsers show any.
    let decoded = if input.fill_buf()?.starts_with(b"\x89PNG") {
        png::decode(input, task)?
    } else {
        input.rewind()?;
        whole::decode(input, ImageFormat::Ico, task)?
    };
    Ok(Decoded { can_pass_through: false, ..decoded })
}

/// The offset in the file of the icon's largest picture.
fn largest_picture(input: &mut Input<'_>) -> Result<u32, Error> {
    let mut header = [0; 6];
    input.read_exact(&mut header).map_err(corrupt)?;
    let mut pictures = Vec::new();
    for _ in 0..u16::from_le_bytes([header[4], header[5]]) {
        let mut entry = [0; 16];
        input.read_exact(&mut entry).map_err(corrupt)?;
        let [width, _, _, _, _, _, bits, _, _, _, _, _, offset @ ..] = entry;
        // A width of 0 means 256.
        pictures.push((width.wrapping_sub(1), bits, u32::from_le_bytes(offset)));
    }
    let (_, _, offset) = pictures.into_iter().max().ok_or_else(|| corrupt("it has no picture"))?;
    Ok(offset)
}
