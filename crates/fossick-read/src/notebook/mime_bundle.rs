//! Chooses what to show of a MIME bundle: one output, stored in several forms by media type.

use super::json::{Join, Value};
use super::terminal::as_displayed;
use super::tree::Node;
use crate::markup::{html, one_line};
use crate::{Error, Host};

/// Each form's media type, and its name before version 4.
const PLAIN: &[&str] = &["text/plain", "text"];
const MARKDOWN: &[&str] = &["text/markdown"];
const HTML: &[&str] = &["text/html", "html"];
const LATEX: &[&str] = &["text/latex", "latex"];
const JSON: &[&str] = &["application/json", "json"];
const IMAGE: &[&str] =
    &["image/png", "png", "image/jpeg", "jpeg", "image/gif", "image/webp", "image/bmp"];

pub(super) fn image<'a>(bundle: &Node<'a>) -> Option<Value<'a>> {
    bundle.get(IMAGE)
}

/// A bound on the memory that [`text`] takes.
pub(super) fn text_memory(bundle: &Node<'_>) -> usize {
    let size = |form| bundle.get(form).map_or(0, Value::size);
    let others: usize = [PLAIN, MARKDOWN, LATEX, JSON].into_iter().map(size).sum();
    size(HTML) * html::MEMORY_PER_BYTE + others * super::cell::TEXT_COPIES
}

/// The text of the most informative form. A line is added for each form that Jupyter could display
/// and that is left out.
pub(super) fn text(bundle: &Node<'_>, join: Join, host: &dyn Host) -> Result<String, Error> {
    let plain = bundle.get(PLAIN).map(|plain| as_displayed(&plain.text(join))).unwrap_or_default();
    // The forms that need no "not shown" line.
    let mut shown = Vec::from([PLAIN, MARKDOWN, LATEX, HTML]);
    // Several lines of plain text show the content, as for a data frame. A single line is often
    // only Python's default `<Foo object>`.
    let is_multiline = plain.trim().contains('\n');
    let is_only_repr = plain.is_empty() || (plain.starts_with('<') && !is_multiline);
    let mut text =
        match (bundle.get(MARKDOWN), bundle.get(HTML), bundle.get(LATEX), bundle.get(JSON)) {
            (Some(markdown), ..) => markdown.text(join),
            (_, Some(page), ..) if !is_multiline => {
                let text = html::to_text(&page.text(join), host)?;
                if text.is_empty() {
                    shown.retain(|form| *form != HTML);
                    plain
                } else {
                    text
                }
            }
            (_, None, Some(latex), _) => latex.text(join),
            (.., Some(json)) if is_only_repr => {
                shown.push(JSON);
                // Before version 4 it is a string that holds JSON.
                if join == Join::AsLines { json.text(join) } else { json.compact() }
            }
            _ => plain,
        };
    if image(bundle).is_some() {
        return Ok(text);
    }
    for (name, _) in &bundle.values {
        let is_media_type =
            name.contains('/') || ["html", "svg", "pdf", "javascript"].contains(&&**name);
        if is_media_type && !shown.iter().any(|form| form.contains(&&**name)) {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text += &format!("[{} not shown]\n", one_line(name));
        }
    }
    Ok(text)
}
