//! Images and the budget.

use fossick::{Budget, Format};
use serde_json::json;

use crate::{Project, assert_says};

/// A BMP of noise, which no encoder can make small. `width` is a multiple of four.
fn noise(width: u32, height: u32) -> Vec<u8> {
    let header =
        [54 + 3 * width * height, 0, 54, 40, width, height, 24 << 16 | 1, 0, 0, 0, 0, 0, 0];
    let mut bytes = b"BM".to_vec();
    bytes.extend(header.into_iter().flat_map(u32::to_le_bytes));
    let mut random = fastrand::Rng::with_seed(1);
    bytes.extend((0..3 * width * height).map(|_| random.u8(..)));
    bytes
}

#[test]
fn an_image_that_is_scaled_down_far_offers_a_region() {
    assert_says(&Project::new("a", noise(8, 6000)).read(json!({})), "such as [0, 0, 8, 1024]");
    assert!(!Project::new("a", noise(8, 8)).read(json!({})).text.contains("region"));
}

#[test]
fn an_image_is_made_to_fit_a_small_budget() {
    let budget = Budget { bytes: 20_000, ..Budget::default() };
    let result = Project::new("a", noise(128, 128)).with(budget).read(json!({}));
    assert!(result.images.len() == 1 && json!(result).to_string().len() <= 20_000);
}

#[test]
fn a_model_with_no_vision_is_neither_offered_nor_given_an_image() {
    let project =
        Project::new("a", noise(8, 8)).with(Budget { vision: false, ..Budget::default() });
    let result = project.read(json!({}));
    assert!(result.images.is_empty() && !result.is_error);
    assert_says(&result, "takes no images");
    let definition = project.tools.definitions(Format::Mcp).remove(2).to_string();
    assert!(!definition.contains("region") && !definition.contains("image"), "{definition}");
}

#[cfg(feature = "notebook")]
#[test]
fn plots_end_an_answer_early_and_each_comes_once() {
    use base64::prelude::{BASE64_STANDARD, Engine as _};
    let plot = BASE64_STANDARD.encode(noise(64, 64));
    let outputs = vec![json!({"output_type": "display_data", "data": {"image/bmp": plot}}); 7];
    let notebook = json!({"cells": [{"cell_type": "code", "outputs": outputs}]}).to_string();
    let default = Budget::default();
    for (budget, expected) in [
        (Budget { bytes: 64_000, ..default }, &[3, 3, 1][..]),
        (Budget { images: 4, ..default }, &[4, 3]),
        (Budget { vision: false, ..default }, &[0]),
    ] {
        let project = Project::new("a.ipynb", &notebook).with(budget);
        let (mut offset, mut images) = (json!(1), Vec::new());
        while !offset.is_null() {
            let result = project.read(json!({"offset": offset}));
            assert!(json!(result).to_string().len() <= budget.bytes);
            assert_eq!(result.text.contains("Images are left out"), !budget.vision);
            images.push(result.images.len());
            offset = crate::data(&result)["next_offset"].take();
        }
        assert_eq!(images, expected);
    }
    let raw = Project::new("a.ipynb", &notebook).read(json!({"format": "raw"}));
    assert!(raw.text.starts_with("1→{\"cells\"") && raw.images.is_empty());
}
