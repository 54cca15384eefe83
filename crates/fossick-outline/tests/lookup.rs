//! Finding a language, and finding a definition in an outline.

use std::path::Path;

use fossick_outline::{Language, Outline, text_on_line};

#[test]
fn a_language_comes_from_the_name_or_the_first_line() {
    let of = |path: &str, text: &str| Language::of_file(Path::new(path), text.as_bytes());
    assert_eq!(of("src/a.d.ts", ""), Some(Language::TypeScript));
    assert_eq!(of("README.MD", ""), Some(Language::Markdown));
    assert_eq!(of("Rakefile", ""), Some(Language::Ruby));
    assert_eq!(of(".bashrc", ""), Some(Language::Shell));
    assert_eq!(of("go", "#!/bin/sh -e\r\n"), Some(Language::Shell));
    assert_eq!(of("tool", "#!/usr/bin/env -S A=1 python3.12 -u\n"), Some(Language::Python));
    assert_eq!(of("a.rs", "#!/bin/sh\n"), Some(Language::Rust));
    assert_eq!(of("tool", "#!/usr/bin/perl\n"), None);
    assert_eq!(of("notes.txt", "python\n"), None);
}

#[test]
fn a_name_is_bare_or_qualified() {
    let text = b"func (c *Conn) serve() {}\nfunc (p Pool) serve() {}\nfunc observe() {}\n";
    let outline = Outline::new(Language::Go, text);
    let lines = |name| outline.find(name).iter().map(|it| it.line).collect::<Vec<_>>();
    assert_eq!(lines("serve"), [1, 2]);
    for name in ["Conn.serve", "Conn::serve", "Conn#serve", "(*Conn).serve"] {
        assert_eq!(lines(name), [1], "{name}");
    }
    for name in ["onn.serve", "Conn", ""] {
        assert_eq!(lines(name), [], "{name}");
    }
}

#[test]
fn a_title_is_found_whole_or_under_its_parent() {
    let outline = Outline::new(Language::Markdown, b"# Use\n## With Node.js\n");
    assert_eq!(outline.find("With Node.js")[0].line, 2);
    assert_eq!(outline.find("Use > With Node.js")[0].line, 2);
    assert!(outline.find("js").is_empty());
}

#[test]
fn a_line_belongs_to_the_innermost_definition() {
    let text = b"use a;\nimpl A {\n    /// Doc.\n    fn b() {}\n\n}\n\n";
    let outline = Outline::new(Language::Rust, text);
    let names: Vec<_> =
        (0..8).map(|line| outline.innermost(line).map_or("", |it| &it.name)).collect();
    assert_eq!(names, ["", "", "A", "b", "b", "A", "A", ""]);
}

#[test]
fn a_line_that_definitions_share_belongs_to_what_holds_them_all() {
    let lines = [
        ("fn a() {} fn b() {}", ""),
        ("mod m { fn c() {} fn d() {} }", "m"),
        ("mod n { fn e() {} }", "e"),
        ("mod o {", "o"),
        ("    fn f() {", "f"),
        ("    } mod p { fn g() {", "o"),
        ("    } }", "g"),
        ("} fn h() {}", ""),
    ];
    let outline = Outline::new(Language::Rust, lines.map(|it| it.0).join("\n").as_bytes());
    for (number, (line, name)) in (1..).zip(lines) {
        assert_eq!(outline.innermost(number).map_or("", |it| &it.name), name, "{line}");
    }
}

#[test]
fn long_or_invalid_text_is_cut_or_replaced() {
    let text = [b"# \xff", "é".repeat(500).as_bytes()].concat();
    let outline = Outline::new(Language::Markdown, &text);
    assert_eq!(outline.definitions()[0].name, format!("\u{fffd}{}…", "é".repeat(98)));
}

/// The lines of what `symbol` finds, each of which holds the text to search for.
fn lines_found(language: Language, text: &str, symbol: &str) -> Vec<u64> {
    let outline = Outline::new(language, text.as_bytes());
    let lines: Vec<u64> = outline.find(symbol).iter().map(|it| it.line).collect();
    for &line in &lines {
        let holder = text.lines().nth(line as usize - 1).unwrap();
        assert!(holder.contains(text_on_line(symbol).unwrap()), "{symbol}");
    }
    lines
}

#[test]
fn parameters_choose_an_overload() {
    let text = "class Dock {
        void moor() {}
        void moor(final String name, int berth) {}
        void moor(String[] names, int berth) {}
        void moor(Map<String, Integer> berths) {}
    }";
    for (symbol, lines) in [
        ("moor()", &[2][..]),
        ("moor(String, int)", &[3]),
        ("Dock.moor (String [],int)", &[4]),
        ("moor(names, berth)", &[4]),
        ("moor(String name, int berth)", &[3]),
        ("moor(Map<String,Integer>)", &[5]),
        ("moor(Map)", &[5]),
        ("moor(Boat, Boat)", &[3, 4]),
        ("moor(a, b, c)", &[2, 3, 4, 5]),
        ("sail(int)", &[]),
    ] {
        assert_eq!(lines_found(Language::Java, text, symbol), lines, "{symbol}");
    }
    let text = "func moor(at a: Int) {}\nfunc moor(near a: Int) {}\n";
    assert_eq!(lines_found(Language::Swift, text, "moor(near:)"), [2]);
    let text = "impl A { fn moor(&self, a: u8) {} }\nfn moor(a: u8, b: u8) {}\n";
    assert_eq!(lines_found(Language::Rust, text, "moor(u8)"), [1]);
}

#[test]
fn a_callback_is_found_by_its_call() {
    let text = "it('sails', () => {})\ndescribe('sails', () => {})\n";
    assert_eq!(lines_found(Language::JavaScript, text, "sails"), [1, 2]);
    for symbol in ["it sails", "it(\"sails\")", "it('sails', …)"] {
        assert_eq!(lines_found(Language::JavaScript, text, symbol), [1], "{symbol}");
    }
}

#[test]
fn a_route_is_found_by_its_path_or_its_method() {
    let text = "router.get('/boats', () => {})\nrouter.post(\n  '/boats',\n  () => {},\n)\n";
    assert_eq!(lines_found(Language::JavaScript, text, "/boats"), [1, 3]);
    for symbol in ["POST /boats", "post /boats", "router.post(\"/boats\")", "router.post /boats"] {
        assert_eq!(lines_found(Language::JavaScript, text, symbol), [3], "{symbol}");
    }
}

#[test]
fn a_name_is_found_as_its_language_refers_to_it() {
    for (language, text, symbol) in [
        (Language::C, "SYSCALL_DEFINE1(close, int, fd)\n{\n}\n", "close"),
        (Language::Elixir, "@limit 1\n", "limit"),
        (Language::JavaScript, "export default () => {}\n", "default"),
        (Language::Lua, "function Dock:moor() end\n", "Dock:moor"),
        (Language::Php, "<?php $limit = 1;\n", "limit"),
        (Language::Terraform, "variable \"region\" {}\n", "var.region"),
        (Language::Toml, "[tool.ruff]\n", "ruff"),
    ] {
        assert_eq!(lines_found(language, text, symbol), [1], "{symbol}");
    }
}
