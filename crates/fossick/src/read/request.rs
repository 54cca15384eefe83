//! What to read.

use std::path::PathBuf;
use std::time::Duration;

use fossick_read::Region;
use fossick_search::{CancelToken, Error, ErrorKind};

use crate::Budget;

/// The most lines in one answer, to spare a model's context.
pub(crate) const MAX_LINES: u64 = 1000;

/// What to make of PDF pages. A budget that allows no images always gives text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PdfFormat {
    /// Images, unless `offset` is not 1, `limit` is under 1,000, or the read is `raw`.
    Auto,
    /// Render each page.
    Image,
    /// Extract each page's text, in reading order.
    Text,
}

/// Which file to read, and which part. A field that does not apply to its kind has no effect.
#[derive(Clone, Debug)]
pub struct ReadFile {
    /// Relative to the root, or absolute.
    pub path: PathBuf,
    /// The first line, from 1. A negative one counts from the end.
    pub offset: i64,
    /// How many lines. The default, and the most, is 1,000.
    pub limit: u64,
    /// The first character of the first line, or of the first PDF page's text, from 1.
    pub column: u64,
    /// PDF pages, slides or sheets, such as `3`, `1-5`, `10-` or `1,4-6`. Default: all.
    pub pages: Option<String>,
    /// What to make of PDF pages.
    pub format: PdfFormat,
    /// Gives a notebook as its JSON, and folds no base64 data.
    pub raw: bool,
    /// The part of an image to give. Default: all of it.
    pub region: Option<Region>,
    /// A WHATWG label such as `gbk`, for text with no BOM. Default: UTF-8.
    pub encoding: Option<String>,
    /// The most that the answer holds.
    pub budget: Budget,
    /// Replaces the engine's timeout.
    pub timeout: Option<Duration>,
    /// Lets another thread end the call.
    pub cancel: Option<CancelToken>,
}

impl ReadFile {
    /// A read of the start of `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            offset: 1,
            limit: MAX_LINES,
            column: 1,
            pages: None,
            format: PdfFormat::Auto,
            raw: false,
            region: None,
            encoding: None,
            budget: Budget::default(),
            timeout: None,
            cancel: None,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let problem = if self.offset == 0 {
            "offset counts from 1, or from -1 for the last line"
        } else if self.limit == 0 {
            "limit must be at least 1"
        } else if self.column == 0 {
            "column counts from 1"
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
        wants_images && self.budget.allows_images()
    }

    pub(super) fn is_first_answer(&self) -> bool {
        self.offset == 1 && self.column == 1
    }

    pub(super) fn names_lines(&self) -> bool {
        self.offset != 1 || self.limit < MAX_LINES
    }
}
