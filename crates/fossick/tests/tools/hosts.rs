//! Under the default budget, no host cuts an answer.

use fossick::{Budget, Catalog, ToolResult};
use serde_json::json;

use crate::Project;

/// Text that is cheap in tokens, but long in characters, in UTF-16, in UTF-8 or as JSON.
const UNITS: [&str; 5] = ["station", "--------🌊", "的中", "------\"", "на    "];

#[test]
fn every_tools_answer_fits_gemini_cli_and_codex() {
    for unit in UNITS {
        let line = format!("kiwi {}\n", unit.repeat(30));
        let project =
            Project::new(&[("lines.txt", &line.repeat(999)), ("line", &unit.repeat(60_000))]);
        let name = unit.replace('"', "'").repeat(12);
        (0..500).for_each(|index| project.write(&format!("dir/{name}{index}"), ""));
        let catalog = Catalog::default();
        let listed =
            (0..40).map(|it| json!({"name": format!("t{it}"), "description": line.repeat(20)}));
        catalog.set_server("sea", serde_json::from_value(listed.collect()).unwrap());
        let handler = move |_: &_, _, _: &_| ToolResult::text(line.repeat(999));
        let tools = project.tools().with_catalog(catalog, handler);
        for (tool, arguments) in [
            ("read_file", json!({"path": "lines.txt"})),
            ("read_file", json!({"path": "line"})),
            ("read_file", json!({"path": "dir"})),
            ("grep", json!({"pattern": "kiwi", "output_mode": "content", "head_limit": 0})),
            ("glob", json!({"pattern": "*", "head_limit": 0})),
            ("search_tool", json!({"query": "kiwi", "limit": 40})),
            ("use_tool", json!({"tool_name": "t1"})),
        ] {
            let result = tools.call(tool, &arguments);
            let chars = result.text.encode_utf16().count();
            let case = format!("{tool} {arguments} of {unit}: {chars}");
            assert!((10_000..39_900).contains(&chars), "{case}");
            assert!(result.into_mcp().to_string().len() < 47_900, "{case}");
        }
    }
}

#[test]
fn a_host_that_raises_chars_gets_them_in_any_script() {
    let project = Project::new(&[("a", &format!("{}\n", "的".repeat(99)).repeat(999))]);
    let read =
        |budget| project.tools().with_budget(budget).call("read_file", &json!({"path": "a"}));
    let wide = Budget { tokens: 1_000_000, chars: 60_000, ..Budget::default() };
    assert!(read(wide).text.chars().count() > 57_000);
    let narrow = read(Budget { text_bytes: Some(5000), ..wide }).text;
    assert!((3000..=5000).contains(&narrow.len()) && narrow.contains("use offset="));
}
