//! An open file in, numbered text or model-sized images out.
//!
//! [`read`] tells the kind of a file from its first bytes and hands out the result in [`Part`]s,
//! each as soon as it is finished. It opens no path but the system's fonts, and leaves the access
//! policy, the deadline and the wording for models to its caller.
//!
//! ```
//! use std::io::Write;
//! use fossick_read::{Position, Request, read};
//!
//! let mut file = tempfile::tempfile()?;
//! file.write_all(b"one\r\ntwo\r\nthree\r\nfour")?;
//!
//! let mut request = Request::default();
//! (request.offset, request.limit) = (-3, 2);
//! let mut body = String::new();
//! let outcome =
//!     read(file, "notes.txt".as_ref(), &request, &|| false, &mut |part| body += part.text())?;
//!
//! assert_eq!(body, "2→two\n3→three\n");
//! assert_eq!(outcome.next, Some(Position { offset: 4, column: 1 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The cargo features `image`, `pdf`, `office` and `notebook` are on by default. Without one, its
//! files get an [`ErrorKind::Unsupported`] error that names it.

mod chunks;
mod error;
mod escape;
mod job;
mod line_count;
#[cfg(any(feature = "image", feature = "pdf"))]
mod model_limits;
#[cfg(feature = "notebook")]
mod notebook;
#[cfg(feature = "office")]
mod office;
mod output;
mod pages;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "image")]
mod picture;
mod request;
mod sniff;
mod text;
mod tokens;
mod window;

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

// `zip` inflates with it. It is a dependency of ours to choose its pure-Rust backend.
#[cfg(feature = "office")]
use flate2 as _;

pub use chunks::chunks;
pub use error::{Error, ErrorKind};
pub use output::{Gaps, Image, Kind, NextPages, Outcome, Page, Part, Position, Size};
pub use pages::Pages;
pub use request::{PdfFormat, Request};

use job::Job;
use sniff::Signature;

/// Reads `file` from its start, and calls `emit` on this thread with each part, in order.
///
/// `name` serves only to recognise a notebook. `should_stop` is asked between reads, rows and
/// pages; once it says yes, the call ends with [`ErrorKind::Stopped`]. Parts that were emitted
/// before an error are still right.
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
    mut file: File,
    name: &Path,
    request: &Request,
    should_stop: &(dyn Fn() -> bool + Sync),
    emit: &mut dyn FnMut(Part),
) -> Result<Outcome, Error> {
    let job = &mut Job::new(request, should_stop, emit)?;
    job.stop.check()?;
    let mut head = Vec::with_capacity(sniff::HEAD_BYTES);
    file.rewind()?;
    (&file).take(sniff::HEAD_BYTES as u64).read_to_end(&mut head)?;
    file.rewind()?;

    match sniff::sniff(&head, name, job.encoding) {
        Signature::Text => text::read(&file, &head, job),
        Signature::Binary => Ok(job.begin(Kind::Binary)),
        Signature::CompoundFile => Err(sniff::refuse_compound_file(&head)),

        #[cfg(feature = "image")]
        Signature::Image => picture::read(&file, job),
        #[cfg(not(feature = "image"))]
        Signature::Image => Err(Error::missing_feature("an image", "image")),

        #[cfg(feature = "pdf")]
        Signature::Pdf => pdf::read(&file, job),
        #[cfg(not(feature = "pdf"))]
        Signature::Pdf => Err(Error::missing_feature("a PDF", "pdf")),

        #[cfg(feature = "office")]
        Signature::Zip => office::read(file, job),
        #[cfg(not(feature = "office"))]
        Signature::Zip => Err(Error::missing_feature("a DOCX, PPTX or XLSX archive", "office")),

        #[cfg(feature = "notebook")]
        Signature::Notebook => notebook::read(file, &head, job),
        #[cfg(not(feature = "notebook"))]
        Signature::Notebook => Err(Error::missing_feature("a notebook", "notebook")),
    }
}
