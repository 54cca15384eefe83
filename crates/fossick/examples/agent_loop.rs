//! An agent's tool loop, with a script in place of the model.
//!
//! `cargo run --example agent_loop`

use fossick::{Engine, Format, Tools};
use serde_json::{Value, json};

/// Stands in for a request to Anthropic's Messages API: it searches, reads the hit, and answers.
fn model(_tools: &[Value], messages: &[Value]) -> Value {
    let last = messages.last().and_then(|it| it["content"][0]["content"][0]["text"].as_str());
    let call = |name, input| json!({"type": "tool_use", "id": messages.len().to_string(), "name": name, "input": input});
    match messages.len() {
        1 => call("grep", json!({"pattern": "^pub struct Tools", "type": "rust"})),
        3 => call(
            "read_file",
            json!({"target_file": last.and_then(|it| it.lines().next()), "limit": 1}),
        ),
        _ => {
            json!({"type": "text", "text": format!("Its file begins: {}", last.unwrap_or_default())})
        }
    }
}

fn main() -> Result<(), fossick::Error> {
    let tools = Tools::new(Engine::new(env!("CARGO_MANIFEST_DIR"))?);
    let definitions = tools.definitions(Format::Anthropic);
    let mut messages = vec![json!({"role": "user", "content": "Where is Tools defined?"})];
    loop {
        let block = model(&definitions, &messages);
        let Some(name) = block["name"].as_str() else {
            println!("{}", block["text"].as_str().unwrap_or_default());
            return Ok(());
        };
        let result = tools.call(name, &block["input"]);
        println!("{}({})\n{}\n", result.title(), block["input"], result.verbose_summary());

        let mut content = vec![json!({"type": "text", "text": result.text})];
        content.extend(result.images.iter().map(|image| {
            let source =
                json!({"type": "base64", "media_type": image.media_type, "data": image.data});
            json!({"type": "image", "source": source})
        }));
        let answer = json!({"type": "tool_result", "tool_use_id": block["id"], "content": content, "is_error": result.is_error});
        messages.push(json!({"role": "assistant", "content": [block]}));
        messages.push(json!({"role": "user", "content": [answer]}));
    }
}
