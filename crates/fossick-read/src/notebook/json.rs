//! The parts of nbformat 4 that are shown. The rest is passed over without being built.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::{Error, ErrorKind};

/// Far beyond what Jupyter writes, and the depth at which JSON parsers commonly give up.
const MAX_DEPTH: usize = 128;
/// An object or a key can cost a hundred times its size in the file once it is parsed.
const MAX_OBJECTS_AND_KEYS: usize = 1_000_000;

/// The forms of one output, by media type.
pub(super) type Bundle<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Option<Vec<Cell<'a>>>,
}

#[derive(Deserialize)]
pub(super) struct Cell<'a> {
    pub(super) cell_type: String,
    #[serde(default)]
    pub(super) source: Text,
    pub(super) execution_count: Option<u64>,
    #[serde(borrow)]
    pub(super) outputs: Option<Vec<Output<'a>>>,
    #[serde(borrow)]
    pub(super) attachments: Option<BTreeMap<String, Bundle<'a>>>,
}

#[derive(Deserialize)]
pub(super) struct Output<'a> {
    pub(super) output_type: String,
    #[serde(default)]
    pub(super) name: String,
    #[serde(default)]
    pub(super) text: Text,
    #[serde(default, borrow)]
    pub(super) data: Bundle<'a>,
    #[serde(default)]
    pub(super) ename: String,
    #[serde(default)]
    pub(super) evalue: String,
    #[serde(default, deserialize_with = "one_per_line")]
    pub(super) traceback: Text,
}

/// The cells, or `None` for JSON that has none, such as a notebook from before nbformat 4.
pub(super) fn parse(text: &str) -> Result<Option<Vec<Cell<'_>>>, Error> {
    check_shape(text)?;
    let notebook: Notebook<'_> = serde_json::from_str(text).map_err(corrupt)?;
    Ok(notebook.cells)
}

fn corrupt(error: serde_json::Error) -> Error {
    Error::corrupt("notebook", error)
}

fn check_shape(text: &str) -> Result<(), Error> {
    let (mut depth, mut parts, mut in_string) = (0_usize, 0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => drop(bytes.next()),
            (b'{', false) => (depth, parts) = (depth + 1, parts + 1),
            (b'[', false) => depth += 1,
            (b'}' | b']', false) => depth = depth.saturating_sub(1),
            (b':', false) => parts += 1,
            _ => continue,
        }
        if depth > MAX_DEPTH || parts > MAX_OBJECTS_AND_KEYS {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the notebook's JSON is nested over {MAX_DEPTH} deep, or has over \
                 {MAX_OBJECTS_AND_KEYS} objects and keys"
            )));
        }
    }
    Ok(())
}

/// A string, or a list of strings joined.
#[derive(Default)]
pub(super) struct Text(pub(super) String);

impl Text {
    pub(super) fn parse(value: &RawValue) -> Result<String, Error> {
        serde_json::from_str(value.get()).map(|Self(text)| text).map_err(corrupt)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Join { terminator: "" })
    }
}

fn one_per_line<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
    deserializer.deserialize_any(Join { terminator: "\n" })
}

struct Join {
    terminator: &'static str,
}

impl<'de> Visitor<'de> for Join {
    type Value = Text;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Text, E> {
        Ok(Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pieces: A) -> Result<Text, A::Error> {
        let mut text = String::new();
        while let Some(piece) = pieces.next_element::<String>()? {
            text += &piece;
            text += self.terminator;
        }
        Ok(Text(text))
    }
}
