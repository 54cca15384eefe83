//! The lines of the definitions that a request names.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fossick_read::Kind;
use fossick_search::{Error, ErrorKind};
use fossick_text::line_end_after;

use super::{OutlineEntry, OutlinedText, gaps, miss, names, outline};
use crate::read::event::{Next, Summary};
use crate::read::page::Page;
use crate::read::render::notes::continuation;
use crate::read::{ReadFile, convert};
use crate::text::counted;

/// How many lines are shown on each side of a line that is in no definition, as grep does.
const CONTEXT_LINES: u64 = 10;
/// How many of the definitions that did not fit are named: enough to choose from.
const MAX_NAMED: usize = 8;

/// What a `symbol` argument stands for.
pub(super) struct Selected<'s> {
    /// The ranges of lines to show, in the file's order. None overlaps another.
    excerpts: Vec<Excerpt<'s>>,
    /// What to say of each name that was not found, and of where definitions may be missing.
    misses: Vec<String>,
}

struct Excerpt<'s> {
    lines: RangeInclusive<u64>,
    subject: Subject<'s>,
}

#[derive(Clone, Copy)]
enum Subject<'s> {
    Definition(&'s OutlineEntry),
    /// A line that is in no definition.
    Line(u64),
}

impl<'s> Excerpt<'s> {
    fn of(entry: &'s OutlineEntry) -> Self {
        Self { lines: entry.start..=entry.end, subject: Subject::Definition(entry) }
    }

    fn entry(&self) -> Option<&'s OutlineEntry> {
        if let Subject::Definition(entry) = self.subject { Some(entry) } else { None }
    }

    fn heading(&self) -> String {
        match self.subject {
            Subject::Definition(entry) => entry.label(),
            Subject::Line(line) => format!("Line {line} is in no known definition. Around it:"),
        }
    }
}

impl Selected<'_> {
    pub(super) fn ranges(&self) -> Vec<RangeInclusive<u64>> {
        self.excerpts.iter().map(|excerpt| excerpt.lines.clone()).collect()
    }
}

/// Finds the lines that the names in `symbol` stand for. Fails unless one of them is found.
pub(super) fn select<'s>(source: &'s OutlinedText, symbol: &str) -> Result<Selected<'s>, Error> {
    let mut names = names::split(symbol)?;
    // A title may have commas in it.
    if names.len() > 1 && source.find(symbol.trim()).iter().any(|it| it.qualified.contains(',')) {
        names = vec![symbol.trim()];
    }
    let (mut excerpts, mut misses) = (Vec::new(), Vec::new());
    for name in names {
        if source.work.should_stop() {
            return Err(convert(fossick_read::Error::stopped()));
        }
        match find(source, name) {
            Ok(found) => excerpts.extend(found),
            Err(miss) => misses.push(miss),
        }
    }
    // After some gaps nothing is found, so even a name that was found may have further definitions.
    if !misses.is_empty() || source.gaps().iter().any(|gap| gap.end.is_none()) {
        misses.extend(gaps::explain(source, 1..=source.total_lines));
    }
    if excerpts.is_empty() {
        return Err(Error::new(ErrorKind::NotFound, misses.join("\n")));
    }
    excerpts
        .sort_by_key(|excerpt| (*excerpt.lines.start(), std::cmp::Reverse(*excerpt.lines.end())));
    let mut selected = Selected { excerpts: Vec::new(), misses };
    for mut excerpt in excerpts {
        let first_unshown = selected.excerpts.last().map_or(1, |last| last.lines.end() + 1);
        excerpt.lines = first_unshown.max(*excerpt.lines.start())..=*excerpt.lines.end();
        if !excerpt.lines.is_empty() {
            selected.excerpts.push(excerpt);
        }
    }
    Ok(selected)
}

