//! Fitting a finished answer, such as one from another server, to the host's budget and to the APIs.

use super::images::{Admitted, ERROR_IS_TEXT, HOST_TAKES_NONE, images_are};
use super::{CallOptions, ToolResult, Tools};
use crate::budget::Room;

impl Tools {
    /// Cuts a result that was made elsewhere to the budget, mends or leaves out the images that an
    /// API would refuse, and says so in its text. A result of [`call`](Self::call) needs none of it.
    pub fn fit(&self, result: ToolResult) -> ToolResult {
        self.fit_with(result, &CallOptions::default())
    }

    /// [`fit`](Self::fit), with a timeout or a token for the checking of images.
    pub fn fit_with(&self, mut result: ToolResult, options: &CallOptions) -> ToolResult {
        let mut room = Room::new(self.budget());
        if result.images.is_empty() && room.take_roughly(&result.text) {
            return result;
        }
        let mut room_for_notes = room.split_off_notes();
        if !room.take(&result.text) {
            result.text = without_middle(&result.text, &mut room, &mut room_for_notes);
        }
        let notes = self.fit_images(&mut result, &mut room, options);
        if !notes.is_empty() {
            if !result.text.is_empty() && room_for_notes.take("\n") {
                result.text.push('\n');
            }
            result.text += room_for_notes.take_notes(&notes).trim_end();
        }
        result
    }

    /// Leaves in `result` the images that a model is given, and returns the notes on them.
    fn fit_images(
        &self,
        result: &mut ToolResult,
        room: &mut Room,
        options: &CallOptions,
    ) -> Vec<String> {
        let (offered, budget) = (std::mem::take(&mut result.images), self.budget());
        let admitted = if !budget.allows_images() {
            Admitted::none(&offered, HOST_TAKES_NONE)
        } else if result.is_error {
            // The host may pass the result to Anthropic's API.
            Admitted::none(&offered, ERROR_IS_TEXT)
        } else {
            let token = self.engine.start_clock(options.timeout, options.cancel.as_ref());
            Admitted::checked(&offered, room, &self.engine, &token)
        };
        let mut notes = Vec::new();
        if admitted.without_room > 0 {
            let limit = if offered.len() - admitted.without_room == budget.images {
                format!("there are more than {}", budget.images)
            } else {
                format!("an answer holds at most {} bytes", budget.bytes)
            };
            notes.push(format!("{} left out: {limit}", images_are(admitted.without_room)));
        }
        notes.extend(admitted.notes());
        result.images = admitted.images;
        notes
    }
}

/// Cuts the middle out of `text`. Both ends are kept, because a listing matters most at its start,
/// and a log at its end.
fn without_middle(text: &str, room: &mut Room, room_for_notes: &mut Room) -> String {
    let room_for_end = room.split_off_half();
    let start = room.take_start(text);
    room.merge(room_for_end);
    let end = room.take_end(&text[start.len()..]);
    let left_out = text.len() - start.len() - end.len();
    let note =
        format!("{left_out} of {} bytes are left out here. Ask the tool for less.", text.len());
    room_for_notes.take("\n");
    format!("{start}\n{}{end}", room_for_notes.take_notes(&[note]))
}
