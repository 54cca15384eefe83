//! Gathering grep's matches into an answer for a model.

use std::ops::Range;

use fossick_search::{End, FileMatches, GrepOutput, Report};

use super::lines::LineWriter;
use super::named_binaries;
use super::nothing_found::nothing_found;
use super::plan::Plan;
use super::{document_gaps, expansion};
use crate::text::{self, Search, counted, notes, skipped};
use crate::tools::help::Help;
use crate::tools::page::Page;
use crate::tools::{Data, ToolResult, Tools};

/// A grep's answer while it is being filled: the text for the model, and the same entries as data.
pub(super) struct Answer<'a> {
    tools: &'a Tools,
    plan: &'a Plan,
    /// What the answer shows of each file: as the request says, unless its path turned out to be
    /// one file.
    output: GrepOutput,
    page: Page,
    writer: LineWriter,
    files: Vec<FileMatches>,
    /// The matches as the engine gave them, with their excerpts, if those were asked for.
    with_excerpts: Vec<FileMatches>,
    has_match: bool,
    /// How many lines of context were taken off the page, to make room for its first match.
    dropped: usize,
    /// How many of the engine's entries were in secret files, and are not shown.
    withheld: usize,
}

impl<'a> Answer<'a> {
    pub(super) fn new(tools: &'a Tools, plan: &'a Plan) -> Self {
        Self {
            tools,
            plan,
            output: plan.request.output,
            page: Page::new(tools),
            writer: LineWriter::new(plan.layout),
            files: Vec::new(),
            with_excerpts: Vec::new(),
            has_match: false,
            dropped: 0,
            withheld: 0,
        }
    }

    /// How many lines are shown; or how many files, if lines were not asked for.
    pub(super) fn entries(&self) -> usize {
        self.page.entries()
    }

    /// How many of the engine's entries the next page must pass over.
    pub(super) fn entries_used(&self) -> usize {
        self.entries() + self.dropped + self.withheld
    }

    /// Adds as much of `found` as fits, and returns whether that was all of it.
    pub(super) fn add(&mut self, found: FileMatches) -> bool {
        if self.plan.withholds(&found.path) {
            self.withheld += found.lines().len().max(1);
            return true;
        }
        if found.lines().len() > 0 {
            return self.add_lines(found);
        }
        let path = text::path(&found.path);
        let entry = match self.output {
            GrepOutput::Count => format!("{path}:{}\n", found.count),
            _ => format!("{path}\n"),
        };
        if !self.page.push(&entry) {
            return false;
        }
        self.files.push(found);
        true
    }

    fn add_lines(&mut self, found: FileMatches) -> bool {
        self.output = GrepOutput::Lines;
        let written = self.write_lines(&found);
        let is_new =
            self.files.last().is_none_or(|it| it.path.as_os_str() != found.path.as_os_str());
        if is_new && !written.is_empty() {
            let mut file = FileMatches::default();
            file.path.clone_from(&found.path);
            self.files.push(file);
        }
        if let Some(file) = self.files.last_mut() {
            for mut line in found.lines().take(written.end).skip(written.start) {
                // The definitions may have been found only to expand the hits.
                if !self.plan.layout.has_labels {
                    line.within = None;
                }
                file.push(line);
            }
        }
        let all_fit = written.end == found.lines().len();
        if self.plan.request.excerpts.is_some() {
            self.with_excerpts.push(found);
        }
        all_fit
    }

    /// Writes lines of `found` until the page is full, and returns their indexes. A page must have
    /// a match, so `head_limit` gives way to reach one, and on a first page so does the earliest
    /// context.
    fn write_lines(&mut self, found: &FileMatches) -> Range<usize> {
        let count = found.lines().len();
        let mut needed = 0;
        if !self.has_match {
            let first_match = found.lines().position(|line| line.is_match);
            needed = first_match.map_or(count, |index| index + 1);
        }
        let mut start = 0;
        loop {
            self.page.limit_entries(self.plan.max_lines.max(self.entries() + needed - start));
            let end = self.writer.write(found, start, &mut self.page);
            // On a later page, the context may be what the model asked to go on with.
            if end >= needed || self.plan.request.offset > 0 {
                self.has_match |= found.lines().take(end).any(|line| line.is_match);
                return start..end;
            }
            self.dropped += self.entries();
            (self.page, self.writer) = (Page::new(self.tools), LineWriter::new(self.plan.layout));
            self.files.clear();
            start = end;
        }
    }

