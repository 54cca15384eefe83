//! The `glob` tool.

mod directories;

use fossick_search::{End, Error, Glob, GlobResult, Ignored, Sort};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{Strings, head_limit};
use super::definition::Tool;
use super::globs::{Commas, separate};
use super::help::Help;
use super::page::Page;
use super::result::SEARCH;
use super::schema::choices;
use super::{Call, Data, Progress, ToolResult};
use crate::text::{self, Search, counted, notes, skipped};

/// The default `head_limit`: enough to find a file among the newest, at little cost in tokens.
const DEFAULT_FILES: usize = 100;
/// The cap on `head_limit`. More paths would not fit on a page.
const MAX_FILES: usize = 10_000;

// What a model may pass. It reads each description on every turn, so they are as short as can be.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    pattern: Strings,
    #[schemars(description = "Directory. Default: the root")]
    #[serde(default)]
    path: String,
    #[serde(default)]
    ignore_case: bool,
    #[schemars(description = "Default 100")]
    head_limit: Option<usize>,
    #[serde(default)]
    offset: usize,
    #[serde(default)]
    #[schemars(schema_with = "choices::<Sort>")]
    sort: Option<Sort>,
    #[serde(default)]
    #[schemars(schema_with = "choices::<Ignored>")]
    ignored: Option<Ignored>,
    #[schemars(description = "Default true")]
    hidden: Option<bool>,
}

impl Tool for Arguments {
    const NAME: &'static str = "glob";
    const TITLE: &'static str = SEARCH;
    const DESCRIPTION: &'static str = "Find files by name, newest first. Use this, not find in a \
        shell. A pattern with no / matches at any depth; * stops at /, ** does not: \
        `{\"pattern\":\"src/**/*.{ts,tsx}\"}`. Directories that match are named too. Ignored files \
        come last, marked. A cut answer says where the rest are. To see what is in a \
        directory, read_file it.";
    const ALIASES: &'static [(&'static str, &'static str)] = &[
        ("glob_pattern", "pattern"),
        ("paths", "path"),
        ("dir_path", "path"),
        ("target_directory", "path"),
        ("case_insensitive", "ignore_case"),
        ("-i", "ignore_case"),
        ("limit", "head_limit"),
    ];

    fn run(self, call: &Call<'_>) -> Result<ToolResult, Error> {
        let (tools, help) = (call.tools, Help::new(call));
        let request = self.into_request(call, &help);
        let mut found = tools
            .engine
            .glob(&request)
            .map_err(|error| help.with_places(error, std::slice::from_ref(&request.path)))?;

        let _span = tracing::debug_span!("render").entered();
        let mut page = Page::new(tools);
        for file in &found.files {
            let mark = if file.ignored { " (ignored)" } else { "" };
            if !page.push(&format!("{}{mark}\n", text::path(&file.path))) {
                break;
            }
        }
        found.truncate(page.entries());
        call.report_progress(Progress::Found(page.entries()));
        let summary = format!("Found {}", counted(page.entries(), "file"));
        let text = page.finish(&notes_for(&request, &found, &help));
        Ok(ToolResult::new(text, summary, Data::Glob(found)))
    }

    fn check_paths(self, call: &Call<'_>) -> Result<(), Error> {
        call.tools.engine.check_glob_paths(&self.into_request(call, &Help::new(call)), &call.token)
    }
}

impl Arguments {
    fn into_request(self, call: &Call<'_>, help: &Help<'_>) -> Glob {
        let defaults = Glob::new("");
        let path = call.tools.below_virtual_root(&self.path, call.options);
        Glob {
            patterns: separate(self.pattern, Commas::BetweenWildcards, path.as_ref(), help),
            path: path.into(),
            ignore_case: self.ignore_case,
            directories: true,
            sort: self.sort.unwrap_or(defaults.sort),
            ignored: self.ignored.unwrap_or(defaults.ignored),
            hidden: self.hidden.unwrap_or(defaults.hidden),
            skip_agent_ignored: true,
            skip_worktrees: true,
            offset: self.offset,
            limit: Some(head_limit(self.head_limit, DEFAULT_FILES, MAX_FILES)),
            max_entries: None,
            timeout: None,
            cancel: Some(call.token.clone()),
        }
    }
}

fn notes_for(request: &Glob, found: &GlobResult, help: &Help<'_>) -> Vec<String> {
    let report = &found.report;
    let is_empty = found.total == 0 && report.directories.count() == 0;
    let shown = format!("{} of {}", found.files.len(), counted(found.total, "file"));
    let mut notes = Vec::new();
    notes.extend(notes::ending(report, &shown));
    notes.extend(directories::remaining(found));
    if found.files.is_empty() && report.end == End::Complete {
        if report.passed > 0 {
            notes.push(notes::past_the_end(report, request.offset, "file"));
        } else {
            notes.push("No files match.".to_owned());
            notes.extend(help.not_listed(request, is_empty));
        }
    }
    notes.extend(skipped(report, Search::Glob, &request.patterns, is_empty));
    notes.extend(directories::matching(found));
    notes
}
