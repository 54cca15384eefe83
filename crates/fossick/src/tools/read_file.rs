//! The `read_file` tool.

use fossick_search::{Error, ErrorKind};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::definition::Tool;
use super::{CallOptions, Data, Progress, ToolResult, Tools};
use crate::read::{TooManyPages, read};
use crate::text::counted;
use crate::{FileKind, PdfFormat, ReadFile, Region};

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
    format: Option<Format>,
    /// Part of an image: x, y, width, height
    #[serde(default)]
    #[schemars(schema_with = "integers")]
    region: Vec<i64>,
    /// Such as gbk
    encoding: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Image,
    Text,
    Raw,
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
        let start = ReadFile::new(self.target_file);
        // A model that fills in every argument does not ask for lines by the defaults.
        let has_default_lines = match (self.offset, self.limit) {
            (None | Some(0 | 1), None | Some(0)) => true,
            (Some(0 | 1), Some(limit)) => limit == start.limit,
            _ => false,
        };
        let too_many_pages =
            if self.format.is_none() && (self.offset.is_some() || self.limit.is_some()) {
                TooManyPages::GiveText
            } else {
                TooManyPages::Refuse
            };
        // Models that count from 0 mean the start by it, and "no limit" by a limit of 0.
        let request = ReadFile {
            offset: self.offset.filter(|&it| it != 0).unwrap_or(start.offset),
            limit: self.limit.filter(|&it| it != 0).unwrap_or(start.limit),
            column: self.column.filter(|&it| it != 0).unwrap_or(start.column),
            pages: self.pages,
            format: match self.format {
                Some(Format::Image) => PdfFormat::Image,
                Some(Format::Text) => PdfFormat::Text,
                None if !has_default_lines => PdfFormat::Text,
                Some(Format::Raw) | None => PdfFormat::Auto,
            },
            raw: self.format == Some(Format::Raw),
            region: region(&self.region)?,
            encoding: self.encoding,
            budget: tools.budget(),
            timeout: options.timeout,
            cancel: options.cancel.clone(),
            ..start
        };
        let mut content = read(&tools.engine, &request, too_many_pages, |text| {
            options.tell(Progress::Text(text))
        })?;
        let summary = match content.kind {
            FileKind::Image if content.images.is_empty() => "Image not shown".to_owned(),
            FileKind::Image => "Read an image".to_owned(),
            FileKind::Binary => "Binary file".to_owned(),
            FileKind::Pdf => format!("Read {}", counted(content.pages_read, "page")),
            _ => format!("Read {}", counted(content.lines_read, "line")),
        };
        let (text, images) =
            (std::mem::take(&mut content.text), std::mem::take(&mut content.images));
        Ok(ToolResult { images, ..ToolResult::new(text, summary, Data::Read(content)) })
    }
}

fn region(numbers: &[i64]) -> Result<Option<Region>, Error> {
    // Models that must fill in every argument give none by zeros, or by an empty list.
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
