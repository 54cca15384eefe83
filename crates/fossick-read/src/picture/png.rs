//! Decoding PNG, row by row.

use png::{Decoder, DecodingError, Info, Limits, Transformations};

use super::{
    Decoded, Header, Input, Profile, Task, check_size, corrupt, exif_orientation,
    needs_too_much_memory, pixel_count,
};
use crate::{Error, Size};

/// For a colour profile, Exif and one row. The largest real profiles have a few megabytes.
const MAX_METADATA_BYTES: usize = 16 << 20;
/// The decoder keeps several rows of up to 16 bits a sample.
const BUFFERED_ROWS: u64 = 16;
/// H.273's numbers for the PQ and HLG transfer functions.
const HDR_TRANSFER_FUNCTIONS: [u8; 2] = [16, 18];

pub(super) fn decode<'a>(input: &mut Input<'_>, task: &Task<'a>) -> Result<Decoded<'a>, Error> {
    let mut decoder = Decoder::new_with_limits(input, Limits { bytes: MAX_METADATA_BYTES });
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(convert_error)?.size();
    let size = Size { width, height };
    check_size(size, 1)?;
    let mut reader = decoder.read_info().map_err(convert_error)?;
    let channels = reader.output_color_type().0.samples();
    check_size(size, channels)?;

    let info = reader.info();
    let orientation = exif_orientation(info.exif_metadata.as_deref());
    let (header, is_interlaced) = (Header { size, channels, orientation }, info.interlaced);
    let has_more_frames = info.animation_control.is_some();
    let profile = profile(info);
    let whole_bytes = if is_interlaced { pixel_count(size) * channels as u64 } else { 0 };
    let row_bytes = u64::from(width) * channels as u64;
    let mut scaler = task.scaler(header, whole_bytes + BUFFERED_ROWS * row_bytes)?;
    if is_interlaced {
        let mut samples = vec![0; whole_bytes as usize];
        reader.next_frame(&mut samples).map_err(convert_error)?;
        scaler.push(&samples)?;
    } else {
        while let Some(row) = reader.next_row().map_err(convert_error)? {
            scaler.push(row.data())?;
        }
    }
    // To notice a file that is cut short after its first picture.
    reader.finish().map_err(convert_error)?;
    Ok(Decoded { header, scaler, profile, has_more_frames, can_pass_through: true })
}

/// In the standard's order of precedence.
fn profile(info: &Info<'_>) -> Profile {
    if let Some(code_points) = info.coding_independent_code_points
        && HDR_TRANSFER_FUNCTIONS.contains(&code_points.transfer_function)
    {
        return Profile::Hdr;
    }
    if let Some(icc) = &info.icc_profile {
        return Profile::Icc(icc.to_vec());
    }
    match info.gamma().map(|gamma| gamma.into_value().recip()) {
        // Programs write 2.2 and mean sRGB.
        Some(gamma) if gamma.is_finite() && (gamma - 2.2).abs() > 0.1 => Profile::Gamma(gamma),
        _ => Profile::Srgb,
    }
}

fn convert_error(error: DecodingError) -> Error {
    match error {
        DecodingError::LimitsExceeded => needs_too_much_memory(),
        error => corrupt(error),
    }
}
