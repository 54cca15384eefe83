//! Anthropic's Messages API. One user message has a `tool_result` for each call, with its images.

use serde_json::{Value, json};

use super::{Answer, Api, Declaration, ToolCall};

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
        ToolCall::from_fields(&block["id"], &block["name"], &block["input"])
    }

    fn messages(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let results: Value = answers.iter().map(tool_result).collect();
        vec![json!({"role": "user", "content": results})]
    }
}

fn tool_result(answer: &Answer<'_>) -> Value {
    let mut content = vec![json!({"type": "text", "text": answer.text})];
    for image in &answer.images {
        let source = json!({"type": "base64", "media_type": image.media_type, "data": image.data});
        content.push(json!({"type": "image", "source": source}));
    }
    json!({
        "type": "tool_result",
        "tool_use_id": answer.call.id,
        "content": content,
        "is_error": answer.is_error,
    })
}
