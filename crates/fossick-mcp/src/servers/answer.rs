//! Converts a server's result into text and images, which `use_tool` then checks and cuts.

use fossick::{Image, ToolResult};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;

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
                images.push(Image { media_type: block.mime_type, data: block.data });
                continue;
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
