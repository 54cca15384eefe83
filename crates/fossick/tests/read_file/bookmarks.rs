//! A PDF's bookmarks, as its outline and as symbols.

use serde_json::json;

use crate::{Project, assert_says, data};

/// The pages are the objects 3 to 5. Their lines' baselines are at 80, 70, 60 and 50.
const PAGES: [[&str; 4]; 3] = [
    ["Tide tables", "1 Tides", "twice a day", "1.1 Springs"],
    ["Neaps 2", "at new moon", "1.2 Neaps", "at half moon"],
    ["2 Boats", "they float", "Notes", "mostly"],
];
const FIRST_ITEM: usize = 10;

/// `items` are the entries of the objects from 10 on, of which the first is the first bookmark.
fn book(catalog: &str, items: &[impl AsRef<str>]) -> Project {
    let mut file = format!(
        "%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R/Outlines<</First {FIRST_ITEM} 0 R>>{catalog}>> \
         endobj\n2 0 obj <</Type/Pages/Kids[3 0 R 4 0 R 5 0 R]/MediaBox[0 0 200 100]\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"
    );
    for (lines, page) in PAGES.iter().zip(3..) {
        let drawing = format!("BT /F 8 Tf 10 TL 9 90 Td ({}) ' ET", lines.join(") ' ("));
        let (stream, length) = (page + 3, drawing.len());
        file += &format!(
            "{page} 0 obj <</Type/Page/Contents {stream} 0 R>> endobj\n\
             {stream} 0 obj <</Length {length}>> stream\n{drawing}\nendstream endobj\n"
        );
    }
    for (item, number) in items.iter().zip(FIRST_ITEM..) {
        file += &format!("{number} 0 obj <<{}>> endobj\n", item.as_ref());
    }
    Project::new("a.pdf", file + "trailer <</Root 1 0 R>>\n%%EOF")
}

/// Bookmarks of one level.
fn flat(catalog: &str, items: &[&str]) -> Project {
    let linked =
        items.iter().zip(FIRST_ITEM + 1..).map(|(it, next)| format!("{it}/Next {next} 0 R"));
    book(catalog, &Vec::from_iter(linked))
}

fn nested() -> Project {
    let items = [
        "/Title(Tides)/Dest[3 0 R/XYZ 0 76 null]/First 11 0 R/Next 13 0 R",
        "/Title(Springs)/Dest[3 0 R/FitH 56]/Next 12 0 R",
        "/Title(Neaps)/A<</S/GoTo/D[4 0 R/FitR 0 0 200 66]>>",
        "/Title(Boats)/Dest[5 0 R/Fit]",
    ];
    book("", &items)
}

#[track_caller]
fn assert_outline(project: &Project, expected: &[&str]) {
    let text = project.read(json!({"outline": true})).text;
    assert_eq!(Vec::from_iter(text.lines().take_while(|line| !line.is_empty())), expected);
}

#[test]
fn the_outline_has_their_nesting_lines_and_pages() {
    let expected = [
        "3-10 Tides (page 1)",
        "  5-8 Springs (page 1)",
        "  9-10 Neaps (page 2)",
        "11-15 Boats (page 3)",
    ];
    assert_outline(&nested(), &expected);
}

#[test]
fn a_symbol_is_a_title_a_line_or_a_page() {
    let book = nested();
    let read = |symbol: &str| book.read(json!({"symbol": symbol})).text;
    for symbol in ["Neaps", "neaps", "Tides > Neaps", "Neaps (page 2)", "10"] {
        assert_eq!(read(symbol), "[9-10 Tides > Neaps]\n9→1.2 Neaps\n10→at half moon", "{symbol}");
    }
    assert!(read("Page 2").starts_with("[6-10 Page 2]\n"));
    assert!(read("2").starts_with("[1-5 Page 1]\n"));
    assert!(read("Neap").contains("Near names: 9-10 Tides > Neaps"));
}

#[test]
fn without_bookmarks_the_outline_has_the_pages() {
    let pages = ["1-5 Page 1: Tide tables", "6-10 Page 2: Neaps 2", "11-15 Page 3: 2 Boats"];
    assert_outline(&flat("", &[]), &pages);
    assert_outline(&flat("", &["/Title(Nowhere)/Dest(gone)"]), &pages);
}

