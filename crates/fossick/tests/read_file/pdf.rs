//! PDFs: their notes, and how their lines are numbered.

use std::sync::Arc;

use fossick::{Budget, CallOptions, CancelToken, Progress};
use serde_json::json;

use crate::{Project, assert_says, data, next_call};

const LATIN: &str = "/Subtype/Type1/BaseFont/Helvetica";

/// A page for each drawing, in which `/F` is `font`.
fn pdf(font: &str, drawings: &[&str]) -> Project {
    let (mut pages, mut streams) = (String::new(), String::new());
    for (drawing, number) in drawings.iter().zip(3..) {
        pages += &format!("<</Type/Page/Contents {number} 0 R>>");
        let length = drawing.len();
        streams +=
            &format!("{number} 0 obj <</Length {length}>> stream\n{drawing}\nendstream endobj\n");
    }
    let file = format!(
        "%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[{pages}]\
         /MediaBox[0 0 600 30]/Resources<</Font<</F<</Type/Font{font}>>>>>>>> endobj\n\
         {streams}trailer <</Root 1 0 R>>\n%%EOF"
    );
    Project::new("a.pdf", file)
}

fn composite(encoding: &str, ordering: &str) -> String {
    format!(
        "/Subtype/Type0/BaseFont/Tide/Encoding/{encoding}/DescendantFonts[<</Type/Font/Subtype\
         /CIDFontType0/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})/Supplement 2>>>>]"
    )
}

#[test]
fn a_font_that_is_not_embedded_gives_text_or_is_named() {
    let drawing = ["BT /F 9 Tf 9 9 Td <93fa967b> Tj ET"];
    assert_says(
        &pdf(&composite("90ms-RKSJ-H", "Japan1"), &drawing).read(json!({"format": "text"})),
        "日本",
    );
    let rendered = pdf(&composite("Identity-H", "Identity"), &drawing).read(json!({}));
    assert_says(&rendered, "look wrong: Tide.");
    assert_eq!((rendered.images.len(), &*rendered.summary), (1, "Read 1 page"));
}

