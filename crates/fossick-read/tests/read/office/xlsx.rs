use fossick_read::Remark;

use super::{assert_lines, lines, package, relations};
use crate::{read, try_read_pages};

/// A workbook of one sheet, whose part is `a`.
pub(super) fn workbook(settings: &str, sheet: &str, parts: &[(&str, &str, &str)]) -> Vec<u8> {
    let sheet = format!("<worksheet>{sheet}</worksheet>");
    let main = format!(r#"<workbook><sheet name="S" r:id="a"/>{settings}</workbook>"#);
    package(&main, &[&[("a", "worksheet", &*sheet)], parts].concat())
}

const HEADING: &str = "--- Sheet 1 of 1: S ---";

#[test]
fn a_sheet_shows_dates_formulas_and_a_far_cell() {
    let sheet = r#"<worksheet><row r="1"><c r="A1" t="s"><v>0</v></c><c r="C1" s="1"><v>45351.5</v></c>
        <c s="2"><v>0.07</v></c><c><v>1.1000000000000001</v></c><c><f>A1</f></c></row>
        <row r="1048576"><c r="XFD1048576" t="b"><v>1</v></c></row></worksheet>"#;
    let bytes = package(
        r#"<workbook><sheet name="Q1" r:id="a"/></workbook>"#,
        &[
            ("a", "worksheet", sheet),
            (
                "_rels/a.rels",
                "none",
                r#"<R><Relationship Id="1" Type="x/comments" Target="c"/></R>"#,
            ),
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
fn a_zero_is_a_value_only_if_the_workbook_was_calculated() {
    let sheet = r#"<sheetData><row><c><f t="shared" si="0" ref="A1:B1">X1+1</f><v>0</v></c><c><f t="shared" si="0"/><v>0</v></c>
        <c><f t="array" ref="C1:D1">X1:Y1</f><v>0</v></c><c><v>0</v></c><c><v>0</v></c><c><f>1+2</f><v>3</v></c></row></sheetData>"#;
    assert_lines(&workbook("", sheet, &[]), &[HEADING, "row 1: 0 | 0 | 0 | 0 | 0 | 3"]);
    assert_lines(
        &workbook(r#"<calcPr fullCalcOnLoad="1"/>"#, sheet, &[]),
        &[
            HEADING,
            "row 1: =X1+1 | =[formula filled from A1] | =X1:Y1 | =[array formula in C1] | 0 | 3",
        ],
    );
}

#[test]
fn merges_links_and_hidden_cells_are_marked() {
    let links = relations(&[("1", "hyperlink", "https://a.invalid/")]);
    // Enough rows that the marks after them are several reads away.
    let empty_rows = "<x:row/>".repeat(20_000);
    let sheet = format!(
        r#"<x:worksheet><x:cols><x:col min="2" max="2" hidden="1"/><x:col min="3" max="3"/><x:col min="26" max="28" hidden="true"/></x:cols>
        <x:sheetData><x:row><x:c><x:v>1</x:v></x:c><x:c><x:v>2</x:v></x:c></x:row><x:row hidden="1"><x:c><x:v>3</x:v></x:c>
        <x:c t="str"><x:f>HYPERLINK("https://b.invalid/","b")</x:f><x:v>b</x:v></x:c></x:row>{empty_rows}</x:sheetData>
        <x:mergeCell ref="A2:XFD1048576"/><x:hyperlink ref="A1" r:id="1"/><x:hyperlink ref="B1" location="T!A1"/></x:worksheet>"#
    );
    let main = r#"<workbook><sheet name="S" r:id="a"/></workbook>"#;
    assert_lines(
        &package(main, &[("a", "worksheet", &sheet), ("_rels/a.rels", "none", &links)]),
        &[
            HEADING,
            "[hidden columns: B, Z:AB]",
            "row 1: 1 <https://a.invalid/> | 2 <#T!A1>",
            "row 2 (hidden): 3 [merged A2:XFD1048576] | b <https://b.invalid/>",
        ],
    );
}

#[test]
fn fonts_that_carry_meaning_are_kept() {
    let styles = r#"<s><fonts><font/><font><strike/></font><font><name val="Wingdings"/></font></fonts>
        <cellStyleXfs><xf fontId="1"/></cellStyleXfs><cellXfs><xf/><xf fontId="1"/><xf fontId="2"/></cellXfs></s>"#;
    let sheet = r#"<sheetData><row><c s="1"><v>5</v></c><c s="2" t="inlineStr"><is><t>ü</t></is></c>
        <c t="inlineStr"><is><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r></is></c></row></sheetData>"#;
    assert_lines(
        &workbook("", sheet, &[("s", "styles", styles)]),
        &[HEADING, "row 1: ~~5~~ | ✓ | 10^6"],
    );
}

#[test]
fn text_boxes_and_charts_follow_their_sheet() {
    let drawing = r#"<d><anchor><from><col>1</col><row>4</row></from><sp><p><r><t>Read me</t></r></p></sp></anchor>
        <anchor><chart r:id="1"/></anchor></d>"#;
    let chart = "<c><chart><title><p><r><t>Catch</t></r></p></title><plotArea><barChart><ser><cat><f>S!A1:A9</f></cat>\
        <val><f>S!B1:B9</f></val></ser></barChart></plotArea></chart></c>";
    let parts = [
        // Part names ignore case.
        ("_rels/A.rels", "none", &*relations(&[("1", "drawing", "D")])),
        ("d", "none", drawing),
        ("_rels/d.rels", "none", &relations(&[("1", "chart", "c")])),
        ("c", "none", chart),
    ];
    assert_lines(
        &workbook("", "<sheetData/>", &parts),
        &[
            HEADING,
            "[drawing at B5]: Read me",
            "[chart: Catch]",
            "Type: bar",
            "Series: S!B1:B9 by S!A1:A9",
        ],
    );
}

#[test]
fn selected_sheets_come_with_the_names_of_all() {
    let sheet = "<w><sheetData><row><c><v>1</v></c></row></sheetData></w>";
    let bytes = package(
        r#"<workbook><sheet name="A" r:id="a"/><sheet name="B" state="veryHidden" r:id="b"/></workbook>"#,
        &[("a", "worksheet", "not XML <"), ("b", "worksheet", sheet)],
    );
    let answer = try_read_pages("a", &bytes, Some(&[2]), |_| {}).unwrap();
    assert_eq!(lines(&answer.body), ["--- Sheet 2 of 2: B (hidden) ---", "row 1: 1"]);
    assert_eq!(answer.remarks, [Remark::SheetNames(vec!["A".into(), "B".into()])]);
}
