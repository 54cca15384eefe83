use super::{assert_lines, lines, package, relations};
use crate::{read, try_read_pages};

#[test]
fn slides_follow_the_presentation_and_keep_their_notes() {
    let shape = |kind, text| {
        format!(
            r#"<sp><nvSpPr><nvPr><ph type="{kind}"/></nvPr></nvSpPr><p><r><t>{text}</t></r></p></sp>"#
        )
    };
    let main = r#"<presentation><sldIdLst><sldId id="1" r:id="b"/><sldId id="2" r:id="a"/></sldIdLst></presentation>"#;
    let first = format!("<sld>{}{}</sld>", shape("body", "Body"), shape("title", "First"));
    let notes = format!("<notes>{}</notes>", shape("body", "Smile"));
    let bytes = package(
        main,
        &[
            ("a", "slide", "<sld><tbl><tr><tc><p><r><t>x</t></r></p></tc><tc/></tr></tbl></sld>"),
            ("b", "slide", &first),
            (
                "_rels/b.rels",
                "none",
                r#"<R><Relationship Id="1" Type="x/notesSlide" Target="x/../n"/></R>"#,
            ),
            ("n", "none", &notes),
        ],
    );
    let all = [
        "--- Slide 1 of 2 ---",
        "# First",
        "Body",
        "Notes:",
        "Smile",
        "--- Slide 2 of 2 ---",
        "| x |  |",
    ];
    assert_eq!(lines(&read(&bytes, |_| {}).body), all);
    assert_eq!(lines(&try_read_pages("a", &bytes, Some(&[2]), |_| {}).unwrap().body), all[5..]);
}

#[test]
fn a_gap_in_a_chart_moves_no_value() {
    let points = |all: &[(u32, &str)]| -> String {
        all.iter()
            .map(|(index, value)| format!(r#"<pt idx="{index}"><v>{value}</v></pt>"#))
            .collect()
    };
    let (categories, values) =
        (points(&[(0, "a"), (1, "b"), (2, "c")]), points(&[(0, "1"), (2, "3")]));
    let chart =
        format!("<c><ser><tx><v>S</v></tx><cat>{categories}</cat><val>{values}</val></ser></c>");
    let slide = r#"<sld><sp><p><r><t>m</t></r><r><rPr baseline="30000"/><t>2</t></r></p></sp><chart r:id="1"/></sld>"#;
    let bytes = package(
        r#"<presentation><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>"#,
        &[
            ("a", "slide", slide),
            ("_rels/a.rels", "none", r#"<R><Relationship Id="1" Type="x/chart" Target="c"/></R>"#),
            ("c", "none", &chart),
        ],
    );
    let expected = ["m^2", "[chart]", "|  | a | b | c |", "| S | 1 |  | 3 |"];
    assert_eq!(lines(&read(&bytes, |_| {}).body)[1..], expected);
}

#[test]
fn a_slide_keeps_its_numbers_links_merges_layout_and_comments() {
    let item = |text| {
        format!(
            r#"<p><pPr><buAutoNum type="alphaLcParenR" startAt="2"/></pPr><r><t>{text}</t></r></p>"#
        )
    };
    let linked = |text| format!(r#"<r><rPr><hlinkClick r:id="3"/></rPr><t>{text}</t></r>"#);
    let slide = format!(
        r#"<sld><sp>{}{}<p>{}{}</p><p><r><rPr><sym typeface="Symbol"/></rPr><t>5 &#xf06d;m</t></r></p></sp>
        <sp><nvSpPr><cNvPr hidden="1"/></nvSpPr><p><r><t>old</t></r></p></sp>
        <tbl><tr><tc><p><r><t>wide</t></r></p></tc><tc hMerge="1"/></tr></tbl></sld>"#,
        item("fig"),
        item("plum"),
        linked("si"),
        linked("te")
    );
    let layout = "<l><sp><nvSpPr><nvPr><ph/></nvPr></nvSpPr><p><r><t>Click to edit</t></r></p></sp>\
        <sp><p><r><t>Confidential</t></r></p></sp></l>";
    let related = [
        ("1", "slideLayout", "l"),
        ("2", "comments", "c"),
        ("3", "hyperlink", "https://a.invalid/"),
    ];
    let bytes = package(
        r#"<presentation><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>"#,
        &[
            ("a", "slide", &slide),
            ("_rels/a.rels", "none", &relations(&related)),
            ("l", "none", layout),
            ("c", "none", "<c><cm><text>Check</text></cm></c>"),
        ],
    );
    assert_lines(
        &bytes,
        &[
            "--- Slide 1 of 1 ---",
            "b) fig",
            "c) plum",
            "site <https://a.invalid/>",
            "5 μm",
            "[hidden: old]",
            "| wide | [←] |",
            "[layout]: Confidential",
            "[comment]: Check",
        ],
    );
}
