//! All of a notebook that its lines leave out: metadata, unknown keys, the other forms of an output,
//! and what a terminal has overwritten. Whatever the cell writer does not say it used is given.

use std::collections::HashSet;

use super::json::{Join, Value};
use super::terminal;
use super::tree::Node;
use crate::markup::one_line;
use crate::writer::Writer;
use crate::{Halt, Unshown};

/// The memory for a set of a text's words, for each of its bytes.
pub(super) const WORD_SET_PER_BYTE: usize = 8;
/// This much base64 at the start of a picture shows that it is no text.
const BASE64_PROBE_BYTES: usize = 256;
/// Any short pattern is found by chance in the base64 of these.
const MEDIA_TYPES: [&str; 7] =
    ["image/", "audio/", "video/", "application/pdf", "png", "jpeg", "pdf"];

/// The entries of a node that are in the lines.
#[derive(Clone, Copy, Default)]
pub(super) struct Used<'u> {
    /// For each value, the keys under which it was looked for.
    pub(super) values: &'u [&'u [&'u str]],
    pub(super) children: &'u [&'u str],
}

/// Gives the entries of `node` that were not `used`. `owner` is such as `cell 3`.
pub(super) fn write_rest(
    node: &Node<'_>,
    used: Used<'_>,
    owner: &str,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let used_values: Vec<_> = used.values.iter().filter_map(|keys| node.get(keys)).collect();
    for (key, value) in &node.values {
        if value.is_null() || used_values.iter().any(|used| used.is_same(*value)) {
            continue;
        }
        let text = match &**key {
            // Every cell has these keys, so their names tell nothing.
            "metadata" | "id" => value.readable(),
            _ => format!("\"{key}\": {}", value.readable()),
        };
        if text != "{}" {
            out.unshown(&format!("the metadata of {owner}"), Unshown::Text(&text))?;
        }
    }
    write_stray(node, owner, out)?;
    let used_children: Vec<_> = used.children.iter().filter_map(|key| node.child(key)).collect();
    for (_, child) in &node.children {
        if used_children.iter().any(|&used| std::ptr::eq(used, child)) {
            write_stray(child, owner, out)?;
        } else {
            write_rest(child, Used::default(), owner, out)?;
        }
    }
    Ok(())
}

fn write_stray(node: &Node<'_>, owner: &str, out: &mut Writer<'_>) -> Result<(), Halt> {
    out.unshown(owner, Unshown::Text(&node.stray_text))
}

/// Gives what the forms of an output in `bundle` have besides the text that is `shown` for them.
pub(super) fn write_forms(
    bundle: &Node<'_>,
    shown: &str,
    join: Join,
    owner: &str,
    out: &mut Writer<'_>,
) -> Result<(), Halt> {
    let mut shown_words = None;
    for (name, value) in &bundle.values {
        // Before version 4, an output's own keys are among its forms.
        if name == "output_type" || is_encoded_media(name, *value) {
            continue;
        }
        let form = value.string_or_lines(join).unwrap_or_else(|| value.readable());
        if shown.starts_with(&form) {
            continue;
        }
        let place = format!("the {} of an output in {owner}", one_line(name));
        let shown_words = shown_words.get_or_insert_with(|| words(shown).collect::<HashSet<_>>());
        let (displayed, overwritten) = terminal::split(&form);
        for line in displayed.lines().chain(overwritten.lines()) {
            let is_repeat = words(line).all(|word| shown_words.contains(word));
            let line = if is_repeat { Unshown::Stored(line) } else { Unshown::Text(line) };
            out.unshown(&place, line)?;
        }
    }
    write_stray(bundle, owner, out)?;
    bundle.children.iter().try_for_each(|(_, child)| write_rest(child, Used::default(), owner, out))
}

/// The words of a line, but for those that could be HTML's tags, as `td` is in `<td>3</td>`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    const TAGS: [&str; 7] = ["td", "th", "tr", "div", "p", "b", "pre"];
    text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty() && !TAGS.contains(it))
}

fn is_encoded_media(name: &str, value: Value<'_>) -> bool {
    // The JSON around base64 may be a list of lines.
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\\\"[], \t\r\n".contains(byte);
    MEDIA_TYPES.iter().any(|kind| name.starts_with(kind))
        && value
            .json()
            .as_bytes()
            .get(..BASE64_PROBE_BYTES)
            .is_some_and(|it| it.iter().all(is_base64))
}
