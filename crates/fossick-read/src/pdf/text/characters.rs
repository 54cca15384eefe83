//! From the text that a font states for a glyph to the characters that a person sees.

use encoding_rs::WINDOWS_1252;
use unicode_normalization::UnicodeNormalization;

use super::lines::is_right_to_left;
use crate::symbol_fonts::SymbolFont;

const UNKNOWN: char = char::REPLACEMENT_CHARACTER;
/// A ligature or a word. A font could state a string of any length.
pub(super) const MAX_CHARACTERS: usize = 256;

/// The characters from left to right. Each kind of white space is a space, and one that cannot
/// be told is U+FFFD.
pub(super) fn as_seen(stated: &str, symbols: Option<&'static SymbolFont>) -> Vec<char> {
    if stated.is_empty() {
        return vec![UNKNOWN];
    }
    let mut seen = Vec::new();
    for character in stated.chars().take(MAX_CHARACTERS) {
        match character {
            // Byte order marks, and spaces and marks of no width.
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' => {}
            // Ligatures, the shapes of Arabic letters, and radicals that stand for ideographs.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fdf}' => {
                seen.extend(character.nfkc());
            }
            _ => seen.push(plain(character, symbols)),
        }
    }
    if seen.iter().any(|&character| is_right_to_left(character)) {
        seen.reverse();
    }
    seen
}

fn plain(character: char, symbols: Option<&'static SymbolFont>) -> char {
    let low_byte = character as u8;
    if let Some(font) = symbols {
        // Symbol's own characters include ×, ± and °, which must not be taken for codes.
        let is_code = match font.name {
            "Symbol" => character.is_ascii_alphabetic(),
            _ => matches!(character, '!'..='~' | '¡'..='ÿ'),
        };
        if is_code || ('\u{f020}'..='\u{f0ff}').contains(&character) {
            return font.character(low_byte.into()).unwrap_or(UNKNOWN);
        }
    }
    match character {
        // One that is drawn is a hyphen or a minus sign.
        '\u{ad}' => '-',
        // Windows' quotes and dashes, taken for Latin-1.
        '\u{80}'..='\u{9f}' if symbols.is_none() => {
            let byte = [low_byte];
            let text = WINDOWS_1252.decode_without_bom_handling(&byte).0;
            text.chars().find(|it| !it.is_control()).unwrap_or(UNKNOWN)
        }
        _ if character.is_whitespace() => ' ',
        _ if character.is_control() => UNKNOWN,
        // Adobe's private characters: old-style digits, small capitals, signs, and the pieces of
        // tall brackets.
        '\u{f721}'..='\u{f7ff}' if !char::from(low_byte).is_control() => char::from(low_byte),
        '\u{f6d9}' | '\u{f8e9}' => '©',
        '\u{f6da}' | '\u{f8e8}' => '®',
        '\u{f6db}' | '\u{f8ea}' => '™',
        '\u{f8eb}'..='\u{f8fe}' => {
            let index = usize::from(low_byte - 0xeb);
            "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭".chars().nth(index).unwrap_or(UNKNOWN)
        }
        // Word's bullet.
        '\u{f0b7}' => '•',
        // Any other private character means something only to its font.
        '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. | '\u{fffe}' | '\u{ffff}' => UNKNOWN,
        _ => character,
    }
}
