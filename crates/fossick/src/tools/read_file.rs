//! The `read_file` tool.

use fossick_search::{Error, ErrorKind};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{OneOrList, Strings};
use super::definition::Tool;
use super::line_range::LineRange;
use super::paths::{Place, split_place};
use super::schema::choices;
use super::{Call, Data, Progress, ToolResult, Tools};
use crate::read::{DEFAULT_LINES, TooManyPages, read};
use crate::text::counted;
use crate::{FileContent, FileKind, ReadFile, ReadFormat, Region};

// What a model may pass. It reads each description on every turn, so they are as short as can be.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    target_file: String,
    #[schemars(description = "List the definitions, headings or sheets, with their lines")]
    #[serde(default)]
    outline: bool,
    #[schemars(
        description = "Read only this definition: a name, Type.name, or a line number in it. Commas separate several"
    )]
    #[schemars(with = "Option<String>", extend("or" = Strings::json_schema(&mut SchemaGenerator::default())))]
    symbol: Option<Strings>,
    #[schemars(description = "Levels of a directory to list")]
    depth: Option<u64>,
    #[schemars(description = "First line, from 1; negative counts from the end")]
    #[schemars(with = "Option<i64>", extend("or" = {"type": "array"}))]
    offset: Option<OneOrList<i64>>,
    #[schemars(description = "Lines, up to 1000")]
    limit: Option<u64>,
    #[schemars(description = "To go on inside a long line")]
    column: Option<u64>,
    #[schemars(description = "PDF pages, slides or sheets, such as 1,4-6")]
    pages: Option<String>,
    #[schemars(description = "For PDF; raw gives a notebook's JSON")]
    #[serde(default)]
    #[schemars(schema_with = "choices::<ReadFormat>")]
    format: Option<ReadFormat>,
    #[schemars(description = "Part of an image: x, y, width, height")]
    #[serde(default)]
    #[schemars(schema_with = "integers")]
    region: Vec<i64>,
    #[schemars(description = "Such as gbk")]
    encoding: Option<String>,
    #[serde(default)]
    #[schemars(schema_with = "integers")]
    view_range: Vec<i64>,
    start_line: Option<i64>,
    end_line: Option<i64>,
}

/// The arguments that other agents' read tools have. They are accepted, but are not worth their
/// tokens in the definition.
const UNLISTED: [&str; 3] = ["view_range", "start_line", "end_line"];

fn integers(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "array", "items": {"type": "integer"}})
}

const FORMATS: &str =
    "Read text, an image, a PDF, a notebook, or a DOCX, PPTX or XLSX file, or list a directory.";
const FORMATS_WITHOUT_IMAGES: &str = "Read text, or the text of a PDF, a notebook, or a DOCX, PPTX \
    or XLSX file, or list a directory. Images cannot be shown.";
const PDF_IMAGES: &str = "PDF pages come as images (over 10, give pages; 20 at most), or as text \
    with format text or an offset.";

impl Tool for Arguments {
    const NAME: &'static str = "read_file";
    const TITLE: &'static str = "Read";
    /// The description, without the list of formats that [`adapt`](Self::adapt) puts before it.
    const DESCRIPTION: &'static str = "Use this, not cat, head, tail or ls in a shell. \
        Lines come as N→line, numbered as in grep; a cut answer says how to go on. \
        Rather than all of a long file, read its outline, or just the definitions that you need. \
        Given a directory, symbol finds them in any file, with no grep first: \
        `{\"target_file\":\".\",\"symbol\":\"start,App.stop,MAX_SIZE\"}`. With both outline and symbol, \
        a function of hundreds of lines shrinks to its steps. The last 50 lines: \
        `{\"target_file\":\"app.log\",\"offset\":-50}`.";
    const ALIASES: &'static [(&'static str, &'static str)] = &[
        ("file_path", "target_file"),
        ("filePath", "target_file"),
        ("path", "target_file"),
        ("absolute_path", "target_file"),
        ("startLine", "start_line"),
        ("endLine", "end_line"),
    ];

    fn adapt(tools: &Tools, description: &mut String, schema: &mut Value) {
        let Some(properties) = schema["properties"].as_object_mut() else { return };
        properties.retain(|name, _| !UNLISTED.contains(&name.as_str()));
        for property in properties.values_mut().filter_map(Value::as_object_mut) {
            property.shift_remove("or");
        }
        if tools.budget().allows_images() {
            *description = format!("{FORMATS} {description} {PDF_IMAGES}");
        } else {
            *description = format!("{FORMATS_WITHOUT_IMAGES} {description}");
            properties.shift_remove("region");
            properties["format"]["description"] = "raw gives a notebook's JSON".into();
            properties["format"]["enum"] = json!(["text", "raw"]);
        }
    }

    fn run(self, call: &Call<'_>) -> Result<ToolResult, Error> {
        // A model that gave `offset` or `limit` and no format will accept text, so a PDF with too
        // many pages for images is not an error.
        let accepts_text = self.format.is_none() && (self.offset.is_some() || self.limit.is_some());
        let too_many_pages =
            if accepts_text { TooManyPages::GiveText } else { TooManyPages::Refuse };
        let request = self.into_request(call)?;
        let mut on_text = |text: &str| call.report_progress(Progress::Text(text));
        let mut content = read(&call.tools.engine, &request, too_many_pages, &mut on_text)?;

        let summary = summary(&content);
        let text = std::mem::take(&mut content.text);
        let images = std::mem::take(&mut content.images);
        Ok(ToolResult { images, ..ToolResult::new(text, summary, Data::Read(content)) })
    }

    fn check_paths(self, call: &Call<'_>) -> Result<(), Error> {
        call.tools.engine.look_up(&self.into_request(call)?.path, &call.token).map(drop)
    }
}

