//! The images of other tools, through `use_tool` and through `messages`.

use std::io::Cursor;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine as _};
use fossick::{CallOptions, CancelToken, Catalog, Format, Image, ToolCall, ToolResult};
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use crate::{DOT, Project};

fn encode(pixels: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    pixels.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn blank(width: u32, height: u32, format: ImageFormat) -> String {
    BASE64_STANDARD.encode(encode(&RgbImage::new(width, height), format))
}

/// A PNG that no encoder can make small.
fn noise(side: u32) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let pixels = RgbImage::from_fn(side, side, |_, _| [(); 3].map(|()| random.u8(..)).into());
    encode(&pixels, ImageFormat::Png)
}

fn result_of(images: &[(&str, &str)]) -> ToolResult {
    let to_image = |&(media_type, data): &(&str, &str)| Image {
        media_type: media_type.into(),
        data: data.into(),
    };
    ToolResult { images: images.iter().map(to_image).collect(), ..ToolResult::text("A chart") }
}

fn use_tool(result: ToolResult, options: &CallOptions) -> ToolResult {
    let catalog = Catalog::default();
    catalog.set_server("sea", serde_json::from_value(json!([{"name": "chart"}])).unwrap());
    let tools = Project::new(&[]).tools().with_catalog(catalog, move |_, _, _| result.clone());
    tools.call_with("use_tool", &json!({"tool_name": "chart"}), options)
}

fn message(result: ToolResult) -> Value {
    Project::new(&[]).tools().messages(Format::Mcp, &[(ToolCall::default(), result)]).remove(0)
}

/// The text and the image blocks that a model gets for one image, by each of the two ways.
fn sent(media_type: &str, data: &str) -> [(String, Vec<Value>); 2] {
    let result = result_of(&[(media_type, data)]);
    [use_tool(result.clone(), &CallOptions::default()).into_mcp(), message(result)].map(|answer| {
        let blocks = answer["content"].as_array().unwrap();
        (blocks[0]["text"].as_str().unwrap().to_owned(), blocks[1..].to_vec())
    })
}

fn png_block(data: &str) -> Value {
    json!({"type": "image", "mimeType": "image/png", "data": data})
}

#[test]
fn a_screenshot_that_the_apis_take_keeps_its_pixels() {
    let screenshot = blank(2000, 600, ImageFormat::Png);
    for (text, images) in sent("image/png", &screenshot) {
        assert_eq!((&*text, images), ("A chart", vec![png_block(&screenshot)]));
    }
}

#[test]
fn a_wrong_label_or_spelling_is_mended() {
    let file = noise(9);
    let plain = BASE64_STANDARD.encode(&file);
    let wrapped = format!("{}\r\n{}\n", &plain[..76], &plain[76..]);
    for (media_type, data) in [
        ("image/jpeg", plain.clone()),
        ("IMAGE/PNG; charset=binary", plain.clone()),
        ("", plain.clone()),
        ("image/png", format!("data:image/png;base64,{plain}")),
        ("image/png", wrapped),
        ("image/png", BASE64_URL_SAFE_NO_PAD.encode(&file)),
    ] {
        for (text, images) in sent(media_type, &data) {
            assert!(text.starts_with("A chart\n[An image is mended: "), "{text}");
            assert_eq!(images, [png_block(&plain)]);
        }
    }
}

#[test]
fn a_size_or_a_format_that_an_api_refuses_is_converted() {
    for (media_type, data, remark, size) in [
        ("image/png", blank(9000, 9, ImageFormat::Png), "from 9000x9 to 2000x2", (2000, 2)),
        ("image/png", blank(1, 2001, ImageFormat::Png), "from 1x2001 to 1x2000", (1, 2000)),
        ("image/bmp", blank(4, 4, ImageFormat::Bmp), "as image/png", (4, 4)),
        ("image/gif", blank(4, 4, ImageFormat::Gif), "as image/png", (4, 4)),
    ] {
        for (text, images) in sent(media_type, &data) {
            assert!(text.contains(remark) && images[0]["mimeType"] == "image/png", "{text}");
            let file = BASE64_STANDARD.decode(images[0]["data"].as_str().unwrap()).unwrap();
            assert_eq!(image::load_from_memory(&file).unwrap().to_rgb8().dimensions(), size);
        }
    }
}

#[test]
fn what_is_no_whole_image_is_left_out() {
    let file = noise(9);
    let mut damaged = file.clone();
    damaged[99] ^= 1;
    // The header of a BMP of 30,000 pixels a side.
    let header = [0, 0, 54, 40, 30_000, 30_000, 24 << 16 | 1, 0, 0, 0, 0, 0, 0_u32];
    let huge = [&b"BM"[..], header.map(u32::to_le_bytes).as_flattened()].concat();
    for (data, why) in [
        (String::new(), "no PNG"),
        (BASE64_STANDARD.encode("<svg/>"), "no PNG"),
        ("https://example.com/chart.png".to_owned(), "not base64"),
        (BASE64_STANDARD.encode(&file[..file.len() / 2]), "corrupt"),
        (BASE64_STANDARD.encode(damaged), "corrupt"),
        (BASE64_STANDARD.encode(huge), "the limit"),
        ("A".repeat((64 << 20) + 4), "over 64 MiB"),
    ] {
        for (text, images) in sent("image/png", &data) {
            assert!(text.contains("[An image is left out: ") && text.contains(why), "{text}");
            assert!(images.is_empty());
        }
    }
}

#[test]
fn heavy_images_share_the_budget_of_use_tool() {
    let heavy = BASE64_STANDARD.encode(noise(300));
    let offered = result_of(&[("image/png", &heavy), ("image/png", &heavy), ("image/png", DOT)]);
    let result = use_tool(offered.clone(), &CallOptions::default());
    assert!(
        result.text.contains("converted from 300x300 to 300x300 as image/jpeg"),
        "{}",
        result.text
    );
    assert_eq!((result.images.len(), &*result.images[2].data), (3, DOT));
    assert!(2 * result.into_mcp().to_string().len() < 1 << 20);
    assert_eq!(message(offered)["content"][2], png_block(&heavy));
}

#[test]
fn an_image_is_left_out_if_the_call_ends_before_its_check() {
    let cancelled = CancelToken::new();
    cancelled.cancel();
    for (options, why) in [
        (CallOptions { timeout: Some(Duration::ZERO), ..CallOptions::default() }, "in time"),
        (CallOptions { cancel: Some(cancelled), ..CallOptions::default() }, "cancelled"),
    ] {
        let result = Project::new(&[]).tools().fit_with(result_of(&[("image/png", DOT)]), &options);
        assert!(result.images.is_empty() && result.text.contains(why), "{}", result.text);
    }
}
