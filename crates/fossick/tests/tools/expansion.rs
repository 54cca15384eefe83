//! The code that grep shows around its likeliest hits.

use serde_json::json;

use crate::{Answer, Project};

/// A function with one hit, and a last line that shows only if the function's code does.
fn function(name: &str, body: &str) -> String {
    format!("def {name}():\n    {body}\n    return 'end of {}'\n\n", name.to_uppercase())
}

fn callers(count: usize) -> String {
    (0..count).map(|number| function(&format!("f{number}"), "kiwi()")).collect()
}

/// The functions whose code is shown.
fn shown(found: &Answer) -> Vec<String> {
    let ends = found.text.lines().filter_map(|line| line.split_once("end of "));
    ends.map(|(_, name)| name.trim_end_matches('\'').to_lowercase()).collect()
}

#[test]
fn among_many_hits_the_definition_whose_name_matches_is_shown() {
    let text = callers(10) + &function("kiwi", "pass");
    let project = Project::new(&[("a.py", &text)]);
    let found = project.grep(json!({"pattern": "kiwi"}));
    assert_eq!(shown(&found), ["kiwi"]);
    let plain = project.grep(json!({"pattern": "kiwi", "-C": 0}));
    assert_eq!((found.data, found.summary), (plain.data, plain.summary));
}

#[test]
fn a_whole_name_goes_before_a_part_of_one() {
    let text = ["kiwi_a", "kiwi_b", "kiwi_c", "kiwi_d", "kiwi"]
        .map(|name| function(name, "pass"))
        .concat();
    let found = Project::new(&[("a.py", &text)]).grep(json!({"pattern": "kiwi"}));
    assert_eq!(shown(&found), ["kiwi_a", "kiwi_b", "kiwi_c", "kiwi"]);
}

#[test]
fn among_many_hits_the_definition_with_several_alternatives_is_shown() {
    let text = callers(10) + &function("same", "kiwi(kiwi)") + &function("both", "kiwi(plum)");
    let found = Project::new(&[("a.py", &text)]).grep(json!({"pattern": "kiwi|plum"}));
    assert_eq!(shown(&found), ["both"]);
}

#[test]
fn many_hits_that_are_all_alike_show_no_code() {
    let found = Project::new(&[("a.py", &callers(10))]).grep(json!({"pattern": "kiwi"}));
    assert_eq!(shown(&found), [""; 0]);
}

#[test]
fn source_goes_before_tests() {
    let tests = ["test_kiwi", "test_kiwis", "test_no_kiwi", "test_a_kiwi"]
        .map(|name| function(name, "pass"));
    let project = Project::new(&[("a/test_a.py", &tests.concat()), ("b/b.py", &callers(1))]);
    assert_eq!(shown(&project.grep(json!({"pattern": "kiwi"}))), ["f0"]);
    assert_eq!(shown(&project.grep(json!({"pattern": "kiwi", "path": "a"}))).len(), 4);
}

#[test]
fn a_long_definition_shows_the_lines_near_its_hit_or_its_start() {
    let numbers = |body_lines: usize, pattern: &str| {
        let before = "    x = 1\n".repeat(30);
        let after = "    x = 2\n".repeat(body_lines - 31);
        let project = Project::new(&[("a.py", &format!("def plum():\n{before}    kiwi\n{after}"))]);
        let text = project.grep(json!({"pattern": pattern})).text;
        let numbers = text.lines().filter_map(|line| line.split([':', '-']).next()?.parse().ok());
        numbers.collect::<Vec<u32>>()
    };
    assert_eq!(numbers(59, "kiwi"), Vec::from_iter(1..=60));
    assert_eq!(numbers(60, "kiwi"), Vec::from_iter(22..=52));
    assert_eq!(numbers(60, "plum"), Vec::from_iter(1..=51));
}

#[test]
fn the_code_adds_at_most_4_kb_and_keeps_the_lines_nearest_to_the_hit() {
    for filler in ["x = 1", &"x".repeat(100), &"é".repeat(900), &"x\x1b".repeat(60)] {
        let lines = format!("    {filler}\n").repeat(25);
        let text = ["a", "b", "c"].map(|name| format!("def {name}():\n{lines}    kiwi\n{lines}"));
        let project = Project::new(&[("a.py", &text.concat())]);
        let found = project.grep(json!({"pattern": "kiwi"}));
        let plain = project.grep(json!({"pattern": "kiwi", "-C": 0}));
        assert!(found.text.len() <= plain.text.len() + 4096, "{}", found.text);
        found.says("\n26-").says("\n27:    kiwi\n28-");
    }
}

#[test]
fn a_hit_in_a_class_and_one_in_its_method_show_each_line_once() {
    let text = "class A:\n    kiwi = 1\n\n    def f():\n        kiwi\n        pass\n";
    let found = Project::new(&[("a.py", text)]).grep(json!({"pattern": "kiwi"}));
    let expected = "a.py\n[1-6 A]\n1-class A:\n2:    kiwi = 1\n3-\n[4-6 A.f]\n4-    def f():\n\
        5:        kiwi\n6-        pass";
    assert_eq!(found.text, expected);
}

#[test]
fn the_third_and_fourth_show_only_the_lines_near_their_hits() {
    let body = format!("kiwi()\n{}    pass", "    pass\n".repeat(5));
    let text = ["a", "b", "c", "d"].map(|name| function(name, &body)).concat();
    let found = Project::new(&[("a.py", &text)]).grep(json!({"pattern": "kiwi"}));
    assert_eq!(shown(&found), ["a", "b"]);
    assert!(found.text.ends_with("\n37-    pass"), "{}", found.text);
}

#[test]
fn a_hit_in_a_block_that_is_no_definition_shows_its_neighbours_and_an_import_does_not() {
    let project = Project::new(&[("a.py", "import plum\nif ripe:\n    kiwi()\n")]);
    assert_eq!(project.grep(json!({"pattern": "plum"})).text, "a.py\n1:import plum");
    let found = project.grep(json!({"pattern": "kiwi"}));
    assert_eq!(found.text, "a.py\n2-if ripe:\n3:    kiwi()");
}

#[test]
fn a_label_goes_above_the_code_that_belongs_to_it() {
    let text = "def g():\n    kiwi\n\nif y:\n    x = 1\n    kiwi\nz = 1\n";
    let found = Project::new(&[("a.py", text)]).grep(json!({"pattern": "kiwi"}));
    let expected =
        "a.py\n[1-2 g]\n1-def g():\n2:    kiwi\n--\n[top level]\n4-if y:\n5-    x = 1\n6:    kiwi";
    assert_eq!(found.text, expected);
}
