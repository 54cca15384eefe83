//! The `glob` tool.

use fossick_search::{End, Error, Glob, GlobResult, Ignored, Sort};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{Strings, head_limit};
use super::definition::Tool;
use super::page::Page;
use super::result::SEARCH;
use super::schema::choices;
use super::split_globs::split_globs;
use super::{CallOptions, Data, Progress, ToolResult, Tools};
use crate::text::{self, counted, notes};

/// Enough to find a file among the newest, at little cost in tokens.
const DEFAULT_FILES: usize = 100;
/// More paths than this would not fit on a page.
const MAX_FILES: usize = 10_000;

const NO_FILES: &str = "No files match. A pattern with a / is relative to path, * stops at /, and \
    dir/** lists a directory.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    pattern: Strings,
    /// Directory. Default: the root
    #[serde(default)]
    path: String,
    /// Default 100
    head_limit: Option<usize>,
    #[serde(default)]
    offset: usize,
    #[serde(default)]
    #[schemars(schema_with = "choices::<Sort>")]
    sort: Option<Sort>,
    #[serde(default)]
    #[schemars(schema_with = "choices::<Ignored>")]
    ignored: Option<Ignored>,
    /// Default true
    hidden: Option<bool>,
}

impl Tool for Arguments {
    const NAME: &'static str = "glob";
    const TITLE: &'static str = SEARCH;
    const DESCRIPTION: &'static str = "Find files by name, newest first. Use this, not find or ls \
        in a shell. A pattern with no / matches at any depth; * stops at /, ** does not: \
        `{\"pattern\":\"src/**/*.{ts,tsx}\"}`. Ignored files come last, marked. \
        A cut answer gives the total and the next offset.";
    const ALIASES: &'static [(&'static str, &'static str)] = &[
        ("glob_pattern", "pattern"),
        ("dir_path", "path"),
        ("target_directory", "path"),
        ("limit", "head_limit"),
    ];

    fn run(self, tools: &Tools, options: &CallOptions) -> Result<ToolResult, Error> {
        let defaults = Glob::new("");
        let request = Glob {
            // Without a `*` in each part, as in `a,b.txt`, the comma is probably part of a name.
            patterns: split_globs(self.pattern.0, |part| part.contains('*')),
            path: self.path.into(),
            ignore_case: false,
            directories: false,
            sort: self.sort.unwrap_or(defaults.sort),
            ignored: self.ignored.unwrap_or(defaults.ignored),
            hidden: self.hidden.unwrap_or(defaults.hidden),
            skip_worktrees: true,
            offset: self.offset,
            limit: Some(head_limit(self.head_limit, DEFAULT_FILES, MAX_FILES)),
            max_entries: None,
            timeout: options.timeout,
            cancel: options.cancel.clone(),
        };
        let mut found = tools.engine.glob(&request)?;

        let _span = tracing::debug_span!("render").entered();
        let mut page = Page::new(tools);
        for file in &found.files {
            let mark = if file.ignored { " (ignored)" } else { "" };
            if !page.push(&format!("{}{mark}\n", text::path(&file.path))) {
                break;
            }
        }
        found.truncate(page.entries());
        options.report_progress(Progress::Found(page.entries()));
        let summary = format!("Found {}", counted(page.entries(), "file"));
        let text = page.finish(&notes_for(&found, request.offset));
        Ok(ToolResult::new(text, summary, Data::Glob(found)))
    }
}

fn notes_for(found: &GlobResult, offset: usize) -> Vec<String> {
    let report = &found.report;
    let shown = format!("{} of {}", found.files.len(), counted(found.total, "file"));
    let mut notes = Vec::new();
    notes.extend(notes::ending(report, &shown));
    if found.files.is_empty() && report.end == End::Complete {
        if report.passed > 0 {
            notes.push(notes::past_the_end(report, offset, "file"));
        } else {
            notes.push(NO_FILES.to_owned());
        }
    }
    notes.extend(notes::skipped(report, found.total == 0, "Use ignored=\"last\" to list them."));
    notes
}
