//! HTML as the text that a browser shows. It is read as a stream of tags, with no tree.

use std::mem::take;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{MERGED_LEFT, MERGED_UP, Script, Style, StyledText, placeholder, table_row};
use crate::{Error, Host};

/// The peak for each byte of HTML: itself, a token of it, and the copies of a line or a table row.
pub(crate) const MEMORY_PER_BYTE: usize = 8;
/// Lists are indented no deeper, so that the text stays in proportion to the HTML.
const MAX_INDENT: usize = 8;
/// A few bytes can span a thousand cells. Past this many in all, spans are ignored.
const MAX_MERGED_CELLS: usize = 100_000;
/// Elements whose content is not displayed.
const UNSEEN: [&str; 8] =
    ["audio", "video", "script", "style", "title", "template", "noscript", "iframe"];
#[rustfmt::skip]
const BLOCKS: [&str; 28] = [
    "address", "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt",
    "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr",
    "li", "option", "p", "section", "summary", "text",
];

/// Whole lines, or nothing.
pub(crate) fn to_text(html: &str, host: &dyn Host) -> Result<String, Error> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        host.check_stop()?;
        match token {
            Token::StartTag(tag) => page.open(&String::from_utf8_lossy(&tag.name), &tag),
            Token::EndTag(tag) => page.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.text(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    page.end_row();
    page.end_line();
    Ok(page.lines)
}

#[derive(Default)]
struct Page {
    lines: String,
    line: StyledText,
    /// The mark of a heading or a list item, which waits for its first text.
    prefix: String,
    style: Style,
    is_preformatted: bool,
    /// The element whose content is being passed over.
    unseen: Option<String>,
    /// Where the open link starts in `line`, and its address.
    link: Option<(usize, String)>,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<i64>>,
    /// Only the outermost table has rows. One inside it is written as lines of its cell.
    table_depth: usize,
    row: Vec<String>,
    /// Where the open cell starts in `lines`, and how many more columns it spans.
    cell: Option<(usize, usize)>,
    /// For each column, how many more rows a cell from above covers.
    rows_covered: Vec<usize>,
    merged_cells: usize,
}

impl Page {
    fn open(&mut self, name: &str, tag: &StartTag<()>) {
        if self.unseen.is_some() {
            return;
        }
        let attribute = |name: &str| str::from_utf8(tag.attributes.get(name.as_bytes())?).ok();
        let number = |name| attribute(name)?.trim().parse::<i64>().ok();
        self.boundary(name, true);
        match name {
            "iframe" | "video" | "audio" | "canvas" | "embed" | "object" => {
                let source = attribute("src").filter(|source| !source.starts_with("data:"));
                self.line.push_plain(&placeholder(name, source));
            }
            "img" => self.line.push_plain(&placeholder("picture", attribute("alt"))),
            "a" => {
                let is_place =
                    |to: &&str| !["#", "data:", "javascript:"].iter().any(|it| to.starts_with(it));
                let address = attribute("href").filter(is_place);
                self.link = address.map(|it| (self.line.unmarked().len(), it.to_owned()));
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.prefix = "#".repeat(usize::from(name.as_bytes()[1] - b'0')) + " ";
            }
            "ul" => self.lists.push(None),
            "ol" => self.lists.push(Some(number("start").unwrap_or(1))),
            "li" => self.start_item(number("value")),
            "table" => self.table_depth += 1,
            "td" | "th" if self.table_depth == 1 => {
                let span = |name| number(name).and_then(|it| usize::try_from(it).ok());
                self.start_cell(span("colspan").unwrap_or(1), span("rowspan").unwrap_or(1));
            }
            "td" | "th" if !self.line.unmarked().is_empty() => self.line.push_plain(" | "),
            _ => {}
        }
        if UNSEEN.contains(&name) && !tag.self_closing {
            self.unseen = Some(name.to_owned());
        }
    }

    fn close(&mut self, name: &str) {
        if let Some(unseen) = &self.unseen {
            if unseen == name {
                self.unseen = None;
            }
            return;
        }
        self.boundary(name, false);
        match name {
            "a" => self.end_link(),
            "ul" | "ol" => drop(self.lists.pop()),
            "li" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.prefix.clear(),
            "table" => {
                if self.table_depth == 1 {
                    self.end_row();
                    self.rows_covered.clear();
                }
                self.table_depth = self.table_depth.saturating_sub(1);
            }
            _ => {}
        }
    }

    /// What both tags of an element do.
    fn boundary(&mut self, name: &str, is_start: bool) {
        match name {
            "sup" if is_start => self.style.script = Script::Raised,
            "sub" if is_start => self.style.script = Script::Lowered,
            "sup" | "sub" => self.style.script = Script::Normal,
            "s" | "del" | "strike" => self.style.is_struck = is_start,
            "pre" => {
                self.end_line();
                self.is_preformatted = is_start;
            }
            "tr" if self.table_depth == 1 => self.end_row(),
            "br" | "ol" | "table" | "tr" | "ul" => self.end_line(),
            _ if BLOCKS.contains(&name) => self.end_line(),
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        if self.unseen.is_some() {
            return;
        }
        if self.is_preformatted {
            return self.line.push(text, self.style);
        }
        for (index, word) in text.split(|it: char| it.is_ascii_whitespace()).enumerate() {
            let so_far = self.line.unmarked();
            if index > 0 && !so_far.is_empty() && !so_far.ends_with(' ') {
                self.line.push(" ", self.style);
            }
            self.line.push(word, self.style);
        }
    }

    fn end_link(&mut self) {
        if let Some((start, address)) = self.link.take() {
            self.line.end_link(start, &address);
        }
    }

    fn end_line(&mut self) {
        if self.line.unmarked().trim().is_empty() {
            self.line = StyledText::default();
            return;
        }
        self.end_link();
        let line = take(&mut self.line).finish();
        self.lines.extend([
            &take(&mut self.prefix),
            line.trim_start_matches('\n').trim_end(),
            "\n",
        ]);
    }

    fn start_item(&mut self, stated_number: Option<i64>) {
        self.prefix = "  ".repeat(self.lists.len().saturating_sub(1).min(MAX_INDENT));
        match self.lists.last_mut() {
            Some(Some(next)) => {
                let number = stated_number.unwrap_or(*next);
                self.prefix += &format!("{number}. ");
                *next = number.saturating_add(1);
            }
            _ => self.prefix += "- ",
        }
    }

    fn start_cell(&mut self, columns: usize, rows: usize) {
        self.end_cell();
        self.fill_covered_cells();
        let (mut columns, mut rows) = (columns.max(1), rows.max(1));
        let merged = columns.saturating_mul(rows) - 1;
        if merged > MAX_MERGED_CELLS - self.merged_cells {
            (columns, rows) = (1, 1);
        } else {
            self.merged_cells += merged;
        }
        let (start, end) = (self.row.len(), self.row.len() + columns);
        self.rows_covered.resize(self.rows_covered.len().max(end), 0);
        self.rows_covered[start..end].fill(rows - 1);
        self.cell = Some((self.lines.len(), columns - 1));
    }

    fn fill_covered_cells(&mut self) {
        while let Some(rows @ 1..) = self.rows_covered.get_mut(self.row.len()) {
            *rows -= 1;
            self.row.push(MERGED_UP.to_owned());
        }
    }

    fn end_cell(&mut self) {
        self.end_line();
        if let Some((start, more_columns)) = self.cell.take() {
            self.row.push(self.lines.split_off(start));
            self.row.resize(self.row.len() + more_columns, MERGED_LEFT.to_owned());
        }
    }

    fn end_row(&mut self) {
        self.end_cell();
        if !self.row.is_empty() {
            self.fill_covered_cells();
            self.lines += &table_row(take(&mut self.row));
        }
    }
}
