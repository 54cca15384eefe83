//! The `glob` tool.

use fossick_search::{End, Error, Glob, GlobEntry};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{Sort, Strings, head_limit};
use super::definition::Tool;
use super::result::SEARCH;
use super::split_globs::split_globs;
use super::{CallOptions, Data, Progress, ToolResult, Tools};
use crate::budget::Room;
use crate::text::{self, counted, notes};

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
    sort: Option<Sort>,
    ignored: Option<Ignored>,
    /// Default true
    hidden: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Ignored {
    Last,
    Mixed,
    Skip,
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
        let request = Glob {
            // Here `a,b.txt` is likelier to be one name than two.
            patterns: split_globs(self.pattern.0, |part| part.contains('*')),
            path: self.path.into(),
            sort: self.sort.unwrap_or(Sort::Modified).into(),
            ignored: match self.ignored.unwrap_or(Ignored::Last) {
                Ignored::Last => fossick_search::Ignored::Last,
                Ignored::Mixed => fossick_search::Ignored::Mixed,
                Ignored::Skip => fossick_search::Ignored::Skip,
            },
            hidden: self.hidden.unwrap_or(true),
            skip_worktrees: true,
            offset: self.offset,
            limit: Some(head_limit(self.head_limit, 100, 10_000)),
            timeout: options.timeout,
            cancel: options.cancel.clone(),
        };
        let mut found = tools.engine.glob(&request)?;
        let (body, shown) = list(&found.files, tools.room_for_entries());
        options.tell(Progress::Found(shown));
        let report = &mut found.report;
        if shown < found.files.len() && matches!(report.end, End::Complete | End::Limit) {
            (report.end, report.next_offset) = (End::Limit, Some(request.offset + shown));
        }
        found.files.truncate(shown);
        let mut notes = Vec::from_iter(notes::ending(
            report,
            &format!("{shown} of {}", counted(found.total, "file")),
        ));
        if shown == 0 && report.end == End::Complete {
            let nothing = "No files match. A pattern with a / is relative to path, * stops at /, and dir/** lists a directory.";
            notes.push(
                notes::past_the_end(report, request.offset, "file").unwrap_or(nothing.into()),
            );
        }
        notes.extend(notes::skipped(
            report,
            found.total == 0,
            "Use ignored=\"last\" to list them.",
        ));
        let summary = format!("Found {}", counted(shown, "file"));
        Ok(ToolResult::new(tools.with_notes(body, &notes), summary, Data::Glob(found)))
    }
}

/// As many of `files` as fit in `room`, and at least one.
fn list(files: &[GlobEntry], mut room: Room) -> (String, usize) {
    let mut body = String::new();
    for (index, file) in files.iter().enumerate() {
        let entry =
            format!("{}{}\n", text::path(&file.path), if file.ignored { " (ignored)" } else { "" });
        if !room.take_entry(&entry, index) {
            return (body, index);
        }
        body.push_str(&entry);
    }
    (body, files.len())
}
