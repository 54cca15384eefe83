//! A small tree of XML, and the ways in which office files keep values in one.

use std::str::FromStr;

/// An element. Its name has no namespace prefix.
#[derive(Default)]
pub(super) struct Element {
    pub(super) name: Box<str>,
    /// Keys and values, each ended by a NUL, which XML cannot hold. One string is one allocation.
    attributes: String,
    pub(super) text: String,
    pub(super) children: Vec<Element>,
}

impl Element {
    /// `attribute_bytes` is about how long its attributes are in all.
    pub(super) fn new(name: &str, attribute_bytes: usize) -> Self {
        let attributes = String::with_capacity(attribute_bytes);
        Self { name: name.into(), attributes, ..Self::default() }
    }

    pub(super) fn add_attribute(&mut self, key: &str, value: &str) {
        self.attributes.extend([key, "\0", value, "\0"]);
    }

    fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut rest = &*self.attributes;
        let mut next = move || {
            let end = rest.bytes().position(|byte| byte == 0)?;
            let piece = &rest[..end];
            rest = &rest[end + 1..];
            Some(piece)
        };
        std::iter::from_fn(move || Some((next()?, next()?)))
    }

    /// An attribute with any prefix or none.
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let mut attributes = self.attributes();
        attributes.find(|(key, _)| is_named(key, name)).map(|(_, value)| value)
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
        let mut prefixed = self.attributes().filter(|(key, _)| key.contains(':'));
        prefixed.find(|(key, _)| is_named(key, name)).map(|(_, value)| value)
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
