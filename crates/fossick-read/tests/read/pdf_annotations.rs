//! Form fields, comments, links and attachments.

use fossick_read::Remark;

use crate::pdf::{document, stream, text_of};
use crate::read;

const FIELD: &str = "/Subtype/Widget/Rect[80 94 200 114]/T(boat)";
const REDRAWN: &str = "/AcroForm<</NeedAppearances true>>";

/// A page that says `Boat:`. Object 4 is an appearance that says `Tern`.
fn annotated(catalog: &str, annotations: &str) -> Vec<u8> {
    let appearance = stream("/BBox[0 0 120 20]", b"BT /F 10 Tf 2 6 Td (Tern) Tj ET");
    let drawing = "BT /F 10 Tf 20 100 Td (Boat:) Tj ET";
    document(catalog, &format!("/Annots[{annotations}]"), "", drawing, &appearance)
}

fn field(catalog: &str, entries: &str) -> Vec<u8> {
    annotated(catalog, &format!("<<{FIELD}{entries}>>"))
}

fn picture(bytes: &[u8]) -> Vec<u8> {
    read(bytes, |_| {}).images.remove(0).data
}

#[test]
fn a_field_reads_as_a_viewer_shows_it() {
    let states = "/AP<</N<</Yes 4 0 R>>>>";
    for (catalog, entries, expected) in [
        ("", "/FT/Tx/V(Kiwi)", "Kiwi"),
        ("", "/Parent<</FT/Tx/V<feff041a04380432>>>", "Кив"),
        ("", "/FT/Tx/V(Kiwi)/AP<</N 4 0 R>>", "Tern"),
        (REDRAWN, "/FT/Tx/V(Kiwi)/AP<</N 4 0 R>>", "Kiwi"),
        ("", "/FT/Tx/Ff 8192/V(Kiwi)", "****"),
        ("", "/FT/Ch/V[(k)(Auk)]/Opt[[(k)(Kiwi)](Auk)(Tern)]/AP<</N 4 0 R>>", "Kiwi, Auk"),
        ("", "/FT/Sig/V<</Name(Ann)>>", "[signed by Ann]"),
        ("", "/FT/Btn/V/Yes", "[x]"),
        ("", "/FT/Btn", "[ ]"),
        ("", &format!("/FT/Btn/AS/Yes{states}"), "[x]"),
        (REDRAWN, &format!("/FT/Btn/AS/Off/V/Yes{states}"), "[x]"),
        ("", &format!("/Parent<</FT/Btn/Ff 32768/V/Yes>>{states}"), "(x)"),
        ("", &format!("/Parent<</FT/Btn/Ff 32768/V/No>>{states}"), "( )"),
    ] {
        let text = text_of(&field(catalog, entries));
        assert_eq!(text, format!("--- Page 1 of 1 ---\nBoat: {expected}\n"), "{entries}");
    }
    assert!(text_of(&field("", "/FT/Tx/V(Kiwi)/F 2")).ends_with("Boat:\n"));
}

#[test]
fn a_field_with_no_fitting_appearance_is_painted_from_its_value() {
    let kiwi = field("", "/FT/Tx/V(Kiwi)");
    assert_eq!(read(&kiwi, |_| {}).body, "--- Page 1 of 1 ---\n[field \"boat\": Kiwi]\n");
    assert!(picture(&kiwi) != picture(&field("", "/FT/Tx/V(Auk)")));
    assert!(picture(&kiwi) == picture(&field(REDRAWN, "/FT/Tx/V(Kiwi)/AP<</N 4 0 R>>")));
    assert!(picture(&field("", "/FT/Btn/V/Yes")) != picture(&field("", "/FT/Btn/V/Off")));

    let fitting = field(REDRAWN, "/FT/Tx/V(Tern)/AP<</N 4 0 R>>");
    assert!(picture(&fitting) == picture(&field("", "/FT/Tx/AP<</N 4 0 R>>")));
}

#[test]
fn annotations_are_given_with_text_and_with_pictures() {
    let over = "/Rect[18 96 60 112]";
    let bytes = annotated(
        "",
        &format!(
            "<</Subtype/Text/Rect[200 95 220 115]/T(Ann)/Contents(Which\\rone?)>>\
             <</Subtype/Popup/Contents(Which one?)>>\
             <</Subtype/Text/IRT<<>>/RC(<body><p>Tern &amp; Auk</p></body>)>>\
             <</Subtype/Text/F 2/Contents(hidden)>>\
             <</Subtype/StrikeOut/QuadPoints[18 112 60 112 18 96 60 96]>>\
             <</Subtype/FreeText/Contents(typed)>>\
             <</Subtype/Stamp/Name/Approved>>\
             <</Subtype/FileAttachment/FS<</UF(log.csv)>>>>\
             <</Subtype/Link{over}/A<</S/URI/URI(https://example.org/kiwi)>>>>\
             <</Subtype/Link{over}/A<</S/URI/URI(mailto:Boat)>>>>\
             <</Subtype/Link{over}/Dest[0/Fit]>>"
        ),
    );
    let lines = "[comment beside \"Boat:\" by Ann: Which one?]\n\
        [reply: Tern & Auk]\n\
        [struck out \"Boat:\"]\n\
        [comment: typed]\n\
        [stamp \"Approved\"]\n\
        [attached file \"log.csv\", not shown]\n\
        [link \"Boat:\": https://example.org/kiwi]\n";
    assert_eq!(text_of(&bytes), format!("--- Page 1 of 1 ---\nBoat:\n\n{lines}"));
    assert_eq!(read(&bytes, |_| {}).body, format!("--- Page 1 of 1 ---\n{lines}"));
}

#[test]
fn attachments_and_xfa_are_said_to_be_left_out() {
    let catalog =
        "/Names<</EmbeddedFiles<</Kids[<</Names[(1)<</F(a.xml)>>]>>]>>>>/AcroForm<</XFA[]>>";
    let expected =
        ["the attached file \"a.xml\"", "an XFA form, which may hold more than these pages"];
    let remarks = read(&annotated(catalog, ""), |_| {}).remarks;
    assert_eq!(remarks, expected.map(|what| Remark::LeftOut(what.into())));
}
