//! What a PDF's text says: the characters that a person sees, with their meaning.

use fossick_read::Remark;

use crate::pdf::{document, stream, text_of};

const SYMBOL: &str = "/Subtype/TrueType/BaseFont/ABCDEF+SymbolMT/Encoding/WinAnsiEncoding";

/// The text of a page on which `/F` is Helvetica and `/G` has the entries of `font`.
fn drawn_with(font: &str, extra: &[u8], drawing: &str) -> String {
    let resources = format!("/Font<</F<</Subtype/Type1/BaseFont/Helvetica>>/G<<{font}>>>>");
    let drawing = format!("BT /F 10 Tf 20 100 Td {drawing} ET");
    text_of(&document("", "", &resources, &drawing, extra)).replace("--- Page 1 of 1 ---\n", "")
}

fn drawn(drawing: &str) -> String {
    drawn_with("", b"null", drawing)
}

/// Draws with a font whose letters from `a` on stand for these UTF-16 texts.
fn mapped(texts: &[&str], drawing: &str) -> String {
    let pairs: String =
        texts.iter().zip(b'a'..).map(|(text, code)| format!("<{code:02x}> <{text}>\n")).collect();
    let map = format!(
        "begincmap 1 begincodespacerange <00> <ff> endcodespacerange\n\
         {} beginbfchar\n{pairs}endbfchar endcmap",
        texts.len()
    );
    let font = "/Subtype/Type1/BaseFont/Courier/ToUnicode 4 0 R";
    drawn_with(font, &stream("", map.as_bytes()), &format!("/G 10 Tf {drawing}"))
}

#[test]
fn text_that_is_drawn_again_counts_once() {
    let bold = |text: &str, width: f32| {
        format!("({text}) Tj .3 0 Td ({text}) Tj 0 .3 Td ({text}) Tj {} -.3 Td ", width - 0.3)
    };
    let in_pieces = [bold("2,", 8.34), bold("007", 16.68), bold(",36", 13.9), bold("7", 5.56)];
    assert_eq!(drawn(&in_pieces.concat()), "2,007,367\n");
    assert_eq!(drawn(&[bold("1", 5.56), bold("1", 5.56), bold("ll", 4.44)].concat()), "11ll\n");
    let later = "(108.8) Tj 0 -12 Td (tide) Tj .5 11.5 Td (108.8) Tj";
    assert_eq!(drawn(later), "108.8\ntide\n");
}

#[test]
fn tightly_spaced_text_keeps_its_letters_and_words() {
    let text = "Will fill 1100 million bills";
    for spacing in [-0.5, -1.25, -2.0, -2.5] {
        assert_eq!(drawn(&format!("{spacing} Tc ({text}) Tj")).trim_end(), text);
    }
    assert_eq!(drawn("-1.25 Tc (bills) Tj .3 0 Td (bills) Tj"), "bills\n");
    assert_eq!(drawn("[(b) 125 (i) 125 (l) 125 (l) 125 (s)] TJ"), "bills\n");
    assert_eq!(drawn("[(l) 200 (l)] TJ"), "l\n");
}

#[test]
fn an_empty_cell_keeps_its_column() {
    let table = |rows: &[&[(u32, &str)]]| {
        let mut drawing = String::new();
        for (index, row) in rows.iter().enumerate() {
            for (x, text) in *row {
                drawing += &format!("1 0 0 1 {x} {} Tm ({text}) Tj ", 180 - 12 * index);
            }
        }
        drawn(&drawing)
    };
    let heading = [(10, "Item"), (100, "Debit"), (200, "Credit")];
    // Values under their headings, and aligned to the right of them.
    for (debit, credit) in [(100, 200), (175, 275)] {
        let rent = [(10, "Rent"), (debit, "500")];
        let pay = [(10, "Pay"), (credit, "900")];
        assert_eq!(
            table(&[&heading, &rent, &pay, &[(debit, "1"), (credit, "2")], &[(credit, "3")]]),
            "Item\tDebit\tCredit\nRent\t500\nPay\t\t900\n\t1\t2\n\t\t3\n"
        );
    }
    let (rent, pay) = ([(10, "Rent"), (100, "500")], [(10, "Pay"), (200, "900")]);
    assert_eq!(table(&[&rent, &pay, &rent]), "Rent\t500\nPay\t\t900\nRent\t500\n");
    let (full, other) = ([(10, "Fee"), (150, "1"), (200, "2")], [(100, "3"), (150, "4")]);
    assert!(table(&[&heading, &full, &other]).contains("Credit\nFee\t1\t2\n"));
    assert!(table(&[&heading, &rent, &[], &[(10, "Next")], &pay]).ends_with("\nPay\t900\n"));
    let prose = [(10, "A sentence that ends the table above it.")];
    assert!(table(&[&heading, &rent, &prose, &pay]).ends_with("\nPay\t900\n"));
}

