//! A file's outline, and the short one that ends a cut read.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use fossick_search::Error;

use super::{OutlineEntry, OutlinedText, gaps, steps, symbol};
use crate::Budget;
use crate::budget::Room;
use crate::read::ReadFile;
use crate::read::event::{Event, Next, SendEvent, Summary};
use crate::read::page::take_lines;
use crate::read::render::notes::continuation;
use crate::text::counted;

/// The characters in a closing outline: some fifty definitions, which leaves the other notes their room.
const SHORT_OUTLINE_CHARS: usize = 1200;
/// The tokens in a closing outline. With short names it is mostly line numbers, which take many.
const SHORT_OUTLINE_TOKENS: usize = 600;
/// How much of a signature is shown after its name. Most end sooner, and more is seldom worth it.
const MAX_BYTES_AFTER_NAME: usize = 100;

/// Lists the entries that start from the request's offset on; with a symbol, only those inside it.
pub(super) fn show(
    source: &OutlinedText,
    request: &ReadFile,
    room: Room,
    send: SendEvent<'_>,
) -> Result<Summary, Error> {
    let first_line = request.first_line(source.total_lines);
    // A symbol may name what an outline leaves out.
    let mut entries = match request.symbol {
        Some(_) => Vec::from_iter(&source.entries),
        None => Vec::from_iter(source.listed()),
    };
    entries.retain(|entry| entry.start >= first_line);
    let mut covered = first_line..=source.total_lines;
    if let Some(symbol) = &request.symbol {
        let ranges = symbol::select(source, symbol)?.ranges();
        if let (Some(first), Some(last)) = (ranges.first(), ranges.last()) {
            covered = *first.start()..=*last.end();
        }
        entries.retain(|entry| {
            let before = ranges.partition_point(|range| *range.start() <= entry.start);
            ranges[..before].last().is_some_and(|range| range.contains(&entry.end))
        });
        let function_of = |range: &RangeInclusive<u64>| {
            let first = entries.partition_point(|it| it.start < *range.start());
            let on_its_line = entries[first..].iter().take_while(|it| it.start == *range.start());
            on_its_line.copied().find(|it| it.end == *range.end() && steps::has_steps(it))
        };
        if let Some(functions) = ranges.iter().map(function_of).collect::<Option<Vec<_>>>() {
            return Ok(show_steps(source, &functions, &entries, request, room, send));
        }
    }
    let mut lines = take_lines(entries.iter().map(|entry| describe(entry)), request, room);
    // The next answer starts at a line, so entries that share one stay together if they can.
    let mut left_out = 0;
    if let Some(cut) = entries.get(lines.len()) {
        match entries.partition_point(|entry| entry.start < cut.start) {
            0 => left_out = entries.partition_point(|it| it.start == cut.start) - lines.len(),
            earlier => lines.truncate(earlier),
        }
    }
    let next_line = entries.get(lines.len() + left_out).map(|entry| entry.start);

    let total = counted(source.total_lines, "line");
    let note = if let Some(line) = next_line {
        let go_on = continuation(line, 1, source.kind, request);
        format!("Showing {} of {} definitions, in {total}. {go_on}", lines.len(), entries.len())
    } else if source.entries.is_empty() {
        format!("It has {total}, but {}. Read it by lines, or use grep.", source.why_no_entries())
    } else if source.listed().next().is_none() && request.symbol.is_none() {
        format!("It has {total}, and only variables of one line each, which symbol reads by name.")
    } else if entries.is_empty() {
        format!("It has {total}, and no definition starts in the part that was asked for.")
    } else {
        format!("{total} in all.")
    };
    let mut notes = vec![note];
    if left_out > 0 {
        let line = entries[0].start;
        notes.push(format!("Left out {left_out} more on line {line}, which symbol reads by name."));
    }
    notes.extend(gaps::explain(source, covered));
    let shown = entries[..lines.len()].iter().map(|&entry| entry.clone()).collect();
    send(Event::List(lines));
    Ok(Summary {
        next: next_line.map(|offset| Next::Line { offset, column: 1 }),
        total_lines: Some(source.total_lines),
        own_notes: Some(notes),
        outline: Some(shown),
        ..Summary::default()
    })
}

/// Lists the steps of each of `functions`. `entries` are those functions, and what is inside them.
fn show_steps(
    source: &OutlinedText,
    functions: &[&OutlineEntry],
    entries: &[&OutlineEntry],
    request: &ReadFile,
    room: Room,
    send: SendEvent<'_>,
) -> Summary {
    let (mut steps, mut text_lines) = (Vec::new(), (1..).zip(source.text.lines()));
    // Each function takes a line at least, so later ones could not be shown.
    for function in functions.iter().take(request.max_lines()) {
        let own = text_lines.by_ref().skip_while(|(number, _)| *number < function.start);
        steps.push(format!("[{}]", function.label()));
        let own = own.take((function.end - function.start + 1) as usize);
        steps.extend(steps::of(function, own, request.max_lines()));
    }
    let lines = take_lines(steps.iter().cloned(), request, room);
    let cut = if lines.len() < steps.len() { ", and not all of those fit" } else { "" };
    let note =
        format!("Only the least indented lines are shown{cut}. Read others with offset and limit.");
    send(Event::List(lines));
    Summary {
        total_lines: Some(source.total_lines),
        own_notes: Some(vec![note]),
        outline: Some(
            entries.iter().take(request.max_lines()).map(|&entry| entry.clone()).collect(),
        ),
        ..Summary::default()
    }
}

fn describe(entry: &OutlineEntry) -> String {
    entry.indented(&short_signature(entry))
}

pub(super) fn short_signature(entry: &OutlineEntry) -> String {
    let signature = &entry.signature;
    let name_end = signature.find(&entry.name).map_or(signature.len(), |at| at + entry.name.len());
    let end = signature.floor_char_boundary(name_end + MAX_BYTES_AFTER_NAME);
    let mark = if end < signature.len() { "…" } else { "" };
    format!("{}{mark}", &signature[..end])
}

/// A note that names the definitions which have any of `lines`, and are at least `min_depth` deep. If
/// there are too many, it names the longest.
pub(super) fn of_the_rest(
    source: &OutlinedText,
    lines: RangeInclusive<u64>,
    min_depth: usize,
) -> Option<String> {
    let is_ahead = |entry: &&OutlineEntry| {
        entry.end >= *lines.start() && entry.start <= *lines.end() && entry.depth >= min_depth
    };
    let mut entries: Vec<_> = source.listed().filter(is_ahead).enumerate().collect();
    entries.sort_by_key(|(_, entry)| Reverse(entry.end - entry.start));
    let (tokens, chars) = (SHORT_OUTLINE_TOKENS, SHORT_OUTLINE_CHARS);
    let mut room = Room::new(Budget { tokens, chars, ..Budget::default() });
    let mut named = Vec::new();
    for (index, entry) in &entries {
        let label = entry.short_label();
        if !room.take(&format!(", {label}")) {
            break;
        }
        named.push((index, label));
    }
    if named.is_empty() {
        return None;
    }
    named.sort();
    let labels: Vec<_> = named.into_iter().map(|(_, label)| label).collect();
    let mut note = format!("The rest, which symbol reads by name: {}", labels.join(", "));
    if labels.len() < entries.len() {
        note +=
            &format!("; and {} shorter, which outline=true lists", entries.len() - labels.len());
    }
    note.push('.');
    if let Some(gaps) = gaps::explain(source, lines) {
        note = format!("{note} {gaps}");
    }
    Some(note)
}
