//! The JSON form of a result's data. `docs/tools.md` gives its fields.

use std::path::Path;

use fossick_search::{FileMatches, GrepOutput, Line, Report};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::Data;

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = match self {
            Self::Grep { output, files, report } => {
                let files: Vec<_> = files.iter().map(|file| matches(file, *output)).collect();
                with_report(json!({"files": files, "searched": report.searched}), report)
            }
            Self::Glob(found) => {
                let files = found
                    .files
                    .iter()
                    .map(|it| json!({"path": path(&it.path), "ignored": it.ignored}));
                with_report(
                    json!({"files": files.collect::<Vec<_>>(), "total": found.total}),
                    &found.report,
                )
            }
            Self::Read(content) => json!({
                "kind": content.kind.as_str(),
                "end": content.end.as_str(),
                "next_offset": content.next_offset,
                "next_column": content.next_column,
                "next_pages": content.next_pages,
                "total_lines": content.total_lines,
                "total_pages": content.total_pages,
            }),
            Self::Tools(found) => {
                let tools = found.hits.iter().map(|hit| {
                    json!({"server": hit.tool.server, "name": hit.tool.name, "score": hit.score})
                });
                let unavailable = found
                    .unavailable
                    .iter()
                    .map(|it| json!({"server": it.server, "reason": it.reason}));
                json!({
                    "tools": tools.collect::<Vec<_>>(),
                    "total_hidden_tools": found.total_hidden_tools,
                    "unavailable": unavailable.collect::<Vec<_>>(),
                })
            }
            Self::Error(error) => json!({"error": error.kind().as_str()}),
            Self::Other => json!({}),
        };
        without_nulls(data).serialize(serializer)
    }
}

fn matches(file: &FileMatches, output: GrepOutput) -> Value {
    without_nulls(json!({
        "path": path(&file.path),
        "count": (output == GrepOutput::Count).then_some(file.count),
        "lines": (output == GrepOutput::Lines).then(|| file.lines().map(line).collect::<Vec<_>>()),
    }))
}

fn line(line: Line<'_>) -> Value {
    without_nulls(json!({
        "number": line.number,
        "text": line.text(),
        "is_match": line.is_match,
        "page": line.page,
        "cut_before": Some(line.cut_before).filter(|&chars| chars > 0),
        "cut_after": Some(line.cut_after).filter(|&chars| chars > 0),
    }))
}

fn with_report(mut data: Value, report: &Report) -> Value {
    let skipped =
        report.skipped.iter().map(|(reason, count)| (reason.as_str().to_owned(), count.into()));
    data["end"] = report.end.as_str().into();
    data["next_offset"] = report.next_offset.into();
    data["skipped"] = skipped.collect::<Map<_, _>>().into();
    data
}

/// JSON cannot hold a name that is not UTF-8. That one is quoted as in the text, so that it can be
/// passed back.
fn path(path: &Path) -> String {
    match path.to_str() {
        Some(text) => text.replace(std::path::MAIN_SEPARATOR, "/"),
        None => crate::text::path(path).into_owned(),
    }
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
    object
}
