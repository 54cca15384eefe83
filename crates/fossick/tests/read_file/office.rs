//! Selecting sheets, and numbering their lines.

#[path = "../../../fossick-read/tests/builders/office.rs"]
mod build;

use fossick::{Budget, ReadFile, SectionKind, read_file};
use serde_json::json;
use zip::CompressionMethod::Stored;

use crate::{Project, assert_says, data, next_call};

/// A sheet with one cell in each row.
fn sheet(cells: &[&str]) -> String {
    let row = |cell| format!(r#"<row><c t="inlineStr"><is><t>{cell}</t></is></c></row>"#);
    format!(
        "<worksheet><sheetData>{}</sheetData></worksheet>",
        cells.iter().map(row).collect::<String>()
    )
}

fn workbook(sheets: &[(&str, String)]) -> Project {
    let listed: String =
        sheets.iter().map(|(name, _)| format!(r#"<sheet name="{name}" r:id="{name}"/>"#)).collect();
    let main = format!("<workbook><sheets>{listed}</sheets></workbook>");
    let parts: Vec<_> = sheets.iter().map(|(name, xml)| (*name, "worksheet", xml)).collect();
    Project::new("a.xlsx", build::package(Stored, &main, &parts))
}

#[test]
fn a_selected_sheet_keeps_its_numbers_and_the_first_answer_names_all() {
    let book = workbook(&[("Tides", sheet(&["a", "b"])), ("Costs", sheet(&["c"]))]);
    assert_says(&book.read(json!({"pages": "2"})), "4→--- Sheet 2 of 2: Costs ---\n5→row 1: c\n");
    assert_says(&book.read(json!({"limit": 2})), r#"1 "Tides", 2 "Costs""#);
    assert_says(&book.read(json!({"pages": "3"})), "no sheet 3");

    let request = ReadFile { offset: 5, ..ReadFile::new("a.xlsx") };
    let line = read_file(book.tools.engine(), &request).unwrap().lines.remove(0);
    let section = line.section.unwrap();
    assert_eq!((&*line.text, section.kind), ("row 1: c", SectionKind::Sheet));
    assert_eq!((section.number, section.name.as_deref()), (2, Some("Costs")));
}

#[test]
fn a_workbooks_outline_has_its_sheets_and_symbol_reads_one() {
    let book = workbook(&[("Tides", sheet(&["a", "b"])), ("Costs", sheet(&["c"]))]);
    let outline = book.read(json!({"outline": true}));
    assert_eq!(outline.text, "1-3 Sheet 1: Tides\n4-5 Sheet 2: Costs\n\n[5 lines in all.]");
    let costs = json!({"name": "Costs", "kind": "sheet", "line": 4, "start": 4, "end": 5});
    assert_eq!(data(&outline)["outline"][1], costs);
    assert_says(&book.read(json!({"symbol": "Costs"})), "[4-5 Sheet 2]\n4→--- Sheet 2 of 2");
}

#[test]
fn a_huge_or_damaged_sheet_costs_a_later_one_only_its_numbers() {
    let huge = sheet(&[&*"x".repeat(10_000); 250]);
    for first in [huge, "<worksheet><sheetData><row><c>".into()] {
        let budget = Budget { chars: 900, ..Budget::default() };
        let book = workbook(&[("Old", first), ("New", sheet(&["kiwi"; 80]))]).with(budget);
        let start = book.read(json!({"pages": "2"}));
        assert!(
            start.text.starts_with("--- Sheet 2 of 2: New ---\nrow 1: kiwi\n"),
            "{}",
            start.text
        );
        assert_says(&start, "This sheet is cut.");
        let next = next_call(&start);
        let given = data(&start);
        assert_eq!(next, json!({"pages": given["next_pages"], "column": given["next_column"]}));
        let rest = book.read(next);
        assert_eq!((start.text + &rest.text).matches("kiwi").count(), 80);
    }
}

#[test]
fn a_damaged_sheet_between_selected_ones_ends_the_numbers_there() {
    let damaged = "<worksheet><sheetData><row><c>".to_owned();
    let book = workbook(&[("A", sheet(&["a", "b"])), ("B", damaged), ("C", sheet(&["c"]))]);
    let lines = "3→row 2: b\n--- Sheet 3 of 3: C ---\nrow 1: c";
    assert_says(&book.read(json!({"pages": "1,3"})), lines);
    assert!(book.read(json!({"pages": "1,3", "offset": 3})).text.starts_with(lines));
    // The offset cannot be found without counting the damaged sheet.
    assert_eq!(data(&book.read(json!({"pages": "1,3", "offset": 9})))["error"], "corrupt");
}

#[test]
fn an_offset_from_the_end_counts_only_the_selected_sheets() {
    let book = workbook(&[("A", sheet(&["a", "b"])), ("B", sheet(&["x"])), ("C", sheet(&["c"]))]);
    let request = ReadFile { offset: -3, pages: Some("1,3".into()), ..ReadFile::new("a.xlsx") };
    let content = read_file(book.tools.engine(), &request).unwrap();
    assert_eq!(content.text, "3→row 2: b\n6→--- Sheet 3 of 3: C ---\n7→row 1: c");
    assert_eq!(content.lines[0].section.as_ref().unwrap().number, 1);
}

#[test]
fn a_full_answer_still_names_every_sheet() {
    let names: Vec<_> = (1..=150).map(|number| format!("Harbour dues {number}")).collect();
    let sheets: Vec<_> = names.iter().map(|it| (&**it, sheet(&[&*"tide ".repeat(99)]))).collect();
    let result = workbook(&sheets).read(json!({}));
    assert!(result.text.ends_with("150 \"Harbour dues 150\".]") && result.text.len() < 51_000);
}

#[test]
fn the_note_for_a_cut_line_keeps_the_pages() {
    let book = workbook(&[("Long", sheet(&[&"tide ".repeat(300)])), ("Other", sheet(&["kiwi"]))])
        .with(Budget { chars: 1500, ..Budget::default() });
    let rest = book.read(next_call(&book.read(json!({"pages": "1"}))));
    assert!(rest.text.contains("tide") && !rest.text.contains("kiwi"), "{}", rest.text);
}

#[test]
fn a_sheet_is_selected_by_its_name_even_if_that_is_a_number() {
    let names = ["Low, high", "12", "Fees", "1", "2023-24"];
    let book = workbook(&names.map(|name| (name, sheet(&["a", "b", "c"]))));
    for (arguments, expected) in [
        (json!({"symbol": "12"}), &[2][..]),
        (json!({"symbol": "1"}), &[4]),
        (json!({"symbol": "10"}), &[3]),
        (json!({"pages": "Fees"}), &[3]),
        (json!({"pages": "12"}), &[2]),
        (json!({"pages": "1"}), &[1]),
        (json!({"pages": "Low, high"}), &[1]),
        (json!({"pages": "2023-24, fees,1"}), &[1, 3, 5]),
    ] {
        let text = book.read(arguments.clone()).text;
        let shown = (1..=5).filter(|number| text.contains(&format!("--- Sheet {number} of")));
        assert_eq!(Vec::from_iter(shown), expected, "{arguments}");
    }
    assert_says(&book.read(json!({"pages": "Dues"})), "no sheet is named `Dues`");
    let rest = book.read(next_call(&book.read(json!({"pages": "Low, high", "limit": 3}))));
    assert!(rest.text.starts_with("4→row 3: c") && !rest.text.contains("Sheet 2"), "{}", rest.text);
}
