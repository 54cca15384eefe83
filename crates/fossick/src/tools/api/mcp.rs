//! The Model Context Protocol. A call is a request of its own, and its answer is that request's
//! `result`.

use serde_json::{Value, json};

use super::{Answer, Api, Declaration, ToolCall, has_any};
use crate::tools::images::ERROR_IS_TEXT;
use crate::{Image, ToolResult};

pub(super) struct Mcp;

impl Api for Mcp {
    fn definitions(&self, tools: Vec<Declaration>) -> Vec<Value> {
        let define = |tool: Declaration| {
            json!({
                "name": tool.name,
                "title": tool.title,
                "description": tool.description,
                "inputSchema": tool.schema,
                // Only use_tool is not read-only, and it does whatever another server's tool does.
                "annotations": {
                    "readOnlyHint": tool.is_read_only,
                    "destructiveHint": !tool.is_read_only,
                    "idempotentHint": tool.is_read_only,
                    "openWorldHint": !tool.is_read_only,
                },
            })
        };
        tools.into_iter().map(define).collect()
    }

    fn items<'a>(&self, request: &'a Value) -> Option<&'a Value> {
        request.get("params")
    }

    fn call(&self, params: &Value) -> Option<ToolCall> {
        if has_any(params, &["type", "role", "args"]) {
            return None;
        }
        ToolCall::from_fields(&Value::Null, &params["name"], &params["arguments"])
    }

    fn messages(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let to_result = |answer: &Answer<'_>| {
            let images = answer.images.clone();
            call_result(answer.text.clone(), images, answer.is_error)
        };
        answers.iter().map(to_result).collect()
    }

    fn why_no_images(&self, _: &ToolCall, is_error: bool) -> Option<&'static str> {
        // The client may pass the result to Anthropic's API.
        if is_error { Some(ERROR_IS_TEXT) } else { None }
    }
}

impl ToolResult {
    /// Converts this into the `result` of an MCP `tools/call` request.
    pub fn into_mcp(self) -> Value {
        call_result(self.text, self.images, self.is_error)
    }
}

/// Builds the `result` of an MCP `tools/call` request. There is no `structuredContent`, since some
/// hosts would then drop the text and the images.
fn call_result(text: String, images: Vec<Image>, is_error: bool) -> Value {
    // The text and the images are set apart from `json!`, which would copy them.
    let mut content = Vec::new();
    // Models' APIs refuse a blank text block.
    if !text.trim().is_empty() {
        let mut block = json!({"type": "text"});
        block["text"] = text.into();
        content.push(block);
    }
    for image in images {
        let mut block = json!({"type": "image", "mimeType": image.media_type});
        block["data"] = image.data.into();
        content.push(block);
    }
    Value::from_iter([("content", Value::from(content)), ("isError", is_error.into())])
}
