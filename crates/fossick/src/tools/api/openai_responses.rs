//! OpenAI's Responses API. Each call gets a `function_call_output`, with its images.

use serde_json::{Value, json};

use super::{Answer, Api, Declaration, ToolCall, data_url};

pub(super) struct OpenAiResponses;

impl Api for OpenAiResponses {
    fn definitions(&self, tools: Vec<Declaration>) -> Vec<Value> {
        let define = |tool: Declaration| {
            json!({
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.schema,
                // This API is strict unless told otherwise, and would make every argument required.
                "strict": false,
            })
        };
        tools.into_iter().map(define).collect()
    }

    fn items<'a>(&self, reply: &'a Value) -> Option<&'a Value> {
        reply.get("output")
    }

    fn call(&self, item: &Value) -> Option<ToolCall> {
        // A call in Gemini's Interactions API has the same type.
        let is_gemini = item["call_id"].is_null() && !item["arguments"].is_string();
        if item["type"] != "function_call" || is_gemini {
            return None;
        }
        let call = ToolCall::from_fields(&item["call_id"], &item["name"], &item["arguments"])?;
        Some(call.with_extra("caller", &item["caller"]))
    }

    fn messages(&self, answers: &[Answer<'_>]) -> Vec<Value> {
        answers.iter().map(call_output).collect()
    }
}

fn call_output(answer: &Answer<'_>) -> Value {
    // A plain string where it will do, since some servers that copy this API take nothing else.
    let mut output = json!(answer.text);
    if !answer.images.is_empty() {
        let mut parts = vec![json!({"type": "input_text", "text": output})];
        for image in &answer.images {
            parts.push(json!({"type": "input_image", "image_url": data_url(image)}));
        }
        output = parts.into();
    }
    let mut item =
        json!({"type": "function_call_output", "call_id": answer.call.id, "output": output});
    if let Some(caller) = answer.call.extra("caller") {
        item["caller"] = caller.clone();
    }
    item
}
