use fossick_read::ErrorKind;
use weezl::{BitOrder, encode::Encoder};

use crate::pdf::{deflate, document, pdf, stream, text_of, texts};
use crate::{assert_fails, assert_refused, read, reservations, try_read_pages};

/// Runs of 128 spaces, `mebibytes` in all, deflated twice.
fn bomb_of(mebibytes: usize, entries: &str) -> Vec<u8> {
    let data = deflate(&deflate(&b"\x81 ".repeat(mebibytes << 13)));
    stream(&format!("{entries}/Filter[/Fl/FlateDecode/RunLengthDecode]"), &data)
}

/// A page in which object 3 is only `/X`.
fn drawing(content: &str, extra: &[u8]) -> Vec<u8> {
    let mut bytes = pdf(&[stream("", content.as_bytes())], extra);
    for name in [b"/G 3 0 R", b"/P 3 0 R"] {
        let at = bytes.windows(8).position(|it| it == name).unwrap();
        bytes[at..at + 8].fill(b' ');
    }
    bytes
}

#[test]
fn bombs_are_refused_wherever_they_lie() {
    let bomb = |entries| bomb_of(256, entries);
    let lzw = Encoder::with_tiff_size_switch(BitOrder::Msb, 8).encode(&b"\x81 ".repeat(1 << 19));
    for bytes in [
        pdf(&[bomb("")], b"null"),
        pdf(&[stream("/Filter[/LZWDecode/RunLengthDecode]", &lzw.unwrap())], b"null"),
        drawing("/X Do", &bomb("/Subtype/Form/BBox[0 0 1 1]")),
        drawing("/X Do", &bomb("/Subtype/Image/Width 1/Height 1")),
        drawing("", &bomb("/Type/ObjStm/N 1/First 4")),
    ] {
        assert_refused(&bytes, ErrorKind::TooLarge, "inflates");
    }

    let huge = stream("/Subtype/Image/Width 50000/Height 50000", b"x");
    assert_refused(&drawing("/X Do", &huge), ErrorKind::TooLarge, "50000×50000");
    assert_eq!(read(&drawing("", &huge), |_| {}).sections.len(), 1);
    let inline = "BI /W 50000 /H 50000 /BPC 8 /CS /G /F /AHx ID 00> EI";
    assert_refused(&drawing(inline, b"null"), ErrorKind::TooLarge, "50000×50000");
}

#[test]
fn a_font_is_measured_whatever_it_calls_itself() {
    let font = "/Font<</G<</Subtype/TrueType/FontDescriptor<</FontFile2 4 0 R>>>>>>";
    let program = bomb_of(40, "/Subtype/Image/Width 1/Height 1");
    let bytes = document("", "", font, "BT /G 9 Tf (a) Tj ET", &program);
    for wants_text in [true, false] {
        assert_fails(crate::try_read_pdf(&bytes, wants_text), ErrorKind::TooLarge, "32 MiB");
    }
}

#[test]
fn a_form_that_calls_itself_is_refused_unrun_only_if_it_multiplies() {
    let page = |calls: &[u8]| drawing("/X Do", &stream("/Subtype/Form/BBox[0 0 9 9]", calls));
    assert_refused(&page(b"/X Do /X Do"), ErrorKind::TooLarge, "call each other");
    let once = crate::pdf_as_text(&page(b"/X Do"));
    assert_eq!(once.sections.len(), 1);
}

#[test]
fn what_the_interpreter_piles_up_is_counted_first() {
    for content in ["q ".repeat(70_000), "0 0 1 1 re ".repeat(400_001)] {
        assert_refused(&drawing(&content, b"null"), ErrorKind::TooLarge, "in one path");
    }
}

