use fossick_read::Remark;

use super::{assert_lines, lines, package};
use crate::read;

fn document(body: &str, parts: &[(&str, &str, &str)]) -> Vec<u8> {
    package(&format!("<document><body>{body}</body></document>"), parts)
}

fn run(format: &str, text: &str) -> String {
    format!("<r><rPr>{format}</rPr><t>{text}</t></r>")
}

fn paragraph(text: &str) -> String {
    format!("<p>{}</p>", run("", text))
}

fn styled(runs: &[(&str, &str)]) -> String {
    format!("<p>{}</p>", runs.iter().map(|(format, text)| run(format, text)).collect::<String>())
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
    let numbering = r#"<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="1"/><lvlText val="%1."/></lvl>
        </abstractNum><num numId="1"><abstractNumId val="0"/></num></numbering>"#;
    let main = format!("<document>{}</document>", body.concat());
    let bytes = package(&main, &[("s", "styles", styles), ("n", "numbering", numbering)]);
    let expected = ["## R & D", "1. one", "  - inner", "2. two", "| a<br>b | c\\|d |", "new"];
    assert_eq!(lines(&read(&bytes, |_| {}).body), expected);
}

#[test]
fn raised_lowered_struck_and_hidden_text_keep_their_meaning() {
    let (up, down) = (r#"<vertAlign val="superscript"/>"#, r#"<vertAlign val="subscript"/>"#);
    let body = [
        styled(&[
            ("", "10"),
            (up, "1"),
            (up, "2"),
            ("", " 1"),
            (up, "st"),
            ("", " x"),
            (up, "2"),
            ("", "y"),
        ]),
        styled(&[("", "H"), (down, "2"), ("", "O 101"), (down, "2"), ("", " x"), (down, "max")]),
        styled(&[("<strike/>", "old "), (r#"<strike val="0"/>"#, "new")]),
        styled(&[
            ("<vanish/>", "a"),
            (r#"<rStyle val="B"/>"#, "b"),
            (r#"<rStyle val="B"/><vanish val="0"/>"#, "c"),
        ]),
    ];
    let styles = r#"<s><style styleId="A"><rPr><vanish/></rPr></style><style styleId="B"><basedOn val="A"/></style></s>"#;
    assert_lines(
        &document(&body.concat(), &[("s", "styles", styles)]),
        &["10^12 1st x^(2)y", "H2O 101_2 x_(max)", "~~old~~ new", "[hidden: ab]c"],
    );
}

#[test]
fn symbol_fonts_give_their_signs() {
    let sign = |font, code| format!(r#"<r><sym font="{font}" char="{code}"/></r>"#);
    let body = [
        sign("Symbol", "F06D")
            + &sign("Symbol", "00A3")
            + &sign("Symbol", "F02D")
            + &sign("Symbol", "F0F2"),
        run(r#"<rFonts ascii="Symbol"/>"#, "5 W\u{f0b1}") + &run(r#"<rFonts ascii="Arial"/>"#, "W"),
        sign("Wingdings", "F0FC") + &sign("Wingdings", "F0E0") + &sign("Wingdings 2", "F052"),
        sign("Wingdings", "F024") + &sign("Marlett", "F061") + &sign("Arial", "2264"),
    ];
    assert_lines(
        &document(&body.map(|runs| format!("<p>{runs}</p>")).concat(), &[]),
        &["μ≤−∫", "5 Ω±W", "✓→☑", "[Wingdings 0x24][Marlett 0x61]≤"],
    );
}

#[test]
fn fields_give_their_links_and_states() {
    let field = |form: &str, instruction: &str, text: &str| {
        format!(
            r#"<p><r><fldChar fldCharType="begin"><ffData>{form}</ffData></fldChar></r><r><instrText>{instruction}</instrText></r>
            <r><fldChar fldCharType="separate"/></r>{}<r><fldChar fldCharType="end"/></r></p>"#,
            run("", text)
        )
    };
    let body = [
        field("", r#" HYPERLINK "https://a.invalid/" \l "top" "#, "site"),
        field("", r#"HYPERLINK \l "_Toc1""#, "Chapter"),
        field(r#"<checkBox><default val="0"/><checked/></checkBox>"#, "FORMCHECKBOX", ""),
        field(
            r#"<ddList><result val="1"/><listEntry val="a"/><listEntry val="b"/></ddList>"#,
            "",
            "",
        ),
        field("", r#"SYMBOL 109 \f "Symbol""#, ""),
    ];
    assert_lines(
        &document(&body.concat(), &[]),
        &["site <https://a.invalid/#top>", "Chapter", "☒", "b", "μ"],
    );
}

#[test]
fn cells_stay_in_their_columns() {
    let cell = |properties, text| format!("<tc><tcPr>{properties}</tcPr>{}</tc>", paragraph(text));
    let rows = [
        cell(r#"<vMerge val="restart"/>"#, "A") + &cell(r#"<gridSpan val="2"/>"#, "B"),
        cell("<vMerge/>", "") + &cell("", "1") + &cell("", "2"),
        r#"<trPr><gridBefore val="1"/></trPr>"#.to_owned() + &cell("", "under B"),
    ];
    let rows = rows.map(|row| format!("<tr>{row}</tr>")).concat();
    let body =
        format!("<tbl><tblPr/>{rows}</tbl><p/><tbl><tblPr/><tr>{}</tr></tbl>", cell("", "x"));
    assert_lines(
        &document(&body, &[]),
        &["| A | B | [←] |", "| [↑] | 1 | 2 |", "|  | under B |", "", "| x |"],
    );
}

#[test]
fn lists_are_counted_as_word_counts_them() {
    let level = |index, start, format, pattern, more| {
        format!(
            r#"<lvl ilvl="{index}"><start val="{start}"/><numFmt val="{format}"/><lvlText val="{pattern}"/>{more}</lvl>"#
        )
    };
    let levels = level(0, 49, "upperRoman", "%1.", "")
        + &level(1, 27, "lowerLetter", "(%2)", "")
        + &level(2, 1, "decimal", "%1.%3", "<isLgl/>");
    let numbering = format!(
        r#"<n><abstractNum abstractNumId="0"><styleLink val="L"/>{levels}</abstractNum>
        <abstractNum abstractNumId="1"><numStyleLink val="L"/></abstractNum>
        <num numId="1"><abstractNumId val="1"/></num>
        <num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="3"/>{}</lvlOverride></num></n>"#,
        level(0, 1, "ordinal", "%1", "")
    );
    let items =
        [(1, 0, "a"), (1, 0, ""), (1, 1, "b"), (1, 2, "c"), (2, 0, "d"), (2, 0, "e"), (2, 1, "f")];
    let item = |(list, level, text)| {
        format!(
            r#"<p><pPr><numPr><ilvl val="{level}"/><numId val="{list}"/></numPr></pPr>{}</p>"#,
            run("", text)
        )
    };
    assert_lines(
        &document(&items.map(item).concat(), &[("n", "numbering", &numbering)]),
        &["XLIX. a", "L.", "  (aa) b", "    50.1 c", "3rd d", "4th e", "  (aa) f"],
    );
}

#[test]
fn headers_notes_and_comments_follow_the_body() {
    let body = r#"<p><ins><r><t>a</t><footnoteReference id="7"/><commentReference id="0"/></r></ins></p>
        <sectPr><headerReference type="default" r:id="h"/><headerReference type="first" r:id="off"/><footerReference r:id="f"/></sectPr>"#;
    let watermark =
        r#"<hdr><p><r><pict><shape><textpath string="DRAFT"/></shape></pict></r></p></hdr>"#;
    let note = |id, text| format!(r#"<footnote id="{id}">{}</footnote>"#, paragraph(text));
    let bytes = document(
        body,
        &[
            ("h", "header", watermark),
            ("off", "header", &format!("<hdr>{}</hdr>", paragraph("unused"))),
            ("f", "footer", &format!("<ftr>{}</ftr>", paragraph("Pier 4"))),
            ("n", "footnotes", &format!("<n>{}{}</n>", note(6, "deleted"), note(7, "Source"))),
            (
                "c",
                "comments",
                &format!(r#"<c><comment id="0" author="Ann">{}</comment></c>"#, paragraph("Why?")),
            ),
        ],
    );
    let answer = read(&bytes, |_| {});
    assert_eq!(
        lines(&answer.body),
        [
            "a[^1][comment 0]",
            "[header]: DRAFT",
            "[footer]: Pier 4",
            "[^1]: Source",
            "[comment 0]: (Ann) Why?"
        ]
    );
    assert!(matches!(&*answer.remarks, [Remark::Note(note)] if note.contains("Tracked changes")));
}

#[test]
fn embedded_html_and_web_archives_are_read() {
    let archive = "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=\"B\"\n\n--B\n\
        Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n\
        <p class=3D\"a\">caf=C3=\n=A9</p>\n--B--\n";
    let parts = [
        ("a.html", "aFChunk", "<title>no</title><h1>Report</h1><ol start=2><li>R &amp; D</ol>"),
        ("b.mht", "aFChunk", archive),
        ("c.txt", "aFChunk", "1 <b> 2"),
    ];
    let body = parts.map(|(name, ..)| format!(r#"<altChunk r:id="{name}"/>"#)).concat();
    assert_lines(&document(&body, &parts), &["# Report", "2. R & D", "café", "1 <b> 2"]);
}

#[test]
fn diagrams_charts_and_text_boxes_are_read_in_place() {
    let point = |id, text| format!(r#"<pt modelId="{id}"><t>{}</t></pt>"#, paragraph(text));
    let diagram = format!(
        r#"<m>{}{}{}<cxn srcId="0" destId="2"/><cxn srcId="2" destId="1"/><cxn srcId="1" destId="0"/></m>"#,
        point(0, ""),
        point(1, "Mate"),
        point(2, "Skipper")
    );
    let graphics = [
        r#"<relIds r:dm="d"/>"#.to_owned(),
        r#"<chart r:id="broken"/>"#.to_owned(),
        format!("<txbxContent>{}</txbxContent>", paragraph("Boxed")),
    ];
    let body = graphics
        .map(|it| format!("<p><r><drawing><inline><docPr/>{it}</inline></drawing></r></p>"));
    let bytes =
        document(&body.concat(), &[("d", "diagramData", &diagram), ("broken", "chart", "<c>")]);
    let body = read(&bytes, |_| {}).body;
    assert!(body.starts_with("[diagram]\n- Skipper\n  - Mate\n[chart not shown: "), "{body}");
    assert!(body.ends_with("]\nBoxed\n"), "{body}");
}

#[test]
fn text_that_is_moved_off_the_baseline_is_a_script_unless_it_is_only_nudged() {
    let at = |position, size| format!(r#"<position val="{position}"/><sz val="{size}"/>"#);
    let body = [
        styled(&[("", "10"), (&at(8, 14), "3"), ("", " m")]),
        styled(&[("", "10"), (&at(-3, 20), "2")]),
        styled(&[("", "10"), (&at(10, 24), "4")]),
        styled(&[("", "10"), (&at(2, 24), "5")]),
        styled(&[(&at(8, 14), "10"), (&at(8, 14), "6"), ("", "7")]),
    ];
    let styles = r#"<styles><rPrDefault><rPr><sz val="24"/></rPr></rPrDefault></styles>"#;
    let bytes = document(&body.concat(), &[("s", "styles", styles)]);
    assert_lines(&bytes, &["10^3 m", "10_2", "10^4", "105", "1067"]);
}
