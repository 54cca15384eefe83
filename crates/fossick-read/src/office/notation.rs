//! Keeping the meaning of text that is raised, struck out or set as an equation. Without marks,
//! 10⁶ would read as 106, and ½ as 12.

use super::xml::Element;

/// Word raises these by itself as they are typed.
const ORDINAL_ENDINGS: [&str; 4] = ["st", "nd", "rd", "th"];

pub(super) fn styled(text: &str, is_raised: bool, is_struck: bool) -> String {
    let core = text.trim();
    let mut marked = core.to_owned();
    if is_raised && core.contains(char::is_alphanumeric) && !ORDINAL_ENDINGS.contains(&core) {
        marked = format!("^{}", grouped(core));
    }
    if is_struck && !core.is_empty() {
        marked = format!("~~{marked}~~");
    }
    text.replacen(core, &marked, 1)
}

/// An element of Office Math on one line, such as `(a+b)/2` or `x_i^2`.
pub(super) fn equation(element: &Element) -> String {
    let part = |name| element.child(name).map(equation).unwrap_or_default();
    let marked = |mark: &str, name| match part(name) {
        text if text.is_empty() => text,
        text => format!("{mark}{}", grouped(&text)),
    };
    let symbol = |properties, name, default| {
        let stated = element.child(properties).and_then(|it| it.property(name));
        // A separator is repeated, so a long one could multiply.
        stated.filter(|it| it.chars().nth(1).is_none()).unwrap_or(default)
    };
    let list = |name, separator| {
        let items = element.children.iter().filter(|child| &*child.name == name);
        items.map(equation).collect::<Vec<_>>().join(separator)
    };
    let scripts = || marked("_", "sub") + &marked("^", "sup");
    match &*element.name {
        "t" => element.text.clone(),
        "del" => String::new(),
        "f" => marked("", "num") + &marked("/", "den"),
        "sSub" | "sSup" | "sSubSup" => marked("", "e") + &scripts(),
        "limLow" => part("e") + &marked("_", "lim"),
        "limUpp" => part("e") + &marked("^", "lim"),
        "rad" => format!("{}√({})", marked("^", "deg"), part("e")),
        "nary" => format!("{}{} {}", symbol("naryPr", "chr", "∫"), scripts(), part("e")),
        "func" => format!("{} {}", part("fName"), part("e")),
        "acc" => part("e") + symbol("accPr", "chr", "\u{302}"),
        "d" => {
            let items = list("e", symbol("dPr", "sepChr", "|"));
            format!("{}{items}{}", symbol("dPr", "begChr", "("), symbol("dPr", "endChr", ")"))
        }
        "m" => list("mr", "; "),
        "mr" => list("e", ", "),
        "eqArr" => list("e", "; "),
        _ => element.children.iter().map(equation).collect(),
    }
}

/// In brackets, unless it is one number or one character.
fn grouped(text: &str) -> String {
    let is_single = text.chars().nth(1).is_none() || text.bytes().all(|it| it.is_ascii_digit());
    if is_single { text.to_owned() } else { format!("({text})") }
}