#[test]
fn a_missing_font_is_named_even_if_the_read_is_cut_short() {
    let project =
        pdf(&composite("Identity-H", "Identity"), &["BT /F 9 Tf 9 9 Td <0009> Tj ET"; 10]);
    let cancel = CancelToken::new();
    let token = cancel.clone();
    let progress = Arc::new(move |_: Progress<'_>| token.cancel());
    let options =
        CallOptions { cancel: Some(cancel), progress: Some(progress), ..CallOptions::default() };
    assert_says(&project.read_with(json!({}), &options), "look wrong: Tide.");
}

#[test]
fn text_says_which_pages_come_next_and_which_have_none() {
    let line = format!("({}) '", "tide".repeat(250));
    let full = format!("BT /F 0.1 Tf 0.12 TL 1 29 Td {} ET", line.repeat(30));
    let result = pdf(LATIN, &["", &full, &full, ""]).read(json!({"format": "text"}));
    assert_says(&result, "--- Page 1 of 4 ---\n[This page has no text.");
    assert!(result.text.ends_with("To go on, use pages=\"3-4\" and format=\"text\".]"));
    assert_eq!(data(&result)["end"], "limit");
}

/// Each page has a heading and two lines, so page `p` starts at line `3p - 2`.
fn book(pages: usize) -> Project {
    let page = |number| format!("BT /F 4 Tf 5 TL 9 25 Td (top {number}) ' (foot {number}) ' ET");
    let drawings: Vec<_> = (1..=pages).map(page).collect();
    pdf(LATIN, &drawings.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn an_offset_opens_the_same_line_of_a_pdf_of_any_length() {
    let book = book(60);
    for mut arguments in
        [json!({}), json!({"format": "text"}), json!({"pages": "50"}), json!({"pages": "2,49-"})]
    {
        (arguments["offset"], arguments["limit"]) = (149.into(), 1.into());
        let result = book.read(arguments);
        assert!(result.text.starts_with("149→top 50\n\n[Showing lines 149-149"), "{}", result.text);
    }
    assert_says(&book.read(json!({"offset": 1, "limit": 1})), "1→--- Page 1 of 60 ---\n\n");
    assert_eq!(book.read(json!({"offset": -1})).text, "180→foot 60");
    assert_says(&book.read(json!({"offset": -4, "limit": 1, "pages": "2,4"})), "6→foot 2\n");
    assert_says(&book.read(json!({"offset": 99, "pages": "2"})), "end at line 6");
}

#[test]
fn pages_have_their_true_numbers_or_none() {
    let text = |book: &Project, pages| book.read(json!({"pages": pages, "format": "text"})).text;
    let long = book(60);
    assert_eq!(text(&long, "3"), "7→--- Page 3 of 60 ---\n8→top 3\n9→foot 3");
    assert_eq!(text(&long, "50"), "--- Page 50 of 60 ---\ntop 50\nfoot 50");
}

#[test]
fn rendering_takes_ten_pages_unasked_and_twenty_in_all() {
    let book = book(25);
    assert_says(&book.read(json!({})), "has 25 pages");
    assert_says(&book.read(json!({"pages": "2-"})), "such as 2-21");
    assert_says(&book.read(json!({"pages": "26"})), "no page 26");
}

#[test]
fn an_offset_or_a_limit_gives_text_unless_it_is_a_default_and_the_pages_can_be_rendered() {
    let (short, long) = (book(1), book(25));
    for (arguments, images) in [
        (json!({"offset": 0}), 1),
        (json!({"offset": 1, "limit": 0}), 1),
        (json!({"offset": 1, "limit": 1000}), 1),
        (json!({"offset": 1, "limit": 999}), 0),
        (json!({"offset": 1, "limit": 2000}), 0),
        (json!({"limit": 1000}), 0),
    ] {
        assert_eq!(short.read(arguments.clone()).images.len(), images, "{arguments}");
        assert!(long.read(arguments).text.ends_with("75→foot 25"));
    }
    assert!(long.read(json!({"offset": 1, "pages": "2-"})).text.ends_with("75→foot 25"));
    assert!(long.read(json!({"offset": 1, "format": "image"})).is_error);
}

#[test]
fn the_note_to_go_on_with_text_works_as_written() {
    let book = book(60).with(Budget { chars: 900, ..Budget::default() });
    for arguments in [json!({"format": "text"}), json!({"offset": 1}), json!({"limit": 5})] {
        let mut result = book.read(arguments);
        let mut text = result.text.clone();
        while data(&result)["end"] != "complete" {
            result = book.read(next_call(&result));
            text += &result.text;
        }
        assert_eq!(text.matches("foot").count(), 60);
    }
}

#[test]
fn a_page_that_is_too_large_for_the_budget_offers_text() {
    let drawing = format!("BT /F 9 Tf 9 9 Td ({}) Tj ET", "the tide comes in ".repeat(9));
    let budget = Budget { bytes: 4096, ..Budget::default() };
    let result = pdf(LATIN, &[&drawing]).with(budget).read(json!({}));
    assert_says(&result, "`bytes` budget");
    assert_says(&result, r#"Try format="text""#);
}

#[test]
fn text_needs_no_pages_and_ends_only_at_the_budget() {
    assert!(book(340).read(json!({"format": "text"})).text.ends_with("\n1020→foot 340"));
}

#[test]
fn going_on_by_pages_gives_all_of_the_text_once() {
    let page = |lines: usize, words: usize| {
        let line = format!("({}) '", "tide".repeat(words)).repeat(lines);
        format!("BT /F 0.1 Tf 0.12 TL 1 29 Td {line} ET")
    };
    let pages = [page(6, 25), page(1, 25), page(6, 25), page(30, 25), page(2, 600)];
    let budget = Budget { chars: 1500, ..Budget::default() };
    let project = pdf(LATIN, &pages.each_ref().map(String::as_str)).with(budget);
    let (mut next, mut letters, mut cuts) = (json!({"next_pages": "1,3-"}), 0, 0);
    while next.get("next_pages").is_some() {
        let (pages, column) = (&next["next_pages"], &next["next_column"]);
        let result = project.read(json!({"pages": pages, "column": column, "format": "text"}));
        assert!(result.text.chars().count() <= 1500);
        let lines = result.text.lines().filter_map(|line| line.split_once('→'));
        letters +=
            lines.filter(|(_, it)| !it.starts_with('-')).map(|(_, it)| it.len()).sum::<usize>();
        next = data(&result);
        cuts += usize::from(next.get("next_column").is_some());
    }
    assert_eq!(letters, 4 * (42 * 25 + 1200));
    assert!(cuts > 4);
}

#[test]
fn rendered_pages_end_at_the_budget_and_name_the_rest() {
    let result = book(3).with(Budget { images: 1, ..Budget::default() }).read(json!({}));
    assert_eq!(
        result.text,
        "--- Page 1 of 3 ---\n\n[The answer is full. To go on, use pages=\"2-3\".]"
    );
    assert_eq!(result.images.len(), 1);
}

#[test]
fn pages_of_small_print_share_answers_that_fit_the_claude_agent_sdk() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut letter = || char::from(b"etaoin shrdlu cm"[random.usize(..16)]);
    let mut line = || format!("({}) '", (0..450).map(|_| letter()).collect::<String>());
    let page =
        format!("BT /F 2.5 Tf 2.5 TL 9 30 Td {} ET", (0..11).map(|_| line()).collect::<String>());
    let project = pdf(LATIN, &[page.as_str(); 20]);
    let (mut pages, mut counts) = (json!("1-"), Vec::new());
    while !pages.is_null() {
        let result = project.read(json!({"pages": pages}));
        pages = data(&result)["next_pages"].take();
        counts.push(result.images.len());
        // The SDK's message has the result twice.
        assert!(2 * result.into_mcp().to_string().len() < 1 << 20);
    }
    assert!(counts.len() == 2 && counts[0] + counts[1] == 20, "{counts:?}");
}

#[test]
fn a_model_with_no_vision_gets_text() {
    let book = book(12).with(Budget { vision: false, ..Budget::default() });
    let remark = "\n\n[format had no effect: this host takes no images.]";
    for (arguments, remark) in [(json!({}), ""), (json!({"format": "image"}), remark)] {
        let result = book.read(arguments);
        assert!(result.images.is_empty() && result.text.ends_with(&format!("36→foot 12{remark}")));
    }
}

#[test]
fn the_extracted_text_has_the_lines_that_a_read_shows() {
    use fossick_read::{Input, Request, Unlimited};

    let book = book(12);
    let file = std::fs::File::open(book.tools.engine().root().join(book.name)).unwrap();
    let input =
        Input::recognise(fossick::FileSource::Disk(file), book.name.as_ref(), Request::default())
            .unwrap();
    let document = input.whole_text(&Unlimited).unwrap();
    let numbered: Vec<_> =
        document.text.lines().zip(1..).map(|(line, number)| format!("{number}→{line}")).collect();
    assert_eq!(book.read(json!({"format": "text"})).text, numbered.join("\n"));
    assert_eq!([33, 34].map(|line| document.section_of(line).unwrap().number), [11, 12]);
}

#[test]
fn grep_finds_text_in_a_pdf_at_the_line_that_read_file_opens() {
    let line = |text| format!("BT /F 9 Tf 9 9 Td ({text}) Tj ET");
    let scan = "600 0 0 30 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI";
    let project = pdf(LATIN, &[&line("low water"), scan, &line("high water")]);
    let grep = |mut arguments: serde_json::Value| {
        arguments["output_mode"] = "content".into();
        project.tools.call("grep", &arguments)
    };
    for (name, value) in
        [("path", json!("a.pdf")), ("glob", json!("*.pdf")), ("documents", json!(true))]
    {
        let found = grep(json!({"pattern": "^high", name: value}));
        assert!(found.text.starts_with("a.pdf\n[page 3]\n5:high water\n\n[Part of 1 document"));
        assert_eq!(data(&found)["files"][0]["lines"][0]["page"], 3);
    }
    assert_says(&project.read(json!({"offset": 5, "limit": 1})), "5→high water");

    let passed_over = grep(json!({"pattern": "^high"}));
    assert_says(
        &passed_over,
        "Skipped 1 PDF or office file: a.pdf. Name one in path, or use documents=true",
    );
    assert_eq!(data(&passed_over)["skipped"], json!({"document": 1}));
    assert_says(
        &grep(json!({"pattern": "slack", "path": "a.pdf"})),
        "Part of 1 document could not be searched",
    );
    let with_blank_page = pdf(LATIN, &[&line("low water"), ""]);
    let absent = with_blank_page.tools.call("grep", &json!({"pattern": "slack", "path": "a.pdf"}));
    assert!(!absent.text.contains("Part of"), "{}", absent.text);
}