#[test]
fn a_page_that_takes_too_much_to_paint_is_refused() {
    let image = stream(
        "/Subtype/Image/Width 2000/Height 2000/BitsPerComponent 1/ColorSpace/DeviceGray",
        b"x",
    );
    let dashes = "[0.00001] 0 d 0 0 m 600 30 l S";
    let glyph = "<</Type/Font/Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FontBBox[0 0 600 30]/FirstChar 97\
        /LastChar 97/Widths[0]/Encoding<</Differences[97/a]>>/CharProcs<</a 7 0 R>>>>";
    let program = stream("", format!("0 0 d0 {dashes}").as_bytes());
    for bytes in [
        drawing(&"0 0 m 600 30 l 0 30 l f ".repeat(20_000), b"null"),
        drawing(&format!("600 0 0 600 0 0 cm {}", "/X Do ".repeat(20)), &image),
        drawing(dashes, b"null"),
        drawing(
            &format!(
                "{} W n {}",
                "0 0 m 600 30 l 0 30 l ".repeat(20),
                "0 0 600 30 re f ".repeat(2000)
            ),
            b"null",
        ),
        pdf(&[stream("", b"BT /G 1 Tf (a) Tj ET"), program], glyph.as_bytes()),
        filled(600.0, &"0 0 600 30 re f ".repeat(500)),
    ] {
        let first = try_read_pages("a", &bytes, Some(&[1]), |_| {});
        assert_fails(first, ErrorKind::TooLarge, "to render");
    }
    assert_refused(&filled(0.01, "0 0 600 30 re f"), ErrorKind::TooLarge, "marks");
    assert_eq!(read(&filled(600.0, "0 0 600 30 re f"), |_| {}).sections.len(), 1);
}

#[test]
fn the_moves_between_small_shapes_cost_nothing() {
    let dots = "0 0 m 1 1 l 599 29 m 600 30 l ".repeat(8000) + "S";
    assert_eq!(read(&drawing(&dots, b"null"), |_| {}).images.len(), 1);
}

/// A page that paints `shapes` with a pattern as large as itself, repeated at `step`.
fn filled(step: f32, shapes: &str) -> Vec<u8> {
    let entries = format!(
        "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 600 30]/XStep {step}/YStep {step}/Resources<<>>"
    );
    let content = format!("/Pattern cs /P scn {shapes}");
    pdf(&[stream("", content.as_bytes())], &stream(&entries, b"0 0 1 1 re f"))
}

#[test]
fn every_segment_of_a_jbig2_image_is_bounded() {
    let segment = |number: u32, kind: u8, side: u32, rest: &[u8]| {
        let body = [&side.to_be_bytes()[..], &side.to_be_bytes(), &[0; 8], rest].concat();
        [&number.to_be_bytes()[..], &[kind, 0, 1], &(body.len() as u32).to_be_bytes(), &body]
            .concat()
    };
    let page = |region_side| {
        let data =
            [segment(0, 48, 8, &[0; 3]), segment(1, 38, region_side, &[0, 1, 0xff])].concat();
        let entries = "/Subtype/Image/Width 8/Height 8/BitsPerComponent 1/ColorSpace/DeviceGray/Filter/JBIG2Decode";
        drawing("/X Do", &stream(entries, &data))
    };
    assert_refused(&page(60_000), ErrorKind::TooLarge, "JBIG2");
    assert_eq!(read(&page(8), |_| {}).images.len(), 1);
}

fn rc4(key: &[u8], data: &[u8]) -> Vec<u8> {
    let mut state: Vec<usize> = (0..256).collect();
    let mut j = 0;
    for i in 0..256 {
        j = (j + state[i] + usize::from(key[i % key.len()])) % 256;
        state.swap(i, j);
    }
    j = 0;
    let step = |(byte, i): (&u8, usize)| {
        j = (j + state[i % 256]) % 256;
        state.swap(i % 256, j);
        byte ^ state[(state[i % 256] + state[j]) % 256] as u8
    };
    data.iter().zip(1..).map(step).collect()
}

