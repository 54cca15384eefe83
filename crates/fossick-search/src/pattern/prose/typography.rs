//! How typeset text spells what a person types.

use unicode_normalization::UnicodeNormalization;

/// A regex class of what a reader does not see: soft hyphens, and spaces, joiners and direction
/// marks of no width.
pub(super) const INVISIBLE: &str = "[\u{ad}\u{200b}-\u{200f}\u{2060}\u{feff}]";
/// A regex class of the hyphens that can end a line in the middle of a word.
pub(super) const HYPHEN: &str = "[-\u{ad}\u{2010}\u{2011}]";
/// A regex class of the tab, and of spaces of any width.
pub(super) const BLANK: &str = r"[\t\p{Zs}]";

const SPACES: &str = "\u{a0}\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}\u{2007}\
    \u{2008}\u{2009}\u{200a}\u{202f}\u{205f}\u{3000}";
const DASHES: &str = "\u{2010}\u{2011}\u{2012}\u{2013}\u{2014}\u{2015}\u{2212}";
/// What to add to a printable ASCII character to get its full-width form in East Asian text.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// Ligatures and other signs, each with the several characters that a person types for it.
#[rustfmt::skip]
pub(super) const SIGNS: [(&str, char); 21] = [
    ("ff", 'ﬀ'), ("fi", 'ﬁ'), ("fl", 'ﬂ'), ("ffi", 'ﬃ'), ("ffl", 'ﬄ'), ("st", 'ﬅ'), ("st", 'ﬆ'),
    ("ae", 'æ'), ("Ae", 'Æ'), ("oe", 'œ'), ("Oe", 'Œ'), ("OE", 'Œ'), ("ij", 'ĳ'), ("IJ", 'Ĳ'),
    ("...", '…'), ("--", '–'), ("--", '—'), ("---", '—'), ("1/2", '½'), ("1/4", '¼'), ("3/4", '¾'),
];

/// Whether a reader sees the sign as separate letters, so that `conf` is the start of `conﬁg`.
pub(super) fn is_ligature(sign: char) -> bool {
    ('ﬀ'..='ﬆ').contains(&sign)
}

/// The characters that typeset text may have in place of `typed`, such as curly quotes for `'`.
pub(super) fn variants(typed: char) -> impl Iterator<Item = char> {
    let listed = match typed {
        ' ' => SPACES,
        '-' => DASHES,
        '\'' => "‘’‚‛ʼ′",
        '"' => "“”„‟″«»",
        _ => "",
    };
    let mut full_width = None;
    if typed.is_ascii_graphic() {
        full_width = char::from_u32(u32::from(typed) + FULL_WIDTH_OFFSET);
    }
    listed.chars().chain(full_width)
}

/// Splits an accented letter into its base and its accents. `None` for any other character.
pub(super) fn decomposed(typed: char) -> Option<String> {
    let parts: String = typed.nfd().collect();
    if parts.chars().count() > 1 { Some(parts) } else { None }
}

/// Whether a line may end after `character`, with no space and no added hyphen.
pub(super) fn allows_break_after(character: char) -> bool {
    matches!(character, '-' | '/') || DASHES.contains(character)
}

/// Whether `character` is of a script that has no spaces, whose lines end anywhere: Thai, Lao,
/// Burmese, Khmer, Chinese or Japanese. Korean lines end inside words too.
pub(super) fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{e00}'..='\u{eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{2e80}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7af}'
            | '\u{f900}'..='\u{faff}'
            | '\u{ff00}'..='\u{ff9f}'
            | '\u{20000}'..='\u{3ffff}'
    )
}
