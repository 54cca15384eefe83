//! What a viewer offers of a PDF besides its pages.

use hayro::hayro_syntax::object::{Dict, Object};

use super::{name_tree, strings};
use crate::Remark;

/// Enough to tell what kind of files they are.
const MAX_NAMED_FILES: usize = 10;
/// Leaves room in the answer for the other names.
const MAX_NAME_CHARACTERS: usize = 80;
/// Every read looks for attachments, so it gives up on a tree of this many empty nodes.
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
    let mut names = Vec::new();
    for entries in name_tree::nodes(catalog, "EmbeddedFiles").take(MAX_NODES) {
        for (key, file) in entries.iter::<(Object<'_>, Object<'_>)>() {
            let name = strings::file_name_of(file).or_else(|| strings::file_name_of(key));
            let name = strings::on_one_line(&name.unwrap_or_default());
            names.push(format!("\"{name:.MAX_NAME_CHARACTERS$}\""));
            if names.len() > MAX_NAMED_FILES {
                return names;
            }
        }
    }
    names
}
