//! The JSON text that crosses between JavaScript and Rust.

use fossick::Error;
pub(crate) use fossick_bindings::parse;
use fossick_bindings::{Container, Language, Options, Scalar, Writer, push_node_name, write};
use serde::Serialize;

pub(crate) fn options(json: &str) -> Result<Options, Error> {
    Ok(Options::new(Language::Node, parse("options", json)?))
}

/// The serde form of `value`, with Node's names for the fields of structs.
pub(crate) fn to_string(value: &impl Serialize) -> String {
    let mut writer = JsonWriter::default();
    write(value, &mut writer).expect("every result has a JSON form");
    String::from_utf8(writer.json).expect("JSON is UTF-8")
}

#[derive(Default)]
struct JsonWriter {
    json: Vec<u8>,
    /// Whether a value was the last thing written.
    needs_comma: bool,
    /// Whether the current field is a time, which must be converted from seconds.
    in_time_field: bool,
}

impl JsonWriter {
    fn write_comma(&mut self) {
        if self.needs_comma {
            self.json.push(b',');
        }
        self.needs_comma = false;
    }
}

impl Writer for JsonWriter {
    type Error = serde_json::Error;

    fn scalar(&mut self, value: Scalar<'_>) -> serde_json::Result<()> {
        self.write_comma();
        self.needs_comma = true;
        let json = &mut self.json;
        match value {
            Scalar::Null => serde_json::to_writer(json, &()),
            Scalar::Bool(value) => serde_json::to_writer(json, &value),
            Scalar::Signed(number) => serde_json::to_writer(json, &number),
            Scalar::Unsigned(number) => serde_json::to_writer(json, &number),
            Scalar::Float(seconds) if self.in_time_field => {
                serde_json::to_writer(json, &(seconds * 1000.0))
            }
            Scalar::Float(number) => serde_json::to_writer(json, &number),
            Scalar::Text(text) => serde_json::to_writer(json, text),
            Scalar::Path(path) => serde_json::to_writer(json, &path.to_string_lossy()),
        }
    }

    fn begin(&mut self, container: Container) {
        self.write_comma();
        self.json.push(match container {
            Container::List | Container::Tuple => b'[',
            Container::Map | Container::Struct(_) => b'{',
        });
    }

    fn end(&mut self, container: Container) -> serde_json::Result<()> {
        self.json.push(match container {
            Container::List | Container::Tuple => b']',
            Container::Map | Container::Struct(_) => b'}',
        });
        self.needs_comma = true;
        self.in_time_field = false;
        Ok(())
    }

    fn key(&mut self, key: &str) -> serde_json::Result<()> {
        self.write_comma();
        serde_json::to_writer(&mut self.json, key)?;
        self.json.push(b':');
        Ok(())
    }

    fn field(&mut self, name: &'static str) {
        self.write_comma();
        self.json.push(b'"');
        self.in_time_field = push_node_name(name, &mut self.json);
        self.json.extend_from_slice(b"\":");
    }

    fn absent_field(&mut self, _: &'static str) -> serde_json::Result<()> {
        Ok(())
    }
}
