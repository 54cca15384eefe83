//! Searching the text of files such as PDFs, which an [`Extractor`] knows how to read.

use std::fmt::Debug;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::error::Error;
use crate::exec::WorkContext;

/// Makes grep search the text of documents in place of their bytes. The `fossick` crate has these
/// for PDFs, office files and notebooks.
#[derive(Clone, Copy, Debug)]
pub struct Documents {
    /// Reads them.
    pub extractor: &'static dyn Extractor,
    /// Search them all. Otherwise a [`DocumentKind::Binary`] is searched only if a path names it, or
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
    /// Slow to read and seldom wanted, as a PDF is.
    Binary,
}

/// Turns documents into text. An engine keeps what it gives by the file's content, so it must give
/// the same text for the same bytes.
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
        file: &File,
        name: &Path,
        context: &WorkContext,
    ) -> Result<Option<DocumentText>, Error>;
}

/// A document as grep searches it.
#[derive(Debug, Default)]
pub struct DocumentText {
    /// Its lines.
    pub text: String,
    /// The number of each page's first line, in order. Slides and sheets count as pages.
    pub page_starts: Vec<u64>,
    /// A person would see more in it than the text has, as in a scan.
    pub is_partial: bool,
}

impl DocumentText {
    pub(crate) fn page_of(&self, line: u64) -> Option<u32> {
        let page = self.page_starts.partition_point(|&start| start <= line);
        if page == 0 { None } else { u32::try_from(page).ok() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.capacity() + size_of_val(&*self.page_starts)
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
