//! An agent's tool loop, with a script in place of the model.
//!
//! `cargo run --example agent_loop`

use fossick::{Engine, Format, Tools};
use serde_json::{Value, json};

/// Stands in for a request to Anthropic's Messages API. It searches, reads the hit and an image in
/// one turn, and says what it was given.
fn model(_tools: &[Value], messages: &[Value]) -> Value {
    let results = &messages[messages.len() - 1]["content"];
    let call =
        |id, name, input| json!({"type": "tool_use", "id": id, "name": name, "input": input});
    let content = match messages.len() {
        1 => json!([call("a", "grep", json!({"pattern": "class App", "type": "ts"}))]),
        3 => json!([
            call("b", "read_file", json!({"target_file": results[0]["content"][0]["text"]})),
            call("c", "read_file", json!({"target_file": "logo.png"})),
        ]),
        _ => {
            let code = results[0]["content"][0]["text"].as_str().expect("the code");
            let logo = results[1]["content"][1]["source"]["media_type"].as_str().expect("an image");
            json!([{"type": "text", "text": format!("The logo is an {logo}. The code is:\n{code}")}])
        }
    };
    json!({"role": "assistant", "content": content})
}

fn main() -> Result<(), fossick::Error> {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/examples");
    let tools = Tools::new(Engine::new(root)?);
    let definitions = tools.definitions(Format::Anthropic);
    let mut messages = vec![json!({"role": "user", "content": "Show me the app and its logo."})];
    loop {
        let reply = model(&definitions, &messages);
        let answers = tools.respond(Format::Anthropic, &reply)?;
        if answers.is_empty() {
            println!("{}", reply["content"][0]["text"].as_str().unwrap_or_default());
            return Ok(());
        }
        messages.push(reply);
        messages.extend(answers);
    }
}
