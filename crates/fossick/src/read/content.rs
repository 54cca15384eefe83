//! What was read.

use std::path::Path;
use std::sync::Arc;

use fossick_read::{Kind, Section};
use fossick_search::{DirectoryEntry, End, form};
use serde::{Deserialize, Serialize, Serializer};

use super::{FileInfo, OutlineEntry};

/// The answer to a read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileContent {
    /// A directory, or the kind of file by its first bytes.
    #[serde(serialize_with = "serialize_kind")]
    pub kind: Kind,
    /// The file that was read. A directory has none.
    pub file: Option<FileInfo>,
    /// The number of the first line that is shown, if that has one.
    pub first_line: Option<u64>,
    /// The number of the last line that is shown, if that has one.
    pub last_line: Option<u64>,
    /// For a model: `N→line` for each line, then any notes, in square brackets.
    pub text: String,
    /// For code: the same lines, with no numbers, escapes or notes in their text.
    pub lines: Vec<FileLine>,
    /// With `outline`, the entries that the text shows. With `symbol`, those whose lines it shows,
    /// and for a directory also those that it lists.
    pub outline: Option<Vec<OutlineEntry>>,
    /// For a directory, the entries that the text shows.
    pub entries: Option<Vec<DirectoryEntry>>,
    /// The image, the rendered pages, or a notebook's plots.
    pub images: Vec<Image>,
    /// How the read ended. After a timeout or a cancellation, whole lines and pages are kept.
    pub end: End,
    /// How many lines are shown.
    #[serde(skip)]
    pub lines_read: usize,
    /// How many PDF pages are shown.
    #[serde(skip)]
    pub pages_read: usize,
    /// The `offset` for the next read, if there are more lines.
    pub next_offset: Option<u64>,
    /// The `column` for the next read, if a very long line or page was cut.
    pub next_column: Option<u64>,
    /// The `pages` for the next read, if not all that were asked for fit in the answer.
    pub next_pages: Option<String>,
    /// How many lines there are, unless counting them would have meant reading much further.
    pub total_lines: Option<u64>,
    /// How many PDF pages, slides or sheets there are.
    pub total_pages: Option<usize>,
}

/// A line of a file, or of a document's text form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileLine {
    /// The file that has the line, if a directory was read.
    #[serde(skip_serializing_if = "Option::is_none", with = "form::optional_path")]
    pub path: Option<Arc<Path>>,
    /// The line's number in the whole file, from 1. `None` if the pages before it were not read.
    pub number: Option<u64>,
    /// The line's text, with no line end. With `fold_base64`, a short mark replaces long base64 data.
    pub text: String,
    /// What ends the line: `"\n"` or `"\r\n"`. It is empty for a last line that has no end, and for one that
    /// is cut.
    pub line_end: &'static str,
    /// Whether a mark has replaced base64 data in `text`.
    #[serde(skip)]
    pub is_folded: bool,
    /// The page, slide, sheet or cell that the line is in. A section's first line is its heading.
    #[serde(serialize_with = "serialize_section")]
    pub section: Option<Arc<Section>>,
}

/// An image that models accept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// The image's format, such as `image/png`.
    pub media_type: String,
    /// The encoded image, in base64.
    pub data: String,
}

fn serialize_kind<S: Serializer>(kind: &Kind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind.as_str())
}

fn serialize_section<S: Serializer>(
    section: &Option<Arc<Section>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(rename = "Section")]
    struct Form<'a> {
        kind: &'static str,
        number: usize,
        name: Option<&'a str>,
    }
    let Some(section) = section else { return serializer.serialize_none() };
    let name = section.name.as_deref();
    serializer.serialize_some(&Form { kind: section.kind.as_str(), number: section.number, name })
}
