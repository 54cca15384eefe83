//! The text of cells. Most is kept once for the whole workbook, and cells give its index.

use super::styles::Font;
use crate::markup::StyledText;
use crate::office::element::Element;
use crate::office::package::Package;
use crate::{Error, ErrorKind};

/// The shared strings are held in memory, each with its end.
const MAX_SHARED_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(super) struct SharedStrings {
    text: String,
    ends: Vec<u32>,
    are_rich: Vec<bool>,
}

impl SharedStrings {
    pub(super) fn read(package: &mut Package<'_>, part: Option<&str>) -> Result<Self, Error> {
        let mut this = Self::default();
        let Some(part) = part.filter(|part| package.has(part)) else { return Ok(this) };
        // The text and its ends are smaller than their XML.
        package.memory.keep(package.size(part).min(MAX_SHARED_BYTES))?;
        let mut xml = package.stream(part)?;
        while let Some(item) = xml.next_element(|name| name == "si")? {
            this.text += &rich_text(&item);
            if this.text.len() + size_of_val(&*this.ends) > MAX_SHARED_BYTES {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "the workbook's strings are over the limit of {} MiB",
                    MAX_SHARED_BYTES >> 20
                )));
            }
            this.ends.push(this.text.len() as u32);
            this.are_rich.push(is_rich(&item));
        }
        Ok(this)
    }

    /// A string, and whether it [`is_rich`].
    pub(super) fn get(&self, index: &str) -> Option<(&str, bool)> {
        let index: usize = index.trim().parse().ok()?;
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some((&self.text[start as usize..end as usize], self.are_rich[index]))
    }
}

/// Whether a string is in runs, each with its own font.
pub(super) fn is_rich(item: &Element) -> bool {
    item.child("r").is_some()
}

/// The runs of a string, without its phonetic guide.
pub(super) fn rich_text(item: &Element) -> String {
    let mut line = StyledText::default();
    for child in &item.children {
        match (&*child.name, child.child("t")) {
            ("t", _) => line.push_plain(&unescape(&child.text)),
            ("r", Some(text)) => {
                let font = child.child("rPr").map(Font::new).unwrap_or_default();
                line.push(&font.decode(unescape(&text.text)), font.style);
            }
            _ => {}
        }
    }
    line.finish()
}

/// Excel writes a character that XML cannot hold as `_x000D_`.
pub(super) fn unescape(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once("_x") {
        plain += before;
        let code =
            after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
        if let Some(character) = code.and_then(char::from_u32) {
            plain.push(character);
            text = &after[5..];
        } else {
            plain += "_x";
            text = after;
        }
    }
    plain + text
}
