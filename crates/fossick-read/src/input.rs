//! An open file whose format has been recognised, and the choice of its reader.

use std::borrow::Borrow;
use std::io::Read;
use std::path::Path;

use fossick_text::{Encoding, FileSource, HEAD_BYTES};

use crate::job::Job;
use crate::sniff::{self, Signature};
use crate::writer::Writer;
use crate::{Error, ErrorKind, Halt, Host, Request, Sink, text};

/// A file, owned or borrowed, whose format is known from its first bytes.
#[derive(Debug)]
pub struct Input<F> {
    file: F,
    pub(crate) request: Request,
    /// The encoding of text that has no BOM.
    encoding: Encoding,
    /// The file's first bytes, which its reader need not read again.
    head: Vec<u8>,
    signature: Signature,
}

impl<F: Borrow<FileSource>> Input<F> {
    /// Reads the start of `file`, and tells its format.
    ///
    /// `name` serves only to recognise a notebook, and to tell a damaged PDF from text that starts
    /// as one does.
    pub fn recognise(file: F, name: &Path, request: Request) -> Result<Self, Error> {
        let encoding = match &request.encoding {
            None => Encoding::UTF_8,
            Some(label) => Encoding::for_label(label)
                .map_err(|error| ErrorKind::InvalidArgument.because(error))?,
        };
        let mut head = Vec::with_capacity(HEAD_BYTES);
        file.borrow().reader(0).take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        let signature = match sniff::sniff(&head, name, encoding) {
            Signature::Notebook if request.raw => Signature::Text,
            signature => signature,
        };
        Ok(Self { file, request, encoding, head, signature })
    }

    /// Whether the file is plain text.
    pub fn is_text(&self) -> bool {
        matches!(self.signature, Signature::Text)
    }

    /// The encoding that the file has if it is plain text, and whether a BOM says so.
    pub fn encoding(&self) -> (Encoding, bool) {
        let (encoding, bom_length) = Encoding::select(&self.head, self.encoding);
        (encoding, bom_length > 0)
    }

    /// Whether the file is an image.
    pub fn is_image(&self) -> bool {
        matches!(self.signature, Signature::Image)
    }

    /// Whether the file is an image or a document, whose read can take seconds and much memory.
    pub fn needs_decoding(&self) -> bool {
        self.is_image() || self.signature.may_be_document()
    }

    /// Writes the file into `sink`. `Ok` means that its end was reached. What was written before a
    /// [`Halt`] is still right.
    ///
    /// # Panics
    ///
    /// A third-party parser may panic on a malformed file, and one image or page cannot be
    /// interrupted. A host that must outlive both calls this under `catch_unwind`, on a thread with
    /// 8 MiB of stack that it can walk away from.
    pub fn read(&self, host: &dyn Host, sink: &mut dyn Sink) -> Result<(), Halt> {
        host.check_stop()?;
        let (file, head) = (self.file.borrow(), &self.head[..]);
        let out = Writer::new(sink, host);
        let job = &mut Job { request: &self.request, encoding: self.encoding, host, out };
        match self.signature {
            Signature::Text => text::read(file, head, job),
            Signature::Binary => job.out.binary(head),
            Signature::CompoundFile => Err(sniff::refuse_compound_file(head).into()),

            #[cfg(feature = "image")]
            Signature::Image => crate::picture::read(file, job),
            #[cfg(not(feature = "image"))]
            Signature::Image => Err(Error::missing_feature("an image", "image").into()),

            #[cfg(feature = "pdf")]
            Signature::Pdf { may_be_text } => {
                crate::pdf::read(file, may_be_text.then_some(head), job)
            }
            #[cfg(not(feature = "pdf"))]
            Signature::Pdf { may_be_text: true } => text::read(file, head, job),
            #[cfg(not(feature = "pdf"))]
            Signature::Pdf { .. } => Err(Error::missing_feature("a PDF", "pdf").into()),

            #[cfg(feature = "office")]
            Signature::Zip => crate::office::read(file, head, job),
            #[cfg(not(feature = "office"))]
            Signature::Zip => {
                Err(Error::missing_feature("a DOCX, PPTX or XLSX archive", "office").into())
            }

            #[cfg(feature = "notebook")]
            Signature::Notebook => crate::notebook::read(file, head, job),
            #[cfg(not(feature = "notebook"))]
            Signature::Notebook => Err(Error::missing_feature("a notebook", "notebook").into()),
        }
    }
}