#[test]
fn destinations_may_be_named_or_numbered() {
    let catalog = "/Dests<</old[3 0 R/FitH 66]>>/Names<</Dests<</Kids[\
                   <</Names[(z)[5 0 R/FitH 76]]>><</Names[(new)<</D[4 0 R/FitH 76]>>]>>]>>>>";
    let items = [
        "/Title(A)/Dest/old",
        "/Title(B)/A<</S/GoTo/D(new)>>",
        "/Title(C)/Dest(z)",
        "/Title(D)/Dest[2/FitH 56]",
    ];
    let expected = ["4-7 A (page 1)", "8-12 B (page 2)", "13-14 C (page 3)", "15-15 D (page 3)"];
    assert_outline(&flat(catalog, &items), &expected);
}

#[test]
fn titles_are_decoded_put_on_one_line_and_cut() {
    let long = "é".repeat(100);
    for (written, title) in [
        ("<FEFF6F6ED83CDF0A0000>", "潮🌊"),
        ("<EFBBBFC3A9>", "é"),
        (r"(caf\351 \204 \240)", "café — €"),
        (r"(two\r  lines)", "two lines"),
        ("()", "Page 1"),
        (&format!("({})", r"\351".repeat(101)), &format!("{long}…")),
    ] {
        let book = flat("", &[&format!("/Title{written}/Dest[3 0 R/Fit]")]);
        assert_outline(&book, &[&format!("1-15 {title} (page 1)")]);
    }
}

#[test]
fn the_title_is_found_on_its_page_and_not_in_the_running_header() {
    for view in ["/Fit", "/XYZ null null null", "/XYZ 0 100 0", "/FitH 55"] {
        let book = flat("", &[&format!("/Title(NEAPS)/Dest[4 0 R{view}]")]);
        assert_outline(&book, &["9-15 NEAPS (page 2)"]);
    }
}

#[test]
fn sections_share_a_page_if_only_that_is_known() {
    let items =
        ["/Title(A)/Dest[3 0 R/Fit]", "/Title(B)/Dest[4 0 R/Fit]", "/Title(C)/Dest[4 0 R/Fit]"];
    assert_outline(&flat("", &items), &["1-10 A (page 1)", "6-10 B (page 2)", "6-15 C (page 2)"]);
}

#[test]
fn a_point_below_all_the_text_leads_to_the_next_page() {
    let items = ["/Title(A)/Dest[3 0 R/FitH 20]", "/Title(B)/Dest[5 0 R/FitH 20]"];
    assert_outline(&flat("", &items), &["6-14 A (page 2)", "15-15 B (page 3)"]);
}

#[test]
fn bookmarks_by_the_alphabet_are_listed_by_their_pages() {
    let items = [
        "/Title(Boats)/Dest[5 0 R/Fit]",
        "/Title(Neaps)/Dest[4 0 R/Fit]",
        "/Title(Notes)/Dest[5 0 R/Fit]",
        "/Title(Tides)/Dest[3 0 R/Fit]",
    ];
    let expected = [
        "3-8 Tides (page 1)",
        "9-13 Neaps (page 2)",
        "11-13 Boats (page 3)",
        "14-15 Notes (page 3)",
    ];
    assert_outline(&flat("", &items), &expected);
}

#[test]
fn a_group_starts_with_its_first_member_and_links_are_counted() {
    let items = [
        "/Title(Part)/First 11 0 R",
        "/Title(Other file)/A<</S/GoToR/F(b.pdf)/D[0/Fit]>>/Next 12 0 R",
        "/Title(No such page)/Dest[7/Fit]/Next 13 0 R",
        "/Title(Boats)/Dest[5 0 R/Fit]",
    ];
    let book = book("", &items);
    assert_outline(&book, &["11-15 Part (page 3)", "  11-15 Boats (page 3)"]);
    assert_says(&book.read(json!({"outline": true})), "2 bookmarks that lead to no page");
}

#[test]
fn rings_are_followed_once() {
    let items = [
        "/Title(Boats)/Dest(b)/First 10 0 R/Next 10 0 R",
        "/Kids[11 0 R 11 0 R]/Names[(b)[5 0 R/Fit]]",
    ];
    assert_outline(&book("/Names<</Dests 11 0 R>>", &items), &["11-15 Boats (page 3)"]);
}

#[test]
fn a_tree_that_is_too_deep_is_cut_with_a_note() {
    let item = |child| format!("/Title(A)/Dest[3 0 R/Fit]/First {child} 0 R");
    let items = Vec::from_iter((FIRST_ITEM + 1..).take(101).map(item));
    let result = book("", &items).read(json!({"outline": true}));
    assert_says(&result, "the bookmarks that are too many or too deep");
    assert_eq!(data(&result)["outline"].as_array().unwrap().len(), 100);
}
