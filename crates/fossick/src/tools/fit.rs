//! Cutting a finished answer, such as one from another server, to the host's budget.

use super::{ToolResult, Tools};
use crate::Budget;
use crate::budget::Room;
use crate::text::counted;

impl Tools {
    /// Cuts a result that was made elsewhere to the budget, and says in its text what was left out.
    /// A result of [`call`](Self::call) is within the budget already.
    pub fn fit(&self, mut result: ToolResult) -> ToolResult {
        let budget = self.budget();
        let mut room = Room::new(budget);
        if result.images.is_empty() && room.take_roughly(&result.text) {
            return result;
        }
        let mut room_for_notes = room.split_off_notes();
        if !room.take(&result.text) {
            result.text = without_middle(&result.text, &mut room, &mut room_for_notes);
        }
        let offered = result.images.len();
        result.images.retain(|image| room.take_image(image.media_type.len() + image.data.len()));
        if result.images.len() < offered {
            let note = images_left_out(offered - result.images.len(), result.images.len(), budget);
            if !result.text.is_empty() {
                result.text.push('\n');
            }
            result.text += room_for_notes.take_notes(&[note]).trim_end();
        }
        result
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

fn images_left_out(count: usize, kept: usize, budget: Budget) -> String {
    let what = match count {
        1 => "An image is".to_owned(),
        _ => format!("{} are", counted(count, "image")),
    };
    if !budget.allows_images() {
        format!("{what} left out: this host takes no images")
    } else if kept == budget.images {
        format!("{what} left out: there are more than {kept}")
    } else {
        format!("{what} left out: an answer holds at most {} bytes", budget.bytes)
    }
}
