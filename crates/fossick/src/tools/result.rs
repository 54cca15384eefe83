//! The answer to a tool call: for the model, for the person watching, and for code.

use fossick_search::{Error, FileMatches, GlobResult, GrepOutput, Report};

use crate::text::{escape, shorten};
use crate::{FileContent, Image, ToolSearch, with_advice};

/// The title of both grep and glob.
pub(super) const SEARCH: &str = "Search";

/// The length to which an error's message is shortened, since it can quote a whole pattern or path.
const MAX_ERROR_BYTES: usize = 4000;

/// The answer to a tool call. It serialises as `{is_error, text, summary, images, data}`.
#[derive(Clone, Debug, serde::Serialize)]
pub struct ToolResult {
    /// Whether the call failed.
    pub is_error: bool,
    /// The text that the model is given.
    pub text: String,
    /// One line for the person watching, such as `Found 3 files`.
    pub summary: String,
    /// The images that the model is given, after the text.
    pub images: Vec<Image>,
    /// The same answer, typed.
    pub data: Data,
}

/// The typed part of a [`ToolResult`]. It holds the entries that the text shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Data {
    /// The result of `grep`.
    Grep {
        /// Whether lines, counts or only paths were asked for.
        output: GrepOutput,
        /// Each file that matched, once, in order.
        files: Vec<FileMatches>,
        /// How the search ended, and what it left out.
        report: Report,
    },
    /// The result of `glob`.
    Glob(GlobResult),
    /// The result of `read_file`. Its text and images have moved to the [`ToolResult`].
    Read(FileContent),
    /// The result of `search_tool`.
    Tools(ToolSearch),
    /// The error of a call that failed.
    Error(Error),
    /// The result of a tool behind `use_tool`, which has no typed form.
    Other,
}

impl ToolResult {
    /// The answer of a tool behind `use_tool`. For a failure, convert an [`Error`].
    pub fn text(text: impl Into<String>) -> Self {
        Self::new(text.into(), "Used a tool".to_owned(), Data::Other)
    }

    pub(super) fn new(text: String, summary: String, data: Data) -> Self {
        Self { is_error: false, text, summary, images: Vec::new(), data }
    }

    /// A heading for the summary. grep and glob are both `Search`.
    pub fn title(&self) -> &'static str {
        match self.data {
            Data::Grep { .. } | Data::Glob(_) => SEARCH,
            Data::Read(_) => "Read",
            Data::Tools(_) => "Search tools",
            Data::Error(_) => "Error",
            Data::Other => "Use tool",
        }
    }

    /// The summary, with the host's `hint` on how to expand it, such as `(ctrl+o to expand)`.
    pub fn short_summary(&self, hint: &str) -> String {
        format!("{} {hint}", self.summary).trim_end().to_owned()
    }

    /// The summary, with the text indented under it.
    pub fn verbose_summary(&self) -> String {
        let mut verbose = self.summary.clone();
        for (index, line) in self.text.lines().enumerate() {
            verbose += if index == 0 { "\n  ⎿  " } else { "\n     " };
            verbose += &escape(line);
        }
        verbose
    }
}

impl From<Error> for ToolResult {
    fn from(error: Error) -> Self {
        let error = with_advice(error);
        let message = error.to_string();
        let lines: Vec<_> = message.lines().map(escape).collect();
        let text = format!("Error: {}", shorten(&lines.join("\n"), MAX_ERROR_BYTES));
        let summary = format!("Failed: {}", error.kind().as_str().replace('_', " "));
        Self { is_error: true, ..Self::new(text, summary, Data::Error(error)) }
    }
}
