//! One budget for every tool's answer.

use fossick::{Budget, Catalog, Image, ToolResult, Tools};
use serde_json::json;

use crate::{Answer, DOT, Project};

/// With one tool, whose description and answer are far too long.
fn with_verbose_tool(tools: Tools) -> Tools {
    let catalog = Catalog::default();
    let listed = json!([{"name": "chart", "description": "chart ".repeat(999)}]);
    catalog.set_server("sea", serde_json::from_value(listed).unwrap());
    tools.with_catalog(catalog, |_, _, _| ToolResult {
        images: vec![Image { media_type: "image/png".into(), data: DOT.into() }; 22],
        ..ToolResult::text(format!("first {} last", "tide ".repeat(99_999)))
    })
}

#[test]
fn every_tool_stays_within_a_small_budget_and_says_how_to_go_on() {
    let project = Project::new(&[("a", &"kiwi and plum\n".repeat(300))]);
    (0..90).for_each(|index| project.write(&format!("a long name for file {index}"), ""));
    let tools =
        with_verbose_tool(project.tools()).with_budget(Budget { chars: 600, ..Budget::default() });
    for (tool, arguments, note) in [
        ("grep", json!({"pattern": "kiwi", "output_mode": "content"}), "use offset="),
        ("glob", json!({"pattern": "*"}), "use offset="),
        ("read_file", json!({"target_file": "a"}), "use offset="),
        ("search_tool", json!({"query": "chart"}), "[… cut]\n\n[total_hidden_tools: 0]"),
        ("use_tool", json!({"tool_name": "chart"}), "Ask the tool for less"),
        ("grep", json!({"pattern": "(".repeat(3000)}), "Error"),
    ] {
        let answer = Answer::from(tools.call(tool, &arguments));
        assert!(answer.says(note).text.chars().count() <= 600, "{tool}");
    }
}

#[test]
fn a_handlers_answer_is_cut_by_default_and_keeps_both_ends() {
    let project = Project::new(&[]);
    let call = |tools| with_verbose_tool(tools).call("use_tool", &json!({"tool_name": "chart"}));
    let result = call(project.tools());
    assert!(result.text.starts_with("first ") && result.text.contains(" last\n[2 images are left"));
    assert!((36_000..=39_000).contains(&result.text.len()) && result.images.len() == 20);
    let result = call(project.tools().with_budget(Budget { vision: false, ..Budget::default() }));
    assert!(result.images.is_empty() && result.text.ends_with("takes no images]"));
}

#[test]
fn a_page_ends_at_its_bytes_however_large_the_budget_is() {
    let project = Project::new(&[("a", &format!("kiwi{}\n", " ".repeat(400)).repeat(200))]);
    let arguments = json!({"pattern": "kiwi", "output_mode": "content"});
    let length = |tools: Tools| tools.call("grep", &arguments).text.len();
    assert!((4000..8000).contains(&length(project.tools().with_text_bytes(8000))));
    let large = Budget { tokens: 500_000, chars: 500_000, ..Budget::default() };
    assert!((36_000..40_000).contains(&length(project.tools().with_budget(large))));
}

#[test]
fn text_bytes_alone_may_pass_the_default_budget() {
    let project = Project::new(&[("a", &format!("kiwi{}\n", " ".repeat(400)).repeat(200))]);
    let arguments = json!({"pattern": "kiwi", "output_mode": "content"});
    let wide = project.tools().with_text_bytes(100_000);
    assert!(wide.call("grep", &arguments).text.len() > 80_000);
    assert!(wide.with_budget(Budget::default()).call("grep", &arguments).text.len() <= 39_000);
}
