//! Telling a model that the repository has other worktrees. Its host may have moved it into one,
//! while relative paths still lead to the engine's root.

use std::path::Path;

use fossick_search::{End, ErrorKind, Report, SkipReason, Worktree};
use serde_json::Value;

use super::{Call, Data, Progress, ToolResult};
use crate::Budget;
use crate::budget::Room;
use crate::text;

/// How many worktrees the note names, newest first. The model is most likely in the newest.
const NAMED: usize = 3;
/// The longest argument that is checked for being a path into a worktree. Most systems take no
/// longer path.
const MAX_PATH_BYTES: usize = 4096;

/// Adds the note on other worktrees to the first answer after one appears, and to every empty
/// answer.
pub(super) fn add_note(result: &mut ToolResult, arguments: &Value, call: &Call<'_>) {
    let (engine, budget) = (&call.tools.engine, call.tools.budget());
    let new = engine.new_worktrees();
    let mut worktrees = match &result.data {
        data if is_empty(data) && engine.may_have_worktrees() => {
            engine.worktrees(&call.token).unwrap_or_default()
        }
        _ if new.is_empty() => return,
        _ => new.clone(),
    };
    if worktrees.iter().any(|worktree| names(arguments, &worktree.path)) {
        // The model knows where it is.
        worktrees.clear();
    }
    worktrees.retain(|it| new.contains(it) || !is_named_as_skipped(&result.data, it));
    if !worktrees.is_empty() {
        let is_after_note = result.is_error || result.text.ends_with(".]");
        let gap = if is_after_note { "\n" } else { "\n\n" };
        let note = format!("{gap}[{}]", note(&worktrees));
        if !fits(result, &note, budget) {
            return;
        }
        if matches!(result.data, Data::Read(_)) {
            call.report_progress(Progress::Text(&note));
        }
        result.text += &note;
    }
    engine.mark_worktrees_as_known(&new);
}

fn is_empty(data: &Data) -> bool {
    let is_whole = |report: &Report| report.end == End::Complete && report.passed == 0;
    match data {
        Data::Grep { files, report, .. } => files.is_empty() && is_whole(report),
        Data::Glob(found) => found.files.is_empty() && is_whole(&found.report),
        Data::Error(error) => error.kind() == ErrorKind::NotFound,
        _ => false,
    }
}

/// Whether an argument is a path into `worktree`.
fn names(argument: &Value, worktree: &Path) -> bool {
    match argument {
        // Some hosts pass all the arguments as one string of JSON.
        Value::String(text) => match serde_json::from_str(text) {
            Ok(fields) => names(&Value::Object(fields), worktree),
            Err(_) => {
                text.len() <= MAX_PATH_BYTES
                    && Path::new(text).ancestors().any(|dir| dir.ends_with(worktree))
            }
        },
        Value::Array(items) => items.iter().any(|item| names(item, worktree)),
        Value::Object(fields) => {
            fields.iter().any(|(name, value)| name != "pattern" && names(value, worktree))
        }
        _ => false,
    }
}

fn is_named_as_skipped(data: &Data, worktree: &Worktree) -> bool {
    let report = match data {
        Data::Grep { report, .. } => report,
        Data::Glob(found) => &found.report,
        _ => return false,
    };
    report.skipped.examples(SkipReason::Worktree).any(|path| path == worktree.path)
}

fn note(worktrees: &[Worktree]) -> String {
    let named = &worktrees[..worktrees.len().min(NAMED)];
    let describe = |worktree: &Worktree| {
        let mark = if worktree.is_readable { "" } else { " (out of these tools' reach)" };
        format!("{}{mark}", text::short_path(&text::with_slash(&worktree.path)))
    };
    let advice = match named.iter().filter(|worktree| worktree.is_readable).count() {
        0 => "use other tools",
        readable if readable == named.len() => "start each path with it",
        _ => "start each path with it, or if it is out of reach, use other tools",
    };
    format!(
        "This answer is from the root's checkout. Other git worktrees: {}. If you work in one, {advice}.",
        text::list(named.iter().map(describe), worktrees.len()),
    )
}

fn fits(result: &ToolResult, note: &str, budget: Budget) -> bool {
    let mut room = Room::new(budget);
    let mut images = result.images.iter();
    room.take(note)
        && room.take_roughly(&result.text)
        && images.all(|image| room.take_image(image.data.len()))
}
