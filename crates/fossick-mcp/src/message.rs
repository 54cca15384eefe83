//! Parses one line from the client into messages, or into a JSON-RPC error response.

use std::fmt;

use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientNotification, ErrorCode, JsonRpcMessage,
    JsonRpcRequest, RequestId,
};
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::version::Version;

/// Far more than a model asks for in one turn. A batch's responses are all held until the last.
const MAX_BATCH_MESSAGES: usize = 1000;

pub(crate) enum Line {
    One(Parsed),
    Batch(Vec<Parsed>),
}

pub(crate) enum Parsed {
    Message(Box<ClientJsonRpcMessage>),
    Invalid(Invalid),
    /// A blank line, a response or a malformed notification, none of which is answered.
    Ignored,
}

/// What is wrong with a request.
pub(crate) struct Invalid {
    /// `Null` if it could not be read.
    id: Value,
    code: ErrorCode,
    message: String,
}

impl Invalid {
    pub(crate) fn request(id: &Value, problem: &str) -> Self {
        Self::new(id, ErrorCode::INVALID_REQUEST, format!("Invalid request: {problem}"))
    }

    fn new(id: &Value, code: ErrorCode, message: String) -> Self {
        let id = if id.is_string() || id.is_number() { id.clone() } else { Value::Null };
        Self { id, code, message }
    }

    pub(crate) fn into_response(self, version: Option<&Version>) -> String {
        let error = json!({"code": self.code, "message": self.message});
        if self.id.is_null() && version.is_some_and(Version::omits_unknown_id) {
            return json!({"jsonrpc": "2.0", "error": error}).to_string();
        }
        json!({"jsonrpc": "2.0", "id": self.id, "error": error}).to_string()
    }
}

/// `version` is the session's, once it has one.
pub(crate) fn parse(line: &[u8], version: Option<&Version>) -> Line {
    let line = without_bom(line).trim_ascii();
    if line.is_empty() {
        return Line::One(Parsed::Ignored);
    }
    match serde_json::from_slice(line) {
        Ok(Value::Array(values)) => classify_batch(values, version),
        Ok(value) => Line::One(classify(value)),
        Err(error) => {
            // A request that fails only for deep nesting or half a surrogate pair still has a
            // reliable id.
            let is_json = serde_json::from_slice::<IgnoredAny>(line).is_ok();
            let id = if is_json { find_id(line) } else { Value::Null };
            let message = format!("Parse error: {error}");
            Line::One(Parsed::Invalid(Invalid::new(&id, ErrorCode::PARSE_ERROR, message)))
        }
    }
}

/// The error for a line of over `limit` bytes, which begins with `start`.
pub(crate) fn too_long(start: &[u8], limit: usize) -> Line {
    let problem = format!("it is over the limit of {limit} bytes");
    Line::One(invalid_request(&find_id(without_bom(start)), &problem))
}

/// The request that `message` cancels, if it cancels one.
pub(crate) fn cancelled_id(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    if let JsonRpcMessage::Notification(it) = message
        && let ClientNotification::CancelledNotification(cancelled) = &it.notification
    {
        return cancelled.params.request_id.as_ref();
    }
    None
}

fn classify_batch(values: Vec<Value>, version: Option<&Version>) -> Line {
    let refuse = |problem| Line::One(invalid_request(&Value::Null, problem));
    if !version.is_some_and(Version::has_batches) {
        return refuse("only protocol version 2025-03-26 has batches; send one message a line");
    }
    if !(1..=MAX_BATCH_MESSAGES).contains(&values.len()) {
        return refuse(&format!("a batch must have from 1 to {MAX_BATCH_MESSAGES} messages"));
    }
    let classify_member = |value: Value| {
        if value["method"] == "initialize" {
            return invalid_request(&value["id"], "initialize cannot be in a batch");
        }
        classify(value)
    };
    Line::Batch(values.into_iter().map(classify_member).collect())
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
    let problem = if value["jsonrpc"] != "2.0" || !value["method"].is_string() || is_response {
        Some("expected an object with \"jsonrpc\": \"2.0\", a method and no result")
    } else if is_request && !id.is_string() && !id.is_i64() {
        Some("the id must be a string or an integer")
    } else {
        None
    };
    if let Some(problem) = problem {
        return invalid_request(&id, problem);
    }
    // rmcp would try a dozen other kinds of request first, which adds up to a tenth to a read.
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
        Err(_) if is_request => {
            Parsed::Invalid(Invalid::new(&id, ErrorCode::INVALID_PARAMS, "Invalid params".into()))
        }
        Err(_) => Parsed::Ignored,
    }
}

fn invalid_request(id: &Value, problem: &str) -> Parsed {
    Parsed::Invalid(Invalid::request(id, problem))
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
