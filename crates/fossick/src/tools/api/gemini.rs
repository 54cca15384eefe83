//! Gemini's `generateContent`. One user message has exactly one `functionResponse` for each call,
//! with its images inside it.

use serde_json::{Value, json};

use super::{Answer, Api, Declaration, ToolCall, has_any};

pub(super) struct Gemini;

impl Api for Gemini {
    fn definitions(&self, tools: Vec<Declaration>) -> Vec<Value> {
        // `parameters` would take only a subset of OpenAPI, with its own names for the types.
        let define = |Declaration { name, description, schema, .. }| {
            json!({
                "name": name,
                "description": description,
                "parametersJsonSchema": schema,
            })
        };
        vec![json!({"functionDeclarations": tools.into_iter().map(define).collect::<Value>()})]
    }

    fn items<'a>(&self, reply: &'a Value) -> Option<&'a Value> {
        let candidate = reply.pointer("/candidates/0").unwrap_or(reply);
        candidate.get("content").unwrap_or(candidate).get("parts")
    }

    fn call(&self, part: &Value) -> Option<ToolCall> {
        // The API takes both spellings, and Python's SDK writes the second.
        let call = match part.get("functionCall").or_else(|| part.get("function_call")) {
            Some(call) => call,
            // The SDKs also list the calls without their parts.
            None if !has_any(part, &["type", "role", "arguments"]) => part,
            None => return None,
        };
        ToolCall::from_fields(&call["id"], &call["name"], &call["args"])
    }

    fn messages(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        let parts: Value = answers.iter().map(function_response).collect();
        vec![json!({"role": "user", "parts": parts})]
    }
}

fn function_response(answer: &Answer<'_>) -> Value {
    let key = if answer.is_error { "error" } else { "output" };
    let mut response = json!({"name": answer.call.name, "response": {key: answer.text}});
    if let Some(id) = &answer.call.id {
        response["id"] = json!(id);
    }
    if !answer.images.is_empty() {
        let images = answer.images.iter();
        response["parts"] = images
            .map(|image| json!({"inlineData": {"mimeType": image.media_type, "data": image.data}}))
            .collect();
    }
    json!({"functionResponse": response})
}
