//! Office Math on one line, such as `(a+b)/2` or `x_i^2`. Brackets and spaces keep the grouping
//! that the layout gave.

use super::element::Element;
use super::symbols::symbol_of;
use crate::markup::{Style, StyledText};

/// Keeps a paragraph's equations apart from its text: `2` and then ½ must not become `21/2`.
#[derive(Default)]
pub(super) struct InlineEquations {
    /// Where the last one ends in the paragraph's text.
    end: Option<usize>,
    /// It is only letters, so more may follow, as in `nth`.
    is_word: bool,
}

impl InlineEquations {
    pub(super) fn push(&mut self, element: &Element, line: &mut StyledText, style: Style) {
        let mut text = equation(element);
        if text.is_empty() {
            return;
        }
        let is_word = text.chars().all(char::is_alphabetic);
        self.separate_from(&text, line, style);
        let before = line.unmarked();
        let follows_word = before.ends_with(char::is_alphanumeric);
        if is_fraction(element) && (follows_word || before.ends_with('/')) {
            text = format!("{}({text})", if follows_word { " " } else { "" });
        } else if follows_word && !is_word && text.starts_with(char::is_alphanumeric) {
            text.insert(0, ' ');
        }
        line.push(&text, style);
        *self = Self { end: Some(line.unmarked().len()), is_word };
    }

    /// Adds a space if `next` would run into an equation.
    pub(super) fn separate_from(&self, next: &str, line: &mut StyledText, style: Style) {
        if self.end != Some(line.unmarked().len()) {
            return;
        }
        let is_number = next.strip_prefix('.').unwrap_or(next).starts_with(char::is_numeric);
        if is_number || (!self.is_word && next.starts_with(char::is_alphabetic)) {
            line.push(" ", style);
        }
    }
}

/// Whether an equation is one fraction and nothing else.
fn is_fraction(math: &Element) -> bool {
    let mut items = math.children.iter().filter(|item| !item.name.ends_with("Pr"));
    match (items.next(), items.next()) {
        (Some(item), None) if &*item.name == "oMath" => is_fraction(item),
        (Some(item), None) => &*item.name == "f" && !is_stack(item),
        _ => false,
    }
}

pub(super) fn equation(element: &Element) -> String {
    let part = |name| element.child(name).map(equation).unwrap_or_default();
    let script = |mark: &str, name| match part(name) {
        text if text.is_empty() => text,
        text => format!("{mark}{}", grouped(&text)),
    };
    let scripts = || script("_", "sub") + &script("^", "sup");
    let list = |name, separator| {
        element.children_named(name).map(equation).collect::<Vec<_>>().join(separator)
    };
    // A separator is repeated, so a long one could multiply.
    let sign = |name, default| {
        setting(element, name).filter(|sign| sign.chars().count() <= 1).unwrap_or(default)
    };
    match &*element.name {
        "t" => element.text.clone(),
        "sym" => symbol_of(element),
        "del" | "moveFrom" => String::new(),
        "phant" if matches!(setting(element, "show"), Some("0" | "off" | "false")) => String::new(),
        "r" => in_alphabet(sequence(element), setting(element, "scr")),
        "f" if is_stack(element) => format!("stack({}, {})", part("num"), part("den")),
        "f" => format!("{}/{}", grouped(&part("num")), grouped(&part("den"))),
        "sSub" | "sSup" | "sSubSup" => base(&part("e")) + &scripts(),
        "sPre" => format!("{{}}{} {}", scripts(), base(&part("e"))),
        "limLow" => base(&part("e")) + &script("_", "lim"),
        "limUpp" => base(&part("e")) + &script("^", "lim"),
        "rad" => match part("deg") {
            degree if degree.is_empty() => format!("√({})", part("e")),
            degree => format!("root({degree}, {})", part("e")),
        },
        "nary" => format!("{}{} {}", sign("chr", "∫"), scripts(), operand(&part("e"))),
        "func" => {
            let (name, argument) = (part("fName"), operand(&part("e")));
            let needs_space = !argument.starts_with('(') || name.contains(['_', '^']);
            if needs_space { format!("{name} {argument}") } else { name + &argument }
        }
        "acc" => accented(&part("e"), sign("chr", "\u{302}")),
        "bar" if setting(element, "pos") == Some("top") => format!("overline({})", part("e")),
        "bar" => format!("underline({})", part("e")),
        "groupChr" => accented(&part("e"), sign("chr", "⏟")),
        "d" => {
            let (open, close) = (sign("begChr", "("), sign("endChr", ")"));
            match only_content(element) {
                Some(stack) if open == "(" && is_stack(stack) => {
                    equation(stack).replacen("stack", "binom", 1)
                }
                Some(matrix) if &*matrix.name == "m" => format!("{open}{}{close}", rows(matrix)),
                _ => format!("{open}{}{close}", list("e", sign("sepChr", "|"))),
            }
        }
        "m" => format!("[{}]", rows(element)),
        "mr" => list("e", ", "),
        "eqArr" => list("e", "; "),
        "oMathPara" => list("oMath", "\n"),
        _ => sequence(element),
    }
}

