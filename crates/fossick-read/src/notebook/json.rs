//! JSON values, in the looser dialect that Python writes and reads.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer as _, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

/// A value's unparsed JSON text, whose syntax has been checked.
#[derive(Clone, Copy)]
pub(super) struct Value<'a>(&'a str);

/// How a text that is stored as a list of strings is put together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    AsIs,
    /// Each string is a line. It gets a line end if it has none.
    AsLines,
}

impl<'a> Value<'a> {
    pub(super) fn new(json: &'a RawValue) -> Self {
        Self(json.get())
    }

    pub(super) fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub(super) fn json(self) -> &'a str {
        self.0
    }

    /// Whether both are the same place in the file.
    pub(super) fn is_same(self, other: Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }

    /// Its size in the file.
    pub(super) fn size(self) -> usize {
        self.0.len()
    }

    /// An object's key, which seldom needs a copy.
    pub(super) fn key(self) -> Cow<'a, str> {
        if self.0.contains('\\') {
            self.text(Join::AsIs).into()
        } else {
            self.0.trim_matches('"').into()
        }
    }

    /// A string, or a list of strings joined. Any other value is given as JSON.
    pub(super) fn text(self, join: Join) -> String {
        self.string_or_lines(join).unwrap_or_else(|| self.compact())
    }

    /// `None` for any value but a string or a list of strings.
    pub(super) fn string_or_lines(self, join: Join) -> Option<String> {
        let mut text = String::with_capacity(self.0.len());
        let (mut json, append) = (Deserializer::from_str(self.0), Append { text: &mut text, join });
        let result = if self.0.starts_with('[') {
            json.deserialize_seq(append)
        } else {
            append.deserialize(&mut json)
        };
        if result.is_ok() { Some(text) } else { None }
    }

    /// JSON as it is laid out in the file, with the escapes in its strings undone.
    pub(super) fn readable(self) -> String {
        edit(self.0, str::to_owned, |string| format!("\"{}\"", Value(string).text(Join::AsIs)))
    }

    /// JSON on one line.
    pub(super) fn compact(self) -> String {
        edit(self.0, |text| text.split_ascii_whitespace().collect(), str::to_owned)
    }
}

/// Python writes `NaN` and `Infinity`, which JSON does not have. This makes strings of them.
pub(super) fn quote_non_finite_numbers(json: &str) -> String {
    let quote = |text: &str| {
        let text = text.replace("NaN", "\"NaN\"").replace("Infinity", "\"Infinity\"");
        text.replace("-\"Infinity", "\"-Infinity")
    };
    edit(json, quote, str::to_owned)
}

/// Changes what lies `between` the strings of `json`, and each `string` with its quotes.
fn edit(
    mut json: &str,
    between: impl Fn(&str) -> String,
    string: impl Fn(&str) -> String,
) -> String {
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
        edited += &between(&json[..start]);
        edited += &string(&json[start..end]);
        json = &json[end..];
    }
    edited + &between(json)
}

/// Adds a string, or each of a list of them, to a text.
struct Append<'t> {
    text: &'t mut String,
    join: Join,
}

impl<'a> DeserializeSeed<'a> for Append<'_> {
    type Value = ();

    /// Reads the string as bytes, because Python allows half of a surrogate pair in a string.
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
