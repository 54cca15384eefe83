//! One output is stored in several forms, by media type. This chooses which to show.

use super::colors::as_displayed;
use super::json::{Join, Value};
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

pub(super) fn image<'a>(forms: &Node<'a>) -> Option<Value<'a>> {
    forms.get(IMAGE)
}

/// A bound on the memory that [`text`] takes.
pub(super) fn text_memory(forms: &Node<'_>) -> usize {
    let size = |form| forms.get(form).map_or(0, Value::size);
    let others: usize = [PLAIN, MARKDOWN, LATEX, JSON].into_iter().map(size).sum();
    size(HTML) * html::MEMORY_PER_BYTE + others * super::cell::TEXT_COPIES
}

/// The form that says the most, then a line for each that a person would see and that is not shown.
pub(super) fn text(forms: &Node<'_>, join: Join, host: &dyn Host) -> Result<String, Error> {
    let plain = forms.get(PLAIN).map(|plain| as_displayed(&plain.text(join))).unwrap_or_default();
    let mut shown = Vec::from([PLAIN, MARKDOWN, LATEX, HTML]);
    // Several lines of plain text are a rendering of their own, as of a data frame. A single line
    // is often only the name of an object.
    let is_rendering = plain.trim().contains('\n');
    let is_only_name = plain.is_empty() || (plain.starts_with('<') && !is_rendering);
    let mut text = match (forms.get(MARKDOWN), forms.get(HTML), forms.get(LATEX), forms.get(JSON)) {
        (Some(markdown), ..) => markdown.text(join),
        (_, Some(page), ..) if !is_rendering => {
            let text = html::to_text(&page.text(join), host)?;
            if text.is_empty() {
                shown.pop();
                plain
            } else {
                text
            }
        }
        (_, None, Some(latex), _) => latex.text(join),
        (.., Some(json)) if is_only_name => {
            shown.push(JSON);
            // Before version 4 it is a string that holds JSON.
            if join == Join::AsLines { json.text(join) } else { json.compact() }
        }
        _ => plain,
    };
    if image(forms).is_some() {
        return Ok(text);
    }
    for (name, _) in &forms.values {
        let is_form = name.contains('/') || ["html", "svg", "pdf", "javascript"].contains(&&**name);
        if is_form && !shown.iter().any(|form| form.contains(&&**name)) {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text += &format!("[{} not shown]\n", one_line(name));
        }
    }
    Ok(text)
}
