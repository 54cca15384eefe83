//! The `grep` tool: its arguments, and the request that they stand for. `answer` renders the text.

mod answer;

use fossick_search::{Case, Error, Grep, GrepOutput, Sort};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{Strings, head_limit};
use super::definition::Tool;
use super::result::SEARCH;
use super::schema::choices;
use super::split_globs::split_globs;
use super::{CallOptions, Progress, ToolResult, Tools};
use crate::{ALL_DOCUMENTS, SELECTED_DOCUMENTS};
use answer::Answer;

/// The defaults of `head_limit`, which keep a typical answer to a few thousand tokens.
const DEFAULT_LINES: usize = 200;
const DEFAULT_FILES: usize = 500;
/// The caps on `head_limit`. More entries would rarely fit on a page.
const MAX_LINES: usize = 2000;
const MAX_FILES: usize = 10_000;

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
    #[serde(default)]
    #[schemars(schema_with = "choices::<Sort>")]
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

// The names that models know for `GrepOutput`. A doc comment here would be put in the schema.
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
        let line_numbers = self.numbers.unwrap_or(true);
        let request = self.into_request(tools, options);
        // Rendering and searching alternate, so this span is entered once for each item.
        let render = tracing::debug_span!("render");
        let mut answer = Answer::new(tools, &request, line_numbers);
        let mut stream = tools.engine.grep_stream(&request);
        while let Some(found) = stream.next().transpose()? {
            let all_fit = render.in_scope(|| answer.add(&found));
            if !stream.has_ready() {
                options.report_progress(Progress::Found(answer.entries()));
            }
            if !all_fit {
                let report = stream.report().for_first(answer.entries());
                return Ok(render.in_scope(|| answer.finish(report)));
            }
        }
        Ok(render.in_scope(|| answer.finish(stream.report())))
    }
}

impl Arguments {
    fn into_request(self, tools: &Tools, options: &CallOptions) -> Grep {
        let output = match self.output_mode {
            Some(Mode::Content) => GrepOutput::Lines,
            Some(Mode::Count) => GrepOutput::Count,
            Some(Mode::FilesWithMatches) | None => GrepOutput::Files,
        };
        let limit = if output == GrepOutput::Lines {
            head_limit(self.head_limit, DEFAULT_LINES, MAX_LINES)
        } else {
            head_limit(self.head_limit, DEFAULT_FILES, MAX_FILES)
        };
        // Models write `js,ts` for two types.
        let types = self.types.0.iter().flat_map(|list| list.split_terminator(','));
        Grep {
            paths: self.path.0.into_iter().map(Into::into).collect(),
            globs: split_globs(self.glob.0, |_| true),
            types: types.map(|name| name.trim().to_owned()).collect(),
            output,
            case: if self.ignore_case { Case::Insensitive } else { Case::Sensitive },
            literal: self.literal,
            word: self.word,
            multiline: self.multiline,
            dot_all: self.multiline,
            // A count is of lines, whatever `-o` says. With `multiline` it is of matches.
            only_matching: if output == GrepOutput::Count {
                self.multiline
            } else {
                self.only_matching
            },
            before: self.before.or(self.context).unwrap_or(0),
            after: self.after.or(self.context).unwrap_or(0),
            max_line_chars: Some(tools.settings.line_chars),
            encoding: self.encoding,
            no_ignore: self.no_ignore,
            skip_secrets: !tools.settings.search_secrets,
            skip_worktrees: true,
            documents: Some(if self.documents { ALL_DOCUMENTS } else { SELECTED_DOCUMENTS }),
            sort: self.sort.unwrap_or(Sort::Path),
            offset: self.offset,
            limit: Some(limit),
            timeout: options.timeout,
            cancel: options.cancel.clone(),
            ..Grep::new(self.pattern)
        }
    }
}
