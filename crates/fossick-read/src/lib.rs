//! An open file in; plain text with section marks, or model-sized images, out.
//!
//! [`read`] tells the kind of a file from its first bytes, and writes it into a [`Sink`] until that
//! has had enough. [`extract`] gives a document's whole text. Neither opens any path but the
//! system's fonts. The access policy, line numbers, budgets and wording are left to the caller.
//!
//! ```
//! # #[cfg(feature = "notebook")] {
//! use std::io::Write;
//! use fossick_read::{Request, Unlimited, extract};
//!
//! let mut file = tempfile::tempfile()?;
//! file.write_all(br#"{"cells": [{"cell_type": "code", "source": "import kiwi"}]}"#)?;
//!
//! let document = extract(&file, "a.ipynb".as_ref(), &Request::default(), &Unlimited)?.unwrap();
//! assert_eq!(document.text.lines().nth(1), Some("import kiwi"));
//! assert_eq!(document.section_of(2).unwrap().number, 1);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The cargo features `image`, `pdf`, `office` and `notebook` are on by default. Without one, its
//! files get an [`ErrorKind::Unsupported`] error that names it.

mod document;
mod error;
mod host;
mod image_check;
mod job;
mod line_count;
#[cfg(any(feature = "notebook", feature = "office"))]
mod markup;
#[cfg(any(feature = "image", feature = "pdf"))]
mod model_limits;
#[cfg(feature = "notebook")]
mod notebook;
#[cfg(feature = "office")]
mod office;
mod other_formats;
mod output;
mod parallel;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "image")]
mod picture;
mod remark;
mod request;
mod section;
mod sink;
mod sniff;
#[cfg(any(feature = "office", feature = "pdf"))]
mod symbol_fonts;
mod text;
mod unshown;
mod writer;

use std::fs::File;
use std::io::Read;
use std::path::Path;

// `zip` inflates with it. It is a dependency of ours to choose its pure-Rust backend.
#[cfg(feature = "office")]
use flate2 as _;

use fossick_text::{FileReader, HEAD_BYTES};

pub use document::{Document, MAX_DOCUMENT_TEXT_BYTES, extract, may_be_document};
pub use error::{Error, ErrorKind};
pub use fossick_text::Passages;
pub use host::{Host, Pool, Unlimited};
pub use image_check::{CheckedImage, check_image};
pub use output::{Image, Kind, Size};
pub use remark::Remark;
pub use request::{PdfFormat, Region, Request};
pub use section::{Section, SectionKind};
pub use sink::{Halt, Seek, Sink};
pub use unshown::{Cause, Unshown};

use job::Job;
use sniff::Signature;

/// Writes `file` into `sink`, until its end or until the sink is full.
///
/// `name` serves only to recognise a notebook, and to tell a damaged PDF from text that starts as
/// one does. What was written before an error is still right.
///
/// # Errors
///
/// See [`ErrorKind`].
///
/// # Panics
///
/// A third-party parser may panic on a malformed file, and one image or page cannot be
/// interrupted. A host that must outlive both calls this under `catch_unwind`, on a thread with
/// 8 MiB of stack that it can walk away from.
pub fn read(
    file: &File,
    name: &Path,
    request: &Request,
    host: &dyn Host,
    sink: &mut dyn Sink,
) -> Result<(), Error> {
    let mut job = Job::new(request, host, sink)?;
    host.check_stop()?;
    let mut head = Vec::with_capacity(HEAD_BYTES);
    FileReader::new(file, 0).take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    match read_by_signature(file, name, &head, &mut job) {
        Ok(()) | Err(Halt::Full) => Ok(()),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// Whether `file` is an image or a document, whose read can take seconds and much memory.
pub fn needs_decoding(file: &File, name: &Path) -> bool {
    let mut head = [0; 2048];
    let length = fossick_text::read_at(file, &mut head, 0).unwrap_or(0);
    matches!(
        sniff::sniff(&head[..length], name, fossick_text::Encoding::UTF_8),
        Signature::Image | Signature::Pdf { .. } | Signature::Zip | Signature::Notebook
    )
}

fn read_by_signature(file: &File, name: &Path, head: &[u8], job: &mut Job<'_>) -> Result<(), Halt> {
    match sniff::sniff(head, name, job.encoding) {
        Signature::Text => text::read(file, head, job),
        Signature::Notebook if job.request.raw => text::read(file, head, job),
        Signature::Binary => other_formats::read(head, job),
        Signature::CompoundFile => Err(sniff::refuse_compound_file(head).into()),

        #[cfg(feature = "image")]
        Signature::Image => picture::read(file, job),
        #[cfg(not(feature = "image"))]
        Signature::Image => Err(Error::missing_feature("an image", "image").into()),

        #[cfg(feature = "pdf")]
        Signature::Pdf { may_be_text } => pdf::read(file, may_be_text.then_some(head), job),
        #[cfg(not(feature = "pdf"))]
        Signature::Pdf { may_be_text: true } => text::read(file, head, job),
        #[cfg(not(feature = "pdf"))]
        Signature::Pdf { .. } => Err(Error::missing_feature("a PDF", "pdf").into()),

        #[cfg(feature = "office")]
        Signature::Zip => office::read(file, head, job),
        #[cfg(not(feature = "office"))]
        Signature::Zip => {
            Err(Error::missing_feature("a DOCX, PPTX or XLSX archive", "office").into())
        }

        #[cfg(feature = "notebook")]
        Signature::Notebook => notebook::read(file, head, job),
        #[cfg(not(feature = "notebook"))]
        Signature::Notebook => Err(Error::missing_feature("a notebook", "notebook").into()),
    }
}
