//! Order, counts, budgets and summaries.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::Project;

#[test]
fn newest_first_is_sorted_before_it_is_cut() {
    let project = Project::new(&[("a.md", "k"), ("b.md", "k"), ("c.md", "k")]);
    for (seconds, name) in (1..).zip(["a.md", "b.md", "c.md"]) {
        let file = std::fs::File::options().write(true).open(project.path(name)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
    }
    let listed = project.call("glob", json!({"pattern": "*.md", "head_limit": 2}));
    assert_eq!(listed.text, "c.md\nb.md\n\n[Showing 2 of 3 files. For more, use offset=2.]");
    assert_eq!((&listed.data["total"], &*listed.summary), (&json!(3), "Found 2 files"));
    assert_eq!(
        project.grep(json!({"pattern": "k", "sort": "modified", "head_limit": 2})).paths(),
        ["c.md", "b.md"]
    );
}

#[test]
fn an_exact_fit_is_complete() {
    let project = Project::new(&[("a", "kiwi\nkiwi\nkiwi")]);
    let page = |limit| project.grep(json!({"pattern": "kiwi", "head_limit": limit})).data;
    assert_eq!((&page(2)["end"], &page(2)["next_offset"]), (&json!("limit"), &json!(2)));
    assert_eq!((&page(3)["end"], page(3).get("next_offset")), (&json!("complete"), None));
}

#[test]
fn a_count_that_is_cut_says_at_least() {
    let project = Project::new(&[("a", "k k"), ("b", "k\nk"), ("c", "k\nk\nk\nk")]);
    let count = |more: (&str, serde_json::Value)| {
        project.grep(json!({"pattern": "k", "output_mode": "count", more.0: more.1}))
    };
    assert_eq!(
        count(("offset", 0.into())).text,
        "a:1\nb:2\nc:4\n\n[Found 7 matches across 3 files.]"
    );
    assert_eq!(
        count(("head_limit", 1.into())).says("at least").summary,
        "Found at least 1 match across 1 file"
    );
    assert_eq!(count(("multiline", true.into())).summary, "Found 8 matches across 3 files");
}

#[test]
fn a_long_line_is_a_marked_window_around_its_match() {
    let project = Project::new(&[("a", &format!("{}kiwi{}", "x".repeat(4000), "y".repeat(4000)))]);
    let window =
        format!("a\n1:[… 3752 chars]{}kiwi{}[… 3752 chars]", "x".repeat(248), "y".repeat(248));
    assert_eq!(project.grep(json!({"pattern": "kiwi"})).text, window);
}

#[test]
fn context_is_grouped_under_its_path() {
    let project = Project::new(&[("a", "kiwi\nx\ny\nz\nkiwi"), ("b", "kiwi")]);
    let result = project
        .tools()
        .call("grep", &json!({"pattern": "kiwi", "output_mode": "content", "-C": 1, "-B": 0}));
    assert_eq!(result.text, "a\n1:kiwi\n2-x\n--\n5:kiwi\n\nb\n1:kiwi");
    assert_eq!(
        (result.title(), &*result.short_summary("(tab to expand)")),
        ("Search", "Found 4 lines (tab to expand)")
    );
    assert!(result.verbose_summary().starts_with("Found 4 lines\n  ⎿  a\n     1:kiwi\n"));
}

#[test]
fn text_is_capped_between_entries_and_its_pages_add_up() {
    let project = Project::new(&[("a", &format!("kiwi {}\n", "é".repeat(400)).repeat(150))]);
    (0..400).for_each(|index| project.write(&format!("{index:0200}"), ""));
    let grep = json!({"pattern": "kiwi", "output_mode": "content"});
    for (tool, mut arguments, total) in
        [("grep", grep, 150), ("glob", json!({"pattern": "0*"}), 400)]
    {
        let (mut entries, mut pages) = (std::collections::BTreeSet::new(), 0);
        (arguments["head_limit"], arguments["offset"]) = (0.into(), 0.into());
        while !arguments["offset"].is_null() {
            let page = project.call(tool, arguments.clone());
            assert!(page.text.len() <= 40_000);
            let listed = page.data["files"][0].get("lines").unwrap_or(&page.data["files"]);
            assert!(
                listed.as_array().unwrap().iter().all(|entry| entries.insert(entry.to_string()))
            );
            (arguments["offset"], pages) = (page.data["next_offset"].clone(), pages + 1);
        }
        assert!(entries.len() == total && pages > 2);
    }
}
