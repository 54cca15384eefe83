//! The `read_file` tool.

use fossick_search::{Error, ErrorKind};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::definition::Tool;
use super::schema::choices;
use super::{CallOptions, Data, Progress, ToolResult, Tools};
use crate::read::{TooManyPages, read};
use crate::text::counted;
use crate::{FileContent, FileKind, ReadFile, ReadFormat, Region};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    target_file: String,
    /// First line, from 1; negative counts from the end
    offset: Option<i64>,
    /// Lines, up to 1000
    limit: Option<u64>,
    /// To go on inside a long line
    column: Option<u64>,
    /// PDF pages, slides or sheets, such as 1,4-6
    pages: Option<String>,
    /// For PDF; raw gives a notebook's JSON
    #[serde(default)]
    #[schemars(schema_with = "choices::<ReadFormat>")]
    format: Option<ReadFormat>,
    /// Part of an image: x, y, width, height
    #[serde(default)]
    #[schemars(schema_with = "integers")]
    region: Vec<i64>,
    /// Such as gbk
    encoding: Option<String>,
}

fn integers(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "array", "items": {"type": "integer"}})
}

const DESCRIPTION_WITHOUT_IMAGES: &str = "Read text, or the text of a PDF, a notebook, or a DOCX, \
    PPTX or XLSX file. Images cannot be shown. Use this, not cat, head or tail in a shell. Lines \
    come as N→line, numbered as in grep; a cut answer says how to go on. The last 50 lines: \
    `{\"target_file\":\"app.log\",\"offset\":-50}`.";

impl Tool for Arguments {
    const NAME: &'static str = "read_file";
    const TITLE: &'static str = "Read";
    const DESCRIPTION: &'static str = "Read text, an image, a PDF, a notebook, or a DOCX, PPTX or \
        XLSX file. Use this, not cat, head or tail in a shell. Lines come as N→line, numbered as in \
        grep; a cut answer says how to go on. The last 50 lines: \
        `{\"target_file\":\"app.log\",\"offset\":-50}`. PDF pages come as images (over 10, give \
        pages; 20 at most), or as text with format text or an offset.";
    const ALIASES: &'static [(&'static str, &'static str)] =
        &[("file_path", "target_file"), ("filePath", "target_file"), ("path", "target_file")];

    fn adapt(tools: &Tools, description: &mut String, schema: &mut Value) {
        if tools.budget().allows_images() {
            return;
        }
        *description = DESCRIPTION_WITHOUT_IMAGES.into();
        if let Some(properties) = schema["properties"].as_object_mut() {
            properties.shift_remove("region");
            properties["format"]["description"] = "raw gives a notebook's JSON".into();
            properties["format"]["enum"] = json!(["text", "raw"]);
        }
    }

    fn run(self, tools: &Tools, options: &CallOptions) -> Result<ToolResult, Error> {
        // A model that gave `offset` or `limit` and no format will accept text, so a PDF with too
        // many pages for images is not an error.
        let accepts_text = self.format.is_none() && (self.offset.is_some() || self.limit.is_some());
        let too_many_pages =
            if accepts_text { TooManyPages::GiveText } else { TooManyPages::Refuse };
        let request = self.into_request(tools, options)?;
        let on_text = |text: &str| options.report_progress(Progress::Text(text));
        let mut content = read(&tools.engine, &request, too_many_pages, on_text)?;

        let summary = summary(&content);
        let text = std::mem::take(&mut content.text);
        let images = std::mem::take(&mut content.images);
        Ok(ToolResult { images, ..ToolResult::new(text, summary, Data::Read(content)) })
    }
}

impl Arguments {
    fn into_request(self, tools: &Tools, options: &CallOptions) -> Result<ReadFile, Error> {
        let defaults = ReadFile::new(self.target_file);
        // Models that fill in every argument write the defaults, which do not ask for lines.
        let asks_for_lines = match (self.offset, self.limit) {
            (None | Some(0 | 1), None | Some(0)) => false,
            (Some(0 | 1), Some(limit)) => limit != defaults.limit,
            _ => true,
        };
        // Models write 0 for "from the start" and for "no limit".
        let mut request = ReadFile {
            offset: self.offset.filter(|&offset| offset != 0).unwrap_or(defaults.offset),
            limit: self.limit.filter(|&limit| limit != 0).unwrap_or(defaults.limit),
            column: self.column.filter(|&column| column != 0).unwrap_or(defaults.column),
            pages: self.pages,
            region: region(&self.region)?,
            encoding: self.encoding,
            budget: tools.budget(),
            timeout: options.timeout,
            cancel: options.cancel.clone(),
            ..defaults
        };
        if let Some(format) = self.format {
            request.set_format(format);
        } else if asks_for_lines {
            request.set_format(ReadFormat::Text);
        }
        Ok(request)
    }
}

fn summary(content: &FileContent) -> String {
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
