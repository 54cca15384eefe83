use super::xlsx::workbook;
use crate::read;

#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    for (code, stored, expected) in cases {
        let escaped = code.replace('<', "&lt;");
        let styles = format!(
            r#"<s><numFmts><numFmt numFmtId="164" formatCode='{escaped}'/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs></s>"#
        );
        let kind = if stored.parse::<f64>().is_ok() { "n" } else { "str" };
        let sheet = format!("<sheetData><row><c t='{kind}'><v>{stored}</v></c></row></sheetData>");
        let body = read(&workbook("", &sheet, &[("s", "styles", &styles)]), |_| {}).body;
        assert_eq!(body.lines().nth(1).unwrap(), format!("row 1: {expected}"), "{code}");
    }
}

#[test]
fn a_number_keeps_its_zeros_and_units_and_all_its_digits() {
    check(&[
        ("00000", "2134", "02134"),
        ("000-00-0000", "12345678", "012-34-5678"),
        ("[<=9999999]###-####;(###) ###-####", "2125550100", "(212) 555-0100"),
        ("0.00", "3.14159", "3.14159"),
        ("0.00", "3", "3.00"),
        ("#.##", "0.5", "0.5"),
        ("#", "0", "0"),
        ("0", "12345678901234567890", "12345678901234567890"),
        ("0.0%", "0.07", "7.0%"),
        ("0%", "-0.12345", "-12.345%"),
        (r#"0" kg""#, "2.5", "2.5 kg"),
        (r#"General" days""#, "-3", "-3 days"),
        (r"#,##0.00\ [$€-407]", "1234567.5", "1,234,567.50 €"),
        (r#"0.0E+00" m""#, "6.022E+23", "6.022e23 m"),
        (r##"# ?/8" in""##, "1.5", "1.5 in"),
        ("# ?? / ??", "23.75", "23.75"),
        ("00/00/0000", "1022024", "01/02/2024"),
        ("@", "007", "007"),
    ]);
}

#[test]
fn a_number_that_its_format_does_not_spell_out_is_given_too() {
    check(&[
        (r##""$"#,##0.0,,"M""##, "1250000", "$1.3M (=1250000)"),
        ("#,##0,", "-1234567", "-1,235 (=-1234567)"),
        (r#""Yes";;"No""#, "1", "Yes (=1)"),
        (r#"0;0" CR""#, "-5", "5 CR (=-5)"),
        (";;;", "5", "[hidden: 5]"),
        (";;;", "secret", "[hidden: secret]"),
        (";;", "shown", "shown"),
        (";;;@", "shown", "shown"),
        (r#"0;0;0;"none""#, "other", "none (=other)"),
    ]);
}

#[test]
fn a_negative_number_never_loses_its_sign() {
    let accounts = r#"_($* #,##0.00_);_($* \(#,##0.00\);_($* "-"??_);_(@_)"#;
    check(&[
        (accounts, "-1234.5", "$(1,234.50)"),
        (accounts, "0", "0"),
        ("0;[Red]0", "-5", "-5"),
        ("+0;-0", "-5", "-5"),
        (r#"0" (net)";[Red]0" (net)""#, "-5", "-5 (net)"),
        ("[<0]0.0;0", "-5", "-5.0"),
        ("[>100]0;0.0", "-5", "-5.0"),
    ]);
}

#[test]
fn dates_and_durations_are_unambiguous() {
    check(&[
        ("dd/mm/yy", "45351", "2024-02-29"),
        ("[$-F800]dddd, mmmm dd", "45351", "Thu 2024-02-29"),
        ("h:mm AM/PM", "0.75", "18:00:00"),
        ("h:mm", "45351.75", "2024-02-29 18:00:00"),
        ("[h]:mm", "1.5", "36:00:00"),
        ("[h]:mm", "-0.25", "-06:00:00"),
        ("mm:ss.00", "0.000717013888888889", "00:01:01.950"),
        ("yyyy", "-1", "-1"),
    ]);
}
