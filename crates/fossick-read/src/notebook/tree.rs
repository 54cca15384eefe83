//! A notebook's structure, from one pass over its JSON. Texts, images and metadata stay unparsed
//! until they are shown. Null or a string in place of a list or an object counts as empty.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::json::{Join, Value};
use crate::{Error, ErrorKind, Host};

/// The keys whose values are parsed.
const STRUCTURE_KEYS: [&str; 5] = ["worksheets", "cells", "attachments", "outputs", "data"];
/// A cell with one output has about twelve entries.
const MAX_ENTRIES: usize = 1_000_000;
/// The memory for one entry, in a vector that has room to grow.
const ENTRY_BYTES: usize = 128;
/// Memory is reserved for this many entries at a time.
const ENTRIES_PER_STEP: usize = 4096;

/// An object or a list.
#[derive(Default)]
pub(super) struct Node<'a> {
    pub(super) values: Vec<(Cow<'a, str>, Value<'a>)>,
    /// The items of a list have empty keys.
    pub(super) children: Vec<(Cow<'a, str>, Node<'a>)>,
    /// A string that stands in place of the list or the object.
    pub(super) stray_text: Box<str>,
}

impl<'a> Node<'a> {
    /// Returns the root, and how many bytes it has reserved for the tree.
    pub(super) fn parse(text: &'a str, host: &dyn Host) -> Result<(Self, usize), Error> {
        let mut counter = Counter { host, entries: 0, reserved: 0, error: None };
        let mut json = Deserializer::from_str(text);
        let root = NodeSeed { counter: &mut counter, keys_are_names: false }.deserialize(&mut json);
        match root.and_then(|root| json.end().map(|()| root)) {
            Ok(root) => Ok((root, counter.reserved)),
            Err(error) => Err(counter.error.unwrap_or_else(|| Error::corrupt("notebook", error))),
        }
    }

    /// The first of `keys` that is there and not null. If a key is repeated, its last value counts.
    pub(super) fn get(&self, keys: &[&str]) -> Option<Value<'a>> {
        let last = |key: &&str| self.values.iter().rev().find(|entry| entry.0 == *key);
        keys.iter().filter_map(last).map(|entry| entry.1).find(|value| !value.is_null())
    }

    /// A short value, such as a name or a number. Empty if it is absent.
    pub(super) fn string(&self, keys: &[&str]) -> String {
        self.get(keys).map(|value| value.text(Join::AsIs)).unwrap_or_default()
    }

    pub(super) fn child(&self, key: &str) -> Option<&Self> {
        self.children.iter().rev().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// The size of the largest value in it, at any depth.
    pub(super) fn largest_value(&self) -> usize {
        let below = self.children.iter().map(|(_, child)| child.largest_value());
        self.values.iter().map(|(_, value)| value.size()).chain(below).max().unwrap_or(0)
    }

    /// The items of the list under `key`.
    pub(super) fn items(&self, key: &str) -> impl Iterator<Item = &Self> {
        self.child(key).into_iter().flat_map(|list| &list.children).map(|entry| &entry.1)
    }
}

/// Counts entries as they are parsed, to reserve their memory and to enforce the limit.
struct Counter<'h> {
    host: &'h dyn Host,
    entries: usize,
    reserved: usize,
    /// Why parsing was ended, since the parser's own error holds only a message.
    error: Option<Error>,
}

impl Counter<'_> {
    fn add_entry<E: de::Error>(&mut self) -> Result<(), E> {
        if self.entries.is_multiple_of(ENTRIES_PER_STEP) {
            self.reserved += ENTRIES_PER_STEP * ENTRY_BYTES;
            self.error =
                self.host.check_stop().and_then(|()| self.host.reserve(self.reserved)).err();
        }
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            self.error = Some(ErrorKind::TooLarge.because(format_args!(
                "the notebook has over {MAX_ENTRIES} cells, outputs and keys"
            )));
        }
        match &self.error {
            Some(error) => Err(E::custom(error)),
            None => Ok(()),
        }
    }
}

struct NodeSeed<'c, 'h> {
    counter: &'c mut Counter<'h>,
    /// Whether the keys are file names, as in `attachments`. Every value is then parsed.
    keys_are_names: bool,
}

impl<'a> DeserializeSeed<'a> for NodeSeed<'_, '_> {
    type Value = Node<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, json: D) -> Result<Node<'a>, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for NodeSeed<'_, '_> {
    type Value = Node<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<Node<'a>, A::Error> {
        let mut node = Node::default();
        while let Some(key) = entries.next_key::<&RawValue>()? {
            self.counter.add_entry()?;
            let key = Value::new(key).key();
            if self.keys_are_names || STRUCTURE_KEYS.contains(&&*key) {
                let seed = NodeSeed { counter: self.counter, keys_are_names: key == "attachments" };
                node.children.push((key, entries.next_value_seed(seed)?));
            } else {
                node.values.push((key, Value::new(entries.next_value()?)));
            }
        }
        node.children.shrink_to_fit();
        Ok(node)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Node<'a>, A::Error> {
        let mut node = Node::default();
        while let Some(item) =
            items.next_element_seed(NodeSeed { counter: self.counter, keys_are_names: false })?
        {
            self.counter.add_entry()?;
            node.children.push((Cow::Borrowed(""), item));
        }
        node.children.shrink_to_fit();
        Ok(node)
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        Ok(Node::default())
    }

    fn visit_str<E>(self, text: &str) -> Result<Node<'a>, E> {
        Ok(Node { stray_text: text.into(), ..Node::default() })
    }
}
