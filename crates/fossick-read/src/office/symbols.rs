//! Text that an office file sets in a symbol font.

use super::element::Element;
pub(super) use crate::symbol_fonts::SymbolFont;

/// Programs store a symbol font's code either as it is, or added to this.
const PRIVATE_USE_START: u32 = 0xf000;

impl SymbolFont {
    /// Text that is set in this font.
    pub(super) fn decode(&self, text: &str) -> String {
        self.decode_codes(text, true)
    }

    /// Text in another font, which leaves only the private-use codes to this one.
    pub(super) fn decode_private_use(&self, text: &str) -> String {
        self.decode_codes(text, false)
    }

    fn decode_codes(&self, text: &str, includes_letters: bool) -> String {
        let mut decoded = String::new();
        for character in text.chars() {
            match u32::from(character) {
                code @ 0xf020..=0xf0ff => decoded += &self.sign(code - PRIVATE_USE_START),
                0xa0 => decoded.push(character),
                code @ 0x21..=0xff if includes_letters => decoded += &self.sign(code),
                _ => decoded.push(character),
            }
        }
        decoded
    }

    fn sign(&self, code: u32) -> String {
        match self.character(code) {
            Some(sign) => sign.into(),
            None => format!("[{} {code:#04x}]", self.name),
        }
    }
}

/// A sign that Word gives by its font and code.
pub(super) fn symbol(font: &str, code: u32) -> String {
    match (SymbolFont::named(font), char::from_u32(code)) {
        (Some(font), _) if code < 0x100 => font.sign(code),
        (Some(font), Some(character)) => font.decode(&character.to_string()),
        (None, Some(character)) if code & !0xff != PRIVATE_USE_START => character.into(),
        _ => format!("[{font} {:#04x}]", code & 0xff),
    }
}

/// The sign of a `w:sym` element.
pub(super) fn symbol_of(element: &Element) -> String {
    let code = element.attribute("char").and_then(|code| u32::from_str_radix(code, 16).ok());
    symbol(element.attribute("font").unwrap_or("symbol"), code.unwrap_or(0xfffd))
}
