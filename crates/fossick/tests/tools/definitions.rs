//! What the model is told.

use fossick::{Budget, Catalog, Engine, Format, ToolResult, Tools};
use serde_json::{Value, json};

use crate::{Answer, Project};

#[test]
fn every_example_in_a_description_runs_and_finds_something() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/examples");
    let catalog = Catalog::default();
    catalog
        .set_server("tracker", serde_json::from_value(json!([{"name": "create_issue"}])).unwrap());
    let tools = Tools::new(Engine::new(root).unwrap())
        .with_catalog(catalog, |_, input, _| ToolResult::text(input.to_string()));
    for definition in tools.definitions(Format::Mcp) {
        let examples: Vec<_> =
            definition["description"].as_str().unwrap().split('`').skip(1).step_by(2).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let answer =
                Answer::from(tools.call(definition["name"].as_str().unwrap(), &example.into()));
            let has_entry = answer.text.lines().any(|line| !line.starts_with('['));
            assert!(has_entry && answer.data.get("error").is_none(), "{example}: {}", answer.text);
        }
    }
}

#[test]
fn each_format_has_its_own_shape_around_one_schema() {
    let tools = Project::new(&[]).tools();
    let grep = |format| tools.definitions(format).swap_remove(0);
    let schema = &grep(Format::Mcp)["inputSchema"];
    assert_eq!(
        (&schema["required"], &schema["properties"]["context"]["type"]),
        (&json!(["pattern"]), &json!("integer"))
    );
    assert_eq!(grep(Format::Mcp)["annotations"]["readOnlyHint"], true);
    assert_eq!(&grep(Format::Anthropic)["input_schema"], schema);
    assert_eq!(&grep(Format::OpenAi)["function"]["parameters"], schema);
    assert_eq!(&grep(Format::OpenAiResponses)["parameters"], schema);
    assert_eq!(&grep(Format::Gemini)["functionDeclarations"][0]["parametersJsonSchema"], schema);
    assert_eq!(tools.definitions(Format::Gemini).len(), 1);
}

/// Gemini's rule for a parameter's name, which is the strictest.
fn is_portable_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

fn assert_portable(schema: &Value) {
    let keywords = schema.as_object().unwrap();
    if let Some(choices) = schema["anyOf"].as_array() {
        assert_eq!(keywords.len(), 1, "Vertex refuses anything beside anyOf: {schema}");
        return choices.iter().for_each(assert_portable);
    }
    let allowed: &[&str] = match schema["type"].as_str() {
        Some("object") => &["properties", "required", "additionalProperties"],
        Some("array") => &["items"],
        Some("string") => &["enum"],
        Some("integer" | "boolean") => &[],
        _ => panic!("it needs one type: {schema}"),
    };
    for keyword in keywords.keys().map(String::as_str) {
        assert!(
            matches!(keyword, "type" | "description") || allowed.contains(&keyword),
            "{schema}"
        );
    }
    assert_ne!(schema["additionalProperties"], false, "a host would refuse the aliases");
    if schema["type"] == "array" {
        assert_portable(&schema["items"]);
    }
    for choice in schema["enum"].as_array().into_iter().flatten() {
        assert!(choice.as_str().is_some_and(|it| !it.is_empty()), "{schema}");
    }
    for name in schema["required"].as_array().into_iter().flatten() {
        assert!(schema["properties"].get(name.as_str().unwrap()).is_some(), "{schema}");
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        assert!(is_portable_name(name), "{name}");
        assert_portable(property);
    }
}

#[test]
fn every_schema_keeps_to_what_all_the_apis_accept() {
    /// Azure's OpenAI service is reported to refuse more.
    const MAX_DESCRIPTION_CHARS: usize = 1024;
    let tools = Project::new(&[]).tools().with_subagent("Task");
    let tools = tools.with_catalog(Catalog::default(), |_, _, _| ToolResult::text(""));
    for vision in [true, false] {
        let tools = tools.clone().with_budget(Budget { vision, ..Budget::default() });
        for tool in tools.definitions(Format::Mcp) {
            assert!(is_portable_name(tool["name"].as_str().unwrap()));
            assert!(tool["description"].as_str().unwrap().chars().count() <= MAX_DESCRIPTION_CHARS);
            assert_eq!(tool["inputSchema"]["type"], "object");
            assert_portable(&tool["inputSchema"]);
        }
    }
}

#[test]
fn ripgreps_flags_do_what_the_declared_names_do() {
    let project = Project::new(&[("a", "x\nkiwi fig\ny\nKIWI\n")]);
    let text =
        |name: &str, value: &Value| project.grep(json!({"pattern": "kiwi", name: value})).text;
    let plain = text("offset", &json!(0));
    for (flag, name, value) in [
        ("-A", "after_context", json!(1)),
        ("-B", "before_context", json!(1)),
        ("-C", "context", json!(1)),
        ("-i", "ignore_case", json!(true)),
        ("-n", "line_numbers", json!(false)),
        ("-o", "only_matching", json!(true)),
        ("-v", "invert_match", json!(true)),
    ] {
        let by_flag = text(flag, &value);
        assert!(by_flag != plain && by_flag.starts_with("a\n"), "{flag}: {by_flag}");
        assert_eq!(by_flag, text(name, &value));
    }
    assert_eq!(project.call("glob", json!({"pattern": "A", "-i": true})).paths(), ["a"]);
}

#[test]
fn the_file_tools_cost_under_1800_tokens() {
    let tools = Project::new(&[]).tools().with_subagent("Task");
    let text = json!(tools.definitions(Format::Anthropic)).to_string();
    // Three bytes a token is fewer than the common tokenizers manage on this text.
    assert!(text.len() < 3 * 1800, "{} bytes", text.len());
    assert_eq!(text.matches("use Task.").count(), 2);
}

#[test]
fn a_host_that_validates_lets_the_aliases_of_required_arguments_through() {
    let catalog = Catalog::default();
    catalog.set_server("sea", serde_json::from_value(json!([{"name": "tide"}])).unwrap());
    let project = Project::new(&[("tide", "")]);
    let tools = project.tools().with_catalog(catalog, |_, _, _| ToolResult::text(""));
    let definitions = tools.definitions(Format::Mcp);
    for (tool, name, alias) in [
        ("read_file", "target_file", "file_path"),
        ("read_file", "target_file", "path"),
        ("glob", "pattern", "glob_pattern"),
        ("use_tool", "tool_name", "name"),
    ] {
        let schema = &definitions.iter().find(|it| it["name"] == tool).unwrap()["inputSchema"];
        assert_eq!(schema["required"], json!([]), "{tool}");
        assert!(schema["properties"][name].to_string().contains("Required"), "{tool}");
        assert!(!tools.call(tool, &json!({alias: "tide"})).is_error, "{tool}");
        assert_eq!(tools.call(tool, &json!({})).text, format!("Error: `{name}` is required"));
    }
    assert_eq!(definitions[0]["inputSchema"]["required"], json!(["pattern"]));
}
