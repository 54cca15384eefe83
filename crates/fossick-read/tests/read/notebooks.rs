use fossick_read::{ErrorKind, Kind, Remark};

use crate::{assert_fails, reservations, try_read};

#[test]
fn cells_and_outputs_are_shown_as_a_person_saw_them() {
    let json = r##"{"cells": [
        {"cell_type": "markdown", "source": "# Tides"},
        {"cell_type": "code", "execution_count": 3, "source": ["a\r\n", "b"], "outputs": [
            {"output_type": "stream", "name": "stdout", "text": ["10%\r", "100%\r\n"]},
            {"output_type": "execute_result", "data": {"text/html": "<b>4</b>", "text/plain": "4"}},
            {"output_type": "error", "ename": "E", "evalue": "v", "traceback": ["\u001b[0;31mat\u001b[0m", "x"]}
        ]}]}"##;
    let expected = "--- Cell 1 (markdown) ---\n# Tides\n--- Cell 2 (code, In [3]) ---\na\r\n\
        b\n--- Output (stdout) ---\n100%\n--- Output ---\n4\n--- Error ---\n\
        E: v\nat\nx\n";
    let utf16 = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [json.as_bytes().to_vec(), utf16] {
        assert_eq!(try_read("a.ipynb", &bytes, |_| {}).unwrap().body, expected);
    }
}

#[cfg(feature = "image")]
#[test]
fn plots_come_with_their_lines() {
    use base64::Engine;
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(3, 2).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let png = base64::engine::general_purpose::STANDARD.encode(png.into_inner());
    let output = format!(r#"{{"output_type":"display_data","data":{{"image/png":"{png}\n"}}}}"#);
    let outputs = vec![output; 2].join(",");
    let json = format!(r#"{{"cells":[{{"cell_type":"code","outputs":[{outputs}]}}]}}"#);
    let answer = try_read("a.ipynb", json.as_bytes(), |_| {}).unwrap();
    assert_eq!((answer.images.len(), answer.body.matches("[image]\n").count()), (2, 2));
}

#[test]
fn other_json_is_text_and_damage_is_refused() {
    assert_eq!(try_read("a.ipynb", b"{}", |_| {}).unwrap().kind, Some(Kind::Text));
    let deep = format!("{{\"metadata\":{}", "[".repeat(100_000));
    assert_fails(try_read("a.ipynb", deep.as_bytes(), |_| {}), ErrorKind::Corrupt, "EOF");
    let long = format!("{{\"cells\":[{}{{}}]}}", "{},".repeat(1_000_000));
    assert_fails(try_read("a.ipynb", long.as_bytes(), |_| {}), ErrorKind::TooLarge, "over 1000000");
}

fn text(json: &str) -> String {
    try_read("a.ipynb", json.as_bytes(), |_| {}).unwrap().body
}

/// The lines of one output with these forms.
fn output(forms: &str) -> String {
    let json =
        format!(r#"{{"cells":[{{"cell_type":"code","outputs":[{{"data":{{{forms}}}}}]}}]}}"#);
    text(&json).split_once("--- Output ---\n").unwrap().1.to_owned()
}

#[test]
fn the_form_that_says_the_most_is_shown() {
    let cases = [
        (r#""text/html": "<p>a <b>b</b>", "text/plain": "<HTML object>""#, "a b\n"),
        (r#""text/latex": "$x^2$", "text/plain": [" 2\n", "x"]"#, "$x^2$\n"),
        (
            r#""application/json": {"a b": [1, NaN]}, "text/plain": "<JSON object>""#,
            "{\"a b\":[1,\"NaN\"]}\n",
        ),
        (r#""text/html": "<table><tr><td>1", "text/plain": ["  a\n", "0 1"]"#, "  a\n0 1\n"),
        (
            r#""text/html": "<script>draw('<p>')</script>", "text/plain": "<Map>""#,
            "<Map>\n[text/html not shown]\n",
        ),
        (r#""image/svg+xml": "<svg/>""#, "[image/svg+xml not shown]\n"),
    ];
    for (forms, expected) in cases {
        assert_eq!(output(forms), expected);
    }
}

#[test]
fn html_keeps_its_columns_links_and_powers() {
    let html = "<style>td {}</style><table><tr><th rowspan=2>k<th colspan=2>2024<tr><td>1<td>10<sup>6</sup>\
        <tr><td colspan=999999999>a|b</table><a href='https://a.invalid/'>site</a><img alt=kiwi><pre> x\\n  y</pre>";
    assert_eq!(
        output(&format!(r#""text/html": "{html}""#)),
        "| k | 2024 | [←] |\n| [↑] | 1 | 10^6 |\n| a\\|b |\nsite <https://a.invalid/>[picture: kiwi]\n x\n  y\n"
    );
}

#[test]
fn version_3_is_read() {
    let json = r#"{"nbformat": 3, "worksheets": [{"cells": [
        {"cell_type": "heading", "level": 2, "source": ["Tides"]},
        {"cell_type": "code", "prompt_number": 1, "input": ["import kiwi", "kiwi.go()"], "outputs": [
            {"output_type": "stream", "stream": "stderr", "text": ["a\n", "b"]},
            {"output_type": "pyout", "text": ["<Math>"], "latex": ["$x$"], "metadata": {}},
            {"output_type": "pyerr", "ename": "E", "evalue": "v", "traceback": []}]}]}]}"#;
    assert_eq!(
        text(json),
        "--- Cell 1 (markdown) ---\n## Tides\n--- Cell 2 (code, In [1]) ---\nimport kiwi\nkiwi.go()\n\
        --- Output (stderr) ---\na\nb\n--- Output ---\n$x$\n--- Error ---\nE: v\n"
    );
}

#[test]
fn what_python_accepts_is_read() {
    let json = r#"{"metadata": {"a": -Infinity, "b": NaN}, "cells": [
        {"cell_type": "code", "execution_count": "*", "source": "old", "source": "NaN \" \ud83d", "outputs": null},
        {"cell_type": "raw", "source": null, "attachments": {"a": {"text\/plain": "b"}}}]}"#;
    let body = text(json).replace('\u{fffd}', "");
    assert_eq!(
        body,
        "--- Cell 1 (code, In [*]) ---\nNaN \" \n--- Cell 2 (raw) ---\n--- Attachment a ---\nb\n"
    );
}

#[test]
fn a_notebook_in_conflict_gives_its_raw_lines() {
    let json = "{\"cells\": [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n]}\n";
    let answer = try_read("a.ipynb", json.as_bytes(), |_| {}).unwrap();
    assert_eq!((answer.kind, &*answer.body), (Some(Kind::Text), json));
    assert!(matches!(&*answer.remarks, [Remark::Note(note)] if note.contains("conflict markers")));
}

#[test]
fn memory_is_reserved_for_the_file_and_its_largest_text() {
    let peak = |cells: usize, size| {
        let cell = format!(r#"{{"source": "{}"}}"#, "x".repeat(size));
        let json = format!(r#"{{"cells": [{}]}}"#, vec![cell; cells].join(","));
        reservations("a.ipynb", json.as_bytes()).into_iter().max().unwrap() >> 20
    };
    assert_eq!([peak(1, 10), peak(400, 10 << 10), peak(1, 4 << 20)], [1, 5, 17]);
}
