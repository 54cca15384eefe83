//! What to read.

use crate::Pages;

/// The most lines in one answer, to spare a model's context.
pub(crate) const MAX_LINES: u64 = 1000;

/// Which part of a file to read, and how. Start from [`Request::default`].
///
/// A field that does not apply to the file's kind is ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The first line, from 1. Negative counts from the end: -1 is the last line.
    pub offset: i64,
    /// How many lines. The default, and the most that are returned, is 1,000.
    pub limit: u64,
    /// The first character of the first line, or of the first PDF page's text, from 1.
    pub column: u64,
    /// PDF pages or slides. `None` means all, which a PDF of over 10 pages refuses.
    pub pages: Option<Pages>,
    /// What to make of PDF pages.
    pub format: PdfFormat,
    /// A WHATWG label, for text without a BOM. `None` means UTF-8.
    pub encoding: Option<String>,
    /// The most threads that work on PDF pages, or count lines. The default, 1, starts none.
    pub threads: usize,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            offset: 1,
            limit: MAX_LINES,
            column: 1,
            pages: None,
            format: PdfFormat::Image,
            encoding: None,
            threads: 1,
        }
    }
}

/// What to make of PDF pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PdfFormat {
    /// Render each page.
    Image,
    /// Extract each page's text, in reading order.
    Text,
}
