//! Rendering grep's matches as text for a model.

use std::fmt::Write;
use std::path::Path;

use fossick_search::{End, FileMatches, Grep, GrepOutput, Line, Report, SkipReason};

use crate::FileKind;
use crate::text::{self, counted, escape, notes, shorten};
use crate::tools::page::Page;
use crate::tools::{Data, ToolResult, Tools};

/// A note quotes the model's own filters, up to this length.
const MAX_FILTER_BYTES: usize = 300;

/// The text and the data of an answer, which hold the same entries.
pub(super) struct Answer<'a> {
    request: &'a Grep,
    line_numbers: bool,
    page: Page,
    files: Vec<FileMatches>,
}

impl<'a> Answer<'a> {
    pub(super) fn new(tools: &Tools, request: &'a Grep, line_numbers: bool) -> Self {
        Self { request, line_numbers, page: Page::new(tools), files: Vec::new() }
    }

    /// How many lines are shown; or how many files, if lines were not asked for.
    pub(super) fn entries(&self) -> usize {
        self.page.entries()
    }

    /// Adds as much of `found` as fits, and returns whether that was all of it.
    pub(super) fn add(&mut self, found: &FileMatches) -> bool {
        let path = text::path(&found.path);
        let entry = match self.request.output {
            GrepOutput::Lines => return self.add_lines(found),
            GrepOutput::Count => format!("{path}:{}\n", found.count),
            GrepOutput::Files => format!("{path}\n"),
        };
        if !self.page.push(&entry) {
            return false;
        }
        self.files.push(found.clone());
        true
    }

    fn add_lines(&mut self, found: &FileMatches) -> bool {
        let mut entry = String::new();
        for line in found.lines() {
            // A large file comes from the engine in several parts.
            let previous = match self.files.last() {
                Some(last) if last.path.as_os_str() == found.path.as_os_str() => {
                    last.lines().next_back()
                }
                _ => None,
            };
            entry.clear();
            self.write_heading(&mut entry, &found.path, previous, line);
            self.write_line(&mut entry, line);
            if !self.page.push(&entry) {
                return false;
            }
            if previous.is_none() {
                let mut file = FileMatches::default();
                file.path.clone_from(&found.path);
                self.files.push(file);
            }
            if let Some(file) = self.files.last_mut() {
                file.push(line);
            }
        }
        true
    }

    /// Writes what comes before `line`: a new file's path or a `--` for a gap, and a new page's
    /// number. `previous` is the last line shown from the same file.
    fn write_heading(
        &self,
        entry: &mut String,
        path: &Path,
        previous: Option<Line<'_>>,
        line: Line<'_>,
    ) {
        if let Some(previous) = previous {
            let has_context = self.request.before > 0 || self.request.after > 0;
            if has_context && previous.number + 1 < line.number {
                entry.push_str("--\n");
            }
        } else {
            if self.entries() > 0 {
                entry.push('\n');
            }
            let _ = writeln!(entry, "{}", text::path(path));
        }
        let previous_page = previous.and_then(|previous| previous.page);
        if let Some(page) = line.page
            && line.page != previous_page
        {
            let _ = writeln!(entry, "[{} {page}]", page_noun(path));
        }
    }

    fn write_line(&self, entry: &mut String, line: Line<'_>) {
        if self.line_numbers {
            let _ = write!(entry, "{}", line.number);
        }
        // This is written even without a number, so that a line never looks like a path.
        entry.push(if line.is_match { ':' } else { '-' });
        write_cut_mark(entry, line.cut_before);
        entry.push_str(&escape(&line.text()));
        write_cut_mark(entry, line.cut_after);
        entry.push('\n');
    }

    pub(super) fn finish(self, report: Report) -> ToolResult {
        let summary = self.summary(&report);
        let notes = self.notes(&report, &summary);
        let data = Data::Grep { output: self.request.output, files: self.files, report };
        ToolResult::new(self.page.finish(&notes), summary, data)
    }

    fn entry_noun(&self) -> &'static str {
        if self.request.output == GrepOutput::Lines { "line" } else { "file" }
    }

    fn summary(&self, report: &Report) -> String {
        let shown = counted(self.entries(), self.entry_noun());
        if self.request.output != GrepOutput::Count {
            return format!("Found {shown}");
        }
        let matches = counted(self.files.iter().map(|file| file.count).sum::<u64>(), "match");
        if report.end == End::Complete && report.passed == 0 {
            format!("Found {matches} across {shown}")
        } else {
            format!("Found at least {matches} across {shown}")
        }
    }

    fn notes(&self, report: &Report, summary: &str) -> Vec<String> {
        let mut notes = Vec::new();
        if self.request.output == GrepOutput::Count && self.entries() > 0 {
            notes.push(format!("{summary}."));
        }
        notes.extend(notes::ending(report, &counted(self.entries(), self.entry_noun())));
        if self.entries() == 0 && report.end == End::Complete {
            if report.passed > 0 {
                notes.push(notes::past_the_end(report, self.request.offset, self.entry_noun()));
            } else {
                notes.push(no_matches(self.request, report));
            }
        }
        if report.not_utf8 > 0 {
            notes.push(format!(
                "{} searched {} not valid UTF-8, so non-ASCII text may not match there. \
                 Set encoding (latin1, gbk, shift_jis, …) to decode them.",
                counted(report.not_utf8, "file"),
                if report.not_utf8 == 1 { "is" } else { "are" },
            ));
        }
        let found_nothing = self.entries() == 0 && report.passed == 0;
        if found_nothing && report.partial_documents > 0 {
            notes.push(format!(
                "Part of {} could not be searched, such as scanned pages. read_file says what.",
                counted(report.partial_documents, "document"),
            ));
        }
        notes.extend(notes::skipped(report, found_nothing, "Use no_ignore=true to search them."));
        notes
    }
}

fn write_cut_mark(entry: &mut String, chars: usize) {
    if chars > 0 {
        let _ = write!(entry, "[… {chars} chars]");
    }
}

fn page_noun(document: &Path) -> &'static str {
    match FileKind::of_document_name(document) {
        Some(FileKind::Pptx) => "slide",
        Some(FileKind::Xlsx) => "sheet",
        _ => "page",
    }
}

/// Explains a complete search that found nothing. If no file was searched, a filter may be why.
fn no_matches(request: &Grep, report: &Report) -> String {
    if report.searched > 0 {
        return format!("No matches in {} searched.", counted(report.searched, "file"));
    }
    let mut filters = Vec::new();
    if !request.globs.is_empty() {
        filters.push(format!("glob {:?}", request.globs));
    }
    if !request.types.is_empty() {
        filters.push(format!("type {:?}", request.types));
    }
    // A file that was binary or unreadable, say, had passed the filters, so they are not the cause.
    let only_rules_skipped = report.skipped.iter().all(|(reason, _)| is_by_rule(reason));
    if filters.is_empty() || !only_rules_skipped {
        return "Nothing was searched.".to_owned();
    }
    let ending = if report.skipped.iter().any(|(reason, _)| reason != SkipReason::Denied) {
        " that was not skipped."
    } else if request.globs.is_empty() {
        "."
    } else {
        ". A glob is relative to path."
    };
    let filters = filters.join(" with ");
    let filters = shorten(&filters, MAX_FILTER_BYTES);
    format!("The {filters} selected no file{ending} Nothing was searched.")
}

/// Whether a rule skips such a path, as opposed to a problem with the file itself.
fn is_by_rule(reason: SkipReason) -> bool {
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
}
