//! The `grep` tool: its arguments, and its definition. `plan` makes a request of the arguments, and
//! `answer` gathers the matches.

mod answer;
mod document_gaps;
mod expansion;
mod lines;
mod named_binaries;
mod nothing_found;
mod plan;

use std::path::Path;

use fossick_search::{End, Error, Sort};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::arguments::Strings;
use super::definition::Tool;
use super::help::Help;
use super::result::SEARCH;
use super::schema::choices;
use super::{Call, Data, Progress, ToolResult, Tools};
use answer::Answer;
use plan::Plan;

// What a model may pass. It reads each description on every turn, so they are as short as can be.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    pattern: String,
    #[schemars(description = "Files or directories. Default: the root")]
    #[serde(default)]
    path: Strings,
    #[schemars(description = "Filter, relative to path; ! excludes")]
    #[serde(default)]
    glob: Strings,
    #[schemars(description = "Language or extension")]
    #[serde(default, rename = "type")]
    types: Strings,
    output_mode: Option<Mode>,
    after_context: Option<usize>,
    before_context: Option<usize>,
    #[schemars(description = "Lines around")]
    context: Option<usize>,
    #[serde(default)]
    ignore_case: bool,
    #[schemars(description = "Default true")]
    line_numbers: Option<bool>,
    #[serde(default)]
    only_matching: bool,
    #[serde(default)]
    invert_match: bool,
    #[serde(default, rename = "-l")]
    only_paths: bool,
    #[serde(default, rename = "-c")]
    count: bool,
    #[schemars(description = "Not a regex")]
    #[serde(default)]
    literal: bool,
    #[schemars(description = "Whole words")]
    #[serde(default)]
    word: bool,
    #[schemars(description = "Matches, and ., may span lines")]
    #[serde(default)]
    multiline: bool,
    #[schemars(description = "Default 200 lines or 500 files")]
    head_limit: Option<usize>,
    max_matches: Option<usize>,
    #[serde(default)]
    offset: usize,
    #[serde(default)]
    #[schemars(schema_with = "choices::<Sort>")]
    sort: Option<Sort>,
    #[schemars(description = "Also search ignored files")]
    #[serde(default)]
    no_ignore: bool,
    #[schemars(description = "Also search PDF and office files")]
    #[serde(default)]
    documents: bool,
    #[schemars(description = "Such as gbk")]
    encoding: Option<String>,
}

// The names that models know for `GrepOutput`. A doc comment here would be put in the schema.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    FilesWithMatches,
    Content,
    Count,
}

/// The arguments that are accepted but not declared, since they would cost tokens. `output_mode` does what the
/// first two do, and the last is for hosts.
const UNDECLARED: [&str; 3] = ["-l", "-c", "max_matches"];

const FILES_BY_DEFAULT: &str = " output_mode: content shows lines, count counts them, and \
    files_with_matches lists paths (the default, but for one file, context or only_matching).";
const CONTENT_BY_DEFAULT: &str = " output_mode: content (default) shows lines, count counts them, \
    and files_with_matches lists paths.";
const LABELS: &str = " Lines come under [first-last name] of their function or type.";
const EXPANSION: &str = " Leave context out to also get the code of up to 4 definitions: those \
    whose name matches, or that hold the most alternatives of a|b|c.";

impl Tool for Arguments {
    const NAME: &'static str = "grep";
    const TITLE: &'static str = SEARCH;
    const DESCRIPTION: &'static str = "Search file contents. Use this, not grep or rg in a shell. \
        The pattern is a ripgrep regex: no look-around or backreferences; escape braces and \
        parentheses, as in `{\"pattern\":\"interface\\\\{\\\\}\"}`, or set literal. \
        Ignored and binary files are skipped; a PDF or office file is searched if path or glob \
        names it.";
    const ALIASES: &'static [(&'static str, &'static str)] = &[
        ("paths", "path"),
        ("dir_path", "path"),
        ("file_path", "path"),
        ("filePath", "path"),
        ("include", "glob"),
        ("include_pattern", "glob"),
        ("-g", "glob"),
        ("-t", "type"),
        // Gemini refuses a declared name that starts with a dash.
        ("-A", "after_context"),
        ("-B", "before_context"),
        ("-C", "context"),
        ("-i", "ignore_case"),
        ("-n", "line_numbers"),
        ("-o", "only_matching"),
        ("-v", "invert_match"),
        ("case_insensitive", "ignore_case"),
        ("ignoreCase", "ignore_case"),
        ("limit", "head_limit"),
        ("fixed_strings", "literal"),
        ("-F", "literal"),
        ("-w", "word"),
        ("-U", "multiline"),
    ];

    fn adapt(tools: &Tools, description: &mut String, schema: &mut Value) {
        let settings = &tools.settings;
        *description +=
            if settings.content_by_default { CONTENT_BY_DEFAULT } else { FILES_BY_DEFAULT };
        if settings.label_definitions {
            *description += LABELS;
        }
        if settings.expand_definitions {
            *description += EXPANSION;
        }
        if let Some(properties) = schema["properties"].as_object_mut() {
            properties.retain(|name, _| !UNDECLARED.contains(&name.as_str()));
        }
    }

    fn run(self, call: &Call<'_>) -> Result<ToolResult, Error> {
        let help = Help::new(call);
        let mut plan = Plan::new(self, call, &help)?;
        loop {
            let result = plan.search(call, &help)?;
            let Data::Grep { report, .. } = &result.data else { return Ok(result) };
            // The walk learned too late that these files are secret, so the search is made again.
            let is_new = |path: &&Path| !plan.withheld.iter().any(|known| known == path);
            let missed = report.skipped.missed_secrets().filter(is_new);
            let missed: Vec<_> = missed.map(Path::to_owned).collect();
            if missed.is_empty() {
                return Ok(result);
            }
            // An answer of one page has no offsets to keep, so the engine can skip the files.
            if report.end == End::Complete && plan.request.offset == 0 {
                plan.request.secret_files.extend(missed.iter().cloned());
            }
            plan.withheld.extend(missed);
        }
    }

    fn check_paths(self, call: &Call<'_>) -> Result<(), Error> {
        let plan = Plan::new(self, call, &Help::new(call))?;
        call.tools.engine.check_grep_paths(&plan.request, &call.token)
    }
}

impl Plan {
    fn search(&self, call: &Call<'_>, help: &Help<'_>) -> Result<ToolResult, Error> {
        let tools = call.tools;
        // Rendering and searching alternate, so this span is entered once for each item.
        let render = tracing::debug_span!("render");
        let mut answer = Answer::new(tools, self);
        let mut stream = tools.engine.grep_stream(&self.request);
        while let Some(found) = stream.next() {
            let found = found.map_err(|error| help.with_places(error, &self.request.paths))?;
            let all_fit = render.in_scope(|| answer.add(found));
            if !stream.has_ready() {
                call.report_progress(Progress::Found(answer.entries()));
            }
            if !all_fit {
                let report = stream.report().for_first(answer.entries_used());
                return Ok(render.in_scope(|| answer.finish(report, help)));
            }
        }
        let report = stream.report();
        self.check_types(&report)?;
        Ok(render.in_scope(|| answer.finish(report, help)))
    }
}
