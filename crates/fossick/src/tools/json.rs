//! The JSON form of a result's data. `docs/tools.md` gives its fields.
//!
//! Some hosts show this data to the model, so it has only some of the fields of the engine's own
//! serde forms, and leaves out those that are empty. It is written as maps, not structs, so that
//! the Node and Python packages pass it on unchanged.

use std::borrow::Cow;
use std::path::Path;
use std::time::SystemTime;

use fossick_search::{Definition, FileMatches, GlobEntry, GrepOutput, Line, Report, form};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Data;
use crate::{FileContent, FileInfo, LineEnding, ToolSearch};

impl Data {
    /// The JSON form. With `is_full`, a read also has its plain lines, and listed files their sizes and times.
    pub fn to_form(&self, is_full: bool) -> impl Serialize {
        DataForm { data: self, is_full }
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_form(false).serialize(serializer)
    }
}

struct DataForm<'a> {
    data: &'a Data,
    is_full: bool,
}

impl Serialize for DataForm<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.data {
            Data::Grep { output, files, report } => {
                let files: Vec<_> = files.iter().map(|file| FileData(file, *output)).collect();
                map.serialize_entry("files", &files)?;
                map.serialize_entry("searched", &report.searched)?;
                write_report(&mut map, report)?;
            }
            Data::Glob(found) => {
                let files: Vec<_> =
                    found.files.iter().map(|file| EntryData(file, self.is_full)).collect();
                map.serialize_entry("files", &files)?;
                let directories = found.report.directories.iter().map(|(it, _)| path(it));
                map.serialize_entry("directories", &directories.collect::<Vec<_>>())?;
                map.serialize_entry("total", &found.total)?;
                write_report(&mut map, &found.report)?;
            }
            Data::Read(content) => write_content(&mut map, content, self.is_full)?,
            Data::Tools(found) => write_tools(&mut map, found)?,
            Data::Error(error) => map.serialize_entry("error", &error.kind())?,
            Data::Other => {}
        }
        map.end()
    }
}

fn write_report<M: SerializeMap>(map: &mut M, report: &Report) -> Result<(), M::Error> {
    map.serialize_entry("end", &report.end)?;
    write_if_some(map, "next_offset", &report.next_offset)?;
    map.serialize_entry("skipped", &report.skipped)
}

fn write_content<M: SerializeMap>(
    map: &mut M,
    content: &FileContent,
    is_full: bool,
) -> Result<(), M::Error> {
    map.serialize_entry("kind", content.kind.as_str())?;
    map.serialize_entry("end", &content.end)?;
    write_if_some(map, "file", &content.file.as_ref().map(file_data))?;
    write_if_some(map, "first_line", &content.first_line)?;
    write_if_some(map, "last_line", &content.last_line)?;
    write_if_some(map, "next_offset", &content.next_offset)?;
    write_if_some(map, "next_column", &content.next_column)?;
    write_if_some(map, "next_pages", &content.next_pages)?;
    write_if_some(map, "total_lines", &content.total_lines)?;
    write_if_some(map, "total_pages", &content.total_pages)?;
    if let Some(outline) = &content.outline {
        let entries = outline.iter().map(|it| {
            let mut entry = json!({
                "name": it.name, "kind": it.kind, "line": it.line, "start": it.start, "end": it.end,
            });
            if let Some(file) = &it.path {
                entry["path"] = path(file).into();
            }
            entry
        });
        map.serialize_entry("outline", &entries.collect::<Value>())?;
    }
    if let Some(entries) = &content.entries {
        let entries = entries.iter().map(|it| {
            let mut entry =
                json!({"name": path(&it.name), "is_dir": it.is_dir, "ignored": it.ignored});
            if is_full {
                (entry["size"], entry["modified"]) = (it.size.into(), seconds(it.modified));
            }
            entry
        });
        map.serialize_entry("entries", &entries.collect::<Value>())?;
    } else if is_full {
        let is_mixed =
            content.file.as_ref().is_some_and(|it| it.line_ending == Some(LineEnding::Mixed));
        let lines = content.lines.iter().map(|it| {
            let mut line = json!({"number": it.number, "text": it.text});
            if let Some(file) = &it.path {
                line["path"] = path(file).into();
            }
            if it.is_folded {
                line["folded"] = true.into();
            }
            if is_mixed {
                line["line_end"] = it.line_end.into();
            }
            line
        });
        map.serialize_entry("lines", &lines.collect::<Value>())?;
    }
    Ok(())
}

