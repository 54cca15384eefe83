//! The items in the tree of a PDF's bookmarks.

use std::collections::HashSet;

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Dict, Name, Object, ObjectIdentifier};

use super::destinations::Destination;
use crate::Error;
use crate::pdf::budget::{Held, PdfBudget};
use crate::pdf::strings;

/// These three limits are those of the definitions in a text.
const MAX_ITEMS: usize = 100_000;
const MAX_DEPTH: usize = 100;
const MAX_TITLE_BYTES: usize = 200;
/// An item with its title and its destination's name, in all the lists and maps that hold it.
const ITEM_BYTES: usize = 1 << 10;

pub(super) struct Item {
    pub(super) title: String,
    pub(super) depth: usize,
    pub(super) destination: Option<Destination>,
}

/// The items, each before its children, and whether a limit left some out.
pub(super) fn items(
    pdf: &Pdf,
    catalog: &Dict<'_>,
    budget: &PdfBudget<'_>,
    held: &mut Held<'_>,
) -> Result<(Vec<Item>, bool), Error> {
    let root = catalog.get::<Dict<'_>>("Outlines").unwrap_or_default();
    // hayro copies the chain of references that led to an object, so following the links with
    // `Dict::get` would take quadratic time.
    let link =
        |from: &Dict<'_>, key, depth| Some((ObjectIdentifier::from(from.get_ref(key)?), depth));
    let mut stack = Vec::from_iter(link(&root, "First", 0));
    let (mut items, mut seen, mut is_cut) = (Vec::new(), HashSet::new(), false);
    while let Some((id, depth)) = stack.pop() {
        budget.check_stop()?;
        // The tree could be a ring.
        if !seen.insert(id) {
            continue;
        }
        let Some(item) = pdf.xref().get::<Dict<'_>>(id) else { continue };
        if items.len() == MAX_ITEMS || depth == MAX_DEPTH {
            is_cut = true;
            continue;
        }
        held.add(ITEM_BYTES)?;
        items.push(Item { title: title(&item), depth, destination: destination(&item) });
        stack.extend(link(&item, "Next", depth));
        stack.extend(link(&item, "First", depth + 1));
    }
    Ok((items, is_cut))
}

fn title(item: &Dict<'_>) -> String {
    let title = strings::on_one_line(&strings::text(item, "Title").unwrap_or_default());
    if title.len() <= MAX_TITLE_BYTES {
        return title;
    }
    format!("{}…", &title[..title.floor_char_boundary(MAX_TITLE_BYTES)])
}

fn destination(item: &Dict<'_>) -> Option<Destination> {
    if let Some(destination) = item.get::<Object<'_>>("Dest").and_then(Destination::new) {
        return Some(destination);
    }
    // Other actions, such as GoToR, also have a destination, but in another file.
    let action = item.get::<Dict<'_>>("A")?;
    if &*action.get::<Name<'_>>("S")? != b"GoTo" {
        return None;
    }
    Destination::new(action.get("D")?)
}
