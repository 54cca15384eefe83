//! A tool is the type that parses its arguments. Its schema is derived from that type.

use fossick_search::Error;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{CallOptions, ToolResult, Tools, arguments};

/// The shape of a tool's definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An entry of MCP's `tools/list`. Only this shape has a place for the read-only mark.
    Mcp,
    /// An entry of `tools` in Anthropic's Messages API.
    Anthropic,
    /// An entry of `tools` in OpenAI's Chat Completions API.
    OpenAi,
    /// An entry of `tools` in OpenAI's Responses API.
    OpenAiResponses,
}

pub(super) trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    const TITLE: &'static str;
    const DESCRIPTION: &'static str;
    /// Other agents' names for the arguments, each with ours.
    const ALIASES: &'static [(&'static str, &'static str)];
    const IS_READ_ONLY: bool = true;

    /// Fits the definition to what the host has set.
    fn adapt(_tools: &Tools, _description: &mut String, _schema: &mut Value) {}

    fn run(self, tools: &Tools, options: &CallOptions) -> Result<ToolResult, Error>;
}

pub(super) struct Entry {
    pub(super) name: &'static str,
    title: &'static str,
    description: &'static str,
    is_read_only: bool,
    schema: fn() -> Value,
    adapt: fn(&Tools, &mut String, &mut Value),
    pub(super) call: fn(&Tools, &Value, &CallOptions) -> Result<ToolResult, Error>,
}

pub(super) const fn entry<T: Tool>() -> Entry {
    Entry {
        name: T::NAME,
        title: T::TITLE,
        description: T::DESCRIPTION,
        is_read_only: T::IS_READ_ONLY,
        schema: schema::<T>,
        adapt: T::adapt,
        call: |tools, given, options| {
            arguments::parse::<T>(given, &schema::<T>(), T::ALIASES)?.run(tools, options)
        },
    }
}

impl Entry {
    pub(super) fn definition(&self, tools: &Tools, format: Format) -> Value {
        let (name, mut schema) = (self.name, (self.schema)());
        let mut description = self.description.to_owned();
        (self.adapt)(tools, &mut description, &mut schema);
        if let Some(subagent) =
            tools.subagent.as_ref().filter(|_| self.title == super::result::SEARCH)
        {
            description += &format!(" For an open-ended search of many rounds, use {subagent}.");
        }
        match format {
            Format::Mcp => json!({
                "name": name,
                "title": self.title,
                "description": description,
                "inputSchema": schema,
                "annotations": {"readOnlyHint": self.is_read_only},
            }),
            Format::Anthropic => {
                json!({"name": name, "description": description, "input_schema": schema})
            }
            Format::OpenAi => json!({
                "type": "function",
                "function": {"name": name, "description": description, "parameters": schema},
            }),
            // That API is strict unless told otherwise, and would make every argument required.
            Format::OpenAiResponses => json!({
                "type": "function",
                "name": name,
                "description": description,
                "parameters": schema,
                "strict": false,
            }),
        }
    }
}

/// The schema of `T`, without what would only cost a model tokens.
fn schema<T: JsonSchema>() -> Value {
    let settings =
        SchemaSettings::default().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    let mut schema = schema.to_value();
    let properties =
        schema["properties"].as_object_mut().into_iter().flat_map(|it| it.values_mut());
    for property in properties.filter_map(Value::as_object_mut) {
        property.retain(|key, _| !matches!(&**key, "default" | "format" | "minimum"));
        // An optional argument is left out, not set to null.
        if let Some(Value::Array(members)) = property.get_mut("enum") {
            members.retain(|member| !member.is_null());
        }
        if let Some(kind) = property.get("type").and_then(|kinds| kinds.get(0)).cloned() {
            property["type"] = kind;
        }
    }
    schema
}
