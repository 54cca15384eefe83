//! Optional content: the layers that are off when the file is opened.

use std::collections::HashSet;

use hayro::hayro_syntax::object::{Array, Dict, MaybeRef, Name, ObjRef, Object};

#[derive(Default)]
pub(super) struct Layers {
    off: HashSet<ObjRef>,
}

impl Layers {
    pub(super) fn new(catalog: &Dict<'_>) -> Self {
        let all = catalog.get::<Dict<'_>>("OCProperties").unwrap_or_default();
        let defaults = all.get::<Dict<'_>>("D").unwrap_or_default();
        let mut off = HashSet::new();
        if defaults.get::<Name<'_>>("BaseState").as_deref() == Some(b"OFF") {
            off.extend(references(&all, "OCGs"));
        }
        for layer in references(&defaults, "ON") {
            off.remove(&layer);
        }
        off.extend(references(&defaults, "OFF"));
        Self { off }
    }

    pub(super) fn are_all_on(&self) -> bool {
        self.off.is_empty()
    }

    /// Whether the layer, or the rule over several layers, that `holder` has at `key` is off.
    pub(super) fn hides(&self, holder: &Dict<'_>, key: &[u8]) -> bool {
        if self.are_all_on() {
            return false;
        }
        let rule = holder.get::<Dict<'_>>(key).unwrap_or_default();
        if rule.get::<Name<'_>>("Type").as_deref() != Some(b"OCMD") {
            return holder.get_ref(key).is_some_and(|layer| self.off.contains(&layer));
        }
        let layers = references(&rule, "OCGs");
        let off = layers.iter().filter(|layer| self.off.contains(layer)).count();
        match rule.get::<Name<'_>>("P").as_deref() {
            _ if layers.is_empty() => false,
            Some(b"AllOn") => off > 0,
            Some(b"AnyOff") => off == 0,
            Some(b"AllOff") => off < layers.len(),
            _ => off == layers.len(),
        }
    }
}

/// An array of references, or a single one.
fn references(dict: &Dict<'_>, key: &str) -> Vec<ObjRef> {
    match dict.get::<Array<'_>>(key) {
        Some(array) => {
            array.raw_iter().filter_map(|it: MaybeRef<Object<'_>>| it.as_obj_ref()).collect()
        }
        None => dict.get_ref(key).into_iter().collect(),
    }
}