fn file_data(file: &FileInfo) -> Value {
    let mut data = json!(file);
    data["path"] = path(&file.path).into();
    if let Value::Object(fields) = &mut data {
        fields.retain(|_, value| !value.is_null());
    }
    data
}

fn seconds(time: Option<SystemTime>) -> Value {
    form::unix_seconds(&time, serde_json::value::Serializer).unwrap_or_default()
}

fn write_tools<M: SerializeMap>(map: &mut M, found: &ToolSearch) -> Result<(), M::Error> {
    let hits = found.hits.iter();
    let tools: Value = hits
        .map(|hit| json!({"server": hit.tool.server, "name": hit.tool.name, "score": hit.score}))
        .collect();
    let servers = found.unavailable.iter();
    let unavailable: Value =
        servers.map(|server| json!({"server": server.server, "reason": server.reason})).collect();
    map.serialize_entry("tools", &tools)?;
    map.serialize_entry("total_hidden_tools", &found.total_hidden_tools)?;
    map.serialize_entry("unavailable", &unavailable)
}

fn write_if_some<M: SerializeMap>(
    map: &mut M,
    key: &str,
    value: &Option<impl Serialize>,
) -> Result<(), M::Error> {
    match value {
        Some(value) => map.serialize_entry(key, value),
        None => Ok(()),
    }
}

struct FileData<'a>(&'a FileMatches, GrepOutput);

impl Serialize for FileData<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(file, output) = self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("path", &path(&file.path))?;
        match output {
            GrepOutput::Lines => {
                map.serialize_entry("lines", &file.lines().map(LineData).collect::<Vec<_>>())?;
            }
            GrepOutput::Count => map.serialize_entry("count", &file.count)?,
            GrepOutput::Files => {}
        }
        map.end()
    }
}

struct LineData<'a>(Line<'a>);

impl Serialize for LineData<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line = &self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("number", &line.number)?;
        map.serialize_entry("text", &line.text())?;
        map.serialize_entry("is_match", &line.is_match)?;
        write_if_some(&mut map, "within", &line.within.map(DefinitionData))?;
        write_if_some(&mut map, "page", &line.page)?;
        if line.cut_before > 0 {
            map.serialize_entry("cut_before", &line.cut_before)?;
        }
        if line.cut_after > 0 {
            map.serialize_entry("cut_after", &line.cut_after)?;
        }
        map.end()
    }
}

struct DefinitionData<'a>(&'a Definition);

impl Serialize for DefinitionData<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Definition { name, kind, line, start, end, .. } = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", name)?;
        map.serialize_entry("kind", kind.as_str())?;
        map.serialize_entry("line", line)?;
        map.serialize_entry("start", start)?;
        map.serialize_entry("end", end)?;
        map.end()
    }
}

/// A glob's file, and whether to give its size and time.
struct EntryData<'a>(&'a GlobEntry, bool);

impl Serialize for EntryData<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("path", &path(&self.0.path))?;
        map.serialize_entry("ignored", &self.0.ignored)?;
        if self.1 {
            map.serialize_entry("size", &self.0.size)?;
            map.serialize_entry("modified", &seconds(self.0.modified))?;
        }
        map.end()
    }
}

/// A path as a result's JSON has it, with `/` as its separator. One that is not UTF-8 is quoted as
/// in the answer's text, so that a model can pass it back.
fn path(path: &Path) -> Cow<'_, str> {
    crate::text::path_text(path).unwrap_or_else(|| crate::text::path(path))
}
