//! One line from the client becomes a message, or the JSON-RPC error that it has earned.

use std::fmt;

use rmcp::model::{ClientJsonRpcMessage, ErrorCode};
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};

pub(super) enum Parsed {
    Message(Box<ClientJsonRpcMessage>),
    /// An error response, to send as it is.
    Refusal(Value),
    /// Neither of use, nor owed an answer.
    Nothing,
}

pub(super) fn parse(line: &[u8]) -> Parsed {
    let line = without_bom(line).trim_ascii();
    if line.is_empty() {
        return Parsed::Nothing;
    }
    match serde_json::from_slice(line) {
        Ok(value) => classify(value),
        Err(error) => {
            // Deep nesting or half a surrogate pair spoils a request that still has a sure id.
            let is_json = serde_json::from_slice::<IgnoredAny>(line).is_ok();
            let id = if is_json { find_id(line) } else { Value::Null };
            refuse(&id, ErrorCode::PARSE_ERROR, &format!("Parse error: {error}"))
        }
    }
}

/// Refuses the line that begins with `start`.
pub(super) fn too_long(start: &[u8], limit: usize) -> Parsed {
    let message = format!("Invalid request: it is over the limit of {limit} bytes");
    refuse(&find_id(without_bom(start)), ErrorCode::INVALID_REQUEST, &message)
}

fn classify(value: Value) -> Parsed {
    let has = |key| value.get(key).is_some();
    let (is_response, is_request) = (has("result") || has("error"), has("id"));
    // We ask nothing of the client, and two peers that refused each other's errors would not stop.
    if is_response && !has("method") {
        return Parsed::Nothing;
    }
    let id = value["id"].clone();
    let fault = if value.is_array() {
        Some("batches are not supported; send one message a line")
    } else if value["jsonrpc"] != "2.0" || !value["method"].is_string() || is_response {
        Some("expected an object with \"jsonrpc\": \"2.0\", a method and no result")
    } else if is_request && !id.is_string() && !id.is_i64() {
        Some("the id must be a string or an integer")
    } else {
        None
    };
    if let Some(fault) = fault {
        return refuse(&id, ErrorCode::INVALID_REQUEST, &format!("Invalid request: {fault}"));
    }
    match serde_json::from_value(value) {
        Ok(message) => Parsed::Message(Box::new(message)),
        Err(_) if is_request => refuse(&id, ErrorCode::INVALID_PARAMS, "Invalid params"),
        Err(_) => Parsed::Nothing,
    }
}

fn refuse(id: &Value, code: ErrorCode, message: &str) -> Parsed {
    let id = Some(id).filter(|id| id.is_string() || id.is_number());
    Parsed::Refusal(
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}),
    )
}

fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// The id in an object that may be cut short, so that its sender is not left waiting.
fn find_id(json: &[u8]) -> Value {
    struct Finder<'a>(&'a mut Value);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
            while let Some(key) = map.next_key::<String>()? {
                if key == "id" {
                    *self.0 = map.next_value()?;
                } else {
                    map.next_value::<IgnoredAny>()?;
                }
            }
            Ok(())
        }
    }

    let mut id = Value::Null;
    // What follows the id is expected to be at fault.
    let _ = serde_json::Deserializer::from_slice(json).deserialize_map(Finder(&mut id));
    id
}
