//! The parts of a document: pages, slides, sheets and cells, and a PDF's bookmarks.

use std::fmt;

/// What a document is divided into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SectionKind {
    /// A page of a PDF.
    Page,
    /// A slide of a presentation.
    Slide,
    /// A sheet of a workbook.
    Sheet,
    /// A cell of a notebook.
    Cell,
}

impl SectionKind {
    /// A stable word, such as `sheet`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Page => "page",
            Self::Slide => "slide",
            Self::Sheet => "sheet",
            Self::Cell => "cell",
        }
    }
}

/// A page, slide, sheet or cell. It displays as its heading, which is its first line in the text
/// form, such as `--- Sheet 2 of 3: Costs (hidden) ---`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// What it is.
    pub kind: SectionKind,
    /// Its number, from 1.
    pub number: usize,
    /// How many the document has.
    pub total: usize,
    /// A sheet's name.
    pub name: Option<String>,
    /// What else its heading says, such as `hidden` or `code, In [3]`.
    pub detail: Option<String>,
}

impl Section {
    /// A section with no name or detail.
    pub fn new(kind: SectionKind, number: usize, total: usize) -> Self {
        Self { kind, number, total, name: None, detail: None }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, total, .. } = self;
        match self.kind {
            SectionKind::Page => write!(f, "--- Page {number} of {total}")?,
            SectionKind::Slide => write!(f, "--- Slide {number} of {total}")?,
            SectionKind::Sheet => write!(f, "--- Sheet {number} of {total}")?,
            SectionKind::Cell => write!(f, "--- Cell {number}")?,
        }
        if let Some(name) = &self.name {
            write!(f, ": {}", name.replace('\n', " "))?;
        }
        if let Some(detail) = &self.detail {
            write!(f, " ({})", detail.replace('\n', " "))?;
        }
        f.write_str(" ---")
    }
}

/// An entry in a PDF's own table of contents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bookmark {
    /// Its title, on one line. A long one is cut with `…`.
    pub title: String,
    /// How many bookmarks hold it. Those come before it.
    pub depth: usize,
    /// The number of the page that it leads to, from 1.
    pub page: usize,
    /// How many lines below that page's heading it leads, if that is known. It is one more than the
    /// page has, if it leads below them all.
    pub line: Option<u64>,
}
