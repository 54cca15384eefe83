use fossick_read::{ErrorKind, Kind};

use crate::{assert_fails, try_read};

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
fn other_json_is_text_and_deep_json_is_refused() {
    assert_eq!(try_read("a.ipynb", b"{}", |_| {}).unwrap().kind, Some(Kind::Text));
    let deep = format!("{{\"metadata\":{}", "[".repeat(100_000));
    assert_fails(try_read("a.ipynb", deep.as_bytes(), |_| {}), ErrorKind::TooLarge, "nested");
}
