//! Lines of context beside other arguments, and on small pages.

use fossick::Budget;
use serde_json::json;

use crate::{Answer, Project};

const TEXT: &str = "a\nb\nkiwi\nc\nd\ne\nf\nkiwi\n";

#[test]
fn zeros_from_a_model_that_fills_in_every_argument_override_nothing() {
    let project = Project::new(&[("a", "a\nb\nkiwi\nc\nd\n")]);
    let grep = |before, after| {
        let arguments = json!({"pattern": "kiwi", "context": 2, "-B": before, "-A": after});
        project.grep(arguments).text
    };
    assert_eq!(grep(0, 0), "a\n1-a\n2-b\n3:kiwi\n4-c\n5-d");
    assert_eq!(grep(0, 1), "a\n1-a\n2-b\n3:kiwi\n4-c");
}

#[test]
fn a_page_runs_on_to_its_first_match_and_the_pages_add_up() {
    let project = Project::new(&[("a", TEXT)]);
    for (before, after, limit) in [(1, 0, 1), (2, 2, 1), (2, 1, 2), (9, 0, 3), (0, 3, 2)] {
        let mut arguments = json!({"pattern": "kiwi", "-B": before, "-A": after});
        let whole = project.grep(arguments.clone()).data["files"][0]["lines"].take();
        (arguments["limit"], arguments["offset"]) = (limit.into(), 0.into());
        let mut lines = Vec::new();
        while !arguments["offset"].is_null() {
            let page = project.grep(arguments.clone());
            page.says(":kiwi");
            lines.extend(page.data["files"][0]["lines"].as_array().unwrap().iter().cloned());
            arguments["offset"] = page.data["next_offset"].clone();
        }
        assert_eq!(json!(lines), whole);
    }
}

#[test]
fn context_that_would_fill_the_budget_gives_way_to_the_first_match() {
    let filler = "some words on a line\n".repeat(300);
    let project = Project::new(&[("a", &format!("{filler}kiwi\n{filler}"))]);
    let tools = project.tools().with_budget(Budget { chars: 2000, ..Budget::default() });
    let page = Answer::from(tools.call("grep", &json!({"pattern": "kiwi", "context": 300})));
    page.says("\n301:kiwi").says("earlier lines of context");
    let last = page.data["files"][0]["lines"].as_array().unwrap().last().unwrap();
    assert_eq!(page.data["next_offset"], last["number"]);
}

#[test]
fn a_last_page_of_only_context_says_so() {
    let project = Project::new(&[("a", "kiwi\na\n")]);
    project.grep(json!({"pattern": "kiwi", "-A": 1, "offset": 1})).says("only context");
}

#[test]
fn the_error_blames_the_argument_that_may_not_be_negative() {
    let project = Project::new(&[("a", TEXT)]);
    let arguments = json!({"target_file": "a", "offset": -5, "limit": -1});
    project.call("read_file", arguments).says("`limit` must not be negative");
}

#[test]
fn max_matches_counts_no_context_and_keeps_that_of_its_last_match() {
    let project = Project::new(&[("a", "x\nkiwi\ny\nz\nw\nkiwi\n"), ("b", "v\nkiwi\nkiwi\nu\n")]);
    for (max_matches, offset, lines, next_offset) in [
        (1, 0, vec![1, 2, 3], Some(3)),
        (2, 0, vec![1, 2, 3, 5, 6], Some(5)),
        (3, 0, vec![1, 2, 3, 5, 6, 1, 2], Some(7)),
        (4, 0, vec![1, 2, 3, 5, 6, 1, 2, 3, 4], None),
        (1, 3, vec![5, 6], Some(5)),
    ] {
        let data = project.grep(json!({"pattern": "kiwi", "context": 1, "max_matches": max_matches, "offset": offset})).data;
        let shown = data["files"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|file| file["lines"].as_array().unwrap());
        assert_eq!(shown.map(|line| line["number"].as_u64().unwrap()).collect::<Vec<_>>(), lines);
        assert_eq!(data["next_offset"].as_u64(), next_offset);
    }
}
