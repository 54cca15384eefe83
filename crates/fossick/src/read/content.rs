//! What was read.

use std::sync::Arc;

use fossick_read::{Kind, Section};
use fossick_search::End;

/// What was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileContent {
    /// The kind of file, by its first bytes.
    pub kind: Kind,
    /// For a model: `N→line` for each line, then any notes, in square brackets.
    pub text: String,
    /// For code: the same lines, with no numbers, escapes or notes in their text.
    pub lines: Vec<FileLine>,
    /// The image, the rendered pages, or a notebook's plots.
    pub images: Vec<Image>,
    /// How the read ended. After a timeout or a cancellation, whole lines and pages are kept.
    pub end: End,
    /// How many lines are shown.
    pub lines_read: usize,
    /// How many PDF pages are shown.
    pub pages_read: usize,
    /// The `offset` to go on from, if there are more lines.
    pub next_offset: Option<u64>,
    /// The `column` to go on from, if a very long line or page was cut.
    pub next_column: Option<u64>,
    /// The `pages` to go on with, if the answer was full before the last that was asked for.
    pub next_pages: Option<String>,
    /// How many lines there are, unless counting them would have meant reading much further.
    pub total_lines: Option<u64>,
    /// How many PDF pages, slides or sheets there are.
    pub total_pages: Option<usize>,
}

/// A line of a file, or of a document's text form.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileLine {
    /// Its number in the whole file, from 1. `None` if the pages before it were not read.
    pub number: Option<u64>,
    /// Its text, with no line end. Long base64 data is folded, unless the read was `raw`.
    pub text: String,
    /// The page, slide, sheet or cell that it is in. A section's first line is its heading.
    pub section: Option<Arc<Section>>,
}

/// An image that models accept.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: String,
    /// The encoded image, in base64.
    pub data: String,
}
