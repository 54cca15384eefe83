//! A server's answer, made into one that a model can take.
//!
//! A model's API refuses the whole conversation over one result that it cannot take, and goes on
//! refusing it for as long as that result stays in it.

use fossick::{Image, ToolResult};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;

/// The types that models' APIs have in common.
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// One image, in base64. The strictest of those APIs takes no more.
const IMAGE_BYTES: usize = 5_000_000;

pub(super) fn for_a_model(result: CallToolResult) -> ToolResult {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    // Servers should repeat it as text, but not all do.
    if result.content.iter().filter_map(ContentBlock::as_text).all(|block| block.text.is_empty()) {
        texts.extend(result.structured_content.as_ref().map(Value::to_string));
    }
    for block in result.content {
        texts.push(match block {
            ContentBlock::Text(block) => block.text,
            ContentBlock::Image(block) => {
                let media_type = block.mime_type.to_lowercase().replace("/jpg", "/jpeg");
                let image = Image { media_type, data: block.data };
                let Some(why) = objection(&image) else {
                    images.push(image);
                    continue;
                };
                format!("[An image is left out: {why}]")
            }
            ContentBlock::Resource(block) => match block.resource {
                ResourceContents::TextResourceContents { uri, text, .. } => {
                    format!("[{uri}]\n{text}")
                }
                ResourceContents::BlobResourceContents { uri, .. } => {
                    format!("[{uri} is binary, and is left out]")
                }
                _ => "[A resource is left out]".to_owned(),
            },
            ContentBlock::ResourceLink(link) => format!("[{}: {}]", link.name, link.uri),
            ContentBlock::Audio(_) => "[Audio is left out]".to_owned(),
            _ => "[Content of an unknown kind is left out]".to_owned(),
        });
    }
    let is_error = result.is_error == Some(true);
    ToolResult { is_error, images, ..ToolResult::text(texts.join("\n")) }
}

/// Why no model would take `image`. How many fit an answer is for the budget to say.
fn objection(image: &Image) -> Option<String> {
    if !IMAGE_TYPES.contains(&&*image.media_type) {
        Some(format!("models do not take {:?}", image.media_type))
    } else if image.data.is_empty() {
        Some("it is empty".to_owned())
    } else if image.data.len() > IMAGE_BYTES {
        Some(format!("it is over {IMAGE_BYTES} bytes"))
    } else {
        None
    }
}
