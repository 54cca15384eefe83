//! Opens a file for a search: as its bytes, as a document's text, or not at all.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fossick_text::{is_binary, is_lfs_pointer};

use super::document_cache::{ContentHash, Lookup};
use super::scan::{Scan, Source};
use super::{Scratch, Searcher};
use crate::error::Error;
use crate::exec::WorkContext;
use crate::request::{BinaryFiles, DocumentKind, DocumentText, Extractor};
use crate::result::{Counts, SkipReason};
use crate::select::{FileOpener, SelectedFile, skip_reason};
use crate::text::Text;

#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each file")]
pub(crate) enum Opened {
    Ready(Scan),
    /// It is a document that will take long to read. Call [`Searcher::extract`].
    NeedsExtraction(Extraction),
    /// The counts say why.
    Skipped,
}

/// A document whose text the cache does not have.
pub(crate) struct Extraction {
    file: SelectedFile,
    hash: Option<ContentHash>,
}

/// What there is to search in a file.
enum Content {
    Bytes(Text),
    Document(Text, Arc<DocumentText>),
    /// The hash is that of the file's bytes, if the cache is on.
    Unextracted(Option<ContentHash>),
}

impl Searcher {
    #[inline]
    pub(crate) fn open(
        &self,
        file: SelectedFile,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
        counts: &mut Counts,
    ) -> Result<Opened, Error> {
        let content = self.content(&file, opener, scratch);
        self.begin(file, content, scratch, counts)
    }

    pub(crate) fn extract(
        &self,
        Extraction { file, hash }: Extraction,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
        counts: &mut Counts,
    ) -> Result<Opened, Error> {
        let content = self.extracted_content(&file, hash, opener, scratch);
        self.begin(file, content, scratch, counts)
    }

    /// Opens a pipe or the like, which results call `name`.
    pub(crate) fn open_reader(
        &self,
        name: PathBuf,
        reader: Box<dyn Read + Send>,
        counts: &mut Counts,
    ) -> Result<Opened, Error> {
        let source = Source::Reader(name);
        match Text::from_pipe(reader, self.encoding) {
            Ok(text) => Ok(Opened::Ready(Scan::new(&self.request, source, text, None))),
            Err(error) => {
                self.skip_after_error(&source, &error, counts)?;
                Ok(Opened::Skipped)
            }
        }
    }

    #[inline]
    fn begin(
        &self,
        file: SelectedFile,
        content: io::Result<Content>,
        scratch: &mut Scratch,
        counts: &mut Counts,
    ) -> Result<Opened, Error> {
        let skips_binary = self.request.binary == BinaryFiles::Skip;
        let (text, document) = match content {
            Ok(Content::Bytes(mut text)) if skips_binary && is_binary(text.head()) => {
                if !file.is_named() {
                    scratch.buffer = text.take_buffer();
                    counts.skip(SkipReason::Binary, || file.shown());
                    return Ok(Opened::Skipped);
                }
                counts.skipped().add_named_binary(file.shown(), text.head());
                (text, None)
            }
            Ok(Content::Bytes(text)) => {
                if is_lfs_pointer(text.head()) {
                    counts.skipped().add_lfs_pointer(file.shown(), file.is_named());
                }
                (text, None)
            }
            Ok(Content::Document(text, document)) => {
                if document.unsearched.is_some() {
                    counts.partial_documents += 1;
                }
                (text, Some(document))
            }
            Ok(Content::Unextracted(hash)) => {
                return Ok(Opened::NeedsExtraction(Extraction { file, hash }));
            }
            Err(error) => {
                self.skip_after_error(&Source::File(file), &error, counts)?;
                return Ok(Opened::Skipped);
            }
        };
        Ok(Opened::Ready(Scan::new(&self.request, Source::File(file), text, document)))
    }

    #[inline]
    fn content(
        &self,
        file: &SelectedFile,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
    ) -> io::Result<Content> {
        if file.document.is_none() {
            let text = self.open_bytes(file, opener, scratch)?;
            // A file that the caller named may be a document, whatever its extension.
            let may_be_document = file.is_named()
                && self.request.documents.is_some_and(|documents| {
                    documents.extractor.may_be_document(file.name().as_ref(), text.head())
                });
            if !may_be_document {
                return Ok(Content::Bytes(text));
            }
        }
        let (cache, name) = (&self.resources.documents, Path::new(file.name()));
        let lookup = cache.look_up(self.extractor(), &opener.open(file)?, name, &self.stop)?;
        match lookup {
            Lookup::Hit(document) => self.document_content(file, document, opener, scratch),
            // A notebook is parsed about as fast as it is read, and every walk meets them.
            Lookup::Miss(hash) if file.document == Some(DocumentKind::Source) => {
                self.extracted_content(file, hash, opener, scratch)
            }
            Lookup::Miss(hash) => Ok(Content::Unextracted(hash)),
        }
    }

    fn extracted_content(
        &self,
        file: &SelectedFile,
        hash: Option<ContentHash>,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
    ) -> io::Result<Content> {
        let _span = tracing::debug_span!("extract").entered();
        let resources = &self.resources;
        let context = WorkContext::new(&resources.memory, &resources.compute, self.stop.clone());
        let (extractor, name) = (self.extractor(), Path::new(file.name()));
        let document =
            resources.documents.extract(extractor, &opener.open(file)?, name, hash, &context)?;
        self.document_content(file, document, opener, scratch)
    }

    /// Without a `document`, the file only had a document's name, and its bytes are searched.
    fn document_content(
        &self,
        file: &SelectedFile,
        document: Option<Arc<DocumentText>>,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
    ) -> io::Result<Content> {
        let Some(document) = document else {
            return Ok(Content::Bytes(self.open_bytes(file, opener, scratch)?));
        };
        let buffer = std::mem::take(&mut scratch.buffer);
        Ok(Content::Document(Text::from_document(document.clone(), buffer)?, document))
    }

    #[inline]
    pub(super) fn open_bytes(
        &self,
        file: &SelectedFile,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
    ) -> io::Result<Text> {
        let handle = opener.open(file)?;
        Text::open(handle, file.is_local(), self.encoding, std::mem::take(&mut scratch.buffer))
    }

    fn extractor(&self) -> &'static dyn Extractor {
        self.request.documents.expect("only a request for documents meets one").extractor
    }

    pub(super) fn skip_after_error(
        &self,
        source: &Source,
        error: &io::Error,
        counts: &mut Counts,
    ) -> Result<(), Error> {
        // The error may only mean that the call has ended.
        self.stop.check()?;
        counts.skip(skip_reason(error, || source.shown())?, || source.shown());
        Ok(())
    }
}
