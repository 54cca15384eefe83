//! Which file a read was of, and how that file is saved.

use std::path::PathBuf;
use std::time::SystemTime;

use fossick_search::form;
use serde::Serialize;

use super::FileLine;

/// The file that was read, in the state that it was in. With a raw read's lines, this is all that a host
/// needs to write the file back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileInfo {
    /// The file's path as grep would show it, however the request spelled it.
    #[serde(with = "form::path")]
    pub path: PathBuf,
    /// The file's size, in bytes.
    pub size: u64,
    /// When the file was last modified. Bytes in memory have no such time.
    #[serde(serialize_with = "form::unix_seconds")]
    pub modified: Option<SystemTime>,
    /// An opaque string that differs after any edit. Give it to [`has_stamp`](crate::has_stamp).
    pub stamp: String,
    /// For plain text, the WHATWG name of its encoding, such as `UTF-16LE`.
    pub encoding: Option<&'static str>,
    /// For plain text, whether it starts with a BOM.
    pub bom: Option<bool>,
    /// For plain text, how the lines of this answer end.
    pub line_ending: Option<LineEnding>,
    /// For plain text, if the answer has its last line: whether that has a line end.
    pub ends_with_newline: Option<bool>,
    /// Whether U+FFFD stands for invalid bytes in the lines of this answer. Writing those lines back would
    /// lose the bytes.
    pub lossy: bool,
}

/// How some lines end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LineEnding {
    /// Each with `\n`.
    Lf,
    /// Each with `\r\n`.
    Crlf,
    /// Some with one, and some with the other. [`FileLine::line_end`] says which.
    Mixed,
    /// None of them has a line end.
    None,
}

impl FileInfo {
    /// Adds what `lines` show of a plain text, which has `total_lines`. `is_cut` says that the last of them may
    /// go on.
    pub(super) fn describe_lines(
        &mut self,
        lines: &[FileLine],
        total_lines: Option<u64>,
        is_cut: bool,
    ) {
        let has = |line_end| lines.iter().any(|line| line.line_end == line_end);
        self.line_ending = Some(match (has("\n"), has("\r\n")) {
            (true, true) => LineEnding::Mixed,
            (true, false) => LineEnding::Lf,
            (false, true) => LineEnding::Crlf,
            (false, false) => LineEnding::None,
        });
        self.ends_with_newline = match lines.last() {
            _ if total_lines == Some(0) => Some(false),
            Some(last) if last.number == total_lines && !is_cut => Some(!last.line_end.is_empty()),
            _ => None,
        };
    }
}