fn find<'s>(source: &'s OutlinedText, name: &str) -> Result<Vec<Excerpt<'s>>, String> {
    let line = name.parse::<u64>().ok();
    if let Some(line) = line
        && (1..=source.total_lines).contains(&line)
        // Sheets are often named after months and years.
        && (source.kind != Kind::Xlsx || source.find(name).is_empty())
    {
        return Ok(vec![holder(source, line)]);
    }
    // A number that is not a line may be a title, such as `404`.
    let found = source.find(name);
    if !found.is_empty() {
        return Ok(found.into_iter().map(Excerpt::of).collect());
    }
    Err(match line {
        Some(line) => {
            format!("There is no line {line}: it has {}.", counted(source.total_lines, "line"))
        }
        None => miss::explain(source, name),
    })
}

/// The definition that holds `line`, or else the lines around it.
fn holder(source: &OutlinedText, line: u64) -> Excerpt<'_> {
    if let Some(entry) = source.innermost(line) {
        return Excerpt::of(entry);
    }
    let first = line.saturating_sub(CONTEXT_LINES).max(1);
    let last = source.total_lines.min(line + CONTEXT_LINES);
    Excerpt { lines: first..=last, subject: Subject::Line(line) }
}

/// Shows the selected lines from the request's offset on, each definition under its heading.
pub(super) fn show(
    source: &OutlinedText,
    symbol: &str,
    request: &ReadFile,
    mut page: Page<'_>,
) -> Result<Summary, Error> {
    let Selected { mut excerpts, misses } = select(source, symbol)?;
    let first_line = request.first_line(source.total_lines);
    let last_line = excerpts.last().map_or(0, |excerpt| *excerpt.lines.end());
    excerpts.retain(|excerpt| *excerpt.lines.end() >= first_line);

    let (mut rest, mut rest_line) = (source.text.as_str(), 1);
    for excerpt in &excerpts {
        let (first, last) = (first_line.max(*excerpt.lines.start()), *excerpt.lines.end());
        let (_, from_first) = split_lines(rest, first - rest_line);
        let (text, after) = split_lines(from_first, last + 1 - first);
        (rest, rest_line) = (after, last + 1);
        let started = source.sections.partition_point(|(line, _)| *line <= first);
        let section =
            source.sections[..started].last().map(|(line, it)| (*line, Arc::new(it.clone())));
        let heading = format!("[{}]\n", excerpt.heading());
        page.add_excerpt(&heading, first, text, section).map_err(convert)?;
    }
    page.send_lines();
    let mut summary = page.summary();

    let mut notes = Vec::new();
    if excerpts.is_empty() {
        notes.push(format!("It ends at line {last_line}; offset {} is past that.", request.offset));
    }
    let mut closing_outline = None;
    if let Some(Next::Line { offset, column }) = summary.next {
        let unshown =
            excerpts.split_off(excerpts.partition_point(|it| *it.lines.start() < offset).max(1));
        notes.push(about_the_cut(offset, column, &unshown, source, request));
        if let Some(excerpt) = excerpts.last().filter(|excerpt| excerpt.lines.contains(&offset)) {
            // To read the definition itself, or one around it, would only start again.
            let min_depth = excerpt.entry().map_or(0, |entry| entry.depth + 1);
            closing_outline =
                outline::of_the_rest(source, offset..=*excerpt.lines.end(), min_depth);
        }
    }
    notes.extend(misses);
    summary.total_lines = Some(source.total_lines);
    summary.own_notes = Some(notes);
    summary.closing_outline = closing_outline;
    summary.outline = Some(excerpts.iter().filter_map(Excerpt::entry).cloned().collect());
    Ok(summary)
}

fn about_the_cut(
    offset: u64,
    column: u64,
    unshown: &[Excerpt<'_>],
    source: &OutlinedText,
    request: &ReadFile,
) -> String {
    let mut note = format!(
        "It is cut at line {offset}. {}",
        continuation(offset, column, source.kind, request)
    );
    if !unshown.is_empty() {
        let named: Vec<_> = unshown.iter().take(MAX_NAMED).map(Excerpt::heading).collect();
        let more = if unshown.len() > MAX_NAMED { ", …" } else { "" };
        note += &format!(" Not shown, {} more: {}{more}.", unshown.len(), named.join(", "));
    }
    note
}

/// The first `count` lines of `text`, and the others.
fn split_lines(text: &str, count: u64) -> (&str, &str) {
    text.split_at(line_end_after(text.as_bytes(), count as usize).unwrap_or(text.len()))
}
