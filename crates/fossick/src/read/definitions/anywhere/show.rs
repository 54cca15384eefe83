//! Putting the chosen definitions on the page: some with their code, and the others as a list.

use std::borrow::Cow;

use fossick_read::{Kind, Remark};
use fossick_search::{End, Error};

use super::Found;
use super::choice::{Choice, LONG_LINES};
use crate::budget::Room;
use crate::path_role::PathRole;
use crate::read::definitions::{OutlineEntry, outline};
use crate::read::event::{Event, Next, SendEvent, Summary};
use crate::read::page::{Page, take_lines};
use crate::read::render::notes::continuation;
use crate::read::{ReadFile, convert};
use crate::text::{self, MAX_NAME_BYTES, counted, escape, shorten};

/// How many definitions are listed, unless the request asks for the list.
const MAX_LISTED: usize = 40;
/// How many headings and keys are listed beside code. A key may be in the file of each language.
const MAX_DOCUMENTS: usize = 3;
/// How many of the definitions that did not fit are named: enough to choose from.
const MAX_NAMED: usize = 8;

pub(super) fn show(
    choice: Choice,
    request: &ReadFile,
    room: Room,
    send: SendEvent<'_>,
) -> Result<Summary, Error> {
    send(Event::Start(Kind::Directory));
    let Choice { mut shown, mut listed } = choice;
    let total = shown.len() + listed.len();
    let (mut passed, mut max_listed) = (shown.len(), MAX_LISTED);
    if request.outline || request.offset != 1 {
        listed.splice(..0, shown.drain(..));
        passed = usize::try_from(request.first_line(total as u64) - 1).unwrap_or(total);
        listed.drain(..passed.min(total));
        max_listed = usize::MAX;
    } else if shown.iter().chain(&listed).any(is_code) {
        max_listed = max_listed.min(listed.iter().filter(|it| is_code(it)).count() + MAX_DOCUMENTS);
    }

    // The list comes last, but takes its room first, so that long code cannot push it out.
    let mut list_room = room;
    if !shown.is_empty() {
        list_room.split_off_half();
    }
    let list = take_lines(listed.iter().take(max_listed).map(list_line), request, list_room);
    listed.truncate(list.len());
    let mut code_room = room;
    code_room.take(&format!("\n{}\n", list.join("\n")));

    let mut notes = show_code(&mut shown, request, code_room, send)?;
    let end = if notes.is_empty() { None } else { Some(End::Limit) };
    if !shown.is_empty() && !list.is_empty() {
        send(Event::List(vec![String::new()]));
    }
    send(Event::List(list));
    let (last, mut next) = (passed + listed.len(), None);
    if passed >= total && shown.is_empty() {
        let total = counted(total, "definition");
        notes.push(format!("Found {total}; offset {} is past the end.", request.offset));
    }
    if last < total {
        let offset = last as u64 + 1;
        let go_on = continuation(offset, 1, Kind::Directory, request);
        notes.push(format!(
            "Showing {} of {total} definitions. {go_on}",
            shown.len() + listed.len()
        ));
        next = Some(Next::Line { offset, column: 1 });
    }
    if !listed.is_empty() {
        notes.push("To read one that is only listed, give its file.".to_owned());
    }
    let outline = shown.iter().chain(&listed).map(entry).collect();
    Ok(Summary { next, end, own_notes: Some(notes), outline: Some(outline), ..Summary::default() })
}

fn is_code(found: &Found) -> bool {
    found.role != PathRole::Document
}

/// Whether the code of the definition at `index` is part of another's that is not long, as a
/// constructor's is of its class's. Of two with the same lines, the later is part of the earlier.
fn is_part_of_another(shown: &[Found], index: usize) -> bool {
    let inner = &shown[index].definition;
    shown.iter().enumerate().any(|(other, Found { path, definition: outer, .. })| {
        let has_same_lines = (outer.start, outer.end) == (inner.start, inner.end);
        let holds =
            outer.start <= inner.start && inner.end <= outer.end && *path == shown[index].path;
        holds && if has_same_lines { other < index } else { outer.end - outer.start <= LONG_LINES }
    })
}

/// Sends the code of `shown` until the page is full, and keeps only those that it has begun. Returns
/// the notes on what was cut.
fn show_code(
    shown: &mut Vec<Found>,
    request: &ReadFile,
    room: Room,
    send: SendEvent<'_>,
) -> Result<Vec<String>, Error> {
    let from_first_column = ReadFile { column: 1, ..request.clone() };
    let mut page = Page::new(&from_first_column, room, send);
    let mut last_path = None;
    for (index, found) in shown.iter().enumerate() {
        if is_part_of_another(shown, index) {
            continue;
        }
        let mut heading = format!("[{}]\n", entry(found).label());
        if last_path != Some(&found.path) {
            let gap = if last_path.is_some() { "\n" } else { "" };
            heading = format!("{gap}{}\n{heading}", text::path(&found.path));
            last_path = Some(&found.path);
        }
        let first = found.definition.start;
        let text = String::from_utf8_lossy(found.text.as_deref().unwrap_or_default());
        if matches!(text, Cow::Owned(_)) {
            send(Event::Remark(Remark::InvalidBytes("UTF-8")));
        }
        page.set_path(found.path.clone());
        page.add_excerpt(&heading, first, &text, None).map_err(convert)?;
        page.send_lines();
        let Some(Next::Line { offset, column }) = page.summary().next else { continue };

        let mut notes = Vec::new();
        let has_begun = offset > first || column > 1;
        if has_begun {
            let in_file =
                ReadFile { symbol: Some(found.definition.qualified.clone()), ..request.clone() };
            let go_on = continuation(offset, column, Kind::Text, &in_file);
            let path = text::short_path(&found.path);
            notes.push(format!("It is cut at line {offset}. Give {path} as the file. {go_on}"));
        }
        let unshown = shown.split_off(index + usize::from(has_begun));
        if !unshown.is_empty() {
            let places = unshown.iter().take(MAX_NAMED).map(place);
            notes.push(format!("No room for {}.", text::list(places, unshown.len())));
        }
        return Ok(notes);
    }
    Ok(Vec::new())
}

/// Such as `src/conn.py:4-6 [Conn.serve] def serve(self, port)`.
fn list_line(found: &Found) -> String {
    let entry = entry(found);
    let mut line = format!("{}:{}-{} ", text::path(&found.path), entry.start, entry.end);
    if entry.qualified != entry.name {
        line += &format!("[{}] ", escape(&shorten(&entry.qualified, MAX_NAME_BYTES)));
    }
    line + &escape(&outline::short_signature(&entry))
}

/// Such as `src/conn.py [4-6 Conn.serve]`.
pub(super) fn place(found: &Found) -> String {
    format!("{} [{}]", text::short_path(&found.path), entry(found).label())
}

fn entry(found: &Found) -> OutlineEntry {
    OutlineEntry { path: Some(found.path.to_path_buf()), ..OutlineEntry::from(&found.definition) }
}
