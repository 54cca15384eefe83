//! What to read.

use std::path::PathBuf;
use std::time::Duration;

use fossick_read::Region;
use fossick_search::{CancelToken, Error, ErrorKind, form};
use serde::{Deserialize, Serialize};

use crate::Budget;

/// The default budget of a read, with room for the images of many pages.
const DEFAULT_CHARS: usize = 50_000;
const DEFAULT_BYTES: usize = 8_000_000;

/// The most lines in one answer, to spare a model's context.
pub(crate) const MAX_LINES: u64 = 1000;

/// Whether PDF pages come as images or as text. A budget that allows no images always gives
/// text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PdfFormat {
    /// Images, unless `offset` is not 1, `limit` is under 1,000, or the read is `raw`.
    Auto,
    /// Render each page.
    Image,
    /// Extract each page's text, in reading order.
    Text,
}

/// The `format` argument of the `read_file` tool and of the packages. It stands for two fields of
/// [`ReadFile`]: see [`ReadFile::set_format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadFormat {
    /// PDF pages as images.
    Image,
    /// PDF pages as text.
    Text,
    /// A notebook as its JSON, base64 data in full, and control characters unescaped.
    Raw,
}

/// Which file to read, and which part. A field that does not apply to that kind of file has no
/// effect.
///
/// With serde, any field but `path` may be left out, `region` is `[x, y, width, height]`, `timeout`
/// is in seconds, and there is no `cancel`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default = "defaults", deny_unknown_fields)]
pub struct ReadFile {
    /// A file or a directory, relative to the root or absolute.
    #[serde(with = "form::path")]
    pub path: PathBuf,
    /// The first line, from 1. A negative one counts from the end.
    pub offset: i64,
    /// How many lines. The default, and the most, is 1,000.
    pub limit: u64,
    /// The first character of the first line, or of the first PDF page's text, from 1.
    pub column: u64,
    /// Gives the file's definitions, or a document's headings or sections, in place of its lines.
    /// They start at the line `offset`, and `limit` counts them.
    pub outline: bool,
    /// Gives the lines of the definitions with this bare or qualified name, or of the one that holds
    /// this line number. Commas separate several. With `outline`, gives what they hold.
    pub symbol: Option<String>,
    /// If the answer is cut short of what `limit` asks for, or at 1,000 lines, it ends with a short
    /// outline of the rest. The tool sets this.
    pub outline_rest: bool,
    /// PDF pages, slides or sheets, such as `3`, `1-5`, `10-` or `1,4-6`. A sheet may be given by
    /// its name. Default: all.
    pub pages: Option<String>,
    /// Whether PDF pages come as images or as text.
    pub format: PdfFormat,
    /// Gives a notebook as its JSON, long base64 data in full, and control characters unescaped.
    pub raw: bool,
    /// The part of an image to give. Default: all of it.
    #[serde(with = "optional_region")]
    pub region: Option<Region>,
    /// A WHATWG label such as `gbk`, for text with no BOM. Default: UTF-8.
    pub encoding: Option<String>,
    /// A directory's listing only counts what `.cursorignore` and its like hide. The tool sets this.
    pub skip_agent_ignored: bool,
    /// The most that the answer holds. No host stands between a read and its caller, so the default
    /// is larger than the tools': 50,000 characters and 8,000,000 bytes.
    pub budget: Budget,
    /// Replaces the engine's timeout.
    #[serde(with = "form::optional_seconds")]
    pub timeout: Option<Duration>,
    /// Lets another thread end the call.
    #[serde(skip)]
    pub cancel: Option<CancelToken>,
}

/// Where serde finds the fields that are not given.
fn defaults() -> ReadFile {
    ReadFile::new("")
}

impl ReadFile {
    /// A read of the start of `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            offset: 1,
            limit: MAX_LINES,
            column: 1,
            outline: false,
            symbol: None,
            outline_rest: false,
            pages: None,
            format: PdfFormat::Auto,
            raw: false,
            region: None,
            encoding: None,
            skip_agent_ignored: false,
            budget: Budget { chars: DEFAULT_CHARS, bytes: DEFAULT_BYTES, ..Budget::default() },
            timeout: None,
            cancel: None,
        }
    }

    /// Sets the fields `format` and `raw`.
    pub fn set_format(&mut self, format: ReadFormat) {
        self.raw = format == ReadFormat::Raw;
        self.format = match format {
            ReadFormat::Image => PdfFormat::Image,
            ReadFormat::Text => PdfFormat::Text,
            ReadFormat::Raw => PdfFormat::Auto,
        };
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let problem = if self.offset == 0 {
            "offset counts from 1, or from -1 for the last line"
        } else if self.limit == 0 {
            "limit must be at least 1"
        } else if self.column == 0 {
            "column counts from 1"
        } else if self.symbol.as_ref().is_some_and(|it| it.replace(',', "").trim().is_empty()) {
            "symbol must be a name or a line number"
        } else if self.region.is_some_and(|region| region.width == 0 || region.height == 0) {
            "region is x, y, width and height, and the last two must be at least 1"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::InvalidArgument, problem))
    }

    /// Whether a PDF's pages are to be rendered.
    pub(super) fn renders_pages(&self) -> bool {
        let wants_images = match self.format {
            PdfFormat::Auto => !self.names_lines() && !self.raw,
            PdfFormat::Image => true,
            PdfFormat::Text => false,
        };
        wants_images && self.budget.allows_images() && !self.asks_for_definitions()
    }

    /// Whether the read starts at the very start of the text.
    pub(super) fn is_first_answer(&self) -> bool {
        self.offset == 1 && self.column == 1
    }

    /// Whether the request asks for particular lines.
    pub(super) fn names_lines(&self) -> bool {
        self.offset != 1 || self.has_limit()
    }

    /// Whether the request asks for fewer lines than an answer may hold.
    pub(super) fn has_limit(&self) -> bool {
        self.limit < MAX_LINES
    }

    pub(super) fn asks_for_definitions(&self) -> bool {
        self.outline || self.symbol.is_some()
    }

    /// The line that `offset` stands for, among `total` lines.
    pub(super) fn first_line(&self, total: u64) -> u64 {
        let distance = self.offset.unsigned_abs();
        if self.offset < 0 { total.saturating_sub(distance) + 1 } else { distance }
    }
}

mod optional_region {
    use fossick_read::Region;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(
        region: &Option<Region>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        region.map(|Region { x, y, width, height }| [x, y, width, height]).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Region>, D::Error> {
        Ok(Option::<[u32; 4]>::deserialize(deserializer)?.map(Region::from))
    }
}
