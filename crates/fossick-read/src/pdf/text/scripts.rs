//! Superscripts and subscripts, marked so that 10⁶ does not read as 106, nor 2019 with a footnote
//! as 20191.

use super::glyphs::{Glyph, Spacing};
use super::lines::separator;

/// A superscript's baseline is at least this many of the line's ems above the line.
const MIN_RISE: f32 = 0.2;
/// A subscript's is at least this many below it.
const MIN_DROP: f32 = 0.08;
/// It starts within this many ems of what it belongs to, which may be in italics.
const MAX_GAP: f32 = 0.2;
/// A longer stretch of small text is a text of its own.
const MAX_GLYPHS: usize = 24;
/// Raised after a number, these are part of its word.
const ORDINALS: [&str; 7] = ["st", "nd", "rd", "th", "er", "re", "ème"];

pub(super) fn is_smaller(size: f32, than: f32) -> bool {
    size < 0.9 * than
}

/// Whether `next` is near enough to be a script of `last`, or the reverse. One that stands apart
/// runs into no word or number, and needs no mark.
pub(super) fn is_attached(last: &Glyph, next: &Glyph) -> bool {
    !matches!(next.spacing, Spacing::Field | Spacing::Space)
        && next.left - last.right < MAX_GAP * last.size.max(next.size)
}

pub(super) struct Script<'g> {
    glyphs: &'g [Glyph],
    shift: Shift,
}

#[derive(Clone, Copy, PartialEq)]
enum Shift {
    Raised,
    Lowered,
}

impl<'g> Script<'g> {
    /// The script that `rest` starts with, if any. `base` is the glyph that it would
    /// belong to.
    pub(super) fn find(base: Option<&Glyph>, rest: &'g [Glyph]) -> Option<Self> {
        let first = &rest[0];
        // Most glyphs end here, before the cost of looking ahead.
        if base.is_some_and(|base| shift(first, base).is_none()) {
            return None;
        }
        let is_level = |it: &Glyph| (it.baseline - first.baseline).abs() < MIN_DROP * first.size;
        let mut length = 1;
        while let Some(next) = rest.get(length) {
            if !is_level(next) || next.left - rest[length - 1].right > 2.0 * MAX_GAP * next.size {
                break;
            }
            length += 1;
            if length > MAX_GLYPHS {
                return None;
            }
        }
        let shift = match base {
            Some(base) => shift(first, base)?,
            // A footnote starts with its number.
            None => {
                let next = rest.get(length)?;
                if !is_attached(&rest[length - 1], next)
                    || shift(first, next) != Some(Shift::Raised)
                {
                    return None;
                }
                Shift::Raised
            }
        };
        Some(Self { glyphs: &rest[..length], shift })
    }

    pub(super) fn len(&self) -> usize {
        self.glyphs.len()
    }

    /// Returns whether it was marked with `^` or `_`. If so, a word after it needs a space.
    pub(super) fn write(&self, out: &mut String) -> bool {
        let mut text = String::from(self.glyphs[0].character);
        for pair in self.glyphs.windows(2) {
            text.extend(separator(&pair[0], &pair[1]));
            text.push(pair[1].character);
        }
        let is_plain = if !text.contains(char::is_alphanumeric) {
            // Such as ®, † and a prime.
            true
        } else if self.shift == Shift::Raised {
            out.ends_with(char::is_numeric) && ORDINALS.contains(&text.as_str())
        } else {
            // CO2 is how people search for it.
            out.ends_with(char::is_alphabetic) && text.chars().all(char::is_numeric)
        };
        if is_plain {
            out.push_str(&text);
            return false;
        }
        out.push(if self.shift == Shift::Raised { '^' } else { '_' });
        let is_one_term = text.chars().skip(1).all(char::is_alphanumeric)
            || text.starts_with(['(', '[']) && text.ends_with([')', ']']);
        if is_one_term {
            out.push_str(&text);
        } else {
            out.extend(["(", &text, ")"]);
        }
        true
    }
}

/// Whether `glyph` is raised from the line of `base` or lowered, if it is a script at all.
fn shift(glyph: &Glyph, base: &Glyph) -> Option<Shift> {
    // Beside a drop capital, a whole line is small and raised.
    if !is_smaller(glyph.size, base.size) || glyph.size < 0.4 * base.size {
        return None;
    }
    let rise = (base.baseline - glyph.baseline) / base.size;
    if rise >= MIN_RISE {
        Some(Shift::Raised)
    } else if rise <= -MIN_DROP {
        Some(Shift::Lowered)
    } else {
        None
    }
}
