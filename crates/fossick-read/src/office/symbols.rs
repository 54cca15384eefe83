//! Fonts that draw other signs at the places of letters: in Symbol, `m` is `μ`.

use super::element::Element;

/// Programs store a symbol font's code either as it is, or added to this.
const PRIVATE_USE_START: u32 = 0xf000;

/// The Symbol font from 0x20 to 0x7e, and from 0xa0 to 0xfe.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?\
    ≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_\
    ‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵\
    ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓\
    ◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";

/// The signs of the picture fonts that documents commonly use, as runs from a first code. Each is
/// the nearest well-known character.
#[rustfmt::skip]
const WINGDINGS: &[(u32, &str)] = &[
    (0x21, "✏✂✁"), (0x28, "☎✆✉✉"), (0x36, "⌛⌨"), (0x3f, "✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐"),
    (0x51, "✈☼💧❄"), (0x6c, "●○■☐☐☐☐⬧⧫◆❖⬥☒"), (0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    (0x9e, "·•▪○○○◉◎○▪☐"), (0xaa, "✦★✶✴✹✵"), (0xd5, "⌫⌦⮘➢"),
    (0xdf, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"), (0xfb, "✗✓☒☑"),
];
#[rustfmt::skip]
const WINGDINGS_2: &[(u32, &str)] = &[
    (0x2a, "☐"), (0x4f, "✗✓☒☑☒☒"), (0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"), (0x97, "•●○○○⊙⦿"),
    (0xa0, "▪■■☐☐☐"),
];
const WINGDINGS_3: &[(u32, &str)] = &[(0x21, "←→↑↓↖↗↙↘"), (0x66, "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷")];
const WEBDINGS: &[(u32, &str)] =
    &[(0x33, "◀▶▲▼"), (0x61, "✔"), (0x63, "☐"), (0x67, "■"), (0x72, "✗")];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct SymbolFont {
    name: &'static str,
    runs: &'static [(u32, &'static str)],
}

static FONTS: [SymbolFont; 5] = [
    SymbolFont { name: "Symbol", runs: &[(0x20, SYMBOL_LOW), (0xa0, SYMBOL_HIGH)] },
    SymbolFont { name: "Wingdings", runs: WINGDINGS },
    SymbolFont { name: "Wingdings 2", runs: WINGDINGS_2 },
    SymbolFont { name: "Wingdings 3", runs: WINGDINGS_3 },
    SymbolFont { name: "Webdings", runs: WEBDINGS },
];

impl SymbolFont {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        FONTS.iter().find(|font| font.name.eq_ignore_ascii_case(name))
    }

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
        let in_run =
            |&(first, signs): &(u32, &str)| signs.chars().nth(code.checked_sub(first)? as _);
        match self.runs.iter().find_map(in_run) {
            Some(sign) => sign.into(),
            None if code == 0x20 => " ".into(),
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
