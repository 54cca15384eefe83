//! From a model's reply to the messages that go back, in each API's shape. The packages' tests
//! check the same shapes against the official SDKs.

use fossick::{Budget, ErrorKind, Format, Image, ToolCall, ToolResult};
use serde_json::{Value, json};

use crate::Project;

/// For each API, a whole response that calls glob twice, and where its message and its list are.
fn replies() -> [(Format, Value, [&'static str; 2]); 4] {
    let (a, b) = (json!({"pattern": "a"}), json!({"pattern": "b"}));
    let anthropic = json!({"role": "assistant", "content": [
        {"type": "tool_use", "id": "1", "name": "glob", "input": a},
        {"type": "server_tool_use", "id": "9", "name": "web_search", "input": {}},
        {"type": "tool_use", "id": "2", "name": "glob", "input": b},
    ]});
    let chat = json!({"choices": [{"message": {"role": "assistant", "tool_calls": [
        {"type": "function", "id": "1", "function": {"name": "glob", "arguments": a.to_string()}},
        {"type": "custom", "id": "2", "custom": {"name": "glob", "input": b.to_string()}},
    ]}}]});
    let responses = json!({"output": [
        {"type": "function_call", "id": "x", "call_id": "1", "name": "glob", "arguments": a.to_string()},
        {"type": "mcp_call", "id": "9", "name": "fetch", "arguments": "{}"},
        {"type": "function_call", "id": "y", "call_id": "2", "name": "glob", "arguments": b.to_string()},
    ]});
    let gemini = json!({"candidates": [{"content": {"role": "model", "parts": [
        {"functionCall": {"id": "1", "name": "glob", "args": a}},
        {"text": "And:"},
        {"function_call": {"id": "2", "name": "glob", "args": b}},
    ]}}]});
    [
        (Format::Anthropic, anthropic, ["", "/content"]),
        (Format::OpenAi, chat, ["/choices/0/message", "/choices/0/message/tool_calls"]),
        (Format::OpenAiResponses, responses, ["", "/output"]),
        (Format::Gemini, gemini, ["/candidates/0/content", "/candidates/0/content/parts"]),
    ]
}

fn result(id: &str, text: &str, image_types: &[&str]) -> (ToolCall, ToolResult) {
    let call = ToolCall { id: Some(id.into()), name: "read_file".into(), arguments: Value::Null };
    let image = |name| Image { media_type: format!("image/{name}"), data: "AAAA".into() };
    (call, ToolResult { images: image_types.iter().map(image).collect(), ..ToolResult::text(text) })
}

/// The messages for a result with an image, and then a failure.
fn messages(format: Format) -> Value {
    let mut results = [result("1", "one", &["png"]), result("2", "two", &[])];
    results[1].1.is_error = true;
    Project::new(&[]).tools().messages(format, &results).into()
}

#[test]
fn calls_are_found_in_a_response_a_message_a_list_or_alone() {
    let project = Project::new(&[("a", ""), ("b", "")]);
    let tools = project.tools();
    for (format, response, [message, list]) in replies() {
        let calls = format.tool_calls(&response).unwrap();
        let ids: Vec<_> = calls.iter().map(|call| call.id.as_deref().unwrap()).collect();
        assert_eq!(ids, ["1", "2"], "{format:?}");
        let in_part =
            |pointer: &str| format.tool_calls(response.pointer(pointer).unwrap()).unwrap();
        assert_eq!(in_part(message), calls);
        assert_eq!(in_part(list), calls);
        assert_eq!(in_part(&format!("{list}/0")), calls[..1]);

        let results =
            [(calls[0].clone(), ToolResult::text("a")), (calls[1].clone(), ToolResult::text("b"))];
        assert_eq!(tools.respond(format, &response).unwrap(), tools.messages(format, &results));
    }
}

#[test]
fn calls_are_found_in_a_choice_or_a_candidate() {
    let [_, chat, _, gemini] = replies();
    for ((format, response, _), pointer) in [(chat, "/choices/0"), (gemini, "/candidates/0")] {
        let calls = format.tool_calls(response.pointer(pointer).unwrap());
        assert_eq!(calls, format.tool_calls(&response));
    }
}

#[test]
fn a_reply_without_calls_needs_no_message() {
    let tools = Project::new(&[]).tools();
    for (format, ..) in replies() {
        for reply in [
            json!({"role": "assistant", "name": "Ada", "content": "Done."}),
            json!([]),
            // Gemini's content, when the model has said nothing.
            json!({}),
            json!(null),
        ] {
            assert_eq!(tools.respond(format, &reply), Ok(Vec::new()));
        }
    }
}

#[test]
fn what_is_not_that_apis_reply_is_an_error() {
    for (format, ..) in replies() {
        let others = replies().into_iter().filter(|other| other.0 != format).map(|other| other.1);
        for reply in others.chain([json!("Done.")]) {
            assert_eq!(format.tool_calls(&reply).unwrap_err().kind(), ErrorKind::InvalidArgument);
        }
    }
}

#[test]
fn anthropic_has_one_message_with_the_images_in_their_results() {
    let source = json!({"type": "base64", "media_type": "image/png", "data": "AAAA"});
    let first = json!([{"type": "text", "text": "one"}, {"type": "image", "source": source}]);
    let second = json!([{"type": "text", "text": "two"}]);
    let content = json!([
        {"type": "tool_result", "tool_use_id": "1", "content": first, "is_error": false},
        {"type": "tool_result", "tool_use_id": "2", "content": second, "is_error": true},
    ]);
    assert_eq!(messages(Format::Anthropic), json!([{"role": "user", "content": content}]));
}

#[test]
fn chat_has_the_images_after_all_the_tool_messages() {
    let expected = json!([
        {"role": "tool", "tool_call_id": "1", "content": "one"},
        {"role": "tool", "tool_call_id": "2", "content": "two"},
        {"role": "user", "content": [
            {"type": "text", "text": "[The images of the read_file call 1:]"},
            {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
        ]},
    ]);
    assert_eq!(messages(Format::OpenAi), expected);
}

#[test]
fn responses_has_the_images_in_their_outputs() {
    let expected = json!([
        {"type": "function_call_output", "call_id": "1", "output": [
            {"type": "input_text", "text": "one"},
            {"type": "input_image", "image_url": "data:image/png;base64,AAAA"},
        ]},
        {"type": "function_call_output", "call_id": "2", "output": "two"},
    ]);
    assert_eq!(messages(Format::OpenAiResponses), expected);
}

#[test]
fn gemini_has_one_part_for_each_call() {
    let images = json!([{"inlineData": {"mimeType": "image/png", "data": "AAAA"}}]);
    let parts = json!([
        {"functionResponse": {"id": "1", "name": "read_file", "response": {"output": "one"}, "parts": images}},
        {"functionResponse": {"id": "2", "name": "read_file", "response": {"error": "two"}}},
    ]);
    assert_eq!(messages(Format::Gemini), json!([{"role": "user", "parts": parts}]));

    let project = Project::new(&[("a", "")]);
    let without_id = json!([{"name": "glob", "args": {"pattern": "a"}}]);
    let answer = &project.tools().respond(Format::Gemini, &without_id).unwrap()[0]["parts"][0];
    assert_eq!(answer["functionResponse"], json!({"name": "glob", "response": {"output": "a"}}));
}

#[test]
fn mcp_has_a_result_for_each_call() {
    let image = json!({"type": "image", "data": "AAAA", "mimeType": "image/png"});
    let first = json!({"content": [{"type": "text", "text": "one"}, image], "isError": false});
    let second = json!({"content": [{"type": "text", "text": "two"}], "isError": true});
    assert_eq!(messages(Format::Mcp), json!([first, second]));
    assert_eq!(result("1", "one", &["png"]).1.into_mcp(), first);

    let request = json!({"method": "tools/call", "params": {"name": "glob"}});
    let calls = vec![ToolCall { id: None, name: "glob".into(), arguments: Value::Null }];
    assert_eq!(Format::Mcp.tool_calls(&request).unwrap(), calls);
    assert_eq!(Format::Mcp.tool_calls(&request["params"]).unwrap(), calls);
}

#[test]
fn what_an_api_would_refuse_is_left_out_with_a_remark() {
    let tools = Project::new(&[]).tools().with_budget(Budget { images: 3, ..Budget::default() });
    let results = [
        result("1", "", &["png", "svg+xml", "png"]),
        result("2", "two", &["png", "png", "png"]),
        result("3", " \n", &[]),
    ];
    let message = &tools.messages(Format::Anthropic, &results)[0];
    let texts_and_images: Vec<_> = (0..3)
        .map(|index| message["content"][index]["content"].as_array().unwrap())
        .map(|blocks| (blocks[0]["text"].as_str().unwrap(), blocks.len() - 1))
        .collect();
    let expected = [
        ("[An image is left out: the model takes no \"image/svg+xml\".]", 2),
        ("two\n[2 images left out: one turn holds at most 3. Ask again in the next turn.]", 1),
        ("[The result has no text.]", 0),
    ];
    assert_eq!(texts_and_images, expected);
}