#[test]
fn a_page_whose_words_may_be_in_a_picture_is_reported() {
    let picture = |side| format!("q {side} 0 0 {side} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q");
    let text = |lines| format!(" BT /F 5 Tf 6 TL 9 190 Td {} ET", "(ACME-0001)' ".repeat(lines));
    let prose = text(30).replace("ACME", "the tide comes in");
    for (drawing, expected) in [
        (picture(300), true),
        (picture(300) + &text(1), true),
        ("0 0 m 1 2 3 4 5 6 c f".into(), true),
        (String::new(), false),
        ("1 g 0 0 300 200 re f".into(), false),
        (picture(40) + &text(1), false),
        (picture(300) + &prose, false),
        (picture(300) + " 3 Tr" + &text(1), false),
    ] {
        let bytes = document("", "", "", &drawing, b"null");
        let remarks = crate::pdf_as_text(&bytes).remarks;
        assert_eq!(remarks.contains(&Remark::ScannedPage), expected, "{drawing}");
    }
}

#[test]
fn different_texts_in_one_place_stay_whole() {
    assert_eq!(drawn("(100) Tj 0 0 Td (150) Tj"), "100 150\n");
    assert_eq!(drawn("(73.8) Tj 19.5 2 Td (74.6) Tj"), "73.8 74.6\n");
}

#[test]
fn a_gap_that_is_filled_later_is_read_in_order() {
    assert_eq!(drawn("[(1) -278 (250)] TJ 5.56 0 Td (,) Tj"), "1,250\n");
}

#[test]
fn only_gaps_that_can_be_seen_part_a_number() {
    assert_eq!(drawn("[(12 ) 278 (34)] TJ"), "1234\n");
    assert_eq!(drawn("1.8 Tc (2019 tide) Tj"), "2019 tide\n");
    assert_eq!(drawn("30 Tc (12) Tj"), "1\t2\n");
    assert_eq!(mapped(&["0031", "0020002e"], "(aba) Tj"), "1.1\n");
}

#[test]
fn scripts_do_not_run_into_numbers() {
    let script = |rise: i32, text: &str| format!("/F 7 Tf {rise} Ts ({text}) Tj /F 10 Tf 0 Ts");
    for (before, rise, text, after, expected) in [
        ("10", 4, "6", " m", "10^6 m"),
        ("10", 4, "-3", "", "10^-3"),
        ("24.91", 4, "2", "", "24.91^2"),
        ("", 4, "1", "2005 data", "^1 2005 data"),
        ("x", 4, "k+1", "a", "x^(k+1) a"),
        ("1010", -2, "2", "", "1010_2"),
        ("H", -2, "2", "O", "H2O"),
        ("21", 4, "st", " May", "21st May"),
    ] {
        let drawing = format!("({before}) Tj {} ({after}) Tj", script(rise, text));
        assert_eq!(drawn(&drawing).trim_end(), expected);
    }
}

