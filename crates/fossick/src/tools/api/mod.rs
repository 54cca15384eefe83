//! The shapes of each model API: of a tool's definition, of a model's calls, and of their answers.
//!
//! Each API has a file of its own, which implements [`Api`].

mod anthropic;
mod gemini;
mod gemini_interactions;
mod mcp;
mod openai_chat;
mod openai_responses;
mod turn;

use fossick_search::{Error, ErrorKind};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Image;

/// A model API, such as Anthropic's. It decides the JSON shapes of definitions, calls and answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The Model Context Protocol. Only its definitions say whether a tool is read-only.
    Mcp,
    /// Anthropic's Messages API.
    Anthropic,
    /// OpenAI's Chat Completions API.
    OpenAi,
    /// OpenAI's Responses API.
    #[serde(rename = "openai_responses", alias = "openai-responses")]
    OpenAiResponses,
    /// Gemini's `generateContent`. All the definitions are in one entry of `tools`.
    ///
    /// A reply from the Interactions API is answered too, in that API's shape.
    Gemini,
    /// Gemini's Interactions API.
    #[serde(rename = "gemini_interactions", alias = "gemini-interactions")]
    GeminiInteractions,
}

/// A model's call of one tool.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    /// The call's id, which its answer must quote. MCP's calls have none, and Gemini's may have
    /// none.
    pub id: Option<String>,
    /// The tool's name.
    pub name: String,
    /// The arguments, as [`Tools::call`](super::Tools::call) takes them. OpenAI's are a string that
    /// holds JSON.
    #[serde(default)]
    pub arguments: Value,
    /// The other fields of the call that its answer depends on, such as Anthropic's `toolset_name`
    /// or OpenAI's `caller`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extra: Option<Map<String, Value>>,
}

/// What a model is told of a tool.
pub(super) struct Declaration {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) description: String,
    pub(super) schema: Value,
    pub(super) is_read_only: bool,
}

/// What a model is told of one call's result.
struct Answer<'a> {
    call: &'a ToolCall,
    is_error: bool,
    text: String,
    images: Vec<Image>,
}

trait Api {
    /// The tools' definitions, as this API takes them in a request's `tools`.
    fn definitions(&self, tools: Vec<Declaration>) -> Vec<Value>;

    /// The part of a whole response, or of its message, that lists the calls.
    fn items<'a>(&self, reply: &'a Value) -> Option<&'a Value>;

    /// Parses one item of a reply as a tool call. `None` if it is something else, such as text.
    fn call(&self, item: &Value) -> Option<ToolCall>;

    /// The calls among `items` that need an answer.
    fn calls(&self, items: &[Value]) -> Vec<ToolCall> {
        items.iter().filter_map(|item| self.call(item)).collect()
    }

    /// The messages that answer all the calls of one turn. There is at least one call.
    fn messages(&self, answers: &[Answer<'_>]) -> Vec<Value>;

    /// Why the API would refuse the whole request if this answer had an image, if it would.
    fn why_no_images(&self, _call: &ToolCall, _is_error: bool) -> Option<&'static str> {
        None
    }
}

impl Format {
    const ALL: [Self; 6] = [
        Self::Mcp,
        Self::Anthropic,
        Self::OpenAi,
        Self::OpenAiResponses,
        Self::Gemini,
        Self::GeminiInteractions,
    ];

    /// The tool calls in a model's reply, in order.
    ///
    /// `reply` is the API's whole response, a choice or a candidate, its message, a list of its
    /// blocks or calls, or one call. For MCP, it is a `tools/call` request or its `params`. A reply
    /// whose calls are in another API's shape is an error.
    pub fn tool_calls(self, reply: &Value) -> Result<Vec<ToolCall>, Error> {
        let invalid = |message: String| Err(Error::new(ErrorKind::InvalidArgument, message));
        // The SDKs give null for a list of no calls.
        if !matches!(reply, Value::Null | Value::Array(_) | Value::Object(_)) {
            return invalid("reply: it must be a response, a message, or a list of calls".into());
        }
        let mut calls = self.find_calls(reply);
        if calls.is_empty() && self == Self::Gemini {
            calls = Self::GeminiInteractions.find_calls(reply);
        }
        // Otherwise the mistake would look like the end of the model's work.
        if calls.is_empty()
            && let Some(other) = Self::ALL.iter().find(|it| !it.find_calls(reply).is_empty())
        {
            let (ours, theirs) = (serde_json::json!(self), serde_json::json!(other));
            return invalid(format!("reply: its calls are in the format {theirs}, not {ours}"));
        }
        Ok(calls)
    }

    fn find_calls(self, reply: &Value) -> Vec<ToolCall> {
        let api = self.api();
        match api.items(reply).unwrap_or(reply) {
            Value::Array(items) => api.calls(items),
            item => api.call(item).into_iter().collect(),
        }
    }

    pub(super) fn definitions(self, tools: Vec<Declaration>) -> Vec<Value> {
        self.api().definitions(tools)
    }

    fn api(self) -> &'static dyn Api {
        match self {
            Self::Mcp => &mcp::Mcp,
            Self::Anthropic => &anthropic::Anthropic,
            Self::OpenAi => &openai_chat::OpenAiChat,
            Self::OpenAiResponses => &openai_responses::OpenAiResponses,
            Self::Gemini => &gemini::Gemini,
            Self::GeminiInteractions => &gemini_interactions::GeminiInteractions,
        }
    }

    /// The API that `call` came from.
    fn api_of(self, call: &ToolCall) -> &'static dyn Api {
        if self == Self::Gemini && gemini_interactions::is_step(call) {
            return Self::GeminiInteractions.api();
        }
        self.api()
    }
}

impl ToolCall {
    /// Makes a call of an API's three fields for it. `None` if `name` is not a string.
    fn from_fields(id: &Value, name: &Value, arguments: &Value) -> Option<Self> {
        let (id, name) = (id.as_str().map(str::to_owned), name.as_str()?.to_owned());
        Some(Self { id, name, arguments: arguments.clone(), extra: None })
    }

    /// Keeps `value` for the answer, unless it is null.
    fn with_extra(mut self, key: &str, value: &Value) -> Self {
        if !value.is_null() {
            self.extra.get_or_insert_default().insert(key.to_owned(), value.clone());
        }
        self
    }

    fn extra(&self, key: &str) -> Option<&Value> {
        self.extra.as_ref()?.get(key)
    }
}

/// Whether `item` has any of `keys`. That tells one API's bare call from another's calls and
/// messages, which can have a `name` too.
fn has_any(item: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|key| item.get(key).is_some())
}

/// An image as OpenAI's two APIs take it.
fn data_url(image: &Image) -> String {
    format!("data:{};base64,{}", image.media_type, image.data)
}
