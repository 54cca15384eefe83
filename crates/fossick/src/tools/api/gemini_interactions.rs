//! Gemini's Interactions API. Each `function_call` step gets a `function_result`, with its images.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Answer, Api, Declaration, ToolCall};

pub(super) struct GeminiInteractions;

impl Api for GeminiInteractions {
    fn definitions(&self, tools: Vec<Declaration>) -> Vec<Value> {
        let define = |Declaration { name, description, schema, .. }| {
            json!({
                "type": "function",
                "name": name,
                "description": description,
                "parameters": schema,
            })
        };
        tools.into_iter().map(define).collect()
    }

    fn items<'a>(&self, reply: &'a Value) -> Option<&'a Value> {
        // The SDKs before version 2 call the list `outputs`.
        reply.get("steps").or_else(|| reply.get("outputs"))
    }

    fn call(&self, step: &Value) -> Option<ToolCall> {
        // A call in OpenAI's Responses API has the same type, and a `call_id`.
        if step["type"] != "function_call" || !step["call_id"].is_null() {
            return None;
        }
        let call = ToolCall::from_fields(&step["id"], &step["name"], &step["arguments"])?;
        Some(call.with_extra("type", &step["type"]))
    }

    /// The tool calls among `steps` that have no result yet. A list of steps can also hold earlier
    /// calls, with their results.
    fn calls(&self, steps: &[Value]) -> Vec<ToolCall> {
        let (mut calls, mut answered) = (Vec::new(), HashSet::new());
        for step in steps.iter().rev() {
            if step["type"] == "function_result" {
                answered.insert(step["call_id"].as_str());
            } else if !answered.contains(&step["id"].as_str()) {
                calls.extend(self.call(step));
            }
        }
        calls.reverse();
        calls
    }

    fn messages(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        answers.iter().map(function_result).collect()
    }
}

/// Whether `call` is from Gemini's Interactions API, and not from its `generateContent`, whose
/// calls have no `type`.
pub(super) fn is_step(call: &ToolCall) -> bool {
    call.extra("type").is_some()
}

fn function_result(answer: &Answer<'_>) -> Value {
    // A plain string where it will do, since not every model takes contents in a result.
    let mut result = json!(answer.text);
    if !answer.images.is_empty() {
        let mut contents = vec![json!({"type": "text", "text": result})];
        for image in &answer.images {
            contents
                .push(json!({"type": "image", "mime_type": image.media_type, "data": image.data}));
        }
        result = contents.into();
    }
    json!({
        "type": "function_result",
        "call_id": answer.call.id,
        "name": answer.call.name,
        "result": result,
        "is_error": answer.is_error,
    })
}
