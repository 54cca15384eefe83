use std::io::{Cursor, Write};

use fossick_read::{ErrorKind, Kind};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{assert_refused, read, try_read_pages};

/// An office file whose main part relates to each of `parts`: its name (also its id), type and XML.
fn package(main: &str, parts: &[(&str, &str, &str)]) -> Vec<u8> {
    let relations = |parts: &[(&str, &str, &str)]| {
        let list = parts.iter().map(|(name, kind, _)| {
            format!(r#"<Relationship Id="{name}" Type="http://x/{kind}" Target="{name}"/>"#)
        });
        format!("<Relationships>{}</Relationships>", list.collect::<String>())
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: &str| {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    add("_rels/.rels", &relations(&[("main", "officeDocument", "")]));
    add("_rels/main.rels", &relations(parts));
    add("main", main);
    parts.iter().for_each(|(name, _, xml)| add(name, xml));
    zip.finish().unwrap().into_inner()
}

fn lines(body: &str) -> Vec<&str> {
    body.lines().collect()
}

#[test]
fn a_document_has_headings_lists_and_tables() {
    let p = |properties: &str, text: &str| {
        format!("<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>")
    };
    let item =
        |level, text| p(&format!(r#"<numPr><ilvl val="{level}"/><numId val="1"/></numPr>"#), text);
    let body = [
        p(r#"<pStyle val="Titre2"/>"#, "R &amp; D"),
        item(0, "one") + &item(1, "inner") + &item(0, "two"),
        format!(
            "<tbl><tr><tc>{}{}</tc><tc>{}</tc></tr></tbl>",
            p("", "a"),
            p("", "b"),
            p("", "c|d")
        ),
        "<p><del><r><t>old</t></r></del><ins><r><t>new</t></r></ins></p>".into(),
    ];
    let styles = r#"<styles><style styleId="Titre2"><name val="heading 2"/></style></styles>"#;
    let numbering = r#"<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><lvlText val="%1."/></lvl>
        </abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>"#;
    let main = format!("<document>{}</document>", body.concat());
    let bytes = package(&main, &[("s", "styles", styles), ("n", "numbering", numbering)]);
    let expected = ["## R & D", "1. one", "  - inner", "2. two", "| a<br>b | c\\|d |", "new"];
    assert_eq!(lines(&read(&bytes, |_| {}).body), expected);
}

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
            ("_rels/b.rels", "none", r#"<R><R Id="1" Type="x/notesSlide" Target="x/../n"/></R>"#),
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
fn a_sheet_shows_dates_formulas_and_a_far_cell() {
    let sheet = r#"<worksheet><row r="1"><c r="A1" t="s"><v>0</v></c><c r="C1" s="1"><v>45351.5</v></c>
        <c s="2"><v>0.07</v></c><c><v>1.1000000000000001</v></c><c><f>A1</f></c></row>
        <row r="1048576"><c r="XFD1048576" t="b"><v>1</v></c></row></worksheet>"#;
    let bytes = package(
        r#"<workbook><sheet name="Q1" r:id="a"/></workbook>"#,
        &[
            ("a", "worksheet", sheet),
            ("_rels/a.rels", "none", r#"<R><R Id="1" Type="x/comments" Target="c"/></R>"#),
            ("c", "none", r#"<c><comment ref="C1"><text><t>Why?</t></text></comment></c>"#),
            ("t", "sharedStrings", "<sst><si><r><t>a_x000A_</t></r><r><t>b</t></r></si></sst>"),
            (
                "s",
                "styles",
                r#"<s><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></s>"#,
            ),
        ],
    );
    assert_eq!(
        lines(&read(&bytes, |_| {}).body),
        [
            "--- Sheet 1 of 1: Q1 ---",
            "row 1: a<br>b |  | 2024-02-29 12:00:00 | 7% | 1.1 | =A1",
            "row 1048576: [XFD1048576] TRUE",
            "[comment on C1]: Why?",
        ]
    );
}

#[test]
fn bombs_and_damage_are_refused() {
    let document = |body: String| package(&format!("<document>{body}</document>"), &[]);
    assert_refused(&document(" ".repeat(9 << 20)), ErrorKind::TooLarge, "inflates");
    assert_refused(&document("<p>".repeat(100_000)), ErrorKind::TooLarge, "nested");
    assert_refused(&document("<p>&lol;</p>".into()), ErrorKind::Corrupt, "lol");
    assert_refused(&package("<document><p>", &[]), ErrorKind::Corrupt, "ends inside");
    assert_refused(&document(String::new())[..200], ErrorKind::Corrupt, "zip");
    assert_eq!(read(&package("<drawing/>", &[]), |_| {}).kind, Some(Kind::Binary));
}

#[test]
fn powers_fractions_and_struck_text_keep_their_meaning() {
    let run = |format: &str, text: &str| format!("<r><rPr>{format}</rPr><t>{text}</t></r>");
    let raised = r#"<vertAlign val="superscript"/>"#;
    let runs = [
        ("", "10"),
        (raised, "6"),
        ("", " 1"),
        (raised, "st"),
        ("<strike/>", " old "),
        (r#"<strike val="0"/>"#, "new"),
    ];
    let runs: String = runs.iter().map(|(format, text)| run(format, text)).collect();
    let power = format!("<sSup><e>{}</e><sup>{}</sup></sSup>", run("", "x"), run("", "2"));
    let math = format!("<oMath><f><num>{}</num><den>{power}</den></f></oMath>", run("", "1"));
    let bytes = package(&format!("<document><p>{runs}</p><p>{math}</p></document>"), &[]);
    assert_eq!(lines(&read(&bytes, |_| {}).body), ["10^6 1st ~~old~~ new", "1/(x^2)"]);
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
            ("_rels/a.rels", "none", r#"<R><R Id="1" Type="x/chart" Target="c"/></R>"#),
            ("c", "none", &chart),
        ],
    );
    let expected = ["m^2", "[chart]", "|  | a | b | c |", "| S | 1 |  | 3 |"];
    assert_eq!(lines(&read(&bytes, |_| {}).body)[1..], expected);
}