#[test]
fn characters_are_those_that_are_seen() {
    assert_eq!(mapped(&["00ad", "f735", "fb01", "00a0", "2f00"], "(abcde) Tj"), "-5fi 一\n");
    assert_eq!(drawn("[(caf\\302) 444 (e)] TJ"), "café\n");
    assert_eq!(drawn_with(SYMBOL, b"null", "(5 ) Tj /G 10 Tf (m\\243-) Tj"), "5 μ≤−\n");
    let actual = "/Span<</ActualText(fi)>>BDC (a) Tj EMC (b) Tj";
    assert_eq!(mapped(&["e000", "006e"], actual), "fin\n");
}

#[test]
fn the_signs_of_publishers_fonts_are_no_digits() {
    let font = |name: &str, glyph: &str, width: u32| {
        let font = format!(
            "/Subtype/Type1/BaseFont/{name}/FirstChar 50/LastChar 50/Widths[{width}]\
             /Encoding<</Differences[50/{glyph}]>>"
        );
        drawn_with(&font, b"null", "/G 10 Tf (2) Tj /F 10 Tf (15%) Tj")
    };
    assert_eq!(font("AdvPS7DA6", "two", 833), "−15%\n");
    assert_eq!(font("MathematicalPi-One", "H11002", 833), "−15%\n");
    assert_eq!(font("AdvPS405B6", "two", 500), "215%\n");
    assert_eq!(font("Wide", "two", 833), "215%\n");
}

#[test]
fn right_to_left_text_is_in_reading_order_and_its_numbers_whole() {
    // As drawn: -20.6, 13, then the letters of سلام with its ligature, last first.
    let texts = ["0645", "fefb", "0633"];
    let drawing = "/F 10 Tf (-20.6) Tj 60 0 Td (13) Tj 60 0 Td /G 10 Tf (abc) Tj";
    assert_eq!(mapped(&texts, drawing), "سلام\t13\t-20.6\n");
}

#[test]
fn slanted_text_is_whole_and_apart_from_the_lines_that_it_crosses() {
    let drawing = "(total 1,250 tons) Tj .7 .7 -.7 .7 30 80 Tm (DRAFT 2024) Tj";
    assert_eq!(drawn(drawing), "total 1,250 tons\n\nDRAFT 2024\n");
}

#[test]
fn what_text_cannot_show_is_named() {
    assert_eq!(
        mapped(&["e000", "0031"], "(ab) Tj"),
        "\u{fffd}1\n\n[not shown: 1 character with no Unicode mapping]\n"
    );
    let picture = "q 90 0 0 90 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q";
    assert_eq!(drawn(&format!("(a) Tj ET {picture} BT")), "a\n\n[not shown: 1 picture]\n");
    let curves = "0 0 m 1 2 3 4 5 6 c S ".repeat(100);
    assert_eq!(drawn(&format!("(a) Tj ET {curves} BT")), "a\n\n[not shown: drawings]\n");
    assert!(drawn("3 Tr (scan) Tj").starts_with("scan\n\n[this page's text is invisible"));

    let layered = document(
        "/OCProperties<</OCGs[4 0 R]/D<</OFF[4 0 R]>>>>",
        "",
        "/Properties<</L 4 0 R>>",
        "BT /F 10 Tf 20 100 Td (on) Tj /OC /L BDC (off) Tj EMC ET",
        b"<</Type/OCG/Name(Draft)>>",
    );
    assert!(text_of(&layered).ends_with("\non\n\n[not shown: a layer that is off]\n"));
    assert!(crate::read(&layered, |_| {}).body.ends_with("[not shown: a layer that is off]\n"));
}

#[test]
fn a_form_is_drawn_where_its_matrix_puts_it() {
    let form = stream(
        "/Subtype/Form/BBox[0 0 99 99]/Matrix[1 0 0 1 0 100]",
        b"BT /F 10 Tf (high) Tj ET /X Do",
    );
    let drawing = "BT /F 10 Tf 41 100 Td (tide) Tj ET 1 0 0 1 20 0 cm /X Do";
    let text = text_of(&document("", "", "/XObject<</X 4 0 R>>", drawing, &form));
    assert!(text.ends_with("---\nhigh tide\n"), "{text}");
}
