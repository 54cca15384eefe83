//! Fitting a list, such as an outline or a directory's entries, in one answer.

use crate::budget::Room;
use crate::read::ReadFile;

/// As many of `lines` as the request's limit and `room` allow. The first is always given, cut if
/// need be, so that every answer makes progress.
pub(in crate::read) fn take_lines(
    lines: impl Iterator<Item = String>,
    request: &ReadFile,
    mut room: Room,
) -> Vec<String> {
    let mut taken = Vec::new();
    for line in lines.take(request.max_lines()) {
        if room.take(&format!("{line}\n")) {
            taken.push(line);
            continue;
        }
        if taken.is_empty() {
            room.take("…\n");
            taken.push(format!("{}…", room.take_start(&line)));
        }
        break;
    }
    taken
}
