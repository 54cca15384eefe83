//! Gathering grep's matches into an answer for a model.

use fossick_search::{End, FileMatches, GrepOutput, Report};

use super::document_gaps;
use super::expand::{MAX_HITS, expanded};
use super::lines::{Layout, LineWriter};
use super::nothing_found::nothing_found;
use super::plan::Plan;
use crate::text::{self, Search, counted, notes, skipped};
use crate::tools::help::Help;
use crate::tools::page::Page;
use crate::tools::{Data, ToolResult, Tools};

/// The text and the data of an answer, which hold the same entries.
pub(super) struct Answer<'a> {
    tools: &'a Tools,
    plan: &'a Plan,
    /// The request's, unless its path turned out to be one file.
    output: GrepOutput,
    page: Page,
    writer: LineWriter,
    files: Vec<FileMatches>,
    /// The items as the engine gave them, with their sources, while they are few enough to expand.
    few: Vec<FileMatches>,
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
            few: Vec::new(),
        }
    }

    /// How many lines are shown; or how many files, if lines were not asked for.
    pub(super) fn entries(&self) -> usize {
        self.page.entries()
    }

    /// Adds as much of `found` as fits, and returns whether that was all of it.
    pub(super) fn add(&mut self, found: FileMatches) -> bool {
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
        self.page.limit_entries(self.plan.max_lines);
        let written = self.writer.write(&found, &mut self.page);
        let is_new =
            self.files.last().is_none_or(|it| it.path.as_os_str() != found.path.as_os_str());
        if is_new && written > 0 {
            let mut file = FileMatches::default();
            file.path.clone_from(&found.path);
            self.files.push(file);
        }
        if let Some(file) = self.files.last_mut() {
            for mut line in found.lines().take(written) {
                // The definitions may have been found only to expand the hits.
                if !self.plan.layout.has_labels {
                    line.within = None;
                }
                file.push(line);
            }
        }
        let all_fit = written == found.lines().len();
        if self.plan.may_expand && self.entries() <= MAX_HITS {
            self.few.push(found);
        }
        all_fit
    }

    pub(super) fn finish(self, report: Report, help: &Help<'_>) -> ToolResult {
        let summary = self.summary(&report);
        let notes = self.notes(&report, &summary, help);
        let page = self.expanded_page(&report).unwrap_or(self.page);
        let data = Data::Grep { output: self.output, files: self.files, report };
        ToolResult::new(page.finish(&notes), summary, data)
    }

    /// The page with each hit's definition, if the hits are few and all of that fits.
    fn expanded_page(&self, report: &Report) -> Option<Page> {
        let is_whole = report.end == End::Complete && report.passed == 0;
        let has_definition =
            self.few.iter().flat_map(FileMatches::lines).any(|it| it.within.is_some());
        if !is_whole || self.entries() > MAX_HITS || !has_definition {
            return None;
        }
        let mut page = Page::new(self.tools);
        let mut writer = LineWriter::new(Layout { has_context: true, ..self.plan.layout });
        for found in &self.few {
            let found = expanded(found, self.tools.settings.line_chars);
            if writer.write(&found, &mut page) < found.lines().len() {
                return None;
            }
        }
        Some(page)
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
        let found_nothing = self.entries() == 0 && report.passed == 0;
        let mut notes = Vec::new();
        if self.output == GrepOutput::Count && self.entries() > 0 {
            notes.push(format!("{summary}."));
        }
        notes.extend(notes::ending(report, &counted(self.entries(), self.entry_noun())));
        if found_nothing && report.end == End::Complete {
            notes.extend(nothing_found(request, report, help));
        } else if self.entries() == 0 && report.end == End::Complete {
            // With no entry, nothing shows whether the path was one file.
            let noun = if request.lines_of_one_file { "result" } else { self.entry_noun() };
            notes.push(notes::past_the_end(report, request.offset, noun));
        }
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
        notes.extend(skipped(report, Search::Grep, found_nothing));
        notes
    }
}
