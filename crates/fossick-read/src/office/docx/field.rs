//! Word's fields. Most store their text as ordinary runs; these are the ones that say more.

use crate::markup::StyledText;
use crate::office::element::Element;
use crate::office::symbols::symbol;

/// A field from its beginning to its end.
#[derive(Default)]
pub(super) struct Field {
    /// Such as `HYPERLINK "https://example.com"`.
    pub(super) instruction: String,
    /// Where its stored text starts in the paragraph.
    pub(super) start: usize,
}

impl Field {
    /// Adds what the stored text, which is in `line` by now, leaves out.
    pub(super) fn end(&self, line: &mut StyledText) {
        let instruction = self.instruction.trim();
        let (name, rest) = instruction.split_once(' ').unwrap_or((instruction, ""));
        let has_text = line.unmarked().len() != self.start;
        match name.to_ascii_uppercase().as_str() {
            "HYPERLINK" => match (first_argument(rest), switch(rest, "\\l")) {
                (Some(address), Some(place)) => {
                    line.end_link(self.start, &format!("{address}#{place}"))
                }
                (Some(address), None) => line.end_link(self.start, address),
                (None, _) => {}
            },
            _ if has_text => {}
            "SYMBOL" => {
                let code = first_argument(rest).and_then(|code| match code.strip_prefix("0x") {
                    Some(hex) => u32::from_str_radix(hex, 16).ok(),
                    None => code.parse().ok(),
                });
                let font = switch(rest, "\\f").unwrap_or_default();
                line.push_plain(&symbol(font, code.unwrap_or(0xfffd)));
            }
            "MACROBUTTON" => line.push_plain(rest.trim().split_once(' ').unwrap_or_default().1),
            "EQ" => line.push_plain(&format!("[equation: {}]", rest.trim())),
            _ => {}
        }
    }
}

/// A word, or words in quotes. `None` if a switch comes first.
fn first_argument(text: &str) -> Option<&str> {
    let text = text.trim_start();
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => text.split_whitespace().next().filter(|word| !word.starts_with('\\')),
    }
}

fn switch<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    first_argument(text.split_once(&format!("{name} "))?.1)
}

/// The state of a form's check box or drop-down list, from the `fldChar` that begins it.
pub(super) fn form_value(begin: &Element) -> Option<&str> {
    let form = begin.child("ffData")?;
    if let Some(check_box) = form.child("checkBox") {
        let is_checked = check_box.switch("checked").or(check_box.switch("default"));
        return Some(if is_checked == Some(true) { "☒" } else { "☐" });
    }
    let list = form.child("ddList")?;
    let chosen = list.child("result").or(list.child("default")).and_then(|it| it.number("val"));
    list.children_named("listEntry").nth(chosen.unwrap_or(0))?.attribute("val")
}
