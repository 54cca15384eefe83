//! The definitions that grep's hits are in.

use fossick::{Budget, Format};
use serde_json::json;

use crate::{Answer, Project};

const CART: &str = "\
import kiwi

class Cart:
    def add(self):
        kiwi.a()
        kiwi.b()

    def pay(self):
        total = 1
        return kiwi
";

#[test]
fn the_first_hit_in_each_definition_has_a_remark() {
    let found = Project::new(&[("c.py", CART)]).grep(json!({"pattern": "kiwi", "-C": 0}));
    let expected = "c.py\n1:import kiwi\n[4-6 Cart.add]\n5:        kiwi.a()\n6:        kiwi.b()\n\
        [8-10 Cart.pay]\n10:        return kiwi";
    assert_eq!(found.text, expected);
    let lines = &found.data["files"][0]["lines"];
    assert_eq!(lines[0].get("within"), None);
    assert_eq!(
        lines[2]["within"],
        json!({"name": "add", "kind": "method", "line": 4, "start": 4, "end": 6})
    );
}

#[test]
fn a_remark_goes_above_the_context_and_onto_each_page() {
    let project = Project::new(&[("c.py", CART)]);
    assert_eq!(
        project.grep(json!({"pattern": "return", "-B": 1})).text,
        "c.py\n[8-10 Cart.pay]\n9-        total = 1\n10:        return kiwi"
    );
    let page = project.grep(json!({"pattern": "kiwi", "offset": 2, "head_limit": 1}));
    assert!(
        page.text.starts_with("c.py\n[4-6 Cart.add]\n6:        kiwi.b()\n\n["),
        "{}",
        page.text
    );
}

#[test]
fn a_few_hits_show_their_definitions_in_the_text_alone() {
    for text in [CART.to_owned(), format!("\u{feff}{}", CART.replace('\n', "\r\n").trim_end())] {
        let project = Project::new(&[("c.py", &text), ("n.txt", "one\ntotal\n")]);
        let found = project.grep(json!({"pattern": "total|^import"}));
        let expected = "c.py\n1:import kiwi\n--\n[8-10 Cart.pay]\n8-    def pay(self):\n\
            9:        total = 1\n10-        return kiwi\n\nn.txt\n2:total";
        assert_eq!(found.text, expected);
        let plain = project.grep(json!({"pattern": "total|^import", "-C": 0}));
        assert!(!plain.says("[8-10 Cart.pay]").text.contains("def pay"));
        assert_eq!((found.data, found.summary), (plain.data, plain.summary));
    }
}

#[test]
fn a_hit_is_never_under_the_label_of_another_definition() {
    let text = "class A:\n    kiwi = 1\n    def f():\n        kiwi\n    kiwi\n\nprint(kiwi)\nprint(kiwi)\n";
    let found = Project::new(&[("a.py", text)]).grep(json!({"pattern": "kiwi", "-C": 0}));
    let expected = "a.py\n[1-5 A]\n2:    kiwi = 1\n[3-4 A.f]\n4:        kiwi\n[1-5 A]\n5:    kiwi\n\
        [top level]\n7:print(kiwi)\n8:print(kiwi)";
    assert_eq!(found.text, expected);
}

#[test]
fn a_label_that_would_only_repeat_its_line_is_left_out() {
    let text = "fn kiwi() {}\nimpl A {\n    fn kiwi() {}\n}\nfn kiwi_too() {}\n";
    let found = Project::new(&[("a.rs", text)]).grep(json!({"pattern": "kiwi"}));
    let expected =
        "a.rs\n1:fn kiwi() {}\n[3-3 A.kiwi]\n3:    fn kiwi() {}\n[top level]\n5:fn kiwi_too() {}";
    assert_eq!(found.text, expected);
}

#[test]
fn a_definition_that_would_not_fit_is_left_out_and_its_long_lines_are_cut() {
    let body = format!("    x = '{}'\n", "é ".repeat(400)).repeat(5);
    let project = Project::new(&[("a.py", &format!("def f():\n{body}    kiwi\n"))]);
    let arguments = json!({"pattern": "kiwi", "path": "a.py"});
    project.call("grep", arguments.clone()).says("[… 310 chars]\n7:    kiwi");
    let small = project.tools().with_budget(Budget { chars: 1000, ..Budget::default() });
    assert_eq!(small.call("grep", &arguments).text, "a.py\n[1-7 f]\n7:    kiwi");
}

#[test]
fn a_title_cannot_drive_a_terminal() {
    let project = Project::new(&[("a.md", "# Ti\x1b[2Jde\n\nkiwi\n")]);
    assert!(!project.grep(json!({"pattern": "kiwi"})).says("[1-3 Ti").text.contains('\x1b'));
}

#[test]
fn a_host_can_turn_each_off_and_make_content_the_default() {
    let project = Project::new(&[("c.py", CART)]);
    let tools = |labels, expands| {
        let tools = project.tools().with_content_by_default(true);
        tools.with_label_definitions(labels).with_expand_definitions(expands)
    };
    let answer = |labels, expands| {
        Answer::from(tools(labels, expands).call("grep", &json!({"pattern": "total"})))
    };
    assert_eq!(answer(true, false).text, "c.py\n[8-10 Cart.pay]\n9:        total = 1");
    assert!(answer(false, true).text.starts_with("c.py\n8-    def pay"));
    assert_eq!(answer(false, false).text, "c.py\n9:        total = 1");
    assert_eq!(answer(false, false).data["files"][0]["lines"][0].get("within"), None);
    assert_eq!(answer(false, true).data, answer(false, false).data);
    let description = tools(false, false).definitions(Format::Mcp)[0]["description"].to_string();
    assert!(description.contains("content (default)") && !description.contains("function"));
}

#[test]
fn a_line_of_several_definitions_is_not_labelled_with_one_of_them() {
    let project = Project::new(&[("a.js", "function a(){kiwi} function b(){plum}\n")]);
    let found = project.grep(json!({"pattern": "kiwi"}));
    assert_eq!(found.text, "a.js\n1:function a(){kiwi} function b(){plum}");
}
