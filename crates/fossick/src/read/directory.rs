//! A directory's listing: a line for each entry, paged as a file's lines are.

use std::path::Path;

use fossick_read::Kind;
use fossick_search::{Directory, DirectoryEntry, End, ListOptions, Placeholder, SkipReason};

use super::ReadFile;
use super::event::{Event, Next, Summary};
use super::page::take_lines;
use crate::budget::Room;
use crate::text::{self, counted};

/// The most entries for which subdirectories are listed, whatever the offset. They are held in memory.
const MAX_WANTED_ENTRIES: usize = 200_000;

/// The part of a listing that `request` needs.
pub(super) fn options(request: &ReadFile) -> ListOptions {
    // An offset from the end needs them all.
    let passed = usize::try_from(request.offset).unwrap_or(usize::MAX);
    ListOptions {
        depth: usize::try_from(request.depth).unwrap_or(usize::MAX),
        joins_chains: true,
        wanted_entries: passed.saturating_add(request.max_lines()).min(MAX_WANTED_ENTRIES),
        skips_agent_ignored: request.skip_agent_ignored,
    }
}

pub(super) fn show(
    directory: Directory,
    request: &ReadFile,
    room: Room,
    mut send: impl FnMut(Event),
) -> Summary {
    let Directory { mut entries, skipped, uncounted, not_checked_out, has_more, timed_out, .. } =
        directory;
    let total = entries.len();
    let passed = usize::try_from(request.first_line(total as u64) - 1).unwrap_or(total);
    entries.drain(..passed.min(total));
    let lines = take_lines(indented(&entries), request, room);
    entries.truncate(lines.len());

    let (mut notes, mut next) = (Vec::new(), None);
    let last = passed + entries.len();
    if total == 0 {
        let has_unlisted = skipped.iter().any(|(reason, _)| reason != SkipReason::IgnoreFile);
        let state = if has_unlisted { "has nothing to list" } else { "is empty" };
        notes.push(format!("The directory {state}."));
    } else if entries.is_empty() {
        let total = counted(total, "path");
        notes
            .push(format!("The directory has {total}; offset {} is past the end.", request.offset));
    } else if last < total {
        let (first, offset) = (passed + 1, last + 1);
        let at_least = if has_more { "at least " } else { "" };
        let depth = match request.depth {
            1 => String::new(),
            depth => format!("depth={depth} and "),
        };
        notes.push(format!(
            "Showing paths {first}-{last} of {at_least}{total}. To go on, use {depth}offset={offset}."
        ));
        next = Some(Next::Line { offset: offset as u64, column: 1 });
    }
    if timed_out {
        notes.push(
            "There was no time to go into all the directories. Give a smaller depth.".to_owned(),
        );
    } else if has_more && last >= MAX_WANTED_ENTRIES {
        notes.push(format!("After {MAX_WANTED_ENTRIES} paths, no directory was gone into."));
    }
    for reason in [SkipReason::Excluded, SkipReason::Denied] {
        if skipped.count(reason) > 0 {
            let what = counted(skipped.count(reason), &format!("{} path", reason.as_str()));
            notes.push(format!("Skipped {what}."));
        }
    }
    // The walk that counts files meets the directory's own entries too, unless it was not needed.
    let hidden =
        skipped.count(SkipReason::AgentIgnored).max(uncounted.count(SkipReason::AgentIgnored));
    if hidden > 0 {
        notes.push(text::agent_ignored(hidden, total == 0));
        if skipped.count(SkipReason::IgnoreFile) > 0 {
            notes.push(text::unusable_files(&skipped));
        }
    }
    notes.extend(text::unlisted(&uncounted));
    notes.extend(text::not_checked_out(&not_checked_out));
    if entries.iter().any(|entry| entry.placeholder == Some(Placeholder::LfsPointer)) {
        notes.push("`git lfs pull` gets the content for a pointer.".to_owned());
    }
    send(Event::Start(Kind::Directory));
    send(Event::List(lines));
    let end = if timed_out { Some(End::Timeout) } else { None };
    Summary { next, end, own_notes: Some(notes), entries: Some(entries), ..Summary::default() }
}

/// The lines of `entries`. One whose directory is among them is indented under that, by its own name.
fn indented(entries: &[DirectoryEntry]) -> impl Iterator<Item = String> {
    let mut holders: Vec<&Path> = Vec::new();
    entries.iter().map(move |entry| {
        holders.retain(|holder| entry.name.starts_with(holder));
        let name = holders.last().and_then(|holder| entry.name.strip_prefix(holder).ok());
        let line = "  ".repeat(holders.len()) + &describe(entry, name.unwrap_or(&entry.name));
        holders.push(&entry.name);
        line
    })
}

/// An entry's line. Each ends with a remark in parentheses, so that no name can imitate one.
fn describe(entry: &DirectoryEntry, name: &Path) -> String {
    let mut about = Vec::new();
    if let Some(placeholder) = entry.placeholder {
        about.push(describe_placeholder(placeholder).to_owned());
    } else if let Some(files) = entry.files {
        about.push(counted(files, "file"));
    } else if let Some(bytes) = entry.size {
        about.push(size(bytes));
    } else if entry.is_link {
        about.push("link".to_owned());
    } else if !entry.is_dir {
        about.push("special".to_owned());
    } else if !entry.ignored {
        about.push("not counted".to_owned());
    }
    if entry.ignored {
        about.push("ignored".to_owned());
    }
    // Joining "" adds the slash that marks a directory.
    let name = if entry.is_dir { &name.join("") } else { name };
    format!("{} ({})", text::path(name), about.join(", "))
}

fn describe_placeholder(placeholder: Placeholder) -> &'static str {
    match placeholder {
        Placeholder::Submodule => "submodule, not checked out",
        Placeholder::LfsPointer => "Git LFS pointer",
        _ => "cannot be read",
    }
}

/// A size for people, such as `512 B`, `4.2 KB` or `310 MB`.
fn size(bytes: u64) -> String {
    let (mut size, mut unit) = (bytes as f64, "B");
    for larger in ["KB", "MB", "GB", "TB"] {
        if size.round() >= 1000.0 {
            (size, unit) = (size / 1000.0, larger);
        }
    }
    let decimals = usize::from(unit != "B" && size < 9.95);
    format!("{size:.decimals$} {unit}")
}
