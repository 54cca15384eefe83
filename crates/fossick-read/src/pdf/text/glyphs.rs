//! The characters of a page with their places, and the fragments of text that they form.

use hayro::kurbo::{Affine, Point, Vec2};
use unicode_normalization::char::compose;

/// A gap of this many ems is a space: wider than kerning, narrower than the thinnest space.
pub(super) const SPACE_GAP: f32 = 0.13;
/// A gap of this many ems may be the gutter between columns, so it ends a fragment.
pub(super) const GUTTER_GAP: f32 = 0.8;
/// A superscript is within this many ems of its line.
pub(super) const SAME_LINE: f32 = 0.5;
/// Kerning or tight spacing moves a glyph back by fewer ems than this.
pub(super) const MAX_KERNING: f32 = 0.3;
/// The text of a scan is often askew by up to this many degrees.
const MAX_SKEW: f64 = 5.0;

/// One character, in a frame that is turned so that its line runs from left to right.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub(super) character: char,
    pub(super) direction: Direction,
    pub(super) spacing: Spacing,
    /// It comes after the glyph before it in one string, even if the two overlap.
    pub(super) continues_string: bool,
    pub(super) left: f32,
    pub(super) right: f32,
    /// Grows downwards.
    pub(super) baseline: f32,
    pub(super) size: f32,
}

/// What the drawing says of the gap before a glyph.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// Only its width can tell.
    Unknown,
    /// A space was drawn there. Some producers then move back over it.
    DrawnSpace,
    /// It parts two words, however narrow it is.
    Space,
    /// It is the letter spacing within a word.
    Letter,
    /// A form field starts here.
    Field,
}

/// Whole degrees clockwise from upright.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Direction(u16);

impl Direction {
    pub(super) fn of(heading: Vec2) -> Self {
        if heading.y == 0.0 && heading.x > 0.0 {
            return Self(0);
        }
        let degrees = heading.atan2().to_degrees();
        let nearest_axis = (degrees / 90.0).round() * 90.0;
        let degrees =
            if (degrees - nearest_axis).abs() < MAX_SKEW { nearest_axis } else { degrees };
        Self((degrees.round() as i32).rem_euclid(360) as u16)
    }

    /// From this direction's frame to the page.
    pub(super) fn to_page(self) -> Affine {
        if self.0 == 0 { Affine::IDENTITY } else { Affine::rotate(f64::from(self.0).to_radians()) }
    }

    pub(super) fn degrees_from(self, other: Self) -> u16 {
        let difference = self.0.abs_diff(other.0);
        difference.min(360 - difference)
    }
}

impl Glyph {
    pub(super) fn middle(&self) -> f32 {
        (self.left + self.right) / 2.0
    }

    /// On the page as it is shown.
    pub(super) fn centre(&self) -> Point {
        let centre = Point::new(self.middle().into(), (self.baseline - 0.3 * self.size).into());
        self.direction.to_page() * centre
    }

    pub(super) fn is_known(&self) -> bool {
        self.character != char::REPLACEMENT_CHARACTER
    }

    /// Whether `self` goes on along the line from where `last` ended.
    fn follows(&self, last: &Self) -> bool {
        let em = self.size.max(last.size);
        let is_tight = self.continues_string && last.right - self.left < MAX_KERNING * em;
        self.direction == last.direction
            && (self.baseline - last.baseline).abs() < SAME_LINE * em
            && self.left - last.right < GUTTER_GAP * em
            && (self.left >= last.middle() || is_tight)
    }
}

/// Glyphs that were drawn in one stretch along one line.
pub(super) struct Fragment<'g> {
    /// Never empty.
    pub(super) glyphs: &'g [Glyph],
    pub(super) left: f32,
    pub(super) right: f32,
    /// That of its largest glyph, as is `size`.
    pub(super) baseline: f32,
    pub(super) size: f32,
    /// The index of its first glyph among the page's, which are in the order of drawing.
    pub(super) order: usize,
}

impl Fragment<'_> {
    pub(super) fn direction(&self) -> Direction {
        self.glyphs[0].direction
    }
}

pub(super) fn fragments(glyphs: &[Glyph]) -> Vec<Fragment<'_>> {
    let (mut fragments, mut order) = (Vec::new(), 0);
    for glyphs in glyphs.chunk_by(|last, next| next.follows(last)) {
        let Glyph { left, mut right, mut baseline, mut size, .. } = glyphs[0];
        for glyph in glyphs {
            right = right.max(glyph.right);
            if glyph.size > size {
                (baseline, size) = (glyph.baseline, glyph.size);
            }
        }
        fragments.push(Fragment { glyphs, left, right, baseline, size, order });
        order += glyphs.len();
    }
    fragments
}

/// The accented letter that two glyphs make, if one is an accent that is drawn over the other, as
/// TeX draws them.
pub(super) fn accented(first: &Glyph, second: &Glyph) -> Option<Glyph> {
    if second.left >= first.middle() {
        return None;
    }
    for (letter, accent) in [(second, first), (first, second)] {
        let Some(mark) = combining_mark(accent.character) else { continue };
        let is_over = (letter.left..letter.right).contains(&accent.middle())
            && (letter.baseline - accent.baseline).abs() < SAME_LINE * letter.size;
        if is_over {
            let base = if letter.character == 'ı' { 'i' } else { letter.character };
            let character = compose(base, mark)?;
            return Some(Glyph { character, spacing: first.spacing, ..*letter });
        }
    }
    None
}

fn combining_mark(accent: char) -> Option<char> {
    Some(match accent {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' => '\u{302}',
        '˜' => '\u{303}',
        '¯' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        // The stroke that makes ≠ of =.
        '\u{338}' => accent,
        _ => return None,
    })
}
