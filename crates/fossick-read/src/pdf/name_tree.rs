//! Name trees, in which a PDF lists its attachments and its named destinations.

use std::collections::{HashSet, VecDeque};

use hayro::hayro_syntax::object::{Array, Dict};

/// A real node has dozens of names, so this is enough for a million.
const MAX_NODES: usize = 1 << 15;
/// What a walk holds at most: the queue, and the set of the nodes that it has seen.
pub(super) const MAX_WALK_BYTES: usize = MAX_NODES * 256;

/// The names and values in each node of the tree that the catalog has at `/Names` and `key`.
pub(super) fn nodes<'a>(
    catalog: &Dict<'a>,
    key: &str,
) -> impl Iterator<Item = Array<'a>> + use<'a> {
    let root = catalog.get::<Dict<'a>>("Names").and_then(|names| names.get::<Dict<'a>>(key));
    let mut queue = VecDeque::from_iter(root);
    let (mut seen, mut children_left) = (HashSet::new(), MAX_NODES);
    std::iter::from_fn(move || {
        let node = queue.pop_front()?;
        let children = node.get::<Array<'a>>("Kids").unwrap_or_default();
        for child in children.filter_iter::<Dict<'a>>().take(children_left) {
            children_left -= 1;
            // The tree could be a ring.
            if seen.insert(child.data().as_ptr()) {
                queue.push_back(child);
            }
        }
        Some(node.get("Names").unwrap_or_default())
    })
}
