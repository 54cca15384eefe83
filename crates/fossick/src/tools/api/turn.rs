//! Answering all the calls of a model's turn.

use fossick_search::Error;
use serde_json::Value;

use super::{Answer, Format, ToolCall};
use crate::budget::Room;
use crate::tools::images::{Admitted, HOST_TAKES_NONE, images_are};
use crate::{Budget, CallOptions, Image, PendingCall, ToolResult, Tools};

/// The most base64 in one turn, unless the budget lets one answer have more. MCP clients close the
/// connection at 10 MiB, and Gemini refuses a request of 20 MB.
const TURN_BYTES: usize = 8_000_000;

impl Tools {
    /// Makes the calls in a model's reply, one after another, and returns the messages to send back.
    /// There are none if it called no tool.
    ///
    /// This is [`Format::tool_calls`], [`call`](Self::call) and [`messages`](Self::messages). Use
    /// those to show each result, or to mix in tools of your own.
    pub fn respond(&self, format: Format, reply: &Value) -> Result<Vec<Value>, Error> {
        self.respond_with(format, reply, &CallOptions::default())
    }

    /// [`respond`](Self::respond), with `options` for each of its calls. A token that
    /// [has a deadline](crate::CancelToken::with_timeout) gives the whole turn that one deadline.
    pub fn respond_with(
        &self,
        format: Format,
        reply: &Value,
        options: &CallOptions,
    ) -> Result<Vec<Value>, Error> {
        let mut results = Vec::new();
        for call in format.tool_calls(reply)? {
            let result = self.call_with(&call.name, &call.arguments, options);
            results.push((call, result));
        }
        Ok(self.unchecked_messages(format, &results))
    }

    /// Starts [`respond_with`](Self::respond_with) on another thread. The future needs no particular
    /// runtime, and dropping it cancels the calls.
    pub fn respond_async(
        &self,
        format: Format,
        reply: Value,
        options: CallOptions,
    ) -> PendingCall<Result<Vec<Value>, Error>> {
        let respond =
            move |tools: &Self, options: &CallOptions| tools.respond_with(format, &reply, options);
        PendingCall::start(self, options, respond, Err)
    }

    /// The messages that give a model the results of all the calls of one turn, with the images
    /// where its API takes them. For MCP, they are the `result` of each call.
    ///
    /// Each image is decoded, within the engine's timeout for them all. One that an API would refuse
    /// is mended or left out, with a remark. The budget's limit on images holds for the whole turn.
    pub fn messages(&self, format: Format, results: &[(ToolCall, ToolResult)]) -> Vec<Value> {
        let token = self.engine.start_clock(None, None);
        self.answer_turn(format, results, |images, room| {
            Admitted::checked(images, room, &self.engine, &token)
        })
    }

    /// [`messages`](Self::messages) for results that are just as [`call`](Self::call) gave them,
    /// so that no image needs decoding. It is public for the packages' `respond`.
    #[doc(hidden)]
    pub fn unchecked_messages(
        &self,
        format: Format,
        results: &[(ToolCall, ToolResult)],
    ) -> Vec<Value> {
        self.answer_turn(format, results, Admitted::unchecked)
    }

    fn answer_turn(
        &self,
        format: Format,
        results: &[(ToolCall, ToolResult)],
        admit: impl Fn(&[Image], &mut Room) -> Admitted,
    ) -> Vec<Value> {
        let Some((first_call, _)) = results.first() else { return Vec::new() };
        let api = format.api_of(first_call);
        let budget = Budget { bytes: self.budget().bytes.max(TURN_BYTES), ..self.budget() };
        let mut room = Room::new(budget);
        let mut answers = Vec::new();
        for (call, result) in results {
            let why_no_images = if budget.allows_images() {
                api.why_no_images(call, result.is_error)
            } else {
                Some(HOST_TAKES_NONE)
            };
            let admitted = match why_no_images {
                Some(why) => Admitted::none(&result.images, why),
                None => admit(&result.images, &mut room),
            };
            let mut notes: Vec<_> = admitted.notes().collect();
            if admitted.without_room > 0 {
                notes.push(turn_is_full(admitted.without_room, budget));
            }
            let text = with_notes(&result.text, &notes);
            answers.push(Answer { call, is_error: result.is_error, text, images: admitted.images });
        }
        api.messages(&answers)
    }
}

fn turn_is_full(left_out: usize, budget: Budget) -> String {
    format!(
        "{} left out: one turn holds at most {}, in {} bytes. Ask again in the next turn",
        images_are(left_out),
        budget.images,
        budget.bytes
    )
}

/// An answer's text with its notes. The result is never blank, which Anthropic's API would refuse.
fn with_notes(text: &str, notes: &[String]) -> String {
    let mut lines: Vec<_> = notes.iter().map(|note| format!("[{note}.]")).collect();
    if !text.trim().is_empty() {
        lines.insert(0, text.to_owned());
    } else if lines.is_empty() {
        lines.push("[The result has no text.]".to_owned());
    }
    lines.join("\n")
}
