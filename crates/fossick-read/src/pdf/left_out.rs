//! What a viewer offers of a PDF besides its pages.

use hayro::hayro_syntax::object::{Array, Dict, Object};

use super::strings;
use crate::Remark;

/// Enough to tell what kind of files they are.
const MAX_NAMED_FILES: usize = 10;
/// Leaves room in the answer for the other names.
const MAX_NAME_CHARACTERS: usize = 80;
/// The tree that lists attachments could be a ring.
const MAX_NODES: usize = 1000;

pub(super) fn of_document(catalog: &Dict<'_>) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let names = attachments(catalog);
    if !names.is_empty() {
        let files = if names.len() == 1 { "file" } else { "files" };
        let more = if names.len() > MAX_NAMED_FILES { " and more" } else { "" };
        let listed = names[..names.len().min(MAX_NAMED_FILES)].join(", ");
        remarks.push(Remark::LeftOut(format!("the attached {files} {listed}{more}")));
    }
    let form = catalog.get::<Dict<'_>>("AcroForm").unwrap_or_default();
    if form.contains_key("XFA") {
        remarks.push(Remark::LeftOut("an XFA form, which may hold more than these pages".into()));
    }
    remarks
}

/// One name more than are shown, at most.
fn attachments(catalog: &Dict<'_>) -> Vec<String> {
    let root = catalog.get::<Dict<'_>>("Names").and_then(|it| it.get::<Dict<'_>>("EmbeddedFiles"));
    let (mut nodes, mut names) = (Vec::from_iter(root), Vec::new());
    let mut index = 0;
    while let Some(node) = nodes.get(index).cloned() {
        index += 1;
        let entries = node.get::<Array<'_>>("Names").unwrap_or_default();
        for (key, file) in entries.iter::<(Object<'_>, Object<'_>)>() {
            let name = strings::file_name_of(file).or_else(|| strings::file_name_of(key));
            let name = strings::on_one_line(&name.unwrap_or_default());
            names.push(format!("\"{name:.MAX_NAME_CHARACTERS$}\""));
            if names.len() > MAX_NAMED_FILES {
                return names;
            }
        }
        let children = node.get::<Array<'_>>("Kids").unwrap_or_default();
        nodes.extend(children.filter_iter::<Dict<'_>>().take(MAX_NODES - nodes.len()));
    }
    names
}
