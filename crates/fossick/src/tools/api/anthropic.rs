//! Anthropic's Messages API. One user message has a `tool_result` for each call, with its images.

use serde_json::{Value, json};

use super::{Answer, Api, Declaration, ToolCall};
use crate::tools::images::ERROR_IS_TEXT;

pub(super) struct Anthropic;

impl Api for Anthropic {
    fn definitions(&self, tools: Vec<Declaration>) -> Vec<Value> {
        let define = |Declaration { name, description, schema, .. }| {
            json!({
                "name": name,
                "description": description,
                "input_schema": schema,
            })
        };
        tools.into_iter().map(define).collect()
    }

    fn items<'a>(&self, reply: &'a Value) -> Option<&'a Value> {
        reply.get("content")
    }

    fn call(&self, block: &Value) -> Option<ToolCall> {
        if block["type"] != "tool_use" {
            return None;
        }
        let mut call = ToolCall::from_fields(&block["id"], &block["name"], &block["input"])?;
        // Any other caller is code that the model runs.
        if block["caller"]["type"] != "direct" {
            call = call.with_extra("caller", &block["caller"]);
        }
        Some(call.with_extra("toolset_name", &block["toolset_name"]))
    }

    fn messages(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let results: Value = answers.iter().map(tool_result).collect();
        vec![json!({"role": "user", "content": results})]
    }

    fn why_no_images(&self, call: &ToolCall, is_error: bool) -> Option<&'static str> {
        if is_error {
            Some(ERROR_IS_TEXT)
        } else if call.extra("caller").is_some() {
            Some("a call from code gets only text")
        } else {
            None
        }
    }
}

fn tool_result(answer: &Answer<'_>) -> Value {
    let mut content = vec![json!({"type": "text", "text": answer.text})];
    for image in &answer.images {
        let source = json!({"type": "base64", "media_type": image.media_type, "data": image.data});
        content.push(json!({"type": "image", "source": source}));
    }
    let mut result = json!({
        "type": "tool_result",
        "tool_use_id": answer.call.id,
        "content": content,
        "is_error": answer.is_error,
    });
    if let Some(toolset) = answer.call.extra("toolset_name") {
        result["toolset_name"] = toolset.clone();
    }
    result
}
