use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use fossick_read::{ErrorKind, Remark, Request, Size};
use weezl::{BitOrder, encode::Encoder};

use crate::{Answer, TestHost, assert_refused, read};

pub(crate) fn stream(entries: &str, data: &[u8]) -> Vec<u8> {
    [format!("<<{entries}/Length {}>>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"]
        .concat()
}

pub(crate) fn deflate(data: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

/// A page for each content stream. `extra` is object 3, which pages know as the form or image
/// `/X`, the font `/G` and the pattern `/P`.
pub(crate) fn pdf(contents: &[Vec<u8>], extra: &[u8]) -> Vec<u8> {
    let kids: String = (0..contents.len()).map(|index| format!("{} 0 R ", 4 + 2 * index)).collect();
    let pages = format!(
        "<</Type/Pages/Kids[{kids}]/MediaBox[0 0 600 30]/Resources<</XObject<</X 3 0 R>>\
         /Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/G 3 0 R>>/Pattern<</P 3 0 R>>>>>>"
    );
    let mut objects = vec![b"<</Type/Catalog/Pages 2 0 R>>".to_vec(), pages.into(), extra.into()];
    for content in contents {
        objects
            .push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2).into());
        objects.push(content.clone());
    }
    file_of(&objects)
}

/// One page of 300 by 200 points, with more entries for its catalog, itself and its resources.
/// `extra` is object 4. A font that the resources lack is Helvetica.
pub(crate) fn document(
    catalog: &str,
    page: &str,
    resources: &str,
    drawing: &str,
    extra: &[u8],
) -> Vec<u8> {
    let page = format!(
        "<</Type/Page/MediaBox[0 0 300 200]/Contents 3 0 R/Resources<<{resources}>>{page}>>"
    );
    file_of(&[
        format!("<</Type/Catalog/Pages 2 0 R{catalog}>>").into(),
        format!("<</Type/Pages/Kids[{page}]>>").into(),
        stream("", drawing.as_bytes()),
        extra.into(),
    ])
}

fn file_of(objects: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = b"%PDF-1.7\n".to_vec();
    for (object, number) in objects.iter().zip(1..) {
        bytes.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    [&bytes[..], b"trailer\n<</Root 1 0 R>>\n%%EOF\n"].concat()
}

/// Texts at an x and on a line, drawn in the order given.
pub(crate) fn texts<'a>(all: impl IntoIterator<Item = (u32, u32, &'a str)>) -> Vec<u8> {
    let show = |(x, line, text)| format!("BT /F 4 Tf {x} {} Td ({text}) Tj ET\n", 25 - 5 * line);
    stream("", all.into_iter().map(show).collect::<String>().as_bytes())
}

pub(crate) fn text_of(bytes: &[u8]) -> String {
    crate::pdf_as_text(bytes).body
}

#[test]
fn columns_are_apart_and_table_rows_whole() {
    let (left, right) = ("the tide comes in over the flats", "the birds go out over the marsh");
    let columns = texts((0..3).flat_map(|line| [(10, line, left), (80, line, right)]));
    let table = texts((0..3).flat_map(|line| [(10, line, left), (80, line, "12")]));
    let three = |line: &str| format!("{line}\n").repeat(3);
    let expected = format!(
        "--- Page 1 of 2 ---\n{}\n{}--- Page 2 of 2 ---\n{}",
        three(left),
        three(right),
        three(&format!("{left}\t12"))
    );
    assert_eq!(text_of(&pdf(&[columns, table], b"null")), expected);
}

#[test]
fn pages_render_the_same_at_any_thread_count() {
    let bytes = pdf(&["a", "b", "c"].map(|text| texts([(10, 1, text)])), b"null");
    let [one, many] = [1, 3].map(|threads| read(&bytes, |it| it.threads = threads).images);
    assert!(one == many && one[0] != one[1]);
    assert_eq!(one[2].size, Size { width: 2000, height: 100 });
}

#[test]
fn every_page_is_rendered_when_no_job_ever_starts() {
    let bytes = pdf(&["a", "b", "c"].map(|text| texts([(10, 1, text)])), b"null");
    let mut request = Request::default();
    request.threads = 3;
    let host = TestHost { starts_jobs: false };
    let answer = Answer::default().of("a.pdf", &bytes, request, &host).unwrap();
    assert_eq!(answer.images.len(), 3);
    assert!(answer.images == read(&bytes, |_| {}).images);
}

