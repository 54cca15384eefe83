//! A small tree of XML, and the ways in which office files keep values in one.

use std::str::FromStr;

/// An element. Its name has no namespace prefix.
#[derive(Default)]
pub(super) struct Element {
    pub(super) name: Box<str>,
    pub(super) attributes: Box<[(Box<str>, Box<str>)]>,
    pub(super) text: String,
    pub(super) children: Vec<Element>,
}

impl Element {
    /// An attribute with any prefix or none.
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let mut attributes = self.attributes.iter();
        attributes.find(|(key, _)| is_named(key, name)).map(|(_, value)| &**value)
    }

    pub(super) fn number<N: FromStr>(&self, attribute: &str) -> Option<N> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    /// Whether an attribute is there and true.
    pub(super) fn flag(&self, attribute: &str) -> bool {
        matches!(self.attribute(attribute), Some("1" | "true"))
    }

    /// Tells `r:id` from `id`.
    pub(super) fn prefixed_attribute(&self, name: &str) -> Option<&str> {
        let mut prefixed = self.attributes.iter().filter(|(key, _)| key.contains(':'));
        prefixed.find(|(key, _)| is_named(key, name)).map(|(_, value)| &**value)
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| &*child.name == name)
    }

    pub(super) fn children_named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| &*child.name == name)
    }

    /// A property that its presence turns on, unless its value turns it off.
    pub(super) fn switch(&self, name: &str) -> Option<bool> {
        Some(!matches!(self.child(name)?.attribute("val"), Some("0" | "false" | "off")))
    }

    /// The `val` attribute of a child, which is how properties are written.
    pub(super) fn property(&self, name: &str) -> Option<&str> {
        self.child(name)?.attribute("val")
    }

    /// The outermost descendants with this name, in order.
    pub(super) fn all(&self, name: &str) -> Vec<&Self> {
        let mut found = Vec::new();
        self.find_all(name, &mut found);
        found
    }

    fn find_all<'e>(&'e self, name: &str, found: &mut Vec<&'e Self>) {
        for child in &self.children {
            if &*child.name == name {
                found.push(child);
            } else {
                child.find_all(name, found);
            }
        }
    }
}

/// Whether `key` is `name`, with a namespace prefix or without.
fn is_named(key: &str, name: &str) -> bool {
    key.strip_suffix(name).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with(':'))
}
