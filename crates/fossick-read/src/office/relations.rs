//! The relations of one part of an office file: the other parts and the addresses that it uses.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::element::Element;
use super::xml::Xml;
use crate::Error;

/// A part can repeat one long address without end. It may repeat this much in all.
const MAX_REPEATED_LINK_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Relations {
    by_id: BTreeMap<String, Relation>,
    link_bytes_left: Cell<usize>,
}

struct Relation {
    /// The last word of the type's URI, which the strict and transitional formats share.
    kind: String,
    target: String,
    is_external: bool,
}

impl Relations {
    /// `folder` is that of the part.
    pub(super) fn read(mut xml: Xml<'_>, folder: &str) -> Result<Self, Error> {
        let (mut by_id, mut link_bytes) = (BTreeMap::new(), MAX_REPEATED_LINK_BYTES);
        while let Some(element) = xml.next_element(|name| name == "Relationship")? {
            let attribute = |name| element.attribute(name).unwrap_or_default();
            let kind = attribute("Type").rsplit('/').next().unwrap_or_default().to_owned();
            let is_external = attribute("TargetMode") == "External" || kind == "hyperlink";
            let target = attribute("Target");
            let target = if is_external { target.to_owned() } else { resolve(folder, target) };
            link_bytes += target.len();
            by_id.insert(attribute("Id").to_owned(), Relation { kind, target, is_external });
        }
        Ok(Self { by_id, link_bytes_left: Cell::new(link_bytes) })
    }

    pub(super) fn of_type(&self, kind: &str) -> Option<&str> {
        let mut relations = self.by_id.values();
        relations.find(|relation| relation.kind == kind).map(|relation| &*relation.target)
    }

    /// The target that an attribute such as `r:id` of `element` points to.
    pub(super) fn target(&self, element: &Element, attribute: &str) -> Option<&str> {
        Some(&self.by_id.get(element.prefixed_attribute(attribute)?)?.target)
    }

    /// The outside address that `element` links to.
    pub(super) fn link(&self, element: &Element) -> Option<&str> {
        let relation = self.by_id.get(element.prefixed_attribute("id")?)?;
        if !relation.is_external {
            return None;
        }
        let Some(left) = self.link_bytes_left.get().checked_sub(relation.target.len()) else {
            return Some("address not shown");
        };
        self.link_bytes_left.set(left);
        Some(&relation.target)
    }

    /// Where a link leads: an outside address, a place in a file, or both.
    pub(super) fn link_with_place(&self, element: &Element, place: Option<&str>) -> String {
        let address = self.link(element).unwrap_or_default();
        match place {
            Some(place) if !place.is_empty() => format!("{address}#{place}"),
            _ => address.to_owned(),
        }
    }
}

pub(super) fn resolve(folder: &str, target: &str) -> String {
    let base = if target.starts_with(['/', '\\']) { "" } else { folder };
    let mut path = Vec::new();
    for step in base.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
