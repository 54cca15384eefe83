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
    let expected = "1→--- Cell 1 (markdown) ---\n2→# Tides\n3→--- Cell 2 (code, In [3]) ---\n4→a\n\
        5→b\n6→--- Output (stdout) ---\n7→100%\n8→--- Output ---\n9→4\n10→--- Error ---\n\
        11→E: v\n12→at\n13→x\n";
    let utf16 = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [json.as_bytes().to_vec(), utf16] {
        assert_eq!(try_read("a.ipynb", &bytes, |_| {}).unwrap().body, expected);
        assert_eq!(try_read("a.ipynb", &bytes, |it| it.offset = -1).unwrap().body, "13→x\n");
    }
}

#[cfg(feature = "image")]
#[test]
fn plots_come_with_their_lines_twenty_at_a_time() {
    use base64::Engine;
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(3, 2).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let png = base64::engine::general_purpose::STANDARD.encode(png.into_inner());
    let output = format!(r#"{{"output_type":"display_data","data":{{"image/png":"{png}\n"}}}}"#);
    let outputs = vec![output; 22].join(",");
    let json = format!(r#"{{"cells":[{{"cell_type":"code","outputs":[{outputs}]}}]}}"#);
    let page = |offset| {
        let answer = try_read("a.ipynb", json.as_bytes(), |it| it.offset = offset).unwrap();
        let images = answer.parts.iter().filter(|it| matches!(it, fossick_read::Part::Image(_)));
        (images.count(), answer.outcome.next.map(|next| next.offset))
    };
    assert_eq!([page(1), page(43)], [(20, Some(43)), (2, None)]);
}

#[test]
fn other_json_is_text_and_deep_json_is_refused() {
    assert_eq!(try_read("a.ipynb", b"{}", |_| {}).unwrap().outcome.kind, Kind::Text);
    let deep = format!("{{\"metadata\":{}", "[".repeat(100_000));
    assert_fails(try_read("a.ipynb", deep.as_bytes(), |_| {}), ErrorKind::TooLarge, "nested");
}
