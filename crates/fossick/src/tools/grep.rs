//! The `grep` tool.

use std::fmt::Write;
use std::path::Path;

use fossick_search::{Case, End, Error, FileMatches, Grep, GrepOutput, Line, Report, SkipReason};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{Sort, Strings, head_limit};
use super::definition::Tool;
use super::result::SEARCH;
use super::split_globs::split_globs;
use super::{CallOptions, Data, Progress, ToolResult, Tools};
use crate::budget::Room;
use crate::text::{self, counted, escape, notes, shorten};
use crate::{ALL_DOCUMENTS, FileKind, SELECTED_DOCUMENTS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    pattern: String,
    /// Files or directories. Default: the root
    #[serde(default)]
    path: Strings,
    /// Filter, relative to path; ! excludes
    #[serde(default)]
    glob: Strings,
    /// File type: js, py, rust...
    #[serde(default, rename = "type")]
    types: Strings,
    output_mode: Option<Mode>,
    /// Lines after
    #[serde(rename = "-A")]
    after: Option<usize>,
    /// Lines before
    #[serde(rename = "-B")]
    before: Option<usize>,
    /// Lines around
    #[serde(rename = "-C")]
    context: Option<usize>,
    /// Ignore case
    #[serde(default, rename = "-i")]
    ignore_case: bool,
    /// Line numbers (default true)
    #[serde(rename = "-n")]
    numbers: Option<bool>,
    /// Only the matched text
    #[serde(default, rename = "-o")]
    only_matching: bool,
    /// Not a regex
    #[serde(default)]
    literal: bool,
    /// Whole words
    #[serde(default)]
    word: bool,
    #[serde(default)]
    multiline: bool,
    /// Default 200 lines or 500 files
    head_limit: Option<usize>,
    #[serde(default)]
    offset: usize,
    sort: Option<Sort>,
    /// Also search ignored files
    #[serde(default)]
    no_ignore: bool,
    /// Also search PDF and office files
    #[serde(default)]
    documents: bool,
    /// Such as gbk
    encoding: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    FilesWithMatches,
    Content,
    Count,
}

impl Tool for Arguments {
    const NAME: &'static str = "grep";
    const TITLE: &'static str = SEARCH;
    const DESCRIPTION: &'static str = "Search file contents. Use this, not grep or rg in a shell. \
        The pattern is a ripgrep regex: no look-around or backreferences; escape braces and \
        parentheses, as in `{\"pattern\":\"interface\\\\{\\\\}\"}`, or set literal. \
        output_mode: files_with_matches (default) lists paths, content shows lines, count counts \
        them per file. A match stays within a line unless multiline is set, where . also matches \
        line ends: `{\"pattern\":\"struct.*?name\",\"multiline\":true,\"output_mode\":\"content\"}`. \
        Ignored and binary files are skipped; a PDF or office file is searched if path or glob names it. A cut answer gives the offset of its next page.";
    const ALIASES: &'static [(&'static str, &'static str)] = &[
        ("dir_path", "path"),
        ("include", "glob"),
        ("include_pattern", "glob"),
        ("context", "-C"),
        ("after_context", "-A"),
        ("before_context", "-B"),
        ("case_insensitive", "-i"),
        ("ignore_case", "-i"),
        ("limit", "head_limit"),
        ("fixed_strings", "literal"),
    ];

    fn run(self, tools: &Tools, options: &CallOptions) -> Result<ToolResult, Error> {
        let numbers = self.numbers.unwrap_or(true);
        let request = self.into_request(tools, options);
        let mut page =
            Page { request: &request, numbers, body: String::new(), files: Vec::new(), entries: 0 };
        let mut stream = tools.engine.grep_stream(&request);
        let (mut room, mut is_cut) = (tools.room_for_entries(), false);
        while !is_cut && let Some(found) = stream.next().transpose()? {
            is_cut = !page.add(&found, &mut room);
            if !stream.has_ready() {
                options.tell(Progress::Found(page.entries));
            }
        }
        let mut report = stream.report();
        if is_cut && matches!(report.end, End::Complete | End::Limit) {
            (report.end, report.next_offset) = (End::Limit, Some(request.offset + page.entries));
        }
        Ok(page.finish(report, tools))
    }
}

