use super::{assert_lines, package};

fn run(text: &str) -> String {
    format!("<r><t>{text}</t></r>")
}

/// An element with its properties and its arguments, each of which is XML or plain text.
fn math(name: &str, properties: &str, arguments: &[(&str, &str)]) -> String {
    let argument = |(name, content): &(&str, &str)| {
        let content = if content.starts_with('<') { content.to_string() } else { run(content) };
        format!("<{name}>{content}</{name}>")
    };
    let arguments: String = arguments.iter().map(argument).collect();
    format!("<{name}><{name}Pr>{properties}</{name}Pr>{arguments}</{name}>")
}

#[test]
fn an_equation_keeps_its_grouping() {
    let power = |base: &str, exponent| math("sSup", "", &[("e", base), ("sup", exponent)]);
    let fraction =
        |properties, above, below| math("f", properties, &[("num", above), ("den", below)]);
    let brackets = |properties, inside: &str| math("d", properties, &[("e", inside)]);
    let row = |left, right| format!("<e>{}</e><e>{}</e>", run(left), run(right));
    let matrix = math("m", "", &[("mr", &row("1", "2")), ("mr", &row("3", "4"))]);
    let cases = [
        (brackets("", &fraction(r#"<type val="noBar"/>"#, "n", "k")), "binom(n, k)"),
        (power("x", "k") + &power("a", "n-k"), "x^k a^(n-k)"),
        (power("x", "2") + &run("3"), "x^2 3"),
        (run("2") + &power("10", "3"), "2 10^3"),
        (power(&brackets("", "x+a"), "n"), "(x+a)^n"),
        (power(&power("x", "2"), "3"), "(x^2)^3"),
        (run("2") + &fraction("", "1", "3"), "2 1/3"),
        (fraction("", "1", "2") + &run("x"), "(1/2)x"),
        (fraction("", "(a)+(b)", "2c"), "((a)+(b))/(2c)"),
        (brackets(r#"<begChr val="|"/><endChr val="|"/>"#, &matrix), "|1, 2; 3, 4|"),
        (matrix, "[1, 2; 3, 4]"),
        (
            math("nary", r#"<chr val="∑"/>"#, &[("sub", "k=0"), ("sup", "n"), ("e", "a+k")]),
            "∑_(k=0)^n (a+k)",
        ),
        (power(&math("acc", "", &[("e", "v")]), "i"), "hat(v)^i"),
        (math("acc", "", &[("e", "xy")]), "hat(xy)"),
        (math("bar", r#"<pos val="top"/>"#, &[("e", "z")]), "overline(z)"),
        (math("rad", "", &[("deg", "3"), ("e", "x")]), "root(3, x)"),
        (math("func", "", &[("fName", "sin"), ("e", "x+1")]), "sin(x+1)"),
        (math("sPre", "", &[("sub", "6"), ("sup", "14"), ("e", "C")]), "{}_6^14 C"),
    ];
    for (xml, expected) in cases {
        assert_lines(
            &package(&format!("<document><p><oMath>{xml}</oMath></p></document>"), &[]),
            &[expected],
        );
    }
}

#[test]
fn functions_nest_a_hundred_deep() {
    let nest = |name: String, _| math("func", "", &[("fName", &name), ("e", "(x)")]);
    let xml = (0..100).fold("f".to_owned(), nest);
    let bytes = package(&format!("<document><p><oMath>{xml}</oMath></p></document>"), &[]);
    assert_lines(&bytes, &[&format!("f{}", "(x)".repeat(100))]);
}

#[test]
fn an_equation_does_not_run_into_the_text_beside_it() {
    let half = math("f", "", &[("num", "1"), ("den", "2")]);
    let square = math("sSup", "", &[("e", "3"), ("sup", "2")]);
    for (before, equation, after, expected) in [
        ("2", &half, " cups", "2 (1/2) cups"),
        ("add ", &half, ".", "add 1/2."),
        ("1/", &half, "", "1/(1/2)"),
        ("", &half, "3", "1/2 3"),
        ("2", &square, "5", "2 3^2 5"),
        ("the ", &run("n"), "th", "the nth"),
    ] {
        let paragraph = format!("<p>{}<oMath>{equation}</oMath>{}</p>", run(before), run(after));
        assert_lines(&package(&format!("<document>{paragraph}</document>"), &[]), &[expected]);
        let slides = r#"<presentation><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>"#;
        let slide = format!("<sld><sp>{paragraph}</sp></sld>");
        let body = crate::read(&package(slides, &[("a", "slide", &slide)]), |_| {}).body;
        assert_eq!(body.lines().nth(1), Some(expected));
    }
}