#[test]
fn fonts_that_are_not_embedded_give_text_or_are_named() {
    let content = [stream("", b"BT /G 9 Tf 9 9 Td <93fa967b> Tj ET")];
    let japanese = b"<</Type/Font/Subtype/Type0/BaseFont/Tide/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font\
        /Subtype/CIDFontType0/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>";
    assert!(text_of(&pdf(&content, japanese)).ends_with("\n日本\n"));
    let unknown = b"<</Type/Font/Subtype/Type0/BaseFont/Tide/Encoding/Identity-H/DescendantFonts[<</Type/Font\
        /Subtype/CIDFontType2/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>";
    let remarks = read(&pdf(&content, unknown), |_| {}).remarks;
    assert_eq!(remarks, [Remark::MissingFont("Tide".into())]);
}

#[test]
fn truncated_and_encrypted_files_say_so() {
    let bytes = pdf(&[texts([(10, 1, "a")])], b"null");
    assert_refused(&bytes[..bytes.len() - 40], ErrorKind::Corrupt, "truncated");
    let damaged = stream("/Filter/FlateDecode", b"\x78\x9c\xff\xff\xff");
    assert_refused(&pdf(&[damaged], b"null"), ErrorKind::Corrupt, "page 1");
    let key = "ab".repeat(32);
    let locked = format!(
        "%PDF-1.4\nxref\n0 1\n0000000000 65535 f \ntrailer\n<</Root 1 0 R/ID[<00><00>]/Encrypt\
         <</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>>>\nstartxref\n9\n%%EOF"
    );
    assert_refused(locked.as_bytes(), ErrorKind::Encrypted, "password");
}

#[test]
fn lzw_streams_are_read() {
    for (early, new) in [(1, Encoder::with_tiff_size_switch as fn(_, _) -> _), (0, Encoder::new)] {
        let filler: String = (0..2000).map(|number| format!("{number} w ")).collect();
        let drawing = filler + "BT /F 4 Tf 9 9 Td (tide) Tj ET";
        let data = new(BitOrder::Msb, 8).encode(drawing.as_bytes()).unwrap();
        let content =
            stream(&format!("/Filter/LZWDecode/DecodeParms<</EarlyChange {early}>>"), &data);
        assert!(text_of(&pdf(&[content], b"null")).ends_with("\ntide\n"));
    }
}

#[test]
fn a_bad_page_costs_only_itself() {
    let damaged = stream("/Filter/FlateDecode", b"\x78\x9c\xff\xff\xff");
    let too_deep = stream("", "q ".repeat(70_000).as_bytes());
    let bytes = pdf(&[damaged, texts([(10, 1, "tide")]), too_deep], b"null");
    for (wants_text, second, images) in [(true, "tide\n", 0), (false, "", 1)] {
        let answer = crate::try_read_pdf(&bytes, wants_text).unwrap();
        let pages: Vec<&str> = answer.body.split(" of 3 ---\n").skip(1).collect();
        assert!(pages[0].starts_with("[This page could not be read: the PDF is truncated"));
        assert_eq!(pages[1], format!("{second}--- Page 3"));
        assert!(pages[2].contains("65536 saved states"));
        assert_eq!(answer.images.len(), images);
        let left_out = |page| Remark::LeftOut(format!("page {page}, which could not be read"));
        assert_eq!(answer.remarks, [1, 3].map(left_out));
    }
}

#[test]
fn a_page_of_text_is_a_png_whose_fills_keep_their_colours() {
    let drawing = "0.98 0.97 0.9 rg 0 0 300 99 re f 0 0.3 0.8 rg BT /F 9 Tf 9 50 Td (tide) Tj ET";
    let page = read(&document("", "", "", drawing, b"null"), |_| {}).images.remove(0);
    assert_eq!(page.media_type, "image/png");
    let pixels = image::load_from_memory(&page.data).unwrap().into_rgb8();
    assert_eq!(pixels[(600, 800)].0, [250, 247, 230]);
    assert_eq!(pixels[(600, 9)].0, [255; 3]);
    assert!(pixels.pixels().any(|pixel| pixel.0 == [0, 77, 204]));
}

#[test]
fn a_page_with_a_photograph_is_a_jpeg() {
    for (space, channels) in [("DeviceGray", 1), ("DeviceRGB", 3)] {
        let mut random = fastrand::Rng::with_seed(1);
        let samples =
            (0..600 * 400 * channels).map(|at| (at / (2400 * channels)) as u8 + random.u8(..16));
        let entries =
            format!("/Subtype/Image/Width 600/Height 400/BitsPerComponent 8/ColorSpace/{space}");
        let photo = stream(&entries, &samples.collect::<Vec<_>>());
        let bytes = document("", "", "/XObject<</X 4 0 R>>", "300 0 0 200 0 0 cm /X Do", &photo);
        assert_eq!(read(&bytes, |_| {}).images[0].media_type, "image/jpeg", "{space}");
    }
}
