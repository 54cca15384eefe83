//! Converts a server's result into one that models' APIs accept.
//!
//! One result that an API rejects makes every later request of that conversation fail too.

use fossick::{Image, ToolResult};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;

/// The types that models' APIs have in common.
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// The most base64 that the strictest of those APIs takes for one image.
const MAX_IMAGE_BYTES: usize = 5_000_000;

pub(super) fn to_tool_result(result: CallToolResult) -> ToolResult {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    // Servers should repeat their structured content as text, but not all do.
    if result.content.iter().filter_map(ContentBlock::as_text).all(|block| block.text.is_empty()) {
        texts.extend(result.structured_content.as_ref().map(Value::to_string));
    }
    for block in result.content {
        texts.push(match block {
            ContentBlock::Text(block) => block.text,
            ContentBlock::Image(block) => {
                let media_type = block.mime_type.to_lowercase().replace("/jpg", "/jpeg");
                let image = Image { media_type, data: block.data };
                let Some(why) = why_unusable(&image) else {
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
fn why_unusable(image: &Image) -> Option<String> {
    if !IMAGE_TYPES.contains(&&*image.media_type) {
        Some(format!("models do not take {:?}", image.media_type))
    } else if image.data.is_empty() {
        Some("it is empty".to_owned())
    } else if image.data.len() > MAX_IMAGE_BYTES {
        Some(format!("it is over {MAX_IMAGE_BYTES} bytes"))
    } else {
        None
    }
}