    pub(super) fn finish(mut self, report: Report, help: &Help<'_>) -> ToolResult {
        let summary = self.summary(&report);
        let mut notes = self.notes(&report, &summary, help);
        if let Some(expanded) = self.expanded_page(&report) {
            (self.page, self.writer) = expanded;
        }
        notes.extend(self.writer.escaped.note(Some("read_file with format=\"raw\"")));
        let data = Data::Grep { output: self.output, files: self.files, report };
        ToolResult::new(self.page.finish(&notes), summary, data)
    }

    /// The page with the code around its likeliest hits, if it has all the hits and all of that fits.
    fn expanded_page(&self, report: &Report) -> Option<(Page, LineWriter)> {
        if report.end != End::Complete || report.passed > 0 {
            return None;
        }
        let expanded = expansion::expand(&self.with_excerpts, self.tools.settings.line_chars);
        if expanded.is_empty() {
            return None;
        }
        let (mut page, mut writer) = (Page::new(self.tools), LineWriter::new(self.plan.layout));
        for (index, found) in self.with_excerpts.iter().enumerate() {
            let found = expanded.get(&index).unwrap_or(found);
            if writer.write(found, 0, &mut page) < found.lines().len() {
                return None;
            }
        }
        Some((page, writer))
    }

    fn entry_noun(&self) -> &'static str {
        if self.output == GrepOutput::Lines { "line" } else { "file" }
    }

    fn summary(&self, report: &Report) -> String {
        let shown = counted(self.entries(), self.entry_noun());
        if self.output != GrepOutput::Count {
            return format!("Found {shown}");
        }
        let matches = counted(self.files.iter().map(|file| file.count).sum::<u64>(), "match");
        if report.end == End::Complete && report.passed == 0 {
            format!("Found {matches} across {shown}")
        } else {
            format!("Found at least {matches} across {shown}")
        }
    }

    fn notes(&self, report: &Report, summary: &str, help: &Help<'_>) -> Vec<String> {
        let request = &self.plan.request;
        let found_nothing = self.entries() + self.withheld == 0 && report.passed == 0;
        let mut notes = Vec::new();
        if self.output == GrepOutput::Count && self.entries() > 0 {
            notes.push(format!("{summary}."));
        }
        notes.extend(notes::ending(report, &counted(self.entries(), self.entry_noun())));
        if found_nothing && report.end == End::Complete {
            let causes = || nothing_found(request, report, help);
            notes.extend(help.not_searched(request, report, causes));
        } else if self.entries() + self.withheld == 0 && report.end == End::Complete {
            // With no entry, nothing shows whether the path was one file.
            let noun = if request.lines_of_one_file { "result" } else { self.entry_noun() };
            notes.push(notes::past_the_end(report, request.offset, noun));
        }
        if self.withheld > 0 {
            notes.push("Left out the results in a secret file.".to_owned());
        }
        if self.dropped > 0 {
            let lines = counted(self.dropped, "earlier line");
            notes.push(format!("Left out {lines} of context, so that the first match fits."));
        } else if self.output == GrepOutput::Lines && self.entries() > 0 && !self.has_match {
            notes.push("These lines are only context, with no match among them.".to_owned());
        }
        let (binaries, has_encoding) =
            (report.skipped.named_binaries(), request.encoding.is_some());
        notes.extend(named_binaries::notes(binaries, has_encoding, found_nothing));
        notes.extend(document_gaps::notes(&report.document_gaps));
        notes.extend(self.plan.remarks.iter().cloned());
        if self.output != GrepOutput::Lines && self.entries() > 0 {
            notes.extend(self.plan.remark_without_lines());
        }
        if report.not_utf8 > 0 {
            notes.push(format!(
                "{} searched {} not valid UTF-8, so non-ASCII text may not match there. \
                 Set encoding (latin1, gbk, shift_jis, …) to decode them.",
                counted(report.not_utf8, "file"),
                if report.not_utf8 == 1 { "is" } else { "are" },
            ));
        }
        if self.plan.layout.has_labels && report.skipped.unlabelled() > 0 {
            notes.push(format!(
                "There was no time or memory to find the definitions in {}.",
                counted(report.skipped.unlabelled(), "file"),
            ));
        }
        notes.extend(skipped(report, Search::Grep, &request.globs, found_nothing));
        notes
    }
}
