//! Answering all the calls of a model's turn.

use fossick_search::Error;
use serde_json::Value;

use super::{Answer, Format, ToolCall};
use crate::text::{counted, shorten};
use crate::{ToolResult, Tools};

/// Enough for any real media type. One from another server can be anything.
const MEDIA_TYPE_BYTES: usize = 80;

impl Tools {
    /// Makes the calls in a model's reply, one after another, and returns the messages to send back.
    /// There are none if it called no tool.
    ///
    /// This is [`Format::tool_calls`], [`call`](Self::call) and [`messages`](Self::messages). Use
    /// those to show each result, to set a call's options, or to mix in tools of your own.
    pub fn respond(&self, format: Format, reply: &Value) -> Result<Vec<Value>, Error> {
        let mut results = Vec::new();
        for call in format.tool_calls(reply)? {
            let result = self.call(&call.name, &call.arguments);
            results.push((call, result));
        }
        Ok(self.messages(format, &results))
    }

    /// The messages that give a model the results of all the calls of one turn, with the images
    /// where its API takes them. For MCP, they are the `result` of each call.
    ///
    /// The budget's limit on images holds for the whole turn. An image that is past it, or of a type
    /// that the API would refuse, is left out with a remark.
    pub fn messages(&self, format: Format, results: &[(ToolCall, ToolResult)]) -> Vec<Value> {
        if results.is_empty() {
            return Vec::new();
        }
        let budget = self.budget();
        let limit = if budget.allows_images() { budget.images } else { 0 };
        let mut room = ImageRoom { types: format.api().image_types(), limit, taken: 0 };
        let answers: Vec<_> =
            results.iter().map(|(call, result)| room.answer(call, result)).collect();
        format.api().messages(&answers)
    }
}

/// Which images one turn can still take.
struct ImageRoom {
    types: &'static [&'static str],
    limit: usize,
    taken: usize,
}

impl ImageRoom {
    fn answer<'a>(&mut self, call: &'a ToolCall, result: &'a ToolResult) -> Answer<'a> {
        let (mut images, mut notes, mut past_limit) = (Vec::new(), Vec::new(), 0);
        for image in &result.images {
            if !self.types.contains(&image.media_type.as_str()) {
                let media_type = shorten(&image.media_type, MEDIA_TYPE_BYTES);
                notes.push(format!("[An image is left out: the model takes no {media_type:?}.]"));
            } else if self.taken == self.limit {
                past_limit += 1;
            } else {
                self.taken += 1;
                images.push(image);
            }
        }
        notes.dedup();
        if past_limit > 0 && self.limit == 0 {
            notes.push("[Images are left out: this host takes none.]".to_owned());
        } else if past_limit > 0 {
            notes.push(format!(
                "[{} left out: one turn holds at most {}. Ask again in the next turn.]",
                counted(past_limit, "image"),
                self.limit
            ));
        }

        // Anthropic's API refuses a text block that is blank.
        if !result.text.trim().is_empty() {
            notes.insert(0, result.text.clone());
        } else if notes.is_empty() {
            notes.push("[The result has no text.]".to_owned());
        }
        Answer { call, is_error: result.is_error, text: notes.join("\n"), images }
    }
}
