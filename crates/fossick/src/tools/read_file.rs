//! The `read_file` tool.

use fossick_search::Error;
use schemars::JsonSchema;
use serde::Deserialize;

use super::definition::Tool;
use super::{CallOptions, Data, Progress, ToolResult, Tools};
use crate::text::counted;
use crate::{FileKind, PdfFormat, ReadFile, read_file_streaming};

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
    /// PDF pages or slides, such as 1,4-6; 20 at most
    pages: Option<String>,
    /// For PDF
    format: Option<Format>,
    /// Such as gbk
    encoding: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Image,
    Text,
}

impl Tool for Arguments {
    const NAME: &'static str = "read_file";
    const TITLE: &'static str = "Read";
    const DESCRIPTION: &'static str = "Read text, an image, a PDF, a notebook, or a DOCX, PPTX or \
        XLSX file. Use this, not cat, head or tail in a shell. Lines come as N→line, numbered as in \
        grep; a cut answer says how to go on. The last 50 lines: \
        `{\"target_file\":\"app.log\",\"offset\":-50}`. PDF pages come as images unless format is \
        text; over 10 pages, give pages.";
    const ALIASES: &'static [(&'static str, &'static str)] =
        &[("file_path", "target_file"), ("filePath", "target_file"), ("path", "target_file")];

    fn run(self, tools: &Tools, options: &CallOptions) -> Result<ToolResult, Error> {
        let start = ReadFile::new(self.target_file);
        // Models that count from 0 mean the start by it, and "no limit" by a limit of 0.
        let request = ReadFile {
            offset: self.offset.filter(|&it| it != 0).unwrap_or(start.offset),
            limit: self.limit.filter(|&it| it != 0).unwrap_or(start.limit),
            column: self.column.filter(|&it| it != 0).unwrap_or(start.column),
            pages: self.pages,
            format: if matches!(self.format, Some(Format::Text)) {
                PdfFormat::Text
            } else {
                PdfFormat::Image
            },
            encoding: self.encoding,
            timeout: options.timeout,
            cancel: options.cancel.clone(),
            ..start
        };
        let mut content = read_file_streaming(&tools.engine, &request, |text| {
            options.tell(Progress::Text(text))
        })?;
        let summary = match content.kind {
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
