//! OpenAI's Chat Completions API. A tool message holds only text, and nothing may come between the
//! tool messages of a turn. So all the images follow them, in one user message.

use serde_json::{Value, json};

use super::{Answer, Api, Declaration, ToolCall, data_url};

pub(super) struct OpenAiChat;

impl Api for OpenAiChat {
    fn definitions(&self, tools: Vec<Declaration>) -> Vec<Value> {
        let define = |Declaration { name, description, schema, .. }| {
            let function = json!({"name": name, "description": description, "parameters": schema});
            json!({"type": "function", "function": function})
        };
        tools.into_iter().map(define).collect()
    }

    fn items<'a>(&self, reply: &'a Value) -> Option<&'a Value> {
        let choice = reply.pointer("/choices/0").unwrap_or(reply);
        choice.get("message").unwrap_or(choice).get("tool_calls")
    }

    fn call(&self, call: &Value) -> Option<ToolCall> {
        // A host's custom tool takes plain text. Its call needs an answer like any other.
        if call["type"] == "custom" {
            let custom = &call["custom"];
            return ToolCall::from_fields(&call["id"], &custom["name"], &custom["input"]);
        }
        let function = &call["function"];
        ToolCall::from_fields(&call["id"], &function["name"], &function["arguments"])
    }

    fn messages(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let (mut messages, mut images) = (Vec::new(), Vec::new());
        for Answer { call, text, images: own_images, .. } in answers {
            messages.push(json!({"role": "tool", "tool_call_id": call.id, "content": text}));
            if !own_images.is_empty() {
                let id = call.id.as_deref().unwrap_or_default();
                let heading = format!("[The images of the {} call {id}:]", call.name);
                images.push(json!({"type": "text", "text": heading}));
            }
            for image in own_images {
                images.push(json!({"type": "image_url", "image_url": {"url": data_url(image)}}));
            }
        }
        if !images.is_empty() {
            messages.push(json!({"role": "user", "content": images}));
        }
        messages
    }
}