impl Arguments {
    fn into_request(self, call: &Call<'_>) -> Result<ReadFile, Error> {
        let (path, place) = split_place(&self.target_file, call)?;
        let mut symbols = self.symbol.map(OneOrList::into_list).unwrap_or_default();
        let mut lines = LineRange::default();
        match place {
            Some(Place::Lines { first, last }) => lines.add(Some(first), last)?,
            Some(Place::Symbol(name)) => symbols.push(name.to_owned()),
            None => {}
        }
        lines.add_pair("view_range", &self.view_range)?;
        lines.add(self.start_line, self.end_line)?;
        // Models that fill in every argument write an offset of 1, and 0 for "no limit".
        let offset = self.offset.map(OneOrList::into_list).unwrap_or_default();
        if offset != [1] {
            lines.add_pair("offset", &offset)?;
        }
        let count = lines.count()?;
        if count.is_some() && (self.outline || !symbols.is_empty()) {
            let message =
                "outline and symbol take no last line; leave it out, or read just the lines";
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let limit = self.limit.filter(|&limit| limit != 0).into_iter().chain(count).min();

        let defaults = ReadFile::new(path);
        let asks_for_lines = match (lines.first, limit) {
            (None, None) => false,
            // Those models also write the default limit.
            (None, Some(limit)) => offset.is_empty() || limit != defaults.limit,
            (Some(_), _) => true,
        };
        let default_format = if asks_for_lines { Some(ReadFormat::Text) } else { None };
        Ok(ReadFile {
            offset: lines.first.unwrap_or(defaults.offset),
            limit: limit.unwrap_or(DEFAULT_LINES).min(DEFAULT_LINES),
            outline: self.outline,
            symbol: if symbols.is_empty() { None } else { Some(symbols.join(",")) },
            depth: self.depth.filter(|&depth| depth != 0).unwrap_or(defaults.depth),
            outline_rest: true,
            format: self.format.or(default_format),
            fold_base64: true,
            skip_agent_ignored: true,
            column: self.column.filter(|&column| column != 0).unwrap_or(defaults.column),
            pages: self.pages,
            region: region(&self.region)?,
            encoding: self.encoding,
            budget: call.tools.budget(),
            cancel: Some(call.token.clone()),
            ..defaults
        })
    }
}

fn summary(content: &FileContent) -> String {
    if let Some(entries) = &content.entries {
        return format!("Listed {}", counted(entries.len(), "path"));
    }
    if let Some(outline) = content.outline.as_ref().filter(|_| content.lines.is_empty()) {
        return format!("Outlined {}", counted(outline.len(), "definition"));
    }
    match content.kind {
        FileKind::Image if content.images.is_empty() => "Image not shown".to_owned(),
        FileKind::Image => "Read an image".to_owned(),
        FileKind::Binary => "Binary file".to_owned(),
        FileKind::Pdf => format!("Read {}", counted(content.pages_read, "page")),
        _ => format!("Read {}", counted(content.lines_read, "line")),
    }
}

fn region(numbers: &[i64]) -> Result<Option<Region>, Error> {
    // Models that fill in every argument write zeros, or an empty list, for "no region".
    if numbers.iter().all(|&number| number == 0) {
        return Ok(None);
    }
    let pixels: Option<Vec<u32>> = numbers.iter().map(|&it| it.try_into().ok()).collect();
    match pixels.as_deref() {
        Some(&[x, y, width, height]) => Ok(Some(Region { x, y, width, height })),
        _ => Err(Error::new(
            ErrorKind::InvalidArgument,
            "`region` must be four numbers of pixels, none negative: x, y, width and height",
        )),
    }
}
