//! An open file in; plain text with section marks, or model-sized images, out.
//!
//! [`Input::recognise`] tells the kind of a file from its first bytes. [`Input::read`] then writes it
//! into a [`Sink`] until that has had enough, and [`Input::whole_text`] gives all its text at once.
//! Neither opens any path but the system's fonts. The access policy, line numbers, budgets and
//! wording are left to the caller.
//!
//! ```
//! # #[cfg(feature = "notebook")] {
//! use fossick_read::{FileSource, Input, Request, Unlimited};
//!
//! let bytes = br#"{"cells": [{"cell_type": "code", "source": "import kiwi"}]}"#;
//! let file = FileSource::Memory(bytes[..].into());
//! let input = Input::recognise(file, "a.ipynb".as_ref(), Request::default())?;
//! let document = input.whole_text(&Unlimited)?;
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
mod input;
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

// `zip` inflates with it. It is a dependency of ours to choose its pure-Rust backend.
#[cfg(feature = "office")]
use flate2 as _;
// Only a build with no image decoders needs it, to check the format of an image.
#[cfg(feature = "image")]
use infer as _;

pub use document::{Document, MAX_DOCUMENT_TEXT_BYTES, may_be_document};
pub use error::{Error, ErrorKind};
pub use fossick_text::FileSource;
pub use fossick_text::Passages;
pub use host::{Host, Pool, Unlimited};
pub use image_check::{CheckedImage, check_image};
pub use input::Input;
pub use output::{Image, Kind, Size};
pub use remark::Remark;
pub use request::{Region, Request};
pub use section::{Bookmark, Section, SectionKind};
pub use sink::{Halt, Sink};
pub use unshown::{Cause, Unshown};
