//! Passing over C and C++ that only uses a word.

mod common;

use fossick_outline::{Language, Outline, may_define, text_on_line};

#[test]
fn no_definition_is_passed_over_however_it_is_laid_out() {
    let in_a_function = |code| format!("void f(void)\n{{\n\tint a;\n{code}\n}}\n");
    let texts = [
        "static int\n\tgrow(void)\n{\n}\n".to_owned(),
        "void f(void)\n{\n\tgrow();\n}\n\tint grow = 1;\n".to_owned(),
        "void f(void) {\n}\nenum {\n\tgrow = 1,\n};\n".to_owned(),
        "/* Grows. */ int grow(void);\n".to_owned(),
        "char\n* grow(void);\n".to_owned(),
        "static char\n* grow (int k)\n{\n}\n".to_owned(),
        "void f(void)\n{\n\tg();\n\t}\n\n\tint grow = 1;\n".to_owned(),
        "#define grow *p\n".to_owned(),
        "SYSCALL_DEFINE1(grow, int, size)\n{\n}\n".to_owned(),
        in_a_function("\t#define grow 1"),
        in_a_function("\ttypedef int (*grow)(void);"),
        in_a_function("\tenum how {\n\t\tshrink = 0,\n\t\tgrow = 1,\n\t};"),
        in_a_function("\tstruct grow {\n\t\tint a;\n\t};"),
    ];
    for text in texts {
        for language in [Language::C, Language::Cpp] {
            assert!(!Outline::new(language, text.as_bytes()).find("grow").is_empty(), "{text}");
            assert!(may_define(language, text.as_bytes(), "grow"), "{text}");
        }
    }
    let method = in_a_function("\tstruct A {\n\t\tvoid grow() {\n\t\t}\n\t};");
    assert!(may_define(Language::Cpp, method.as_bytes(), "grow"));
}

#[test]
fn no_definition_of_a_sample_is_passed_over() {
    for common::Sample { language, text, .. } in common::samples() {
        for definition in Outline::new(language, text.as_bytes()).definitions() {
            let word = text_on_line(&definition.name).unwrap_or_default();
            if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_') {
                assert!(may_define(language, text.as_bytes(), word), "{definition:?}");
            }
        }
    }
}

#[test]
fn calls_comments_and_pointers_are_passed_over() {
    let text = "/*\n * Calls grow, twice.\n */\nint regrow(struct grow *g)\n{\n\tgrow(g);\nout:\n\
        \tif (grow(g)) {\n\t}\n\treturn f(1,\n\t\t grow);\n}\n";
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        assert!(!may_define(Language::C, text.as_bytes(), "grow"));
    }
    assert!(may_define(Language::Rust, text.as_bytes(), "grow"));
}
