//! Fonts that draw other signs at the places of letters: in Symbol, `m` is `μ`.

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
pub(crate) struct SymbolFont {
    pub(crate) name: &'static str,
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
    /// Case and spaces do not count, as PDF writes names without their spaces.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let name = name.replace(' ', "");
        FONTS.iter().find(|font| font.name.replace(' ', "").eq_ignore_ascii_case(&name))
    }

    pub(crate) fn character(&self, code: u32) -> Option<char> {
        if code == 0x20 {
            return Some(' ');
        }
        let (first, signs) = self.runs.iter().rfind(|(first, _)| *first <= code)?;
        signs.chars().nth((code - first) as usize)
    }
}