/// A file with an empty password, and an object stream for each of `held`.
fn encrypted(filters: &str, held: &[Vec<u8>]) -> Vec<u8> {
    const PADDING: &[u8] = b"\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08\
        \x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a";
    let owner = "o".repeat(32);
    let key =
        &md5::compute([PADDING, owner.as_bytes(), &(-4_i32).to_le_bytes(), b"id"].concat())[..5];
    let user: String = rc4(key, PADDING).iter().map(|byte| format!("{byte:02x}")).collect();
    let mut bytes = format!(
        "%PDF-1.5\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Kids[<</Type/Page/MediaBox[0 0 600 9]>>]>> endobj\n\
         3 0 obj <</Filter/Standard/V 1/R 2/P -4/O({owner})/U<{user}>>> endobj\n"
    )
    .into_bytes();
    for (data, number) in held.iter().zip(4_u8..) {
        let key = md5::compute([key, &[number, 0, 0, 0, 0]].concat());
        let entries = format!("/Type/ObjStm/N 0/First 0/Filter[{filters}]");
        let object = stream(&entries, &rc4(&key[..10], data));
        bytes.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    [&bytes[..], b"trailer\n<</Root 1 0 R/Encrypt 3 0 R/ID[(id)(id)]>>\n%%EOF\n"].concat()
}

#[test]
fn object_streams_are_measured_through_an_empty_password() {
    let file = |mebibytes: usize| {
        encrypted(
            "/FlateDecode/RunLengthDecode",
            &vec![deflate(&b"\x81 ".repeat(mebibytes << 13)); 3],
        )
    };
    assert_refused(&file(25), ErrorKind::TooLarge, "objects are over");
    assert_eq!(read(&file(1), |_| {}).sections.len(), 1);
}

#[test]
fn the_limits_of_text_are_for_each_page() {
    // Together, these pages are past what one page may inflate to.
    let heavy = bomb_of(30, "");
    let mut pages = vec![heavy; 5];
    pages.push(texts([(10, 1, "tide")]));
    let text = text_of(&pdf(&pages, b"null"));
    assert!(text.ends_with("\ntide\n") && !text.contains("could not"), "{text}");
}

#[test]
fn one_string_cannot_be_multiplied_by_annotations() {
    let long = format!("({})", "x".repeat(600_000));
    for annotations in [
        "<</Subtype/Text/T(a)/Contents 4 0 R>><</Subtype/Text/T(b)/Contents 4 0 R>>",
        "<</Subtype/Widget/FT/Ch/V[4 0 R 4 0 R]>>",
    ] {
        let bytes = document("", &format!("/Annots[{annotations}]"), "", "", long.as_bytes());
        assert_refused(&bytes, ErrorKind::TooLarge, "fields or comments");
    }
}

#[test]
fn a_font_whose_widths_would_fill_the_memory_is_refused() {
    let font = "/Font<</G<</Subtype/Type1/FirstChar 4000000000/LastChar 4000000000/Widths[1]>>>>";
    let bytes = document("", "", font, "BT /G 9 Tf (a) Tj ET", b"null");
    for wants_text in [true, false] {
        assert_fails(crate::try_read_pdf(&bytes, wants_text), ErrorKind::Corrupt, "font");
    }
}

/// The header of a colour JPEG, which is all that is measured.
fn jpeg_header(width: u16, height: u16) -> Vec<u8> {
    let size = [height.to_be_bytes(), width.to_be_bytes()].concat();
    let components = b"\x03\x01\x22\x00\x02\x11\x00\x03\x11\x00";
    let scan = b"\xff\xda\x00\x0c\x03\x01\x00\x02\x00\x03\x00\x00\x3f\x00";
    [&b"\xff\xd8\xff\xc0\x00\x11\x08"[..], &size, components, scan].concat()
}

#[test]
fn large_photographs_and_scans_are_let_through_and_reserved_for() {
    for (width, height) in [(8064, 6048), (5100, 8400)] {
        let entries = format!(
            "/Subtype/Image/Width {width}/Height {height}/BitsPerComponent 8\
             /ColorSpace/DeviceRGB/Filter/DCTDecode"
        );
        // Off the page, it is measured and not decoded.
        let image = stream(&entries, &jpeg_header(width, height));
        let bytes = drawing("1 0 0 1 -9 -9 cm /X Do", &image);
        let samples = 3 * usize::from(width) * usize::from(height);
        let reserved = most_reserved(&bytes);
        assert!((samples..samples + (32 << 20)).contains(&reserved), "{reserved}");
    }
    assert!(most_reserved(&pdf(&[texts([(10, 1, "a")])], b"null")) < 20 << 20);
}

fn most_reserved(bytes: &[u8]) -> usize {
    reservations("a", bytes).into_iter().max().unwrap()
}
