//! Publishers' fonts of mathematical signs, which state no characters or wrong ones. Taken at
//! their word, `−15%` reads as `215%`, and `n = 0.5` as `n ¼ 0:5`.

/// Mathematical Pi and its copies name a sign by a number, or by the key that types it.
const PI_SIGNS: [(&str, char, char); 10] = [
    ("H11001", '1', '+'),
    ("H11002", '2', '−'),
    ("H11003", '3', '×'),
    ("H11004", '4', '÷'),
    ("H11005", '5', '='),
    ("H11006", '6', '±'),
    ("H11021", ',', '<'),
    ("H11022", '.', '>'),
    ("H11349", '#', '≤'),
    ("H11350", '$', '≥'),
];
/// The width of each of those signs, in ems. A digit or a comma is far narrower.
const PI_SIGN_WIDTH: f64 = 0.833;

pub(super) fn sign_named(glyph_name: &str) -> Option<char> {
    PI_SIGNS.iter().find(|(name, ..)| *name == glyph_name).map(|&(.., sign)| sign)
}

/// The sign that a font draws where it states `character`, if it is one of these fonts.
pub(super) fn sign_for(character: char, font_name: &str, width: f64) -> Option<char> {
    match (font_name, character) {
        ("AdvMathSymb" | "AdvP4C4E74", '¼') => Some('='),
        ("AdvMathSymb" | "AdvP4C4E74", 'þ') => Some('+'),
        ("AdvMathSymb" | "AdvP4C4E74", 'ð') => Some('('),
        ("AdvMathSymb" | "AdvP4C4E74", 'Þ') => Some(')'),
        ("AdvP4C4E51", ':') => Some('.'),
        ("AdvP4C4E51", ';') => Some(','),
        _ => {
            let may_be_pi = font_name.starts_with("AdvP")
                || font_name.starts_with("MathematicalPi-One")
                || font_name.starts_with("Universal-GreekwithMathPi");
            if !may_be_pi || (width - PI_SIGN_WIDTH).abs() > 0.002 {
                return None;
            }
            PI_SIGNS.iter().find(|(_, key, _)| *key == character).map(|&(.., sign)| sign)
        }
    }
}
