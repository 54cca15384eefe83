//! Opens a file for a search: as its bytes, as a document's text, or not at all.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fossick_text::{is_binary, is_lfs_pointer};

use super::document_cache::{ContentHash, Lookup};
use super::scan::{Origin, Scan};
use super::{SearchWorker, Searcher};
use crate::error::Error;
use crate::exec::WorkContext;
use crate::request::{BinaryFiles, DocumentKind, DocumentText, Extractor, Grep};
use crate::result::{Counts, SkipReason};
use crate::select::SelectedFile;
use crate::text::Text;

/// What came of opening a file for a search.
#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each file")]
pub(crate) enum Opened {
    Ready(Scan),
    /// The file is a document whose text will take long to extract. Give it to [`document`].
    NeedsExtraction(Extraction),
    /// The file is not searched, and has been counted as skipped with its reason.
    Skipped,
}

/// A document whose text is not in the cache, and has yet to be extracted.
pub(crate) struct Extraction {
    file: SelectedFile,
    hash: Option<ContentHash>,
}

/// What there is to search in a file.
enum Searchable {
    Bytes(Text),
    Document(Text, Arc<DocumentText>),
    /// A document whose text is not in the cache, with the hash of its bytes if the cache is on.
    Unextracted(Option<ContentHash>),
}

/// Opens a selected file. If it cannot be searched, it is added to `counts` as skipped.
#[inline]
pub(crate) fn file(
    worker: &mut SearchWorker<'_>,
    file: SelectedFile,
    counts: &mut Counts,
) -> Result<Opened, Error> {
    let content = content(worker, &file);
    begin(worker, file, content, counts)
}

/// Extracts a document's text, which can take long, and opens that.
pub(crate) fn document(
    worker: &mut SearchWorker<'_>,
    Extraction { file, hash }: Extraction,
    counts: &mut Counts,
) -> Result<Opened, Error> {
    let content = extracted_content(worker, &file, hash);
    begin(worker, file, content, counts)
}

/// Opens a stream, such as a pipe, for a search. Results give `name` as its path.
pub(crate) fn reader(
    searcher: &Searcher,
    name: PathBuf,
    reader: Box<dyn Read + Send>,
    counts: &mut Counts,
) -> Result<Opened, Error> {
    let origin = Origin::Reader(name);
    match Text::from_pipe(reader, searcher.decoding()) {
        Ok(text) => Ok(Opened::Ready(Scan::new(searcher, origin, text, None))),
        Err(error) => {
            origin.count_as_skipped(&error, searcher, counts)?;
            Ok(Opened::Skipped)
        }
    }
}

/// Starts the scan of `content`, unless the file is binary, unreadable or not yet extracted.
#[inline]
fn begin(
    worker: &mut SearchWorker<'_>,
    file: SelectedFile,
    content: io::Result<Searchable>,
    counts: &mut Counts,
) -> Result<Opened, Error> {
    let searcher @ Searcher { request, .. } = worker.searcher;
    let skips_binary = request.binary == BinaryFiles::Skip;
    let (text, document) = match content {
        Ok(Searchable::Bytes(text)) if request.emulation.is_some() => (text, None),
        Ok(Searchable::Bytes(mut text)) if skips_binary && is_binary(text.head()) => {
            if !file.is_named() {
                worker.scratch.buffer = text.take_buffer();
                counts.skip(SkipReason::Binary, || file.shown());
                return Ok(Opened::Skipped);
            }
            counts.skipped().add_named_binary(file.shown(), text.head());
            (text, None)
        }
        Ok(Searchable::Bytes(text)) => {
            if is_lfs_pointer(text.head()) {
                counts.skipped().add_lfs_pointer(file.shown(), file.is_named());
            }
            (text, None)
        }
        Ok(Searchable::Document(text, document)) => {
            if document.unsearched.is_some() {
                counts.partial_documents += 1;
            }
            (text, Some(document))
        }
        Ok(Searchable::Unextracted(hash)) => {
            return Ok(Opened::NeedsExtraction(Extraction { file, hash }));
        }
        Err(error) => {
            Origin::File(file).count_as_skipped(&error, searcher, counts)?;
            return Ok(Opened::Skipped);
        }
    };
    Ok(Opened::Ready(Scan::new(searcher, Origin::File(file), text, document)))
}

/// Finds what there is to search in `file`: its bytes, or if it is a document, its text.
#[inline]
fn content(worker: &mut SearchWorker<'_>, file: &SelectedFile) -> io::Result<Searchable> {
    let Searcher { request, resources, stop, .. } = worker.searcher;
    if file.document.is_none() {
        let text = worker.open_bytes(file)?;
        // A file that the caller named may be a document, whatever its extension.
        let may_be_document = file.is_named()
            && request.documents.is_some_and(|documents| {
                documents.extractor.may_be_document(file.name().as_ref(), text.head())
            });
        if !may_be_document {
            return Ok(Searchable::Bytes(text));
        }
    }
    let (cache, name) = (&resources.documents, Path::new(file.name()));
    let lookup =
        cache.look_up(extractor(request), &worker.opener.open_source(file)?, name, stop)?;
    match lookup {
        Lookup::Hit(document) => document_content(worker, file, document),
        // A notebook is parsed about as fast as it is read, and every walk meets them.
        Lookup::Miss(hash) if file.document == Some(DocumentKind::Source) => {
            extracted_content(worker, file, hash)
        }
        Lookup::Miss(hash) => Ok(Searchable::Unextracted(hash)),
    }
}

fn extracted_content(
    worker: &mut SearchWorker<'_>,
    file: &SelectedFile,
    hash: Option<ContentHash>,
) -> io::Result<Searchable> {
    let _span = tracing::debug_span!("extract").entered();
    let Searcher { request, resources, stop, .. } = worker.searcher;
    let context = WorkContext::new(&resources.memory, &resources.compute, stop.clone());
    let (extractor, name) = (extractor(request), Path::new(file.name()));
    let document = resources.documents.extract(
        extractor,
        &worker.opener.open_source(file)?,
        name,
        hash,
        &context,
    )?;
    document_content(worker, file, document)
}

/// Opens the text of `document`. With `None`, the file only had a document's name, and its bytes
/// are opened.
fn document_content(
    worker: &mut SearchWorker<'_>,
    file: &SelectedFile,
    document: Option<Arc<DocumentText>>,
) -> io::Result<Searchable> {
    let Some(document) = document else {
        return Ok(Searchable::Bytes(worker.open_bytes(file)?));
    };
    let buffer = std::mem::take(&mut worker.scratch.buffer);
    Ok(Searchable::Document(Text::from_document(document.clone(), buffer)?, document))
}

fn extractor(request: &Grep) -> &'static dyn Extractor {
    request.documents.expect("only a request for documents meets one").extractor
}