impl Arguments {
    fn into_request(self, tools: &Tools, options: &CallOptions) -> Grep {
        let (output, limit) = match self.output_mode.unwrap_or(Mode::FilesWithMatches) {
            Mode::Content => (GrepOutput::Lines, head_limit(self.head_limit, 200, 2000)),
            Mode::Count => (GrepOutput::Count, head_limit(self.head_limit, 500, 10_000)),
            Mode::FilesWithMatches => (GrepOutput::Files, head_limit(self.head_limit, 500, 10_000)),
        };
        Grep {
            paths: self.path.0.into_iter().map(Into::into).collect(),
            globs: split_globs(self.glob.0, |_| true),
            types: self
                .types
                .0
                .iter()
                .flat_map(|it| it.split_terminator(','))
                .map(|name| name.trim().to_owned())
                .collect(),
            output,
            case: if self.ignore_case { Case::Insensitive } else { Case::Sensitive },
            literal: self.literal,
            word: self.word,
            multiline: self.multiline,
            dot_all: self.multiline,
            only_matching: if output == GrepOutput::Count {
                self.multiline
            } else {
                self.only_matching
            },
            before: self.before.or(self.context).unwrap_or(0),
            after: self.after.or(self.context).unwrap_or(0),
            max_line_chars: Some(tools.line_chars),
            encoding: self.encoding,
            no_ignore: self.no_ignore,
            skip_secrets: !tools.search_secrets,
            skip_worktrees: true,
            documents: Some(if self.documents { ALL_DOCUMENTS } else { SELECTED_DOCUMENTS }),
            sort: self.sort.unwrap_or(Sort::Path).into(),
            offset: self.offset,
            limit: Some(limit),
            timeout: options.timeout,
            cancel: options.cancel.clone(),
            ..Grep::new(self.pattern)
        }
    }
}

/// The text and the data of an answer, which hold the same entries.
struct Page<'a> {
    request: &'a Grep,
    numbers: bool,
    body: String,
    files: Vec<FileMatches>,
    entries: usize,
}

