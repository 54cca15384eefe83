//! Searching the text of files such as PDFs, which an [`Extractor`] knows how to read.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use fossick_text::Passages;

use fossick_text::FileSource;

use crate::error::Error;
use crate::exec::WorkContext;

/// Makes grep search the text of documents in place of their bytes. The `fossick` crate has these
/// for PDFs, office files and notebooks.
#[derive(Clone, Copy, Debug)]
pub struct Documents {
    /// What turns a document into text.
    pub extractor: &'static dyn Extractor,
    /// Search every document. Otherwise a [`DocumentKind::Binary`] is searched only if a path names it, or
    /// a glob or a type selects it by its extension.
    pub all: bool,
}

impl Hash for Documents {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.extractor), self.all).hash(state);
    }
}

/// What a document's bytes are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentKind {
    /// Source code in a wrapping, as a notebook is. Every walk searches its text.
    Source,
    /// A binary format that is slow to read and seldom wanted, as a PDF is.
    Binary,
}

/// Turns documents into text. An engine keeps what it gives by the file's content, so it must give
/// the same text for the same bytes. An error is kept too, if it says that the file is corrupt,
/// encrypted, unsupported or too large.
pub trait Extractor: Debug + Sync {
    /// What kind of document a file called `name` is, if any. A walk asks this of every file.
    fn kind_of(&self, name: &Path) -> Option<DocumentKind>;

    /// Whether a file that starts with `head` could be a document, whatever its name says. This is
    /// asked only of files that a request names.
    fn may_be_document(&self, name: &Path, head: &[u8]) -> bool;

    /// The text of `file`. `None` means that it is no document after all, and its bytes are
    /// searched. After an error or a panic, it is counted as skipped and the search goes on.
    fn extract(
        &self,
        file: &FileSource,
        name: &Path,
        context: &WorkContext,
    ) -> Result<Option<DocumentText>, Error>;

    /// The marks in this extractor's texts that a person does not see in the document. Default: nothing.
    fn marks(&self) -> Marks {
        Marks::default()
    }
}

/// The marks that an [`Extractor`] may put in the middle of a phrase, and that a match passes over.
/// Each is a regex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// What ends a line, besides LF. Each matches at most [`MAX_LINE_ENDS`](Self::MAX_LINE_ENDS) LFs.
    pub line_breaks: &'static [&'static str],
    /// What may stand at the edge of a word, as a footnote's number does. None matches LF.
    pub between_words: &'static [&'static str],
}

impl Marks {
    /// The most LFs in one line break: enough for a blank line, or for the heading of a page.
    pub const MAX_LINE_ENDS: usize = 2;
}

/// A document as grep searches it.
#[derive(Debug, Default)]
pub struct DocumentText {
    /// The document's lines.
    pub text: String,
    /// Whether a phrase may go on in the next line, as it does in a PDF, and does not in code or in a sheet.
    pub has_wrapped_lines: bool,
    /// The number of each page's first line, in order. Slides and sheets count as pages.
    pub page_starts: Vec<u64>,
    /// Text that the file holds besides its lines, such as its metadata. A match here is told in the report.
    pub unshown: Passages,
    /// Text as the file stores it, most of which the lines repeat. A match here is told only if no
    /// line matches.
    pub stored: Passages,
    /// A phrase that says which parts have no text to search, such as scanned pages, if there are any.
    pub unsearched: Option<String>,
}

impl DocumentText {
    pub(crate) fn page_of(&self, line: u64) -> Option<u32> {
        let page = self.page_starts.partition_point(|&start| start <= line);
        if page == 0 { None } else { u32::try_from(page).ok() }
    }

    pub(crate) fn bytes(&self) -> usize {
        let others = self.unshown.bytes() + self.stored.bytes();
        self.text.capacity() + size_of_val(&*self.page_starts) + others
    }

    pub(crate) fn reader(self: Arc<Self>) -> impl Read + Send {
        struct Shared(Arc<DocumentText>);
        impl AsRef<[u8]> for Shared {
            fn as_ref(&self) -> &[u8] {
                self.0.text.as_bytes()
            }
        }
        io::Cursor::new(Shared(self))
    }
}
