//! What to read.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fossick_read::Region;
use fossick_search::{CancelToken, Error, ErrorKind, form};
use serde::{Deserialize, Serialize};

use crate::Budget;

/// The characters in a typed read's default budget.
const DEFAULT_CHARS: usize = 50_000;
/// The bytes in a typed read's default budget: room for the images of many pages.
const DEFAULT_BYTES: usize = 8_000_000;

/// How many lines a read gives unless it asks for another number. The tool never gives more, to spare
/// a model's context.
pub(crate) const DEFAULT_LINES: u64 = 1000;

/// Which form of a file to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadFormat {
    /// PDF pages as images, unless the budget allows none.
    Image,
    /// PDF pages as text.
    Text,
    /// A file's own characters: a notebook as its JSON, with no escapes and no folds.
    Raw,
}

/// Which file to read, and which part. A field that does not apply to that kind of file has no
/// effect.
///
/// With serde, any field but `path` may be left out, `region` is `[x, y, width, height]`, `timeout`
/// is in seconds, and there is no `bytes` or `cancel`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default = "defaults", deny_unknown_fields)]
pub struct ReadFile {
    /// A file or a directory, relative to the root or absolute.
    #[serde(with = "form::path")]
    pub path: PathBuf,
    /// The content of a file that is in memory, to read in place of any on disk. `path` is then only its name.
    #[serde(skip)]
    pub bytes: Option<Arc<[u8]>>,
    /// The first line, from 1. A negative one counts from the end.
    pub offset: i64,
    /// How many lines. Default: 1,000. For many more, raise `budget` too.
    pub limit: u64,
    /// The first character of the first line, or of the first PDF page's text, from 1.
    pub column: u64,
    /// Gives the file's definitions, or a document's headings or sections, in place of its lines.
    /// They start at the line `offset`, and `limit` counts them.
    pub outline: bool,
    /// Gives the lines of the definitions with this bare or qualified name, or of the one that holds
    /// this line number. Commas separate several. With `outline`, gives what they hold. For a
    /// directory, gives those definitions from any file below it, and `outline` only lists them.
    pub symbol: Option<String>,
    /// How many levels of a directory to list. Default: 1.
    pub depth: u64,
    /// Closes an answer that is cut with a short outline of the rest, unless it has all the lines of a
    /// `limit` that was set. The tool sets this.
    pub outline_rest: bool,
    /// PDF pages, slides or sheets, such as `3`, `1-5`, `10-` or `1,4-6`. A sheet may be given by
    /// its name. Default: all.
    pub pages: Option<String>,
    /// Which form of the file to read. With `None`, PDF pages come as images, unless `offset` is not 1
    /// or `limit` is under 1,000.
    pub format: Option<ReadFormat>,
    /// Replaces the long base64 data of a data URI with a short mark. The tool sets this.
    pub fold_base64: bool,
    /// The part of an image to give. Default: all of it.
    #[serde(with = "optional_region")]
    pub region: Option<Region>,
    /// A WHATWG label such as `gbk`, for text with no BOM. Default: UTF-8.
    pub encoding: Option<String>,
    /// Below a directory, only counts what `.cursorignore` and its like hide. The tool sets this.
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

/// The request from which serde takes the fields that are not given.
fn defaults() -> ReadFile {
    ReadFile::new("")
}

impl ReadFile {
    /// A read of the start of `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            bytes: None,
            offset: 1,
            limit: DEFAULT_LINES,
            column: 1,
            outline: false,
            symbol: None,
            depth: 1,
            outline_rest: false,
            pages: None,
            format: None,
            fold_base64: false,
            region: None,
            encoding: None,
            skip_agent_ignored: false,
            budget: Budget { chars: DEFAULT_CHARS, bytes: DEFAULT_BYTES, ..Budget::default() },
            timeout: None,
            cancel: None,
        }
    }

    /// Refuses values that make no sense for any file.
    pub(super) fn check(&self) -> Result<(), Error> {
        let problem = if self.offset == 0 {
            "offset counts from 1, or from -1 for the last line"
        } else if self.limit == 0 {
            "limit must be at least 1"
        } else if self.depth == 0 {
            "depth must be at least 1"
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
            None => self.offset == 1 && self.limit >= DEFAULT_LINES,
            Some(format) => format == ReadFormat::Image,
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

    /// Whether the limit is other than the default, and so says how many lines the caller wants.
    pub(super) fn has_limit(&self) -> bool {
        self.limit != DEFAULT_LINES
    }

    /// The limit, as a length of a list.
    pub(super) fn max_lines(&self) -> usize {
        usize::try_from(self.limit).unwrap_or(usize::MAX)
    }

    pub(super) fn is_raw(&self) -> bool {
        self.format == Some(ReadFormat::Raw)
    }

    /// Whether long base64 data is to be folded.
    pub(super) fn folds(&self) -> bool {
        self.fold_base64 && !self.is_raw()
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
