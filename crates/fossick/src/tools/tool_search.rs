//! The `search_tool` and `use_tool` tools.

use std::time::Duration;

use fossick_search::{Error, ErrorKind, Threads};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::arguments::head_limit;
use super::definition::Tool;
use super::page::Page;
use super::{Call, CallOptions, Data, ToolResult, Tools};
use crate::text::{counted, escape, shorten};
use crate::{ResolveError, ToolHit};

/// The most bytes of a found tool's description that are shown: enough for any that is meant to be
/// read.
const DESCRIPTION_BYTES: usize = 4000;
/// The most bytes that are shown of a tool's name, or of a server's reason for being unavailable.
const LINE_BYTES: usize = 300;
/// How many tools `search_tool` returns by default. The right one is usually among the first few,
/// and each costs a whole schema.
const DEFAULT_TOOLS: usize = 5;
/// The most tools that one `search_tool` call returns. More would defeat the purpose of keeping
/// them out of the model's context.
const MAX_TOOLS: usize = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    /// What the tool should do, or select:A,B for tools by name
    query: String,
    /// Default 5
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Use {
    /// As search_tool gives it: server__tool
    tool_name: String,
    /// Arguments that fit the tool's input schema
    #[serde(default)]
    tool_input: Map<String, Value>,
}

impl Tool for Search {
    const NAME: &'static str = "search_tool";
    const TITLE: &'static str = "Search tools";
    const DESCRIPTION: &'static str = "Find more tools. This searches tools, not code or files: \
        for those, use grep and glob. Say what you need, as in `{\"query\":\"create an issue\"}`, \
        or give a tool's name. It returns names, descriptions and input schemas; call one with \
        use_tool.";
    const ALIASES: &'static [(&'static str, &'static str)] = &[("max_results", "limit")];

    /// Searches the catalog on a worker, under the call's deadline, since the work grows with the
    /// catalog.
    fn run(self, call: &Call<'_>) -> Result<ToolResult, Error> {
        let tools = call.tools.clone();
        call.tools.engine.run(&call.token, Threads::Workers, move |_| self.answer(&tools))
    }
}

impl Search {
    fn answer(self, tools: &Tools) -> Result<ToolResult, Error> {
        let (catalog, _) = tools.catalog.as_ref().expect("listed only with a catalog");
        let mut notes = Vec::new();
        let selected = selected_names(&self.query)?;
        let (mut found, limit) = match &selected {
            Some(names) => {
                let (found, misses) = catalog.select(names);
                for (name, error) in misses {
                    let note = format!("{:?}: {error}", shorten(name, LINE_BYTES));
                    notes.push(shorten(&escape(&note), 2 * LINE_BYTES).into_owned());
                }
                (found, head_limit(self.limit, MAX_TOOLS, MAX_TOOLS))
            }
            None => {
                let limit = head_limit(self.limit, DEFAULT_TOOLS, MAX_TOOLS);
                (catalog.search(&self.query, limit), limit)
            }
        };

        let _span = tracing::debug_span!("render").entered();
        let mut page = Page::new(tools);
        for hit in found.hits.iter().take(limit) {
            let gap = if page.entries() > 0 { "\n" } else { "" };
            if !page.push(&format!("{gap}{}", describe(hit, page.max_bytes()))) {
                break;
            }
        }
        let shown = page.entries();
        if selected.is_some() && shown < found.hits.len() {
            let names: Vec<_> =
                found.hits[shown..].iter().map(|it| &*it.tool.qualified_name).collect();
            let note = format!("The answer is full. For the rest, use select:{}", names.join(","));
            notes.insert(0, escape(&note).into_owned());
        }
        found.total_hidden_tools += found.hits.len() - shown;
        found.hits.truncate(shown);
        if shown == 0 && selected.is_none() {
            notes.push("No available tool matches.".to_owned());
        }
        notes.push(format!("total_hidden_tools: {}", found.total_hidden_tools));
        for server in &found.unavailable {
            let note = format!("Server {} is unavailable: {}", server.server, server.reason);
            notes.push(shorten(&escape(&note), LINE_BYTES).into_owned());
        }
        let summary = format!("Found {}", counted(shown, "tool"));
        Ok(ToolResult::new(page.finish(&notes), summary, Data::Tools(found)))
    }
}

/// The tool names in a query of the form `select:A,B`. `None` for any other query.
fn selected_names(query: &str) -> Result<Option<Vec<&str>>, Error> {
    let Some((word, list)) = query.split_once(':') else { return Ok(None) };
    if !word.trim().eq_ignore_ascii_case("select") {
        return Ok(None);
    }
    let names: Vec<_> = list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    if !(1..=MAX_TOOLS).contains(&names.len()) {
        let message =
            format!("select: takes from 1 to {MAX_TOOLS} names, with commas between them");
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    Ok(Some(names))
}

/// The text for one found tool: its name, description and input schema. The description is
/// indented, so that no line of it looks like another tool.
fn describe(hit: &ToolHit, max_bytes: usize) -> String {
    let mut entry = format!("{}\n", shorten(&escape(&hit.tool.qualified_name), LINE_BYTES));
    for line in shorten(&hit.tool.description, DESCRIPTION_BYTES).lines() {
        if !line.trim().is_empty() {
            entry += &format!("  {}\n", escape(line));
        }
    }
    let schema = hit.tool.input_schema.to_string();
    let bytes_left = max_bytes.saturating_sub(entry.len());
    entry += &format!("  Input: {}\n", shorten(&escape(&schema), bytes_left));
    entry
}

impl Tool for Use {
    const NAME: &'static str = "use_tool";
    const TITLE: &'static str = "Use tool";
    const DESCRIPTION: &'static str = "Call a tool that search_tool found, as in \
        `{\"tool_name\":\"tracker__create_issue\",\"tool_input\":{\"title\":\"Typo\"}}`.";
    const ALIASES: &'static [(&'static str, &'static str)] =
        &[("name", "tool_name"), ("arguments", "tool_input")];
    const IS_READ_ONLY: bool = false;

    fn run(self, Call { tools, options, token }: &Call<'_>) -> Result<ToolResult, Error> {
        let (catalog, handler) = tools.catalog.as_ref().expect("listed only with a catalog");
        let tool = catalog.resolve(&self.tool_name).map_err(|error| {
            let kind = match error {
                ResolveError::Ambiguous { .. } => ErrorKind::InvalidArgument,
                ResolveError::Unavailable(_) => ErrorKind::Unavailable,
                _ => ErrorKind::NotFound,
            };
            Error::new(
                kind,
                format!("cannot use {:?}: {error}", shorten(&self.tool_name, LINE_BYTES)),
            )
        })?;
        // The tool may have side effects, so it must not start once the host has ended the call.
        if token.is_cancelled() {
            return Err(Error::new(ErrorKind::Cancelled, "the call was cancelled before it began"));
        }
        if token.time_left() == Some(Duration::ZERO) {
            return Err(Error::new(
                ErrorKind::Timeout,
                "the deadline passed before the call began",
            ));
        }
        let result = handler(&tool, self.tool_input.into(), options);
        // With no timeout from the host, a handler may take far longer than the engine's own, so
        // the check of its images starts a clock of its own.
        let timeout = options.timeout.and(token.time_left());
        Ok(tools.fit_with(result, &CallOptions { timeout, ..(*options).clone() }))
    }
}
