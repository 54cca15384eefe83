//! How tables, pictures, links and styled text are written as plain text, in every format.

pub(crate) mod html;
mod styled;

pub(crate) use styled::{Script, Style, StyledText};

/// Fills a table cell that is merged with the one to its left.
pub(crate) const MERGED_LEFT: &str = "[←]";
/// Fills a table cell that is merged with the one above it.
pub(crate) const MERGED_UP: &str = "[↑]";

/// A table row on one line, as `| a | b |`.
pub(crate) fn table_row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut row = String::from("|");
    for cell in cells {
        row.push(' ');
        push_cell(&mut row, cell.as_ref().trim());
        row += " |";
    }
    row + "\n"
}

/// Adds text in a form that ends neither its cell nor its line.
pub(crate) fn push_cell(row: &mut String, text: &str) {
    if text.contains(['|', '\n']) {
        *row += &text.replace('|', "\\|").replace("\r\n", "\n").replace('\n', "<br>");
    } else {
        *row += text;
    }
}

/// Stands for something that is not text, as `[picture]` or `[picture: a kiwi]`.
pub(crate) fn placeholder(kind: &str, description: Option<&str>) -> String {
    match description.map(one_line) {
        Some(text) if !text.is_empty() => format!("[{kind}: {text}]"),
        _ => format!("[{kind}]"),
    }
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// What follows a link's text: its address, unless the text is the address.
pub(crate) fn link_suffix(text: &str, address: &str) -> String {
    let text = text.trim();
    let is_spelled_out = address == text || address.strip_prefix("mailto:") == Some(text);
    if is_spelled_out || address.is_empty() { String::new() } else { format!(" <{address}>") }
}
