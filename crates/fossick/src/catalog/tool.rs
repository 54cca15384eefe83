//! Tools and servers, as a host hands them in and gets them back.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The text between the server's name and the tool's in a qualified name, as in `server__tool`.
pub(super) const SEPARATOR: &str = "__";

/// A tool's definition, which deserialises from an entry of MCP's `tools/list`. That needs only a
/// `name`: any other field that is missing or of the wrong type gets its default.
///
/// ```
/// let spec: fossick::ToolSpec = serde_json::from_str(
///     r#"{"name": "ping", "description": null, "inputSchema": {"type": "object"}}"#,
/// )?;
/// assert_eq!((&*spec.name, &*spec.description), ("ping", ""));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "ListedTool")]
pub struct ToolSpec {
    /// The tool's name, as its server knows it.
    pub name: String,
    /// What the tool does. Empty if its server does not say.
    pub description: String,
    /// The JSON Schema of the tool's arguments, or `{"type": "object"}` if its server gives none.
    pub input_schema: Value,
}

#[derive(Deserialize)]
#[serde(expecting = "a tool definition")]
struct ListedTool {
    name: String,
    description: Option<Value>,
    #[serde(rename = "inputSchema")]
    mcp_schema: Option<Value>,
    input_schema: Option<Value>,
}

impl From<ListedTool> for ToolSpec {
    fn from(listed: ListedTool) -> Self {
        let schema =
            listed.mcp_schema.into_iter().chain(listed.input_schema).find(Value::is_object);
        Self {
            name: listed.name,
            description: listed.description.as_ref().and_then(Value::as_str).unwrap_or("").into(),
            input_schema: schema.unwrap_or_else(|| json!({"type": "object"})),
        }
    }
}

/// A tool registered in a [`Catalog`](crate::Catalog).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CatalogTool {
    /// The name of the server that offers the tool.
    pub server: String,
    /// The tool's name, as its server knows it.
    pub name: String,
    /// The name by which a model calls the tool: `server__name`. Either half may itself hold `__`,
    /// so do not split this.
    pub qualified_name: String,
    /// The tool's whole description, even if only its start was indexed.
    pub description: String,
    /// The whole JSON Schema of the tool's arguments, even if only a part was indexed.
    pub input_schema: Value,
}

impl CatalogTool {
    pub(super) fn new(server: &str, spec: ToolSpec) -> Self {
        Self {
            server: server.to_owned(),
            qualified_name: format!("{server}{SEPARATOR}{}", spec.name),
            name: spec.name,
            description: spec.description,
            input_schema: spec.input_schema,
        }
    }

    /// The key by which tools are sorted. Two tools can share a qualified name, but then not a
    /// server too, so no two keys are equal.
    pub(super) fn sort_key(&self) -> (&str, &str) {
        (&self.qualified_name, &self.server)
    }
}

/// A server whose tools cannot be offered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnavailableServer {
    /// The server's name.
    pub server: String,
    /// Why the server is unavailable, in the host's words.
    pub reason: String,
}