impl Page<'_> {
    /// Adds as much of `found` as fits in `room`, and says whether that was all of it.
    fn add(&mut self, found: &FileMatches, room: &mut Room) -> bool {
        let path = text::path(&found.path);
        if self.request.output != GrepOutput::Lines {
            let is_count = self.request.output == GrepOutput::Count;
            let entry =
                if is_count { format!("{path}:{}\n", found.count) } else { format!("{path}\n") };
            return self.admit(&entry, room).then(|| self.files.push(found.clone())).is_some();
        }
        found.lines().all(|line| {
            let same_file = self.files.last().filter(|last| last.path == found.path);
            let previous = same_file.and_then(|file| file.lines().next_back());
            let (previous_page, previous) =
                (previous.and_then(|it| it.page), previous.map(|it| it.number));
            let has_context = self.request.before + self.request.after > 0;
            let mut entry = match previous {
                None => format!("{}{path}\n", if self.entries > 0 { "\n" } else { "" }),
                Some(previous) if has_context && previous + 1 < line.number => "--\n".to_owned(),
                Some(_) => String::new(),
            };
            if let Some(page) = line.page
                && line.page != previous_page
            {
                let _ = writeln!(entry, "[{} {page}]", page_noun(&found.path));
            }
            self.write_line(&mut entry, line);
            if !self.admit(&entry, room) {
                return false;
            } else if previous.is_none() {
                self.files.push(FileMatches::default());
            }
            if let Some(file) = self.files.last_mut() {
                file.path.clone_from(&found.path);
                file.push(line);
            }
            true
        })
    }

    /// Every line has its mark, even with no number, so that none can pass for a path.
    fn write_line(&self, entry: &mut String, line: Line<'_>) {
        let cut = |chars| if chars > 0 { format!("[… {chars} chars]") } else { String::new() };
        let number = if self.numbers { line.number.to_string() } else { String::new() };
        let mark = if line.is_match { ':' } else { '-' };
        let (before, after) = (cut(line.cut_before), cut(line.cut_after));
        let _ = writeln!(entry, "{number}{mark}{before}{}{after}", escape(&line.text()));
    }

    fn admit(&mut self, entry: &str, room: &mut Room) -> bool {
        let fits = room.take_entry(entry, self.entries);
        if fits {
            self.body.push_str(entry);
            self.entries += 1;
        }
        fits
    }

    fn finish(self, report: Report, tools: &Tools) -> ToolResult {
        let noun = if self.request.output == GrepOutput::Lines { "line" } else { "file" };
        let (shown, mut notes) = (counted(self.entries, noun), Vec::new());
        let mut summary = format!("Found {shown}");
        if self.request.output == GrepOutput::Count {
            let is_partial = report.end != End::Complete || report.passed > 0;
            let matches = counted(self.files.iter().map(|file| file.count).sum::<u64>(), "match");
            summary = format!(
                "Found {}{matches} across {shown}",
                if is_partial { "at least " } else { "" }
            );
            notes.extend((self.entries > 0).then(|| format!("{summary}.")));
        }
        notes.extend(notes::ending(&report, &shown));
        if self.entries == 0 && report.end == End::Complete {
            let past_the_end = notes::past_the_end(&report, self.request.offset, noun);
            notes.push(past_the_end.unwrap_or_else(|| no_matches(self.request, &report)));
        }
        if report.not_utf8 > 0 {
            notes.push(format!(
                "{} searched {} not valid UTF-8, so non-ASCII text may not match there. \
                 Set encoding (latin1, gbk, shift_jis, …) to decode them.",
                counted(report.not_utf8, "file"),
                if report.not_utf8 == 1 { "is" } else { "are" },
            ));
        }
        let is_empty = self.entries + report.passed == 0;
        if is_empty && report.partial_documents > 0 {
            notes.push(format!(
                "Part of {} could not be searched, such as scanned pages. read_file says what.",
                counted(report.partial_documents, "document"),
            ));
        }
        notes.extend(notes::skipped(&report, is_empty, "Use no_ignore=true to search them."));
        let data = Data::Grep { output: self.request.output, files: self.files, report };
        ToolResult::new(tools.with_notes(self.body, &notes), summary, data)
    }
}

fn page_noun(document: &Path) -> &'static str {
    match FileKind::of_document_name(document) {
        Some(FileKind::Pptx) => "slide",
        Some(FileKind::Xlsx) => "sheet",
        _ => "page",
    }
}

fn no_matches(request: &Grep, report: &Report) -> String {
    let filters = [("glob", &request.globs), ("type", &request.types)];
    let filters = filters.iter().filter(|(_, values)| !values.is_empty());
    let filters: Vec<_> = filters.map(|(name, values)| format!("{name} {values:?}")).collect();
    let is_expected = |reason| {
        matches!(
            reason,
            SkipReason::Denied
                | SkipReason::Ignored
                | SkipReason::Excluded
                | SkipReason::Symlink
                | SkipReason::Secret
                | SkipReason::Worktree
                | SkipReason::Document
        )
    };
    if report.searched > 0 {
        return format!("No matches in {} searched.", counted(report.searched, "file"));
    } else if filters.is_empty() || !report.skipped.iter().all(|(reason, _)| is_expected(reason)) {
        return "Nothing was searched.".to_owned();
    }
    let filters = filters.join(" with ");
    let advice = match report.skipped.iter().any(|(reason, _)| reason != SkipReason::Denied) {
        true => " that was not skipped.",
        false if request.globs.is_empty() => ".",
        false => ". A glob is relative to path.",
    };
    format!("The {} selected no file{advice} Nothing was searched.", shorten(&filters, 300))
}
