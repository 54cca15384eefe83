//! JSON as Python reads it, parsed a level at a time so that only what is shown is ever copied.
//! A value of an unexpected type counts as absent, since nbformat does not mind it either.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::{Error, ErrorKind};

/// Cells of a notebook, or outputs of a cell. A list takes 16 bytes for each.
pub(super) const MAX_ITEMS: usize = 250_000;
/// Jupyter writes about ten keys in an object. Metadata is not parsed.
const MAX_KEYS: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Value<'a>(&'a str);

#[derive(Default)]
pub(super) struct Object<'a>(pub(super) BTreeMap<String, Value<'a>>);

/// How a text that is stored as a list of strings is put together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    AsIs,
    /// Each string is a line. It gets a line end if it has none.
    AsLines,
}

impl<'a> Object<'a> {
    /// Checks the syntax of the whole text.
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        let mut json = Deserializer::from_str(text);
        let object = json.deserialize_map(Keys).map_err(explain)?;
        json.end().map_err(explain)?;
        Ok(object)
    }

    /// The first of `keys` that is there and not null.
    pub(super) fn get(&self, keys: &[&str]) -> Option<Value<'a>> {
        keys.iter().filter_map(|key| self.0.get(*key)).find(|value| value.0 != "null").copied()
    }

    /// A short value, such as a name or a number. Empty if it is absent.
    pub(super) fn word(&self, keys: &[&str]) -> String {
        self.get(keys).map(|value| value.text(Join::AsIs)).unwrap_or_default()
    }

    pub(super) fn list(&self, key: &str) -> Result<Vec<Value<'a>>, Error> {
        match self.get(&[key]) {
            Some(Value(list)) if list.starts_with('[') => {
                Deserializer::from_str(list).deserialize_seq(Items).map_err(explain)
            }
            _ => Ok(Vec::new()),
        }
    }

    pub(super) fn object(&self, key: &str) -> Result<Self, Error> {
        self.get(&[key]).map_or_else(|| Ok(Self::default()), Value::object)
    }
}

impl<'a> Value<'a> {
    /// Its size in the file.
    pub(super) fn size(self) -> usize {
        self.0.len()
    }

    pub(super) fn object(self) -> Result<Object<'a>, Error> {
        if self.0.starts_with('{') { Object::parse(self.0) } else { Ok(Object::default()) }
    }

    /// A string, or a list of strings joined. Any other value is given as JSON.
    pub(super) fn text(self, join: Join) -> String {
        let mut text = String::with_capacity(self.0.len());
        let (mut json, append) = (Deserializer::from_str(self.0), Append { text: &mut text, join });
        let result = if self.0.starts_with('[') {
            json.deserialize_seq(append)
        } else {
            append.deserialize(&mut json)
        };
        if result.is_ok() { text } else { self.compact() }
    }

    /// JSON on one line.
    pub(super) fn compact(self) -> String {
        edit_outside_strings(self.0, |text| text.split_ascii_whitespace().collect())
    }
}

/// Python writes `NaN` and `Infinity`, which JSON does not have. This makes strings of them.
pub(super) fn quote_non_finite_numbers(json: &str) -> String {
    edit_outside_strings(json, |text| {
        let text = text.replace("NaN", "\"NaN\"").replace("Infinity", "\"Infinity\"");
        text.replace("-\"Infinity", "\"-Infinity")
    })
}

fn edit_outside_strings(mut json: &str, edit: impl Fn(&str) -> String) -> String {
    let mut edited = String::with_capacity(json.len());
    while let Some(start) = json.find('"') {
        let mut end = start + 1;
        while let Some(&byte) = json.as_bytes().get(end) {
            end += if byte == b'\\' { 2 } else { 1 };
            if byte == b'"' {
                break;
            }
        }
        let end = end.min(json.len());
        edited += &edit(&json[..start]);
        edited += &json[start..end];
        json = &json[end..];
    }
    edited + &edit(json)
}

/// Types are checked before parsing, so only the two limits give an error about the data.
fn explain(error: serde_json::Error) -> Error {
    if error.is_data() { too_many() } else { Error::corrupt("notebook", error) }
}

pub(super) fn too_many() -> Error {
    ErrorKind::TooLarge.because(format_args!(
        "the notebook has over {MAX_ITEMS} items in a list, or {MAX_KEYS} keys in an object"
    ))
}

struct Keys;

impl<'a> Visitor<'a> for Keys {
    type Value = Object<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<Object<'a>, A::Error> {
        let mut object = BTreeMap::new();
        while let Some((key, value)) = entries.next_entry::<String, &RawValue>()? {
            if object.len() == MAX_KEYS {
                return Err(de::Error::custom("too many keys"));
            }
            object.insert(key, Value(value.get()));
        }
        Ok(Object(object))
    }
}

struct Items;

impl<'a> Visitor<'a> for Items {
    type Value = Vec<Value<'a>>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element::<&RawValue>()? {
            if list.len() == MAX_ITEMS {
                return Err(de::Error::custom("too many items"));
            }
            list.push(Value(item.get()));
        }
        Ok(list)
    }
}

/// Adds a string, or each of a list of them, to a text.
struct Append<'t> {
    text: &'t mut String,
    join: Join,
}

impl<'a> DeserializeSeed<'a> for Append<'_> {
    type Value = ();

    /// As bytes, because Python allows half of a surrogate pair in a string.
    fn deserialize<D: de::Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_bytes(self)
    }
}

impl<'a> Visitor<'a> for Append<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string or a list of strings")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        match str::from_utf8(bytes) {
            Ok(text) => *self.text += text,
            Err(_) => *self.text += &String::from_utf8_lossy(bytes),
        }
        if self.join == Join::AsLines && !matches!(bytes.last(), Some(b'\n' | b'\r')) {
            self.text.push('\n');
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut pieces: A) -> Result<(), A::Error> {
        while pieces.next_element_seed(Append { text: self.text, join: self.join })?.is_some() {}
        Ok(())
    }
}