/// One of an element's properties, which are in a child such as `fPr` for `f`.
fn setting<'e>(element: &'e Element, name: &str) -> Option<&'e str> {
    let is_properties = |child: &&Element| child.name.strip_suffix("Pr") == Some(&element.name);
    element.children.iter().filter(is_properties).find_map(|it| it.property(name))
}

/// A fraction without its bar, as in a binomial coefficient.
fn is_stack(element: &Element) -> bool {
    &*element.name == "f" && setting(element, "type") == Some("noBar")
}

fn rows(matrix: &Element) -> String {
    matrix.children_named("mr").map(equation).collect::<Vec<_>>().join("; ")
}

/// What a pair of brackets holds, if that is one thing.
fn only_content(brackets: &Element) -> Option<&Element> {
    let items = brackets.children_named("e").flat_map(|item| &item.children);
    let mut items = items.filter(|item| !item.name.ends_with("Pr"));
    let first = items.next()?;
    if items.next().is_none() { Some(first) } else { None }
}

/// Items side by side. `x^k` and then `a` must not become `x^ka`, nor `2` and `1/3` become `21/3`.
fn sequence(parent: &Element) -> String {
    let items = parent.children.iter().map(|child| (&*child.name, equation(child)));
    let items: Vec<_> = items.filter(|(_, text)| !text.is_empty()).collect();
    let mut line = String::new();
    for (index, (name, text)) in items.iter().enumerate() {
        let next = items.get(index + 1).map_or("", |(_, text)| text);
        let operand_follows =
            next.starts_with(|it: char| it.is_alphanumeric() || "([√∑∏∫".contains(it));
        let is_run = matches!(*name, "r" | "t" | "sym" | "ins");
        let joins_word = line.ends_with(char::is_alphanumeric)
            && text.starts_with(char::is_alphanumeric)
            && (!name.starts_with("sS") || text.starts_with(char::is_numeric));
        if !is_run && joins_word {
            line.push(' ');
        }
        if *name == "f" && (operand_follows || line.ends_with('/')) {
            line += &format!("({text})");
        } else {
            line += text;
            if operand_follows && !is_run && *name != "d" {
                line.push(' ');
            }
        }
    }
    line
}

/// In brackets, unless it is one number, one character or in brackets already.
fn grouped(text: &str) -> String {
    let text = text.trim();
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number || text.chars().count() == 1 || is_bracketed(text) {
        text.to_owned()
    } else {
        format!("({text})")
    }
}

/// What a script is attached to. A name such as `log`, or `hat(x)`, needs no brackets.
fn base(text: &str) -> String {
    let after_name = text.trim_start_matches(|it: char| it.is_ascii_lowercase());
    let has_name = text.len() - after_name.len() > 2;
    if has_name && (after_name.is_empty() || is_bracketed(after_name)) {
        text.to_owned()
    } else {
        grouped(text)
    }
}

/// What a function or a sum applies to, in brackets if it has several terms.
fn operand(text: &str) -> String {
    if text.contains(['+', '-', '−', '±', '=', '/']) { grouped(text) } else { text.to_owned() }
}

/// Whether the first character is a bracket that the last one closes.
fn is_bracketed(text: &str) -> bool {
    let mut depth = 0;
    for (index, character) in text.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            return index > 0 && index + 1 == text.len();
        }
    }
    false
}

fn accented(text: &str, accent: &str) -> String {
    let name = match accent {
        "\u{302}" | "^" => "hat",
        "\u{303}" | "~" => "tilde",
        "\u{304}" | "\u{305}" | "¯" => "bar",
        "\u{307}" => "dot",
        "\u{308}" => "ddot",
        "\u{20d7}" | "\u{20d1}" => "vec",
        "⏞" => "overbrace",
        "⏟" => "underbrace",
        _ => return grouped(text) + accent,
    };
    format!("{name}({text})")
}

/// The double-struck R is the real numbers, not a variable R.
fn in_alphabet(text: String, alphabet: Option<&str>) -> String {
    let name = match alphabet {
        Some("double-struck") => "bb",
        Some("script") => "cal",
        Some("fraktur") => "frak",
        _ => return text,
    };
    let letter =
        |it: char| if it.is_ascii_alphabetic() { format!("{name}({it})") } else { it.into() };
    text.chars().map(letter).collect()
}
