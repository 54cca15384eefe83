//! What the model is told.

use fossick::{Catalog, Engine, Format, ToolResult, Tools};
use serde_json::json;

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
        (&schema["required"], &schema["properties"]["-A"]["type"]),
        (&json!(["pattern"]), &json!("integer"))
    );
    assert_eq!(grep(Format::Mcp)["annotations"]["readOnlyHint"], true);
    assert_eq!(&grep(Format::Anthropic)["input_schema"], schema);
    assert_eq!(&grep(Format::OpenAi)["function"]["parameters"], schema);
    assert_eq!(&grep(Format::OpenAiResponses)["parameters"], schema);
}

#[test]
fn the_file_tools_cost_under_1800_tokens() {
    let tools = Project::new(&[]).tools().with_subagent("Task");
    let text = json!(tools.definitions(Format::Anthropic)).to_string();
    // Three bytes a token is fewer than the common tokenizers manage on this text.
    assert!(text.len() < 3 * 1800, "{} bytes", text.len());
    assert_eq!(text.matches("use Task.").count(), 2);
}
