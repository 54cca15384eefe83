//! How typeset text spells what a person types.

use unicode_normalization::UnicodeNormalization;

/// Soft hyphens, and the spaces, joiners and direction marks that have no width.
pub(super) const INVISIBLE: &str = "[\u{ad}\u{200b}-\u{200f}\u{2060}\u{feff}]";
/// What ends the first half of a word that goes on in the next line.
pub(super) const HYPHEN: &str = "[-\u{ad}\u{2010}\u{2011}]";
/// A tab, or a space of any width.
pub(super) const BLANK: &str = r"[\t\p{Zs}]";

const SPACES: &str = "\u{a0}\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}\u{2007}\
    \u{2008}\u{2009}\u{200a}\u{202f}\u{205f}\u{3000}";
const DASHES: &str = "\u{2010}\u{2011}\u{2012}\u{2013}\u{2014}\u{2015}\u{2212}";
/// From printable ASCII to the full-width forms of East Asian text.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// Characters that stand for several.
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

/// The single characters that may stand for `typed`.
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

/// An accented letter as its base and its accents. `None` for any other character.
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
