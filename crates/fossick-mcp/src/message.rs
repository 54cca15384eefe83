//! Parses one line from the client into a message, or into a JSON-RPC error response.

use std::fmt;

use rmcp::model::{CallToolRequest, ClientJsonRpcMessage, ErrorCode, JsonRpcRequest};
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

pub(crate) enum Parsed {
    Message(Box<ClientJsonRpcMessage>),
    /// Holds the error response to send.
    Invalid(Value),
    /// A blank line, a response or a malformed notification, none of which is answered.
    Ignored,
}

pub(crate) fn parse(line: &[u8]) -> Parsed {
    let line = without_bom(line).trim_ascii();
    if line.is_empty() {
        return Parsed::Ignored;
    }
    match serde_json::from_slice(line) {
        Ok(value) => classify(value),
        Err(error) => {
            // A request that fails only for deep nesting or half a surrogate pair still has a
            // reliable id.
            let is_json = serde_json::from_slice::<IgnoredAny>(line).is_ok();
            let id = if is_json { find_id(line) } else { Value::Null };
            invalid(&id, ErrorCode::PARSE_ERROR, &format!("Parse error: {error}"))
        }
    }
}

/// The error for a line of over `limit` bytes, which begins with `start`.
pub(crate) fn too_long(start: &[u8], limit: usize) -> Parsed {
    let message = format!("Invalid request: it is over the limit of {limit} bytes");
    invalid(&find_id(without_bom(start)), ErrorCode::INVALID_REQUEST, &message)
}

fn classify(value: Value) -> Parsed {
    let has = |key| value.get(key).is_some();
    let (is_response, is_request) = (has("result") || has("error"), has("id"));
    // We send no requests, so we expect no responses. Answering one with an error could start an
    // endless exchange of errors.
    if is_response && !has("method") {
        return Parsed::Ignored;
    }
    let id = value["id"].clone();
    let problem = if value.is_array() {
        Some("batches are not supported; send one message a line")
    } else if value["jsonrpc"] != "2.0" || !value["method"].is_string() || is_response {
        Some("expected an object with \"jsonrpc\": \"2.0\", a method and no result")
    } else if is_request && !id.is_string() && !id.is_i64() {
        Some("the id must be a string or an integer")
    } else {
        None
    };
    if let Some(problem) = problem {
        return invalid(&id, ErrorCode::INVALID_REQUEST, &format!("Invalid request: {problem}"));
    }
    // rmcp would try a dozen other kinds of request first.
    if value["method"] == "tools/call"
        && let Ok(call) = JsonRpcRequest::<CallToolRequest>::deserialize(&value)
    {
        return Parsed::Message(Box::new(ClientJsonRpcMessage::request(
            call.request.into(),
            call.id,
        )));
    }
    match serde_json::from_value(value) {
        Ok(message) => Parsed::Message(Box::new(message)),
        Err(_) if is_request => invalid(&id, ErrorCode::INVALID_PARAMS, "Invalid params"),
        Err(_) => Parsed::Ignored,
    }
}

fn invalid(id: &Value, code: ErrorCode, message: &str) -> Parsed {
    let id = if id.is_string() || id.is_number() { id } else { &Value::Null };
    Parsed::Invalid(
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
    // The parse is expected to fail, but it may reach the id first.
    let _ = serde_json::Deserializer::from_slice(json).deserialize_map(Finder(&mut id));
    id
}
