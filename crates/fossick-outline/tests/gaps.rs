//! An outline says where it may lack definitions, and a scan can be stopped.

use std::cell::Cell;

use fossick_outline::{GapCause, Language, Outline};

fn gaps(language: Language, text: &str) -> Vec<(GapCause, u64, Option<u64>)> {
    let outline = Outline::new(language, text.as_bytes());
    outline.gaps().iter().map(|gap| (gap.cause, gap.start, gap.end)).collect()
}

fn last_name(language: Language, text: &str) -> String {
    let outline = Outline::new(language, text.as_bytes());
    assert_eq!(outline.gaps(), []);
    outline.definitions().last().unwrap().name.clone()
}

#[test]
fn what_is_never_closed_starts_a_gap() {
    for (language, text, start) in [
        (Language::Python, "def a():\n    pass\n\ndef b():\n    \"\"\"Lost\n\ndef c(): pass\n", 5),
        (Language::C, "void a() {\n}\n/* lost\nvoid b() {\n}\n", 3),
        (Language::Shell, "a() {\n  cat <<END\n}\n\nb() {\n}\n", 2),
        (Language::Lua, "function a()\nend\n\n--[[ lost\nfunction b()\nend\n", 4),
        (Language::Sql, "CREATE TABLE a (b int);\nCREATE FUNCTION c() AS $$\n", 2),
        (Language::Vue, "<p></p>\n<script>\n/* lost\n</script>\n", 3),
        (Language::Markdown, "# a\n\n```\ncode\n\n# b\n", 3),
    ] {
        assert_eq!(gaps(language, text), [(GapCause::Unclosed, start, None)], "{language:?}");
    }
}

#[test]
fn only_the_part_with_a_stray_bracket_is_a_gap() {
    let text = "fn a() {\n}\n\nfn b() {\n    (]\n}\n\nfn c() {\n}\n";
    assert_eq!(gaps(Language::Rust, text), [(GapCause::Unbalanced, 4, Some(6))]);
    let many = gaps(Language::Rust, &"fn b() {\n    (]\n}\n\n".repeat(50));
    assert_eq!((many.len(), many[3].2), (4, Some(199)));
}

#[test]
fn each_limit_leaves_a_gap() {
    let many = "def f(): 1\n".repeat(Outline::MAX_DEFINITIONS + 5);
    assert_eq!(gaps(Language::Python, &many), [(GapCause::TooManyDefinitions, 100_001, None)]);
    for (language, line) in
        [(Language::C, "#define A 1\n"), (Language::Toml, "a = 1\n"), (Language::Yaml, "a: 1\n")]
    {
        let many = line.repeat(Outline::MAX_DEFINITIONS + 5);
        assert_eq!(gaps(language, &many), [(GapCause::TooManyDefinitions, 100_001, None)]);
    }
    let deep = format!("{}fn a() {{}}{}", "mod m {".repeat(200), "}".repeat(200));
    assert_eq!(gaps(Language::Rust, &deep), [(GapCause::TooComplex, 1, Some(1))]);
    let dense = format!("void a() {{\n}}\n\nint b[] = {{{}}};", "-".repeat(4_100_000));
    assert_eq!(gaps(Language::C, &dense), [(GapCause::TooComplex, 4, None)]);
}

/// A scan that looked along the whole list from each of its lines would run out of steps.
#[test]
fn a_definition_is_found_after_a_long_list() {
    let decorators = "@a\n".repeat(20_000);
    for (language, definition) in [
        (Language::Python, "def moor(): pass"),
        (Language::Java, "class moor {}"),
        (Language::TypeScript, "class moor {}"),
        (Language::Kotlin, "fun moor() {}"),
        (Language::Swift, "func moor() {}"),
    ] {
        assert_eq!(last_name(language, &format!("{decorators}{definition}\n")), "moor");
    }
    let variables = format!("var {}moor;\n", "a = 1, ".repeat(20_000));
    assert_eq!(last_name(Language::JavaScript, &variables), "moor");
    let keys = format!("{{{}\"moor\":1}}", "\"a\":1,".repeat(20_000));
    assert_eq!(last_name(Language::Json, &keys), "moor");
    let macros = "FLAG(A, 1, \"a\")\n".repeat(20_000);
    assert_eq!(last_name(Language::Cpp, &format!("{macros}\nvoid moor() {{\n}}\n")), "moor");
    let table = format!("int a[] = {{{}}};\n\nvoid moor() {{\n}}\n", "1,".repeat(2_100_000));
    assert_eq!(last_name(Language::C, &table), "moor");
}

#[test]
fn a_long_scan_asks_often_and_stops_at_the_first_yes() {
    for (language, piece) in [
        (Language::Rust, "fn a() {}\n\n"),
        (Language::JavaScript, "`${a}`,"),
        (Language::Tsx, "<a>{b}"),
        (Language::Markdown, "\n"),
        (Language::Yaml, "\n"),
        (Language::Json, "[1],"),
    ] {
        let (text, asked) = (piece.repeat(400_000 / piece.len()), Cell::new(0));
        let stops_at_the_third = || asked.replace(asked.get() + 1) == 2;
        assert_eq!(Outline::stoppable(language, text.as_bytes(), None, &stops_at_the_third), None);
        assert_eq!(asked.get(), 3, "{language:?}");
    }
    let whole = Outline::new(Language::Rust, b"fn a() {}");
    assert_eq!(Outline::stoppable(Language::Rust, b"fn a() {}", None, &|| false), Some(whole));
}
