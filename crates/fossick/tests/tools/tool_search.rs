//! `search_tool` and `use_tool`.

use fossick::{Catalog, ToolResult, Tools};
use serde_json::json;

use crate::{Answer, Project};

fn harbour() -> (Catalog, Tools) {
    let mut listed = vec![
        json!({"name": "list_tides", "description": "Water\nlevels", "inputSchema": {"type": "object"}}),
    ];
    listed.extend((0..9).map(
        |index| json!({"name": format!("other{index}"), "description": "list tides, list tides"}),
    ));
    let catalog = Catalog::default();
    catalog.set_server("sea", serde_json::from_value(listed.into()).unwrap());
    let handler = |tool: &fossick::CatalogTool, input, _: &_| {
        ToolResult::text(format!("{} {input}", tool.name))
    };
    (catalog.clone(), Project::new(&[]).tools().with_catalog(catalog, handler))
}

#[test]
fn a_tool_that_is_named_comes_first_with_its_schema() {
    let (catalog, tools) = harbour();
    catalog.set_unavailable("sky", "it exited");
    let found = Answer::from(tools.call("search_tool", &json!({"query": "list_tides"})));
    assert!(
        found
            .text
            .starts_with("sea__list_tides\n  Water\n  levels\n  Input: {\"type\":\"object\"}\n")
    );
    assert_eq!(found.says("sky is unavailable: it exited").data["total_hidden_tools"], 5);
    assert_eq!(found.data["tools"][0]["name"], "list_tides");
}

#[test]
fn use_tool_hands_the_call_to_the_host_or_offers_near_names() {
    let (_, tools) = harbour();
    let call = |name, input| {
        Answer::from(tools.call("use_tool", &json!({"tool_name": name, "tool_input": input})))
    };
    assert_eq!(call("sea__list_tides", json!({"port": ""})).text, r#"list_tides {"port":""}"#);
    assert_eq!(call("sea__list_tides", json!(r#"{"days": 2}"#)).text, r#"list_tides {"days":2}"#);
    assert_eq!(
        call("sea__list_tide", json!({})).says("sea__list_tides").data["error"],
        "not_found"
    );
}

#[test]
fn select_gives_exactly_the_named_tools_and_says_which_are_missing() {
    let (_, tools) = harbour();
    let query = "select:other7, sea__list_tides,other1,other2,other3,other4,other7,list_tide";
    let found = Answer::from(tools.call("search_tool", &json!({"query": query})));
    let names: Vec<_> =
        found.data["tools"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["other7", "list_tides", "other1", "other2", "other3", "other4"]);
    found.says(r#"["list_tide": no tool has that name; near names are sea__list_tides"#);
    assert_eq!(found.data["total_hidden_tools"], 4);
    let cut = tools.call("search_tool", &json!({"query": "select:other1,other2", "limit": 1}));
    Answer::from(cut).says("For the rest, use select:sea__other2");
}
