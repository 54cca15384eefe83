//! Gives grep the text form of documents, which is the one that `read_file` numbers.

use std::path::Path;

use fossick_read::{Cause, Document, ErrorKind, Input, Kind, Request, SectionKind};
use fossick_search::{
    DocumentKind, DocumentText, Documents, Error, Extractor, FileSource, Marks, WorkContext,
};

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

/// How many of a document's unsearched places a note names for each cause.
const NAMED_PLACES: usize = 3;

/// The marks that the readers write into the middle of a phrase, and that a match may pass over.
const MARKS: Marks = Marks {
    // In a table's cell, and between two pages of a PDF.
    line_breaks: &["<br>", r"\n--- Page [0-9]+ of [0-9]+ ---\n"],
    // Struck text, a note or a comment, and the address of a link.
    between_words: &["~~", r"\[(?:\^|\^end |comment )[0-9]+\]", r" <(?:[a-z]+:|#)[^\n>]*>"],
};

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
        file: &FileSource,
        name: &Path,
        context: &WorkContext,
    ) -> Result<Option<DocumentText>, Error> {
        let host = EngineHost(context.clone());
        let mut request = Request::default();
        request.unshown = true;
        match Input::recognise(file, name, request).and_then(|it| it.document_text(&host)) {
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

    fn marks(&self) -> Marks {
        MARKS
    }
}

fn for_search(document: Document) -> DocumentText {
    let pages = document.sections.iter().filter(|(_, section)| section.kind != SectionKind::Cell);
    DocumentText {
        page_starts: pages.map(|(first_line, _)| *first_line).collect(),
        has_wrapped_lines: !matches!(document.kind, Kind::Notebook | Kind::Xlsx),
        text: document.text,
        unshown: document.unshown,
        stored: document.stored,
        unsearched: describe(document.unsearched, document.kind),
    }
}

/// Completes "The document has …", with what to do about each cause.
fn describe(mut parts: Vec<(Cause, String)>, kind: Kind) -> Option<String> {
    const AS_IMAGE: &str = "read_file shows pages as images";
    let unpack = if kind == Kind::Pdf { "`pdfdetach` saves them" } else { "`unzip` saves them" };
    parts.sort_by_key(|(cause, _)| *cause);
    let mut phrases = Vec::new();
    for alike in parts.chunk_by(|left, right| left.0 == right.0) {
        let (what, advice) = match alike[0].0 {
            Cause::Scan => ("scans", AS_IMAGE),
            Cause::Pictures => ("pictures in place of text", unpack),
            Cause::UnmappedCharacters => ("characters with no Unicode mapping", AS_IMAGE),
            Cause::HiddenLayer => ("a layer that is off", "a PDF viewer can turn it on"),
            Cause::BinaryFile => ("embedded binary files", unpack),
            _ => ("parts that are damaged or too large", "try another program"),
        };
        let places: Vec<_> = alike.iter().take(NAMED_PLACES).map(|(_, place)| &**place).collect();
        let more = if alike.len() > NAMED_PLACES { " and more" } else { "" };
        phrases.push(format!("{what} ({}{more}; {advice})", places.join(", ")));
    }
    if phrases.is_empty() { None } else { Some(phrases.join(" and ")) }
}
