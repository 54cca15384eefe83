//! From a model's reply to the messages that go back, in each API's shape. The packages' tests
//! check the same shapes against the official SDKs.

use fossick::{Budget, ErrorKind, Format, Image, ToolCall, ToolResult};
use serde_json::{Value, json};

use crate::{DOT, Project};

/// For each API, a whole response that calls glob twice, and where its message and its list are.
fn replies() -> [(Format, Value, [&'static str; 2]); 5] {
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
    let interaction = json!({"status": "requires_action", "steps": [
        {"type": "function_call", "id": "1", "name": "glob", "arguments": a},
        {"type": "function_call", "id": "0", "name": "glob", "arguments": a},
        {"type": "function_result", "call_id": "0", "result": "answered already"},
        {"type": "mcp_server_tool_call", "id": "9", "name": "fetch", "arguments": {}},
        {"type": "function_call", "id": "2", "name": "glob", "arguments": b},
    ]});
    [
        (Format::Anthropic, anthropic, ["", "/content"]),
        (Format::OpenAi, chat, ["/choices/0/message", "/choices/0/message/tool_calls"]),
        (Format::OpenAiResponses, responses, ["", "/output"]),
        (Format::Gemini, gemini, ["/candidates/0/content", "/candidates/0/content/parts"]),
        (Format::GeminiInteractions, interaction, ["", "/steps"]),
    ]
}

fn result(id: &str, text: &str, image_types: &[&str]) -> (ToolCall, ToolResult) {
    let call = ToolCall { id: Some(id.into()), name: "read_file".into(), ..ToolCall::default() };
    let image = |name| Image { media_type: format!("image/{name}"), data: DOT.into() };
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
    let [_, chat, _, gemini, _] = replies();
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
        let others = replies().into_iter().filter(|other| other.0 != format);
        let answered = (Format::Gemini, Format::GeminiInteractions);
        let others = others.filter(|other| (format, other.0) != answered).map(|other| other.1);
        for reply in others.chain([json!("Done.")]) {
            assert_eq!(format.tool_calls(&reply).unwrap_err().kind(), ErrorKind::InvalidArgument);
        }
    }
}

#[test]
fn anthropic_has_one_message_with_the_images_in_their_results() {
    let source = json!({"type": "base64", "media_type": "image/png", "data": DOT});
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
            {"type": "image_url", "image_url": {"url": format!("data:image/png;base64,{DOT}")}},
        ]},
    ]);
    assert_eq!(messages(Format::OpenAi), expected);
}

#[test]
fn responses_has_the_images_in_their_outputs() {
    let expected = json!([
        {"type": "function_call_output", "call_id": "1", "output": [
            {"type": "input_text", "text": "one"},
            {"type": "input_image", "image_url": format!("data:image/png;base64,{DOT}")},
        ]},
        {"type": "function_call_output", "call_id": "2", "output": "two"},
    ]);
    assert_eq!(messages(Format::OpenAiResponses), expected);
}

#[test]
fn gemini_has_one_part_for_each_call() {
    let images = json!([{"inlineData": {"mimeType": "image/png", "data": DOT}}]);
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
    let image = json!({"type": "image", "data": DOT, "mimeType": "image/png"});
    let first = json!({"content": [{"type": "text", "text": "one"}, image], "isError": false});
    let second = json!({"content": [{"type": "text", "text": "two"}], "isError": true});
    assert_eq!(messages(Format::Mcp), json!([first, second]));
    assert_eq!(result("1", "one", &["png"]).1.into_mcp(), first);

    let request = json!({"method": "tools/call", "params": {"name": "glob"}});
    let calls = vec![ToolCall { name: "glob".into(), ..ToolCall::default() }];
    assert_eq!(Format::Mcp.tool_calls(&request).unwrap(), calls);
    assert_eq!(Format::Mcp.tool_calls(&request["params"]).unwrap(), calls);
}

