//! Looking through a stream of drawing instructions without running it.

use std::collections::HashMap;

use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction as Op;
use hayro::hayro_syntax::object::Stream;

use super::budget::PdfBudget;
use super::dry_run::MAX_MARKS;
use super::too_large;
use crate::Error;

/// Each is a copy of the graphics state. Some producers never restore the ones they save.
pub(super) const MAX_SAVED_STATES: usize = 65_536;
/// The interpreter builds a path whole, at 56 bytes a segment, before a device can refuse it.
const MAX_PATH_SEGMENTS: usize = 2_000_000;

/// How often each form or image is drawn, by its name.
pub(super) type Calls = HashMap<Vec<u8>, usize>;

/// Refuses what would pile up inside the interpreter, and hands each inline image to `on_image`.
pub(super) fn scan(
    drawing: &[u8],
    budget: &PdfBudget<'_>,
    mut on_image: impl FnMut(&Stream<'_>) -> Result<(), Error>,
) -> Result<Calls, Error> {
    let mut calls = Calls::new();
    let (mut states, mut segments) = (0_usize, 0);
    let mut instructions = TypedIter::new(drawing);
    while let Some(instruction) = instructions.next() {
        match instruction {
            Op::XObject(name) => *calls.entry(name.0.to_vec()).or_default() += 1,
            Op::InlineImage(image) => {
                budget.check_stop()?;
                on_image(image.0)?;
            }
            Op::SaveState(_) => states += 1,
            Op::RestoreState(_) => states = states.saturating_sub(1),
            Op::RectPath(_) => segments += 5,
            Op::MoveTo(_)
            | Op::LineTo(_)
            | Op::ClosePath(_)
            | Op::CubicTo(_)
            | Op::CubicStartTo(_)
            | Op::CubicEndTo(_) => segments += 1,
            Op::EndPath(_)
            | Op::StrokePath(_)
            | Op::CloseAndStrokePath(_)
            | Op::FillPathNonZero(_)
            | Op::FillPathNonZeroCompatibility(_)
            | Op::FillPathEvenOdd(_)
            | Op::FillAndStrokeNonZero(_)
            | Op::FillAndStrokeEvenOdd(_)
            | Op::CloseFillAndStrokeNonZero(_)
            | Op::CloseFillAndStrokeEvenOdd(_) => segments = 0,
            _ => {}
        }
        if calls.len() > MAX_MARKS || states > MAX_SAVED_STATES || segments > MAX_PATH_SEGMENTS {
            return Err(too_large(format_args!(
                "has over {MAX_MARKS} images, {MAX_SAVED_STATES} saved states, \
                 or {MAX_PATH_SEGMENTS} segments in one path"
            )));
        }
    }
    Ok(calls)
}
