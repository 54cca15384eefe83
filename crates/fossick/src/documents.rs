//! Gives grep the text form of documents, which is the one that `read_file` numbers.

use std::fs::File;
use std::path::Path;

use fossick_read::{Document, ErrorKind, Kind, Remark, Request, SectionKind};
use fossick_search::{DocumentKind, DocumentText, Documents, Error, Extractor, WorkContext};

use crate::read::{EngineHost, convert};

/// For [`Grep::documents`](crate::Grep::documents): every notebook, and each PDF or office file
/// that a path names, or that a glob or a type selects by its extension.
pub const SELECTED_DOCUMENTS: Documents = Documents { extractor: &TextForm, all: false };

/// For [`Grep::documents`](crate::Grep::documents): every notebook, PDF and office file.
///
/// ```
/// use fossick::{ALL_DOCUMENTS, Engine, Grep};
///
/// let request = Grep { documents: Some(ALL_DOCUMENTS), ..Grep::new("high water") };
/// for file in Engine::new(env!("CARGO_MANIFEST_DIR"))?.grep(&request)?.files {
///     for line in file.lines() {
///         println!("{}, page {:?}: {}", file.path.display(), line.page, line.text());
///     }
/// }
/// # Ok::<(), fossick::Error>(())
/// ```
pub const ALL_DOCUMENTS: Documents = Documents { extractor: &TextForm, all: true };

#[derive(Debug)]
struct TextForm;

impl Extractor for TextForm {
    fn kind_of(&self, name: &Path) -> Option<DocumentKind> {
        match Kind::of_document_name(name)? {
            // Without its reader, a notebook is still text.
            Kind::Notebook if !cfg!(feature = "notebook") => None,
            Kind::Notebook => Some(DocumentKind::Source),
            _ => Some(DocumentKind::Binary),
        }
    }

    fn may_be_document(&self, name: &Path, head: &[u8]) -> bool {
        fossick_read::may_be_document(head, name)
    }

    fn extract(
        &self,
        file: &File,
        name: &Path,
        context: &WorkContext,
    ) -> Result<Option<DocumentText>, Error> {
        let host = EngineHost(context.clone());
        match fossick_read::extract(file, name, &Request::default(), &host) {
            Ok(document) => Ok(document.map(for_search)),
            // Such as a named zip archive, which is searched as any named binary file is.
            Err(error)
                if error.kind() == ErrorKind::Unsupported && self.kind_of(name).is_none() =>
            {
                Ok(None)
            }
            // A notebook that is half edited is still text, which `format: "raw"` shows.
            Err(error)
                if error.kind() == ErrorKind::Corrupt
                    && self.kind_of(name) == Some(DocumentKind::Source) =>
            {
                Ok(None)
            }
            Err(error) => Err(convert(error)),
        }
    }
}

fn for_search(document: Document) -> DocumentText {
    let pages = document.sections.iter().filter(|(_, section)| section.kind != SectionKind::Cell);
    let page_starts: Vec<_> = pages.map(|(first_line, _)| *first_line).collect();
    let is_partial = document.remarks.iter().any(|remark| {
        matches!(remark, Remark::LeftOut(_) | Remark::UndecodableContent | Remark::ScannedPage)
    });
    DocumentText { text: document.text, page_starts, is_partial }
}