#[test]
fn a_turn_has_only_so_many_images_and_no_blank_text() {
    let tools = Project::new(&[]).tools().with_budget(Budget { images: 3, ..Budget::default() });
    let results = [
        result("1", "", &["png", "png"]),
        result("2", "two", &["png", "png", "png"]),
        result("3", " \n", &[]),
    ];
    let message = &tools.messages(Format::Anthropic, &results)[0];
    let texts_and_images: Vec<_> = (0..3)
        .map(|index| message["content"][index]["content"].as_array().unwrap())
        .map(|blocks| (blocks[0]["text"].as_str().unwrap(), blocks.len() - 1))
        .collect();
    let limit = "one turn holds at most 3, in 8000000 bytes";
    let expected = [
        ("[The result has no text.]", 2),
        (&*format!("two\n[2 images are left out: {limit}. Ask again in the next turn.]"), 1),
        ("[The result has no text.]", 0),
    ];
    assert_eq!(texts_and_images, expected);
}

#[test]
fn an_interaction_has_a_result_for_each_call_under_either_of_geminis_formats() {
    let image = json!({"type": "image", "mime_type": "image/png", "data": DOT});
    let step = |id: &str, result: Value, is_error: bool| {
        json!({
            "type": "function_result", "call_id": id, "name": "read_file",
            "result": result, "is_error": is_error,
        })
    };
    let first = step("1", json!([{"type": "text", "text": "one"}, image]), false);
    assert_eq!(messages(Format::GeminiInteractions), json!([first, step("2", json!("two"), true)]));

    let (tools, [.., (format, reply, _)]) = (Project::new(&[]).tools(), replies());
    let answers = tools.respond(format, &reply).unwrap();
    assert_eq!(answers.len(), 2);
    assert_eq!(tools.respond(Format::Gemini, &reply).unwrap(), answers);
    assert_eq!(tools.respond(format, &json!({"outputs": reply["steps"]})).unwrap(), answers);
}

#[test]
fn an_error_has_no_image_where_anthropic_may_be_given_it() {
    let (tools, mut failure) = (Project::new(&[]).tools(), [result("1", "no tide", &["png"])]);
    failure[0].1.is_error = true;
    let sent = |format| json!(tools.messages(format, &failure)).to_string();
    for sent in [sent(Format::Anthropic), sent(Format::Mcp)] {
        assert!(!sent.contains(DOT) && sent.contains("An image is left out: an error"), "{sent}");
    }
    assert!(sent(Format::OpenAiResponses).contains(DOT));
    let fitted = tools.fit(failure[0].1.clone());
    assert!(fitted.images.is_empty() && fitted.text.starts_with("no tide\n[An image is left out"));
}

#[test]
fn anthropic_takes_no_image_for_a_call_from_code() {
    let tools = Project::new(&[]).tools();
    for (caller, has_image) in [("direct", true), ("code_execution_20260120", false)] {
        let block = json!({"type": "tool_use", "id": "1", "name": "t", "caller": {"type": caller}});
        let call = Format::Anthropic.tool_calls(&block).unwrap().remove(0);
        let sent = json!(tools.messages(Format::Anthropic, &[(call, result("", "", &["png"]).1)]));
        assert_eq!(sent.to_string().contains(DOT), has_image);
        assert_eq!(sent[0]["content"][0].get("caller"), None);
    }
}

#[test]
fn an_answer_repeats_its_calls_toolset_or_caller() {
    let tools = Project::new(&[]).tools();
    for toolset in [json!("files"), Value::Null] {
        let block = json!({"type": "tool_use", "id": "1", "name": "glob", "toolset_name": toolset});
        let result = &tools.respond(Format::Anthropic, &block).unwrap()[0]["content"][0];
        assert_eq!(result.get("toolset_name"), Some(&toolset).filter(|it| !it.is_null()));
    }
    let caller = json!({"type": "program", "caller_id": "9"});
    let item = json!({"type": "function_call", "call_id": "1", "name": "glob", "caller": caller});
    assert_eq!(tools.respond(Format::OpenAiResponses, &item).unwrap()[0]["caller"], caller);
}
